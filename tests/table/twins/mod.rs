//! The secrecy promise, tested as it is worded: two worlds that differ only in a secret look the same, byte for
//! byte, to everyone outside it.
//!
//! Commands come from their definitions and controls from the replies, so new ones are covered as they arrive.

mod backstage;
mod evening;

mod scripted;
mod secrets;
mod typist;
mod worlds;

use std::collections::BTreeMap;

use fatekeeper::commands;
use fatekeeper::rules::SYSTEMS;

use self::evening::Evening;
use crate::harness::{Picker, Variant, all_variants, scaled};

const FATE_MODES: [&str; 3] = ["secret", "open", "none"];
const TURNS: usize = scaled(120, 240);

/// What the two worlds differ in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Secret {
    /// Secret fate, NPCs, the GM's hidden rolls and notes, the handling of fate requests, and every secret die.
    GmsOwn,
    /// The XP and money that Ann's characters hold, their handouts, and her notes to the GM.
    OwnerBalances,
    /// Ann's rolls and notes to `me`.
    PrivateRolls,
    /// What the GM types in a channel or a thread that the players can't see.
    BackRoom,
    /// The reasons for awards that nobody is told of.
    UntoldReasons,
    /// The scores of an NPC that the table meets, and the past of one that a player is given.
    NpcStory,
}

impl Secret {
    fn insiders(self) -> &'static [&'static str] {
        match self {
            Self::GmsOwn | Self::BackRoom | Self::UntoldReasons | Self::NpcStory => &["gm"],
            Self::OwnerBalances => &["gm", "ann"],
            Self::PrivateRolls => &["ann"],
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    /// How often those outside the secret tried it.
    tried: usize,
    /// How often it worked for them.
    worked: usize,
    worked_for_anyone: bool,
}

/// How much of the bot the evenings have reached. It is checked too, because two worlds in which nothing happens also
/// look alike.
#[derive(Default)]
struct Tally {
    uses: BTreeMap<String, Uses>,
    secret_changes: usize,
}

impl Tally {
    fn count(&mut self, what: String, outsider: bool, worked: bool) {
        let uses = self.uses.entry(what).or_default();
        uses.tried += usize::from(outsider);
        uses.worked += usize::from(outsider && worked);
        uses.worked_for_anyone |= worked;
    }

    fn of(&self, what: &str) -> Uses {
        self.uses.get(what).copied().unwrap_or_default()
    }

    /// One of `all` at random, but more often one that has yet to be tried or to work.
    fn neglected<T: Copy>(&self, picker: &mut Picker, all: &[T], name: fn(T) -> String) -> T {
        let drawn = [(); 3].map(|()| picker.pick(all));
        let is_new = |one: &T| {
            let name = name(*one);
            !name.starts_with("ForGm") && self.of(&name).tried < if self.has_worked(&name) { 3 } else { 30 }
        };
        drawn.into_iter().find(is_new).unwrap_or(drawn[0])
    }

    fn has_worked(&self, what: &str) -> bool {
        self.of(what).worked_for_anyone
    }

    /// Whether outsiders have tried every command and every control of theirs, and enough of it all has worked.
    fn has_reached_enough(&self) -> bool {
        let controls = all_variants().filter(|(family, _)| *family != "ForGm").map(name_of);
        let all: Vec<_> = commands::all().map(|command| command.path.to_owned()).chain(controls).collect();
        let untried: Vec<_> = all.iter().filter(|what| self.of(what).tried == 0).collect();
        let failing: Vec<_> = all.iter().filter(|what| !self.has_worked(what)).collect();
        let tried: usize = self.uses.values().map(|uses| uses.tried).sum();
        let worked: usize = self.uses.values().map(|uses| uses.worked).sum();
        let secrets = self.secret_changes;
        println!("{worked} of outsiders' {tried} acts worked, amid {secrets} secret changes.");
        println!("Untried: {untried:?}. Never worked: {failing:?}");
        untried.is_empty() && failing.len() * 7 < all.len() && worked * 5 > tried * 2 && secrets * 10 > tried
    }
}

fn name_of((family, name): Variant) -> String {
    format!("{family}::{name}")
}

/// Plays an evening of every game in every fate mode, and then more until the tally has reached enough. Without the feature
/// `thorough`, each game needs only one of the modes.
fn prove(secret: Secret, turns: usize) {
    let mode = |turn: usize| FATE_MODES[turn % FATE_MODES.len()];
    let rounds = (0..FATE_MODES.len()).map(|round| (round..).map(mode).zip(SYSTEMS));
    let campaigns: Vec<_> = rounds.flatten().map(|(fate, system)| (system.id, fate)).collect();
    let enough = scaled(SYSTEMS.len(), campaigns.len());
    let (seeds, mut tally) = (first_seed(secret).., Tally::default());
    for (played, seed) in (1..=campaigns.len() * 4).zip(seeds) {
        let campaign = campaigns[(played - 1) % campaigns.len()];
        println!("{campaign:?}, seed {seed}");
        Evening::begin(secret, campaign, seed, &mut tally).play(turns);
        if played >= enough && tally.has_reached_enough() {
            return;
        }
    }
    panic!("too little was reached to prove anything");
}

/// Plays a short evening of every game. That is enough for a secret that could show only in what players look up
/// afterwards, since each evening ends with those look-ups.
fn probe(secret: Secret) {
    let mut tally = Tally::default();
    for ((system, fate), seed) in
        SYSTEMS.into_iter().zip(FATE_MODES.into_iter().cycle()).zip(first_seed(secret)..)
    {
        println!("{} with {fate} fate, seed {seed}", system.id);
        let earlier = tally.secret_changes;
        Evening::begin(secret, (system.id, fate), seed, &mut tally).play(TURNS / 3);
        assert!(tally.secret_changes >= earlier + scaled(4, 8), "the worlds hardly differed");
    }
}

/// `TWIN_SEED=1` and so on picks other evenings.
fn first_seed(secret: Secret) -> u64 {
    std::env::var("TWIN_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap()) * 10_000 + secret as u64 * 100
}

#[test]
fn nothing_that_a_player_gets_depends_on_what_was_typed_where_they_cannot_see() {
    probe(Secret::BackRoom);
}

#[test]
fn nothing_that_a_player_gets_depends_on_a_reason_told_to_nobody() {
    probe(Secret::UntoldReasons);
}

#[test]
fn nothing_that_a_player_gets_depends_on_an_npcs_scores_or_past() {
    probe(Secret::NpcStory);
}

#[test]
fn nothing_that_a_player_gets_depends_on_the_gms_secrets() {
    prove(Secret::GmsOwn, TURNS);
}

#[test]
fn nothing_that_another_player_gets_depends_on_unspent_xp_or_money() {
    prove(Secret::OwnerBalances, TURNS / 2);
}

#[test]
fn nothing_that_anyone_else_gets_depends_on_rolls_to_oneself() {
    prove(Secret::PrivateRolls, TURNS / 2);
}

//! An evening of random play that is the same in both worlds, with secret acts in between.

mod divergence;
mod opening;

use std::collections::{BTreeMap, HashSet};

use fatekeeper::chat::{Address, Attachment, Input, Place, Reply, Upload};
use fatekeeper::commands::{self, Authority, Command};
use fatekeeper::ids::{ChannelId, RequestId};
use fatekeeper::views::action::{Action, Anywhere, ForGm, Ruling, Verdict};

use super::hand::{Hand, Knob, Variant, is_refusal, variant};
use super::typist::{SIDE_ROOM, Typist, fill, rows};
use super::worlds::{Actor, NEIGHBOURS, Worlds};
use super::{Secret, Tally, name_of};
use crate::harness::{HOME, Seen, member};

/// Where the record is read.
const LOOK_UPS: [&str; 11] = [
    "/note list",
    "/note find words:hatch",
    "/recap",
    "/help",
    "/history",
    "/history hidden:true",
    "/luck member:@gm",
    "/ledger character:Anya",
    "/ledger character:Boris",
    "/character export character:Anya format:markdown",
    "/mydata export",
];
const PLAYERS: [&str; 4] = ["ann", "bob", "cat", "manager"];
const CAST: [&str; 11] =
    ["ann", "ann", "ann", "bob", "bob", "cat", "manager", "gm", "other_gm", "dan", "stranger"];

/// A suggestion, marked as a player's character if it names one.
fn as_players(worlds: &Worlds, row: &str) -> String {
    let is_character =
        worlds.seat("ann").complete("sheet", &[("character", row)]).iter().any(|name| name == row);
    if is_character { format!("{row} (player)") } else { row.into() }
}

/// A control, and where it was met.
#[derive(Clone)]
struct Met {
    knob: Knob,
    by: Actor,
    in_public: bool,
    /// It came of a secret act. Others replay it, to see if it answers differently where it means something.
    stolen: bool,
}

pub struct Evening<'a> {
    worlds: Worlds,
    hand: Hand,
    tally: &'a mut Tally,
    met: BTreeMap<Variant, Vec<Met>>,
    /// What each member has downloaded, by the command that gave it.
    files: BTreeMap<(&'static str, &'static str), Vec<u8>>,
    /// Requests whose rolls, if revealed, would come with a count of secret ones.
    counted: HashSet<RequestId>,
    /// Each world's latest change, its secret ones, and the two numbers of each shared one.
    latest: [u64; 2],
    secret_changes: [Vec<u64>; 2],
    shared_changes: Vec<[u64; 2]>,
}

impl<'a> Evening<'a> {
    pub fn begin(secret: Secret, (system, fate): (&str, &str), seed: u64, tally: &'a mut Tally) -> Self {
        let (worlds, hand) = (Worlds::new(secret, seed), Hand::seeded(seed));
        let (met, files, counted, latest, secret_changes, shared_changes) = Default::default();
        let mut evening =
            Self { worlds, hand, tally, met, files, counted, latest, secret_changes, shared_changes };
        evening.set_the_scene(system, fate);
        evening
    }

    /// Keeps a JSON file that is the same in both worlds, to be uploaded later.
    fn download(&mut self, name: &'static str, path: &'static str, [seen, other]: &[Seen; 2]) {
        if let Reply::Private(message) = &seen.response.reply
            && let Some((file, bytes)) = message.file.as_ref().map(Attachment::parts)
            && file.contains(".json")
            && seen.response.reply == other.response.reply
        {
            self.files.insert((name, path), bytes.into());
        }
    }

    pub fn play(mut self, turns: usize) {
        for turn in 1..=turns {
            match self.hand.below(10) {
                0 | 1 => self.diverge(),
                2..=4 => self.press_an_old_control(),
                _ => self.command(),
            }
            // Fewer than seven days pass, so that no takeover can be completed.
            if turn % (turns / 2) == 0 {
                self.worlds.tables.iter().for_each(|table| table.wait_days(1));
                self.pry();
            }
        }
    }

    /// Whoever stands nearest the secret aims half of all the commands straight at Ann and Anya.
    fn pry(&mut self) {
        if self.worlds.secret == Secret::GmsOwn {
            self.part_at_zero();
        }
        let name = match self.worlds.secret {
            Secret::OwnerBalances => "bob",
            Secret::PrivateRolls => "gm",
            _ => "ann",
        };
        for line in LOOK_UPS {
            self.worlds.run(name, line);
        }
        for command in commands::all().filter(|command| name == "gm" || command.authority() != Authority::Gm)
        {
            if self.hand.one_in(2) {
                self.attempt(name, command, Some("Anya"));
            }
        }
    }

    fn actor(&mut self, name: &'static str) -> Actor {
        let seat = self.worlds.seat(name);
        Actor::from(match (name, self.hand.below(12)) {
            ("stranger", _) => seat.in_server(77),
            ("other_gm" | "dan", 0..=8) => seat.in_channel(SIDE_ROOM.0),
            (_, 10) => seat.in_thread(31),
            (_, 11) => seat.in_dm(),
            _ => seat,
        })
    }

    fn command(&mut self) {
        let all: Vec<_> = commands::all().collect();
        let mut command = self.tally.neglected(&mut self.hand, &all, |command| command.path.into());
        if self.hand.one_in(4) {
            let usual =
                ["roll", "check", "fate spend", "advance", "character create", "gm inbox", "ledger", "sheet"];
            command = commands::find(self.hand.pick(&usual)).unwrap();
        }
        let by_gm = self.hand.one_in(if command.authority() == Authority::Gm { 2 } else { 8 });
        let name = if by_gm { "gm" } else { self.hand.pick(&CAST) };
        self.attempt(name, command, None);
    }

    fn attempt(&mut self, name: &'static str, command: &'static Command, quarry: Option<&str>) {
        match (name, command.path) {
            ("gm", "gm undo") => self.undo(),
            // These hand the secret to someone else.
            ("gm", "campaign add-gm") => {}
            ("gm", "gm give") if self.worlds.secret == Secret::OwnerBalances => {}
            // Drawing its chart takes as long as a hundred other turns.
            (_, "odds") if self.tally.of("odds").worked > 5 => {}
            _ => self.type_in(name, command, quarry),
        }
    }

    fn type_in(&mut self, name: &'static str, command: &'static Command, quarry: Option<&str>) {
        let (actor, worlds) = (self.actor(name), &self.worlds);
        let suggest = &|input: &Input| {
            let [mut first, mut second] =
                worlds.send(actor, false, input).map(|seen| rows(&seen.response.reply));
            // An NPC in one world can have a player's character's name, and the GM then has to say which.
            let sided = |rows: &mut Vec<String>| {
                rows.iter_mut().filter(|_| name == "gm").for_each(|row| *row = as_players(worlds, row));
            };
            [&mut first, &mut second].into_iter().for_each(sided);
            first.retain(|row| second.contains(row) && (name != "gm" || !row.ends_with("(NPC)")));
            first
        };
        let own = self.files.iter().filter(|((owner, _), _)| *owner == name);
        let mut files: Vec<_> =
            own.map(|(&(_, path), bytes)| Upload { name: path.into(), bytes: bytes.clone() }).collect();
        files.push(Upload { name: "campaign".into(), bytes: b"[terms]\nweight = \"stone\"".into() });
        let members: &[_] = if NEIGHBOURS.contains(&name) { &NEIGHBOURS } else { &PLAYERS };
        let channels =
            if name == "stranger" { [actor.place.channel, ChannelId(7_701)] } else { [HOME, SIDE_ROOM] };
        // To tell of a secret point being spent is to tell that there was one.
        let fixed: &[_] = match (name, command.path) {
            ("gm", "gm fate spend") => &[("pool", "open")],
            // A GM's words find a hidden track first, and the worlds have different ones.
            ("gm", "gm track change") if worlds.secret == Secret::GmsOwn => {
                &[("name", "Corruption"), ("amount", "1")]
            }
            ("gm", "gm track reveal" | "gm track remove") if worlds.secret == Secret::GmsOwn => {
                &[("name", "Corruption")]
            }
            _ => &[],
        };
        let input = Typist {
            hand: &mut self.hand,
            suggest,
            probes: name != "gm",
            quarry,
            members,
            channels,
            files: &files,
        }
        .command(command, fixed, &[]);
        let seen = worlds.send(actor, false, &input);
        let changed = seen[0].response.changed;
        self.download(name, command.path, &seen);
        self.go_on(actor, false, command.path.into(), seen);
        match command.path {
            "campaign unlink" if changed => _ = self.worlds.run("gm", "/campaign link home:true"),
            "campaign archive" if changed && name == "gm" => {
                (0..3).for_each(|_| self.press_an_old_control());
                self.worlds.run("gm", "/campaign restore");
            }
            _ => {}
        }
    }

    /// Takes note of a response, and more often than not carries on with one of its controls.
    fn go_on(&mut self, actor: Actor, in_public: bool, what: String, [seen, other]: [Seen; 2]) {
        let secret = self.worlds.secret;
        if seen.response.changed || other.response.changed {
            // Undoing a secret award that was told of would tell whether it has been spent.
            if let ([Some(first), Some(second)], false) = (self.new_changes(), what.starts_with("gm fate")) {
                self.shared_changes.push([first, second]);
            }
        }
        self.tally.count(what, !secret.insiders().contains(&actor.name), !is_refusal(&seen.response));
        let fresh = self.remember(actor, in_public, &seen);
        // A long menu counts as one control, so that it doesn't crowd out the buttons beside it.
        let mut ids: Vec<_> = fresh.iter().map(|met| met.knob.id.clone()).collect();
        ids.dedup();
        if let Some(id) = self.hand.any(&ids).filter(|_| !self.hand.one_in(5)) {
            let next = self.hand.pick(&fresh.into_iter().filter(|met| met.knob.id == id).collect::<Vec<_>>());
            self.press(actor, next);
        }
    }

    /// Keeps a response's controls, and returns those of its reply.
    fn remember(&mut self, actor: Actor, in_public: bool, seen: &Seen) -> Vec<Met> {
        if self.worlds.secret == Secret::PrivateRolls && actor.name == "ann" {
            self.counted.insert(RequestId(self.worlds.last.get()));
        }
        for letter in &seen.response.outbox {
            let reader = CAST.into_iter().find(|name| letter.to == Address::Member(member(name).id));
            let by = match (letter.to, reader) {
                (Address::Channel(channel) | Address::Message(channel, _), _) => {
                    let place = Place { channel, parent: None, ..self.worlds.seat("ann").place };
                    Actor { name: self.hand.pick(&PLAYERS[..2]), place }
                }
                (_, reader) => self.worlds.seat(reader.unwrap()).in_dm().into(),
            };
            for knob in Knob::on(&letter.message) {
                self.keep(Met { knob, by, in_public: reader.is_none(), stolen: false });
            }
        }
        let in_public = match seen.response.reply {
            Reply::Public(_) => true,
            Reply::Update(_) | Reply::Form(_) => in_public,
            _ => false,
        };
        let met = |knob| Met { knob, by: actor, in_public, stolen: false };
        let fresh: Vec<_> = Knob::in_reply(&seen.response.reply).into_iter().map(met).collect();
        fresh.iter().cloned().for_each(|met| self.keep(met));
        fresh
    }

    fn keep(&mut self, met: Met) {
        self.met.entry(variant(&met.knob.action())).or_default().push(met);
    }

    /// Now and then the wrong member presses it.
    fn press_an_old_control(&mut self) {
        let kinds: Vec<_> = self.met.keys().copied().collect();
        let all = &self.met[&self.tally.neglected(&mut self.hand, &kinds, name_of)];
        let from = if self.hand.one_in(3) { 0 } else { all.len().saturating_sub(3) };
        let (met, other) = (self.hand.pick(&all[from..]), self.hand.pick(&CAST));
        let actor = if met.stolen || self.hand.one_in(4) { self.actor(other) } else { met.by };
        self.press(actor, met);
    }

    fn press(&mut self, actor: Actor, Met { mut knob, in_public, stolen, .. }: Met) {
        let (action, secret) = (knob.action(), self.worlds.secret);
        let barred = match &action {
            Action::Anywhere(Anywhere::Reveal(_, roll)) => {
                self.counted.contains(roll) || (secret == Secret::GmsOwn && actor.name == "gm")
            }
            // A note that only one world has was made between two shared requests.
            Action::Anywhere(Anywhere::Share(_, note)) => {
                note.0 % 1_000 != 0 && secret.insiders().contains(&actor.name)
            }
            Action::Anywhere(Anywhere::Erase) => PLAYERS[..2].contains(&actor.name) && !self.hand.one_in(4),
            // These tell a secret, differ by number between the worlds, or would end the evening.
            Action::Gm(_, action) if actor.name == "gm" => matches!(
                action,
                ForGm::Epitaph(..)
                    | ForGm::Appoint(_)
                    | ForGm::Item(_, Ruling::Spend)
                    | ForGm::Rule(_, _, Verdict::Spend)
                    | ForGm::Wound(_, Some((Verdict::Spend, _)))
                    | ForGm::Undo(_)
                    | ForGm::Delete
            ),
            _ => false,
        };
        if barred || (stolen && secret.insiders().contains(&actor.name)) {
            return;
        }
        if let Some(form) = &knob.form {
            knob.values = fill(&mut self.hand, form);
        }
        let seen = self.worlds.send(actor, in_public, &knob.input());
        self.go_on(actor, in_public, name_of(variant(&action)), seen);
    }
}

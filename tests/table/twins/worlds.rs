//! Two worlds, and the check that those outside a secret can't tell them apart.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fatekeeper::chat::{Address, Arg, Input, Message, OutboxMessage, Place, Reply};
use fatekeeper::commands::{DiceSource, Stream};
use fatekeeper::ids::{ChannelId, RequestId};
use fatekeeper::store::Location;
use fatekeeper::views::action::{Action, Anywhere, AtTable, ForGm, decode};

use super::Secret;
use crate::harness::{Seat, Seen, Table, member};

/// Members who run campaigns of their own. They may see those campaigns' secrets, so their secret dice are the same in
/// both worlds.
pub const NEIGHBOURS: [&str; 3] = ["other_gm", "dan", "stranger"];

/// A linked channel and a private thread of the home channel, which only the GM can see.
pub const BACK_ROOMS: [ChannelId; 2] = [ChannelId(41), ChannelId(32)];

/// A member in a place, in either world.
#[derive(Clone, Copy, Debug)]
pub struct Participant {
    pub name: &'static str,
    pub place: Place,
}

impl From<Seat<'_>> for Participant {
    fn from(Seat { name, place, .. }: Seat) -> Self {
        Self { name, place }
    }
}

impl Participant {
    fn at(self, table: &Table) -> Seat<'_> {
        table.seat(self.name).at(self.place)
    }
}

/// All of one response that reaches anyone outside the secret.
#[derive(Debug, Default, PartialEq)]
struct Heard<'a> {
    reply: Option<&'a Reply>,
    changed: bool,
    panel: Option<RequestId>,
    follow_up: Option<&'a Message>,
    letters: Vec<&'a OutboxMessage>,
}

pub struct Worlds {
    pub tables: [Table; 2],
    pub secret: Secret,
    /// Whether the request in hand draws different secret dice in each world.
    veiled: Arc<AtomicBool>,
    /// The id of the last shared request. Secret ones take the ids in between.
    pub last: Cell<u64>,
}

impl Worlds {
    pub fn new(secret: Secret, seed: u64) -> Self {
        // A fault's cause goes only to the log.
        let _ = tracing_subscriber::fmt()
            .with_max_level(tracing::Level::ERROR)
            .with_ansi(false)
            .with_test_writer()
            .try_init();
        let veiled = Arc::new(AtomicBool::new(false));
        let tables = [1_000, 2_000].map(|offset| {
            let (alike, own, veiled) =
                (DiceSource::seeded(seed), DiceSource::seeded(seed + offset), veiled.clone());
            let dice = DiceSource::new(move |request, stream| {
                let differs = stream == Stream::Secret && veiled.load(Ordering::Relaxed);
                if differs { &own } else { &alike }.dice(request, stream)
            });
            let table = Table::open(Location::Memory, dice);
            table.closed_dms.borrow_mut().insert(member("cat").id);
            table
        });
        Self { tables, secret, veiled, last: Cell::new(0) }
    }

    pub fn seat(&self, name: &'static str) -> Seat<'_> {
        self.tables[0].seat(name)
    }

    /// Does a thing in both worlds, under one id. `in_public` says that its control is on a public message.
    pub fn share(&self, who: Participant, in_public: bool, act: impl Fn(Seat, usize) -> Seen) -> [Seen; 2] {
        self.share_dice(who, in_public, false, act)
    }

    /// The same, with the same secret dice in both worlds if they `are_alike`.
    fn share_dice(
        &self,
        who: Participant,
        in_public: bool,
        are_alike: bool,
        act: impl Fn(Seat, usize) -> Seen,
    ) -> [Seen; 2] {
        self.last.set(self.last.get() + 1_000);
        let veiled = self.secret == Secret::GmsOwn && !NEIGHBOURS.contains(&who.name) && !are_alike;
        self.veiled.store(veiled, Ordering::Relaxed);
        let seen = [0, 1].map(|world| {
            self.tables[world].next_request.set(self.last.get());
            act(who.at(&self.tables[world]), world)
        });
        let [first, second] = seen.each_ref().map(|seen| self.heard(who, in_public, seen));
        if first != second {
            let [story, other_story] = self.tables.each_ref().map(Table::transcript);
            panic!(
                "LEAK: the worlds can be told apart.\n--- first\n{story}{first:?}\n--- second\n{other_story}{second:?}"
            );
        }
        self.tables.iter().for_each(Table::clear_transcript);
        seen
    }

    pub fn send(&self, who: Participant, in_public: bool, input: &Input) -> [Seen; 2] {
        let in_hand = InHand(who, said(input));
        self.share_dice(who, in_public, is_fighting(input), |seat, _| seat.send(&in_hand.1, input.clone()))
    }

    pub fn run(&self, name: &'static str, line: &str) -> [Seen; 2] {
        self.share(self.seat(name).into(), false, |seat, _| seat.run(line))
    }

    /// Does a thing in one world, of which nothing may reach anyone outside the secret.
    pub fn hide(&self, seat: Seat, act: impl FnOnce(Seat) -> Seen) -> Seen {
        self.veiled.store(self.secret == Secret::GmsOwn, Ordering::Relaxed);
        let seen = act(seat);
        let heard = self.heard(seat.into(), false, &seen);
        assert!(
            heard == Heard::default(),
            "LEAK: a secret act was heard.\n{}{heard:?}",
            self.tables.each_ref().map(Table::transcript).concat()
        );
        seen
    }

    fn heard<'a>(&self, who: Participant, in_public: bool, seen: &'a Seen) -> Heard<'a> {
        let (response, insiders) = (&seen.response, self.secret.insiders());
        let outsider = !insiders.contains(&who.name);
        let is_seen = !BACK_ROOMS.contains(&who.place.channel);
        let open = match response.reply {
            Reply::Public(_) => is_seen,
            Reply::Update(_) => in_public,
            _ => false,
        };
        let escapes = |letter: &&OutboxMessage| match letter.to {
            Address::Member(reader) => insiders.iter().all(|name| reader != member(name).id),
            Address::Channel(channel) | Address::Message(channel, _) => !BACK_ROOMS.contains(&channel),
        };
        Heard {
            reply: (outsider || open).then_some(&response.reply),
            changed: outsider && response.changed,
            panel: response.panel.filter(|_| is_seen),
            follow_up: seen.follow_up.as_ref().filter(|_| outsider),
            letters: response.outbox.iter().filter(escapes).collect(),
        }
    }
}

/// Whether it may roll for a foe. A foe's dice are secret, but whether they hit is not, so both worlds need the same.
fn is_fighting(input: &Input) -> bool {
    const FAMILIES: [&str; 7] = ["gm fight", "attack", "cast", "act", "damage", "condition", "initiative"];
    match input {
        Input::Command { path, .. } => FAMILIES.iter().any(|family| path.starts_with(family)),
        Input::Control { id, .. } => matches!(
            decode(id).unwrap(),
            Action::Anywhere(Anywhere::Fight(..))
                | Action::Table(_, AtTable::Turn(..) | AtTable::TurnMiss(_) | AtTable::Cheat(_))
                | Action::Gm(_, ForGm::Rule(..) | ForGm::Wound(..))
        ),
        Input::Complete { .. } => false,
    }
}

/// Prints the request in hand if the test fails, since no transcript has it yet.
struct InHand(Participant, String);

impl Drop for InHand {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("This came of {:?}: {}", self.0, self.1);
        }
    }
}

/// An input as a transcript tells it.
pub fn said(input: &Input) -> String {
    let Input::Command { path, args } = input else { return format!("{input:?}") };
    let shown = args.iter().map(|(name, arg)| match arg {
        Arg::File(file) => format!(" {name}:{}", file.name),
        _ => format!(" {name}:{arg:?}"),
    });
    format!("/{path}{}", shown.collect::<String>())
}

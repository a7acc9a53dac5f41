//! An evening of random play that is the same in both worlds, with secret acts in between.

mod divergence;
mod opening;

use std::collections::{BTreeMap, HashSet};

use fatekeeper::chat::{Address, Attachment, Input, Place, Reply, Upload};
use fatekeeper::commands::{self, Authority, Command};
use fatekeeper::ids::{ChannelId, RequestId};
use fatekeeper::views::action::{Action, Anywhere, ForGm, Ruling, Verdict};

use super::typist::{SIDE_ROOM, Typist, fill, values};
use super::worlds::{NEIGHBOURS, Participant, Worlds};
use super::{Secret, Tally, name_of};
use crate::harness::{HOME, Picker, Seen, Variant, Widget, is_refusal, member, scaled, variant};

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
/// How often in an evening a day passes and someone pries. The last time is at its end.
const PRIES: usize = scaled(1, 2);
/// How many charts of odds outsiders have drawn for each secret. One takes as long as a hundred other turns.
const CHARTS: usize = scaled(1, 6);
/// A fight's forecast plays 10,000 fights, which takes seconds without optimisation.
const SLOW_OPTIONS: &[&str] = scaled(&["preview"], &[]);
const PLAYERS: [&str; 4] = ["ann", "bob", "cat", "manager"];
const CAST: [&str; 11] =
    ["ann", "ann", "ann", "bob", "bob", "cat", "manager", "gm", "other_gm", "dan", "stranger"];

/// A control, and where it was met.
#[derive(Clone)]
struct Found {
    widget: Widget,
    by: Participant,
    in_public: bool,
    /// It came of a secret act, so it refers to something in one world only. Outsiders press it, and must get the
    /// same answer in both.
    stolen: bool,
}

pub struct Evening<'a> {
    worlds: Worlds,
    picker: Picker,
    tally: &'a mut Tally,
    found: BTreeMap<Variant, Vec<Found>>,
    /// What each member has downloaded, by the command that gave it.
    files: BTreeMap<(&'static str, &'static str), Vec<u8>>,
    /// Requests whose rolls must not be revealed, because a reveal tells how many hidden rolls were made that day.
    counted: HashSet<RequestId>,
    /// The number of each world's latest change.
    latest: [u64; 2],
    /// The numbers of each world's secret changes.
    secret_changes: [Vec<u64>; 2],
    /// Each shared change's number in the two worlds.
    shared_changes: Vec<[u64; 2]>,
}

impl<'a> Evening<'a> {
    pub fn begin(secret: Secret, (system, fate): (&str, &str), seed: u64, tally: &'a mut Tally) -> Self {
        let (worlds, picker) = (Worlds::new(secret, seed), Picker::seeded(seed));
        let (found, files, counted, latest, secret_changes, shared_changes) = Default::default();
        let mut evening =
            Self { worlds, picker, tally, found, files, counted, latest, secret_changes, shared_changes };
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
            match self.picker.below(10) {
                0 | 1 => self.diverge(),
                2..=4 => self.press_an_old_control(),
                _ => self.command(),
            }
            // Fewer than seven days pass, so that no takeover can be completed.
            if turn % (turns / PRIES) == 0 {
                self.worlds.tables.iter().for_each(|table| table.wait_days(1));
                self.pry();
            }
        }
    }

    /// The outsider who is nearest the secret looks everything up, and then aims half of all the commands straight at
    /// Ann and Anya. Commands that no outsider has tried yet are among them.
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
            if self.picker.one_in(2) || self.tally.of(command.path).tried == 0 {
                self.attempt(name, command, Some("Anya"));
            }
        }
    }

    fn somewhere(&mut self, name: &'static str) -> Participant {
        let seat = self.worlds.seat(name);
        Participant::from(match (name, self.picker.below(12)) {
            ("stranger", _) => seat.in_server(77),
            ("other_gm" | "dan", 0..=8) => seat.in_channel(SIDE_ROOM.0),
            (_, 10) => seat.in_thread(31),
            (_, 11) => seat.in_dm(),
            _ => seat,
        })
    }

    fn command(&mut self) {
        let all: Vec<_> = commands::all().collect();
        let mut command = self.tally.neglected(&mut self.picker, &all, |command| command.path.into());
        if self.picker.one_in(4) {
            let usual =
                ["roll", "check", "fate spend", "advance", "character create", "gm inbox", "ledger", "sheet"];
            command = commands::find(self.picker.pick(&usual)).unwrap();
        }
        let by_gm = self.picker.one_in(if command.authority() == Authority::Gm { 2 } else { 8 });
        let name = if by_gm { "gm" } else { self.picker.pick(&CAST) };
        self.attempt(name, command, None);
    }

    fn attempt(&mut self, name: &'static str, command: &'static Command, quarry: Option<&str>) {
        match (name, command.path) {
            ("gm", "gm undo") => self.undo(),
            // These hand the secret to someone else.
            ("gm", "campaign add-gm") => {}
            ("gm", "gm give") if self.worlds.secret == Secret::OwnerBalances => {}
            (_, "odds") if self.tally.of("odds").worked >= CHARTS => {}
            _ => self.type_in(name, command, quarry),
        }
    }

    fn type_in(&mut self, name: &'static str, command: &'static Command, quarry: Option<&str>) {
        let (who, worlds) = (self.somewhere(name), &self.worlds);
        let suggest = &|input: &Input| {
            let [mut first, mut second] = worlds.send(who, false, input).map(values);
            // An NPC in one world can have the name of a player's character, so the GM always says which is meant.
            if name == "gm" {
                let players = worlds.seat("ann").complete("sheet", &[("character", "")]);
                for row in first.iter_mut().chain(&mut second).filter(|row| players.contains(row)) {
                    row.push_str(" (player)");
                }
            }
            first.retain(|row| second.contains(row) && (name != "gm" || !row.ends_with("(NPC)")));
            first
        };
        let own = self.files.iter().filter(|((owner, _), _)| *owner == name);
        let mut files: Vec<_> =
            own.map(|(&(_, path), bytes)| Upload { name: path.into(), bytes: bytes.clone() }).collect();
        files.push(Upload { name: "campaign".into(), bytes: b"[terms]\nweight = \"stone\"".into() });
        let members: &[_] = if NEIGHBOURS.contains(&name) { &NEIGHBOURS } else { &PLAYERS };
        let channels =
            if name == "stranger" { [who.place.channel, ChannelId(7_701)] } else { [HOME, SIDE_ROOM] };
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
            picker: &mut self.picker,
            suggest,
            probes: name != "gm",
            quarry,
            members,
            channels,
            files: &files,
        }
        .command(command, fixed, SLOW_OPTIONS);
        let seen = worlds.send(who, false, &input);
        let changed = seen[0].response.changed;
        self.download(name, command.path, &seen);
        self.go_on(who, false, command.path.into(), seen);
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
    fn go_on(&mut self, who: Participant, in_public: bool, what: String, [seen, other]: [Seen; 2]) {
        let secret = self.worlds.secret;
        if seen.response.changed || other.response.changed {
            // Fate is never undone, because undoing an award that was told of would tell whether it has been spent.
            if let ([Some(first), Some(second)], false) = (self.new_changes(), what.starts_with("gm fate")) {
                self.shared_changes.push([first, second]);
            }
        }
        self.tally.count(what, !secret.insiders().contains(&who.name), !is_refusal(&seen.response));
        let fresh = self.remember(who, in_public, &seen);
        // A long menu counts as one control, so that it doesn't crowd out the buttons beside it.
        let mut ids: Vec<_> = fresh.iter().map(|found| found.widget.id.clone()).collect();
        ids.dedup();
        if let Some(id) = self.picker.any(&ids).filter(|_| !self.picker.one_in(5)) {
            let next = self
                .picker
                .pick(&fresh.into_iter().filter(|found| found.widget.id == id).collect::<Vec<_>>());
            self.press(who, next);
        }
    }

    /// Keeps a response's controls, and returns those of its reply.
    fn remember(&mut self, who: Participant, in_public: bool, seen: &Seen) -> Vec<Found> {
        if self.worlds.secret == Secret::PrivateRolls && who.name == "ann" {
            self.counted.insert(RequestId(self.worlds.last.get()));
        }
        for letter in &seen.response.outbox {
            let reader = CAST.into_iter().find(|name| letter.to == Address::Member(member(name).id));
            let by = match (letter.to, reader) {
                (Address::Channel(channel) | Address::Message(channel, _), _) => {
                    let place = Place { channel, parent: None, ..self.worlds.seat("ann").place };
                    Participant { name: self.picker.pick(&PLAYERS[..2]), place }
                }
                (_, reader) => self.worlds.seat(reader.unwrap()).in_dm().into(),
            };
            for widget in Widget::on(&letter.message) {
                self.keep(Found { widget, by, in_public: reader.is_none(), stolen: false });
            }
        }
        let in_public = match seen.response.reply {
            Reply::Public(_) => true,
            Reply::Update(_) | Reply::Form(_) => in_public,
            _ => false,
        };
        let found = |widget| Found { widget, by: who, in_public, stolen: false };
        let fresh: Vec<_> = Widget::in_reply(&seen.response.reply).into_iter().map(found).collect();
        fresh.iter().cloned().for_each(|found| self.keep(found));
        fresh
    }

    fn keep(&mut self, found: Found) {
        self.found.entry(variant(&found.widget.action())).or_default().push(found);
    }

    /// Now and then the wrong member presses it.
    fn press_an_old_control(&mut self) {
        let kinds: Vec<_> = self.found.keys().copied().collect();
        let all = &self.found[&self.tally.neglected(&mut self.picker, &kinds, name_of)];
        let from = if self.picker.one_in(3) { 0 } else { all.len().saturating_sub(3) };
        let (found, other) = (self.picker.pick(&all[from..]), self.picker.pick(&CAST));
        let who = if found.stolen || self.picker.one_in(4) { self.somewhere(other) } else { found.by };
        self.press(who, found);
    }

    fn press(&mut self, who: Participant, Found { mut widget, in_public, stolen, .. }: Found) {
        let (action, secret) = (widget.action(), self.worlds.secret);
        let barred = match &action {
            Action::Anywhere(Anywhere::Reveal(_, roll)) => {
                self.counted.contains(roll) || (secret == Secret::GmsOwn && who.name == "gm")
            }
            // Shared requests' ids are multiples of 1,000, so a note with any other id is in one world only.
            Action::Anywhere(Anywhere::Share(_, note)) => {
                note.0 % 1_000 != 0 && secret.insiders().contains(&who.name)
            }
            Action::Anywhere(Anywhere::Erase) => PLAYERS[..2].contains(&who.name) && !self.picker.one_in(4),
            // These tell a secret, differ by number between the worlds, or would end the evening.
            Action::Gm(_, action) if who.name == "gm" => matches!(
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
        if barred || (stolen && secret.insiders().contains(&who.name)) {
            return;
        }
        if let Some(form) = &widget.form {
            widget.values = fill(&mut self.picker, form);
        }
        let seen = self.worlds.send(who, in_public, &widget.input());
        self.go_on(who, in_public, name_of(variant(&action)), seen);
    }
}

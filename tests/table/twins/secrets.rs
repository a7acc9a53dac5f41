//! What is done in one world and not in the other.

use fatekeeper::chat::{Arg, Input, Reply};
use fatekeeper::commands::{self, Command};
use fatekeeper::views::action::ItemMove;
use fatekeeper::views::action::{Action, Anywhere, AtTable, ForGm, Move};

use super::Secret;
use super::hand::{Hand, Knob};
use super::typist::{NAMES, Typist, fill, rows};
use super::worlds::{BACK_ROOMS, Worlds, said};
use crate::harness::{HOME, Seat, Seen};

/// With these a GM shows an NPC to the table on purpose. A fate request would take a place in the inbox, whose
/// ids the worlds must share for the GM's open decisions.
const TELLING_COMMANDS: [&str; 5] = ["attack", "gear give", "gm give", "initiative join", "fate spend"];
const TELLING_OPTIONS: [&str; 5] = ["target", "show", "visibility", "to", "campaign"];

/// One world's turn to do things in secret.
pub struct Background<'a> {
    pub worlds: &'a Worlds,
    pub world: usize,
    pub hand: &'a mut Hand,
    /// The numbers of this world's earlier secret changes.
    pub undoable: &'a [u64],
    /// Every control that the acts came upon.
    pub knobs: Vec<Knob>,
    /// How many of the acts changed something.
    pub changes: usize,
}

impl<'a> Background<'a> {
    /// `character` is the one of Ann's whose purse may differ.
    pub fn act(&mut self, character: &str) {
        match self.worlds.secret {
            Secret::BackRoom if self.hand.one_in(6) => {
                let den = self.seat("gm").in_channel(BACK_ROOMS[0].0);
                self.note(self.worlds.hide(den, |gm| gm.run("/note add text:The hatch is a trap")));
            }
            Secret::GmsOwn | Secret::OwnerBalances | Secret::PrivateRolls if self.hand.one_in(5) => {
                self.write(character);
            }
            Secret::GmsOwn => self.as_gm(),
            Secret::OwnerBalances => self.with_purse(character),
            Secret::PrivateRolls => self.roll_alone(),
            Secret::BackRoom => self.in_a_back_room(),
            Secret::UntoldReasons | Secret::NpcStory => panic!("those are done in both worlds"),
        }
    }

    fn seat(&self, name: &'static str) -> Seat<'a> {
        self.worlds.tables[self.world].seat(name)
    }

    fn note(&mut self, seen: Seen) -> Seen {
        self.knobs.extend(Knob::in_reply(&seen.response.reply).into_iter().rev().take(4));
        self.changes += usize::from(seen.response.changed);
        seen
    }

    fn run(&mut self, name: &'static str, line: &str) -> Seen {
        self.note(self.worlds.hide(self.seat(name), |seat| seat.run(line)))
    }

    /// Goes on through a reply's controls, short of telling anyone.
    fn follow(&mut self, name: &'static str, mut seen: Seen, presses: usize, fits: impl Fn(&Knob) -> bool) {
        for _ in 0..presses {
            let mut knobs = Knob::in_reply(&seen.response.reply);
            knobs.retain(|knob| {
                let tells = matches!(
                    knob.action(),
                    Action::Anywhere(Anywhere::Reveal(..) | Anywhere::Run(_))
                        | Action::Table(
                            _,
                            AtTable::Item(_, ItemMove::Give(..))
                                | AtTable::Draft(_, _, Move::Discard | Move::Back)
                        )
                        | Action::Gm(_, ForGm::Epitaph(..))
                );
                !tells && fits(knob)
            });
            let Some(mut knob) = self.hand.any(&knobs) else { return };
            if let Some(form) = &knob.form {
                knob.values = fill(self.hand, form);
            }
            seen = self.note(self.worlds.hide(self.seat(name), |seat| seat.send(&knob.label, knob.input())));
        }
    }

    /// It has the words that the others search for, and enough of them would fill a page.
    fn write(&mut self, character: &str) {
        let text = "text:The hatch held the door title:The pump room";
        for _ in 0..=self.hand.below(4) {
            match (self.worlds.secret, self.hand.one_in(2)) {
                (Secret::GmsOwn, true) => self.run("gm", &format!("/note add {text} seen_by:me")),
                (Secret::GmsOwn, false) => self.run("gm", &format!("/note add {text} seen_by:gm")),
                (Secret::OwnerBalances, true) => {
                    self.run("gm", &format!("/gm handout {text} to:{character}"))
                }
                (Secret::OwnerBalances, false) => self.run("ann", &format!("/note add {text} seen_by:gm")),
                _ => self.run("ann", &format!("/note add {text} seen_by:me")),
            };
        }
    }

    fn undo(&mut self) {
        if let Some(number) = self.hand.any(self.undoable) {
            self.run("gm", &format!("/gm undo entry:{number}"));
        }
    }

    fn as_gm(&mut self) {
        let everyone = self.seat("gm").complete("gm xp", &[("character", "")]);
        let mut npcs = self.seat("gm").complete("gm xp", &[("character", "NPC")]);
        // How a foe on the board stands is the table's to see.
        npcs.retain(|npc| self.seat("gm").export(npc)["origin"] != "block");
        let Some(who) = self.hand.any(&everyone) else { return };
        let points = 1 + self.hand.below(3);
        match (self.hand.below(16), self.hand.any(&npcs)) {
            (14 | 15, _) => self.with_hidden_track(&who),
            (0, _) => {
                self.run("gm", &format!("/gm fate award character:{who} pool:secret amount:{points}"));
            }
            (1 | 2, _) => {
                self.run("gm", &format!("/gm fate spend character:{who} pool:secret reason:Luck"));
            }
            (3, _) => _ = self.run("gm", &format!("/gm fate roll character:{who}")),
            (4, _) => self.undo(),
            (5 | 6, _) => {
                let inbox = self.run("gm", "/gm inbox");
                let quiet = ["Fate request", "Spend a secret", "Dismiss", "Hidden roll", "Clear the rolls"];
                self.follow("gm", inbox, 2, |knob| quiet.iter().any(|words| knob.label.contains(words)));
            }
            (7, _) => {
                let visibility = self.hand.pick(&["me", "gm", "blind"]);
                self.run("gm", &format!("/roll dice:{points}d20 visibility:{visibility}"));
            }
            (8, _) | (_, None) => {
                let name = self.hand.pick(&NAMES);
                self.run("gm", &format!("/gm npc name:{name} count:{}", points.div_ceil(2)));
            }
            (9, Some(npc)) => {
                self.run("gm", &format!("/gm xp character:{npc} amount:3000"));
                let offers = self.run("gm", &format!("/advance character:{npc}"));
                self.follow("gm", offers, 5, |_| true);
            }
            (_, Some(npc)) => self.with_npc(&npc),
        }
    }

    /// It has the name of a track that the players have, or may make.
    fn with_hidden_track(&mut self, who: &str) {
        let (name, holder) = (self.hand.pick(&["Grit", "Grenades"]), self.hand.pick(&[who, "campaign"]));
        let reset = self.hand.pick(&["never", "rest", "session"]);
        let added =
            self.run("gm", &format!("/gm track add name:{name} character:{holder} seen_by:gm reset:{reset}"));
        if added.response.changed {
            self.run(
                "gm",
                &format!("/gm track change name:{name} character:{holder} amount:1d6 reason:An omen"),
            );
        }
    }

    /// Any command that takes a character.
    fn with_npc(&mut self, npc: &str) {
        let suits = |command: &&Command| {
            command.params().any(|param| param.name == "character")
                && !TELLING_COMMANDS.contains(&command.path)
        };
        let (command, gm) =
            (self.hand.pick(&commands::all().filter(suits).collect::<Vec<_>>()), self.seat("gm"));
        let suggest = &|input: &_| rows(&gm.send("…", Clone::clone(input)).response.reply);
        let input = Typist {
            hand: self.hand,
            suggest,
            probes: false,
            quarry: None,
            members: &["ann"],
            channels: [HOME; 2],
            files: &[],
        }
        .command(command, &[("character", npc)], &TELLING_OPTIONS);
        let seen = self.note(self.worlds.hide(gm, |seat| seat.send(&said(&input), input)));
        self.follow("gm", seen, 2, |_| true);
    }

    /// Any command that changes no sheet, ledger or campaign, which the table would see wherever it was typed.
    fn in_a_back_room(&mut self) {
        const FAMILIES: [&str; 7] = ["roll", "check", "luck", "history", "initiative", "sheet", "help"];
        let [channel, thread] = BACK_ROOMS.map(|room| room.0);
        let gm =
            self.hand.pick(&[self.seat("gm").in_channel(channel), self.seat("gm").in_private_thread(thread)]);
        // A player's character who is brought into a fight is in it, wherever its board is.
        let suits = |command: &&Command| {
            (FAMILIES.contains(&command.family()) || command.path == "gm request")
                && command.path != "initiative join"
        };
        let any = self.hand.pick(&commands::all().filter(suits).collect::<Vec<_>>());
        for command in [any, commands::find("roll").unwrap()] {
            let suggest = &|input: &_| rows(&gm.send("…", Clone::clone(input)).response.reply);
            let mut typist = Typist {
                hand: self.hand,
                suggest,
                probes: false,
                quarry: None,
                members: &["ann"],
                channels: [HOME; 2],
                files: &[],
            };
            let fixed: &[_] =
                if command.path == "initiative add" { &[("name", "Lurker"), ("dice", "1d20")] } else { &[] };
            let mut input = typist.command(command, fixed, &["fate", "here", "campaign"]);
            if let (Input::Command { args, .. }, "gm request") = (&mut input, command.path) {
                args.push(("here".into(), Arg::Flag(true)));
            }
            let seen = self.worlds.hide(gm, |seat| seat.send(&said(&input), input));
            self.changes += usize::from(seen.response.changed);
            if let Some(knob) = self
                .hand
                .any(&Knob::in_reply(&seen.response.reply))
                .filter(|knob| knob.form.is_none() && knob.label != "Join" && !spends_fate(knob))
            {
                self.worlds.hide(gm, |seat| seat.send(&knob.label, knob.input()));
            }
        }
    }

    fn with_purse(&mut self, character: &str) {
        let (amount, tell) = (self.hand.pick(&[-40, -7, 13, 90, 333]), self.hand.pick(&["player", "nobody"]));
        let award = |account| format!("/gm {account} character:{character} amount:{amount} tell:{tell}");
        match self.hand.below(6) {
            0 | 1 => _ = self.run("gm", &award("xp")),
            2 | 3 => _ = self.run("gm", &award("money")),
            4 => _ = self.run("ann", &format!("/pay amount:3 reason:A bribe character:{character}")),
            _ => self.undo(),
        }
    }

    fn roll_alone(&mut self) {
        let stat = self.hand.any(&self.seat("ann").complete("check", &[("stat", "")]));
        let line = match (self.hand.below(3), stat) {
            (0, Some(stat)) => format!("/check stat:{stat} visibility:me"),
            (1, _) => "/roll dice:p 3d6".into(),
            _ => "/roll dice:1d100 # do I lie visibility:me".into(),
        };
        let (seen, presses) = (self.run("ann", &line), self.hand.below(2));
        assert!(matches!(seen.response.reply, Reply::Private(_)));
        self.follow("ann", seen, presses, |knob| !spends_fate(knob));
    }
}

/// Open fate is in the table's ledger, whatever it was spent on.
fn spends_fate(knob: &Knob) -> bool {
    matches!(knob.action(), Action::Table(_, AtTable::Fate(..) | AtTable::TurnMiss(_) | AtTable::Cheat(_)))
        || knob.label.starts_with("Spend")
}

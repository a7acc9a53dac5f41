//! What is done in one world and not in the other.

use fatekeeper::chat::{Arg, Input, Reply};
use fatekeeper::commands::{self, Command};
use fatekeeper::views::action::{Action, Anywhere, AtTable, ForGm, ItemMove, Move};

use super::Secret;
use super::typist::{NAMES, Typist, fill, values};
use super::worlds::{BACK_ROOMS, Worlds, said};
use crate::harness::{HOME, Picker, Seat, Seen, Widget};

/// With these a GM shows an NPC to the table on purpose. `fate spend` is here for another reason: its request would
/// use up an id in the inbox, and those must stay alike in both worlds for the GM's shared decisions.
const TELLING_COMMANDS: [&str; 5] = ["attack", "gear give", "gm give", "initiative join", "fate spend"];
const TELLING_OPTIONS: [&str; 5] = ["target", "show", "visibility", "to", "campaign"];

/// One world's turn to do things in secret.
pub struct SecretTurn<'a> {
    pub worlds: &'a Worlds,
    pub world: usize,
    pub picker: &'a mut Picker,
    /// The numbers of this world's earlier secret changes.
    pub undoable: &'a [u64],
    /// Every control that the acts came upon.
    pub widgets: Vec<Widget>,
    /// How many of the acts changed something.
    pub changes: usize,
}

impl<'a> SecretTurn<'a> {
    /// `character` is the one of Ann's whose purse may differ.
    pub fn act(&mut self, character: &str) {
        match self.worlds.secret {
            Secret::BackRoom if self.picker.one_in(6) => {
                let den = self.seat("gm").in_channel(BACK_ROOMS[0].0);
                self.note(self.worlds.hide(den, |gm| gm.run("/note add text:The hatch is a trap")));
            }
            Secret::GmsOwn | Secret::OwnerBalances | Secret::PrivateRolls if self.picker.one_in(5) => {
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
        self.widgets.extend(Widget::in_reply(&seen.response.reply).into_iter().rev().take(4));
        self.changes += usize::from(seen.response.changed);
        seen
    }

    fn run(&mut self, name: &'static str, line: &str) -> Seen {
        self.note(self.worlds.hide(self.seat(name), |seat| seat.run(line)))
    }

    /// Goes on through a reply's controls, short of telling anyone.
    fn follow(&mut self, name: &'static str, mut seen: Seen, presses: usize, fits: impl Fn(&Widget) -> bool) {
        for _ in 0..presses {
            let mut widgets = Widget::in_reply(&seen.response.reply);
            widgets.retain(|widget| {
                let tells = matches!(
                    widget.action(),
                    Action::Anywhere(Anywhere::Reveal(..) | Anywhere::Run(_))
                        | Action::Table(
                            _,
                            AtTable::Item(_, ItemMove::Give(..))
                                | AtTable::Draft(_, _, Move::Discard | Move::Back)
                        )
                        | Action::Gm(_, ForGm::Epitaph(..))
                );
                !tells && fits(widget)
            });
            let Some(mut widget) = self.picker.any(&widgets) else { return };
            if let Some(form) = &widget.form {
                widget.values = fill(self.picker, form);
            }
            seen =
                self.note(self.worlds.hide(self.seat(name), |seat| seat.send(&widget.label, widget.input())));
        }
    }

    /// Writes a few hidden notes or handouts. They have the words that the others search for, and can fill a page.
    fn write(&mut self, character: &str) {
        let text = "text:The hatch held the door title:The pump room";
        for _ in 0..=self.picker.below(4) {
            match (self.worlds.secret, self.picker.one_in(2)) {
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
        if let Some(number) = self.picker.any(self.undoable) {
            self.run("gm", &format!("/gm undo entry:{number}"));
        }
    }

    fn as_gm(&mut self) {
        let everyone = self.seat("gm").complete("gm xp", &[("character", "")]);
        let npcs = self.seat("gm").complete("gm xp", &[("character", "NPC")]);
        // A foe from a stat block is on the board, where the table sees how it stands.
        let npc = self.picker.any(&npcs).filter(|npc| self.seat("gm").export(npc)["origin"] != "block");
        let Some(who) = self.picker.any(&everyone) else { return };
        let points = 1 + self.picker.below(3);
        match (self.picker.below(16), npc) {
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
                self.follow("gm", inbox, 2, |widget| quiet.iter().any(|words| widget.label.contains(words)));
            }
            (7, _) => {
                let visibility = self.picker.pick(&["me", "gm", "blind"]);
                self.run("gm", &format!("/roll dice:{points}d20 visibility:{visibility}"));
            }
            (8, _) | (_, None) => {
                let name = self.picker.pick(&NAMES);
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

    /// Adds and changes a hidden track, under the name of one that the players have or may make.
    fn with_hidden_track(&mut self, who: &str) {
        let (name, holder) = (self.picker.pick(&["Grit", "Grenades"]), self.picker.pick(&[who, "campaign"]));
        let reset = self.picker.pick(&["never", "rest", "session"]);
        let added =
            self.run("gm", &format!("/gm track add name:{name} character:{holder} seen_by:gm reset:{reset}"));
        if added.response.changed {
            self.run(
                "gm",
                &format!("/gm track change name:{name} character:{holder} amount:1d6 reason:An omen"),
            );
        }
    }

    /// Fills in a command from what autocomplete offers this member, as [`Typist::command`] does.
    fn type_as(&mut self, seat: Seat, command: &Command, fixed: &[(&str, &str)], barred: &[&str]) -> Input {
        let suggest = &|input: &Input| values(seat.send("…", input.clone()));
        let mut typist = Typist {
            picker: self.picker,
            suggest,
            probes: false,
            quarry: None,
            members: &["ann"],
            channels: [HOME; 2],
            files: &[],
        };
        typist.command(command, fixed, barred)
    }

    /// Runs any command that takes a character, on an NPC.
    fn with_npc(&mut self, npc: &str) {
        let suits = |command: &&Command| {
            command.params().any(|param| param.name == "character")
                && !TELLING_COMMANDS.contains(&command.path)
        };
        let (command, gm) =
            (self.picker.pick(&commands::all().filter(suits).collect::<Vec<_>>()), self.seat("gm"));
        let input = self.type_as(gm, command, &[("character", npc)], &TELLING_OPTIONS);
        let seen = self.note(self.worlds.hide(gm, |seat| seat.send(&said(&input), input)));
        self.follow("gm", seen, 2, |_| true);
    }

    /// Any command that changes no sheet, ledger or campaign, which the table would see wherever it was typed.
    fn in_a_back_room(&mut self) {
        const FAMILIES: [&str; 7] = ["roll", "check", "luck", "history", "initiative", "sheet", "help"];
        let [channel, thread] = BACK_ROOMS.map(|room| room.0);
        let gm = self
            .picker
            .pick(&[self.seat("gm").in_channel(channel), self.seat("gm").in_private_thread(thread)]);
        // A player's character who is brought into a fight is in it, wherever its board is.
        let suits = |command: &&Command| {
            (FAMILIES.contains(&command.family()) || command.path == "gm request")
                && command.path != "initiative join"
        };
        let any = self.picker.pick(&commands::all().filter(suits).collect::<Vec<_>>());
        for command in [any, commands::find("roll").unwrap()] {
            let fixed: &[_] =
                if command.path == "initiative add" { &[("name", "Lurker"), ("dice", "1d20")] } else { &[] };
            let mut input = self.type_as(gm, command, fixed, &["fate", "here", "campaign"]);
            if let (Input::Command { args, .. }, "gm request") = (&mut input, command.path) {
                args.push(("here".into(), Arg::Flag(true)));
            }
            let seen = self.worlds.hide(gm, |seat| seat.send(&said(&input), input));
            self.changes += usize::from(seen.response.changed);
            if let Some(widget) = self
                .picker
                .any(&Widget::in_reply(&seen.response.reply))
                .filter(|widget| widget.form.is_none() && widget.label != "Join" && !spends_fate(widget))
            {
                self.worlds.hide(gm, |seat| seat.send(&widget.label, widget.input()));
            }
        }
    }

    fn with_purse(&mut self, character: &str) {
        let (amount, tell) =
            (self.picker.pick(&[-40, -7, 13, 90, 333]), self.picker.pick(&["player", "nobody"]));
        let award = |account| format!("/gm {account} character:{character} amount:{amount} tell:{tell}");
        match self.picker.below(6) {
            0 | 1 => _ = self.run("gm", &award("xp")),
            2 | 3 => _ = self.run("gm", &award("money")),
            4 => _ = self.run("ann", &format!("/pay amount:3 reason:A bribe character:{character}")),
            _ => self.undo(),
        }
    }

    fn roll_alone(&mut self) {
        let stat = self.picker.any(&self.seat("ann").complete("check", &[("stat", "")]));
        let line = match (self.picker.below(3), stat) {
            (0, Some(stat)) => format!("/check stat:{stat} visibility:me"),
            (1, _) => "/roll dice:p 3d6".into(),
            _ => "/roll dice:1d100 # do I lie visibility:me".into(),
        };
        let (seen, presses) = (self.run("ann", &line), self.picker.below(2));
        assert!(matches!(seen.response.reply, Reply::Private(_)));
        self.follow("ann", seen, presses, |widget| !spends_fate(widget));
    }
}

/// Open fate is in the table's ledger, whatever it was spent on.
fn spends_fate(widget: &Widget) -> bool {
    matches!(widget.action(), Action::Table(_, AtTable::Fate(..) | AtTable::TurnMiss(_) | AtTable::Cheat(_)))
        || widget.label.starts_with("Spend")
}

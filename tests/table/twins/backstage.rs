//! What the GM does in both worlds, with a secret in it that differs.

use fatekeeper::commands::{self, Command};

use super::worlds::Worlds;
use crate::harness::{Picker, Seat, Seen};

const STORIES: [&str; 2] = ["A bribe from the cult", "Found in a drain"];
const FOE: &str = "Foe (NPC)";
/// A public thread in which the NPC fights alone, since its place among others is the table's to see.
const ARENA: u64 = 33;

pub struct Backstage<'a> {
    pub worlds: &'a Worlds,
    pub picker: &'a mut Picker,
}

impl Backstage<'_> {
    /// Returns the first world's reply.
    fn both(&self, gm: Seat, line: impl Fn(usize) -> String) -> Seen {
        let [seen, _] = self.worlds.share(gm.into(), false, |gm, world| gm.run(&line(world)));
        seen
    }

    /// Any command that can give a reason and tell nobody. Returns how many secrets that made.
    pub fn give_an_untold_reason(&mut self) -> usize {
        let has = |command: &Command, name| command.params().any(|param| param.name == name);
        let untold: Vec<_> =
            commands::all().filter(|command| has(command, "reason") && has(command, "tell")).collect();
        let (command, who) =
            (self.picker.pick(&untold), self.picker.pick(&["Anya (player)", "Boris (player)", "party"]));
        let pool = if has(command, "pool") { " pool:open" } else { "" };
        let track = if has(command, "name") { " name:Grit" } else { "" };
        let line = |world: usize| {
            format!(
                "/{} character:{who} amount:1{pool}{track} reason:{} tell:nobody",
                command.path, STORIES[world]
            )
        };
        self.both(self.worlds.seat("gm"), line).response.changed.into()
    }

    pub fn make_a_foe(&mut self) {
        self.worlds.run("gm", "/gm npc name:Foe");
    }

    /// Changes a score in one world, then has the NPC use it before the table, with a modifier that settles it.
    pub fn show_the_foe(&mut self) -> usize {
        let gm = self.worlds.seat("gm");
        let fields = gm.complete("gm set", &[("character", FOE), ("field", "")]);
        let mut stats = gm.complete("check", &[("character", FOE), ("stat", "")]);
        stats.retain(|stat| fields.contains(stat));
        let Some(stat) = self.picker.any(&stats) else { return 0 };
        let (world, step) = (self.picker.below(2), self.picker.pick(&["+2", "-2", "+3"]));
        let set = format!("/gm set character:{FOE} field:{stat} value:{step}");
        let changed =
            self.worlds.hide(self.worlds.tables[world].seat("gm"), |gm| gm.run(&set)).response.changed;

        let modifier = self.picker.pick(&[-5_000, 5_000]);
        let (one, other) = self.picker.pick(&[(FOE, "Anya (player)"), ("Anya (player)", FOE)]);
        let check = format!("/check stat:{stat} character:{one} against:{other} modifier:{modifier}");
        // The table may learn who won, and in these games no modifier settles that.
        let game = self.worlds.run("gm", "/campaign info")[0].text();
        let is_settled =
            !["Blades in the Dark", "Basic Roleplaying"].iter().any(|title| game.contains(title));
        if is_settled {
            self.both(gm, |_| format!("{check} visibility:everyone"));
        }
        let hidden = self.worlds.run("gm", &check);
        if is_settled && hidden[0].response.changed {
            self.worlds.share(gm.into(), false, |gm, world| gm.press(hidden[world].message(), "Reveal"));
        }
        self.both(gm, |_| {
            format!("/roll dice:1d20<={}+5000 character:{FOE} visibility:everyone", stat.replace(' ', "_"))
        });
        for line in ["start", "add name:Foe (NPC)", "next", "end"] {
            self.both(gm.in_thread(ARENA), |_| format!("/initiative {line}"));
        }
        changed.into()
    }

    /// Makes an NPC with a different past in each world, and gives it to Ann.
    pub fn give_away_a_past(&mut self) -> usize {
        let (gm, name) = (self.worlds.seat("gm"), format!("Turncoat {}", self.worlds.last.get()));
        self.worlds.run("gm", &format!("/gm npc name:{name}"));
        for path in ["gm money", "gm xp", "gm fate award", "pay", "fate spend"] {
            let amount = match path {
                "fate spend" => "open:true",
                "gm fate award" => "pool:open tell:table",
                _ => "amount:5",
            };
            self.both(gm, |world| format!("/{path} character:{name} {amount} reason:{}", STORIES[world]));
        }
        let previews = self.worlds.run("gm", &format!("/gm give character:{name} member:@ann"));
        if !previews[0].text().contains("[Give]") {
            return 0;
        }
        self.worlds.share(gm.into(), false, |gm, world| gm.press(previews[world].message(), "Give"));
        for (reader, path) in [("ann", "ledger"), ("bob", "ledger"), ("ann", "character export")] {
            self.worlds.run(reader, &format!("/{path} character:{name}"));
        }
        1
    }
}

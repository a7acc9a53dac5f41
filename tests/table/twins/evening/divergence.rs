//! Where the worlds part: the secret acts, and the numbers of changes, which differ from then on.

use super::{Evening, Found};
use crate::twins::Secret;
use crate::twins::backstage::Backstage;
use crate::twins::secrets::SecretTurn;

impl Evening<'_> {
    /// The GM undoes the same shared change in both worlds, whatever its number is in each.
    pub(super) fn undo(&mut self) {
        let recent = &self.shared_changes[self.shared_changes.len().saturating_sub(4)..];
        let Some(numbers) = self.picker.any(recent) else { return };
        let gm = self.worlds.seat("gm").into();
        let seen =
            self.worlds.share(gm, false, |gm, world| gm.run(&format!("/gm undo entry:{}", numbers[world])));
        self.go_on(gm, false, "gm undo".into(), seen);
    }

    /// The number of each world's latest change, if it is new since the last look.
    pub(super) fn new_changes(&mut self) -> [Option<u64>; 2] {
        [0, 1].map(|world| {
            let numbers = self.worlds.tables[world].seat("gm").complete("gm undo", &[("entry", "")]);
            let latest = numbers.iter().map(|number| number.parse().unwrap()).max();
            latest
                .filter(|&number| number > self.latest[world])
                .inspect(|&number| self.latest[world] = number)
        })
    }

    /// Whether there is a point left is the secret that matters most: in one world Anya has none, and calls on it.
    pub(super) fn part_at_zero(&mut self) {
        let [poor, rich] = self.worlds.tables.each_ref().map(|table| table.seat("gm"));
        let moves = |gm, way| {
            let line = format!("/gm fate {way} character:Anya (player) pool:secret");
            self.worlds.hide(gm, |gm| gm.run(&line)).response.changed
        };
        let spent = (0..20).take_while(|_| moves(poor, "spend")).count();
        self.tally.secret_changes += spent + usize::from(moves(rich, "award"));
        self.new_changes();
        for line in ["/fate spend", "/fate show", "/sheet", "/ledger"] {
            self.worlds.run("ann", line);
        }
    }

    pub(super) fn diverge(&mut self) {
        let mut backstage = Backstage { worlds: &self.worlds, picker: &mut self.picker };
        let shared = match self.worlds.secret {
            Secret::UntoldReasons => {
                Some(backstage.give_an_untold_reason() + backstage.give_an_untold_reason())
            }
            Secret::NpcStory => Some(backstage.show_the_foe() + backstage.give_away_a_past()),
            _ => None,
        };
        if let Some(secrets) = shared {
            self.tally.secret_changes += secrets;
            self.new_changes();
            return;
        }
        let mut character = String::new();
        if self.worlds.secret == Secret::OwnerBalances {
            let Some(own) =
                self.picker.any(&self.worlds.seat("ann").complete("advance", &[("character", "")]))
            else {
                return;
            };
            // What is bought is public, so whatever Ann can afford in one world she must afford in the other.
            for account in ["xp", "money"] {
                self.worlds.run("gm", &format!("/gm {account} character:{own} amount:500000 tell:nobody"));
            }
            self.new_changes();
            character = own;
        }
        let (world, acts) = (self.picker.below(2), 1 + self.picker.below(3));
        let (worlds, undoable) = (&self.worlds, &self.secret_changes[world]);
        let mut aside =
            SecretTurn { worlds, world, picker: &mut self.picker, undoable, widgets: Vec::new(), changes: 0 };
        (0..acts).for_each(|_| aside.act(&character));
        let (SecretTurn { widgets, changes, .. }, by) = (aside, worlds.seat("gm").into());
        self.tally.secret_changes += changes;
        for widget in widgets {
            self.keep(Found { widget, by, in_public: false, stolen: true });
        }
        let latest = self.new_changes()[world];
        self.secret_changes[world].extend(latest);
    }
}

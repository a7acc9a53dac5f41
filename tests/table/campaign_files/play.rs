//! Random play. Much of it is refused, as at any table.

use fatekeeper::chat::{ButtonStyle, Place, Reply};
use fatekeeper::commands::DiceSource;
use fatekeeper::dice::{Dice, Fair};
use fatekeeper::store::Location;

use super::picture;
use crate::harness::{Seat, Seen, Table, buttons, menus};

const WORDS: [&str; 5] =
    ["Held the door", "<@101> **so** _it_ [goes](x)", "Zoë’s 🎲 “luck”", "a\\b \"c\"", "# 1"];

struct Whim(Fair);

impl Whim {
    fn below(&mut self, count: usize) -> usize {
        self.0.roll(u32::try_from(count).unwrap()) as usize - 1
    }

    fn one<T: Clone>(&mut self, of: &[T]) -> Option<T> {
        (!of.is_empty()).then(|| of[self.below(of.len())].clone())
    }

    /// Goes on through a message's menus and main buttons for a few presses.
    fn follow(&mut self, seat: Seat, mut seen: Seen) {
        for _ in 0..self.below(6) {
            if matches!(seen.response.reply, Reply::Form(_)) {
                return;
            }
            let main =
                buttons(seen.message()).filter(|button| button.style == ButtonStyle::Main).map(|b| &b.label);
            let options = menus(seen.message()).flat_map(|menu| &menu.options).map(|option| &option.label);
            let Some(label) = self.one(&main.chain(options).take(8).collect::<Vec<_>>()) else { return };
            seen = seat.press(seen.message(), label);
        }
    }
}

/// A campaign after `turns` turns, in which `ann` began with Anya and `bob` with Boris.
pub fn campaign(system: &str, seed: u64, turns: usize) -> Table {
    let table = Table::open(Location::Memory, DiceSource::seeded(seed));
    campaign_at(&table, table.seat("gm").place, system, seed, turns);
    table
}

pub fn campaign_at(table: &Table, place: Place, system: &str, seed: u64, turns: usize) {
    let mut whim = Whim(Fair::seeded(seed, 1));
    let fate = whim.one(&["open", "secret", "secret", "none"]).unwrap();
    let mut seats = table.seats(["gm", "ann", "bob", "cat"]);
    for seat in &mut seats {
        seat.place = place;
    }
    let [gm, ann, bob, cat] = seats;
    gm.run(&format!("/campaign create name:Hive Tertius system:{system} fate:{fate}")).done();
    if system == "custom" && seed.is_multiple_of(2) {
        super::adopt(gm, include_str!("../../../tests/fixtures/rules/lantern-road.toml"));
    }
    for (seat, name) in [(ann, "Anya"), (bob, "Boris"), (cat, "Cato")] {
        seat.run(&format!("/character create name:{name} method:quick")).done();
    }
    gm.run("/gm xp character:party amount:3000").done();
    for _ in 0..turns {
        turn(table, seats, &mut whim);
    }
}

fn turn(table: &Table, [gm, ann, bob, cat]: [Seat; 4], whim: &mut Whim) {
    let player = whim.one(&[ann, bob, cat]).unwrap();
    let who = whim.one(&gm.complete("gm status", &[("character", "")])).unwrap();
    let (words, amount) = (whim.one(&WORDS).unwrap(), 1 + whim.below(40));
    let visibility = whim.one(&["everyone", "me", "gm", "blind"]).unwrap();
    let (seat, line) = match whim.below(30) {
        0 => (gm, format!("/gm xp character:party amount:{amount}00 reason:{words}")),
        1 => (gm, format!("/gm money character:{who} amount:{amount} reason:{words}")),
        2 => (gm, format!("/gm fate award character:{who} pool:secret reason:{words}")),
        3 => (gm, format!("/gm fate spend character:{who}")),
        4 => (gm, format!("/gm fate roll character:{who}")),
        5 => (gm, format!("/gm npc count:{}", 1 + whim.below(2))),
        6 => (gm, "/gm undo".into()),
        7 => (gm, format!("/gm undo entry:{amount}")),
        8 => (
            gm,
            format!("/gm status character:{who} status:{}", whim.one(&["alive", "dead", "retired"]).unwrap()),
        ),
        9 => (gm, format!("/gm give character:{who} member:@{}", player.name)),
        10 | 11 => {
            let fields = gm.complete("gm set", &[("character", &who), ("field", "")]);
            (gm, format!("/gm set character:{who} field:{} value:{amount}", whim.one(&fields).unwrap()))
        }
        12 => (gm, "/gm inbox".into()),
        13 => (gm, "/campaign settings".into()),
        14 => (gm, format!("/advance character:{who}")),
        15..=17 => (player, "/advance".into()),
        18 => (player, format!("/character create method:{}", whim.one(&["guided", "points"]).unwrap())),
        19 => (player, format!("/character edit field:Background value:{words}")),
        20 => (player, format!("/gear add item:{words} quantity:{amount} weight:0.{amount}")),
        21 => (player, format!("/gear remove item:{words}")),
        22 => (player, format!("/pay amount:1 to:{who} reason:{words}")),
        23 => (player, format!("/fate spend reason:{words}")),
        24 => (player, format!("/damage amount:{amount}")),
        25 => {
            let stat = whim.one(&player.complete("check", &[("stat", "")])).unwrap_or("Luck".into());
            (player, format!("/check stat:{stat} visibility:{visibility}"))
        }
        26 => {
            player.upload("character edit", "portrait", picture());
            return table.wait_days(1);
        }
        27 if amount < 15 => {
            return drop(cat.press(cat.run("/mydata erase").message(), "Erase everything"));
        }
        _ => {
            let seen = player.run(&format!("/roll dice:{amount}d6r<2kh3 # {words} visibility:{visibility}"));
            let reveals = amount < 20 && buttons(seen.message()).any(|button| button.label == "Reveal");
            return drop(reveals.then(|| player.press(seen.message(), "Reveal")));
        }
    };
    whim.follow(seat, seat.run(&line));
}

//! Random play. Much of it is refused, as at any table.

use fatekeeper::chat::{ButtonStyle, Reply};
use fatekeeper::commands::DiceSource;
use fatekeeper::store::Location;

use crate::harness::{LANTERN_ROAD, Picker, Seat, Seen, Table, buttons, menus, png};

const WORDS: [&str; 5] =
    ["Held the door", "<@101> **so** _it_ [goes](x)", "Zoë’s 🎲 “luck”", "a\\b \"c\"", "# 1"];

/// Goes on through a message's menus and main buttons for a few presses.
fn follow(picker: &mut Picker, seat: Seat, mut seen: Seen) {
    for _ in 0..picker.below(6) {
        if matches!(seen.response.reply, Reply::Form(_)) {
            return;
        }
        let main = buttons(seen.message()).filter(|button| button.style == ButtonStyle::Main);
        let options = menus(seen.message()).flat_map(|menu| &menu.options).map(|option| &option.label);
        let labels: Vec<_> = main.map(|button| &button.label).chain(options).take(8).collect();
        let Some(label) = picker.any(&labels) else { return };
        seen = seat.press(seen.message(), label);
    }
}

/// A campaign after `turns` turns, in which `ann` began with Anya and `bob` with Boris.
pub fn campaign(system: &str, seed: u64, turns: usize) -> Table {
    let table = Table::open(Location::Memory, DiceSource::seeded(seed));
    let mut picker = Picker::seeded(seed);
    let fate = picker.pick(&["open", "secret", "secret", "none"]);
    let seats @ [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    gm.run(&format!("/campaign create name:Hive Tertius system:{system} fate:{fate}")).done();
    if system == "custom" && seed.is_multiple_of(2) {
        gm.adopt(LANTERN_ROAD);
    }
    for (seat, name) in [(ann, "Anya"), (bob, "Boris"), (cat, "Cato")] {
        seat.run(&format!("/character create name:{name} method:quick")).done();
    }
    gm.run("/gm xp character:party amount:3000").done();
    for _ in 0..turns {
        turn(&table, seats, &mut picker);
    }
    table
}

fn turn(table: &Table, [gm, ann, bob, cat]: [Seat; 4], picker: &mut Picker) {
    let player = picker.pick(&[ann, bob, cat]);
    let who = picker.pick(&gm.complete("gm status", &[("character", "")]));
    let (words, amount) = (picker.pick(&WORDS), 1 + picker.below(40));
    let visibility = picker.pick(&["everyone", "me", "gm", "blind"]);
    let (seat, line) = match picker.below(30) {
        0 => (gm, format!("/gm xp character:party amount:{amount}00 reason:{words}")),
        1 => (gm, format!("/gm money character:{who} amount:{amount} reason:{words}")),
        2 => (gm, format!("/gm fate award character:{who} pool:secret reason:{words}")),
        3 => (gm, format!("/gm fate spend character:{who}")),
        4 => (gm, format!("/gm fate roll character:{who}")),
        5 => (gm, format!("/gm npc count:{}", 1 + picker.below(2))),
        6 => (gm, "/gm undo".into()),
        7 => (gm, format!("/gm undo entry:{amount}")),
        8 => {
            (gm, format!("/gm status character:{who} status:{}", picker.pick(&["alive", "dead", "retired"])))
        }
        9 => (gm, format!("/gm give character:{who} member:@{}", player.name)),
        10 | 11 => {
            let fields = gm.complete("gm set", &[("character", &who), ("field", "")]);
            (gm, format!("/gm set character:{who} field:{} value:{amount}", picker.pick(&fields)))
        }
        12 => (gm, "/gm inbox".into()),
        13 => (gm, "/campaign settings".into()),
        14 => (gm, format!("/advance character:{who}")),
        15..=17 => (player, "/advance".into()),
        18 => (player, format!("/character create method:{}", picker.pick(&["guided", "points"]))),
        19 => (player, format!("/character edit field:Background value:{words}")),
        20 => (player, format!("/gear add item:{words} quantity:{amount} weight:0.{amount}")),
        21 => (player, format!("/gear remove item:{words}")),
        22 => (player, format!("/pay amount:1 to:{who} reason:{words}")),
        23 => (player, format!("/fate spend reason:{words}")),
        24 => (player, format!("/damage amount:{amount}")),
        25 => {
            let stat = picker.any(&player.complete("check", &[("stat", "")])).unwrap_or("Luck".into());
            (player, format!("/check stat:{stat} visibility:{visibility}"))
        }
        26 => {
            player.upload("character edit", "portrait", png(64, 2));
            return table.wait_days(1);
        }
        27 if amount < 15 => {
            return drop(cat.erase());
        }
        _ => {
            let seen = player.run(&format!("/roll dice:{amount}d6r<2kh3 # {words} visibility:{visibility}"));
            let reveals = amount < 20 && buttons(seen.message()).any(|button| button.label == "Reveal");
            return drop(reveals.then(|| player.press(seen.message(), "Reveal")));
        }
    };
    follow(picker, seat, seat.run(&line));
}

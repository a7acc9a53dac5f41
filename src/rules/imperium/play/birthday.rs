//! Growing up and growing old in play.

use super::InPlay;
use crate::rules::Change;
use crate::rules::engine::{Ask, Seat, Step, Stop, Transcript};
use crate::rules::imperium::settings::EXTREMES_OF_AGE;
use crate::rules::imperium::stats::Stat::{
    self, BallisticSkill, Initiative, Strength, Toughness, WeaponSkill,
};
use crate::text;

/// What the young lack, and regain on each birthday.
pub const GROWING: [Stat; 4] = [WeaponSkill, BallisticSkill, Strength, Toughness];
/// What the old lose.
pub const AGEING: [Stat; 5] = [WeaponSkill, BallisticSkill, Strength, Toughness, Initiative];

pub fn decades_past(old_age: i64, age: i64) -> i64 {
    (age - old_age).max(0) / 10
}

pub fn celebrate(bound: &mut InPlay, t: &mut Transcript) -> Step<Change> {
    let InPlay { rules, sheet, options, .. } = bound;
    let (age, old_age) = (sheet.age + 1, sheet.old_age(options));
    let extremes = options.on(&EXTREMES_OF_AGE);
    let grows = extremes && age <= rules.age.adult;
    let withers = extremes && decades_past(old_age, age) > decades_past(old_age, sheet.age);
    let effect = match (grows, withers) {
        (true, _) => format!(" WS, BS, S and T each gain {}.", rules.play.advance),
        (_, true) => format!(" WS, BS, S, T and I each lose {}.", rules.age.penalty),
        _ => String::new(),
    };
    let ask = Ask::new("birthday", "Birthday").help(format!("The character turns {age}.{effect}"));
    if t.choose(&ask.for_gm().suggest("Go ahead").unlogged(), ["Go ahead", "Not now"])? == "Not now" {
        return Err(Stop::Declined(Seat::Gm));
    }
    let before = sheet.characteristics;
    if grows {
        for stat in GROWING {
            sheet.characteristics.shift(stat, t.roll(stat.short(), stat.short(), &rules.play.advance)?);
        }
    } else if withers {
        for stat in AGEING {
            sheet.characteristics.shift(stat, -rules.age.penalty);
        }
    }
    sheet.age = age;
    let moved = sheet.characteristics.iter().filter(|&(stat, score)| score != before[stat]);
    let moved = moved.map(|(stat, score)| format!(", {} {} → {score}", stat.short(), before[stat]));
    Ok(Change::new(format!("Turned {age}{}", text::list(moved, ""))))
}

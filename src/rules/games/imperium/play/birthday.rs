//! Growing up and growing old in play.

use itertools::join;

use super::ImperiumSheet;
use crate::rules::SheetChange;
use crate::rules::games::imperium::settings::EXTREMES_OF_AGE;
use crate::rules::games::imperium::stats::Stat::{
    self, BallisticSkill, Initiative, Strength, Toughness, WeaponSkill,
};
use crate::rules::procedure::{Step, Transcript};

/// What the young lack, and regain on each birthday.
pub const GROWING: [Stat; 4] = [WeaponSkill, BallisticSkill, Strength, Toughness];
/// What the old lose.
pub const AGEING: [Stat; 5] = [WeaponSkill, BallisticSkill, Strength, Toughness, Initiative];

pub fn decades_past(old_age: i64, age: i64) -> i64 {
    (age - old_age).max(0) / 10
}

/// What a birthday does besides adding a year.
enum Effect {
    Grows,
    Withers,
}

fn next_effect(loaded: &ImperiumSheet) -> Option<Effect> {
    let ImperiumSheet { rules, sheet, options, .. } = loaded;
    let decades = |age| decades_past(sheet.old_age(options), age);
    if !options.on(&EXTREMES_OF_AGE) {
        None
    } else if sheet.age < rules.age.adult {
        Some(Effect::Grows)
    } else {
        (decades(sheet.age + 1) > decades(sheet.age)).then_some(Effect::Withers)
    }
}

pub fn title(loaded: &ImperiumSheet) -> String {
    let effect = match next_effect(loaded) {
        Some(Effect::Grows) => format!(" (WS, BS, S and T each gain {})", loaded.rules.play.advance),
        Some(Effect::Withers) => format!(" (WS, BS, S, T and I each lose {})", loaded.rules.age.penalty),
        None => String::new(),
    };
    format!("Birthday: turn {}{effect}", loaded.sheet.age + 1)
}

pub fn celebrate(loaded: &mut ImperiumSheet, t: &mut Transcript) -> Step<SheetChange> {
    let effect = next_effect(loaded);
    let ImperiumSheet { rules, sheet, .. } = loaded;
    let before = Stat::ALL.map(|stat| (stat, sheet.score_in_words(stat)));
    match effect {
        Some(Effect::Grows) => {
            for stat in GROWING {
                sheet.shift(stat, t.roll(stat.short(), stat.short(), &rules.play.advance)?);
            }
        }
        Some(Effect::Withers) => {
            for stat in AGEING {
                sheet.shift(stat, -rules.age.penalty);
            }
        }
        None => {}
    }
    sheet.age += 1;
    let moved = before.into_iter().filter_map(|(stat, before)| {
        let after = sheet.score_in_words(stat);
        (after != before).then(|| format!(", {} {before} → {after}", stat.short()))
    });
    Ok(SheetChange::new(format!("Turned {}{}", sheet.age, join(moved, ""))))
}

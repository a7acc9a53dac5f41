//! Buying characteristics, abilities and psychic powers.

use std::collections::HashSet;

use super::ImperiumSheet;
use crate::dice::Formula;
use crate::rules::games::imperium::character::Character;
use crate::rules::games::imperium::rules::{Grant, Rules};
use crate::rules::games::imperium::stats::Stat;
use crate::rules::procedure::{Ask, Step, Transcript};
use crate::rules::{OwnerBalances, SheetChange};

/// Rolls one advance and marks it as taken. Returns `WS 52 → 58`.
pub fn take_advance(
    t: &mut Transcript,
    rules: &Rules,
    sheet: &mut Character,
    stat: Stat,
    label: &str,
) -> Step<String> {
    let before = sheet.score_in_words(stat);
    sheet.shift(stat, t.roll("advance", label, &rules.play.advance)?);
    sheet.advances[stat] += 1;
    Ok(format!("{} {before} → {}", stat.short(), sheet.score_in_words(stat)))
}

pub fn characteristic(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    stat: Stat,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let (rules, what) = (loaded.rules, format!("{} advance", stat.name()));
    let payment = t.pay(rules.costs.characteristic, &what, balances, &rules.terms)?;
    Ok(SheetChange::new(take_advance(t, rules, &mut loaded.sheet, stat, &what)?).with(payment))
}

pub fn career_ability(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    grant: &Grant,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let rules = loaded.rules;
    let ask = Ask::new("kind", &grant.label).help("This ability comes in kinds. Pick one.").unlogged();
    let name = &t.choose(&ask, rules.catalogue.open_in(grant, &loaded.sheet.abilities))?.name;
    let payment = t.pay(rules.costs.career_ability, name, balances, &rules.terms)?;
    Ok(learn(loaded, name).with(payment))
}

pub fn other_ability(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let rules = loaded.rules;
    let taught: HashSet<_> =
        super::offers::on_the_syllabus(loaded).flat_map(|grant| &*grant.options).collect();
    let open = rules
        .catalogue
        .all()
        .filter(|one| one.is_open_to(&loaded.sheet.abilities) && !taught.contains(&one.name));
    let ask = Ask::new("ability", "Ability from outside the career").help(
        "Pick one that the character has tried or studied in play. A GM must agree before you are charged.",
    );
    let name = &t.choose(&ask.unlogged(), open)?.name;
    let payment = t.pay(rules.costs.other_ability, name, balances, &rules.terms)?;
    let request = format!(
        "Learn {name}, which {} doesn't teach. Has play given cause or time for it?",
        loaded.sheet.career
    );
    t.gm_approves("approval", &request)?;
    Ok(learn(loaded, name).with(payment))
}

fn learn(loaded: &mut ImperiumSheet, ability: &str) -> SheetChange {
    loaded.sheet.abilities.push(ability.into());
    SheetChange::new(format!("Learnt {ability}"))
}

pub fn power(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    name: &str,
    price: i64,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let payment = t.pay(price, name, balances, &loaded.rules.terms)?;
    Ok(study(loaded, t, name, balances)?.with(payment))
}

/// The Willpower test that follows the payment.
pub fn study(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    power: &str,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let sheet = &mut loaded.sheet;
    let willpower = sheet.characteristics[Stat::Willpower];
    if t.roll("study", &format!("Willpower {willpower}"), &Formula::dice(1, 100, 0))? > willpower {
        t.remark("failed");
        sheet.studying.insert(power.into(), balances.awards);
        return Ok(SheetChange::new(format!(
            "Studied {power} without mastering it, and can try again later for nothing"
        )));
    }
    t.remark("passed");
    sheet.studying.shift_remove(power);
    sheet.powers.push(power.into());
    Ok(SheetChange::new(format!("Mastered {power}")))
}

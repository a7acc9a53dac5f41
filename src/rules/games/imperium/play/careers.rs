//! The four ways to change career.

use std::collections::HashSet;

use indexmap::IndexSet;
use itertools::join;

use super::ImperiumSheet;
use crate::limits;
use crate::rules::file::Named;
use crate::rules::games::imperium::character::holds;
use crate::rules::games::imperium::creation::roll_in_class;
use crate::rules::games::imperium::rules::{Career, Class};
use crate::rules::games::imperium::settings::APPROVE_BREAKS;
use crate::rules::procedure::{Ask, Step, Transcript};
use crate::rules::{OwnerBalances, SheetChange};

/// `None` once house rules have removed it.
pub fn current<'a>(loaded: &ImperiumSheet<'a>) -> Option<Named<'a, Career>> {
    loaded.rules.careers.get(&loaded.sheet.career)
}

/// The career's own exits and those that a GM added, less those that a GM barred.
pub fn exits<'a>(loaded: &ImperiumSheet<'a>) -> Vec<Named<'a, Career>> {
    let listed =
        current(loaded).into_iter().flat_map(|career| &career.entry.exits).chain(&loaded.sheet.added_exits);
    let open: IndexSet<_> = listed.filter(|name| !holds(&loaded.sheet.barred_exits, name)).collect();
    open.into_iter().filter_map(|name| loaded.rules.careers.get(name)).collect()
}

/// The abilities still needed before an exit can be taken.
pub fn lacking(loaded: &ImperiumSheet) -> Vec<String> {
    current(loaded)
        .map(|career| career.lacking(&loaded.sheet.species, &loaded.sheet.abilities))
        .unwrap_or_default()
}

/// The other basic careers of the class that take this character.
pub fn breaks<'a>(loaded: &ImperiumSheet<'a>) -> Vec<Named<'a, Career>> {
    let ImperiumSheet { rules, sheet, .. } = loaded;
    let open =
        |career: &Named<Career>| career.name != sheet.career && rules.shut_out_of(*career, sheet).is_none();
    rules.basic_careers(&sheet.class).filter(open).collect()
}

fn missing_equipment<'a>(loaded: &ImperiumSheet, career: &'a Career) -> impl Iterator<Item = &'a String> {
    let carried = loaded.gear.items().iter().filter_map(|item| loaded.rules.goods.get(&item.name));
    let carried: HashSet<_> = carried.map(|goods| goods.name).collect();
    career.equipment.iter().filter(move |name| {
        let goods = loaded.rules.goods_in(name);
        !goods.is_empty() && goods.iter().all(|goods| !carried.contains(goods.name))
    })
}

/// The current career's equipment that the character doesn't have.
pub fn to_collect(loaded: &ImperiumSheet) -> String {
    current(loaded).map(|career| join(missing_equipment(loaded, career.entry), ", ")).unwrap_or_default()
}

pub fn take_exit(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    exit: Named<Career>,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let rules = loaded.rules;
    let payment =
        t.pay(rules.costs.career_exit, &format!("Career exit to {}", exit.name), balances, &rules.terms)?;
    let missing = to_collect(loaded);
    if !missing.is_empty() {
        let (from, to) = (&loaded.sheet.career, exit.name);
        let request =
            format!("Leave {from} for {to} without its {missing}. Was a fair effort made to get them?");
        t.gm_approves("approval", &request)?;
    }
    Ok(enter(loaded, exit).with(payment))
}

pub fn break_career(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let rules = loaded.rules;
    let ask = Ask::new("career", "New career")
        .help("Advances that you haven't taken are lost, and the new career's abilities must be bought.");
    let career = t.choose(&ask.unlogged(), breaks(loaded))?;
    let what = format!("Breaking career for {}", career.name);
    let payment = t.pay(rules.costs.breaking_career, &what, balances, &rules.terms)?;
    if loaded.options.on(&APPROVE_BREAKS) {
        t.gm_approves("approval", &format!("Break off {} to become {}.", loaded.sheet.career, career.name))?;
    }
    Ok(enter(loaded, career).with(payment))
}

pub fn change_class<'a>(
    loaded: &mut ImperiumSheet<'a>,
    t: &mut Transcript,
    class: Named<'a, Class>,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let rules = loaded.rules;
    let payment = t.pay(
        rules.costs.changing_class,
        &format!("Changing class to {}", class.name),
        balances,
        &rules.terms,
    )?;
    let career = roll_in_class(t, rules, class, &loaded.sheet.species)?;
    Ok(enter(loaded, career).with(payment))
}

/// What every change shares: a new scheme, a longer path, and equipment only if the career issues it.
pub fn enter(loaded: &mut ImperiumSheet, career: Named<Career>) -> SheetChange {
    let rules = loaded.rules;
    let by_class = || rules.classes.get(&career.class).is_some_and(|class| class.issues_equipment);
    let mut change = SheetChange::new(format!("{} → {}", loaded.sheet.career, career.name));
    if career.issues_equipment.unwrap_or_else(by_class) {
        let standard =
            missing_equipment(loaded, &career).filter_map(|name| rules.goods_in(name).into_iter().next());
        change.gear = standard.flat_map(|goods| rules.issue(goods)).collect();
    }
    if !change.gear.is_empty() {
        change.summary = format!("{}, issued with {}", change.summary, join(&change.gear, ", "));
    }
    let sheet = &mut loaded.sheet;
    if sheet.past_careers.len() >= limits::ITEMS {
        sheet.past_careers.remove(0);
    }
    sheet.past_careers.push(sheet.career.clone());
    sheet.added_exits.clear();
    sheet.barred_exits.clear();
    sheet.take_up(career);
    change
}

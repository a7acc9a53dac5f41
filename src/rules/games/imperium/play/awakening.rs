//! A house rule for the player who wants a psyker, and whose dice gave none.

use itertools::join;

use super::ImperiumSheet;
use crate::refusal::refuse;
use crate::rules::SheetChange;
use crate::rules::games::imperium::character::holds;
use crate::rules::games::imperium::rules::Learnable;
use crate::rules::games::imperium::stats::Stat;
use crate::rules::procedure::{Ask, Offered, Step, Transcript};

/// The ability whose kinds are the disciplines.
const PSYKER: &str = "Psyker";

/// Each discipline, with the ability that opens it.
fn callings<'a>(loaded: &ImperiumSheet<'a>) -> impl Iterator<Item = (&'a str, &'a Learnable)> {
    let catalogue = &loaded.rules.catalogue;
    loaded
        .rules
        .disciplines
        .names()
        .filter_map(|name| Some((name, catalogue.get(&format!("{PSYKER} – {name}"))?)))
}

/// A second discipline has to be paid for.
pub fn is_open(loaded: &ImperiumSheet) -> bool {
    loaded.rules.disciplines_of(&loaded.sheet.abilities).is_empty() && callings(loaded).next().is_some()
}

pub fn awaken(loaded: &mut ImperiumSheet, t: &mut Transcript) -> Step<SheetChange> {
    let (rules, sheet) = (loaded.rules, &loaded.sheet);
    let ask =
        Ask::new("discipline", "Discipline").help("Pick the one that wakes in you. A GM must then agree.");
    let offered =
        callings(loaded).map(|calling| Offered::new(calling, calling.0).explained(&*calling.1.text));
    let (discipline, ability) = t.choose(&ask, offered)?.value;

    let open = rules.powers.iter().filter(|power| power.discipline == discipline && !power.forbidden);
    let open: Vec<_> = open.filter(|power| !holds(&sheet.powers, power.name)).collect();
    if open.is_empty() {
        refuse!("{discipline} has no power to start with. Pick another discipline.");
    }
    let due = (1 + rules.creation.further_powers(sheet.characteristics[Stat::Willpower])).min(open.len());
    let ask = Ask::new("powers", "Psychic powers")
        .help("A high Willpower gives more than one. The lower its Difficulty, the surer a power is.");
    let powers = t.choose_many(&ask, open, due..=due)?;
    let names = join(powers.iter().map(|power| power.name), ", ");
    t.gm_approves("approval", &format!("Become a psyker of {discipline}, with {names}, for nothing."))?;

    loaded.sheet.abilities.push(ability.name.clone());
    for power in powers {
        loaded.sheet.studying.shift_remove(power.name);
        loaded.sheet.powers.push(power.name.into());
    }
    Ok(SheetChange::new(format!("Became a psyker of {discipline}, with {names}")))
}

//! Trading ranks, and rolling each attribute from its rank (sections 3.2 to 3.5).

use itertools::join;

use super::ancestry::Ancestry;
use super::attribute::{Attribute, Scores};
use super::fate::{FatePoints, Rerollable};
use super::rules::Rules;
use crate::refusal::refusal;
use crate::rules::procedure::{Allotment, Ask, Choice, Slot, Step, Transcript};

pub fn trade(rules: &Rules, t: &mut Transcript, ancestry: Ancestry, budget: i64) -> Step<Vec<i64>> {
    let least = ancestry.least_ranks();
    let ranks = allot(rules, t, ancestry, budget, [0; 6])?;
    let below = Attribute::ALL.into_iter().zip(&ranks).zip(least).filter(|((_, rank), least)| *rank < least);
    let below =
        below.map(|((attribute, rank), least)| format!("{attribute} {rank} (the minimum is {least})"));
    let below = join(below, ", ");
    if below.is_empty() {
        return Ok(ranks);
    }
    let request = format!("May this {} go below a racial minimum, with ranks of {below}?", ancestry.name());
    if t.gm_agrees("below_minimum", &request)? {
        t.remark("below the racial minimum with the GM's leave");
        return Ok(ranks);
    }
    t.remark("declined by the GM");
    allot(rules, t, ancestry, budget, least)
}

fn allot(
    rules: &Rules,
    t: &mut Transcript,
    ancestry: Ancestry,
    budget: i64,
    floors: [i64; 6],
) -> Step<Vec<i64>> {
    let top = rules.attributes.top();
    let slot = |(attribute, floor): (Attribute, i64)| Slot::new(attribute.short(), floor..=top);
    let slots: Vec<_> = Attribute::ALL.into_iter().zip(floors).map(slot).collect();
    let suggested = fitted(ancestry, budget, top);
    // The random trades are too few to take a rank below its minimum, so a quick character never needs a GM.
    let guarded = suggested.into_iter().zip(ancestry.least_ranks()).filter(|(_, least)| *least > 0);
    let shuffles = guarded.map(|(rank, least)| rank - least).min().unwrap_or(top);
    let allotment = Allotment {
        slots: &slots,
        unit: "rank",
        budget,
        cost: &|_, rank| rank,
        exact: true,
        start: &ancestry.starting_ranks(),
        suggested: &suggested,
        shuffles: usize::try_from(shuffles).unwrap_or_default(),
        stride: 2,
    };
    t.allot(&Ask::new("ranks", "Ranks").help(explain(rules, ancestry, budget)), &allotment)
}

/// The starting ranks, evened out until they add up to the budget.
fn fitted(ancestry: Ancestry, budget: i64, top: i64) -> [i64; 6] {
    let mut ranks = ancestry.starting_ranks();
    let excess = ranks.iter().sum::<i64>() - budget;
    for _ in 0..excess.abs() {
        let spare = ranks.iter_mut().zip(ancestry.least_ranks());
        let chosen = if excess > 0 {
            spare.min_by_key(|(rank, least)| least - **rank)
        } else {
            spare.min_by_key(|(rank, _)| **rank).filter(|(rank, _)| **rank < top)
        };
        if let Some((rank, _)) = chosen {
            *rank -= excess.signum();
        }
    }
    ranks
}

fn explain(rules: &Rules, ancestry: Ancestry, budget: i64) -> String {
    let meanings = Attribute::ALL.map(|attribute| format!("{attribute}: {}", attribute.meaning()));
    let ranges = rules.attributes.reaches.iter().enumerate().map(|(rank, reach)| format!("{rank}: {reach}"));
    let minimums = Attribute::ALL.into_iter().zip(ancestry.least_ranks()).filter(|(_, least)| *least > 0);
    let minimums = join(minimums.map(|(attribute, least)| format!("{attribute} {least}")), ", ");
    let warning =
        if minimums.is_empty() { minimums } else { format!(" Going below {minimums} needs the GM.") };
    format!(
        "Share out {budget} ranks. A higher rank rolls better dice for that attribute.{warning}\n{}\n\
         What each rank can roll: {}.",
        meanings.join("\n"),
        join(ranges, ", ")
    )
}

pub fn roll_values(
    rules: &Rules,
    t: &mut Transcript,
    ancestry: Ancestry,
    ranks: &[i64],
    fate: &mut FatePoints,
) -> Step<Scores> {
    let dice_of = |index: usize| {
        let dice =
            ranks.get(index).and_then(|&rank| rules.attributes.rows().nth(usize::try_from(rank).ok()?));
        dice.ok_or_else(|| refusal!("These rules have no dice for that rank."))
    };
    let mut rolls = Vec::new();
    for (index, attribute) in Attribute::ALL.into_iter().enumerate() {
        let (dice, reach) = dice_of(index)?;
        let result = t.roll(attribute.short(), attribute.short(), dice)?;
        if !dice.has_dice() {
            t.note(attribute.short(), result.to_string());
        }
        t.mark(rules.attributes.source);
        let dice = dice.has_dice().then(|| format!("dice that give {reach}"));
        rolls.push(Rerollable { label: attribute.to_string(), result, dice });
    }
    fate.offer_rerolls(
        t,
        &mut rolls,
        |t, _, index, label| t.roll("again", label, dice_of(index)?.0),
        i64::gt,
    )?;

    let modifiers = &ancestry.species.values;
    let values = Attribute::ALL.into_iter().zip(rolls);
    let values =
        Scores::in_order(values.map(|(attribute, roll)| (roll.result + modifiers.of(attribute)).max(1)));
    let changes = modifiers.as_modifiers();
    if !changes.is_empty() {
        t.note(format!("{} values", ancestry.species.name), changes);
        t.mark(ancestry.species.source);
    }
    Ok(values)
}

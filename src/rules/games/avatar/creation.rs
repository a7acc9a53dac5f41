//! Making a character, in the order of the book's third chapter.

use std::cmp::Reverse;

use itertools::join;

use super::ancestry::Ancestry;
use super::attribute::Scores;
use super::character::Character;
use super::fate::{FatePoints, Rerollable, price_in_words};
use super::rules::Rules;
use super::{personality, ranks};
use crate::rules::file::Source;
use crate::rules::procedure::{Allotment, Ask, Choice, Offered, Slot, Step, Transcript};
use crate::rules::{Created, Gear, Options, Posting, SavedSheet, TrackId};
use crate::text;

/// The ageing blocks that are offered without typing.
const USUAL_BLOCKS: i64 = 4;
/// The percentages of the skill points that are suggested for the best-governed skills.
const SHARES: [i64; 7] = [25, 20, 15, 15, 10, 10, 5];

pub fn create(rules: &Rules, t: &mut Transcript, options: &Options) -> Step<Created> {
    let mut fate = FatePoints::new(rules);
    let ancestry = choose_ancestry(rules, t, &mut fate)?;
    let mut character = ancestry.character(choose_age(t, ancestry)?);
    character.age_bonus = ancestry.blocks_at(character.age);

    t.heading("Attributes");
    let ranks = ranks::trade(rules, t, ancestry, ancestry.total_ranks() - character.age_bonus)?;
    character.attributes = ranks::roll_values(rules, t, ancestry, &ranks, &mut fate)?;
    character.ranks = Some(Scores::in_order(ranks));

    t.heading("Personality and skills");
    personality::settle(rules, t, options, &mut fate, &mut character)?;
    let learnt = learn_skills(rules, t, &mut fate, &mut character)?;
    let gear = equip(rules, t, learnt)?;

    fate.offer_purchases(rules, t, &mut character)?;
    let mut postings = fate.enter_play(rules, t);
    postings.extend(
        (rules.start.money > 0).then(|| Posting::new(TrackId::Money, rules.start.money, "Starting money")),
    );
    Ok(Created { sheet: SavedSheet::of(&character)?, gear, postings, needs_approval: false })
}

fn choose_ancestry<'r>(rules: &'r Rules, t: &mut Transcript, fate: &mut FatePoints) -> Step<Ancestry<'r>> {
    let help = format!(
        "A race raises some attributes' ranks and lowers others. Some species cost {}: you have {}, \
         which also buy rerolls.",
        rules.terms.fate_plural(),
        rules.fate.creation
    );
    let mut open: Vec<_> = rules.ancestries().filter(|one| fate.may_afford(one.species.price)).collect();
    loop {
        let ask = Ask::new("ancestry", "Race or species").help(&help).prefer("Human");
        let ancestry = t.choose(&ask, open.iter().copied())?;
        t.mark(ancestry.source());
        if let price @ Some(1..) = ancestry.species.price {
            t.remark(price_in_words(&rules.terms, price));
        }
        if fate.buy(t, ancestry.name(), ancestry.species.price)? {
            return Ok(ancestry);
        }
        open.retain(|other| other.name() != ancestry.name());
    }
}

fn choose_age(t: &mut Transcript, ancestry: Ancestry) -> Step<i64> {
    let effect = |age: i64| match ancestry.blocks_at(age) {
        0 => text::plural(ancestry.total_ranks(), "rank"),
        blocks => {
            format!("{} and +{blocks} on skills", text::plural(ancestry.total_ranks() - blocks, "rank"))
        }
    };
    let mut usual: Vec<_> =
        (0..=USUAL_BLOCKS).map(|blocks| ancestry.age_at(blocks).min(ancestry.oldest())).collect();
    usual.dedup();
    let prime = usual.first().copied();
    let usual = usual.into_iter().map(|age| Offered::new(Some(age), age.to_string()).explained(effect(age)));
    let other = Offered::new(None, "Another age").explained("Type any age").never_at_random();
    let help = "The older you start, the fewer ranks you have for attributes, and the better your skills.";
    let ask = Ask::new("age", "Age").help(help).prefer(prime.unwrap_or_default().to_string()).unlogged();
    let age = match t.choose(&ask, usual.chain([other]))?.value {
        Some(age) => age,
        None => {
            t.number(&Ask::new("exact_age", "Age").help(help).unlogged(), 1..=ancestry.oldest(), prime)?
        }
    };
    t.note("Age", age.to_string());
    t.remark(effect(age));
    Ok(age)
}

/// Returns the skills that were given points, each with how many.
fn learn_skills<'r>(
    rules: &'r Rules,
    t: &mut Transcript,
    fate: &mut FatePoints,
    character: &mut Character,
) -> Step<Vec<(&'r str, i64)>> {
    let spent = rules.skills.names().zip(allot_skill_points(rules, t, character)?);
    let learnt: Vec<_> = spent.filter(|(_, points)| *points > 0).collect();
    let roll = |t: &mut Transcript, key: &'static str, label: &str, points: i64| {
        t.roll_with(key, label, rules.training.at(points), &vec![("points", points)])
    };
    let mut rolls = Vec::new();
    for &(skill, points) in &learnt {
        let dice = Some(rules.training.at(points)).filter(|dice| dice.has_dice()).map(ToString::to_string);
        rolls.push(Rerollable { label: skill.into(), result: roll(t, "training", skill, points)?, dice });
    }
    let again = |t: &mut Transcript, _: &[Rerollable<i64>], index: usize, label: &str| {
        roll(t, "training_again", label, learnt.get(index).map_or(0, |(_, points)| *points))
    };
    fate.offer_rerolls(t, &mut rolls, again, i64::gt)?;

    for roll in rolls {
        character.train(&roll.label, roll.result + character.age_bonus);
    }
    let values = learnt.iter().map(|(skill, _)| format!("{skill} {}", rules.skill_value(character, skill)));
    t.note("Skill values", join(values, ", "));
    t.mark(rules.training.source);
    Ok(learnt)
}

/// House: the book's chapter gives no gear. Two skills that call for the same thing share it.
fn equip(rules: &Rules, t: &mut Transcript, mut learnt: Vec<(&str, i64)>) -> Step<Gear> {
    learnt.sort_by_key(|&(_, points)| Reverse(points));
    let best = learnt.into_iter().take(rules.start.kit_skills).filter_map(|(name, _)| rules.skills.get(name));
    let kit = best.flat_map(|skill| &skill.entry.kit).chain(&rules.start.kit);
    let mut gear = Gear::default();
    for ware in kit.filter_map(|name| rules.goods.get(name)) {
        if gear.find(ware.name).is_none() {
            gear.add(ware.item())?;
        }
    }
    if !gear.items().is_empty() {
        t.note("Kit", join(gear.items(), ", "));
        t.mark(Source::House);
    }
    Ok(gear)
}

fn allot_skill_points(rules: &Rules, t: &mut Transcript, character: &Character) -> Step<Vec<i64>> {
    let budget = rules.start.skill_points;
    let mut best: Vec<_> =
        rules.skills.names().map(|skill| (skill, rules.governing_value(character, skill))).collect();
    best.sort_by_key(|(_, governing)| Reverse(*governing));

    let mut shares: Vec<_> =
        best.iter().zip(SHARES).map(|((skill, _), share)| (*skill, budget * share / 100)).collect();
    let spare = budget - shares.iter().map(|(_, points)| points).sum::<i64>();
    if let Some((_, points)) = shares.first_mut() {
        *points += spare;
    }
    let share_of = |skill| shares.iter().find(|(name, _)| *name == skill).map_or(0, |(_, points)| *points);
    let suggested: Vec<_> = rules.skills.names().map(share_of).collect();

    let suited =
        best.iter().take(2 * SHARES.len()).map(|(skill, governing)| format!("{skill} {governing:+}"));
    let help = format!(
        "Share out {budget} points: how your character has spent their life so far. More points train a skill \
         further, and your attributes and traits add its governing value. Your best are {}.",
        join(suited, ", ")
    );
    let slots: Vec<_> = rules.skills.names().map(|skill| Slot::new(skill, 0..=budget)).collect();
    let allotment = Allotment {
        slots: &slots,
        unit: "point",
        budget,
        cost: &|_, points| points,
        exact: true,
        start: &vec![0; slots.len()],
        suggested: &suggested,
        shuffles: 0,
        stride: 5,
    };
    t.allot(&Ask::new("skills", "Skill points").help(help), &allotment)
}

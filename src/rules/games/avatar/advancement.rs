//! Raising skills and attributes with XP, all of it a house rule.

use super::attribute::Attribute;
use super::character::Character;
use super::rules::Rules;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{Offer, OwnerBalances, SheetChange};

#[derive(Clone, Copy)]
enum Target<'a> {
    Attribute(Attribute),
    Skill(&'a str),
}

/// One more point in something.
struct Raise<'a> {
    target: Target<'a>,
    /// The figure that is stored: an attribute's value, or a skill's training.
    next: i64,
    offer: Offer,
}

fn raises<'a>(
    rules: &'a Rules,
    character: &'a Character,
    balances: &'a OwnerBalances,
) -> impl Iterator<Item = Raise<'a>> {
    let costs = &rules.advancement;
    let skills = rules.skill_names(character).map(Target::Skill);
    Attribute::ALL.into_iter().map(Target::Attribute).chain(skills).map(move |target| {
        let (group, name, shown, next, rate, most) = match target {
            Target::Attribute(attribute) => {
                let bonus =
                    rules.species.get(&character.species).map_or(0, |species| species.values.of(attribute));
                let value = character.attributes.of(attribute);
                (
                    "Attributes",
                    attribute.short(),
                    value,
                    value + 1,
                    costs.attribute,
                    costs.most_attribute + bonus,
                )
            }
            Target::Skill(skill) => {
                let training = character.training_in(skill);
                let group = if training.is_some() { "Skills" } else { "New skills" };
                let next = training.unwrap_or_default() + 1;
                (group, skill, rules.skill_value(character, skill), next, costs.training, costs.most_training)
            }
        };
        // The figure is part of the id, so that a stale button can't buy a dearer point than it showed.
        let offer = Offer::new(group, format!("{name}:{next}"), format!("{name} {shown} → {}", shown + 1))
            .blocked_by((next > most).then(|| "at its limit".into()))
            .costing(rate * next.max(1), balances, &rules.terms);
        Raise { target, next, offer }
    })
}

pub fn offers(rules: &Rules, character: &Character, balances: &OwnerBalances) -> Vec<Offer> {
    raises(rules, character, balances).map(|raise| raise.offer).collect()
}

pub fn advance(
    rules: &Rules,
    character: &mut Character,
    t: &mut Transcript,
    id: &str,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let before = character.clone();
    let raise = raises(rules, &before, balances).find(|raise| raise.offer.id == id);
    let Raise { target, next, offer } =
        raise.ok_or_else(|| refusal!("That is no longer on offer. See /advance."))?;
    if let Some(reason) = offer.blocked {
        refuse!("{} can't be bought: {reason}.", offer.title);
    }
    let payment = t.pay(offer.price.unwrap_or_default(), &offer.title, balances, &rules.terms)?;
    match target {
        Target::Attribute(attribute) => character.attributes.set(attribute, next),
        Target::Skill(skill) => character.train(skill, next),
    }
    Ok(SheetChange::new(offer.title).with(payment))
}

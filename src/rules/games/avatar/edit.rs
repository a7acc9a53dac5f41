//! Editing a sheet by hand. Personality is the owner's, since it changes in play (section 3.10).

use std::ops::RangeInclusive;

use super::attribute::Attribute;
use super::character::Character;
use super::personality::TraitList;
use super::rules::Rules;
use crate::refusal::{Refusal, refuse};
use crate::rules::reading::{is_none, or_none};
use crate::rules::{Field, adjust, amend_list};
use crate::{limits, text};

pub const ATTRIBUTE: RangeInclusive<i64> = 0..=999;
pub const SKILL: RangeInclusive<i64> = -999..=999;

/// The fields that are neither an attribute, a list of traits nor a skill.
#[derive(Clone, Copy, strum::Display, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Detail {
    Species,
    Race,
    Age,
    Advantages,
    Ambidextrous,
}

pub fn fields(rules: &Rules, character: &Character) -> Vec<Field> {
    let traits =
        TraitList::ALL.map(|list| Field::owner(list.to_string(), or_none(list.of(character).join(", "))));
    let details = [
        (Detail::Species, character.species.clone()),
        (Detail::Race, or_none(&character.race)),
        (Detail::Age, character.age.to_string()),
        (Detail::Advantages, or_none(character.advantages.join(", "))),
        (Detail::Ambidextrous, if character.ambidextrous { "yes" } else { "no" }.into()),
    ];
    let skills =
        rules.skill_names(character).map(|skill| Field::gm(skill, rules.skill_value(character, skill)));
    (traits.into_iter())
        .chain(
            Attribute::ALL.map(|attribute| Field::gm(attribute.short(), character.attributes.of(attribute))),
        )
        .chain(details.map(|(detail, value)| Field::gm(detail.to_string(), value)))
        .chain(skills)
        .collect()
}

pub fn set(rules: &Rules, character: &mut Character, field: &str, typed: &str) -> Result<(), Refusal> {
    let none = is_none(typed);
    if let Ok(list) = field.parse::<TraitList>() {
        list.amend(rules, character, typed)?;
    } else if let Some(attribute) = Attribute::named(field) {
        character.attributes.set(attribute, adjust(character.attributes.of(attribute), typed, ATTRIBUTE)?);
    } else if let Ok(detail) = field.parse() {
        match detail {
            Detail::Species => character.species = rules.species.find("species", typed)?.name.into(),
            Detail::Race if none => character.race.clear(),
            Detail::Race => character.race = rules.races.find("race", typed)?.name.into(),
            Detail::Age => character.age = adjust(character.age, typed, 1..=limits::FIGURE)?,
            Detail::Advantages => amend_advantages(rules, character, typed)?,
            Detail::Ambidextrous => character.ambidextrous = yes_or_no(typed)?,
        }
    } else if none {
        character.forget(field);
    } else {
        if character.training_in(field).is_none() {
            rules.skills.find("skill", field)?;
        }
        let value = adjust(rules.skill_value(character, field), typed, SKILL)?;
        character.train(field, value - rules.governing_value(character, field));
    }
    Ok(())
}

/// Any words will do, since a GM can price anything. Ambidexterity comes and goes with its purchase.
pub fn amend_advantages(rules: &Rules, character: &mut Character, typed: &str) -> Result<(), Refusal> {
    let gives_both_hands = |list: &[String]| {
        list.iter().filter_map(|name| rules.purchases.get(name)).any(|one| one.ambidextrous)
    };
    let before = gives_both_hands(&character.advantages);
    amend_list(&mut character.advantages, typed, |name| {
        Ok(rules.purchases.get(name).map_or_else(|| text::one_line(name), |listed| listed.name.into()))
    })?;
    if gives_both_hands(&character.advantages) != before {
        character.ambidextrous = !before;
    }
    Ok(())
}

fn yes_or_no(typed: &str) -> Result<bool, Refusal> {
    match text::fold(typed).as_str() {
        "yes" | "y" | "true" | "on" => Ok(true),
        "no" | "n" | "false" | "off" => Ok(false),
        _ => refuse!("Write yes or no."),
    }
}

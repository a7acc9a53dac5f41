//! Editing a sheet by hand.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use strum::VariantArray;

use super::attribute::Attribute;
use super::character::{Character, Stage};
use super::rules::Rules;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::reading::{self, is_none, or_none};
use crate::rules::search::Search;
use crate::rules::{Field, adjust, amend_list};
use crate::{limits, text};

pub const SCORE: RangeInclusive<i64> = -99..=999;
pub const MASS: RangeInclusive<i64> = 1..=limits::FIGURE;
pub const MOST_STAGES: usize = limits::ITEMS;
const HIGHEST: &str = "highest";

/// The fields that are neither an attribute nor a bonus.
#[derive(Clone, Copy, strum::Display, strum::EnumString, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Detail {
    Mass,
    Height,
    Looks,
    #[strum(serialize = "Overload falls on")]
    Burdened,
    Species,
    #[strum(serialize = "Average mass")]
    AverageMass,
    #[strum(serialize = "Skill adjustment")]
    SkillAdjustment,
    Occupations,
    #[strum(serialize = "Next occupation")]
    NextOccupation,
    Abilities,
    #[strum(serialize = "Most stamina")]
    MostStamina,
    Stamina,
    Armour,
    #[strum(serialize = "Damage dice")]
    DamageDice,
}

impl Detail {
    fn field(self, rules: &Rules, character: &Character) -> Field {
        let name = self.to_string();
        match self {
            Self::Mass if character.sized_species(rules).is_some() => Field::gm(name, character.mass),
            Self::Mass => Field::owner(name, character.mass),
            Self::Height => Field::owner(name, or_none(&character.height)),
            Self::Looks => Field::owner(name, or_none(&character.looks)),
            Self::Burdened => Field::owner(name, character.burdened.map_or(HIGHEST, Attribute::name)),
            Self::Species => Field::gm(name, &character.species),
            Self::AverageMass => Field::gm(name, character.average_mass),
            Self::SkillAdjustment => Field::gm(name, character.skill_adjustment),
            Self::Occupations => Field::gm(name, or_none(character.occupations().join(", "))),
            Self::NextOccupation => {
                Field::gm(name, or_none(character.next_occupation.as_deref().unwrap_or_default()))
            }
            Self::Abilities => Field::gm(name, or_none(character.abilities.join(", "))),
            Self::MostStamina => Field::gm(name, character.stamina),
            Self::Stamina => Field::gm(name, character.stamina_left()),
            Self::Armour => Field::gm(name, character.armour),
            Self::DamageDice => Field::gm(name, character.damage_dice),
        }
    }

    fn set(self, rules: &Rules, character: &mut Character, typed: &str) -> Result<(), Refusal> {
        match self {
            Self::Mass => character.reweigh(rules, Some(read_mass(character.mass, typed)?)),
            Self::Height => character.height = read_words(typed, limits::NAME)?,
            Self::Looks => character.looks = read_words(typed, limits::REASON)?,
            Self::Burdened if text::same(typed, HIGHEST) => character.burdened = None,
            Self::Burdened => {
                let physical = Attribute::named(typed).filter(|named| Attribute::PHYSICAL.contains(named));
                character.burdened =
                    Some(physical.ok_or_else(|| refusal!("Write Strength, Speed, Agility or {HIGHEST}."))?);
            }
            Self::Species if text::same(typed, &character.species) => {}
            Self::Species => character.become_one_of(rules.species.find("species", typed)?),
            Self::AverageMass => character.average_mass = read_mass(character.average_mass, typed)?,
            Self::SkillAdjustment => {
                character.skill_adjustment = adjust(character.skill_adjustment, typed, SCORE)?;
            }
            Self::Occupations => character.stages = read_occupations(rules, &character.stages, typed)?,
            Self::NextOccupation if is_none(typed) => character.next_occupation = None,
            Self::NextOccupation => drop(super::advancement::dictate(rules, character, typed)?),
            Self::Abilities => amend_list(&mut character.abilities, typed, |name| Ok(text::one_line(name)))?,
            Self::MostStamina => character.stamina = adjust(character.stamina, typed, 1..=limits::FIGURE)?,
            Self::Stamina => {
                let allowed = character.stamina - limits::FIGURE..=character.stamina;
                character.stamina_lost =
                    character.stamina - adjust(character.stamina_left(), typed, allowed)?;
            }
            Self::Armour => character.armour = adjust(character.armour, typed, 0..=*SCORE.end())?,
            Self::DamageDice => {
                character.damage_dice = adjust(character.damage_dice, typed, 0..=*SCORE.end())?;
            }
        }
        Ok(())
    }
}

/// The bonuses that the rules list, then any others that the character still has.
pub fn bonus_names<'a>(rules: &'a Rules, character: &'a Character) -> impl Iterator<Item = &'a str> {
    let unlisted = character.bonuses.keys().filter(|name| rules.bonuses.get_exactly(name).is_none());
    rules.bonuses.names().chain(unlisted.map(String::as_str))
}

pub fn fields(rules: &Rules, character: &Character) -> Vec<Field> {
    (Detail::VARIANTS.iter().map(|detail| detail.field(rules, character)))
        .chain(Attribute::all().map(|attribute| Field::gm(attribute.name(), character.attribute(attribute))))
        .chain(bonus_names(rules, character).map(|name| Field::gm(name, character.bonus(name))))
        .collect()
}

pub fn set(rules: &Rules, character: &mut Character, field: &str, typed: &str) -> Result<(), Refusal> {
    if let Ok(detail) = field.parse::<Detail>() {
        return detail.set(rules, character, typed);
    }
    let now = match Attribute::named(field) {
        Some(attribute) => character.attribute(attribute),
        None if character.bonus(field) != 0 => character.bonus(field),
        None => rules.bonuses.find("bonus", field).map(|_| 0)?,
    };
    character.gain(field, adjust(now, typed.trim_end_matches(['d', 'D']), SCORE)? - now);
    Ok(())
}

pub fn read_mass(current: i64, typed: &str) -> Result<i64, Refusal> {
    adjust(current, typed.to_lowercase().trim().trim_end_matches("kg"), MASS).map_err(|_| {
        refusal!("Mass is a whole number of kilograms, from {} to {}.", MASS.start(), MASS.end())
    })
}

pub fn read_words(typed: &str, most: usize) -> Result<String, Refusal> {
    let words = text::one_line(typed);
    if words.chars().count() > most {
        refuse!("\"{}\" is too long: the limit is {most} characters.", text::shorten(&words, 20));
    }
    Ok(if is_none(&words) { String::new() } else { words })
}

/// Reads `Scout 2, Medic` as the whole list, or `+Medic, -Scout` as a change to the stages `held`.
pub fn read_occupations(rules: &Rules, held: &[Stage], typed: &str) -> Result<Vec<Stage>, Refusal> {
    let mut stages = if typed.trim_start().starts_with(['+', '-']) { held.to_vec() } else { Vec::new() };
    let occupations: IndexSet<_> = held.iter().map(|stage| stage.occupation.as_str()).collect();
    let known = Search::new(occupations.into_iter().map(|name| (name, name)));
    for item in reading::items(typed) {
        if let Some(name) = item.strip_prefix('-') {
            let spelt = known.exact(name).or_else(|| Some(rules.occupations.get(name)?.name));
            let last = stages.iter().rposition(|stage| Some(stage.occupation.as_str()) == spelt);
            stages.remove(last.ok_or_else(|| {
                refusal!("There is no stage as {}.", text::shorten(name.trim(), limits::NAME))
            })?);
            continue;
        }
        let (name, count) = counted(rules, item.trim_start_matches('+'));
        let name = known
            .exact(name)
            .map_or_else(|| rules.occupations.find("occupation", name).map(|found| found.name), Ok)?;
        if count > MOST_STAGES.saturating_sub(stages.len()) {
            refuse!("A character can have at most {MOST_STAGES} stages.");
        }
        for _ in 0..count {
            let unchanged = held.get(stages.len()).filter(|stage| stage.occupation == name).cloned();
            stages.push(unchanged.unwrap_or_else(|| Stage { occupation: name.into(), ..Stage::default() }));
        }
    }
    Ok(stages)
}

/// `Scout 2` or `Scout x2`, unless that is an occupation's whole name.
fn counted<'a>(rules: &Rules, typed: &'a str) -> (&'a str, usize) {
    let split = typed.rsplit_once(' ').filter(|_| rules.occupations.get(typed).is_none());
    split
        .and_then(|(name, count)| Some((name, count.trim_start_matches(['x', 'X', '×']).parse().ok()?)))
        .unwrap_or((typed, 1))
}

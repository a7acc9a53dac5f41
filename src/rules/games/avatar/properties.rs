//! The sheet's properties. Personality is the owner's, since it changes in play (section 3.10).

use std::ops::RangeInclusive;

use super::attribute::Attribute;
use super::character::Character;
use super::personality::TraitList;
use super::rules::Rules;
use super::sheet::AvatarSheet;
use crate::limits;
use crate::rules::model::property;
use crate::rules::reading::is_none;
use crate::rules::{PropertySource, PropertyTable, Row, Usage};
use crate::text::{self, Key};

pub const ATTRIBUTE: RangeInclusive<i64> = 0..=999;
pub const SKILL: RangeInclusive<i64> = -999..=999;

impl PropertySource for AvatarSheet<'_> {
    type Character = Character;

    fn list(&self, t: &mut PropertyTable<Character>) {
        let Self { rules, sheet, .. } = self;
        for list in TraitList::ALL {
            t.other(
                Row::owner(format_args!("traits.{list}"), list),
                || list.of(sheet).join(", "),
                |c, typed| list.amend(rules, c, typed),
            );
        }
        for attribute in Attribute::ALL {
            let key = format_args!("attribute.{attribute}");
            t.number(
                Row::gm(key, attribute).also(Usage::Tested),
                || sheet.attributes.of(attribute),
                ATTRIBUTE,
                |c, value| c.attributes.set(attribute, value),
            );
        }
        details(rules, sheet, t);
        for skill in rules.skill_names(sheet) {
            let value = || rules.skill_value(sheet, skill);
            t.optional_number(
                Row::gm(format_args!("skill.{skill}"), skill).also(Usage::Tested),
                value,
                SKILL,
                |c, value| match value {
                    Some(value) => c.train(skill, value - rules.governing_value(sheet, skill)),
                    None => c.forget(skill),
                },
            );
        }
        t.derived("Actions", Usage::Rolled, || self.actions());
        for attribute in Attribute::ALL {
            t.derived(attribute.full(), Usage::Tested, || sheet.attributes.of(attribute));
        }
    }

    fn character(&self) -> &Character {
        &self.sheet
    }

    fn replace(&mut self, character: Character) {
        self.sheet = character;
    }
}

fn details(rules: &Rules, sheet: &Character, t: &mut PropertyTable<Character>) {
    t.other(
        Row::gm("species", "Species"),
        || &sheet.species,
        |c, typed| rules.species.find("species", typed).map(|species| c.species = species.name.into()),
    );
    t.other(
        Row::gm("race", "Race"),
        || &sheet.race,
        |c, typed| {
            c.race = if is_none(typed) { "" } else { rules.races.find("race", typed)?.name }.into();
            Ok(())
        },
    );
    t.number(Row::gm("age", "Age"), || sheet.age, 1..=limits::FIGURE, |c, age| c.age = age);
    // Any words will do, since a GM can price anything. Ambidexterity comes and goes with its purchase.
    let spelt = |name: &str| {
        Ok(rules.purchases.get(name).map_or_else(|| text::one_line(name), |listed| listed.name.into()))
    };
    let gives_both_hands = |list: &[String]| {
        list.iter().filter_map(|name| rules.purchases.get(name)).any(|one| one.ambidextrous)
    };
    t.names(
        Row::gm("advantages", "Advantages"),
        || sheet.advantages.clone(),
        spelt,
        |c, names| {
            if gives_both_hands(&names) != gives_both_hands(&c.advantages) {
                c.ambidextrous = gives_both_hands(&names);
            }
            c.advantages = names;
        },
    );
    t.flag(Row::gm("ambidextrous", "Ambidextrous"), sheet.ambidextrous, |c, on| c.ambidextrous = on);
}

/// Labels that no skill may have.
pub fn reserved(rules: &Rules) -> Vec<Key> {
    property::labels(|t| details(rules, &Character::default(), t))
}

//! Editing a custom sheet. A free-form one is its owner's to change; a defined one is corrected by a GM.

use std::collections::HashSet;

use super::sheet::CustomSheet;
use super::values;
use crate::dice::Names;
use crate::limits::FIGURE;
use crate::refusal::Refusal;
use crate::rules::file::Entries;
use crate::rules::search::Search;
use crate::rules::{Field, adjust, amend_list};
use crate::text::{self, Key};

const VALUES: &str = "Values";
const ABILITIES: &str = "Abilities";
const DAMAGE: &str = "Damage taken";
/// Names that no value may have.
pub const RESERVED: [&str; 3] = [VALUES, ABILITIES, DAMAGE];

pub fn all(open: &CustomSheet) -> Vec<Field> {
    let (rules, sheet) = (open.rules, &open.sheet);
    let field = |name: &str, value: String| {
        if rules.is_free_form() { Field::owner(name, value) } else { Field::gm(name, value) }
    };
    let mut fields =
        vec![field(VALUES, sheet.values.to_string()), field(ABILITIES, sheet.abilities.join(", "))];
    fields.extend(rules.combat.health.as_ref().map(|_| Field::owner(DAMAGE, sheet.damage)));
    let held = open.values.iter().map(|(name, value)| field(name, value.to_string()));
    let chosen = sheet.choices.iter().map(|(name, picks)| field(name, picks.join(", ")));
    let lacks = |name: &&str| rules.keys.get(*name).is_none_or(|key| open.values.get(key).is_none());
    let unset = rules
        .attributes
        .names()
        .filter(lacks)
        .chain(rules.choices.names())
        .map(|name| field(name, String::new()));
    let mut seen = HashSet::new();
    fields.extend(held.chain(chosen).chain(unset));
    fields.retain(|field| seen.insert(Key::of(&field.name)));
    fields
}

pub fn set(open: &mut CustomSheet, field: &str, typed: &str) -> Result<(), Refusal> {
    let (rules, current) = (open.rules, open.values.value(field));
    let sheet = &mut open.sheet;
    match field {
        VALUES => values::amend(&mut sheet.values, typed)?,
        ABILITIES => {
            amend_list(&mut sheet.abilities, typed, |name| Ok(spelt(name, &rules.abilities)))?;
        }
        DAMAGE => sheet.damage = adjust(sheet.damage, typed, 0..=FIGURE)?,
        _ if current.is_some() || rules.attributes.get(field).is_some() => {
            let before = current.unwrap_or(0);
            let value = adjust(before, typed, -FIGURE..=FIGURE)?;
            if current.is_some() && sheet.values.value(field).is_none() {
                let bonus = sheet.bonuses.value(field).unwrap_or(0);
                sheet.bonuses.set(field, bonus + value - before);
            } else {
                sheet.values.set(field, value);
            }
        }
        _ => {
            let outcomes = rules.choices.get(field).into_iter().flat_map(|choice| choice.entry.outcomes());
            let outcomes = Search::new(outcomes.map(|name| (name, name)));
            amend_list(sheet.choices.entry(field.into()).or_default(), typed, |name| {
                Ok(outcomes.exact(name).map_or_else(|| text::one_line(name), String::from))
            })?;
        }
    }
    Ok(())
}

/// The rules' spelling of a name. A custom sheet may also hold names that the rules don't list.
pub fn spelt<T>(typed: &str, listed: &Entries<T>) -> String {
    listed.get(typed).map_or_else(|| text::one_line(typed), |entry| entry.name.into())
}

//! Editing a custom sheet. A free-form one is its owner's to change; a defined one is corrected by a GM.

use super::sheet::Open;
use super::values;
use crate::dice::Names;
use crate::limits::FIGURE;
use crate::refusal::Refusal;
use crate::rules::{Field, Sheet, adjust, amend_list};
use crate::text;

const VALUES: &str = "Values";
const ABILITIES: &str = "Abilities";
const DAMAGE: &str = "Damage taken";
/// Names that no value may have.
pub const RESERVED: [&str; 3] = [VALUES, ABILITIES, DAMAGE];

pub fn all(open: &Open) -> Vec<Field> {
    let (rules, sheet) = (open.rules, &open.sheet);
    let field = |name: &str, value: String| {
        if rules.is_free_form() { Field::owner(name, value) } else { Field::gm(name, value) }
    };
    let mut fields =
        vec![field(VALUES, values::show(&sheet.values)), field(ABILITIES, sheet.abilities.join(", "))];
    fields.extend(rules.combat.health.as_ref().map(|_| Field::owner(DAMAGE, sheet.damage)));
    let held = open.values().into_iter().map(|(name, value)| field(&name, value.to_string()));
    let chosen = sheet.choices.iter().map(|(name, picks)| field(name, picks.join(", ")));
    let unset = rules.attributes.names().chain(rules.choices.names()).map(|name| field(name, String::new()));
    for field in held.chain(chosen).chain(unset) {
        if !fields.iter().any(|other| text::same(&other.name, &field.name)) {
            fields.push(field);
        }
    }
    fields
}

pub fn set(open: &mut Open, field: &str, typed: &str) -> Result<(), Refusal> {
    let (rules, current) = (open.rules, open.values().value(field));
    let sheet = &mut open.sheet;
    match field {
        VALUES => values::amend(&mut sheet.values, typed)?,
        ABILITIES => {
            amend_list(&mut sheet.abilities, typed, |name| Ok(spelt(name, rules.abilities.names())))?;
        }
        DAMAGE => sheet.damage = adjust(sheet.damage, typed, 0..=FIGURE)?,
        _ if current.is_some() || rules.attributes.get(field).is_some() => {
            let before = current.unwrap_or(0);
            let value = adjust(before, typed, -FIGURE..=FIGURE)?;
            if current.is_some() && values::get(&sheet.values, field).is_none() {
                let bonus = values::get(&sheet.bonuses, field).unwrap_or(0);
                values::set(&mut sheet.bonuses, field, bonus + value - before);
            } else {
                values::set(&mut sheet.values, field, value);
            }
        }
        _ => {
            let outcomes = || rules.choices.get(field).into_iter().flat_map(|choice| choice.entry.outcomes());
            amend_list(sheet.choices.entry(field.into()).or_default(), typed, |name| {
                Ok(spelt(name, outcomes()))
            })?;
        }
    }
    Ok(())
}

/// The rules' spelling of a name. A custom sheet may also hold names that the rules don't list.
pub fn spelt<'a>(typed: &str, mut listed: impl Iterator<Item = &'a str>) -> String {
    listed.find(|name| text::same(name, typed)).map_or_else(|| text::one_line(typed), String::from)
}

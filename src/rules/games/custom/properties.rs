//! The sheet's properties. A free-form sheet is its owner's to change, and a defined one is corrected by a GM.

use super::sheet::{Character, CustomSheet};
use super::values;
use crate::dice::Names;
use crate::limits::FIGURE;
use crate::rules::file::Entries;
use crate::rules::model::typed::adjust;
use crate::rules::search::Search;
use crate::rules::{Editor, PropertySource, PropertyTable, Row, Usage, amend_list};
use crate::text;

const VALUES: &str = "Values";
const ABILITIES: &str = "Abilities";
const DAMAGE: &str = "Damage taken";

/// Names that no value may have.
pub const RESERVED: [&str; 3] = [VALUES, ABILITIES, DAMAGE];

impl PropertySource for CustomSheet<'_> {
    type Character = Character;

    fn list(&self, t: &mut PropertyTable<Character>) {
        let (rules, sheet) = (self.rules, &self.sheet);
        let editor = if rules.is_free_form() { Editor::Owner } else { Editor::Gm };
        t.other(
            Row::new(editor, "values", VALUES),
            || &sheet.values,
            |c, typed| values::amend(&mut c.values, typed),
        );
        let ability = |name: &str| Ok(spelt(name, &rules.abilities));
        t.names(
            Row::new(editor, "abilities", ABILITIES),
            || sheet.abilities.clone(),
            ability,
            |c, names| c.abilities = names,
        );
        if self.full_health().is_some() {
            t.number(
                Row::owner("damage", DAMAGE),
                || sheet.damage,
                0..=FIGURE,
                |c, damage| c.damage = damage,
            );
        }
        for (name, value) in self.values.iter() {
            let key = format_args!("value.{name}");
            t.number(
                Row::new(editor, key, name).also(Usage::Tested),
                || value,
                -FIGURE..=FIGURE,
                |c, new| {
                    if c.values.value(name).is_some() {
                        c.values.set(name, new);
                    } else {
                        c.bonuses.set(name, c.bonuses.value(name).unwrap_or(0) + new - value);
                    }
                },
            );
        }
        let choice = |t: &mut PropertyTable<Character>, name: &str| {
            let picks = || sheet.choices.get(name).map(|picks| picks.join(", ")).unwrap_or_default();
            t.other(Row::new(editor, format_args!("choice.{name}"), name), picks, |c, typed| {
                let outcomes = rules.choices.get(name).into_iter().flat_map(|choice| choice.entry.outcomes());
                let outcomes = Search::new(outcomes.map(|name| (name, name)));
                amend_list(c.choices.entry(name.into()).or_default(), typed, |name| {
                    Ok(outcomes.exact(name).map_or_else(|| text::one_line(name), String::from))
                })
            });
        };
        sheet.choices.keys().for_each(|name| choice(t, name));
        let lacks = |name: &&str| rules.keys.get(*name).is_none_or(|key| self.values.get(key).is_none());
        for name in rules.attributes.names().filter(lacks) {
            t.other(
                Row::new(editor, format_args!("value.{name}"), name),
                || "",
                |c, typed| adjust(0, typed, -FIGURE..=FIGURE).map(|value| c.values.set(name, value)),
            );
        }
        rules.choices.names().for_each(|name| choice(t, name));
    }

    fn character(&self) -> &Character {
        &self.sheet
    }

    fn replace(&mut self, character: Character) {
        self.values = character.all_values(self.rules);
        self.sheet = character;
    }
}

/// The rules' spelling of a name. A custom sheet may also hold names that the rules don't list.
pub fn spelt<T>(typed: &str, listed: &Entries<T>) -> String {
    listed.get(typed).map_or_else(|| text::one_line(typed), |entry| entry.name.into())
}

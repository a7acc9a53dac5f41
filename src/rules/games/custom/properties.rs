//! The sheet's properties. A free-form sheet is its owner's to change, and a defined one is corrected by a GM.

use super::index::{ABILITIES, Kind, LEVEL};
use super::sheet::{Character, CustomSheet, Rated};
use super::values;
use crate::dice::Names;
use crate::limits::FIGURE;
use crate::refusal::{Refusal, refusal};
use crate::rules::file::Entries;
use crate::rules::model::typed::{adjust, amend_list, amend_with_repeats};
use crate::rules::search::Search;
use crate::rules::{Editor, PropertySource, PropertyTable, Row, Usage, search};
use crate::text;

const VALUES: &str = "Values";
const DAMAGE: &str = "Damage taken";
pub const MARKS: &str = "Experience checks";

/// Names that no value may have.
pub const RESERVED: [&str; 3] = [VALUES, ABILITIES, DAMAGE];

type Table<'t> = PropertyTable<'t, Character>;

impl PropertySource for CustomSheet<'_> {
    type Character = Character;

    fn list(&self, t: &mut Table) {
        let (rules, sheet) = (self.rules, &self.sheet);
        let editor = if rules.is_free_form() { Editor::Owner } else { Editor::Gm };
        t.other(
            Row::new(editor, "values", VALUES),
            || &sheet.values,
            |c, typed| {
                let mut values = c.values.clone();
                values::amend(&mut values, typed)?;
                let mut copy = Self::new(rules, c.clone(), self.context());
                copy.set_values(&values)?;
                *c = copy.sheet;
                Ok(())
            },
        );
        let repeats = |name: &str| rules.abilities.get(name).is_some_and(|ability| ability.times > Some(1));
        t.other(
            Row::new(editor, "abilities", ABILITIES),
            || sheet.abilities.join(", "),
            |c, typed| {
                amend_with_repeats(
                    &mut c.abilities,
                    typed,
                    &|name| Ok(spelt(name, &rules.abilities)),
                    &repeats,
                )
            },
        );
        if self.full_health().is_some() {
            t.number(
                Row::owner("damage", DAMAGE),
                || sheet.damage,
                0..=FIGURE,
                |c, damage| c.damage = damage,
            );
        }
        self.list_texts(t);
        self.list_numbers(t, editor);

        let choice = |t: &mut Table, name: &str| {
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
        let attributes = rules.index.stats.values().filter(|stat| stat.kind == Kind::Attribute);
        for name in attributes.filter(|stat| sheet.values.get(&stat.key).is_none()).map(|stat| &stat.name) {
            t.other(
                Row::new(editor, format_args!("value.{name}"), name),
                || "",
                |c, typed| adjust(0, typed, -FIGURE..=FIGURE).map(|value| c.values.set(name, value)),
            );
        }
        let listed = rules.choices.iter().filter(|one| !one.from.is_empty() || !one.rows.is_empty());
        listed.for_each(|one| choice(t, one.name));
        if !sheet.favoured.is_empty() {
            t.names(
                Row::gm("favoured", "Favoured"),
                || sheet.favoured.clone(),
                |name| self.stat_name(name),
                |c, names| c.favoured = names,
            );
        }
    }

    fn character(&self) -> &Character {
        &self.sheet
    }

    fn replace(&mut self, character: Character) {
        *self.change() = character;
    }
}

impl CustomSheet<'_> {
    fn stat_name(&self, typed: &str) -> Result<String, Refusal> {
        let stat = self.rules.index.stat(typed).filter(|stat| stat.kind != Kind::Derived);
        stat.map(|stat| stat.name.clone()).ok_or_else(|| {
            refusal!(
                "There is no attribute or skill called \"{typed}\".{}",
                search::hint(typed, self.known())
            )
        })
    }

    fn list_texts(&self, t: &mut Table) {
        for (rule, words) in self.texts() {
            let editor = if rule.locked { Editor::Gm } else { Editor::Owner };
            t.prose(Row::new(editor, format_args!("text.{}", rule.name), rule.name), words, |c, typed| {
                self.read_text(rule, typed).map(|words| c.write(rule.name, words))
            });
        }
        for (name, words) in self.sheet.texts.iter().filter(|(name, _)| self.rules.texts.get(name).is_none())
        {
            let row = Row::owner(format!("text.{name}"), name);
            t.text(row, words, super::texts::LONGEST, |c, words| c.write(name, words));
        }
        if self.rules.advances.iter().any(|advance| advance.improves.is_some()) {
            t.names(
                Row::owner("marks", MARKS),
                || self.sheet.marks.clone(),
                |name| self.stat_name(name),
                |c, names| c.marks = names,
            );
        }
    }

    fn list_numbers(&self, t: &mut Table, editor: Editor) {
        let rules = self.rules;
        let has_general = rules.tests.is_empty() || self.general_test().is_some();
        // A menu of checks may have room for only the first, so what merely follows from the rest comes last.
        let mut numbers = self.ranked();
        numbers.sort_by_key(|one| one.place.is_some_and(|place| self.stat(place).kind == Kind::Derived));
        for Rated { name, score, place } in numbers {
            let stat = place.map(|place| self.stat(place));
            let is_level = name == LEVEL && !rules.levels.xp.is_empty();
            let is_tested = !is_level && (has_general || stat.is_none_or(|stat| stat.test.is_some()));
            t.derived(name, if is_tested { Usage::Tested } else { Usage::Rolled }, || score);
            if let Some((stat, place)) = stat.zip(place).filter(|(stat, _)| stat.formula.is_some()) {
                let ranks = self.ranks(stat);
                t.other(
                    Row::new(editor, format_args!("value.{name}"), format_args!("{name} ranks")),
                    || ranks,
                    |c, typed| {
                        let new = adjust(ranks, typed, -FIGURE..=FIGURE)?;
                        self.allow_rating(place, new).map(|()| c.shift(stat, new - ranks))
                    },
                );
                continue;
            }
            t.number(
                Row::new(editor, format_args!("value.{name}"), name),
                || score,
                -FIGURE..=FIGURE,
                |c, new| match stat {
                    Some(stat) => c.shift(stat, new - score),
                    None => c.values.set(name, new),
                },
            );
        }
        for test in rules.tests.iter().filter(|test| test.score.is_some()) {
            t.derived(test.name, Usage::Tested, || self.score_to_test(test.name).unwrap_or(0));
        }
        for track in rules.index.tracks.values().filter_map(|name| rules.tracks.get(name)) {
            let usage = if track.test.is_some() { Usage::Tested } else { Usage::Rolled };
            t.derived(track.name, usage, || self.value(track.name).unwrap_or(0));
        }
    }
}

/// The rules' spelling of a name. A custom sheet may also hold names that the rules don't list.
pub fn spelt<T>(typed: &str, listed: &Entries<T>) -> String {
    listed.get(typed).map_or_else(|| text::one_line(typed), |entry| entry.name.into())
}

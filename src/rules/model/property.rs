//! The table of a sheet's properties.
//!
//! A game lists each property once, with its key, label, kind and editor. What can be edited, what a roll can name,
//! what can be tested and how a paper sheet is read all follow from that list.

use std::fmt::Display;
use std::ops::RangeInclusive;

use indexmap::IndexMap;

use super::typed::{adjust, amend_list};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::reading;
use crate::text::{self, Key};

/// Who may edit a property. A GM may edit all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editor {
    Owner,
    Gm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    Number,
    /// A member's own words.
    Text,
    /// Names, or something else that the game reads in its own way.
    Names,
}

/// A property that can be edited, as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// Such as `age` or `skill.Archer`. No two share one, whatever house rules call things.
    pub key: String,
    pub label: String,
    pub kind: PropertyKind,
    /// In a form that could be typed back in.
    pub value: String,
    pub editor: Editor,
}

/// What dice can do with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A roll can name it.
    Rolled,
    /// It can also be tested.
    Tested,
}

/// The head of an editable row. Its key and label are written out only if they are needed.
#[derive(Clone, Copy)]
pub struct Row<K, L> {
    key: K,
    label: L,
    editor: Editor,
    usage: Option<Usage>,
    unit: &'static str,
}

/// A row of any type, so that the table's work is compiled once for each game and not for each row.
type AnyRow<'r> = Row<&'r dyn Display, &'r dyn Display>;

/// Makes an edit as it was typed.
type Setter<'s, C> = &'s dyn Fn(&mut C, &str) -> Result<(), Refusal>;

impl<K: Display, L: Display> Row<K, L> {
    pub fn new(editor: Editor, key: K, label: L) -> Self {
        Self { key, label, editor, usage: None, unit: "" }
    }

    pub fn owner(key: K, label: L) -> Self {
        Self::new(Editor::Owner, key, label)
    }

    pub fn gm(key: K, label: L) -> Self {
        Self::new(Editor::Gm, key, label)
    }

    /// For a number that dice use just as it is edited.
    pub fn also(self, usage: Usage) -> Self {
        Self { usage: Some(usage), ..self }
    }

    /// A word, in lower case, that may be typed after the number.
    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    fn erased(self, work: impl FnOnce(AnyRow)) {
        let Self { key, label, editor, usage, unit } = self;
        work(Row { key: &key, label: &label, editor, usage, unit });
    }
}

/// A sheet that lists its properties. Its stored part is the `Character`.
pub trait PropertySource {
    type Character: Clone;

    fn list(&self, table: &mut PropertyTable<Self::Character>);

    fn character(&self) -> &Self::Character;

    /// Takes an edited copy, and works out again whatever follows from it.
    fn replace(&mut self, character: Self::Character);
}

/// All that follows from a sheet's table of properties.
pub trait Properties {
    /// What can be edited by hand.
    fn properties(&self) -> Vec<Property>;

    /// Sets the property with this key from what a member typed.
    fn edit(&mut self, key: &str, typed: &str) -> Result<(), Refusal>;

    /// The numbers that a roll can name.
    fn values(&self) -> Vec<(String, i64)>;

    /// What can be tested.
    fn stats(&self) -> Vec<String>;
}

impl<S: PropertySource> Properties for S {
    fn properties(&self) -> Vec<Property> {
        let mut by_label = IndexMap::new();
        self.list(&mut PropertyTable(Job::Properties(&mut by_label)));
        by_label.into_values().collect()
    }

    fn edit(&mut self, key: &str, typed: &str) -> Result<(), Refusal> {
        let (mut character, mut result) = (self.character().clone(), None);
        self.list(&mut PropertyTable(Job::Edit {
            key,
            typed,
            character: &mut character,
            result: &mut result,
        }));
        result.unwrap_or_else(|| Err(refusal!("The sheet has no such field now.")))?;
        self.replace(character);
        Ok(())
    }

    fn values(&self) -> Vec<(String, i64)> {
        let mut values = IndexMap::new();
        self.list(&mut PropertyTable(Job::Values(&mut values)));
        values.into_iter().collect()
    }

    fn stats(&self) -> Vec<String> {
        let mut stats = Vec::new();
        self.list(&mut PropertyTable(Job::Stats(&mut stats)));
        stats
    }
}

/// What a game lists its properties into. It keeps only what the caller asked for. Of two rows with one label, it keeps
/// the first.
pub struct PropertyTable<'a, C>(Job<'a, C>);

enum Job<'a, C> {
    Properties(&'a mut IndexMap<Key, Property>),
    Edit { key: &'a str, typed: &'a str, character: &'a mut C, result: &'a mut Option<Result<(), Refusal>> },
    Values(&'a mut IndexMap<String, i64>),
    Stats(&'a mut Vec<String>),
}

impl<C> PropertyTable<'_, C> {
    /// A number that is worked out from others, and so can't be edited.
    pub fn derived(&mut self, label: impl Display, usage: Usage, value: impl FnOnce() -> i64) {
        match &mut self.0 {
            Job::Values(values) => _ = values.entry(label.to_string()).or_insert_with(value),
            Job::Stats(stats) if usage == Usage::Tested => stats.push(label.to_string()),
            _ => {}
        }
    }

    pub fn number(
        &mut self,
        row: Row<impl Display, impl Display>,
        value: impl Fn() -> i64,
        allowed: RangeInclusive<i64>,
        set: impl Fn(&mut C, i64),
    ) {
        let set: Setter<C> =
            &|character, typed| adjust(value(), typed, allowed.clone()).map(|value| set(character, value));
        row.erased(|row| self.numeric(row, &value, set));
    }

    /// A number that `none` takes off the sheet.
    pub fn optional_number(
        &mut self,
        row: Row<impl Display, impl Display>,
        value: impl Fn() -> i64,
        allowed: RangeInclusive<i64>,
        set: impl Fn(&mut C, Option<i64>),
    ) {
        let set: Setter<C> = &|character, typed| {
            let value = (!text::same(typed, "none")).then(|| adjust(value(), typed, allowed.clone()));
            value.transpose().map(|value| set(character, value))
        };
        row.erased(|row| self.numeric(row, &value, set));
    }

    fn numeric(&mut self, row: AnyRow, value: &dyn Fn() -> i64, set: Setter<C>) {
        if let Some(usage) = row.usage {
            self.derived(row.label, usage, value);
        }
        // Typed back in, a bare minus would subtract.
        let shown = || format!("{}{}", if value() < 0 { "=" } else { "" }, value());
        let unit = row.unit;
        self.row(row, PropertyKind::Number, &shown, &|character, typed| {
            let typed = typed.trim().to_lowercase();
            set(character, typed.strip_suffix(unit).unwrap_or(&typed))
        });
    }

    /// One line of at most `most` characters. `none` empties it.
    pub fn text(
        &mut self,
        row: Row<impl Display, impl Display + Copy>,
        value: &str,
        most: usize,
        set: impl Fn(&mut C, String),
    ) {
        let label = row.label;
        self.prose(row, value, |character, typed| {
            reading::words(label, typed, most).map(|words| set(character, words))
        });
    }

    /// A member's own words, which the game checks for itself.
    pub fn prose(
        &mut self,
        row: Row<impl Display, impl Display>,
        value: &str,
        set: impl Fn(&mut C, &str) -> Result<(), Refusal>,
    ) {
        row.erased(|row| self.row(row, PropertyKind::Text, &|| value.into(), &set));
    }

    /// A list of names. `known` gives the proper spelling of a new one, or refuses it.
    pub fn names(
        &mut self,
        row: Row<impl Display, impl Display>,
        names: impl Fn() -> Vec<String>,
        known: impl Fn(&str) -> Result<String, Refusal>,
        set: impl Fn(&mut C, Vec<String>),
    ) {
        self.other(
            row,
            || names().join(", "),
            |character, typed| {
                let mut names = names();
                amend_list(&mut names, typed, &known).map(|()| set(character, names))
            },
        );
    }

    pub fn flag(&mut self, row: Row<impl Display, impl Display>, value: bool, set: impl Fn(&mut C, bool)) {
        self.other(
            row,
            || if value { "yes" } else { "no" },
            |character, typed| {
                match text::fold(typed).as_str() {
                    "yes" | "y" | "true" | "on" => set(character, true),
                    "no" | "n" | "false" | "off" => set(character, false),
                    _ => refuse!("Write yes or no."),
                }
                Ok(())
            },
        );
    }

    /// Something that the game reads for itself, such as one name from its rules.
    pub fn other<V: Display>(
        &mut self,
        row: Row<impl Display, impl Display>,
        value: impl Fn() -> V,
        set: impl Fn(&mut C, &str) -> Result<(), Refusal>,
    ) {
        row.erased(|row| self.row(row, PropertyKind::Names, &|| value().to_string(), &set));
    }

    fn row(
        &mut self,
        Row { key, label, editor, .. }: AnyRow,
        kind: PropertyKind,
        value: &dyn Fn() -> String,
        set: Setter<C>,
    ) {
        match &mut self.0 {
            Job::Properties(by_label) => {
                let (key, label) = (key.to_string(), label.to_string());
                by_label.entry(Key::of(&label)).or_insert_with(|| Property {
                    key,
                    label,
                    kind,
                    value: value(),
                    editor,
                });
            }
            Job::Edit { key: wanted, typed, character, result }
                if result.is_none() && key.to_string() == *wanted =>
            {
                **result = Some(set(character, typed));
            }
            _ => {}
        }
    }
}

/// The labels of the rows that `list` gives, for a game to keep house rules from reusing.
pub fn labels<C>(list: impl FnOnce(&mut PropertyTable<C>)) -> Vec<Key> {
    let mut by_label = IndexMap::new();
    list(&mut PropertyTable(Job::Properties(&mut by_label)));
    by_label.into_keys().collect()
}

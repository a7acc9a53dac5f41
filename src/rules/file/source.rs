//! Where figures are from, so that none of ours passes as a book's.

use std::fmt::Display;

use serde::Deserialize;
use toml::{Table, Value};
use toml_edit::Item;

use super::syntax::field;
use super::{changes, keys, patch};
use crate::rules::{Section, marked};

/// Where an entry is from. What a GM writes is a house rule unless they say otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::Display)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Source {
    Book,
    Srd,
    #[default]
    House,
}

impl Source {
    /// An entry's line in a menu, which opens with `House.` where that is its source.
    pub fn flag(self, detail: impl Display) -> String {
        format!("{}{detail}", if self == Self::House { "House. " } else { "" }).trim_end().into()
    }
}

/// The keys of an entry whose figures are ours, though the rest are its source's: `house = ["size"]`.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "Vec<String>")]
pub struct House(Vec<String>);

impl House {
    /// What an entry lists them under.
    pub(super) const KEY: &str = "house";

    /// `words` about `key`, with `(house)` after them where that is listed.
    pub fn mark(&self, key: &str, words: impl Display) -> String {
        let (key, words) = (key.replace('_', " "), words.to_string());
        marked(&words, (!words.is_empty() && self.0.contains(&key)).then_some(Source::House))
    }

    /// Facts that are each a key, a label and a value.
    pub fn facts<'a>(
        &self,
        title: &str,
        facts: impl IntoIterator<Item = (&'a str, &'a str, String)>,
    ) -> Section {
        Section::facts(title, facts.into_iter().map(|(key, label, value)| (self.mark(key, label), value)))
    }
}

impl From<Vec<String>> for House {
    fn from(listed: Vec<String>) -> Self {
        Self(listed.iter().map(|key| keys::plain(key)).collect())
    }
}

/// The keys that an entry lists under [`House::KEY`], as they are written.
pub(super) fn listed(entry: &Table) -> impl Iterator<Item = &str> {
    let listed = keys::get(entry, House::KEY).and_then(Value::as_array);
    listed.into_iter().flatten().filter_map(Value::as_str)
}

/// Keeps changed figures from passing as the book's, unless the upload says where they are from.
///
/// A patch says so by giving a `source`. A whole file has one in every entry, so there only a changed `source` counts.
pub(super) fn mark_house(rules: &mut Item, old: &Table, new: &mut Table, patch: Option<&Table>) {
    if old == new {
        return;
    }
    let source = |entry: &Table| keys::get(entry, "source").and_then(Value::as_str).map(str::to_lowercase);
    let kept = source(old).is_some_and(|old| old != "house" && source(new) == Some(old));
    if kept && patch.and_then(source).is_none() && changes::figures_differ(old, new) {
        if let Some(held) = field(rules, "source") {
            patch::replace(held, toml_edit::value("house"), false);
        }
        new.iter_mut()
            .filter(|(key, _)| key.eq_ignore_ascii_case("source"))
            .for_each(|(_, held)| *held = "house".into());
    }
    let (old, patch) = (changes::fields(old), patch.map(changes::fields));
    for (key, new) in new {
        let plain = keys::plain(key);
        let said = patch.as_ref().and_then(|patch| patch.get(&plain)?.as_table());
        if let (Some(Value::Table(old)), Value::Table(new)) = (old.get(&plain), new)
            && let Some(rules) = field(rules, key)
        {
            mark_house(rules, old, new, said);
        }
    }
}

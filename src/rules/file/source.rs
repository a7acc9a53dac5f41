//! Where figures are from, so that none of ours passes as a book's.

use std::fmt::Display;

use serde::Deserialize;

use super::keys;
use crate::rules::{Section, marked};

/// Where an entry is from. What a GM writes is a house rule unless they say otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::Display)]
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
#[derive(Debug, Default, Deserialize)]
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
pub(super) fn listed(entry: &toml::Table) -> impl Iterator<Item = &str> {
    let listed = keys::get(entry, House::KEY).and_then(toml::Value::as_array);
    listed.into_iter().flatten().filter_map(toml::Value::as_str)
}

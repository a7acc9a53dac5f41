//! Named values as players type them: `Strength 12, Luck 3`.

use std::fmt;

use indexmap::IndexMap;
use itertools::join;
use serde::{Deserialize, Serialize, Serializer};

use super::properties::RESERVED;
use crate::dice::{Formula, NameKey, Names, is_name};
use crate::limits::rules::SHEET_LIST;
use crate::limits::{FIGURE, NAME};
use crate::refusal::{Refusal, refuse};
use crate::rules::{reading, search};
use crate::text;

pub const EXAMPLE: &str = "Strength 12, Luck 3";

/// In the order that they were named, each found by any spelling that a roll accepts.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "IndexMap<String, i64>")]
pub struct Values(IndexMap<NameKey, (String, i64)>);

impl Values {
    pub fn get(&self, key: &NameKey) -> Option<i64> {
        self.named(key).map(|(_, value)| value)
    }

    /// A value, with its name as it is spelt here.
    pub fn named(&self, key: &NameKey) -> Option<(&str, i64)> {
        self.0.get(key).map(|(name, value)| (name.as_str(), *value))
    }

    /// Sets a value under the spelling that it already has.
    pub fn set(&mut self, name: &str, value: i64) {
        self.set_at(NameKey::of(name), name, value);
    }

    pub fn set_at(&mut self, key: NameKey, name: &str, value: i64) {
        self.0.entry(key).or_insert_with(|| (name.into(), 0)).1 = value.clamp(-FIGURE, FIGURE);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, i64)> {
        self.0.values().map(|(name, value)| (name.as_str(), *value))
    }

    pub fn keyed(&self) -> impl Iterator<Item = (&NameKey, &str, i64)> {
        self.0.iter().map(|(key, (name, value))| (key, name.as_str(), *value))
    }

    /// `Luck 3 → 4, Riding none → 1`.
    pub fn changes_to(&self, after: &Self) -> String {
        let shown = |value: Option<i64>| value.map_or_else(|| "none".into(), |value| value.to_string());
        let all = self.0.iter().chain(after.0.iter().filter(|(key, _)| !self.0.contains_key(*key)));
        let changed = all.filter(|(key, _)| self.get(key) != after.get(key));
        join(
            changed.map(|(key, (name, _))| {
                format!("{name} {} → {}", shown(self.get(key)), shown(after.get(key)))
            }),
            ", ",
        )
    }
}

impl Names for Values {
    fn value(&self, name: &str) -> Option<i64> {
        self.get(&NameKey::of(name))
    }

    fn known(&self) -> Vec<&str> {
        self.iter().map(|(name, _)| name).collect()
    }
}

impl<S: AsRef<str>> FromIterator<(S, i64)> for Values {
    fn from_iter<I: IntoIterator<Item = (S, i64)>>(named: I) -> Self {
        let mut values = Self::default();
        named.into_iter().for_each(|(name, value)| values.set(name.as_ref(), value));
        values
    }
}

impl From<IndexMap<String, i64>> for Values {
    fn from(named: IndexMap<String, i64>) -> Self {
        named.into_iter().collect()
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl fmt::Display for Values {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&join(self.iter().map(|(name, value)| format!("{name} {value}")), ", "))
    }
}

/// Whether a roll could name it, written without its spaces and punctuation.
pub fn is_rollable(name: &str) -> bool {
    let word = name.replace(|letter: char| !letter.is_alphanumeric(), "");
    name.starts_with(char::is_alphabetic) && !word.parse::<Formula>().is_ok_and(|formula| formula.has_dice())
}

/// Sets the values that are typed, and removes each one typed as `-Name`.
pub fn amend(values: &mut Values, typed: &str) -> Result<(), Refusal> {
    let mut given = Values::default();
    for item in reading::items(&typed.replace(['−', '–'], "-")) {
        if let Some(name) = item.strip_prefix('-').filter(|name| !name.contains(|c: char| c.is_ascii_digit()))
        {
            if values.0.shift_remove(&NameKey::of(name)).is_none() {
                let hint = search::hint(name, values.known());
                refuse!("There is no \"{}\" to remove.{hint}", text::shorten(name.trim(), NAME));
            }
            continue;
        }
        for (name, value) in pairs(item.trim_start_matches(['-', '+', '•']))? {
            if given.value(&name).is_some() {
                refuse!("{name} is given twice.");
            }
            values.set(&name, value);
            given.set(&name, value);
            if values.0.len().max(given.0.len()) > SHEET_LIST {
                refuse!("A sheet holds at most {SHEET_LIST} values.");
            }
        }
    }
    Ok(())
}

/// Reads `Move Silently: 45%`, `DEX+2` or `Str 12 Dex 14`.
fn pairs(item: &str) -> Result<Vec<(String, i64)>, Refusal> {
    let shown = text::shorten(item, NAME);
    let mut rest = item;
    let mut found = Vec::new();
    while !rest.trim_matches([' ', '%', '.']).is_empty() {
        let (before, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let (digits, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
        let name = text::one_line(before.trim_matches(|c: char| c.is_whitespace() || ":=+-%./|".contains(c)));
        let is_die = before.split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case("d"));
        if digits.is_empty() || !is_rollable(&name) || (is_die && !before.ends_with(' ')) {
            refuse!("\"{shown}\" should be a name and then a whole number, as in {EXAMPLE}.");
        }
        if before.ends_with("- ")
            || before.strip_suffix('-').is_some_and(|name| name.ends_with(char::is_alphabetic))
        {
            refuse!(
                "The dash in \"{shown}\" is unclear. Write {name} {digits}, or {name} -{digits} if it is negative."
            );
        }
        if name.chars().count() > NAME || RESERVED.iter().any(|field| is_name(&name, field)) {
            refuse!(
                "\"{shown}\" needs another name: at most {NAME} characters, and not {}.",
                RESERVED.join(" or ")
            );
        }
        let Some(size) = digits.parse::<i64>().ok().filter(|size| *size <= FIGURE) else {
            refuse!("{name} can be at most {FIGURE} either way.");
        };
        found.push((name, if before.ends_with('-') { -size } else { size }));
        rest = after;
    }
    Ok(found)
}

//! A section of named entries, such as careers or feats.

use std::collections::HashMap;
use std::ops::Deref;

use indexmap::IndexMap;
use serde::Deserialize;

use super::Source;
use crate::limits;
use crate::refusal::{Refusal, refusal};
use crate::rules::procedure::Choice;
use crate::rules::search;
use crate::text::{self, Key};

/// Entries in the file's order, found by name however it is typed.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "IndexMap<String, T>")]
pub struct Entries<T> {
    entries: IndexMap<String, T>,
    folded: HashMap<Key, usize>,
}

impl<T> Entries<T> {
    pub fn get(&self, name: &str) -> Option<Named<'_, T>> {
        self.get_exactly(name).or_else(|| {
            let (name, entry) = self.entries.get_index(*self.folded.get(&Key::of(name))?)?;
            Some(Named { name, entry })
        })
    }

    /// For a name that is spelt as its entry is, if it has one.
    pub fn get_exactly(&self, name: &str) -> Option<Named<'_, T>> {
        self.entries.get_key_value(name).map(|(name, entry)| Named { name, entry })
    }

    /// Like [`Entries::get`], but the refusal names the nearest entry. Each entry is a `kind`.
    pub fn find(&self, kind: &str, name: &str) -> Result<Named<'_, T>, Refusal> {
        self.get(name).ok_or_else(|| {
            let hint = search::hint(name, self.names());
            refusal!("There is no {kind} called \"{}\".{hint}", text::shorten(name, limits::NAME))
        })
    }

    /// Spells each of `names` that is listed as its entry does, so that later comparisons can be exact ones.
    pub fn respell<'n>(&self, names: impl IntoIterator<Item = &'n mut String>) {
        for name in names {
            if let Some(listed) = self.get(name).filter(|listed| listed.name != name) {
                listed.name.clone_into(name);
            }
        }
    }

    /// Like [`Entries::respell`], for figures that are kept by name.
    pub fn respell_keys(&self, figures: &mut IndexMap<String, i64>) {
        let mut pairs: Vec<_> = figures.drain(..).collect();
        self.respell(pairs.iter_mut().map(|(name, _)| name));
        figures.extend(pairs);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Named<'_, T>> + Clone {
        self.entries.iter().map(|(name, entry)| Named { name, entry })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut T)> {
        self.entries.iter_mut().map(|(name, entry)| (name.as_str(), entry))
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.entries.keys().map(String::as_str)
    }

    /// The names alone, to look up while their entries are being changed.
    pub fn index(&self) -> Entries<()> {
        Entries { entries: self.names().map(|name| (name.into(), ())).collect(), folded: self.folded.clone() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self { entries: IndexMap::new(), folded: HashMap::new() }
    }
}

impl<T> TryFrom<IndexMap<String, T>> for Entries<T> {
    type Error = String;

    fn try_from(entries: IndexMap<String, T>) -> Result<Self, String> {
        let mut folded = HashMap::with_capacity(entries.len());
        for (index, name) in entries.keys().enumerate() {
            let key = Key::of(name);
            if key.as_str().is_empty() || name.chars().count() > limits::NAME {
                let name = text::shorten(name, limits::NAME);
                return Err(format!("the name \"{name}\" must have 1 to {} characters", limits::NAME));
            }
            if folded.insert(key, index).is_some() {
                return Err(format!("\"{name}\" is listed twice"));
            }
        }
        Ok(Self { entries, folded })
    }
}

/// For any name, the entries whose `list` holds it.
pub fn inverted<'r, T>(entries: &'r Entries<T>, list: fn(&T) -> &[String]) -> impl Fn(&str) -> Vec<&'r str> {
    let mut holders = HashMap::<&str, Vec<_>>::new();
    for Named { name, entry } in entries.iter() {
        for listed in list(entry) {
            holders.entry(listed).or_default().push(name);
        }
    }
    move |name| holders.get(name).cloned().unwrap_or_default()
}

/// An entry, with its name as the file spells it.
#[derive(Debug)]
pub struct Named<'a, T> {
    pub name: &'a str,
    pub entry: &'a T,
}

impl<T> Clone for Named<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Named<'_, T> {}

impl<T> Deref for Named<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.entry
    }
}

/// An entry that can be offered in a menu.
pub trait Describe {
    /// What a player needs in order to choose. A menu shows its first 100 characters.
    fn detail(&self) -> String;

    /// Where the detail has figures, whose they are.
    fn source(&self) -> Source {
        Source::Book
    }
}

impl<T: Describe> Choice for Named<'_, T> {
    fn name(&self) -> &str {
        self.name
    }

    fn detail(&self) -> String {
        self.entry.source().flag(self.entry.detail())
    }
}

/// An entry on offer. The dice keep to those that suit the character.
pub struct Eligible<'r, T> {
    pub entry: Named<'r, T>,
    pub suits: bool,
}

impl<T: Describe> Choice for Eligible<'_, T> {
    fn name(&self) -> &str {
        self.entry.name
    }

    fn detail(&self) -> String {
        self.entry.detail()
    }

    fn at_random(&self) -> bool {
        self.suits
    }
}

//! A section of named entries, such as careers or feats.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::ops::Deref;

use indexmap::IndexMap;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::{Footprint, Share, SharedMap, Source};
use crate::limits;
use crate::refusal::{Refusal, refusal};
use crate::rules::procedure::Choice;
use crate::rules::search;
use crate::text::{self, Key};

/// Entries in the file's order, found by name however it is typed.
pub struct Entries<T> {
    entries: SharedMap<String, T>,
    /// Each entry's slot, under its normalised name.
    folded: SharedMap<Key, usize>,
}

impl<T> Entries<T> {
    pub fn get(&self, name: &str) -> Option<Named<'_, T>> {
        self.get_exactly(name).or_else(|| {
            let (name, entry) = self.entries.in_slot(*self.folded.get(&Key::of(name))?)?;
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

    pub fn iter(&self) -> impl Iterator<Item = Named<'_, T>> + Clone {
        self.entries.iter().map(|(name, entry)| Named { name, entry })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut T)> {
        self.entries.iter_mut().map(|(name, entry)| (name.as_str(), entry))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.iter().map(|(name, _)| name.as_str())
    }

    /// The names alone, to look up while their entries are being changed.
    pub fn index(&self) -> Entries<()> {
        Entries::of_names(self.names())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self { entries: SharedMap::default(), folded: SharedMap::default() }
    }
}

impl Entries<()> {
    /// Names to look up, such as those of several sections. Of two that differ only in spelling, the first stands.
    pub fn of_names<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let mut folded = FoldedNames::default();
        let distinct = names.into_iter().filter(|name| folded.add(name).is_ok());
        let entries: IndexMap<_, _> = distinct.map(|name| (name.to_owned(), ())).collect();
        Self { entries: entries.into(), folded: folded.0.into() }
    }
}

impl<T: Debug> Debug for Entries<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(self.entries.iter()).finish()
    }
}

impl<T: PartialEq> PartialEq for Entries<T> {
    fn eq(&self, other: &Self) -> bool {
        self.entries.iter().eq(other.entries.iter())
    }
}

impl<T: PartialEq + Debug> Share for Entries<T> {
    fn share(&mut self, built_in: &Self, footprint: &mut Footprint) {
        self.entries.share(&built_in.entries, footprint);
        self.folded.iter_mut().zip(self.entries.moved_slots()).for_each(|((_, slot), moved)| *slot = moved);
        self.folded.share(&built_in.folded, footprint);
    }
}

impl<T> TryFrom<IndexMap<String, T>> for Entries<T> {
    type Error = String;

    fn try_from(entries: IndexMap<String, T>) -> Result<Self, String> {
        let mut folded = FoldedNames::default();
        entries.keys().try_for_each(|name| folded.add(name))?;
        Ok(Self { entries: entries.into(), folded: folded.0.into() })
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(EntriesVisitor(PhantomData))
    }
}

/// Checks each name as it is read, so that a fault's path leads to the entry.
struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
        let (mut entries, mut folded) = (IndexMap::new(), FoldedNames::default());
        while let Some(name) = map.next_key_seed(&mut folded)? {
            entries.insert(name, map.next_value()?);
        }
        entries.shrink_to_fit();
        Ok(Entries { entries: entries.into(), folded: folded.0.into() })
    }
}

/// The place of each name so far.
#[derive(Default)]
struct FoldedNames(IndexMap<Key, usize>);

impl FoldedNames {
    fn add(&mut self, name: &str) -> Result<(), String> {
        let (key, place) = (Key::of(name), self.0.len());
        if key.as_str().is_empty() || name.chars().count() > limits::NAME {
            let name = text::shorten(name, limits::NAME);
            return Err(format!("the name \"{name}\" must have 1 to {} characters", limits::NAME));
        }
        if *self.0.entry(key).or_insert(place) == place {
            Ok(())
        } else {
            Err(format!("\"{name}\" is listed twice"))
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut FoldedNames {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<String, D::Error> {
        let name = String::deserialize(from)?;
        self.add(&name).map(|()| name).map_err(de::Error::custom)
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

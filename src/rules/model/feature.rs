//! Features: the abilities, feats, traits, items and conditions of a character, as play sees them all alike.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::manoeuvre::Manoeuvre;
use super::modifier::Modifier;
use super::weapon::{Armour, Weapon};
use crate::rules::file::{Entries, Source};

/// An entry of the rules that can bear on play. [`playable`] implements it from an entry's fields.
pub trait Playable: Sync {
    fn text(&self) -> Cow<'_, str> {
        "".into()
    }

    fn source(&self) -> Source {
        Source::House
    }

    /// The stat that `/check` tests when it is given this entry's name.
    fn test(&self) -> Option<&str> {
        None
    }

    fn effects(&self) -> &[Modifier] {
        &[]
    }

    fn action(&self) -> Option<&Manoeuvre> {
        None
    }

    fn weapon(&self) -> Option<&Weapon> {
        None
    }

    fn armour(&self) -> Option<&Armour> {
        None
    }
}

/// Implements [`Playable`] by the fields that are listed, each of which has the name of its method.
macro_rules! playable {
    ($entry:ty: $($field:ident),+) => {
        impl $crate::rules::Playable for $entry {
            $($crate::rules::playable!(@$field);)+
        }
    };
    (@text) => { fn text(&self) -> std::borrow::Cow<'_, str> { self.text.as_str().into() } };
    (@detail) => { fn text(&self) -> std::borrow::Cow<'_, str> { $crate::rules::file::Describe::detail(self).into() } };
    (@source) => { fn source(&self) -> $crate::rules::file::Source { self.source } };
    (@test) => { fn test(&self) -> Option<&str> { self.test.as_deref() } };
    (@effects) => { fn effects(&self) -> &[$crate::rules::Modifier] { &self.effects } };
    (@action) => { fn action(&self) -> Option<&$crate::rules::Manoeuvre> { self.action.as_deref() } };
    (@weapon) => { fn weapon(&self) -> Option<&$crate::rules::Weapon> { self.weapon.as_deref() } };
    (@armour) => { fn armour(&self) -> Option<&$crate::rules::Armour> { self.armour.as_ref() } };
}
pub(crate) use playable;

/// Stands in for what a sheet names and the rules don't list.
struct Unlisted;

impl Playable for Unlisted {}

#[derive(Clone)]
pub struct Feature<'a> {
    pub name: SmolStr,
    /// The game's word for it, such as `Feat`.
    pub kind: &'static str,
    pub rule: &'a dyn Playable,
    pub effects: &'a [Modifier],
}

impl<'a> Feature<'a> {
    pub fn new(kind: &'static str, name: &str, rule: &'a dyn Playable) -> Self {
        Self { name: name.into(), kind, rule, effects: rule.effects() }
    }

    pub fn unlisted(kind: &'static str, name: &str) -> Self {
        Self::new(kind, name, &Unlisted)
    }

    /// The stat that tests it: its own, or else the first that it helps in some situation.
    pub fn test(&self) -> Option<&'a str> {
        let helped =
            || self.effects.iter().filter(|one| one.is_situational()).find_map(|one| one.to.stats().next());
        self.rule.test().or_else(helped)
    }

    /// Whether it has this name, or is one kind of the thing that does.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
            || family(&self.name).is_some_and(|own| own.eq_ignore_ascii_case(name))
    }
}

/// `Driver` for `Driver – Ground`.
fn family(name: &str) -> Option<&str> {
    name.split_once(" – ").map(|(family, _)| family)
}

/// A section of a rules file whose entries are features.
#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    /// Its key in the file.
    pub section: &'static str,
    pub kind: &'static str,
    /// A character has its entries by carrying them.
    pub is_gear: bool,
    entries: &'a dyn Lookup,
    /// The effects of an entry that lists none.
    usual: &'a [Modifier],
}

impl<'a> Catalog<'a> {
    pub fn new<T: Playable + Send>(
        section: &'static str,
        kind: &'static str,
        entries: &'a Entries<T>,
    ) -> Self {
        Self { section, kind, is_gear: false, entries, usual: &[] }
    }

    pub fn of_gear(self) -> Self {
        Self { is_gear: true, ..self }
    }

    pub fn usually(self, usual: &'a [Modifier]) -> Self {
        Self { usual, ..self }
    }

    pub fn get(self, name: &str) -> Option<Feature<'a>> {
        let own = self.entries.get(name);
        let (name, rule) = own.or_else(|| Some((name, self.entries.get(family(name)?)?.1)))?;
        Some(self.feature(name, rule))
    }

    pub fn all(self) -> impl Iterator<Item = Feature<'a>> {
        self.entries.all().into_iter().map(move |(name, rule)| self.feature(name, rule))
    }

    fn feature(self, name: &str, rule: &'a dyn Playable) -> Feature<'a> {
        let feature = Feature::new(self.kind, name, rule);
        Feature { effects: if feature.effects.is_empty() { self.usual } else { feature.effects }, ..feature }
    }
}

trait Lookup {
    fn get(&self, name: &str) -> Option<(&str, &dyn Playable)>;
    fn all(&self) -> Vec<(&str, &dyn Playable)>;
}

impl<T: Playable> Lookup for Entries<T> {
    fn get(&self, name: &str) -> Option<(&str, &dyn Playable)> {
        self.get(name).map(|found| (found.name, found.entry as _))
    }

    fn all(&self) -> Vec<(&str, &dyn Playable)> {
        self.iter().map(|found| (found.name, found.entry as _)).collect()
    }
}

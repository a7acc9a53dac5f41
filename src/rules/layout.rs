//! Sheets and look-ups as plain text in a few shapes, which Discord, Markdown and PDF each draw their own way.

use std::fmt::Display;

use super::file::Source;
use crate::rules::Listing;

/// A name, with `(house)` after it where that is its source.
pub fn marked(name: &str, source: Option<Source>) -> String {
    if source == Some(Source::House) { format!("{name} (house)") } else { name.into() }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// Labelled values. A value may be long.
    Facts(Vec<(String, String)>),
    List(Vec<String>),
    /// Short cells under a first row of headings. A phone shows about 32 characters of a row.
    Grid(Vec<Vec<String>>),
}

impl Section {
    /// Facts with an empty value are left out.
    pub fn facts<L: Into<String>>(title: &str, facts: impl IntoIterator<Item = (L, String)>) -> Self {
        let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
        Self {
            title: title.into(),
            body: Body::Facts(facts.map(|(name, value)| (name.into(), value)).collect()),
        }
    }

    pub fn list(title: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        Self {
            title: title.into(),
            body: Body::List(items.into_iter().map(|item| item.to_string()).collect()),
        }
    }

    pub fn grid<const N: usize>(
        title: &str,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let rows = std::iter::once(headings.map(String::from)).chain(rows);
        Self { title: title.into(), body: Body::Grid(rows.map(Vec::from).collect()) }
    }

    pub fn is_empty(&self) -> bool {
        match &self.body {
            Body::Facts(facts) => facts.is_empty(),
            Body::List(items) => items.is_empty(),
            Body::Grid(rows) => rows.len() < 2,
        }
    }
}

/// What a topic can be offered as, whatever its game calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Species,
    Class,
    Career,
    Item,
    /// A stat block, which only a GM can look up.
    Foe,
    Other,
}

/// Something that `/help` looks up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub name: String,
    /// Abbreviations, other spellings and terms that should find it.
    pub other_names: Vec<String>,
    /// What it costs, if it is goods.
    pub listing: Option<Listing>,
    /// The game's own word, such as `Race` or `Psychic power`.
    pub kind: &'static str,
    pub role: Role,
    pub source: Source,
    pub text: String,
    pub sections: Vec<Section>,
}

impl Topic {
    pub fn new(kind: &'static str, name: impl Into<String>, source: Source, text: impl Into<String>) -> Self {
        let (name, text, (other_names, listing, sections)) = (name.into(), text.into(), Default::default());
        Self { name, other_names, listing, kind, role: Role::Other, source, text, sections }
    }

    pub fn also_called(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.other_names.extend(names.into_iter().map(Into::into));
        self
    }

    /// Makes it an item of the price list.
    pub fn listed(self, listing: Listing) -> Self {
        Self { listing: Some(listing), ..self.role(Role::Item) }
    }

    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// An empty section is left out.
    pub fn with(mut self, section: Section) -> Self {
        self.sections.extend(Some(section).filter(|section| !section.is_empty()));
        self
    }
}

//! The six attributes, and a figure for each.

use std::collections::BTreeMap;
use std::fmt;

use itertools::join;
use serde::{Deserialize, Serialize};

use crate::text;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "&'static str")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Attribute {
    Str,
    End,
    Dex,
    Agl,
    Awa,
    Phs,
}

impl Attribute {
    pub const ALL: [Self; 6] = [Self::Str, Self::End, Self::Dex, Self::Agl, Self::Awa, Self::Phs];

    /// By its short or its full name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|one| text::same(one.short(), name) || text::same(one.full(), name))
    }

    pub fn short(self) -> &'static str {
        self.into()
    }

    pub fn full(self) -> &'static str {
        match self {
            Self::Str => "Strength",
            Self::End => "Endurance",
            Self::Dex => "Dexterity",
            Self::Agl => "Agility",
            Self::Awa => "Awareness",
            Self::Phs => "Phase",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Str => "muscle, and so weapon damage",
            Self::End => "toughness, and so wound states",
            Self::Dex => "hands and reflexes, and so initiative",
            Self::Agl => "balance and movement, and so Actions",
            Self::Awa => "the five senses",
            Self::Phs => "magic, resistance to it and a sixth sense",
        }
    }
}

impl TryFrom<String> for Attribute {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name)
            .ok_or_else(|| format!("\"{name}\" is not an attribute: use {}", join(Self::ALL, ", ")))
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.short())
    }
}

/// Values or modifiers. An attribute that is left out counts as 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Scores(BTreeMap<Attribute, i64>);

impl Scores {
    /// From figures in the order of [`Attribute::ALL`].
    pub fn in_order(figures: impl IntoIterator<Item = i64>) -> Self {
        Self(Attribute::ALL.into_iter().zip(figures).collect())
    }

    pub fn of(&self, attribute: Attribute) -> i64 {
        self.0.get(&attribute).copied().unwrap_or_default()
    }

    pub fn set(&mut self, attribute: Attribute, figure: i64) {
        self.0.insert(attribute, figure);
    }

    /// `+2 END, -1 PHS`.
    pub fn as_modifiers(&self) -> String {
        let changed = self.0.iter().filter(|(_, figure)| **figure != 0);
        join(changed.map(|(attribute, figure)| format!("{figure:+} {attribute}")), ", ")
    }
}

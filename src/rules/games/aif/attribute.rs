//! The seven attributes.

use itertools::join;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::text;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    VariantArray,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "&'static str")]
pub enum Attribute {
    Strength,
    Speed,
    Agility,
    Intelligence,
    #[strum(to_string = "Will power")]
    WillPower,
    Awareness,
    #[strum(to_string = "Hand to hand")]
    HandToHand,
}

impl Attribute {
    /// The attributes that an overload lowers.
    pub const PHYSICAL: [Self; 3] = [Self::Strength, Self::Speed, Self::Agility];

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = text::fold(name);
        Self::all().find(|attribute| attribute.name().eq_ignore_ascii_case(&name))
    }

    /// For a name that is spelt as a sheet has it.
    pub fn spelt(name: &str) -> Option<Self> {
        Self::all().find(|attribute| attribute.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl TryFrom<String> for Attribute {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name)
            .ok_or_else(|| format!("\"{name}\" is not an attribute: use {}", join(Self::all(), ", ")))
    }
}

/// The figure for a score in a table that runs from 0 up. Its ends hold for any score beyond them.
pub fn by_score(table: &[i64], score: i64) -> i64 {
    table.get(usize::try_from(score).unwrap_or(0)).or(table.last()).copied().unwrap_or_default()
}

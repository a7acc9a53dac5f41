//! Where a fight happens and where a blow lands: bands of range, and parts of the body.

use serde::Deserialize;

use super::feature::playable;
use super::modifier::Modifier;
use crate::rules::file::{Source, Span};

/// An entry of `[ranges]`. The first is the usual one.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RangeBand {
    pub source: Source,
    pub text: String,
    /// How far it goes, in per cent of a weapon's range.
    pub reach: i64,
    /// The chance to hit is halved, after every modifier.
    pub halved: bool,
    pub effects: Vec<Modifier>,
}

playable!(RangeBand: text, source, effects);

/// An entry of `[locations]`.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Location {
    #[serde(default)]
    pub source: Source,
    /// Its numbers on the game's die.
    pub roll: Span,
    #[serde(default, rename = "is")]
    pub part: BodyPart,
    /// The condition that comes of an injury there.
    pub injured: Option<String>,
    /// The condition that comes of losing it.
    pub maimed: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum BodyPart {
    /// The head, or whatever else is most easily fatal.
    Vital,
    #[default]
    Trunk,
    Limb,
}

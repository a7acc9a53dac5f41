//! What names a track in the ledger, and who may see it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text;

/// No balance goes below zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum TrackId {
    Xp,
    /// Counted in the smallest coin.
    Money,
    /// The fate points that everyone knows of.
    Fate,
    SecretFate,
    /// The hit points, stamina or blood that have been lost. Counting the loss lets the maximum change under it.
    Damage,
    /// The harm to one part of the body, or to the armour on it.
    Wound(u32),
    /// The shots that are gone from one weapon's magazine.
    Fired(u32),
    /// One that the rules declare.
    Declared(Audience, u32),
    /// One that a member added.
    Counter(Audience, u32),
}

/// Who may see a track. Each also sees all that those before it do.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Audience {
    #[default]
    Table,
    Owner,
    Gm,
}

impl TrackId {
    /// Those that every character has.
    pub const FIXED: [Self; 5] = [Self::Xp, Self::Money, Self::Fate, Self::SecretFate, Self::Damage];

    pub fn wound(location: &str) -> Self {
        Self::Wound(text::hash(location))
    }

    pub fn fired(weapon: &str) -> Self {
        Self::Fired(text::hash(weapon))
    }

    pub fn declared(name: &str, audience: Audience) -> Self {
        Self::Declared(audience, text::hash(name))
    }

    pub fn audience(self) -> Audience {
        match self {
            Self::Fate | Self::Damage | Self::Wound(_) | Self::Fired(_) => Audience::Table,
            Self::Xp | Self::Money => Audience::Owner,
            Self::SecretFate => Audience::Gm,
            Self::Declared(audience, _) | Self::Counter(audience, _) => audience,
        }
    }

    /// Whether it is something held and spent, which a ledger lists unasked.
    pub fn is_account(self) -> bool {
        matches!(self, Self::Xp | Self::Money | Self::Fate | Self::SecretFate)
    }
}

/// As it is stored: `xp`, or `counter:gm:1f2e`.
impl fmt::Display for TrackId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Xp => out.write_str("xp"),
            Self::Money => out.write_str("money"),
            Self::Fate => out.write_str("fate"),
            Self::SecretFate => out.write_str("secret_fate"),
            Self::Damage => out.write_str("damage"),
            Self::Wound(key) => write!(out, "wound:{key:x}"),
            Self::Fired(key) => write!(out, "fired:{key:x}"),
            Self::Declared(audience, key) => write!(out, "rule:{audience}:{key:x}"),
            Self::Counter(audience, key) => write!(out, "counter:{audience}:{key:x}"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no such track")]
pub struct UnknownTrack;

impl FromStr for TrackId {
    type Err = UnknownTrack;

    fn from_str(stored: &str) -> Result<Self, UnknownTrack> {
        let keyed = || {
            let (kind, key) = stored.rsplit_once(':')?;
            let key = u32::from_str_radix(key, 16).ok()?;
            match kind.split_once(':').unwrap_or((kind, "")) {
                ("wound", "") => Some(Self::Wound(key)),
                ("fired", "") => Some(Self::Fired(key)),
                ("rule", audience) => Some(Self::Declared(audience.parse().ok()?, key)),
                ("counter", audience) => Some(Self::Counter(audience.parse().ok()?, key)),
                _ => None,
            }
        };
        match stored {
            "xp" => Ok(Self::Xp),
            "money" => Ok(Self::Money),
            "fate" => Ok(Self::Fate),
            "secret_fate" => Ok(Self::SecretFate),
            "damage" => Ok(Self::Damage),
            _ => keyed().ok_or(UnknownTrack),
        }
    }
}

impl TryFrom<String> for TrackId {
    type Error = UnknownTrack;

    fn try_from(stored: String) -> Result<Self, UnknownTrack> {
        stored.parse()
    }
}

impl From<TrackId> for String {
    fn from(track: TrackId) -> Self {
        track.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_back_as_it_is_stored() {
        let named = [TrackId::wound("Head"), TrackId::Fired(7), TrackId::Declared(Audience::Owner, 0)];
        for id in TrackId::FIXED.into_iter().chain(named).chain([TrackId::Counter(Audience::Gm, u32::MAX)]) {
            assert_eq!(id.to_string().parse::<TrackId>().unwrap(), id);
        }
        assert!(
            ["counter:1f", "wound:gm:1f", "rule:all:1f", "luck"]
                .iter()
                .all(|id| id.parse::<TrackId>().is_err())
        );
    }
}

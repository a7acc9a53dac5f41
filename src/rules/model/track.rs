//! Tracks: the numbers of a character that live in the ledger, and so have a history and can be undone.

use serde::{Deserialize, Serialize};

use crate::limits;

/// Names a track in the ledger. No balance goes below zero.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TrackId {
    Xp,
    /// Counted in the smallest coin.
    Money,
    /// The fate points that everyone knows of.
    Fate,
    SecretFate,
    /// The hit points or stamina that have been lost. Counting the loss lets the maximum change under it.
    Damage,
}

/// Who may see a track. Each also sees all that those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Table,
    Owner,
    Gm,
}

impl TrackId {
    pub const ALL: [Self; 5] = [Self::Xp, Self::Money, Self::Fate, Self::SecretFate, Self::Damage];

    pub fn audience(self) -> Audience {
        match self {
            Self::Fate | Self::Damage => Audience::Table,
            Self::Xp | Self::Money => Audience::Owner,
            Self::SecretFate => Audience::Gm,
        }
    }

    /// Whether it is something held and spent. The game's own part of a sheet shows the other tracks.
    pub fn is_account(self) -> bool {
        self != Self::Damage
    }
}

impl Audience {
    pub fn tracks(self) -> impl Iterator<Item = TrackId> {
        TrackId::ALL.into_iter().filter(move |track| track.audience() <= self)
    }
}

/// The balances of some of a character's tracks: those that one audience sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Balances(Vec<(TrackId, i64)>);

impl Balances {
    pub const NONE: &Self = &Self(Vec::new());

    /// `None` for a track that this audience doesn't see.
    pub fn get(&self, track: TrackId) -> Option<i64> {
        self.iter().find(|&(held, _)| held == track).map(|(_, balance)| balance)
    }

    /// A track that isn't here counts as empty.
    pub fn of(&self, track: TrackId) -> i64 {
        self.get(track).unwrap_or(0)
    }

    pub fn set(&mut self, track: TrackId, balance: i64) {
        match self.0.binary_search_by_key(&track, |&(held, _)| held) {
            Ok(place) => self.0[place].1 = balance,
            Err(place) => self.0.insert(place, (track, balance)),
        }
    }

    /// Returns the new balance.
    pub fn add(&mut self, track: TrackId, amount: i64) -> i64 {
        let balance = self.of(track).saturating_add(amount);
        self.set(track, balance);
        balance
    }

    pub fn iter(&self) -> impl Iterator<Item = (TrackId, i64)> {
        self.0.iter().copied()
    }

    /// What `audience` would see of a ledger that holds only these entries.
    pub fn after(postings: &[Posting], audience: Audience) -> Self {
        let sum = |track| {
            postings.iter().filter(|posting| posting.track == track).map(|posting| posting.amount).sum()
        };
        audience.tracks().map(|track| (track, sum(track))).collect()
    }

    /// The entries that start a ledger with these balances.
    pub fn opening(&self, reason: &str) -> Vec<Posting> {
        let held = self.iter().filter(|&(_, balance)| balance > 0);
        held.map(|(track, balance)| Posting::new(track, balance, reason)).collect()
    }
}

impl FromIterator<(TrackId, i64)> for Balances {
    fn from_iter<I: IntoIterator<Item = (TrackId, i64)>>(balances: I) -> Self {
        let mut all = Self::default();
        for (track, balance) in balances {
            all.set(track, balance);
        }
        all
    }
}

impl Serialize for Balances {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Balances {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        std::collections::BTreeMap::<TrackId, i64>::deserialize(from).map(Self::from_iter)
    }
}

/// A track that wears down from a maximum, as a sheet defines it: hit points, or stamina.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub id: TrackId,
    pub name: String,
    pub most: i64,
    /// Its balance in the ledger.
    pub lost: i64,
    /// The gravest first.
    pub thresholds: Vec<Threshold>,
}

/// What becomes of a character once a track has this much left, or less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threshold {
    pub at: i64,
    pub health: Health,
    /// The game's word for it, such as `dying`.
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Health {
    #[default]
    Able,
    /// Alive, with nothing left. Most games still give such a character a roll or an action on their turn.
    Down,
    Dead,
}

impl Threshold {
    pub fn dead(at: i64) -> Self {
        Self { at, health: Health::Dead, name: "dead" }
    }

    pub fn down(at: i64, name: &'static str) -> Self {
        Self { at, health: Health::Down, name }
    }
}

impl Track {
    pub fn damage(name: &str, most: i64, lost: i64, thresholds: impl IntoIterator<Item = Threshold>) -> Self {
        Self {
            id: TrackId::Damage,
            name: name.into(),
            most,
            lost,
            thresholds: thresholds.into_iter().collect(),
        }
    }

    pub fn left(&self) -> i64 {
        self.most - self.lost
    }

    pub fn reached(&self) -> Option<&Threshold> {
        self.thresholds.iter().find(|threshold| self.left() <= threshold.at)
    }

    pub fn health(&self) -> Health {
        self.reached().map_or(Health::Able, |threshold| threshold.health)
    }

    /// The track after a further loss. A negative one heals, up to the maximum.
    pub fn losing(&self, points: i64) -> Self {
        Self { lost: self.lost.saturating_add(points).clamp(0, limits::FIGURE), ..self.clone() }
    }

    /// `4 of 11`, or `-2 of 11, dying`.
    pub fn show(&self) -> String {
        let state = self.reached().map(|threshold| format!(", {}", threshold.name)).unwrap_or_default();
        format!("{} of {}{state}", self.left(), self.most)
    }

    /// Its line on a sheet.
    pub fn fact(&self) -> (&str, String) {
        (&self.name, self.show())
    }
}

/// What came of a blow, or of healing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Harm {
    /// What armour took off the blow.
    pub stopped: i64,
    pub before: Track,
    pub after: Track,
    pub save: Option<ForcedSave>,
}

/// A test that a blow calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForcedSave {
    /// The rule's name, such as `Massive damage`.
    pub cause: &'static str,
    pub stat: &'static str,
    pub difficulty: i64,
    /// What a failure leaves of the track.
    pub or_drop_to: i64,
}

/// Where a campaign's starting fate points go.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FateMode {
    #[default]
    Open,
    Secret,
    None,
}

/// What a character has to spend, as its owner knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OwnerBalances {
    pub xp: i64,
    pub money: i64,
    pub fate: i64,
    /// How many awards of XP stand, for rules that allow one try after each.
    pub awards: i64,
}

/// A ledger entry that the rules call for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Posting {
    pub track: TrackId,
    pub amount: i64,
    pub reason: String,
}

impl Posting {
    pub fn new(track: TrackId, amount: i64, reason: impl Into<String>) -> Self {
        Self { track, amount, reason: reason.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gravest_threshold_reached_names_the_state() {
        let track = Track::damage("Wounds", 9, 0, [Threshold::dead(-10), Threshold::down(0, "down")]);
        let shown = [-3, 8, 9, 19].map(|points| track.losing(points).show());
        assert_eq!(shown, ["9 of 9", "1 of 9", "0 of 9, down", "-10 of 9, dead"]);
    }

    #[test]
    fn an_audience_has_no_balance_of_a_track_above_it() {
        let postings = TrackId::ALL.map(|track| Posting::new(track, 2, ""));
        let seen = |audience| TrackId::ALL.map(|track| Balances::after(&postings, audience).get(track));
        assert_eq!(seen(Audience::Table), [None, None, Some(2), None, Some(2)]);
        assert_eq!(seen(Audience::Owner), [Some(2), Some(2), Some(2), None, Some(2)]);
    }
}

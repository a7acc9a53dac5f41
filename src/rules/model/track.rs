//! Tracks: the numbers of a character that live in the ledger, and so have a history and can be undone.

use serde::{Deserialize, Serialize};

use super::track_id::{Audience, TrackId};
use crate::limits;

/// The balances of some of a character's tracks: those that one audience sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Balances(Vec<(TrackId, i64)>, Audience);

impl Balances {
    pub const NONE: &Self = &Self(Vec::new(), Audience::Table);

    /// Whose view this is.
    pub fn audience(&self) -> Audience {
        self.1
    }

    /// An empty balance of each track that every character has, as far as `audience` sees them.
    pub fn empty(audience: Audience) -> Self {
        let seen = TrackId::FIXED.into_iter().filter(|track| track.audience() <= audience);
        Self(seen.map(|track| (track, 0)).collect(), audience)
    }

    /// `None` for a track that this audience doesn't see, or that has no entry and is not one of the fixed ones.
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

    pub fn forget_if_empty(&mut self, track: TrackId) {
        self.0.retain(|&held| held != (track, 0));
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
        let mut balances = Self::empty(audience);
        for posting in postings.iter().filter(|posting| posting.track.audience() <= audience) {
            balances.add(posting.track, posting.amount);
        }
        balances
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
    /// Alive, and out of the fight.
    Down,
    Dead,
}

impl Threshold {
    pub fn dead(at: i64) -> Self {
        Self { at, health: Health::Dead, name: "dead" }
    }

    /// A state in which the character can still act.
    pub fn warning(at: i64, name: &'static str) -> Self {
        Self { at, health: Health::Able, name }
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
        self.reached_with(self.left())
    }

    pub fn reached_with(&self, left: i64) -> Option<&Threshold> {
        self.thresholds.iter().find(|threshold| left <= threshold.at)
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
        let postings = TrackId::FIXED.map(|track| Posting::new(track, 2, ""));
        let seen = |audience| TrackId::FIXED.map(|track| Balances::after(&postings, audience).get(track));
        assert_eq!(seen(Audience::Table), [None, None, Some(2), None, Some(2)]);
        assert_eq!(seen(Audience::Owner), [Some(2), Some(2), Some(2), None, Some(2)]);
    }
}

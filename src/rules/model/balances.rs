//! The numbers of a character that live in the ledger, and so have a history and can be undone.

use serde::{Deserialize, Serialize};

use super::track_id::{Audience, TrackId};

/// The balances of some of a character's tracks: those that one audience sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Balances {
    /// In the order of their ids.
    held: Vec<(TrackId, i64)>,
    audience: Audience,
}

impl Balances {
    pub const NONE: &Self = &Self { held: Vec::new(), audience: Audience::Table };

    /// Whose view this is.
    pub fn audience(&self) -> Audience {
        self.audience
    }

    /// An empty balance of each track that every character has, as far as `audience` sees them.
    pub fn empty(audience: Audience) -> Self {
        let seen = TrackId::FIXED.into_iter().filter(|track| track.audience() <= audience);
        Self { held: seen.map(|track| (track, 0)).collect(), audience }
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
        match self.held.binary_search_by_key(&track, |&(held, _)| held) {
            Ok(place) => self.held[place].1 = balance,
            Err(place) => self.held.insert(place, (track, balance)),
        }
    }

    pub fn forget_if_empty(&mut self, track: TrackId) {
        self.held.retain(|&held| held != (track, 0));
    }

    /// Returns the new balance.
    pub fn add(&mut self, track: TrackId, amount: i64) -> i64 {
        let balance = self.of(track).saturating_add(amount);
        self.set(track, balance);
        balance
    }

    pub fn iter(&self) -> impl Iterator<Item = (TrackId, i64)> {
        self.held.iter().copied()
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
    fn an_audience_has_no_balance_of_a_track_above_it() {
        let postings = TrackId::FIXED.map(|track| Posting::new(track, 2, ""));
        let seen = |audience| TrackId::FIXED.map(|track| Balances::after(&postings, audience).get(track));
        assert_eq!(seen(Audience::Table), [None, None, Some(2), None, Some(2)]);
        assert_eq!(seen(Audience::Owner), [Some(2), Some(2), Some(2), None, Some(2)]);
    }
}

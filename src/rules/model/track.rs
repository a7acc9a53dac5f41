//! Hit points and stamina: a track that wears down from a maximum.

use super::track_id::TrackId;
use crate::limits;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gravest_threshold_reached_names_the_state() {
        let track = Track::damage("Wounds", 9, 0, [Threshold::dead(-10), Threshold::down(0, "down")]);
        let shown = [-3, 8, 9, 19].map(|points| track.losing(points).show());
        assert_eq!(shown, ["9 of 9", "1 of 9", "0 of 9, down", "-10 of 9, dead"]);
    }
}

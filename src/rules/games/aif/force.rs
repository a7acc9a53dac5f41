//! Force, carrying capacity and overload (step 6).

use std::fmt;

use super::attribute::{Attribute, by_score};
use super::character::Character;
use super::rules::Rules;
use crate::refusal::{Refusal, refuse};
use crate::rules::Gear;

/// In grams, so that a load exactly at a limit compares as equal to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mass(i64);

impl Mass {
    #[expect(clippy::cast_possible_truncation, reason = "rounded first, and the cast saturates")]
    pub fn kilograms(weight: f64) -> Self {
        Self((weight * 1000.0).round() as i64)
    }

    pub fn of(gear: &Gear) -> Self {
        Self::kilograms(gear.weight())
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub fn whole_kilograms(self) -> i64 {
        self.0 / 1000
    }
}

impl fmt::Display for Mass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = format!("{}.{:03}", self.0 / 1000, (self.0 % 1000).abs());
        write!(out, "{} kg", exact.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// What a character can exert.
#[derive(Clone, Copy)]
pub struct Might {
    /// The most that can be carried at 1 G: a tenth of the force in newtons.
    pub most: Mass,
}

impl Might {
    pub fn of(rules: &Rules, character: &Character) -> Self {
        let percent = by_score(&rules.force.percent, character.attribute(Attribute::Strength));
        Self { most: Mass(percent * character.average_mass.max(0) * 10) }
    }

    pub fn newtons(self) -> i64 {
        self.most.0 / 100
    }

    /// What can be carried with no ill effect.
    pub fn capacity(self) -> Mass {
        Mass(self.most.0 / 2)
    }

    /// One point for each full step over the capacity, up to the most that can be carried.
    pub fn overload(self, rules: &Rules, load: Mass) -> i64 {
        let capacity = self.capacity().0;
        let over = load.min(self.most).0.saturating_sub(capacity).max(0);
        (over * 100 / capacity.max(1)) / rules.force.overload_step
    }

    pub fn bear(self, load: Mass) -> Result<(), Refusal> {
        if load > self.most {
            refuse!("That makes a load of {load}, and this character can carry {} at most.", self.most);
        }
        Ok(())
    }

    /// `12 kg of 60 kg`, with a warning when it is too much.
    pub fn describe(self, load: Mass) -> String {
        let state = match load {
            load if load > self.most => ", too heavy to carry",
            load if load > self.capacity() => ", overloaded",
            _ => "",
        };
        format!("{load} of {}{state}", self.capacity())
    }
}

/// Takes `points` off strength, speed and agility: first the one that the player named, then the highest.
pub fn burden(character: &mut Character, points: i64) {
    for _ in 0..points {
        let able = Attribute::PHYSICAL.into_iter().filter(|&attribute| character.attribute(attribute) > 0);
        let first =
            |&attribute: &Attribute| (Some(attribute) == character.burdened, character.attribute(attribute));
        let Some(attribute) = able.max_by_key(first) else { return };
        character.gain(attribute.name(), -1);
    }
}

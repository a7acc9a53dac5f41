//! Encumbrance.

use super::ImperiumSheet;
use crate::rules::games::imperium::rules::Species;
use crate::rules::games::imperium::stats::Stat;

/// Past this many times their capacity, a character can't move.
const IMMOBILE: u8 = 4;

pub struct Load {
    carried: f64,
    capacity: u32,
    /// How many whole multiples of the capacity it exceeds.
    steps: u8,
    /// The change to Initiative.
    pub initiative: i64,
}

impl Load {
    pub fn of(loaded: &ImperiumSheet) -> Self {
        let species = loaded.rules.species.get(&loaded.sheet.species);
        let brawn = species.map_or_else(Species::usual_carries, |species| species.carries);
        let capacity = u32::try_from(loaded.sheet.characteristics[Stat::Strength] * brawn).unwrap_or(0);
        let carried = loaded.gear.weight();
        let steps =
            (1..=IMMOBILE).rfind(|&times| carried > f64::from(capacity) * f64::from(times)).unwrap_or(0);
        // The book gives no figure for the immobile, so they keep the worst one that it does give.
        let initiative = i64::from(steps.min(IMMOBILE - 1)) * loaded.rules.play.encumbrance;
        Self { carried, capacity, steps, initiative }
    }

    /// `130 of 104 Enc: Initiative -10, movement -25%`.
    pub fn show(&self, unit: &str) -> String {
        let load = format!("{} of {} {unit}", self.carried, self.capacity);
        match self.steps {
            0 => load,
            IMMOBILE => format!("{load}: Initiative {:+}, can't move", self.initiative),
            steps => {
                format!("{load}: Initiative {:+}, movement -{}%", self.initiative, steps * (100 / IMMOBILE))
            }
        }
    }
}

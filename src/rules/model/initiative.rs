//! A roll for initiative, and what breaks a tie.

use super::sum::{DiceRoll, Sum};

/// A place in the order of a fight. The highest acts first.
#[derive(Clone, Debug)]
pub struct Initiative {
    pub sum: Sum,
    pub tiebreak: Tiebreak,
}

#[derive(Clone, Debug)]
pub enum Tiebreak {
    Score(i64),
    Roll(DiceRoll),
}

impl Initiative {
    pub fn total(&self) -> i64 {
        self.sum.total()
    }

    pub fn tiebreak(&self) -> i64 {
        match &self.tiebreak {
            Tiebreak::Score(score) => *score,
            Tiebreak::Roll(roll) => roll.total(),
        }
    }
}

//! What can be done to a pool's dice, and which of it makes sense for given faces.

use std::ops::{Range, RangeInclusive};

use super::condition::{Comparison, Condition};
use super::tree::Pool;
use super::{ErrorKind, Limit};
use crate::limits;

/// A die's faces: `sides` whole numbers in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Faces {
    pub lowest: i64,
    pub sides: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PoolStep {
    /// Chooses among the dice by rank.
    Select(Selection, usize),
    /// Rerolls, once, the dice that the selection would drop.
    RerollRanks(Selection, usize),
    /// Rolls the whole set again and adds it, for as long as all its dice match.
    RollOver,
    /// Keeps only the dice that meet the condition, or only those that don't.
    Filter {
        keep: bool,
        when: Condition,
    },
    Reroll {
        once: bool,
        when: Condition,
    },
    /// With no condition, on the top face.
    Explode(Explosion, Option<Condition>),
    Raise(i64),
    Lower(i64),
    /// Adds a number to each die.
    Shift(i64),
    /// A die that meets the condition counts against the total.
    Negate(Condition),
    /// For each die that meets the condition, a new die is rolled and taken off the total. No later step touches that.
    Implode(Condition),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    KeepHighest,
    KeepLowest,
    KeepMiddle,
    DropHighest,
    DropLowest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Explosion {
    Repeating,
    Once,
    /// The extra dice are added into the die that exploded.
    Compounding,
    /// Each extra die counts one less than it shows.
    Penetrating,
}

/// The rules for the extra dice that a pool's explosion adds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extras {
    /// The most that there may be.
    pub cap: Option<usize>,
    /// Whether they meet the reroll that was written before the explosion.
    pub rerolled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counting {
    pub score: Score,
    pub when: Condition,
}

/// What a die counts as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Success,
    /// It takes a success away.
    Deduction,
    /// It adds one, where failures are what is counted.
    Failure,
}

/// Dice that are pointed out, with no effect on the total.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Highlight {
    /// A critical, or else a botch.
    pub critical: bool,
    pub when: Condition,
}

impl Faces {
    pub const FUDGE: Self = Self { lowest: -1, sides: 3 };
    pub const COIN: Self = Self { lowest: 0, sides: 2 };

    /// From 1 to `sides`, if a die can have so many.
    #[inline]
    pub fn up_to(sides: i64) -> Option<Self> {
        let sides = u32::try_from(sides).ok().filter(|sides| (1..=limits::dice::SIDES).contains(sides))?;
        Some(Self { lowest: 1, sides })
    }

    #[inline]
    pub fn numbered(sides: i64) -> Result<Self, ErrorKind> {
        match Self::up_to(sides) {
            Some(faces) => Ok(faces),
            None if sides < 1 => Err(ErrorKind::NoSides),
            None => Err(ErrorKind::Limit(Limit::Sides)),
        }
    }

    pub fn highest(self) -> i64 {
        self.lowest + i64::from(self.sides) - 1
    }

    pub fn range(self) -> RangeInclusive<i64> {
        self.lowest..=self.highest()
    }

    /// When a die explodes, given the condition that was written.
    pub fn trigger(self, written: Option<Condition>) -> Condition {
        written.unwrap_or(Comparison::AtLeast.to(self.highest()))
    }

    /// Refuses modifiers that could never apply to these faces, or never stop.
    pub fn check(self, pool: &Pool) -> Result<(), ErrorKind> {
        // The values that a die can have by the time that each step comes to it.
        let (mut low, mut high) = self.range().into_inner();
        for step in &pool.steps {
            let (when, repeats) = match *step {
                PoolStep::Select(..) => continue,
                PoolStep::RollOver if self.sides == 1 => return Err(ErrorKind::Endless),
                PoolStep::RollOver | PoolStep::RerollRanks(..) => (Comparison::AtLeast.to(low), false),
                PoolStep::Shift(by) => {
                    (low, high) = (low.saturating_add(by), high.saturating_add(by));
                    continue;
                }
                PoolStep::Raise(least) => {
                    (low, high) = (low.max(least), high.max(least));
                    continue;
                }
                PoolStep::Lower(most) => {
                    (low, high) = (low.min(most), high.min(most));
                    continue;
                }
                PoolStep::Filter { when, .. } | PoolStep::Negate(when) | PoolStep::Implode(when) => {
                    (when, false)
                }
                PoolStep::Reroll { once, when } => (when, !once),
                PoolStep::Explode(explosion, when) => {
                    (self.trigger(when), explosion != Explosion::Once && pool.extras.cap.is_none())
                }
            };
            when.require(low..=high)?;
            if repeats && when.always_holds(self.range()) {
                return Err(ErrorKind::Endless);
            }
            (low, high) = (low.min(self.lowest), high.max(self.highest()));
            match step {
                PoolStep::Negate(_) => {
                    (low, high) = (low.min(high.saturating_neg()), high.max(low.saturating_neg()));
                }
                PoolStep::Explode(Explosion::Penetrating, _) => low = low.min(self.lowest - 1),
                PoolStep::Explode(Explosion::Compounding, _) if self.lowest < 0 => {
                    (low, high) = (i64::MIN, i64::MAX);
                }
                PoolStep::Explode(Explosion::Compounding, _) => high = i64::MAX,
                _ => {}
            }
        }
        let highlighted = pool.highlights.iter().map(|highlight| highlight.when);
        pool.counts
            .iter()
            .map(|count| count.when)
            .chain(highlighted)
            .try_for_each(|when| when.require(low..=high))
    }
}

impl PoolStep {
    pub fn is_selection(&self) -> bool {
        matches!(self, Self::Select(..))
    }

    /// Whether it looks at the dice together. Every other step treats each die alone.
    pub fn is_ranked(&self) -> bool {
        matches!(self, Self::Select(..) | Self::RerollRanks(..))
    }

    /// The faces that it rolls again on, if it does so by face.
    pub fn trigger(&self, faces: Faces) -> Option<Condition> {
        match *self {
            Self::Reroll { when, .. } | Self::Implode(when) => Some(when),
            Self::Explode(_, when) => Some(faces.trigger(when)),
            _ => None,
        }
    }

    pub fn is_reroll(&self) -> bool {
        matches!(self, Self::Reroll { .. })
    }

    /// Whether it leaves one die as one die, whatever the others show.
    pub fn keeps_to_one_die(&self) -> bool {
        !(self.is_ranked() || self.adds_dice() || matches!(self, Self::Implode(_) | Self::RollOver))
    }

    /// Whether it can take a die beyond `faces`.
    pub fn leaves(&self, faces: Faces) -> bool {
        match self {
            Self::Explode(explosion, _) => {
                matches!(explosion, Explosion::Compounding | Explosion::Penetrating)
            }
            Self::Raise(number) | Self::Lower(number) => !faces.range().contains(number),
            _ => matches!(self, Self::Shift(_) | Self::Negate(_)),
        }
    }

    pub fn is_explosion(&self) -> bool {
        matches!(self, Self::Explode(..))
    }

    /// Whether it explodes into dice that stand by themselves.
    pub fn adds_dice(&self) -> bool {
        matches!(self, Self::Explode(explosion, _) if *explosion != Explosion::Compounding)
    }

    /// Which of `ranks`, counted from the lowest die, are left after this step.
    pub fn narrow(&self, ranks: Range<usize>) -> Range<usize> {
        let Self::Select(selection, number) = *self else { return ranks };
        let number = number.min(ranks.len());
        let others = ranks.len() - number;
        let (below, kept) = match selection {
            Selection::KeepHighest => (others, number),
            Selection::KeepLowest => (0, number),
            Selection::KeepMiddle => (others / 2, number),
            Selection::DropHighest => (0, others),
            Selection::DropLowest => (number, others),
        };
        ranks.start + below..ranks.start + below + kept
    }
}

impl Explosion {
    /// What each extra die loses.
    pub fn penalty(self) -> i64 {
        i64::from(self == Self::Penetrating)
    }
}

impl Counting {
    pub fn worth(self) -> i64 {
        if self.score == Score::Deduction { -1 } else { 1 }
    }
}

//! What can be done to a pool's dice, and which of it makes sense for given faces.

use std::ops::{Range, RangeInclusive};

use super::ratio::Ratio;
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
pub enum Comparison {
    Under,
    AtMost,
    Exactly,
    AtLeast,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub comparison: Comparison,
    pub number: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Chooses among the dice by rank. Every other step treats each die alone.
    Select(Selection, usize),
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

/// Dice that meet the condition are successes, or else failures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub success: bool,
    pub when: Condition,
}

impl Faces {
    pub const FUDGE: Self = Self { lowest: -1, sides: 3 };

    pub fn numbered(sides: i64) -> Result<Self, ErrorKind> {
        match u32::try_from(sides) {
            Ok(sides @ 1..=limits::dice::SIDES) => Ok(Self { lowest: 1, sides }),
            _ if sides < 1 => Err(ErrorKind::NoSides),
            _ => Err(ErrorKind::Limit(Limit::Sides)),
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
        let (mut low, mut high) = self.range().into_inner();
        for step in &pool.steps {
            let (when, repeats) = match *step {
                Step::Select(..) => continue,
                Step::Raise(least) => {
                    (low, high) = (low.max(least), high.max(least));
                    continue;
                }
                Step::Lower(most) => {
                    (low, high) = (low.min(most), high.min(most));
                    continue;
                }
                Step::Filter { when, .. } => (when, false),
                Step::Reroll { once, when } => (when, !once),
                Step::Explode(explosion, when) => (self.trigger(when), explosion != Explosion::Once),
            };
            when.require(low..=high)?;
            if repeats && when.holds(self.lowest.into()) && when.holds(self.highest().into()) {
                return Err(ErrorKind::Endless);
            }
            (low, high) = (low.min(self.lowest), high.max(self.highest()));
            match step {
                Step::Explode(Explosion::Penetrating, _) => low = low.min(self.lowest - 1),
                Step::Explode(Explosion::Compounding, _) if self.lowest < 0 => {
                    (low, high) = (i64::MIN, i64::MAX);
                }
                Step::Explode(Explosion::Compounding, _) => high = i64::MAX,
                _ => {}
            }
        }
        pool.counts.iter().try_for_each(|count| count.when.require(low..=high))
    }
}

impl Comparison {
    pub fn to(self, number: i64) -> Condition {
        Condition { comparison: self, number }
    }

    pub fn holds<T: Ord + Copy>(self, value: T, against: T) -> bool {
        match self {
            Self::Under => value < against,
            Self::AtMost => value <= against,
            Self::Exactly => value == against,
            Self::AtLeast => value >= against,
            Self::Over => value > against,
        }
    }

    pub fn wants_low(self) -> bool {
        matches!(self, Self::Under | Self::AtMost)
    }

    /// `<=` for `<` and `>=` for `>`.
    pub fn inclusive(self) -> Self {
        match self {
            Self::Under => Self::AtMost,
            Self::Over => Self::AtLeast,
            _ => self,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Under => "<",
            Self::AtMost => "<=",
            Self::Exactly => "=",
            Self::AtLeast => ">=",
            Self::Over => ">",
        }
    }
}

impl Condition {
    pub fn holds(self, value: Ratio) -> bool {
        self.comparison.holds(value, self.number.into())
    }

    pub fn can_hold(self, values: &RangeInclusive<i64>) -> bool {
        let candidates = [*values.start(), *values.end(), self.number];
        candidates.iter().any(|value| values.contains(value) && self.comparison.holds(*value, self.number))
    }

    fn require(self, values: RangeInclusive<i64>) -> Result<(), ErrorKind> {
        if self.can_hold(&values) {
            return Ok(());
        }
        let nearest = self.number.clamp(*values.start(), *values.end());
        Err(ErrorKind::NoSuchFace {
            condition: format!("{}{}", self.comparison.symbol(), self.number),
            fix: format!("{}{nearest}", self.comparison.inclusive().symbol()),
        })
    }
}

impl Step {
    pub fn is_selection(&self) -> bool {
        matches!(self, Self::Select(..))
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

impl Count {
    pub fn worth(self) -> i64 {
        if self.success { 1 } else { -1 }
    }
}

//! Which faces a modifier acts on, and how a total is held against its target.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use itertools::join;

use super::ErrorKind;
use super::modifier::Faces;
use super::ratio::Ratio;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Under,
    AtMost,
    Exactly,
    Not,
    AtLeast,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Compared(Comparison, i64),
    Among(FaceSet),
    Even,
    Odd,
}

/// Some of the faces from 0 to 127, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FaceSet(u128);

impl FaceSet {
    const RANGE: RangeInclusive<i64> = 0..=127;

    /// `None` if the face is out of its range.
    pub fn with(self, face: i64) -> Option<Self> {
        Self::RANGE.contains(&face).then(|| Self(self.0 | 1 << face))
    }

    fn contains(self, face: i64) -> bool {
        self.with(face) == Some(self)
    }

    /// In rising order.
    pub fn faces(self) -> impl Iterator<Item = i64> {
        let rests = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|bits| *bits != 0).map(|bits| bits.trailing_zeros().into())
    }
}

impl Comparison {
    pub fn to(self, number: i64) -> Condition {
        Condition::Compared(self, number)
    }

    pub fn holds<T: Ord + Copy>(self, value: T, against: T) -> bool {
        match self {
            Self::Under => value < against,
            Self::AtMost => value <= against,
            Self::Exactly => value == against,
            Self::Not => value != against,
            Self::AtLeast => value >= against,
            Self::Over => value > against,
        }
    }

    pub fn wants_low(self) -> bool {
        matches!(self, Self::Under | Self::AtMost)
    }

    pub fn is_strict(self) -> bool {
        self != self.inclusive()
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
            Self::Not => "!=",
            Self::AtLeast => ">=",
            Self::Over => ">",
        }
    }
}

impl Condition {
    #[inline]
    pub fn holds(self, value: Ratio) -> bool {
        match self {
            Self::Compared(comparison, number) => comparison.holds(value, number.into()),
            _ if !value.is_whole() => false,
            Self::Among(set) => set.contains(value.floor()),
            Self::Even => value.floor() % 2 == 0,
            Self::Odd => value.floor() % 2 != 0,
        }
    }

    /// The few of `values` that are worth trying: both ends, and each side of wherever it starts or stops holding.
    fn samples(self, values: &RangeInclusive<i64>) -> impl Iterator<Item = i64> {
        let (number, set) = match self {
            Self::Compared(_, number) => (number, FaceSet::default()),
            Self::Among(set) => (0, set),
            Self::Even | Self::Odd => (*values.start(), FaceSet::default()),
        };
        let around = set
            .faces()
            .chain([number])
            .flat_map(|near| [near.saturating_sub(1), near, near.saturating_add(1)]);
        [*values.start(), *values.end()].into_iter().chain(around).filter(|value| values.contains(value))
    }

    pub fn can_hold(self, values: &RangeInclusive<i64>) -> bool {
        let holds = |value: i64| self.holds(value.into());
        !values.is_empty() && (holds(*values.end()) || self.samples(values).any(holds))
    }

    pub fn always_holds(self, values: RangeInclusive<i64>) -> bool {
        let holds = |value: i64| self.holds(value.into());
        holds(*values.start()) && self.samples(&values).all(holds)
    }

    /// Whether one of `values` meets both.
    pub fn overlaps(self, other: Self, values: &RangeInclusive<i64>) -> bool {
        let mut samples = self.samples(values).chain(other.samples(values));
        samples.any(|value| self.holds(value.into()) && other.holds(value.into()))
    }

    /// The condition that holds for the faces that meet either one. `None` if a [`FaceSet`] can't hold them.
    pub fn or(self, other: Self, faces: Option<Faces>) -> Option<Self> {
        let add = |set: FaceSet, when: Self| match when {
            Self::Compared(Comparison::Exactly, face) => set.with(face),
            Self::Among(more) => Some(FaceSet(set.0 | more.0)),
            _ => {
                let (faces, last) = (faces?, *FaceSet::RANGE.end());
                let mut within =
                    (faces.lowest..=faces.highest().min(last)).filter(|face| when.holds((*face).into()));
                within.try_fold(set, FaceSet::with).filter(|_| !when.can_hold(&(last + 1..=faces.highest())))
            }
        };
        [self, other].into_iter().try_fold(FaceSet::default(), add).map(Self::Among)
    }

    /// The same for whole numbers, without `<` or `>`.
    pub fn on_whole_numbers(self) -> Self {
        match self {
            Self::Compared(Comparison::Under, number) => Comparison::AtMost.to(number.saturating_sub(1)),
            Self::Compared(Comparison::Over, number) => Comparison::AtLeast.to(number.saturating_add(1)),
            _ => self,
        }
    }

    /// Refuses a condition that none of `values` meets. If `<=` or `>=` would be met in place of `<` or `>`, as
    /// Roll20 reads them, that is offered.
    pub fn require(self, values: RangeInclusive<i64>) -> Result<(), ErrorKind> {
        if self.can_hold(&values) {
            return Ok(());
        }
        let fix = match self {
            Self::Compared(comparison, number) if values.contains(&number) => {
                Some(comparison.inclusive().to(number))
            }
            _ => None,
        };
        Err(ErrorKind::NoSuchFace { condition: self.to_string(), fix: fix.map(|fix| fix.to_string()) })
    }
}

/// As notation.
impl Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compared(comparison, number) => write!(out, "{}{number}", comparison.symbol()),
            Self::Among(set) => write!(out, "{{{}}}", join(set.faces(), ",")),
            Self::Even => out.write_str("{even}"),
            Self::Odd => out.write_str("{odd}"),
        }
    }
}

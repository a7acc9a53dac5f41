//! Exact fractions, so that `1d6/2 + 1d6/2` rounds once, at the end.

use std::cmp::Ordering;

use super::{ErrorKind, Limit};
use crate::limits;

/// A fraction in its lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    top: i64,
    bottom: i64,
}

const OVERFLOW: ErrorKind = ErrorKind::Limit(Limit::Total);

impl Ratio {
    pub const ZERO: Self = Self { top: 0, bottom: 1 };

    pub fn new(top: i128, bottom: i128) -> Result<Self, ErrorKind> {
        if bottom == 0 {
            return Err(ErrorKind::DivisionByZero);
        }
        let (mut common, mut rest) = (bottom.abs(), top.abs());
        while rest != 0 && common != 1 {
            (common, rest) = (rest, common % rest);
        }
        let reduce = |part: i128| i64::try_from(part / common * bottom.signum()).map_err(|_| OVERFLOW);
        Ok(Self { top: reduce(top)?, bottom: reduce(bottom)? })
    }

    /// The numerator and the denominator.
    pub fn parts(self) -> (i64, i64) {
        (self.top, self.bottom)
    }

    pub fn is_whole(self) -> bool {
        self.bottom == 1
    }

    /// As a condition, anything but zero holds.
    pub fn holds(self) -> bool {
        self.top != 0
    }

    pub fn floor(self) -> i64 {
        if self.is_whole() { self.top } else { self.top.div_euclid(self.bottom) }
    }

    pub fn ceil(self) -> i64 {
        self.floor() + i64::from(!self.is_whole())
    }

    /// Rounded towards zero.
    pub fn trunc(self) -> i64 {
        self.top / self.bottom
    }

    /// The nearest whole number. Halves go up.
    pub fn round(self) -> i64 {
        let rest = self.top.rem_euclid(self.bottom);
        self.floor() + i64::from(rest >= self.bottom - rest)
    }

    /// Rounded down, as a roll's total is.
    pub fn total(self) -> Result<i64, ErrorKind> {
        let total = self.floor();
        if (-limits::dice::TOTAL..=limits::dice::TOTAL).contains(&total) { Ok(total) } else { Err(OVERFLOW) }
    }

    /// What rounding down leaves out, to three places.
    pub fn thousandths(self) -> u16 {
        let (top, bottom) = self.parts();
        u16::try_from(i128::from(top.rem_euclid(bottom)) * 1000 / i128::from(bottom)).unwrap_or_default()
    }

    pub fn negated(self) -> Result<Self, ErrorKind> {
        self.top.checked_neg().map(|top| Self { top, ..self }).ok_or(OVERFLOW)
    }

    #[inline]
    pub fn plus(self, other: Self) -> Result<Self, ErrorKind> {
        if self.is_whole()
            && other.is_whole()
            && let Some(sum) = self.top.checked_add(other.top)
        {
            return Ok(sum.into());
        }
        Self::new(
            wide(self.top, other.bottom) + wide(other.top, self.bottom),
            wide(self.bottom, other.bottom),
        )
    }

    pub fn times(self, other: Self) -> Result<Self, ErrorKind> {
        Self::new(wide(self.top, other.top), wide(self.bottom, other.bottom))
    }

    pub fn over(self, other: Self) -> Result<Self, ErrorKind> {
        Self::new(wide(self.top, other.bottom), wide(self.bottom, other.top))
    }

    pub fn to_power(self, power: Self) -> Result<Self, ErrorKind> {
        if !power.is_whole() {
            return Err(ErrorKind::FractionalPower);
        }
        let times = u32::try_from(power.top.unsigned_abs()).map_err(|_| OVERFLOW)?;
        let raise = |part: i64| part.checked_pow(times).map(i128::from).ok_or(OVERFLOW);
        let (top, bottom) = (raise(self.top)?, raise(self.bottom)?);
        if power.top < 0 { Self::new(bottom, top) } else { Self::new(top, bottom) }
    }
}

fn wide(one: i64, other: i64) -> i128 {
    i128::from(one) * i128::from(other)
}

impl From<i64> for Ratio {
    fn from(top: i64) -> Self {
        Self { top, bottom: 1 }
    }
}

impl From<bool> for Ratio {
    fn from(holds: bool) -> Self {
        i64::from(holds).into()
    }
}

impl Ord for Ratio {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.bottom == other.bottom {
            return self.top.cmp(&other.top);
        }
        wide(self.top, other.bottom).cmp(&wide(other.top, self.bottom))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

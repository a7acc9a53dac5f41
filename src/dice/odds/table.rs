//! Chances for a run of whole numbers, and the convolution that adds two of them.

use super::budget::{TOO_LARGE, WorkBudget};
use super::fourier;
use super::memory::Lease;
use crate::dice::ErrorKind;
use crate::dice::modifier::Faces;

/// The least chance that is kept for something that can happen, so that only the impossible has none. This keeps a
/// range exact however thin its tails are, and no product of two chances underflows.
pub const FAINT: f64 = 1e-150;

/// A table that may hold only part of a distribution, such as the faces that explode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChanceTable {
    least: i64,
    chances: Vec<f64>,
    lease: Lease,
}

/// `chance`, raised to [`FAINT`] if it is possible at all.
pub fn faintest(chance: f64) -> f64 {
    if chance > 0.0 { chance.max(FAINT) } else { 0.0 }
}

/// Kahan's compensated sum. A plain sum of a million equal chances is out by more than 1e-12.
pub fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let add = |(sum, excess): (f64, f64), term: f64| {
        let next = sum + (term - excess);
        (next, (next - sum) - (term - excess))
    };
    terms.fold((0.0, 0.0), add).0
}

impl ChanceTable {
    pub fn certain(total: i64) -> Self {
        Self { least: total, chances: vec![1.0], lease: Lease::default() }
    }

    pub fn fair(faces: Faces, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        Self::level(faces.lowest, faces.highest(), f64::from(faces.sides).recip(), budget)
    }

    fn level(least: i64, greatest: i64, chance: f64, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        let length = budget.table(least, greatest)?;
        Ok(Self { least, lease: budget.memory.lease::<f64>(length)?, chances: vec![chance; length] })
    }

    /// Adds up rows that may come in any order.
    pub fn gather(
        rows: impl Iterator<Item = (i64, f64)> + Clone,
        budget: &mut WorkBudget,
    ) -> Result<Self, ErrorKind> {
        let totals = rows.clone().map(|(total, _)| total);
        let mut table = Self::default();
        if let Some((least, greatest)) = totals.clone().min().zip(totals.max()) {
            table.cover(least, greatest, budget)?;
        }
        let mut rows = rows.peekable();
        while let Some((total, first)) = rows.next() {
            let more = std::iter::from_fn(|| rows.next_if(|row| row.0 == total));
            let chance = first + sum(more.map(|(_, chance)| chance));
            table.entries_from(total).iter_mut().take(1).for_each(|entry| *entry += chance);
        }
        Ok(table)
    }

    /// The possible totals in rising order, with their chances.
    pub fn rows(&self) -> impl Iterator<Item = (i64, f64)> + Clone {
        (self.least..=self.greatest()).zip(self.chances.iter().copied()).filter(|(_, chance)| *chance > 0.0)
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    pub fn is_empty(&self) -> bool {
        self.chances.is_empty()
    }

    pub fn least(&self) -> i64 {
        self.least
    }

    pub fn greatest(&self) -> i64 {
        self.least.saturating_add_unsigned(self.len() as u64).saturating_sub(1)
    }

    pub fn mass(&self) -> f64 {
        sum(self.chances.iter().copied())
    }

    pub fn scaled(mut self, weight: f64) -> Self {
        self.chances.iter_mut().for_each(|chance| *chance = faintest(*chance * weight));
        self
    }

    /// The same with every possible total at [`FAINT`] or more, which a table needs after it has been added to.
    pub fn tidied(self) -> Self {
        self.scaled(1.0)
    }

    /// The distribution given that one of these totals came up.
    pub fn normalised(self) -> Self {
        let mass = self.mass();
        self.scaled(mass.recip())
    }

    /// `change` applied to every total.
    pub fn map(&self, change: impl Fn(i64) -> i64, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        budget.spend(self.len(), WorkBudget::ENTRY)?;
        Self::gather(self.rows().map(|(total, chance)| (change(total), chance)), budget)
    }

    /// The totals that are `wanted`, and the others.
    pub fn split(
        &self,
        wanted: impl Fn(i64) -> bool,
        budget: &mut WorkBudget,
    ) -> Result<(Self, Self), ErrorKind> {
        budget.spend(self.len(), 4 * WorkBudget::ENTRY)?;
        let mut part = |side| Self::gather(self.rows().filter(|(total, _)| wanted(*total) == side), budget);
        Ok((part(true)?, part(false)?))
    }

    /// Grows to hold the totals from `least` to `greatest`.
    #[inline]
    pub fn cover(&mut self, least: i64, greatest: i64, budget: &mut WorkBudget) -> Result<(), ErrorKind> {
        let is_covered = !self.is_empty() && self.least <= least && greatest <= self.greatest();
        if is_covered { Ok(()) } else { self.grow(least, greatest, budget) }
    }

    fn grow(&mut self, least: i64, greatest: i64, budget: &mut WorkBudget) -> Result<(), ErrorKind> {
        // Keeping clear of the ends of `i64` lets a total be moved by one without a check.
        if least <= i64::MIN / 2 || greatest >= i64::MAX / 2 {
            return Err(TOO_LARGE);
        }
        if self.is_empty() {
            *self = Self::level(least, greatest, 0.0, budget)?;
        } else {
            let mut wider = Self::level(least.min(self.least), greatest.max(self.greatest()), 0.0, budget)?;
            wider.accumulate(self.least, &self.chances, 1.0);
            *self = wider;
        }
        Ok(())
    }

    /// Adds `chances`, `weight` times over, to the entries from `total` on.
    fn accumulate(&mut self, total: i64, chances: &[f64], weight: f64) {
        for (entry, chance) in self.entries_from(total).iter_mut().zip(chances) {
            *entry += chance * weight;
        }
    }

    /// The entries from `total` on.
    fn entries_from(&mut self, total: i64) -> &mut [f64] {
        let offset = usize::try_from(total - self.least).unwrap_or(usize::MAX);
        self.chances.get_mut(offset..).unwrap_or_default()
    }

    /// Mixes in `other`, `weight` times over.
    pub fn add(&mut self, other: &Self, weight: f64, budget: &mut WorkBudget) -> Result<(), ErrorKind> {
        self.add_shifted(other, 0, weight, budget)
    }

    /// The same, with `by` added to each of its totals.
    #[inline]
    pub fn add_shifted(
        &mut self,
        other: &Self,
        by: i64,
        weight: f64,
        budget: &mut WorkBudget,
    ) -> Result<(), ErrorKind> {
        if other.is_empty() || weight <= 0.0 {
            return Ok(());
        }
        self.cover(other.least + by, other.greatest() + by, budget)?;
        budget.spend(1, other.len() + WorkBudget::ENTRY)?;
        self.accumulate(other.least + by, &other.chances, faintest(weight));
        Ok(())
    }

    /// Mixes in the sum of `one` and `other`, `weight` times over.
    pub fn add_sum(
        &mut self,
        one: &Self,
        other: &Self,
        weight: f64,
        budget: &mut WorkBudget,
    ) -> Result<(), ErrorKind> {
        let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
        if short.is_empty() || weight <= 0.0 {
            return Ok(());
        }
        let least = one.least + other.least;
        self.cover(least, one.greatest() + other.greatest(), budget)?;
        let (direct, transformed) = prices(short.len(), long.len());
        budget.spend(1, direct.min(transformed))?;
        if direct <= transformed {
            for (total, chance) in short.rows() {
                self.accumulate(total + long.least, &long.chances, faintest(chance * faintest(weight)));
            }
        } else {
            self.accumulate(
                least,
                &fourier::sum(&one.chances, &other.chances, &budget.memory)?,
                faintest(weight),
            );
        }
        Ok(())
    }

    /// The distribution of the sum of two independent totals.
    pub fn plus(&self, other: &Self, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        let mut sum = Self::default();
        sum.add_sum(self, other, 1.0, budget)?;
        Ok(sum.tidied())
    }

    /// The distribution of the sum of `count` independent copies, by repeated doubling.
    pub fn times(&self, count: usize, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        let half = self.len().saturating_sub(1).saturating_mul(count / 2) + 1;
        let (direct, transformed) = prices(half, half);
        budget.foresee(direct.min(transformed).saturating_mul(2))?;
        match count {
            0 => Ok(Self::certain(0)),
            1 => Ok(self.clone()),
            _ => {
                let half = self.times(count / 2, budget)?;
                let even = half.plus(&half, budget)?;
                if count.is_multiple_of(2) { Ok(even) } else { even.plus(self, budget) }
            }
        }
    }
}

/// The work of a convolution done directly, and by Fourier transform. The direct way keeps every chance's
/// relative precision, so the other is priced out of small jobs.
fn prices(short: usize, long: usize) -> (usize, usize) {
    let size = short.saturating_add(long).checked_next_power_of_two().unwrap_or(usize::MAX);
    let transformed = size.saturating_mul(14 * size.ilog2() as usize).saturating_add(30_000_000);
    (short.saturating_mul(long.saturating_add(WorkBudget::ENTRY)), transformed)
}

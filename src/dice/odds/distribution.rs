//! A distribution whose values may be fractions or lie far apart, and arithmetic on two of them.

use super::budget::WorkBudget;
use super::memory::Lease;
use super::table::{ChanceTable, faintest, sum};
use crate::dice::ErrorKind;
use crate::dice::ratio::Ratio;
use crate::dice::tree::Operator;

/// Every possible value in rising order, with its chance.
#[derive(Clone, Debug)]
pub struct Distribution {
    pub rows: Vec<(Ratio, f64)>,
    _lease: Lease,
}

impl Distribution {
    pub fn certain(value: Ratio) -> Self {
        Self { rows: vec![(value, 1.0)], _lease: Lease::default() }
    }

    /// Takes `count` rows as they come.
    fn collect(
        count: usize,
        rows: impl Iterator<Item = Result<(Ratio, f64), ErrorKind>>,
        budget: &WorkBudget,
    ) -> Result<Self, ErrorKind> {
        let lease = budget.memory.lease::<(Ratio, f64)>(count)?;
        let mut all = Vec::with_capacity(count);
        for row in rows {
            all.push(row?);
        }
        Ok(Self { rows: all, _lease: lease })
    }

    /// Puts its rows in order, and adds up those of one value.
    fn merged(mut self, budget: &WorkBudget) -> Result<Self, ErrorKind> {
        let sorting = budget.memory.lease::<(Ratio, f64)>(self.rows.len() / 2)?;
        self.rows.sort_by_key(|(value, _)| *value);
        drop(sorting);
        let values = self.rows.chunk_by(|one, other| one.0 == other.0);
        let merge =
            |same: &[(Ratio, f64)]| Some((same.first()?.0, faintest(sum(same.iter().map(|row| row.1)))));
        Self::collect(values.clone().count(), values.filter_map(merge).map(Ok), budget)
    }

    /// The totals of a table, each divided by `parts`.
    pub fn of(table: &ChanceTable, parts: i64, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        budget.spend(table.len(), if parts == 1 { 4 * WorkBudget::ENTRY } else { WorkBudget::ITEM })?;
        let value =
            |total: i64| if parts == 1 { Ok(total.into()) } else { Ratio::new(total.into(), parts.into()) };
        let rows = table.rows().map(|(total, chance)| Ok((value(total)?, faintest(chance))));
        Self::collect(table.rows().count(), rows, budget)
    }

    /// The table of its values, which are whole.
    pub fn table(&self, budget: &mut WorkBudget) -> Result<ChanceTable, ErrorKind> {
        ChanceTable::gather(self.rows.iter().map(|(value, chance)| (value.floor(), *chance)), budget)
    }

    pub fn ends(&self) -> Option<(Ratio, Ratio)> {
        Some((self.rows.first()?.0, self.rows.last()?.0))
    }

    pub fn is_whole(&self) -> bool {
        self.rows.iter().all(|(value, _)| value.is_whole())
    }

    /// Whether its values are whole, and close enough together for a table to be the cheaper form.
    fn suits_a_table(&self) -> bool {
        let span = self.ends().map_or(0, |(least, greatest)| greatest.floor().abs_diff(least.floor()));
        self.is_whole() && span < 32 * self.rows.len() as u64
    }

    pub fn map(
        &self,
        change: impl Fn(Ratio) -> Result<Ratio, ErrorKind>,
        budget: &mut WorkBudget,
    ) -> Result<Self, ErrorKind> {
        budget.spend(self.rows.len(), WorkBudget::ITEM / 2)?;
        let rows = self.rows.iter().map(|(value, chance)| Ok((change(*value)?, *chance)));
        Self::collect(self.rows.len(), rows, budget)?.merged(budget)
    }

    /// `combine` applied to every pair of values.
    pub fn pairs(
        &self,
        other: &Self,
        combine: impl Fn(Ratio, Ratio) -> Result<Ratio, ErrorKind>,
        budget: &mut WorkBudget,
    ) -> Result<Self, ErrorKind> {
        let count = self.rows.len().saturating_mul(other.rows.len());
        budget.spend(count, 2 * WorkBudget::ITEM)?;
        let pairs = self.rows.iter().flat_map(|left| other.rows.iter().map(move |right| (left, right)));
        let rows = pairs.map(|(left, right)| Ok((combine(left.0, right.0)?, left.1 * right.1)));
        Self::collect(count, rows, budget)?.merged(budget)
    }

    pub fn apply(
        &self,
        operator: Operator,
        right: &Self,
        budget: &mut WorkBudget,
    ) -> Result<Self, ErrorKind> {
        match operator {
            Operator::Add | Operator::Subtract if self.suits_a_table() && right.suits_a_table() => {
                let mut right = right.table(budget)?;
                if operator == Operator::Subtract {
                    right = right.map(|total| -total, budget)?;
                }
                Self::of(&self.table(budget)?.plus(&right, budget)?, 1, budget)
            }
            _ => self.pairs(right, |left, right| operator.apply(left, right), budget),
        }
    }
}

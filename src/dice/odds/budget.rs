//! The allowance of work for one roll's odds. Each step pays before it starts, so the same roll is refused on
//! every machine, and a step that is too large is never begun.

use super::memory::Memory;
use crate::dice::{ErrorKind, Limit};
use crate::limits;

pub const TOO_LARGE: ErrorKind = ErrorKind::Limit(Limit::Odds);

pub struct WorkBudget {
    /// What is left, counted in the multiplications of a tight loop.
    work: usize,
    pub memory: Memory,
}

impl WorkBudget {
    /// The price of making or visiting one entry of a table.
    pub const ENTRY: usize = 16;
    /// The price of starting a new table, or of working out and sorting one exact value.
    pub const ITEM: usize = 500;

    pub fn new(work: usize, memory: usize) -> Self {
        Self { work, memory: Memory::new(memory) }
    }

    pub fn left(&self) -> usize {
        self.work
    }

    /// Pays for `count` things at `price` each.
    pub fn spend(&mut self, count: usize, price: usize) -> Result<(), ErrorKind> {
        self.work = self.work.checked_sub(count.saturating_mul(price)).ok_or(TOO_LARGE)?;
        Ok(())
    }

    /// Refuses at once what is sure to run out later.
    pub fn foresee(&self, work: usize) -> Result<(), ErrorKind> {
        if work > self.work { Err(TOO_LARGE) } else { Ok(()) }
    }

    /// Pays for a table of the totals from `least` to `greatest`, and returns its length.
    pub fn table(&mut self, least: i64, greatest: i64) -> Result<usize, ErrorKind> {
        let span = greatest.checked_sub(least).and_then(|span| usize::try_from(span).ok());
        let length = span.filter(|span| *span < limits::dice::ODDS_TOTALS).ok_or(TOO_LARGE)? + 1;
        self.spend(1, Self::ITEM + length * Self::ENTRY)?;
        Ok(length)
    }
}

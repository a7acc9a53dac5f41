//! How much one request may ask of a connection.
//!
//! Work is counted and not timed, so a request fares the same on every machine. The unit is one instruction of
//! SQLite's virtual machine, and a row that is handed over costs more by its size.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rusqlite::Row;

/// Instructions between two looks at the budget.
pub(super) const STRIDE: u16 = 500;
const ROW: usize = 20;
const BYTES_IN_A_UNIT: usize = 8;

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    /// A few milliseconds of the thread that everyone shares.
    Quick,
    /// A read from a snapshot that is short enough for a crowd of them to keep nobody waiting.
    Brief,
    /// A snapshot delays nobody, so this only bounds the memory that its rows take.
    Snapshot,
    /// The most that a change may hold the shared thread: enough for a party of the largest size.
    Change,
}

/// Why a job was stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    OverBudget,
    /// It tried to write to a snapshot.
    Write,
}

pub(super) struct Meter {
    left: AtomicUsize,
    /// Only a read can be interrupted. A write would take the whole shared transaction with it.
    reading: AtomicBool,
}

impl Meter {
    pub fn unlimited() -> Self {
        Self { left: usize::MAX.into(), reading: false.into() }
    }

    pub fn set(&self, budget: Option<Budget>) {
        let units = match budget {
            Some(Budget::Quick) => 60_000,
            Some(Budget::Brief) => 300_000,
            Some(Budget::Change) => 1_100_000,
            Some(Budget::Snapshot) => 6_000_000,
            None => usize::MAX,
        };
        self.left.store(units, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        self.left.load(Relaxed) == 0
    }

    pub fn reading<T>(&self, read: impl FnOnce() -> T) -> T {
        self.reading.store(true, Relaxed);
        let found = read();
        self.reading.store(false, Relaxed);
        found
    }

    /// Counts a stride of instructions, and says whether to interrupt their statement.
    pub fn count_stride(&self) -> bool {
        self.spend(STRIDE.into());
        self.is_spent() && self.reading.load(Relaxed)
    }

    pub fn count_row(&self, row: &Row) {
        let values = (0..).map_while(|column| row.get_ref(column).ok());
        let bytes: usize = values.map(|value| value.as_bytes().map_or(0, <[u8]>::len)).sum();
        self.spend(ROW + bytes / BYTES_IN_A_UNIT);
    }

    fn spend(&self, units: usize) {
        let left = self.left.load(Relaxed);
        if left != usize::MAX {
            self.left.store(left.saturating_sub(units), Relaxed);
        }
    }
}

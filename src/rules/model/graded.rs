//! A test that a rules file names: its roll, its outcome in the file's words, and what follows from it.

use super::sum::Sum;
use crate::dice::{Rolled, is_name};
use crate::limits;

/// One side's roll.
#[derive(Clone, Debug)]
pub struct NamedRoll {
    /// The stat, and all that was added to it.
    pub score: Sum,
    /// The numbers that were worked out on the way, where they differ from the score.
    pub steps: Vec<(String, i64)>,
    pub rolls: Vec<Rolled>,
    pub total: i64,
}

impl NamedRoll {
    /// Removes every part that a foe's figures went into. `with_last_term` says that the score's last term is one.
    pub fn veil(&mut self, with_last_term: bool) {
        self.score.terms.truncate(self.score.terms.len() - usize::from(with_last_term));
        self.steps.clear();
        self.rolls.clear();
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graded {
    pub name: String,
    /// What is told after the name. It may hold figures.
    pub says: String,
    /// `None` for a tie, and in a test that has no successes.
    pub passed: Option<bool>,
    pub is_fumble: bool,
    /// 0 for a failure, 1 for the least success, and so on up.
    pub degree: usize,
}

/// What is added to each of these tracks.
pub type Amounts = Vec<(String, i64)>;

#[derive(Clone, Debug, Default)]
pub struct Aftermath {
    pub notes: Vec<String>,
    /// For what the player chose to use. Without enough to take it from, there is no roll.
    pub prices: Amounts,
    /// For how it came out. These stop at a track's bounds.
    pub costs: Amounts,
    /// The stat is due an improvement roll.
    pub marks: bool,
    pub sequels: Vec<Sequel>,
    /// How many of the last dice to be drawn were the roller's own, which a reroll draws afresh.
    pub own_dice: usize,
}

/// Something that can be done about a roll once it is seen.
#[derive(Clone, Debug)]
pub struct Sequel {
    pub name: String,
    /// To the score.
    pub add: i64,
    pub rerolls: bool,
    pub repeats: bool,
    pub prices: Amounts,
}

/// A table's name as a member typed it, with any number after it.
#[derive(Clone, Copy, Debug)]
pub struct TableCall<'a> {
    pub table: &'a str,
    pub number: i64,
}

impl<'a> TableCall<'a> {
    /// Reads `Fumbles`, `Fumbles 10` or `Fumbles -10`. `None` unless it is one of these tables.
    pub fn read(typed: &str, tables: &[&'a str]) -> Option<Self> {
        let typed = typed.split('#').next()?.trim();
        let named = |name: &str| tables.iter().copied().find(|table| is_name(name, table));
        if let Some(table) = named(typed) {
            return Some(Self { table, number: 0 });
        }
        let (name, digits) =
            typed.split_at(typed.trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
        let number = digits.parse::<i64>().ok().filter(|number| *number <= limits::FIGURE)?;
        let sign = if name.trim_end().ends_with(['-', '−']) { -1 } else { 1 };
        Some(Self { table: named(name)?, number: sign * number })
    }
}

/// A roll on one of the rules' tables.
#[derive(Clone, Debug)]
pub struct TableRoll {
    pub table: String,
    pub rolled: Rolled,
    pub added: i64,
    pub result: String,
}

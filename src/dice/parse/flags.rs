//! Words that apply to a whole roll: privacy, sorting, advantage and disadvantage.

use super::cursor::Cursor;
use crate::dice::ErrorKind;
use crate::dice::modifier::{Selection, Step};
use crate::dice::tree::{Expr, Members, Order, Pool, Roll};

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub order: Order,
    advantage: bool,
    disadvantage: bool,
}

/// Whether `text` starts with `p ` or `s#`, whatever else is wrong with it. A macro that it names may still make
/// a throw private: ask the parsed throw too.
pub fn is_private(text: &str) -> bool {
    Flags::default().read_leading(&mut Cursor::new(text))
}

impl Flags {
    /// Reads the words before a throw, and says whether they make it private.
    pub fn read_leading(&mut self, cursor: &mut Cursor) -> bool {
        let mut private = false;
        loop {
            cursor.skip_space();
            let (mut ahead, mut flags) = (*cursor, *self);
            let word = ahead.name();
            if word.is_empty() {
                return private;
            }
            let next = ahead.after_space();
            let spaced = next.at > ahead.at;
            // `S + 1d6` starts with Strength, and `s 1d6` with a flag.
            let value_follows = next.peek().is_some_and(|next| next.is_alphanumeric() || "({".contains(next));
            if (word.eq_ignore_ascii_case("p") && spaced)
                || (word.eq_ignore_ascii_case("s") && ahead.eat("#"))
            {
                private = true;
            } else if spaced && value_follows && flags.set(word) {
                *self = flags;
            } else {
                return private;
            }
            *cursor = ahead;
        }
    }

    /// Reads one such word, if it follows a space.
    pub fn read(&mut self, cursor: &mut Cursor) -> bool {
        let mut ahead = *cursor;
        let found = ahead.skip_space() && {
            let word = ahead.name();
            !word.is_empty() && ahead.at_word_end() && self.set(word)
        };
        if found {
            *cursor = ahead;
        }
        found
    }

    /// Whether `word` is a flag.
    pub fn set(&mut self, word: &str) -> bool {
        let is = |flag: &str| word.eq_ignore_ascii_case(flag);
        if is("adv") || is("advantage") {
            self.advantage = true;
        } else if is("dis") || is("disadvantage") {
            self.disadvantage = true;
        } else if is("s") {
            self.order = Order::Ascending;
        } else if is("sd") {
            self.order = Order::Descending;
        } else {
            return is("ul") || is("ns");
        }
        true
    }

    /// Rolls the first lone d20, or else the first lone die, twice. Advantage and disadvantage cancel.
    pub fn give_edge(self, roll: &mut Roll) -> Result<(), ErrorKind> {
        if self.advantage == self.disadvantage {
            return Ok(());
        }
        let is_d20 = |pool: &Pool| pool.faces().is_some_and(|faces| faces.sides == 20);
        let has_d20 = roll.expr.find_pool(&is_d20).is_some();
        let pool = roll.expr.find_pool(&|pool| is_lone_die(pool) && is_d20(pool) == has_d20);
        let Some(Pool { members: Members::Dice { count, .. }, steps, .. }) = pool else {
            return Err(ErrorKind::NoSingleDie);
        };
        let low_is_good = roll.test.as_ref().is_some_and(|test| test.comparison.wants_low());
        let keep = if self.advantage == low_is_good { Selection::KeepLowest } else { Selection::KeepHighest };
        *count = Expr::Number(2);
        steps.push(Step::Select(keep, 1));
        Ok(())
    }
}

fn is_lone_die(pool: &Pool) -> bool {
    let stays_one = |step: &Step| !step.is_selection() && !step.adds_dice();
    !pool.is_group() && pool.size() == Some(1) && pool.steps.iter().all(stays_one)
}

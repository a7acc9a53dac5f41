//! Words that apply to a whole roll: privacy, sorting, advantage and disadvantage.

use super::Parser;
use super::cursor::{Cursor, is_among};
use super::pasted::Pasted;
use super::typed_text::TypedText;
use crate::dice::modifier::{PoolStep, Selection};
use crate::dice::style::Habit;
use crate::dice::tree::{Expr, Members, Order, Pool, Roll};
use crate::dice::{ErrorKind, InputFault};

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub order: Order,
    advantage: bool,
    disadvantage: bool,
}

/// Whether `text` starts with `p ` or `s#`, whatever else is wrong with it. A macro that it names may still make
/// a throw private: ask the parsed throw too.
pub fn is_private(text: &str) -> bool {
    Flags::default().read_leading(&mut Pasted::of(TypedText::new(text).text()).roll)
}

impl Flags {
    /// Reads the words before a roll, and says whether they make it private.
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
            } else if spaced && value_follows && (word.eq_ignore_ascii_case("nr") || flags.set(word)) {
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

    /// Whether `word` asks for advantage or for disadvantage, if for either.
    pub fn edge(word: &str) -> Option<bool> {
        let advantage = is_among(word, &["adv", "advantage"]);
        (advantage || is_among(word, &["dis", "disadv", "disadvantage"])).then_some(advantage)
    }

    /// Whether `word` is a flag.
    pub fn set(&mut self, word: &str) -> bool {
        let is = |flag: &str| word.eq_ignore_ascii_case(flag);
        if let Some(advantage) = Self::edge(word) {
            self.advantage |= advantage;
            self.disadvantage |= !advantage;
        } else if is("s") {
            self.order = Order::Ascending;
        } else if is("sd") {
            self.order = Order::Descending;
        } else {
            return is("ul") || is("ns");
        }
        true
    }
}

impl Parser<'_> {
    /// Rolls the first lone d20, or else the first lone die, twice. Advantage and disadvantage cancel.
    pub(super) fn give_edge(&mut self, roll: &mut Roll) -> Result<(), ErrorKind> {
        let Flags { advantage, disadvantage, .. } = self.current.flags;
        if advantage == disadvantage {
            return Ok(());
        }
        if let Expr::Game(call) = &roll.expr {
            return Err(InputFault::Edge(call.roll.usage()).into());
        }
        let is_d20 = |pool: &Pool| pool.faces().is_some_and(|faces| faces.sides == 20);
        let has_d20 = roll.expr.find_pool(&is_d20).is_some();
        let pool = roll.expr.find_pool(&|pool| is_lone_die(pool) && is_d20(pool) == has_d20);
        let Some(Pool { members: Members::Dice { count, .. }, steps, .. }) = pool else {
            return Err(ErrorKind::NoSingleDie);
        };
        let low_is_good = roll.test.as_ref().is_some_and(|test| test.comparison.wants_low());
        let keep = if advantage == low_is_good { Selection::KeepLowest } else { Selection::KeepHighest };
        *count = Expr::Number(2);
        let first = !steps.is_empty() && self.has(Habit::AdvantageComesFirst);
        steps.insert(if first { 0 } else { steps.len() }, PoolStep::Select(keep, 1));
        Ok(())
    }
}

fn is_lone_die(pool: &Pool) -> bool {
    !pool.is_group() && pool.size() == Some(1) && pool.steps.iter().all(PoolStep::keeps_to_one_die)
}

//! Modifiers written back as notation, in Fatekeeper's own style.

use std::fmt::Write;

use super::writer::RollWriter;
use crate::dice::condition::Comparison::{AtLeast, AtMost};
use crate::dice::condition::{Comparison, Condition};
use crate::dice::modifier::{Explosion, PoolStep, Score, Selection};
use crate::dice::tree::Pool;

impl RollWriter<'_> {
    pub fn modifiers(&mut self, pool: &Pool) {
        pool.steps.iter().for_each(|step| self.step(*step));
        if let Some(cap) = pool.extras.cap {
            self.numbered("cap", cap);
        }
        if pool.extras.rerolled {
            self.name("rx");
        }
        for count in &pool.counts {
            match count.score {
                Score::Success => self.conditional("cs", count.when, None),
                Score::Deduction => self.conditional("f", count.when, Some(AtMost)),
                Score::Failure => self.conditional("cf", count.when, None),
            }
        }
        for highlight in &pool.highlights {
            let (name, bare) = if highlight.critical { ("c", AtLeast) } else { ("b", AtMost) };
            self.conditional(name, highlight.when, Some(bare));
        }
    }

    fn step(&mut self, step: PoolStep) {
        match step {
            PoolStep::Select(Selection::KeepHighest, number) => self.numbered("kh", number),
            PoolStep::Select(Selection::KeepLowest, number) => self.numbered("kl", number),
            PoolStep::Select(Selection::KeepMiddle, number) => self.numbered("km", number),
            PoolStep::Select(Selection::DropHighest, number) => self.numbered("dh", number),
            PoolStep::Select(Selection::DropLowest, number) => self.numbered("dl", number),
            PoolStep::RerollRanks(Selection::DropHighest, number) => self.numbered("roh", number),
            PoolStep::RerollRanks(_, number) => self.numbered("rol", number),
            PoolStep::RollOver => self.name("aro"),
            PoolStep::Filter { keep, when } => self.conditional(if keep { "k" } else { "d" }, when, None),
            PoolStep::Reroll { once, when } => {
                self.conditional(if once { "ro" } else { "rr" }, when, Some(AtMost));
            }
            PoolStep::Explode(explosion, when) => {
                match explosion {
                    Explosion::Repeating => self.put("!"),
                    Explosion::Once => self.name("eo"),
                    Explosion::Compounding => self.put("!!"),
                    Explosion::Penetrating => self.put("!p"),
                }
                if let Some(when) = when {
                    self.condition(when, None);
                }
            }
            PoolStep::Raise(least) => self.conditional("min", AtLeast.to(least), Some(AtLeast)),
            PoolStep::Lower(most) => self.conditional("max", AtMost.to(most), Some(AtMost)),
            PoolStep::Shift(by) => _ = write!(self.out, " each{by:+}"),
            PoolStep::Negate(when) => self.conditional("sf", when, None),
            PoolStep::Implode(when) => self.conditional("i", when, Some(AtMost)),
        }
    }

    /// A modifier's name, kept apart from a name before it.
    fn name(&mut self, name: &str) {
        if self.out.ends_with(|last: char| last.is_ascii_lowercase()) {
            self.put(" ");
        }
        self.put(name);
    }

    fn numbered(&mut self, name: &str, number: usize) {
        self.name(name);
        self.put(itoa::Buffer::new().format(number));
    }

    fn conditional(&mut self, name: &str, when: Condition, bare: Option<Comparison>) {
        self.name(name);
        self.condition(when, bare);
    }

    /// A condition, without its comparison if that is the one that a number alone implies.
    fn condition(&mut self, when: Condition, bare: Option<Comparison>) {
        match when {
            Condition::Compared(comparison, number @ 0..) if bare == Some(comparison) => self.number(number),
            _ => _ = write!(self.out, "{when}"),
        }
    }
}

//! Modifiers in words. They name the faces, so that nobody has to know whether `<3` holds for a 3.

use std::fmt::Write;

use super::writer::RollWriter;
use crate::dice::condition::{Comparison, Condition};
use crate::dice::modifier::{Explosion, Faces, PoolStep, Score, Selection};
use crate::dice::tree::Pool;

/// The most faces in a row that a reroll lists one by one.
const LISTED: i64 = 3;

/// What a pool's members can show when a modifier comes to them.
#[derive(Clone, Copy)]
struct Shown {
    /// Unless they are computed, or an earlier step can take a die beyond them.
    faces: Option<Faces>,
    /// A group's members can be fractions.
    whole: bool,
}

impl RollWriter<'_> {
    /// `4d6, keep highest 3`, with `comma` before each modifier.
    pub fn reading(&mut self, pool: &Pool, comma: &str) {
        self.members(&pool.members);
        let mut shown = Shown { faces: pool.faces(), whole: !pool.is_group() };
        for step in &pool.steps {
            self.put(comma);
            self.step_in_words(*step, pool, shown);
            shown.faces = shown.faces.filter(|faces| !step.leaves(*faces));
        }
        if let Some(cap) = pool.extras.cap {
            _ = write!(self.out, "{comma}at most {cap} extra {}", if cap == 1 { "die" } else { "dice" });
        }
        if pool.extras.rerolled {
            self.out.extend([comma, "reroll the extra dice too"]);
        }
        for (at, count) in pool.counts.iter().enumerate() {
            self.put(comma);
            let words = match count.score {
                Score::Success if pool.counts.iter().take(at).any(|earlier| earlier.score == count.score) => {
                    "count another for "
                }
                Score::Success => "count a success for ",
                Score::Deduction => "take one away for ",
                Score::Failure => "count a failure for ",
            };
            self.faces(words, count.when, shown);
        }
        for highlight in &pool.highlights {
            self.put(comma);
            let words = if highlight.critical { "show a critical on " } else { "show a botch on " };
            self.faces(words, highlight.when, shown);
        }
    }

    fn step_in_words(&mut self, step: PoolStep, pool: &Pool, shown: Shown) {
        match step {
            PoolStep::Select(selection, number) => {
                self.put(match selection {
                    Selection::KeepHighest => "keep highest ",
                    Selection::KeepLowest => "keep lowest ",
                    Selection::KeepMiddle => "keep middle ",
                    Selection::DropHighest => "drop highest ",
                    Selection::DropLowest => "drop lowest ",
                });
                self.put(itoa::Buffer::new().format(number));
            }
            PoolStep::RerollRanks(selection, number) => {
                let end = if selection == Selection::DropHighest { "highest" } else { "lowest" };
                _ = write!(self.out, "reroll the {end} {number} once");
            }
            PoolStep::RollOver => self.put("roll again and add while all match"),
            PoolStep::Raise(least) => _ = write!(self.out, "each at least {least}"),
            PoolStep::Lower(most) => _ = write!(self.out, "each at most {most}"),
            PoolStep::Shift(by) => _ = write!(self.out, "{by:+} on each die"),
            PoolStep::Negate(when) => self.plural_faces("subtract ", when, shown),
            PoolStep::Implode(when) => self.faces("subtract a new die on ", when, shown),
            PoolStep::Filter { keep, when } => {
                self.plural_faces(if keep { "keep only " } else { "drop " }, when, shown);
            }
            PoolStep::Reroll { once: false, when } => self.plural_faces("keep rerolling ", when, shown),
            PoolStep::Reroll { once: true, when } => {
                self.plural_faces("reroll ", when, shown);
                self.put(" once");
            }
            PoolStep::Explode(explosion, when) => {
                let words = match explosion {
                    Explosion::Repeating => "explode on ",
                    Explosion::Once => "explode once on ",
                    Explosion::Compounding => "explode and compound on ",
                    Explosion::Penetrating => "explode at -1 a die on ",
                };
                match when.or_else(|| Some(Comparison::Exactly.to(pool.faces()?.highest()))) {
                    Some(when) => self.faces(words, when, shown),
                    None => self.out.extend([words, "the top face"]),
                }
            }
        }
    }

    /// `words`, and then `6`, `7 or more` or `1, 3 or 5`.
    fn faces(&mut self, words: &str, when: Condition, shown: Shown) {
        self.put(words);
        match if shown.whole { when.on_whole_numbers() } else { when } {
            Condition::Compared(comparison, number) => {
                // Where 1 is the bottom face, "1 or less" is just "1".
                let faces = shown.faces;
                let (before, after) = match comparison {
                    Comparison::Under => ("under ", ""),
                    Comparison::Over => ("over ", ""),
                    Comparison::Not => ("all but ", ""),
                    Comparison::AtMost if faces.is_none_or(|faces| faces.lowest != number) => {
                        ("", " or less")
                    }
                    Comparison::AtLeast if faces.is_none_or(|faces| faces.highest() != number) => {
                        ("", " or more")
                    }
                    _ => ("", ""),
                };
                self.put(before);
                self.number(number);
                self.put(after);
            }
            Condition::Among(set) => self.listed(set.faces(), "", " or "),
            Condition::Even => self.put("even numbers"),
            Condition::Odd => self.put("odd numbers"),
        }
    }

    /// `words`, and then `1s and 2s` where the faces are few.
    fn plural_faces(&mut self, words: &str, when: Condition, shown: Shown) {
        let (first, last) = match (when.on_whole_numbers(), shown.faces) {
            (Condition::Among(set), _) => {
                self.put(words);
                return self.listed(set.faces(), "s", " and ");
            }
            (Condition::Compared(Comparison::Exactly, face), _) => (face, face),
            (Condition::Compared(Comparison::AtMost, most), Some(faces)) => {
                (faces.lowest, most.min(faces.highest()))
            }
            (Condition::Compared(Comparison::AtLeast, least), Some(faces)) => {
                (least.max(faces.lowest), faces.highest())
            }
            _ => return self.faces(words, when, shown),
        };
        if last.saturating_sub(first) >= LISTED {
            return self.faces(words, when, shown);
        }
        self.put(words);
        self.listed(first..=last, "s", " and ");
    }

    fn listed(&mut self, faces: impl Iterator<Item = i64>, ending: &str, last_joint: &str) {
        let mut faces = faces.enumerate().peekable();
        while let Some((index, face)) = faces.next() {
            if index > 0 {
                self.put(if faces.peek().is_some() { ", " } else { last_joint });
            }
            self.number(face);
            self.put(ending);
        }
    }
}

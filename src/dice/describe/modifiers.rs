//! Modifiers written back: as notation, and in words.

use super::pen::Pen;
use crate::dice::modifier::{Comparison, Condition, Explosion, Selection, Step};
use crate::dice::tree::Pool;

/// A selection's notation, and its words.
fn spelling(selection: Selection) -> (&'static str, &'static str) {
    match selection {
        Selection::KeepHighest => ("kh", "keep highest "),
        Selection::KeepLowest => ("kl", "keep lowest "),
        Selection::KeepMiddle => ("km", "keep middle "),
        Selection::DropHighest => ("dh", "drop highest "),
        Selection::DropLowest => ("dl", "drop lowest "),
    }
}

impl Pen<'_> {
    pub fn modifiers(&mut self, pool: &Pool) {
        for step in &pool.steps {
            match *step {
                Step::Select(selection, number) => {
                    self.name(spelling(selection).0);
                    self.put(itoa::Buffer::new().format(number));
                }
                Step::Filter { keep, when } => self.conditional(if keep { "k" } else { "d" }, when, None),
                Step::Reroll { once, when } => {
                    self.conditional(if once { "ro" } else { "rr" }, when, Some(Comparison::AtMost));
                }
                Step::Explode(explosion, when) => {
                    let name = match explosion {
                        Explosion::Repeating => "!",
                        Explosion::Once => "eo",
                        Explosion::Compounding => "!!",
                        Explosion::Penetrating => "!p",
                    };
                    match when {
                        Some(when) => self.conditional(name, when, None),
                        None => self.put(name),
                    }
                }
                Step::Raise(least) => {
                    self.conditional("min", Comparison::AtLeast.to(least), Some(Comparison::AtLeast));
                }
                Step::Lower(most) => {
                    self.conditional("max", Comparison::AtMost.to(most), Some(Comparison::AtMost));
                }
            }
        }
        for count in &pool.counts {
            let (name, bare) = if count.success { ("cs", None) } else { ("f", Some(Comparison::AtMost)) };
            self.conditional(name, count.when, bare);
        }
    }

    /// A modifier's name, kept apart from a name before it.
    fn name(&mut self, name: &str) {
        if self.out.ends_with(|last: char| last.is_ascii_lowercase()) {
            self.put(" ");
        }
        self.put(name);
    }

    /// A name and its condition, without the comparison if it is the one that a number alone implies.
    fn conditional(&mut self, name: &str, when: Condition, bare: Option<Comparison>) {
        self.name(name);
        if bare != Some(when.comparison) || when.number < 0 {
            self.put(when.comparison.symbol());
        }
        self.number(when.number);
    }

    /// `4d6, keep highest 3`
    pub fn reading(&mut self, pool: &Pool) {
        self.members(&pool.members);
        for step in &pool.steps {
            self.put(", ");
            self.step_in_words(*step, pool);
        }
        for count in &pool.counts {
            self.put(if count.success { ", count a success for " } else { ", take one away for " });
            self.condition_in_words(count.when, pool);
        }
    }

    fn step_in_words(&mut self, step: Step, pool: &Pool) {
        let (words, when) = match step {
            Step::Select(selection, number) => {
                self.put(spelling(selection).1);
                return self.put(itoa::Buffer::new().format(number));
            }
            Step::Raise(number) | Step::Lower(number) => {
                self.put(if matches!(step, Step::Raise(_)) { "each at least " } else { "each at most " });
                return self.number(number);
            }
            Step::Filter { keep: true, when } => ("keep only ", Some(when)),
            Step::Filter { keep: false, when } => ("drop any ", Some(when)),
            Step::Reroll { once: true, when } => ("reroll once on ", Some(when)),
            Step::Reroll { once: false, when } => ("keep rerolling on ", Some(when)),
            Step::Explode(Explosion::Repeating, when) => ("explode on ", when),
            Step::Explode(Explosion::Once, when) => ("explode once on ", when),
            Step::Explode(Explosion::Compounding, when) => ("explode and compound on ", when),
            Step::Explode(Explosion::Penetrating, when) => ("explode at -1 a die on ", when),
        };
        self.put(words);
        match (when, pool.faces()) {
            (Some(when), _) => self.condition_in_words(when, pool),
            (None, Some(faces)) => self.number(faces.highest()),
            (None, None) => self.put("the top face"),
        }
    }

    fn condition_in_words(&mut self, when: Condition, pool: &Pool) {
        // "1 or less" is just "1", unless an explosion can take a die beyond its faces.
        let stretches =
            |step: &Step| matches!(step, Step::Explode(Explosion::Compounding | Explosion::Penetrating, _));
        let faces = pool.faces().filter(|_| !pool.steps.iter().any(stretches));
        let (before, after) = match when.comparison {
            Comparison::Under => ("under ", ""),
            Comparison::Over => ("over ", ""),
            Comparison::AtMost if faces.is_none_or(|faces| faces.lowest != when.number) => ("", " or less"),
            Comparison::AtLeast if faces.is_none_or(|faces| faces.highest() != when.number) => {
                ("", " or more")
            }
            _ => ("", ""),
        };
        self.put(before);
        self.number(when.number);
        self.put(after);
    }
}

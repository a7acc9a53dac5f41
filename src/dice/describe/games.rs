//! Named tests and game rolls in words: the outcome first, then the dice, then what the roll was told.

use super::writer::RollWriter;
use crate::dice::games::GameCall;
use crate::dice::named::{TOTAL, TestRoll, agreeing};

impl<'a> RollWriter<'a> {
    /// One result, with `separator` between its outcome, each of its notes and its dice.
    #[inline(never)]
    pub fn game(&mut self, call: &GameCall, roll: &'a TestRoll, separator: &str) {
        if let Some(outcome) = &roll.outcome {
            self.bold(&outcome.name);
            if let Some(says) = &outcome.says {
                self.out.extend([": ", says]);
            }
            self.put(separator);
        }
        for note in &roll.notes {
            self.out.extend([note, separator]);
        }
        self.steps(roll);
        let is_sum = roll.rolled().count() == 1 && roll.rolled().all(|(_, dice)| dice.total() == roll.total);
        self.put(if is_sum { " = " } else { " → " });
        self.bold(itoa::Buffer::new().format(roll.total));
        if let Some(unit) = &call.roll.unit {
            self.put(" ");
            self.out.extend(agreeing(unit, roll.total));
        }
    }

    /// Each step's dice, under its name if there are several. A step called `die2` is shown as `die`.
    fn steps(&mut self, roll: &'a TestRoll) {
        let (outer, several) = (self.lists.take(), roll.rolled().nth(1).is_some());
        self.terse = true;
        for (index, (name, dice)) in roll.rolled().enumerate() {
            self.put(if index > 0 { " · " } else { "" });
            if several && name != TOTAL {
                let words = name.trim_end_matches(|last: char| last.is_ascii_digit()).split('_');
                self.out.extend(words.flat_map(|word| [word, " "]));
            }
            let (expr, record) = dice.parts();
            self.lists = Some(record.lists());
            self.expr(expr);
        }
        (self.lists, self.terse) = (outer, false);
    }

    /// The game, and the inputs that bear on the roll: `Savage Worlds: die 8, target 4`.
    #[inline(never)]
    pub fn game_reading(&mut self, call: &GameCall) {
        self.put(&call.roll.title);
        let mut before = ": ";
        for (name, input, value) in call.each_input() {
            if !input.is_default(value) || (value > 1 && input.is_number()) {
                self.out.extend([before, &input.stating(name, value)]);
                before = ", ";
            }
        }
    }

    fn bold(&mut self, text: &str) {
        self.mark("**");
        self.put(text);
        self.mark("**");
    }
}

//! Lays out a roll for reading, and shortens it by stages until it fits.

mod games;
mod modifiers;
mod words;
mod writer;

use itertools::join;
use smallvec::SmallVec;
use writer::{Format, RollWriter};

use super::condition::Comparison;
use super::record::Record;
use super::tree::{Expr, Order, Pool, Roll, Test};
use super::{Outcome, Total, Verdict};
use crate::{limits, text};

/// How many of each pool's dice are shown at each stage of shortening.
const DICE_SHOWN: [usize; 6] = [usize::MAX, 200, 50, 20, 8, 3];

/// Canonical notation for rolls, with their repeats.
pub fn notation(rolls: &[Roll]) -> String {
    let mut writer = RollWriter::new(Format::Plain, None, 32);
    for (index, roll) in rolls.iter().enumerate() {
        writer.put(if index > 0 { "; " } else { "" });
        writer.roll(roll);
    }
    writer.out
}

/// An expression in plain text: its working if there is a record, and otherwise its notation.
pub fn expression(expr: &Expr, record: Option<&Record>) -> String {
    let mut writer = RollWriter::new(Format::Plain, record.map(Record::lists), 32);
    writer.expr(expr);
    writer.out
}

pub fn plain(outcome: &Outcome) -> String {
    working(outcome, Format::Plain, usize::MAX, usize::MAX)
}

/// What the rolls do, in words: each set of dice, each of its modifiers, and each test.
pub fn phrases(rolls: &[Roll]) -> Vec<String> {
    let mut phrases = Vec::new();
    for roll in rolls {
        let mut writer = RollWriter::new(Format::Plain, None, 0);
        roll.each_pool(|pool| {
            writer.reading(pool, "\n");
            writer.put("\n");
        });
        if let Some(test) = &roll.test {
            writer.put("test the total");
            writer.target(test);
        }
        phrases.extend(writer.out.lines().map(String::from));
    }
    phrases
}

/// The fullest description that is no wider than `width`: with fewer and fewer dice, then with none, then only totals.
pub fn markdown(outcome: &Outcome, width: usize) -> String {
    let fits = |text: &String| text.len() <= width || text::width(text) <= width;
    // With more dice than there is width, it is no use trying to show them all.
    for most in DICE_SHOWN.into_iter().skip(usize::from(outcome.record.size() > width)) {
        let working = working(outcome, Format::Markdown, most, width);
        if fits(&working) {
            return working;
        }
    }
    Some(summary(outcome, width)).filter(fits).unwrap_or_else(|| totals(outcome, width))
}

/// More bytes than this are wider than `width`, whatever letters they hold.
fn room(width: usize) -> usize {
    width.saturating_mul(3)
}

/// The label, a line for each total with at most `most` dice of each pool, and the modifiers in words. It is left
/// unfinished once it can't fit `width`.
fn working(outcome: &Outcome, format: Format, most: usize, width: usize) -> String {
    let mut writer =
        RollWriter::new(format, Some(outcome.record.lists()), 96 + 4 * outcome.record.size().min(width));
    (writer.most, writer.room) = (most, room(width));
    writer.label(outcome, if most == usize::MAX { most } else { limits::REASON });
    let mut games = outcome.games.iter();
    for (index, (roll, result)) in outcome.throw.each_roll().zip(outcome.results()).enumerate() {
        if index > 0 {
            writer.put("\n");
        }
        writer.order = roll.order;
        if let Expr::Game(call) = &roll.expr
            && let Some(game) = games.next()
        {
            writer.game(call, game, if outcome.results().len() > 1 { " · " } else { "\n" });
            continue;
        }
        writer.expr(&roll.expr);
        writer.put(" = ");
        writer.mark("**");
        writer.number(result.total);
        writer.mark("**");
        if let Some((test, verdict)) = roll.test.as_ref().zip(result.test) {
            writer.test(test, verdict);
        }
    }
    writer.lists = None;
    writer.readings(&outcome.throw.rolls);
    writer.out
}

/// A line of totals for each roll, with no dice.
fn summary(outcome: &Outcome, width: usize) -> String {
    let mut writer = RollWriter::new(Format::Markdown, None, 0);
    writer.room = room(width);
    writer.label(outcome, limits::NAME);
    let mut results = outcome.judged();
    for (index, roll) in outcome.throw.rolls.iter().enumerate() {
        writer.put(if index > 0 { "\n" } else { "" });
        writer.quoted(&text::shorten(&notation(std::slice::from_ref(roll)), limits::NAME));
        writer.put(" = **");
        for (index, (result, game)) in results.by_ref().take(roll.times).enumerate() {
            writer.put(if index > 0 { ", " } else { "" });
            writer.totals(std::slice::from_ref(result));
            if let Some(outcome) = game.and_then(|game| game.outcome.as_ref()) {
                writer.out.extend([" (", &outcome.name, ")"]);
            }
        }
        writer.put("**");
    }
    writer.readings(&outcome.throw.rolls);
    writer.out
}

/// The totals, under as much of the label and notation as there is room for.
fn totals(outcome: &Outcome, width: usize) -> String {
    let mut totals = RollWriter::new(Format::Markdown, None, 0);
    totals.totals(outcome.results());
    // Escaping can double a text's width.
    let room = (width.saturating_sub(text::width(&totals.out) + 1) / 2).min(limits::REASON);
    let mut writer = RollWriter::new(Format::Markdown, None, 0);
    if room > 1 {
        let notation = outcome.throw.notation();
        writer
            .quoted(&text::shorten(&join(outcome.throw.label().into_iter().chain([&*notation]), ": "), room));
        writer.put("\n");
    }
    writer.out + &totals.out
}

impl RollWriter<'_> {
    fn roll(&mut self, roll: &Roll) {
        let usual = roll.expr.as_game().and_then(|call| call.roll.times);
        let times = roll.times / usual.unwrap_or(1);
        if times > 1 {
            self.put(itoa::Buffer::new().format(times));
            self.put("#");
        }
        self.expr(&roll.expr);
        if let Some(test) = &roll.test {
            // The spaces keep `1d6! >= 4` from reading as the condition of the explosion.
            self.out.extend([" ", test.comparison.symbol(), " "]);
            self.expr(&test.target);
        }
        self.put(match roll.order {
            // A value alone has nothing to sort. `S sd` would read as two flags, and `3 s` as a repeat.
            _ if matches!(roll.expr, Expr::Name(..) | Expr::Number(_) | Expr::Game(_))
                && roll.test.is_none() =>
            {
                ""
            }
            Order::AsRolled => "",
            Order::Ascending => " s",
            Order::Descending => " sd",
        });
    }

    fn label(&mut self, outcome: &Outcome, most: usize) {
        // A game roll that autocomplete offered has its title for a label, and that is shown anyway.
        let game = outcome.throw.rolls.first().and_then(|roll| roll.expr.as_game());
        let is_title = |label: &str| game.is_some_and(|call| call.roll.title == label);
        if let Some(label) = outcome.throw.label().filter(|label| !is_title(label)) {
            self.mark("**");
            self.quoted(&text::shorten(label, most));
            self.mark("**");
            self.put("\n");
        }
    }

    fn target(&mut self, test: &Test) {
        self.put(match test.comparison {
            Comparison::Under => ", needing under ",
            Comparison::AtMost => ", needing at most ",
            Comparison::Exactly => ", needing exactly ",
            Comparison::Not => ", needing anything but ",
            Comparison::AtLeast => ", needing at least ",
            Comparison::Over => ", needing over ",
        });
        self.expr(&test.target);
    }

    fn test(&mut self, test: &Test, verdict: Verdict) {
        self.target(test);
        let shown = match &test.target {
            Expr::Negative(inner) | Expr::Tagged(inner, _) => matches!(**inner, Expr::Number(_)),
            target => matches!(target, Expr::Number(_) | Expr::Name(..)),
        };
        if !shown {
            self.put(" = ");
            self.number(verdict.target);
        }
        self.put(": ");
        self.mark("**");
        self.put(if verdict.passed { "success" } else { "failure" });
        self.mark("**");
        self.put(" by ");
        self.number(verdict.margin.abs());
    }

    fn totals(&mut self, results: &[Total]) {
        for (index, result) in results.iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            self.number(result.total);
            if let Some(verdict) = result.test {
                self.verdict(verdict.passed);
            }
        }
    }

    /// A last line that says in words how each different game roll, and each different pool's modifiers, were read.
    fn readings(&mut self, rolls: &[Roll]) {
        let (mut read, mut is_open) = (SmallVec::<[&Pool; 4]>::new(), false);
        let mut next = |writer: &mut Self| {
            if std::mem::replace(&mut is_open, true) {
                writer.put("; ");
            } else {
                writer.put("\n");
                writer.mark("*");
            }
        };
        for (index, roll) in rolls.iter().enumerate() {
            if let Expr::Game(call) = &roll.expr
                && !rolls.iter().take(index).any(|earlier| earlier.expr == roll.expr)
            {
                next(self);
                self.game_reading(call);
            }
            roll.each_pool(|pool| {
                if pool.has_modifiers() && !self.is_full() && !read.contains(&pool) {
                    next(self);
                    self.reading(pool, ", ");
                    read.push(pool);
                }
            });
        }
        if is_open {
            self.mark("*");
        }
    }
}

//! Everything that a member asks for in one roll command, and how it came out.

use std::fmt::{self, Display};

use serde::Serialize;
use smallvec::SmallVec;

use super::condition::Comparison;
use super::ratio::Ratio;
use super::record::Record;
use super::roll::Roller;
use super::tree::{Expr, Roll};
use super::{Dice, Error, ErrorKind, Names, NoNames, Odds, Style, TestRoll, describe, parse};
use crate::limits;
use crate::text::Markdown;

/// One or more rolls, with their repeats, tests and label. Macros are expanded and sheet values looked up.
///
/// It displays as its canonical text, which never means anything else in Fatekeeper's own style. That text can be too
/// long or look ambiguous, so keep the text that was typed in order to roll it again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Throw {
    pub(super) rolls: SmallVec<[Roll; 1]>,
    pub(super) label: Option<String>,
    pub(super) private: bool,
    pub(super) depends_on_style: bool,
}

/// A throw once it is rolled.
#[derive(Clone, Debug)]
pub struct Outcome<'a> {
    pub(super) throw: &'a Throw,
    pub(super) record: Record,
    results: SmallVec<[Total; 1]>,
    /// The last total before it was rounded.
    last: Ratio,
    /// One for each result of a game roll.
    pub(super) games: Vec<TestRoll>,
    drawn: usize,
}

/// What one roll came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Total {
    pub total: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Verdict>,
}

/// How a total fared against its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub target: i64,
    pub passed: bool,
    /// The distance from the target: positive on the side that passes.
    pub margin: i64,
}

impl Throw {
    /// Reads `text` in Fatekeeper's own style.
    ///
    /// A throw that parses without names means the same with them, so `names` need only be fetched after
    /// [`Error::is_unknown_name`].
    pub fn parse(text: &str, names: &dyn Names) -> Result<Self, Error> {
        parse::throw(text, Some(Style::Fatekeeper), names)
    }

    /// Reads `text` in a member's style. For a member who has none, the styles that can read it must agree;
    /// otherwise the error has [`Error::style_readings`].
    pub fn parse_in(text: &str, style: Option<Style>, names: &dyn Names) -> Result<Self, Error> {
        parse::throw(text, style, names)
    }

    /// Whether another style might read its text differently. If not, it is the same throw for every member.
    pub fn depends_on_style(&self) -> bool {
        self.depends_on_style
    }

    /// Whether it, or a macro that it uses, asks to be private.
    pub fn is_private(&self) -> bool {
        self.private
    }

    pub fn has_game_roll(&self) -> bool {
        self.rolls.iter().any(|roll| roll.expr.as_game().is_some())
    }

    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The canonical text without the label or the private flag, such as `6#4d6kh3`.
    pub fn notation(&self) -> String {
        describe::notation(&self.rolls)
    }

    pub fn roll(&self, dice: &mut dyn Dice) -> Result<Outcome<'_>, Error> {
        let mut roller = Roller::new(dice, &NoNames);
        let (mut results, mut last) = (SmallVec::new(), Ratio::ZERO);
        let mut games = Vec::new();
        for roll in self.each_roll() {
            if let Expr::Game(call) = &roll.expr {
                let game = roller.lending(|dice| call.roll(dice), TestRoll::drawn)?;
                results.push(Total { total: game.total, test: None });
                last = game.total.into();
                games.push(game);
                continue;
            }
            last = roller.value(&roll.expr)?;
            let total = last.total()?;
            let test = match &roll.test {
                Some(test) => Some(Verdict::of(total, test.comparison, roller.total(&test.target)?)),
                None => None,
            };
            results.push(Total { total, test });
        }
        Ok(Outcome { throw: self, record: roller.record, results, last, games, drawn: roller.drawn })
    }

    /// The exact odds of its roll; of one of them, if it is repeated. This can take a good part of a second.
    pub fn odds(&self) -> Result<Odds, Error> {
        self.odds_within(limits::dice::ODDS_WORK, limits::dice::ODDS_MEMORY)
    }

    /// As [`Self::odds`], refusing what needs more than `work` multiplications or `memory` bytes.
    pub fn odds_within(&self, work: usize, memory: usize) -> Result<Odds, Error> {
        match self.rolls.as_slice() {
            [Roll { expr: Expr::Game(call), .. }] => Odds::of_game(call, self.label(), work, memory),
            [roll] => Ok(Odds::of(roll, self.label(), work, memory)?),
            _ => Err(ErrorKind::SeveralOdds.into()),
        }
    }

    /// Adds the label of one more of its rolls.
    pub(super) fn add_label(&mut self, label: Option<String>) {
        self.label = match (self.label.take(), label) {
            (Some(earlier), Some(label)) => Some(earlier + "; " + &label),
            (earlier, label) => earlier.or(label),
        };
    }

    /// Each roll, as often as it is repeated.
    pub(super) fn each_roll(&self) -> impl Iterator<Item = &Roll> {
        self.rolls.iter().flat_map(|roll| std::iter::repeat_n(roll, roll.times))
    }
}

impl Display for Throw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.private { "p " } else { "" }, self.notation())?;
        // After a number alone, `#` would make it a repeat.
        let mark =
            if matches!(self.rolls.last(), Some(Roll { expr: Expr::Number(_), .. })) { '!' } else { '#' };
        self.label().map_or(Ok(()), |label| write!(out, " {mark} {label}"))
    }
}

impl Outcome<'_> {
    /// One for each roll and each repeat, in order.
    pub fn results(&self) -> &[Total] {
        &self.results
    }

    /// Each result and, if it is a game roll's, how that came out.
    pub fn judged(&self) -> impl Iterator<Item = (&Total, Option<&TestRoll>)> {
        let mut games = self.games.iter();
        self.throw
            .each_roll()
            .zip(&self.results)
            .map(move |(roll, result)| (result, roll.expr.as_game().and_then(|_| games.next())))
    }

    pub fn totals(&self) -> Vec<i64> {
        self.results.iter().map(|result| result.total).collect()
    }

    /// The fraction that was rounded off its last total, in thousandths. Initiative uses it to break ties.
    pub fn thousandths(&self) -> u16 {
        self.last.thousandths()
    }

    /// Dice drawn, rerolls and explosions included.
    pub fn drawn(&self) -> usize {
        self.drawn
    }

    /// The label, the working and the totals as Discord Markdown, shortened to `width`.
    ///
    /// A total is never left out, so `width` is exceeded if the totals alone are wider. They need at most 17
    /// characters each, and 1,700 in all.
    #[expect(clippy::disallowed_methods, reason = "the writer escapes labels, tags and names")]
    pub fn markdown(&self, width: usize) -> Markdown {
        Markdown::unchecked(describe::markdown(self, width))
    }

    /// The same in full, for a terminal.
    pub fn plain(&self) -> String {
        describe::plain(self)
    }
}

impl Verdict {
    fn of(total: i64, comparison: Comparison, target: i64) -> Self {
        let margin = match comparison {
            Comparison::Under | Comparison::AtMost => target - total,
            Comparison::Exactly => -(total - target).abs(),
            Comparison::Not => (total - target).abs(),
            Comparison::AtLeast | Comparison::Over => total - target,
        };
        Self { target, passed: comparison.holds(total, target), margin }
    }
}

//! Exact odds: the whole distribution of a roll, in floating point. Only a named test's can be an estimate.

mod binomial;
mod bounds;
mod budget;
mod calculator;
mod distribution;
mod fourier;
mod game;
mod hands;
mod memory;
mod outcomes;
mod pool;
mod ranked;
mod steps;
mod table;

pub use bounds::{bounds, quick_bounds};
use calculator::OddsCalculator;
pub use game::GameOdds;
pub use outcomes::Chance;
use table::sum;

use self::distribution::Distribution;
use super::condition::Comparison;
use super::ratio::Ratio;
use super::tree::Roll;
use super::{ErrorKind, describe};

/// One die's explosions are followed until less than this chance is left. All the dice that a roll may have then lose
/// under 1e-12 between them.
const CUT: f64 = 1e-17;
/// A shallower cut. If an end of the range differs between the two cuts, the range is endless on that side.
const SHALLOW_CUT: f64 = 1e-9;
/// The chance left out of each endless tail of the result.
const TAIL: f64 = 1e-13;
/// Chances below this stand only for "possible", and are reported as 0.
const NEGLIGIBLE: f64 = 1e-100;

/// The distribution of one roll's total. Every chance is within 1e-12 of the truth.
#[derive(Clone, Debug)]
pub struct Odds {
    notation: String,
    label: Option<String>,
    rows: Vec<Row>,
    least: Option<i64>,
    greatest: Option<i64>,
    mean: f64,
    deviation: f64,
    tested: bool,
    game: Option<GameOdds>,
}

/// One possible total.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub total: i64,
    pub chance: f64,
    /// The part of `chance` in which the roll's test is passed.
    pub passing: f64,
}

#[expect(clippy::cast_precision_loss, reason = "counts stay far below 2^53")]
fn real(count: usize) -> f64 {
    count as f64
}

impl Row {
    /// The total, for arithmetic and drawing.
    #[expect(clippy::cast_precision_loss, reason = "the limit on totals is far below 2^53")]
    pub fn value(&self) -> f64 {
        self.total as f64
    }
}

impl Odds {
    pub(super) fn of(
        roll: &Roll,
        label: Option<&str>,
        work: usize,
        memory: usize,
    ) -> Result<Self, ErrorKind> {
        let mut calculator = OddsCalculator::new(work, memory, CUT);
        let totals = calculator.whole(&roll.expr)?;
        let (least, greatest) = totals.ends().ok_or(ErrorKind::MissingValue)?;
        let (mut least, mut greatest) = (Some(least), Some(greatest));
        if calculator.was_cut {
            calculator.cut = SHALLOW_CUT;
            let (low, high) = calculator.whole(&roll.expr)?.ends().unzip();
            (least, greatest) = (least.filter(|_| least == low), greatest.filter(|_| greatest == high));
            calculator.cut = CUT;
        }
        let row = |&(total, chance): &(Ratio, f64)| -> Result<Row, ErrorKind> {
            Ok(Row {
                total: total.total()?,
                chance: if chance < NEGLIGIBLE { 0.0 } else { chance },
                passing: 0.0,
            })
        };
        let _rows = calculator.budget.memory.lease::<Row>(totals.rows.len())?;
        let mut rows = Vec::with_capacity(totals.rows.len());
        totals.rows.iter().try_for_each(|total| row(total).map(|row| rows.push(row)))?;
        drop(totals);
        let (mean, deviation) = moments(&rows);
        trim_tails(&mut rows, least.is_none(), greatest.is_none());
        if let Some(test) = &roll.test {
            mark_passing(&mut rows, test.comparison, &calculator.whole(&test.target)?);
        }
        Ok(Self {
            notation: describe::notation(&[Roll { times: 1, ..roll.clone() }]),
            label: label.map(String::from),
            rows,
            least: least.map(Ratio::floor),
            greatest: greatest.map(Ratio::floor),
            mean,
            deviation,
            tested: roll.test.is_some(),
            game: None,
        })
    }

    /// The roll's canonical text.
    pub fn notation(&self) -> &str {
        &self.notation
    }

    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// Every possible total in rising order, short of an endless tail. There is at least one.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Each row as a total and its chance.
    pub fn distribution(&self) -> Vec<(i64, f64)> {
        self.rows.iter().map(|row| (row.total, row.chance)).collect()
    }

    /// `None` when explosions leave no lower limit.
    pub fn least(&self) -> Option<i64> {
        self.least
    }

    /// `None` when explosions leave no upper limit.
    pub fn greatest(&self) -> Option<i64> {
        self.greatest
    }

    /// The range in words: `3 to 18`, `1 or more`.
    pub fn range(&self) -> String {
        match (self.least, self.greatest) {
            (Some(least), Some(greatest)) if least == greatest => format!("always {least}"),
            (Some(least), Some(greatest)) => format!("{least} to {greatest}"),
            (Some(least), None) => format!("{least} or more"),
            (None, Some(greatest)) => format!("{greatest} or less"),
            (None, None) => "any total".into(),
        }
    }

    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard deviation.
    pub fn deviation(&self) -> f64 {
        self.deviation
    }

    /// The least total that `share` of all rolls stay at or under: 0.5 gives the median.
    pub fn percentile(&self, share: f64) -> i64 {
        let mut so_far = 0.0;
        let reached = |row: &&Row| {
            so_far += row.chance;
            so_far >= share - 1e-12
        };
        self.rows.iter().find(reached).or(self.rows.last()).map_or(0, |row| row.total)
    }

    /// The chance of passing the roll's test, if it has one.
    pub fn chance(&self) -> Option<f64> {
        let all = |part: fn(&Row) -> f64| sum(self.rows.iter().map(part));
        self.tested.then(|| (all(|row| row.passing) / all(|row| row.chance)).min(1.0))
    }
}

/// A chance as people read it: `45%`, `16.67%`, `under 0.01%`. What isn't certain never rounds to 100%.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        share if share > 0.0 && share < 0.01 => "under 0.01%".into(),
        share if share > 99.99 && share < 100.0 => "over 99.99%".into(),
        share => format!("{}%", (share * 100.0).round() / 100.0),
    }
}

/// The mean and the standard deviation.
fn moments(rows: &[Row]) -> (f64, f64) {
    let about =
        |centre: f64, power| sum(rows.iter().map(|row| (row.value() - centre).powi(power) * row.chance));
    // A second pass, from a whole number near the mean, stops large totals magnifying the rounding in the chances.
    let near = about(0.0, 1).round();
    let mean = near + about(near, 1);
    (mean, about(mean, 2).sqrt())
}

/// Leaves out the rows at each endless end that are together too unlikely to list.
fn trim_tails(rows: &mut Vec<Row>, below: bool, above: bool) {
    if above {
        rows.truncate(rows.len() - tail(rows.iter().rev()));
    }
    if below {
        rows.drain(..tail(rows.iter()));
    }
}

/// How many rows at the start of `rows` are together too unlikely to list.
fn tail<'a>(rows: impl Iterator<Item = &'a Row>) -> usize {
    let mut so_far = 0.0;
    rows.take_while(|row| {
        so_far += row.chance;
        so_far < TAIL
    })
    .count()
}

/// Fills in the part of each row's chance that passes a test against `targets`.
fn mark_passing(rows: &mut [Row], comparison: Comparison, targets: &Distribution) {
    let all: f64 = targets.rows.iter().map(|(_, chance)| chance).sum();
    let (mut targets, mut below) = (targets.rows.iter().peekable(), 0.0);
    for row in rows {
        while let Some((_, chance)) = targets.next_if(|(target, _)| target.floor() < row.total) {
            below += chance;
        }
        let equal =
            targets.peek().filter(|(target, _)| target.floor() == row.total).map_or(0.0, |target| target.1);
        let passing = match comparison {
            Comparison::Under => all - (below + equal),
            Comparison::AtMost => all - below,
            Comparison::Exactly => equal,
            Comparison::Not => all - equal,
            Comparison::AtLeast => below + equal,
            Comparison::Over => below,
        };
        row.passing = row.chance * (passing / all).clamp(0.0, 1.0);
    }
}

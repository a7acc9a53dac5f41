//! `fatekeeper odds`: a histogram in text, JSON or a chart.

use std::fs;
use std::io::{self, Write};

use serde::Serialize;

use super::{Error, arguments, json_line};
use crate::dice::{Chance, GameOdds, Odds, Row, percent};
use crate::refusal::refusal;
use crate::views::chart;

/// Past this many totals, neighbours share a bar.
const BARS: usize = 40;
/// About how many bars there are then.
const SHARED_BARS: i64 = 20;
const LONGEST_BAR: u8 = 40;
/// The chance in each tail of a long distribution that is gathered into one bar.
const TAIL: f64 = 0.0005;

#[derive(Serialize)]
struct Summary<'a> {
    mean: f64,
    distribution: Vec<(i64, f64)>,
    notation: &'a str,
    deviation: f64,
    least: Option<i64>,
    greatest: Option<i64>,
    chance: Option<f64>,
    #[serde(flatten)]
    game: Option<OfGame<'a>>,
}

#[derive(Serialize)]
struct OfGame<'a> {
    outcomes: &'a [Chance],
    notes: &'a [Chance],
    sampled: Option<u32>,
}

pub fn run(asked: &arguments::Odds, out: &mut impl Write) -> Result<(), Error> {
    let odds = asked.expression.parse()?.odds()?;
    if let Some(path) = &asked.chart {
        let written = fs::write(path, chart::png(&odds)?);
        written.map_err(|error| refusal!("{} can't be written: {error}.", path.display()))?;
    }
    if asked.json {
        let summary = Summary {
            mean: odds.mean(),
            distribution: odds.distribution(),
            notation: odds.notation(),
            deviation: odds.deviation(),
            least: odds.least(),
            greatest: odds.greatest(),
            chance: odds.chance().or_else(|| odds.game()?.success()),
            game: odds.game().map(|game| OfGame {
                outcomes: &game.outcomes,
                notes: &game.notes,
                sampled: game.sampled,
            }),
        };
        return Ok(json_line(out, &summary)?);
    }
    writeln!(
        out,
        "{}{}",
        odds.notation(),
        odds.label().map(|label| format!(" # {label}")).unwrap_or_default()
    )?;
    if let Some(game) = odds.game() {
        writeln!(out, "{}. {}", game.title, odds.method())?;
        outcomes(game, out)?;
    }
    if !odds.game().is_some_and(GameOdds::is_judged) {
        histogram(&odds, out)?;
    }
    Ok(())
}

/// How many cells a bar has, where the longest stands for `most`.
fn cells(chance: f64, most: f64) -> usize {
    let length = chance / most * f64::from(LONGEST_BAR);
    (0..LONGEST_BAR).take_while(|&cell| f64::from(cell) + 0.5 <= length).count()
}

/// Writes the chance of success, if the roll has one.
fn success(chance: Option<f64>, out: &mut impl Write) -> io::Result<()> {
    chance.map_or(Ok(()), |chance| writeln!(out, "Chance of success: {} (the solid bars).", percent(chance)))
}

fn outcomes(game: &GameOdds, out: &mut impl Write) -> io::Result<()> {
    success(game.success(), out)?;
    let width =
        game.outcomes.iter().chain(&game.notes).map(|row| row.name.chars().count()).max().unwrap_or(0);
    for rows in [&game.outcomes, &game.notes].into_iter().filter(|rows| !rows.is_empty()) {
        writeln!(out)?;
        for row in rows {
            let bar = if row.success { "█" } else { "░" }.repeat(cells(row.chance, 1.0));
            writeln!(
                out,
                "{}",
                format!("{:width$}  {:>11}  {bar}", row.name, percent(row.chance)).trim_end()
            )?;
        }
    }
    if width > 0 && !game.is_judged() { writeln!(out) } else { Ok(()) }
}

fn histogram(odds: &Odds, out: &mut impl Write) -> io::Result<()> {
    // Adding zero turns the -0 that rounding can leave into 0.
    let [mean, deviation] =
        [odds.mean(), odds.deviation()].map(|figure| (figure * 100.0).round() / 100.0 + 0.0);
    let (median, range) = (odds.percentile(0.5), odds.range());
    writeln!(out, "Mean {mean}, median {median}, standard deviation {deviation}. Range: {range}.")?;
    success(odds.chance(), out)?;

    let bars = bars(odds);
    let width = bars.iter().map(|bar| bar.totals.len()).fold("Total".len(), usize::max);
    let tallest = bars.iter().map(|bar| bar.chance).fold(0.0, f64::max);
    let cells = |chance: f64| cells(chance, tallest);
    writeln!(out, "\n{:>width$}  {:>11}  {:>11}", "Total", "Chance", "At least")?;
    let mut below = 0.0;
    for Bar { totals, chance, passing } in &bars {
        let solid = cells(if odds.chance().is_some() { *passing } else { *chance });
        let drawn = "█".repeat(solid) + &"░".repeat(cells(*chance).saturating_sub(solid));
        let at_least = percent((1.0_f64 - below).max(*chance));
        writeln!(
            out,
            "{}",
            format!("{totals:>width$}  {:>11}  {at_least:>11}  {drawn}", percent(*chance)).trim_end()
        )?;
        below += chance;
    }
    Ok(())
}

struct Bar {
    totals: String,
    chance: f64,
    passing: f64,
}

/// A bar for each total, if they all fit. Otherwise each tail becomes one bar and, if that is still too many,
/// neighbouring totals share one.
fn bars(odds: &Odds) -> Vec<Bar> {
    let rows = odds.rows();
    let fits = |count: usize| count <= BARS;
    let is_endless = odds.least().is_none() || odds.greatest().is_none();
    let (low, high) = if fits(rows.len()) && !is_endless {
        (i64::MIN, i64::MAX)
    } else {
        (odds.percentile(TAIL), odds.percentile(1.0 - TAIL))
    };
    let between = rows.iter().filter(|row| (low..=high).contains(&row.total));
    let step = if fits(between.count()) { 1 } else { (high - low) / SHARED_BARS + 1 };
    // Counting from 1 gives 1 to 5, 6 to 10 and so on.
    let group = |row: &Row| (row.total.clamp(low, high) - 1).div_euclid(step);
    let place = |row: &Row| (group(row), step == 1 && row.total < low, step == 1 && row.total > high);
    let bar = |run: &[Row]| {
        let (first, last) = (run.first()?, run.last()?);
        let totals = if odds.greatest().is_none() && rows.last() == Some(last) {
            format!("{} or more", first.total)
        } else if odds.least().is_none() && rows.first() == Some(first) {
            format!("{} or less", last.total)
        } else if run.len() > 1 {
            format!("{} to {}", first.total, last.total)
        } else {
            first.total.to_string()
        };
        let sum = |part: fn(&Row) -> f64| run.iter().map(part).sum();
        Some(Bar { totals, chance: sum(|row| row.chance), passing: sum(|row| row.passing) })
    };
    rows.chunk_by(|one, next| place(one) == place(next)).filter_map(bar).collect()
}

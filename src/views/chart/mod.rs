//! A roll's odds as a PNG: an opaque card with large type, so that it reads on a phone in either Discord theme.

mod canvas;
mod outcomes;

use self::canvas::{Anchor, Canvas, Colour};
use crate::dice::{Odds, Row, percent};

const WIDTH: u32 = 900;
const HEIGHT: u32 = 640;
const MARGIN: f64 = 36.0;
const RIGHT: f64 = WIDTH as f64 - MARGIN;
/// The top and the foot of the bars.
const TOP: f64 = 220.0;
const FOOT: f64 = 570.0;
const SMALL_TYPE: f64 = 25.0;

const CARD: Colour = [0x1e, 0x21, 0x29];
const INK: Colour = [0xf2, 0xf4, 0xf8];
const FAINT_INK: Colour = [0xb4, 0xbb, 0xc9];
const GRID: Colour = [0x3a, 0x3f, 0x4c];
const BAR: Colour = [0x7f, 0x9c, 0xff];
/// Passing and failing differ in brightness as well as hue, for colour-blind readers.
const PASSING: Colour = [0x5f, 0xe0, 0xa5];
const FAILING: Colour = [0x64, 0x6c, 0x80];

/// With more totals than this, neighbours share a bar.
const BARS: i64 = 120;
/// With no more bars than this, each is labelled with its chance.
const LABELLED_BARS: usize = 11;
/// The chance left off each side of a wide chart, whose tails would otherwise squeeze the rest flat.
const TAIL: f64 = 2e-4;

/// Drawing failed. No roll should cause this.
#[derive(Debug, thiserror::Error)]
#[error("the chart could not be drawn: {0}")]
pub struct Error(String);

pub fn png(odds: &Odds) -> Result<Vec<u8>, Error> {
    let (canvas, height) = draw(odds).ok_or_else(|| Error("its font can't be read".into()))?;
    let picture = canvas.paint((WIDTH, height), CARD).ok_or_else(|| Error("it has no area".into()))?;
    picture.encode_png().map_err(|cause| Error(cause.to_string()))
}

/// The totals that are drawn, gathered into bars of equal width.
struct Histogram {
    /// Each has the first of its totals, and their average chance.
    bars: Vec<Row>,
    /// The distance between possible totals: 10 for `1d6*10`.
    step: i64,
    /// The distance between bars.
    stride: i64,
}

impl Histogram {
    fn of(odds: &Odds) -> Self {
        let mut rows = odds.rows();
        if rows.len() > 40 || odds.least().and(odds.greatest()).is_none() {
            // A tail is left off only where it is too low to see, so a flat distribution keeps its ends.
            let visible = rows.iter().map(|row| row.chance).fold(0.0, f64::max) / 100.0;
            let (low, high) = (odds.percentile(TAIL), odds.percentile(1.0 - TAIL));
            let drawn = |row: &Row| (low..=high).contains(&row.total) || row.chance > visible;
            let ends = rows.iter().position(drawn).zip(rows.iter().rposition(drawn));
            rows = ends.and_then(|(first, last)| rows.get(first..=last)).unwrap_or(rows);
        }
        let [first, last] = [rows.first(), rows.last()].map(|row| row.map_or(0, |row| row.total));
        let step = rows.iter().fold(0, |step, row| common_divisor(step, row.total - first)).max(1);
        let stride = step * ((last - first) / step / BARS + 1);
        let bar = |index: i64| {
            let total = first + index * stride;
            let [from, to] = [total, total + stride].map(|edge| rows.partition_point(|row| row.total < edge));
            let totals = real(stride.min(last + step - total) / step);
            let mean =
                |part: fn(&Row) -> f64| rows.iter().take(to).skip(from).map(part).sum::<f64>() / totals;
            Row { total, chance: mean(|row| row.chance), passing: mean(|row| row.passing) }
        };
        Self { bars: (0..=(last - first) / stride).map(bar).collect(), step, stride }
    }
}

fn common_divisor(one: i64, other: i64) -> i64 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}

#[expect(clippy::cast_precision_loss, reason = "the limit on totals is far below 2^53")]
fn real(number: i64) -> f64 {
    number as f64
}

/// 1, 2, 5, 10, 20, 50 and so on.
fn round_numbers() -> impl Iterator<Item = i64> {
    (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)))
}

/// The chart, and its height.
fn draw(odds: &Odds) -> Option<(Canvas, u32)> {
    let (mut canvas, judged) = (Canvas::new()?, odds.game().filter(|game| game.is_judged()));
    canvas.title(odds);
    if let Some(game) = judged {
        canvas.outcomes(game);
    } else {
        canvas.figures(odds);
        canvas.plot(&Histogram::of(odds), odds.chance().is_some());
    }
    Some((canvas, judged.map_or(HEIGHT, outcomes::height)))
}

impl Canvas {
    fn title(&mut self, odds: &Odds) {
        let notation = odds.notation().replace("<=", "≤").replace(">=", "≥");
        let room = RIGHT - MARGIN;
        let spare = (room - self.width(&notation, 42.0) - self.width(": ", 42.0) - 1.0).max(room / 4.0);
        let (label, mut x) = (self.fit(odds.label().unwrap_or_default(), 42.0, spare), MARGIN);
        let colon = if label.is_empty() { "" } else { ": " };
        // Each part is set by itself, since a label may run from right to left.
        for part in [&label, colon, &notation] {
            self.text(&self.fit(part, 42.0, RIGHT - x), (x, 70.0), 42.0, INK, Anchor::Start);
            x += self.width(part, 42.0);
        }
    }

    fn figures(&mut self, odds: &Odds) {
        let room = RIGHT - MARGIN;
        // Adding zero turns the -0 of a symmetrical roll into 0.
        let mean = (odds.mean() * 100.0).round() / 100.0 + 0.0;
        let figures = format!("Mean {mean} · Range: {}", odds.range());
        self.text(&self.fit(&figures, 30.0, room), (MARGIN, 120.0), 30.0, FAINT_INK, Anchor::Start);
        let (line, colour) = match odds.chance() {
            Some(chance) => (format!("Chance of success: {}", percent(chance)), PASSING),
            None if odds.rows().len() == 1 => return,
            None => (format!("Most rolls give {} to {}", odds.percentile(0.1), odds.percentile(0.9)), BAR),
        };
        self.text(&self.fit(&line, 30.0, room), (MARGIN, 165.0), 30.0, colour, Anchor::Start);
    }

    fn plot(&mut self, histogram: &Histogram, tested: bool) {
        let Histogram { bars, step, stride } = histogram;
        let tallest = bars.iter().map(|bar| bar.chance).fold(f64::MIN_POSITIVE, f64::max);
        let y = |chance: f64| FOOT - (FOOT - TOP) * chance / tallest;
        let labelled = bars.len() <= LABELLED_BARS;
        let left = if labelled { MARGIN } else { self.grid(tallest, y) };
        let (Some(first), Some(last)) = (bars.first(), bars.last()) else { return };
        let slot = (RIGHT - left) / real((last.total - first.total) / stride + 1);
        let x = |total: i64| left + (real(total - first.total) + real(*step) / 2.0) / real(*stride) * slot;
        let width = if slot < 8.0 { slot - 1.0 } else { (slot * 0.84).min(140.0) };
        for bar in bars.iter().filter(|bar| bar.chance > 0.0) {
            let middle = x(bar.total) + slot * (1.0 - real(*step) / real(*stride)) / 2.0;
            let top = y(bar.chance).min(FOOT - 2.0);
            self.rectangle(
                (middle - width / 2.0, top),
                width,
                FOOT - top,
                if tested { FAILING } else { BAR },
            );
            let passing = (FOOT - top) * bar.passing / bar.chance;
            self.rectangle((middle - width / 2.0, FOOT - passing), width, passing, PASSING);
            let share = bar.chance * 100.0;
            if labelled && share >= 0.05 {
                let crowded = share >= 10.0 && bars.len() > 8;
                let label =
                    format!("{}%", if crowded { share.round() } else { (share * 10.0).round() / 10.0 });
                self.text(&label, (middle, top - 10.0), SMALL_TYPE, INK, Anchor::Middle);
            }
        }
        self.rectangle((left, FOOT), RIGHT - left, 2.0, FAINT_INK);

        let widest = [first, last].map(|bar| self.width(&bar.total.to_string(), SMALL_TYPE));
        let room = widest[0].max(widest[1]) + 24.0;
        let apart = |every: &i64| real(*every) / real(*stride) * slot >= room;
        let every = round_numbers().map(|round| round.saturating_mul(*step)).find(apart).unwrap_or(*stride);
        // Ticks fall on possible totals, and on round ones where they can.
        let ticks = (0..)
            .map(|index| first.total + (first.total % step - first.total).rem_euclid(every) + index * every);
        for total in ticks.take_while(|total| *total < last.total + stride) {
            let half = self.width(&total.to_string(), SMALL_TYPE) / 2.0 + 8.0;
            self.rectangle((x(total) - 1.0, FOOT), 2.0, 9.0, FAINT_INK);
            let middle = x(total).clamp(half, f64::from(WIDTH) - half);
            self.text(&total.to_string(), (middle, FOOT + 38.0), SMALL_TYPE, INK, Anchor::Middle);
        }
    }

    /// Draws lines at round percentages, and returns where their labels end.
    fn grid(&mut self, tallest: f64, y: impl Fn(f64) -> f64) -> f64 {
        /// Steps are counted in this many parts of one per cent.
        const PARTS: f64 = 1e15;
        let step =
            round_numbers().map(real).find(|step| tallest * 100.0 * PARTS / step < 5.0).unwrap_or(PARTS);
        let shares =
            (1..5).map(|line| f64::from(line) * step / PARTS).filter(|share| *share <= tallest * 100.01);
        let lines: Vec<_> = shares.map(|share| (format!("{share}%"), y(share / 100.0))).collect();
        let left =
            MARGIN + 12.0 + lines.iter().map(|(label, _)| self.width(label, SMALL_TYPE)).fold(0.0, f64::max);
        for (label, y) in lines {
            self.rectangle((left, y - 1.0), RIGHT - left, 2.0, GRID);
            self.text(&label, (left - 12.0, y + 9.0), SMALL_TYPE, FAINT_INK, Anchor::End);
        }
        left
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Glossary, NoNames, Throw};

    fn odds(text: &str) -> Odds {
        Throw::parse(text, &NoNames).unwrap().odds().unwrap()
    }

    /// The chart's lines of text, and how many rectangles it has of each of these colours.
    fn drawn<const N: usize>(odds: &Odds, colours: [Colour; N]) -> (Vec<String>, [usize; N]) {
        let (mut lines, mut counts) = (Vec::new(), [0; N]);
        for (mark, colour) in draw(odds).unwrap().0.marks {
            match (mark, colours.iter().position(|other| *other == colour)) {
                (canvas::Mark::Text { words, .. }, _) => lines.push(words),
                (canvas::Mark::Rectangle(_), Some(nth)) => counts[nth] += 1,
                (canvas::Mark::Rectangle(_), None) => {}
            }
        }
        (lines, counts)
    }

    #[test]
    fn the_passing_totals_stand_out() {
        let (lines, bars) = drawn(&odds("1d20 >= 15"), [PASSING]);
        assert_eq!(bars, [6]);
        assert!(lines.contains(&"Chance of success: 30%".into()));
    }

    #[test]
    fn a_game_roll_has_a_bar_for_each_outcome() {
        let odds = Throw::parse("blades 2", &Glossary::default()).unwrap().odds().unwrap();
        let (lines, bars) = drawn(&odds, [PASSING, outcomes::FAILURE]);
        assert_eq!(bars, [3, 1]);
        assert!(
            ["Partial success", "44.44%", "Chance of success: 75%"]
                .iter()
                .all(|&line| lines.contains(&line.into()))
        );
        assert!(png(&odds).is_ok());
    }

    #[test]
    fn a_label_keeps_the_letters_that_the_font_has() {
        assert_eq!(drawn(&odds("1d6 # <a>&\u{FFFF}"), []).0[..3], ["<a>&", ":", "1d6"]);
        assert!(png(&odds("1d6 # \u{FFFE}\u{FFFF}\u{1}🎲 שלום")).is_ok());
    }

    #[test]
    fn bars_skip_impossible_totals_and_stay_level_when_shared() {
        let tens = Histogram::of(&odds("1d6*10"));
        assert_eq!(tens.bars.iter().map(|bar| bar.total).collect::<Vec<_>>(), [10, 20, 30, 40, 50, 60]);
        let shared = Histogram::of(&odds("1d1001"));
        assert_eq!((shared.bars.len(), shared.stride), (112, 9));
        assert!(shared.bars.iter().all(|bar| (bar.chance * 1001.0 - 1.0).abs() < 1e-9));
    }

    #[test]
    fn a_chart_is_a_png_with_its_title_drawn() {
        let picture = tiny_skia::Pixmap::decode_png(&png(&odds("-999999999999")).unwrap()).unwrap();
        assert_eq!((picture.width(), picture.height()), (WIDTH, HEIGHT));
        let mut title = picture.pixels().iter().take(80 * WIDTH as usize);
        assert!(title.any(|pixel| pixel.red() > 200));
    }
}

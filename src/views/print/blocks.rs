//! Sets one section as rows of a given width.

use super::marks::{ACCENT, BODY, HEADING, LABEL, PrintedRow, RULE, TINT, TextStyle};
use super::typeface::Fonts;
use crate::rules::{Body, Section};

const LEADING: f32 = 12.5;
/// From the top of a line to its baseline.
const ASCENT: f32 = 9.4;
/// Above and below a cell's text.
const PADDING: f32 = 2.0;
/// Left and right of a cell's text.
const INSET: f32 = 4.0;
const HAIRLINE: f32 = 0.5;
/// The usual width of labels, so that the values of different sections line up.
const LABELS: f32 = 70.0;
/// A longer text may break between columns, this many lines at a time.
const LINES_TOGETHER: usize = 3;
/// A fact with more characters is prose, which reads better across the page.
const PROSE: usize = 320;

pub struct Block {
    /// The title, with a grid's headings.
    pub head: PrintedRow,
    /// The same again, for the top of another column.
    pub continued: PrintedRow,
    pub rows: Vec<PrintedRow>,
}

/// Whether a section suits a column of this width.
pub fn fits(section: &Section, fonts: &Fonts, width: f32) -> bool {
    match &section.body {
        Body::Facts(facts) => facts.iter().all(|(_, value)| value.chars().count() <= PROSE),
        Body::List(_) => true,
        Body::Grid(rows) => natural_widths(rows, fonts).iter().sum::<f32>() <= width,
    }
}

pub fn set(section: &Section, fonts: &Fonts, width: f32) -> Block {
    let setter = Setter { fonts, width };
    let (headings, rows) = match &section.body {
        Body::Facts(facts) => (Vec::new(), setter.facts(facts)),
        Body::List(items) => (Vec::new(), setter.list(items)),
        Body::Grid(rows) => setter.grid(rows),
    };
    let head = |suffix| {
        let mut head = setter.title(&section.title, suffix);
        headings.iter().take(1).for_each(|headings| head.append(0.0, headings));
        head
    };
    Block { head: head(""), continued: head(" (continued)"), rows }
}

/// Lines to write on, if a few fit in this height.
pub fn notes(fonts: &Fonts, width: f32, height: f32) -> Option<PrintedRow> {
    let (spacing, mut notes) = (20.0, Setter { fonts, width }.title("Notes", ""));
    while notes.height + spacing <= height {
        notes.height += spacing;
        notes.bar([0.0, notes.height - HAIRLINE], [width, HAIRLINE], RULE);
    }
    (notes.height > 3.0 * spacing).then_some(notes)
}

struct Setter<'f> {
    fonts: &'f Fonts,
    width: f32,
}

/// Wrapped text, and where it stands in its row.
struct Cell {
    x: f32,
    /// The width that it is centred in, if it is.
    centred: Option<f32>,
    style: TextStyle,
    lines: Vec<String>,
}

impl Setter<'_> {
    fn title(&self, title: &str, suffix: &str) -> PrintedRow {
        let mut row = PrintedRow { height: 15.0, marks: Vec::new() };
        let room = self.width - self.fonts.width(HEADING, suffix);
        row.text([0.0, 10.0], self.fonts.clip(HEADING, &title.to_uppercase(), room) + suffix, HEADING);
        row.bar([0.0, 14.0], [self.width, 1.0], ACCENT);
        row
    }

    fn cell(&self, words: &str, style: TextStyle, x: f32, width: f32) -> Cell {
        // The slack keeps rounding from wrapping a cell that was measured to fit.
        Cell { x, centred: None, style, lines: self.fonts.wrap(style, words, width + 0.01) }
    }

    /// Cells side by side with a rule beneath, as one row or, when they are tall, several.
    fn ruled(&self, cells: &[Cell]) -> Vec<PrintedRow> {
        let lines = cells.iter().map(|cell| cell.lines.len()).max().unwrap_or(0).max(1);
        let mut rows = Vec::new();
        let mut row = PrintedRow { height: PADDING, marks: Vec::new() };
        for index in 0..lines {
            if index > 0 && index % LINES_TOGETHER == 0 && index + 1 < lines {
                rows.push(std::mem::take(&mut row));
            }
            for (cell, line) in cells.iter().filter_map(|cell| Some((cell, cell.lines.get(index)?))) {
                let slack = cell.centred.map_or(0.0, |width| width - self.fonts.width(cell.style, line));
                row.text([cell.x + slack / 2.0, row.height + ASCENT], line, cell.style);
            }
            row.height += LEADING;
        }
        row.height += PADDING;
        row.bar([0.0, row.height - HAIRLINE], [self.width, HAIRLINE], RULE);
        rows.push(row);
        rows
    }

    fn facts(&self, facts: &[(String, String)]) -> Vec<PrintedRow> {
        let widest = facts.iter().map(|(label, _)| self.fonts.width(LABEL, label)).fold(0.0, f32::max);
        let labels = widest.max(LABELS).min(self.width * 0.42).min(2.0 * LABELS);
        let rows = facts.iter().flat_map(|(label, value)| {
            let indent = if label.is_empty() { 0.0 } else { labels + 2.0 * INSET };
            self.ruled(&[
                self.cell(label, LABEL, 0.0, labels),
                self.cell(value, BODY, indent, self.width - indent),
            ])
        });
        rows.collect()
    }

    /// Short items go two to a row.
    fn list(&self, items: &[String]) -> Vec<PrintedRow> {
        let (half, indent) = (self.width / 2.0, 9.0);
        let paired = items.iter().all(|item| self.fonts.width(BODY, item) <= half - indent - INSET);
        let entry = |(item, x): (&String, f32)| {
            [self.cell("•", HEADING, x, indent), self.cell(item, BODY, x + indent, self.width - x - indent)]
        };
        let rows = items.chunks(if paired { 2 } else { 1 });
        rows.flat_map(|row| self.ruled(&row.iter().zip([0.0, half]).flat_map(entry).collect::<Vec<_>>()))
            .collect()
    }

    /// The headings, and the other rows.
    fn grid(&self, rows: &[Vec<String>]) -> (Vec<PrintedRow>, Vec<PrintedRow>) {
        let columns = columns(rows, self.fonts, self.width);
        let set = |row: &Vec<String>, style| {
            let cells = row.iter().zip(&columns).map(|(words, column)| {
                let width = column.width - 2.0 * INSET;
                Cell {
                    centred: column.figures.then_some(width),
                    ..self.cell(words, style, column.x + INSET, width)
                }
            });
            let mut rows = self.ruled(&cells.collect::<Vec<_>>());
            for row in &mut rows {
                for x in columns.iter().map(|column| column.x).chain([self.width - HAIRLINE]) {
                    row.bar([x, 0.0], [HAIRLINE, row.height], RULE);
                }
            }
            rows
        };
        let tinted = |row: PrintedRow| {
            let mut tinted = PrintedRow::default();
            tinted.bar([0.0, 0.0], [self.width, row.height], TINT);
            tinted.append(0.0, &row);
            tinted
        };
        let headings = rows.iter().take(1).flat_map(|row| set(row, LABEL)).map(tinted);
        (headings.collect(), rows.iter().skip(1).flat_map(|row| set(row, BODY)).collect())
    }
}

struct Column {
    x: f32,
    width: f32,
    /// Its cells are numbers or the like, and are centred.
    figures: bool,
}

/// What each column needs for no cell to wrap.
fn natural_widths(rows: &[Vec<String>], fonts: &Fonts) -> Vec<f32> {
    let mut widths = vec![0.0_f32; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (index, row) in rows.iter().enumerate() {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = width.max(fonts.width(if index == 0 { LABEL } else { BODY }, cell) + 2.0 * INSET);
        }
    }
    widths
}

/// Spare room widens the narrowest columns first, and a shortage narrows the widest.
fn columns(rows: &[Vec<String>], fonts: &Fonts, total: f32) -> Vec<Column> {
    let natural = natural_widths(rows, fonts);
    let roomy = natural.iter().sum::<f32>() <= total;
    let widths = |level: f32| {
        natural.iter().map(move |&width| if roomy { width.max(level) } else { width.min(level) })
    };
    let (mut low, mut high) = (0.0, total);
    while high - low > 0.001 {
        let level = f32::midpoint(low, high);
        *(if widths(level).sum::<f32>() > total { &mut high } else { &mut low }) = level;
    }
    let is_figure =
        |cell: &String| cell.chars().count() <= 8 && cell.chars().filter(|c| c.is_alphabetic()).count() < 2;
    let mut x = 0.0;
    let columns = widths(low).enumerate().map(|(index, width)| {
        x += width;
        Column {
            x: x - width,
            width,
            figures: rows.iter().skip(1).filter_map(|row| row.get(index)).all(is_figure),
        }
    });
    columns.collect()
}

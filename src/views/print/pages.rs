//! Flows a sheet's sections onto pages: narrow ones in two balanced columns, wide ones across the page.

use super::Printable;
use super::blocks::{self, Block};
use super::marks::{ACCENT, FOOTER, INK, LABEL, PrintedRow, RULE, SUBTITLE, TextStyle};
use super::typeface::{Fonts, Weight};
use crate::text;

/// A4.
pub const PAGE: [f32; 2] = [595.28, 841.89];
pub const MARGIN: f32 = 42.0;
const WIDTH: f32 = PAGE[0] - 2.0 * MARGIN;
const GUTTER: f32 = 20.0;
const COLUMN: f32 = (WIDTH - GUTTER) / 2.0;
/// Where the sections end, above the footer.
const BOTTOM: f32 = PAGE[1] - 58.0;
/// Between sections.
const GAP: f32 = 13.0;
/// A section up to this tall is never split.
const SHORT: f32 = 220.0;

/// Each page, as one row from its top left corner.
pub fn lay_out(sheet: &Printable, fonts: &Fonts) -> Vec<PrintedRow> {
    let mut flow = Flow { full: Vec::new(), page: title(sheet, fonts), fresh: running_head(sheet, fonts) };
    let sections: Vec<_> =
        sheet.filled_sections().map(|one| (one, blocks::fits(one, fonts, COLUMN))).collect();
    for run in sections.chunk_by(|one, other| one.1 == other.1) {
        let set =
            |width| run.iter().map(|(section, _)| blocks::set(section, fonts, width)).collect::<Vec<_>>();
        let narrow = run.iter().all(|(_, fits)| *fits).then(|| set(COLUMN));
        // One short section would leave the other column empty.
        match narrow.filter(|blocks| blocks.len() > 1 || blocks.iter().any(|block| height(block) > SHORT)) {
            Some(blocks) => flow.pour(&blocks, &[MARGIN, MARGIN + COLUMN + GUTTER]),
            None => flow.pour(&set(WIDTH), &[MARGIN]),
        }
    }
    let top = flow.page.height + GAP;
    if let Some(notes) = blocks::notes(fonts, WIDTH, BOTTOM - top) {
        flow.page.overlay([MARGIN, top], &notes);
    }
    let mut pages = flow.full;
    pages.push(flow.page);
    let count = pages.len();
    for (page, number) in pages.iter_mut().zip(1..) {
        page.accent_with(sheet.accent.unwrap_or(ACCENT));
        let (number, baseline) = (format!("Page {number} of {count}"), BOTTOM + 24.0);
        page.bar([MARGIN, baseline - 11.0], [WIDTH, 0.5], RULE);
        page.text([MARGIN, baseline], fonts.clip(FOOTER, &sheet.footer, WIDTH - 70.0), FOOTER);
        page.text([MARGIN + WIDTH - fonts.width(FOOTER, &number), baseline], number, FOOTER);
    }
    pages
}

fn title(sheet: &Printable, fonts: &Fonts) -> PrintedRow {
    let name = text::one_line(&sheet.name);
    // The serif has fewer alphabets.
    let weight = if fonts.covers(Weight::Display, &name) { Weight::Display } else { Weight::Bold };
    let per_point = fonts.width(TextStyle { weight, size: 1.0, colour: INK }, &name);
    let style = TextStyle { weight, size: ((WIDTH - 1.0) / per_point).clamp(18.0, 28.0), colour: INK };
    let mut page = PrintedRow { height: MARGIN, marks: Vec::new() };
    for (words, style) in [(&name, style), (&sheet.subtitle, SUBTITLE)] {
        for line in fonts.wrap(style, words, WIDTH).into_iter().take(4) {
            page.text([MARGIN, page.height + style.size * 0.9], line, style);
            page.height += style.size * 1.25;
        }
    }
    page.bar([MARGIN, page.height + 5.0], [WIDTH, 2.2], ACCENT);
    page.bar([MARGIN, page.height + 8.7], [WIDTH, 0.5], ACCENT);
    page.height += 10.0;
    page
}

/// The top of every page after the first.
fn running_head(sheet: &Printable, fonts: &Fonts) -> PrintedRow {
    let mut page = PrintedRow { height: MARGIN + 12.0, marks: Vec::new() };
    page.text([MARGIN, MARGIN + 6.0], fonts.clip(LABEL, &sheet.name, WIDTH), LABEL);
    page.bar([MARGIN, MARGIN + 11.0], [WIDTH, 0.5], RULE);
    page
}

fn height(block: &Block) -> f32 {
    block.head.height + block.rows.iter().map(|row| row.height).sum::<f32>()
}

struct Flow {
    full: Vec<PrintedRow>,
    page: PrintedRow,
    fresh: PrintedRow,
}

/// The blocks that are still to be placed, and how many rows of the first have been.
#[derive(Clone, Copy)]
struct Rest<'b> {
    blocks: &'b [Block],
    placed: usize,
}

impl Flow {
    /// Places `blocks` in columns that start at each of `lefts`.
    fn pour(&mut self, blocks: &[Block], lefts: &[f32]) {
        let mut rest = Rest { blocks, placed: 0 };
        loop {
            let (top, room) = (self.page.height, BOTTOM - self.page.height);
            // The shortest columns that hold everything are the best balanced.
            let holds_all = |&depth: &f32| {
                let mut trial = rest;
                for _ in lefts {
                    trial.take(depth, &mut |_, _| {});
                }
                trial.blocks.is_empty()
            };
            let depths = std::iter::successors(Some(GAP), |depth| Some(depth + 4.0));
            let depth = depths.take_while(|&depth| depth < room).find(holds_all).unwrap_or(room);
            for &left in lefts {
                rest.take(depth, &mut |y, row| {
                    self.page.overlay([left, top + y], row);
                    self.page.height = self.page.height.max(top + y + row.height);
                });
            }
            if rest.blocks.is_empty() {
                return;
            }
            // Every block can start on a fresh page, as a row is a few lines at most.
            self.full.push(std::mem::replace(&mut self.page, self.fresh.clone()));
        }
    }
}

impl Rest<'_> {
    /// Takes as much as fits in one column, giving `place` each row and its distance from the top.
    fn take(&mut self, depth: f32, place: &mut dyn FnMut(f32, &PrintedRow)) {
        let mut y = 0.0;
        while let Some((block, later)) = self.blocks.split_first() {
            let head = if self.placed == 0 { &block.head } else { &block.continued };
            let rows = block.rows.get(self.placed..).unwrap_or_default();
            let mut end = y + GAP + head.height;
            let fitting = rows.iter().take_while(|row| {
                end += row.height;
                end <= depth
            });
            let count = match fitting.count() {
                all if all == rows.len() => all,
                // Neither part of a split section is a single row.
                some => Some(some.min(rows.len().saturating_sub(2))).filter(|&some| some > 1).unwrap_or(0),
            };
            let whole = count == rows.len();
            if !whole && (count == 0 || height(block) <= SHORT) {
                return;
            }
            y += GAP;
            for row in std::iter::once(head).chain(rows.iter().take(count)) {
                place(y, row);
                y += row.height;
            }
            if !whole {
                self.placed += count;
                return;
            }
            *self = Self { blocks: later, placed: 0 };
        }
    }
}

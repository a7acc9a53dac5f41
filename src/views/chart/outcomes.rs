//! A game roll's outcomes, each with a bar under its name. Its notes follow in another colour.

use super::{Anchor, BAR, Canvas, Colour, FAINT_INK, GRID, INK, MARGIN, PASSING, RIGHT};
use crate::dice::{Chance, GameOdds, percent};

const ROW: f64 = 76.0;
const THICKNESS: f64 = 22.0;
const TYPE: f64 = 30.0;
/// Between the outcomes and the notes.
const GAP: f64 = 30.0;
/// Bright enough to stand out from the rest of its bar.
pub const FAILURE: Colour = [0x8d, 0x96, 0xab];
const NOTE: Colour = [0xf2, 0xc1, 0x5f];

/// Where the first row starts.
fn top(game: &GameOdds) -> f64 {
    if game.success().is_some() { 195.0 } else { 150.0 }
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it is a sum of a few whole numbers"
)]
pub fn height(game: &GameOdds) -> u32 {
    let rows = game.outcomes.iter().chain(&game.notes).map(|_| ROW).sum::<f64>();
    (top(game) + rows + if game.notes.is_empty() { 0.0 } else { GAP } + MARGIN - 10.0) as u32
}

impl Canvas {
    pub(super) fn outcomes(&mut self, game: &GameOdds) {
        self.text(
            &self.fit(game.title, TYPE, RIGHT - MARGIN),
            (MARGIN, 120.0),
            TYPE,
            FAINT_INK,
            Anchor::Start,
        );
        if let Some(chance) = game.success() {
            self.text(
                &format!("Chance of success: {}", percent(chance)),
                (MARGIN, 165.0),
                TYPE,
                PASSING,
                Anchor::Start,
            );
        }
        let (mut top, other) = (top(game), if game.success().is_some() { FAILURE } else { BAR });
        for outcome in &game.outcomes {
            self.row(outcome, top, if outcome.success { PASSING } else { other });
            top += ROW;
        }
        for note in &game.notes {
            self.row(note, top + GAP, NOTE);
            top += ROW;
        }
    }

    /// A full bar is a certainty.
    fn row(&mut self, row: &Chance, top: f64, fill: Colour) {
        let (chance, length) = (percent(row.chance), RIGHT - MARGIN);
        let name = self.fit(&row.name, TYPE, length - self.width(&chance, TYPE) - 24.0);
        self.text(&name, (MARGIN, top + TYPE), TYPE, INK, Anchor::Start);
        self.text(&chance, (RIGHT, top + TYPE), TYPE, INK, Anchor::End);
        let corner = (MARGIN, top + TYPE + 12.0);
        self.rectangle(corner, length, THICKNESS, GRID);
        self.rectangle(corner, (length * row.chance).max(3.0), THICKNESS, fill);
    }
}

//! A game roll's outcomes, each with a bar under its name. Its notes follow in another colour.

use super::{BAR, Canvas, FAILING, FAINT_INK, GRID, INK, MARGIN, PASSING, RIGHT};
use crate::dice::{Chance, GameOdds, percent};

const TOP: f64 = 150.0;
const ROW: f64 = 76.0;
const THICKNESS: f64 = 22.0;
const TYPE: f64 = 30.0;
/// Between the outcomes and the notes.
const GAP: f64 = 30.0;
const NOTE: &str = "#f2c15f";

pub fn height(game: &GameOdds) -> f64 {
    let rows = game.outcomes.iter().chain(&game.notes).map(|_| ROW).sum::<f64>();
    TOP + rows + if game.notes.is_empty() { 0.0 } else { GAP } + MARGIN - 10.0
}

impl Canvas {
    pub(super) fn outcomes(&mut self, game: &GameOdds) {
        let success = game.success().map(|chance| format!("Chance of success: {}", percent(chance)));
        let success = success.unwrap_or_default();
        let room = RIGHT - MARGIN - self.width(&success, TYPE) - 24.0;
        self.text(&self.fit(game.title, TYPE, room), (MARGIN, 120.0), TYPE, FAINT_INK, "start");
        self.text(&success, (RIGHT, 120.0), TYPE, PASSING, "end");
        let can_succeed = game.outcomes.iter().any(|outcome| outcome.success);
        let mut top = TOP;
        for outcome in &game.outcomes {
            let other = if can_succeed { FAILING } else { BAR };
            self.row(outcome, top, if outcome.success { PASSING } else { other });
            top += ROW;
        }
        for note in &game.notes {
            self.row(note, top + GAP, NOTE);
            top += ROW;
        }
    }

    /// A full bar is a certainty.
    fn row(&mut self, row: &Chance, top: f64, fill: &str) {
        let (chance, length) = (percent(row.chance), RIGHT - MARGIN);
        let name = self.fit(&row.name, TYPE, length - self.width(&chance, TYPE) - 24.0);
        self.text(&name, (MARGIN, top + TYPE), TYPE, INK, "start");
        self.text(&chance, (RIGHT, top + TYPE), TYPE, INK, "end");
        let corner = (MARGIN, top + TYPE + 12.0);
        self.rectangle(corner, length, THICKNESS, GRID);
        self.rectangle(corner, (length * row.chance).max(3.0), THICKNESS, fill);
    }
}

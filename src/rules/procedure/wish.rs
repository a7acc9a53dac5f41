//! Characters that the dice make whole, to a GM's wishes.

use itertools::join;

use super::{Controller, Steps, Stop, Turn};
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Created, Game, Start, procedure};

/// A wish that this many characters don't meet is taken to be impossible.
const TRIES: usize = 3_000;

/// Rolls characters until one is all that was wished for, so that it breaks no rule to get there.
pub fn wished_for(
    game: &dyn Game,
    start: &Start,
    wishes: &[String],
    dice: &mut dyn Dice,
) -> Result<Created, Refusal> {
    for _ in 0..TRIES {
        let turn = Turn { controller: Controller::Npc { wishes: wishes.into() }, ..Turn::default() };
        let progress = procedure::run(Steps::automatic(), turn, dice, |t| game.create(t, start));
        match progress.outcome {
            Ok(created) if progress.unmet.is_empty() => return Ok(created),
            Err(Stop::Refused(refusal)) if wishes.is_empty() => return Err(refusal),
            _ => {}
        }
    }
    refuse!(
        "The rules make no new character that is {}. Ask for less, then use /gm career or /gm set.",
        join(wishes, " and ")
    )
}

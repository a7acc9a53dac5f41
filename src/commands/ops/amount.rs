//! How far to move a track: a number, dice, or dice that turn on a test of it.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::track;
use crate::dice::{Dice, Formula, Names, NoNames, Rolled};
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Actor, Check, Counter, TestResult, TrackId, read_number};
use crate::store::access::Viewer;
use crate::store::characters::Character;

/// How far a member wants a track moved.
pub enum Amount {
    By(i64),
    To(i64),
    Dice(Formula),
    /// What is lost, or with a sign of 1 gained, if a test of the track succeeds and if it fails.
    Tested(Box<[Formula; 2]>, i64),
}

impl Amount {
    /// Reads `2`, `-1d6` or `=5`. For a track that has a test, `1/1d6` is what a success and a failure lose.
    fn read(typed: &str, has_test: bool) -> Result<Self, Refusal> {
        let typed = typed.trim();
        if let Some(number) = typed.strip_prefix('=') {
            return read_number("What a track is set to", number, 0..=limits::FIGURE).map(Self::To);
        }
        if let Some((success, failure)) = typed.split_once('/').filter(|_| has_test) {
            let sign = if typed.starts_with('+') { 1 } else { -1 };
            let read = |part: &str| part.trim().trim_start_matches(['+', '-']).parse::<Formula>();
            return Ok(Self::Tested(Box::new([read(success)?, read(failure)?]), sign));
        }
        let formula: Formula = typed.trim_start_matches('+').parse()?;
        match formula.as_number() {
            Some(0) => {
                Err(refusal!("An amount of 0 changes nothing. Write +2, -1d6, or =0 to set the track."))
            }
            Some(number) => Ok(Self::By(number)),
            None => Ok(Self::Dice(formula)),
        }
    }
}

/// What the dice made of an amount.
#[derive(Default)]
pub(super) struct Drawn {
    pub tested: Option<TestResult>,
    pub rolled: Option<Rolled>,
}

impl Amount {
    /// For a track that stands at `value`.
    pub(super) fn draw(
        &self,
        actor: Option<&Actor>,
        (name, value): (&str, i64),
        dice: &mut dyn Dice,
    ) -> Result<Drawn, Refusal> {
        let (formula, tested) = match (self, actor) {
            (Self::By(_) | Self::To(_), _) => return Ok(Drawn::default()),
            (Self::Dice(formula), _) => (formula, None),
            (Self::Tested(..), None) => refuse!("Only a character can test {name}. Give a plain amount."),
            (Self::Tested(both, _), Some(actor)) => {
                let result = actor
                    .sheet()
                    .check(&Check { stat: name, score: Some(value), ..Check::default() }, dice)?;
                let [success, failure] = &**both;
                (if result.passed() == Some(true) { success } else { failure }, Some(result))
            }
        };
        let rolled = formula.roll(dice, actor.map_or(&NoNames as &dyn Names, |actor| actor))?;
        Ok(Drawn { tested, rolled: Some(rolled) })
    }

    /// The change as it was asked for, where that says nothing of where the track stood.
    pub(super) fn nominal(&self, drawn: Option<&Drawn>) -> Option<i64> {
        match self {
            Self::By(by) => Some(*by),
            Self::Dice(_) => drawn?.rolled.as_ref().map(Rolled::total),
            Self::To(_) | Self::Tested(..) => None,
        }
    }
}

/// The `amount` option, for these tracks.
pub fn given(ctx: &Context, viewer: &Viewer, tracks: &[(Character, Counter)]) -> Result<Amount> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let has_test = |(_, counter): &(Character, Counter)| {
        let declared = rulebook.game.common().tracks.get(&counter.name);
        matches!(counter.id, TrackId::Declared(..)) && declared.is_some_and(|rule| rule.test.is_some())
    };
    Ok(Amount::read(&ctx.args.require(&track::AMOUNT)?, tracks.iter().all(has_test))?)
}

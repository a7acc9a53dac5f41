//! The last guard on house rules: making some characters with them.

use super::{Problem, Report};
use crate::dice::Fair;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::procedure::{Steps, Stop, Turn, run};
use crate::rules::{FateMode, Game, Method, Options, Start};

const CHARACTERS: u64 = 36;

pub fn rehearse(game: &dyn Game) -> Result<(), Vec<Problem>> {
    let mut report = Report::default();
    if let Err(refusal) = (0..CHARACTERS).try_for_each(|seed| make_one(game, &mut Fair::seeded(seed, 0))) {
        report.add(&[], format_args!("A trial character could not be made with these rules. {refusal}"));
    }
    report.finish()
}

fn make_one(game: &dyn Game, dice: &mut Fair) -> Result<(), Refusal> {
    let options = Options::default();
    let start = Start { method: Method::Rolled, options: &options, fate: FateMode::Open };
    let created = match run(Steps::automatic(), Turn::default(), dice, |t| game.create(t, &start)).outcome {
        Ok(created) => created,
        Err(Stop::Refused(refusal)) => return Err(refusal),
        Err(Stop::Waiting(question)) => refuse!("The dice found no answer to \"{}\".", question.title),
        Err(Stop::Declined(_)) => refuse!("The dice gave it up."),
    };
    for (index, posting) in created.postings.iter().enumerate() {
        let so_far = created.postings.iter().take(index + 1).filter(|other| other.track == posting.track);
        let balance = so_far.fold(0, |balance: i64, other| balance.saturating_add(other.amount));
        if !(0..=limits::AMOUNT).contains(&balance) {
            refuse!("It would have {}.", game.terms().amount(posting.track, balance));
        }
    }
    let actor = created.actor(game, &options)?;
    actor.initiative(dice)?;
    actor.sheet().secret_fate().roll(dice, &actor)?;
    Ok(())
}

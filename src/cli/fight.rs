//! `fatekeeper fight`.

use std::io::Write;

use itertools::join;

use super::arguments::Fight;
use super::{Error, json_line};
use crate::dice::{Dice, percent};
use crate::refusal::Refusal;
use crate::rules::fight::quick_forecast;
use crate::text;

pub fn run(asked: &Fight, out: &mut impl Write) -> Result<(), Error> {
    let game = asked.system.built_in().map_err(|problems| Refusal(join(problems, " ")))?;
    let seed = asked.seeding.dice().roll(u32::MAX).into();
    let forecast = quick_forecast(&*game, asked.party, &asked.foes, asked.times, seed)?;
    let chances = forecast.chances();
    if asked.json {
        return Ok(json_line(out, &chances)?);
    }
    writeln!(
        out,
        "The party wins {} of {}.",
        percent(chances.party_wins),
        text::plural(forecast.fights, "fight")
    )?;
    writeln!(out, "Someone takes a fatal wound in {}.", percent(chances.any_death))?;
    Ok(writeln!(out, "A fight lasts about {:.1} rounds.", chances.rounds)?)
}

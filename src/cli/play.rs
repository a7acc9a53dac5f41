//! Opening the practice table.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use tracing::level_filters::LevelFilter;

use super::arguments::Play;
use super::settings::Settings;
use super::{Error, log};
use crate::commands::{App, Clock, DiceSource, Quota, Setup};
use crate::store::Location;
use crate::terminal::{self, Screen, Session};
use crate::time::Time;

/// The start of 2000, where the clock stands for a seeded script so that its dates repeat with its dice.
const SCRIPT_TIME: Time = Time(946_684_800);

pub fn run(play: Play, out: &mut impl Write) -> Result<(), Error> {
    // `.env` belongs to the real bot, and is not read.
    log::start(&Settings::default(), LevelFilter::WARN)?;
    let at_keyboard = io::stdin().is_terminal();
    let repeats = !at_keyboard && play.seeding.seed.is_some() && play.keep.is_none();
    let app = App::open(Setup {
        database: play.keep.map_or(Location::Memory, Location::File),
        dice: play.seeding.seed.map_or_else(DiceSource::os, DiceSource::seeded),
        clock: if repeats { Clock::new(|| SCRIPT_TIME) } else { Clock::system() },
        quota: Quota::NONE,
    })?;
    let mut session = Session::new(app, Screen::stdout(), PathBuf::from("."))?;
    let played = if at_keyboard {
        terminal::converse(&mut session, out)
    } else {
        terminal::read_script(&mut session, io::stdin().lock(), out)
    };
    session.close();
    Ok(played?)
}

//! Starting the bot.

use std::io;
use std::sync::Arc;

use tokio::runtime::{Builder, Runtime};
use tracing::info;
use tracing::level_filters::LevelFilter;

use super::doctor::Depth;
use super::settings::Settings;
use super::{Error, doctor, log};
use crate::commands::{App, Clock, DiceSource, Setup};
use crate::discord::{self, Finding};
use crate::refusal::{Refusal, refuse};
use crate::store::Location;

const NO_TOKEN: &str = "\
Fatekeeper needs a Discord bot token, and DISCORD_TOKEN is not set. To get one:

  1. Open https://discord.com/developers/applications and choose New Application.
  2. Choose Bot, then Reset Token, and copy the token. No privileged intents are needed.
  3. In this folder, save a file named .env with the line DISCORD_TOKEN=your-token
  4. Run fatekeeper again, and open the invite link that it logs.

To try it now in this terminal, with no token: fatekeeper play";

/// The threads for DNS look-ups and the checks at start. They are few, because each one's stack counts towards a
/// host's limit on memory.
const SPARE_THREADS: usize = 4;

pub fn run(settings: &Settings) -> Result<(), Error> {
    log::start(settings, LevelFilter::INFO)?;
    let (seed, quota) = (settings.seed()?, settings.quota()?);
    let Some(connection) = connection(settings)? else { refuse!("{NO_TOKEN}") };

    let database = settings.database()?;
    info!("Fatekeeper {}, with the database {}", env!("CARGO_PKG_VERSION"), database.display());
    let dice = seed.map_or_else(DiceSource::os, DiceSource::seeded);
    let location = Location::File(database.clone());
    let app = App::open(Setup { database: location, dice, clock: Clock::system(), quota })?;

    let runtime = runtime()?;
    runtime
        .spawn_blocking(move || doctor::machine(&database, Depth::Glance).into_iter().for_each(Finding::log));
    Ok(runtime.block_on(discord::run(connection, Arc::new(app)))?)
}

/// `None` if there is no token.
pub fn connection(settings: &Settings) -> Result<Option<discord::Settings>, Refusal> {
    let (guild, api_base) = (settings.guild()?, settings.api_base()?);
    Ok(settings.get("DISCORD_TOKEN")?.map(|token| discord::Settings { token, guild, api_base }))
}

pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().max_blocking_threads(SPARE_THREADS).enable_all().build()
}

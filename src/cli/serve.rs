//! Starting the bot.

use std::sync::Arc;

use tracing::info;
use tracing::level_filters::LevelFilter;

use super::settings::Settings;
use super::{Error, log};
use crate::commands::{Chance, Clock, Keeper, Setup};
use crate::discord;
use crate::refusal::refuse;
use crate::store::Location;

const NO_TOKEN: &str = "\
Fatekeeper needs a Discord bot token, and DISCORD_TOKEN is not set. To get one:

  1. Open https://discord.com/developers/applications and choose New Application.
  2. Choose Bot, then Reset Token, and copy the token. No privileged intents are needed.
  3. In this folder, save a file named .env with the line DISCORD_TOKEN=your-token
  4. Run fatekeeper again, and open the invite link that it logs.

To try it now in this terminal, with no token: fatekeeper play";

pub fn run(settings: &Settings) -> Result<(), Error> {
    log::start(settings, LevelFilter::INFO)?;
    let (guild, api_base, seed) = (settings.guild()?, settings.api_base()?, settings.seed()?);
    let Some(token) = settings.get("DISCORD_TOKEN")? else { refuse!("{NO_TOKEN}") };

    let database = settings.database()?;
    info!("Fatekeeper {}, with the database {}", env!("CARGO_PKG_VERSION"), database.display());
    let chance = seed.map_or_else(Chance::os, Chance::seeded);
    let keeper = Keeper::open(Setup { database: Location::File(database), chance, clock: Clock::system() })?;

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(discord::run(discord::Settings { token, guild, api_base }, Arc::new(keeper)))?)
}

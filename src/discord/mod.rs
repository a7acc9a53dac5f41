//! The Discord front end: interactions become requests, and responses become messages.

mod bot;
mod error;
mod gateway;
mod incoming;
mod lanes;
mod post;
mod register;
mod reply;
mod rest;
mod route;
mod seen;
mod upload;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::timeout;
use tracing::{info, warn};

use self::bot::Bot;
pub use self::error::Error;
use self::rest::Rest;
use crate::commands::Keeper;
use crate::ids::ServerId;

/// The log target of serenity's socket, which puts a whole payload in one of its warnings.
pub const SOCKET_LOG: &str = "serenity::gateway::ws";

/// How long work in flight may take once the bot is asked to stop.
const GRACE: Duration = Duration::from_secs(20);

/// How to reach Discord. It has no `Debug`, so that the token can't be logged.
pub struct Settings {
    pub token: String,
    /// Registers the commands in this server only.
    pub guild: Option<ServerId>,
    /// An origin that stands in for Discord.
    pub api_base: Option<String>,
}

/// Runs the bot until SIGTERM, Ctrl-C or a fault that only the host can mend. However it ends, work in flight
/// is answered and the keeper is closed.
pub async fn run(settings: Settings, keeper: Arc<Keeper>) -> Result<(), Error> {
    // Whatever is at work holds the bot, and the bot holds `alive`.
    let (alive, mut idle) = mpsc::channel(1);
    let outcome = tokio::select! {
        biased;
        asked = asked_to_stop() => asked.map_err(Error::System),
        outcome = serve(&settings, Arc::clone(&keeper), alive) => outcome,
    };
    if timeout(GRACE, idle.recv()).await.is_err() {
        warn!("stopping before Discord has taken every message; unsent letters go out at the next start");
    }
    keeper.close().await;
    info!("stopped");
    outcome
}

async fn serve(settings: &Settings, keeper: Arc<Keeper>, alive: bot::Alive) -> Result<(), Error> {
    let rest = Rest::new(settings)?;
    let application = register::introduce(&rest).await?;
    let bot = Arc::new(Bot::new(rest, keeper, alive));
    // Before any request, whose letters would otherwise count as left over.
    bot.send_leftovers().await;
    tokio::try_join!(register::commands(&bot.rest, application, settings.guild), gateway::listen(&bot))?;
    Ok(())
}

#[cfg(unix)]
async fn asked_to_stop() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn asked_to_stop() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}

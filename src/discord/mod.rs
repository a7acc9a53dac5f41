//! The Discord front end: interactions become requests, and responses become messages.

mod application;
mod bot;
mod error;
mod failure;
mod finding;
mod gateway;
mod incoming;
mod lanes;
mod post;
mod recent;
mod register;
mod reply;
mod rest;
mod route;
mod salvage;
mod upload;
mod wire;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::timeout;
use tracing::{info, warn};

use self::application::{Application, TOKEN};
use self::bot::Bot;
pub use self::error::Error;
pub use self::finding::{Finding, Verdict};
use self::post::Post;
use self::register::Survey;
use self::rest::Rest;
use self::route::Route;
use crate::commands::App;
use crate::ids::ServerId;

/// The log target of serenity's socket, which puts a whole payload in one of its warnings.
pub const SOCKET_LOG: &str = "serenity::gateway::ws";

/// How long work in flight may take once the bot is asked to stop.
const GRACE: Duration = Duration::from_secs(20);
/// How long a checkup waits for Discord, which a rate limit could otherwise make minutes.
const CHECKUP: Duration = Duration::from_mins(1);

/// Its receiver learns when the post, and so everything that was at work, has gone.
type Alive = mpsc::Sender<Infallible>;

/// How to reach Discord. It has no `Debug`, so that the token can't be logged.
pub struct Settings {
    pub token: String,
    /// Registers the commands in this server only.
    pub guild: Option<ServerId>,
    /// An origin that stands in for Discord.
    pub api_base: Option<String>,
}

/// Runs the bot until SIGTERM, Ctrl-C or a fault that only the host can mend. However it ends, work in flight
/// is answered and the app is closed.
pub async fn run(settings: Settings, app: Arc<App>) -> Result<(), Error> {
    // Whatever is at work holds the post, and the post holds `alive`.
    let (alive, mut idle) = mpsc::channel(1);
    let outcome = tokio::select! {
        biased;
        asked = asked_to_stop() => asked.map_err(Error::System),
        outcome = serve(&settings, Arc::clone(&app), alive) => outcome,
    };
    if timeout(GRACE, idle.recv()).await.is_err() {
        warn!("stopping before Discord has taken every message; unsent ones go out at the next start");
    }
    app.close().await;
    info!("stopped");
    outcome
}

/// What the bot would find at its start, without connecting to the gateway or changing anything.
pub async fn check(settings: &Settings) -> Vec<Finding> {
    let mut findings = Vec::new();
    let checking = async {
        let rest = Rest::new(settings)?;
        let application: Application = rest.get(Route::Application).await?;
        findings.extend(application.findings());
        let survey =
            Survey::take(&rest, application.id, settings.guild, Survey::list_servers(&rest).await).await;
        findings.extend(register::findings(&survey, &application));
        Ok(())
    };
    let too_slow = |_| Err(Error::Unreachable("no answer in time".into()));
    if let Err(error) = timeout(CHECKUP, checking).await.unwrap_or_else(too_slow) {
        let subject = if matches!(error, Error::Token) { TOKEN } else { "Connection" };
        findings.push(Verdict::Fault.on(subject, error.to_string()));
    }
    findings
}

async fn serve(settings: &Settings, app: Arc<App>, alive: Alive) -> Result<(), Error> {
    let rest = Arc::new(Rest::new(settings)?);
    let application: Application = rest.get(Route::Application).await?;
    info!("invite the bot with {}", application.invite_link());
    application.findings().into_iter().for_each(Finding::log);
    // Before any request, whose messages would otherwise count as left over.
    let post = Arc::new(Post::open(Arc::clone(&rest), Arc::clone(&app), alive).await);
    let bot = Arc::new(Bot::new(rest, app, Arc::clone(&post)));
    let working =
        async { tokio::try_join!(set_up(&bot, &application, settings.guild), gateway::listen(&bot)) };
    tokio::select! {
        outcome = working => outcome.map(drop),
        never = post.clear_backlog() => match never {},
        never = post.send_reminders() => match never {},
    }
}

async fn set_up(bot: &Bot, application: &Application, home: Option<ServerId>) -> Result<(), Error> {
    let rest = &bot.rest;
    register::commands(rest, application, home).await?;
    let mut survey = Survey::take(rest, application.id, home, Ok(bot.servers.wait().await.clone())).await;
    if let Ok(survey) = &mut survey {
        register::clear_strays(rest, application.id, survey).await;
    }
    register::findings(&survey, application).into_iter().for_each(Finding::log);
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

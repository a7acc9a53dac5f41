//! One gateway session, run by serenity under a watchdog.

use std::sync::Arc;
use std::time::Duration;

use serenity::all::{
    Context, Event, GatewayIntents, Http, HttpBuilder, RawEventHandler, Shard, ShardInfo, ShardManager,
    ShardManagerOptions, ShardMessenger, ShardRunner, ShardRunnerOptions,
};
use tokio::time::timeout;
use tracing::instrument::WithSubscriber;
use tracing::{debug, info};

use super::vitals::{Probe, Vitals};
use crate::discord::Error;
use crate::discord::bot::Bot;

const CONNECT: Duration = Duration::from_secs(15);

/// How a session ended, when another may follow.
pub struct End {
    pub why: String,
    pub was_ready: bool,
}

pub struct Sessions<'a> {
    bot: &'a Arc<Bot>,
    /// serenity's runner insists on one, and never calls it. It has no token.
    http: Arc<Http>,
    manager: Arc<ShardManager>,
}

impl<'a> Sessions<'a> {
    pub fn new(bot: &'a Arc<Bot>) -> Result<Self, Error> {
        let mut http = HttpBuilder::new("").client(bot.rest.client.clone()).ratelimiter_disabled(true);
        if let Some(stand_in) = &bot.rest.stand_in {
            http = http.proxy(stand_in.as_str());
        }
        let http = Arc::new(http.build());
        Ok(Self { bot, manager: idle_manager(&http).map_err(Error::System)?, http })
    }

    pub async fn run(&self, shard: ShardInfo, url: String) -> Result<End, Error> {
        let token = &self.bot.rest.credential;
        let connecting = Shard::new(Arc::new(url.into()), token, shard, GatewayIntents::empty(), None);
        let connection = match timeout(CONNECT, connecting).await {
            Ok(Ok(connection)) => connection,
            Ok(Err(error)) => return Ok(End { why: error.to_string(), was_ready: false }),
            Err(_) => return Ok(End { why: "the gateway did not answer".into(), was_ready: false }),
        };
        let vitals = Arc::new(Vitals::default());
        let listener = Listener { bot: Arc::clone(self.bot), vitals: Arc::clone(&vitals) };
        let mut runner = ShardRunner::new(ShardRunnerOptions {
            data: Arc::default(),
            event_handlers: Vec::new(),
            raw_event_handlers: vec![Arc::new(listener)],
            manager: Arc::clone(&self.manager),
            shard: connection,
            http: Arc::clone(&self.http),
        });
        let probe = Probe { vitals: Arc::clone(&vitals), runner: ShardMessenger::new(&runner) };
        // A runner that gives up first waits 5 seconds for this notice, which only it could have sent.
        self.manager.shutdown_finished(shard.id);
        let why = tokio::select! {
            biased;
            _ = Box::pin(runner.run()).with_subscriber(probe) => "the session ended",
            why = vitals.failing() => why,
        };
        vitals.fatal().map_or(Ok(End { why: why.into(), was_ready: vitals.was_ready() }), Err)
    }
}

/// A runner needs a manager, which would restart it unasked. This one's task is left on a runtime that never
/// runs, so a runner that wants a new session just returns.
fn idle_manager(http: &Arc<Http>) -> std::io::Result<Arc<ShardManager>> {
    let nowhere = tokio::runtime::Builder::new_current_thread().build()?;
    let entered = nowhere.enter();
    let (manager, _outcomes) = ShardManager::new(ShardManagerOptions {
        data: Arc::default(),
        event_handlers: Vec::new(),
        raw_event_handlers: Vec::new(),
        shard_index: 0,
        shard_init: 0,
        shard_total: 0,
        ws_url: Arc::default(),
        http: Arc::clone(http),
        intents: GatewayIntents::empty(),
        presence: None,
    });
    drop(entered);
    nowhere.shutdown_background();
    Ok(manager)
}

/// serenity calls it in a new task for each event, in order of arrival.
struct Listener {
    bot: Arc<Bot>,
    vitals: Arc<Vitals>,
}

#[serenity::async_trait]
impl RawEventHandler for Listener {
    async fn raw_event(&self, context: Context, event: Event) {
        match event {
            Event::InteractionCreate(event) => self.bot.serve(event.interaction).await,
            Event::Unknown(event) if event.kind == "INTERACTION_CREATE" => {
                Box::pin(self.bot.serve_unreadable(&event)).await;
            }
            Event::Unknown(event) => debug!(kind = event.kind, "could not read an event"),
            Event::Ready(_) | Event::Resumed(_) => {
                self.vitals.ready();
                info!(shard = context.shard_id.0, "connected to Discord");
            }
            _ => {}
        }
    }
}

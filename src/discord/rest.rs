//! The one sender of REST requests: it waits out rate limits, and tries again where that is safe.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::multipart::{Form, Part};
use reqwest::{Client, RequestBuilder, Response, Url, redirect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout};
use tracing::{debug, warn};

use super::failure::{Extent, HttpFailure, code};
use super::route::Route;
use super::{Error, Settings};
use crate::chat::{Attachment, Message};
use crate::ids::MessageId;

const DISCORD: &str = "https://discord.com";
const USER_AGENT: &str =
    concat!("DiscordBot (https://crates.io/crates/fatekeeper, ", env!("CARGO_PKG_VERSION"), ")");
/// The waits before each further attempt, after a server error or no answer.
const RETRIES: [Duration; 4] =
    [Duration::from_millis(50), Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];
const FILE_TIMEOUT: Duration = Duration::from_mins(1);
/// The bot's own requests in flight at once, so that a full outbox doesn't run straight into the global rate
/// limit. One that is waiting to be tried again is not in flight.
const AT_ONCE: usize = 16;

/// A file to send, whose bytes every attempt shares.
pub struct File {
    name: String,
    pub bytes: Bytes,
}

impl File {
    /// Moves the bytes out of a message's attachment, which keeps its name and its place in the card.
    pub fn take(message: &mut Message) -> Option<Self> {
        let (Attachment::Download { name, bytes }
        | Attachment::Picture { name, bytes }
        | Attachment::Portrait { name, bytes }) = message.file.as_mut()?;
        Some(Self { name: name.clone(), bytes: std::mem::take(bytes).into() })
    }
}

/// When each of the rate limits that cover more than one route lifts.
struct Pauses {
    bot: Instant,
    machine: Instant,
}

pub struct Rest {
    pub client: Client,
    /// The origin that stands in for Discord, if one does.
    pub stand_in: Option<Url>,
    /// `Bot` and the token.
    pub credential: String,
    api: String,
    authorisation: HeaderValue,
    pauses: Mutex<Pauses>,
    in_flight: Semaphore,
}

impl Rest {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let origin =
            |base: &str| Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let stand_in =
            settings.api_base.as_deref().map(|base| origin(base).ok_or(Error::ApiBase)).transpose()?;
        let api = format!("{}/api/v10", stand_in.as_ref().map_or(DISCORD, Url::as_str).trim_end_matches('/'));
        let credential = format!("Bot {}", settings.token.trim().trim_start_matches("Bot "));
        let mut authorisation = HeaderValue::from_str(&credential).map_err(|_| Error::Token)?;
        authorisation.set_sensitive(true);
        // The gateway can't use a proxy, so nothing else does.
        let client = Client::builder().user_agent(USER_AGENT).redirect(redirect::Policy::none()).no_proxy();
        let client = client.pool_max_idle_per_host(32).build().map_err(HttpFailure::from)?;
        Ok(Self {
            client,
            stand_in,
            credential,
            api,
            authorisation,
            pauses: Mutex::new(Pauses { bot: Instant::now(), machine: Instant::now() }),
            in_flight: Semaphore::new(AT_ONCE),
        })
    }

    /// How much longer Discord takes nothing at all from this machine.
    pub fn ban_left(&self) -> Duration {
        self.pauses().machine.saturating_duration_since(Instant::now())
    }

    pub async fn get<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<T, HttpFailure> {
        read(self.persist(route, |request| request).await?).await
    }

    /// Sends a body, for a route whose answer doesn't matter.
    pub async fn send(
        &self,
        route: Route<'_>,
        body: &impl Serialize,
        file: Option<&File>,
    ) -> Result<(), HttpFailure> {
        match self.write(route, body, file).await {
            Ok(_) | Err(HttpFailure::AlreadyDone) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    /// Sends a body, and returns the id of the message or channel that Discord answers with.
    pub async fn create(
        &self,
        route: Route<'_>,
        body: &impl Serialize,
        file: Option<&File>,
    ) -> Result<Created, HttpFailure> {
        read(self.write(route, body, file).await?).await
    }

    async fn write(
        &self,
        route: Route<'_>,
        body: &impl Serialize,
        file: Option<&File>,
    ) -> Result<Response, HttpFailure> {
        let json = serde_json::to_string(body)?;
        self.persist(route, |request| match file {
            None => {
                request.header(CONTENT_TYPE, HeaderValue::from_static("application/json")).body(json.clone())
            }
            Some(File { name, bytes }) => {
                let file = Part::stream(bytes.clone()).file_name(name.clone());
                let form = Form::new().text("payload_json", json.clone()).part("files[0]", file);
                request.timeout(FILE_TIMEOUT).multipart(form)
            }
        })
        .await
    }

    async fn persist(
        &self,
        route: Route<'_>,
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, HttpFailure> {
        let give_up = Instant::now() + route.patience();
        let (mut retries, mut may_have_arrived) = (RETRIES.into_iter(), false);
        loop {
            let failure = match self.attempt(route, &fill).await {
                Ok(response) => return Ok(response),
                Err(failure) => failure,
            };
            let wait = match failure {
                HttpFailure::Refused { code: code::ALREADY_ACKNOWLEDGED, .. } if may_have_arrived => {
                    return Err(HttpFailure::AlreadyDone);
                }
                HttpFailure::Refused { .. } | HttpFailure::AlreadyDone => None,
                HttpFailure::Limited { wait, .. } => Some(wait),
                HttpFailure::Unsent(_) => retries.next(),
                HttpFailure::Uncertain(_) | HttpFailure::Server(_) => {
                    may_have_arrived = true;
                    retries.next().filter(|_| route.repeatable())
                }
            };
            let Some(wait) = wait.filter(|&wait| Instant::now() + wait < give_up) else {
                return Err(failure);
            };
            debug!(%failure, "trying a request again in {} ms", wait.as_millis());
            sleep(wait).await;
        }
    }

    async fn attempt(
        &self,
        route: Route<'_>,
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, HttpFailure> {
        let mut request = self.client.request(route.method(), route.url(&self.api)).timeout(route.timeout());
        let _permit = if route.as_bot() {
            request = request.header(AUTHORIZATION, self.authorisation.clone());
            let permit = timeout(route.timeout(), self.in_flight.acquire()).await;
            Some(permit.map_err(|_| HttpFailure::Unsent("too many requests are waiting on Discord".into()))?)
        } else {
            None
        };
        self.check_pauses(route)?;
        let response = fill(request).send().await?;
        if response.status().is_success() {
            return Ok(response);
        }
        let failure = Box::pin(HttpFailure::of(response)).await;
        if let HttpFailure::Limited { wait, extent } = failure {
            self.pause(wait, extent);
        }
        Err(failure)
    }

    /// Fails as Discord would, if a limit that another request met covers this one.
    fn check_pauses(&self, route: Route<'_>) -> Result<(), HttpFailure> {
        let pauses = self.pauses();
        let (until, extent) = if route.as_bot() && pauses.bot > pauses.machine {
            (pauses.bot, Extent::Bot)
        } else {
            (pauses.machine, Extent::Machine)
        };
        let wait = until.saturating_duration_since(Instant::now());
        if wait.is_zero() { Ok(()) } else { Err(HttpFailure::Limited { wait, extent }) }
    }

    fn pause(&self, wait: Duration, extent: Extent) {
        let (mut pauses, until) = (self.pauses(), Instant::now() + wait);
        match extent {
            Extent::Route => {}
            Extent::Bot => pauses.bot = pauses.bot.max(until),
            Extent::Machine => {
                pauses.machine = pauses.machine.max(until);
                warn!(
                    "Discord has banned this machine's address for {} s, so the bot sends nothing and takes no \
                     commands until then. On a shared host, another program may be the cause",
                    wait.as_secs()
                );
            }
        }
    }

    fn pauses(&self) -> MutexGuard<'_, Pauses> {
        self.pauses.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Any object of Discord's, of which only the id matters.
#[derive(Deserialize)]
pub struct Created {
    pub id: serenity::all::GenericId,
}

impl From<Created> for MessageId {
    fn from(created: Created) -> Self {
        Self(created.id.get())
    }
}

async fn read<T: DeserializeOwned>(response: Response) -> Result<T, HttpFailure> {
    Ok(serde_json::from_slice(&response.bytes().await?)?)
}

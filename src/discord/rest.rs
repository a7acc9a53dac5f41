//! The one sender of REST requests: it waits out rate limits, and tries again where that is safe.

use std::error::Error as _;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use reqwest::multipart::{Form, Part};
use reqwest::{Client, RequestBuilder, Response, StatusCode, Url, redirect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};
use tracing::debug;

use super::route::Route;
use super::{Error, Settings};
use crate::chat::Attachment;
use crate::ids::MessageId;

const DISCORD: &str = "https://discord.com";
const USER_AGENT: &str =
    concat!("DiscordBot (https://crates.io/crates/fatekeeper, ", env!("CARGO_PKG_VERSION"), ")");
/// The waits before each further attempt, after a server error or no answer.
const RETRIES: [Duration; 4] =
    [Duration::from_millis(50), Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];
const FILE_TIMEOUT: Duration = Duration::from_mins(1);
/// However little Discord asks for, so that a run of 429s can't earn a ban.
const LEAST_WAIT: Duration = Duration::from_millis(100);

/// Discord's error codes.
pub mod code {
    pub const UNKNOWN_MESSAGE: u32 = 10_008;
    pub const ALREADY_ACKNOWLEDGED: u32 = 40_060;
}

/// Why a request came to nothing. It holds no URL, since a URL can hold a token.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("HTTP {status}, code {code}: {message}")]
    Refused { status: u16, code: u32, message: String },
    #[error("rate limited for {} s", .wait.as_secs())]
    Limited { wait: Duration, global: bool },
    /// The request never left.
    #[error("{0}")]
    Unsent(String),
    /// The request may or may not have taken effect.
    #[error("{0}")]
    Uncertain(String),
    #[error("an earlier attempt had arrived after all")]
    AlreadyDone,
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
        let words = cause.map_or_else(|| error.to_string(), ToString::to_string);
        if error.is_connect() { Self::Unsent(words) } else { Self::Uncertain(words) }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Uncertain(format!("unexpected JSON: {error}"))
    }
}

impl Failure {
    async fn of(response: Response) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Body {
            code: u32,
            message: String,
            retry_after: Option<f64>,
            global: bool,
        }

        let status = response.status();
        let header = response.headers().get(RETRY_AFTER).and_then(|wait| wait.to_str().ok()?.parse().ok());
        // A proxy in front of Discord answers in HTML.
        let body: Body = read(response).await.unwrap_or_default();
        if status == StatusCode::TOO_MANY_REQUESTS {
            let wait = body.retry_after.or(header).and_then(|wait| Duration::try_from_secs_f64(wait).ok());
            let wait = wait.unwrap_or(Duration::from_secs(5)).clamp(LEAST_WAIT, Duration::from_hours(1));
            Self::Limited { wait, global: body.global }
        } else if status.is_server_error() {
            Self::Uncertain(format!("HTTP {status}"))
        } else {
            Self::Refused { status: status.as_u16(), code: body.code, message: body.message }
        }
    }
}

pub struct Rest {
    pub client: Client,
    /// The origin that stands in for Discord, if one does.
    pub stand_in: Option<Url>,
    /// `Bot` and the token.
    pub credential: String,
    api: String,
    authorisation: HeaderValue,
    /// When the global rate limit lifts.
    open_at: watch::Sender<Instant>,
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
        let client = client.pool_max_idle_per_host(32).build().map_err(Failure::from)?;
        Ok(Self {
            client,
            stand_in,
            credential,
            api,
            authorisation,
            open_at: watch::Sender::new(Instant::now()),
        })
    }

    pub async fn get<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<T, Failure> {
        read(self.persist(route, |request| request).await?).await
    }

    /// Sends a body, for a route whose answer doesn't matter.
    pub async fn send(
        &self,
        route: Route<'_>,
        body: &impl Serialize,
        file: Option<&Attachment>,
    ) -> Result<(), Failure> {
        match self.write(route, body, file).await {
            Ok(_) | Err(Failure::AlreadyDone) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    /// Sends a body, and returns the id of the message or channel that Discord answers with.
    pub async fn create(
        &self,
        route: Route<'_>,
        body: &impl Serialize,
        file: Option<&Attachment>,
    ) -> Result<Created, Failure> {
        read(self.write(route, body, file).await?).await
    }

    async fn write(
        &self,
        route: Route<'_>,
        body: &impl Serialize,
        file: Option<&Attachment>,
    ) -> Result<Response, Failure> {
        let json = serde_json::to_string(body)?;
        self.persist(route, |request| match file.map(Attachment::parts) {
            None => {
                request.header(CONTENT_TYPE, HeaderValue::from_static("application/json")).body(json.clone())
            }
            Some((name, bytes)) => {
                let file = Part::bytes(bytes.to_vec()).file_name(name.to_owned());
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
    ) -> Result<Response, Failure> {
        let give_up = Instant::now() + route.patience();
        let (mut retries, mut may_have_arrived) = (RETRIES.into_iter(), false);
        loop {
            let failure = match self.attempt(route, &fill).await {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => Box::pin(Failure::of(response)).await,
                Err(error) => error.into(),
            };
            let wait = match failure {
                Failure::Refused { code: code::ALREADY_ACKNOWLEDGED, .. } if may_have_arrived => {
                    return Err(Failure::AlreadyDone);
                }
                Failure::Refused { .. } | Failure::AlreadyDone => None,
                Failure::Limited { wait, global } => {
                    if global {
                        self.open_at.send_replace(Instant::now() + wait);
                    }
                    Some(wait)
                }
                Failure::Unsent(_) => retries.next(),
                Failure::Uncertain(_) => {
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
    ) -> reqwest::Result<Response> {
        let mut request = self.client.request(route.method(), route.url(&self.api)).timeout(route.timeout());
        if route.as_bot() {
            let open_at = *self.open_at.borrow();
            if open_at > Instant::now() {
                sleep_until(open_at).await;
            }
            request = request.header(AUTHORIZATION, self.authorisation.clone());
        }
        fill(request).send().await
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

async fn read<T: DeserializeOwned>(response: Response) -> Result<T, Failure> {
    Ok(serde_json::from_slice(&response.bytes().await?)?)
}

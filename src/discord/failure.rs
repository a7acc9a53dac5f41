//! Why a request to Discord came to nothing.

use std::error::Error as _;
use std::fmt;
use std::time::Duration;

use reqwest::header::RETRY_AFTER;
use reqwest::{Response, StatusCode};
use serde::Deserialize;
use serde_json::Value;

/// However little Discord asks for, so that a run of 429s can't earn a ban.
const LEAST_WAIT: Duration = Duration::from_millis(100);
const UNSTATED_WAIT: Duration = Duration::from_mins(1);
const LONGEST_WAIT: Duration = Duration::from_hours(1);
const FIELDS_SHOWN: usize = 10;

/// Discord's error codes.
pub mod code {
    /// A bad token, or an answer from whatever stands in front of Discord.
    pub const NONE: u32 = 0;
    pub const UNKNOWN_MESSAGE: u32 = 10_008;
    pub const OPENING_DIRECT_TOO_FAST: u32 = 40_003;
    pub const ALREADY_ACKNOWLEDGED: u32 = 40_060;
    pub const DIRECT_CLOSED: u32 = 50_007;
    pub const THREAD_ARCHIVED: u32 = 50_083;
    pub const REMOVES_ENTRY_POINT: u32 = 50_240;
    pub const NO_SHARED_SERVER: u32 = 50_278;
}

/// It holds no URL, since a URL can hold a token.
#[derive(Debug, thiserror::Error)]
pub enum HttpFailure {
    #[error("HTTP {status}, code {code}: {message}{fields}")]
    Refused { status: u16, code: u32, message: String, fields: Fields },
    #[error("rate limited for {} s", .wait.as_secs())]
    Limited { wait: Duration, extent: Extent },
    /// The request never left.
    #[error("{0}")]
    Unsent(String),
    /// The request may or may not have taken effect.
    #[error("{0}")]
    Uncertain(String),
    /// A 5xx. This request, too, may have taken effect.
    #[error("HTTP {0}")]
    Server(StatusCode),
    #[error("an earlier attempt had arrived after all")]
    AlreadyDone,
}

/// What a rate limit covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Route,
    /// Whatever takes the bot's token.
    Bot,
    /// Every request from this machine's address. It is a ban, which further requests can lengthen.
    Machine,
}

/// The fields that Discord found fault with, each as a path and a code. Its messages for them can quote what
/// was sent, so they are left out.
#[derive(Debug, Default)]
pub struct Fields(Vec<String>);

impl Fields {
    pub fn mention(&self, name: &str) -> bool {
        self.0.iter().any(|field| field.contains(name))
    }

    fn gather(&mut self, path: &str, tree: &Value) {
        for (key, branch) in tree.as_object().into_iter().flatten() {
            if let ("_errors", Value::Array(errors)) = (key.as_str(), branch) {
                let codes = errors.iter().filter_map(|error| error["code"].as_str());
                self.0.extend(codes.map(|code| format!("{path} {code}")));
            } else {
                self.gather(&format!("{path}.{key}"), branch);
            }
        }
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().take(FIELDS_SHOWN).try_for_each(|field| write!(out, "; {field}"))
    }
}

impl HttpFailure {
    pub async fn of(response: Response) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Body {
            code: u32,
            message: String,
            errors: Value,
            retry_after: Option<f64>,
            global: bool,
        }

        let status = response.status();
        let header = response.headers().get(RETRY_AFTER).and_then(|wait| wait.to_str().ok()?.parse().ok());
        // The proxy in front of Discord answers in HTML.
        let body: Body =
            serde_json::from_slice(&response.bytes().await.unwrap_or_default()).unwrap_or_default();
        if status == StatusCode::TOO_MANY_REQUESTS {
            let extent = match body.retry_after {
                None => Extent::Machine,
                Some(_) if body.global => Extent::Bot,
                Some(_) => Extent::Route,
            };
            let wait = body.retry_after.or(header).and_then(|wait| Duration::try_from_secs_f64(wait).ok());
            Self::Limited { wait: wait.unwrap_or(UNSTATED_WAIT).clamp(LEAST_WAIT, LONGEST_WAIT), extent }
        } else if status.is_server_error() {
            Self::Server(status)
        } else {
            let mut fields = Fields::default();
            fields.gather("body", &body.errors);
            Self::Refused { status: status.as_u16(), code: body.code, message: body.message, fields }
        }
    }
}

impl From<reqwest::Error> for HttpFailure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
        let words = cause.map_or_else(|| error.to_string(), ToString::to_string);
        if error.is_connect() { Self::Unsent(words) } else { Self::Uncertain(words) }
    }
}

impl From<serde_json::Error> for HttpFailure {
    fn from(error: serde_json::Error) -> Self {
        Self::Uncertain(format!("unexpected JSON: {error}"))
    }
}

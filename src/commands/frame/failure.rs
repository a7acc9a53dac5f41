//! Why a request was not done: a member's mistake, or our fault.

use crate::chat::{Attachment, Button, Message, Reply, Response};
use crate::ids::RequestId;
use crate::refusal::{Refusal, refusal};
use crate::text::Plain;
use crate::transfer;
use crate::views::house_rules::rejected;
use crate::views::{Private, export};
use crate::{dice, store};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Either way, whatever the handler had written is rolled back.
#[derive(Debug)]
pub enum Failure {
    /// The member can put it right.
    Refused(Private),
    /// The member's dice could mean several things, and they can be asked which.
    Unclear(Box<dice::Error>),
    /// For the log. It holds nothing that a member wrote or that is secret.
    Fault(String),
}

impl From<transfer::Error> for Failure {
    fn from(error: transfer::Error) -> Self {
        match error {
            transfer::Error::Refused(refusal) => refusal.into(),
            transfer::Error::Rules(problems) => Self::Refused(rejected(&problems)),
            transfer::Error::Store(error) => error.into(),
        }
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal(text): Refusal) -> Self {
        Self::Refused(Private::text(format!("⚠️ {}", Plain(&text))))
    }
}

impl From<dice::Error> for Failure {
    fn from(error: dice::Error) -> Self {
        if is_doubt(&error) { Self::Unclear(Box::new(error)) } else { Self::misread(&error) }
    }
}

impl From<store::Error> for Failure {
    fn from(error: store::Error) -> Self {
        Self::Fault(error.to_string())
    }
}

impl From<export::Error> for Failure {
    fn from(error: export::Error) -> Self {
        match error {
            export::Error::TooLarge(refusal) => refusal.into(),
            export::Error::Unread(_) => Self::Fault(error.to_string()),
        }
    }
}

impl Failure {
    pub fn misread(error: &dice::Error) -> Self {
        Self::Refused(Private::text(format!("⚠️ {}", error.markdown())))
    }

    pub fn noting(self, line: &str) -> Self {
        if let Self::Refused(message) = self { Self::Refused(message.noting(line)) } else { self }
    }

    /// Adds a way forward to a refusal.
    pub fn offering(self, buttons: impl IntoIterator<Item = Button>) -> Self {
        if let Self::Refused(message) = self { Self::Refused(message.buttons(buttons)) } else { self }
    }

    /// Hands a refused form's text back as a file, since Discord has closed the form.
    pub fn returning(self, typed: &[String]) -> Self {
        let Self::Refused(message) = self else { return self };
        let file =
            Attachment::Download { name: "what-you-typed.txt".into(), bytes: typed.join("\n\n").into() };
        Self::Refused(Private::new(Message { file: Some(file), ..message.into_message() }))
    }

    /// `changed` says that an earlier transaction of the request was committed, and stands.
    pub fn reply(self, request: RequestId, changed: bool) -> Reply {
        let message = match self {
            Self::Refused(message) if changed => message.noting("What was done before that step stands."),
            Self::Refused(message) => message,
            Self::Unclear(error) => return Self::misread(&error).reply(request, changed),
            Self::Fault(cause) => {
                tracing::error!(fault = %request, "{cause}");
                let state = if changed {
                    "part way, and what was done by then stands. Check before you try again"
                } else {
                    "and nothing was changed. Try again"
                };
                Private::text(format!(
                    "⚠️ Sorry, something went wrong on my side, {state}; if it keeps happening, give whoever \
                     hosts the bot this id: `{request}`."
                ))
            }
        };
        Reply::Private(message.into_message())
    }
}

/// The reply to a mistake that Discord's or the terminal's side found.
pub fn refusal(refusal: &Refusal) -> Response {
    Failure::from(refusal.clone()).reply(RequestId(0), false).into()
}

/// For a control whose message has been overtaken.
pub fn stale() -> Refusal {
    refusal!(
        "That control is out of date, so nothing changed. Use the latest message, or run the command again."
    )
}

pub fn is_doubt(error: &dice::Error) -> bool {
    !error.readings().is_empty() || !error.style_readings().is_empty() || error.secrecy().is_some()
}

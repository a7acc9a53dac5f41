//! Why a request was not done: a member's mistake, or our fault.

use crate::chat::{Button, Reply, Response};
use crate::ids::RequestId;
use crate::refusal::{Refusal, refusal};
use crate::text::Markdown;
use crate::views::Private;
use crate::{dice, store, transfer, views};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Whatever the handler had written is rolled back.
pub enum Failure {
    /// The member can put it right.
    Refused(Box<Private>),
    /// The member's dice could mean several things, and they can be asked which.
    Ambiguous(Box<dice::Error>),
    /// For the log. It holds nothing that a member wrote or that is secret.
    Fault(String),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::refused(views::failure::refused(&refusal))
    }
}

impl From<dice::Error> for Failure {
    fn from(error: dice::Error) -> Self {
        let has_meanings =
            !error.readings().is_empty() || !error.style_readings().is_empty() || error.secrecy().is_some();
        if has_meanings { Self::Ambiguous(Box::new(error)) } else { Self::misread(&error) }
    }
}

impl From<store::Error> for Failure {
    fn from(error: store::Error) -> Self {
        Self::Fault(error.to_string())
    }
}

impl From<transfer::Error> for Failure {
    fn from(error: transfer::Error) -> Self {
        match error {
            transfer::Error::Refused(refusal) => refusal.into(),
            transfer::Error::Rules(problems) => Self::refused(views::house_rules::rejected(&problems)),
            transfer::Error::Store(error) => error.into(),
        }
    }
}

impl From<views::export::Error> for Failure {
    fn from(error: views::export::Error) -> Self {
        match error {
            views::export::Error::TooLarge(refusal) => refusal.into(),
            views::export::Error::Unread(_) => Self::Fault(error.to_string()),
        }
    }
}

impl Failure {
    pub fn refused(refusal: Private) -> Self {
        Self::Refused(refusal.into())
    }

    pub fn misread(error: &dice::Error) -> Self {
        Self::refused(views::failure::misread(error))
    }

    pub fn noting(self, line: Markdown) -> Self {
        self.amended(|refusal| refusal.noting([line]))
    }

    /// Adds a way forward to a refusal.
    pub fn offering(self, buttons: impl IntoIterator<Item = Button>) -> Self {
        self.amended(|refusal| refusal.buttons(buttons))
    }

    /// Hands a refused form's text back.
    pub fn returning(self, typed: &[String]) -> Self {
        self.amended(|refusal| views::failure::returning(refusal, typed))
    }

    fn amended(self, amend: impl FnOnce(Private) -> Private) -> Self {
        if let Self::Refused(refusal) = self { Self::refused(amend(*refusal)) } else { self }
    }

    /// A member's mistake is not for the log.
    pub fn log(&self, request: RequestId) {
        if let Self::Fault(cause) = self {
            tracing::error!(fault = %request, "{cause}");
        }
    }

    /// `changed` says that an earlier transaction of the request was committed, and stands.
    pub fn reply(self, request: RequestId, changed: bool) -> Reply {
        self.log(request);
        let refusal = match self {
            Self::Refused(refusal) => *refusal,
            Self::Ambiguous(error) => views::failure::misread(&error),
            Self::Fault(_) => return views::failure::fault(request, changed).into_reply(),
        };
        if changed { views::failure::part_way(refusal) } else { refusal }.into_reply()
    }
}

/// The reply to a mistake that Discord's or the terminal's side found.
pub fn refusal(refusal: &Refusal) -> Response {
    views::failure::refused(refusal).into_reply().into()
}

/// For a control whose message has been overtaken.
pub fn stale() -> Refusal {
    refusal!(
        "That control is out of date, so nothing changed. Use the latest message, or run the command again."
    )
}

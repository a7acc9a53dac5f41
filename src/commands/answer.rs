//! What a handler returns: an answer for some audience, a member's mistake, or our fault.

use std::sync::Arc;

use super::queues::{Background, Queue};
use super::scene::Scene;
use crate::chat::{Attachment, Button, Form, Message, Reply, Response, Suggestion};
use crate::ids::RequestId;
use crate::refusal::Refusal;
use crate::store::characters::Listed;
use crate::text::Plain;
use crate::views::{Private, Public, export};
use crate::{dice, store};

pub type Result<T, E = Failure> = std::result::Result<T, E>;
pub type Outcome = Result<Answer>;

pub enum Answer {
    Public(Public),
    /// A public message that shows this panel or draft, and that later letters rewrite.
    Panel(RequestId, Public),
    /// Rewrites the public message whose control was used.
    Redraw(Public),
    Private(Private),
    /// Rewrites the private message whose control was used.
    Refresh(Private),
    Form(Form),
    Suggest(Vec<Suggestion>),
    Repeated,
    /// Slow work, done away from the database so that it delays nobody else.
    Aside(Queue, Box<dyn FnOnce(&Background) -> Outcome + Send>),
    /// A long read, done on a snapshot for the same reason. It starts again if it proves not to be brief.
    Read(Arc<dyn Fn(&mut Scene) -> Outcome + Send + Sync>),
    /// More to do in the database, as a new transaction.
    Then(Box<dyn FnOnce(&mut Scene) -> Outcome + Send>),
}

impl Answer {
    /// Public, unless it is about an NPC, which the table doesn't know of.
    pub fn concerning(character: &Listed, news: Public) -> Self {
        if character.is_npc() { Self::Private(news.into()) } else { Self::Public(news) }
    }

    pub fn shown_if(show: bool, message: Public) -> Self {
        if show { Self::Public(message) } else { Self::Private(message.into()) }
    }

    pub fn aside(work: impl FnOnce() -> Outcome + Send + 'static) -> Self {
        Self::queued(Queue::Compute, |_| work())
    }

    pub fn queued(queue: Queue, work: impl FnOnce(&Background) -> Outcome + Send + 'static) -> Self {
        Self::Aside(queue, Box::new(work))
    }

    pub fn read(work: impl Fn(&mut Scene) -> Outcome + Send + Sync + 'static) -> Self {
        Self::Read(Arc::new(work))
    }

    pub fn then(work: impl FnOnce(&mut Scene) -> Outcome + Send + 'static) -> Self {
        Self::Then(Box::new(work))
    }
}

/// An answer that only its member sees. A GM's handlers can return nothing else.
pub struct Discreet(Answer);

impl Discreet {
    pub fn refresh(message: Private) -> Self {
        Self(Answer::Refresh(message))
    }

    pub fn form(form: Form) -> Self {
        Self(Answer::Form(form))
    }

    pub fn aside(work: impl FnOnce() -> Result<Self> + Send + 'static) -> Self {
        Self(Answer::aside(|| work().map(Answer::from)))
    }

    pub fn queued(queue: Queue, work: impl FnOnce(&Background) -> Result<Self> + Send + 'static) -> Self {
        Self(Answer::queued(queue, |job| work(job).map(Answer::from)))
    }

    pub fn read(work: impl Fn(&mut Scene) -> Result<Self> + Send + Sync + 'static) -> Self {
        Self(Answer::read(move |scene| work(scene).map(Answer::from)))
    }

    pub fn then(work: impl FnOnce(&mut Scene) -> Result<Self> + Send + 'static) -> Self {
        Self(Answer::then(|scene| work(scene).map(Answer::from)))
    }
}

impl From<Private> for Discreet {
    fn from(message: Private) -> Self {
        Self(Answer::Private(message))
    }
}

impl From<Private> for Answer {
    fn from(message: Private) -> Self {
        Self::Private(message)
    }
}

impl From<Discreet> for Answer {
    fn from(Discreet(answer): Discreet) -> Self {
        answer
    }
}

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

impl From<Refusal> for Failure {
    fn from(Refusal(text): Refusal) -> Self {
        Self::Refused(Private::text(format!("⚠️ {}", Plain(&text))))
    }
}

impl From<dice::Error> for Failure {
    fn from(error: dice::Error) -> Self {
        if super::doubts::is_doubt(&error) { Self::Unclear(Box::new(error)) } else { Self::misread(&error) }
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

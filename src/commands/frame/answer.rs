//! What a handler returns: an answer for some audience, or more work to do.

use std::sync::Arc;

use super::context::Context;
use super::failure::Result;
use super::queues::{JobContext, Queue};
use crate::chat::{Form, Suggestion};
use crate::ids::RequestId;
use crate::secret::Secret;
use crate::store::characters::CharacterSummary;
use crate::views::{Private, Public};

type Job = dyn FnOnce(&JobContext) -> Result<Answer> + Send;
type Reading = dyn Fn(&mut Context) -> Result<Answer> + Send + Sync;
type Step = dyn FnOnce(&mut Context) -> Result<Answer> + Send;

pub enum Answer {
    Public(Public),
    /// A public message that shows this panel or draft, and that later messages rewrite.
    Panel(RequestId, Public),
    /// Rewrites the public message whose control was used.
    Redraw(Public),
    Private(Private),
    /// Rewrites the private message whose control was used.
    Refresh(Private),
    Form(Form),
    Suggest(Secret<Vec<Suggestion>>),
    Repeated,
    /// Slow work, done away from the database so that it delays nobody else.
    Background(Queue, Box<Job>),
    /// A long read, done on a snapshot for the same reason. It starts again if it proves not to be brief.
    Read(Arc<Reading>),
    /// More to do in the database, as a new transaction.
    NextTransaction(Box<Step>),
}

impl Answer {
    /// Public, unless it is about an NPC, which the table doesn't know of.
    pub fn concerning(character: &CharacterSummary, news: Public) -> Self {
        if character.is_npc() { Self::Private(news.into()) } else { Self::Public(news) }
    }

    pub fn shown_if(show: bool, message: Public) -> Self {
        if show { Self::Public(message) } else { Self::Private(message.into()) }
    }

    /// A private page: in place of the one whose control was used, or else as a new message.
    pub fn page(message: Private, in_place: bool) -> Self {
        if in_place { Self::Refresh(message) } else { Self::Private(message) }
    }

    pub fn compute(work: impl FnOnce() -> Result<Answer> + Send + 'static) -> Self {
        Self::queued(Queue::Compute, |_| work())
    }

    pub fn queued(queue: Queue, work: impl FnOnce(&JobContext) -> Result<Answer> + Send + 'static) -> Self {
        Self::Background(queue, Box::new(work))
    }

    pub fn read(work: impl Fn(&mut Context) -> Result<Answer> + Send + Sync + 'static) -> Self {
        Self::Read(Arc::new(work))
    }

    pub fn next_transaction(work: impl FnOnce(&mut Context) -> Result<Answer> + Send + 'static) -> Self {
        Self::NextTransaction(Box::new(work))
    }
}

/// An answer that only its member sees. A GM's handlers can return nothing else.
pub struct PrivateAnswer(Answer);

impl PrivateAnswer {
    pub fn refresh(message: Private) -> Self {
        Self(Answer::Refresh(message))
    }

    pub fn form(form: Form) -> Self {
        Self(Answer::Form(form))
    }

    pub fn compute(work: impl FnOnce() -> Result<Self> + Send + 'static) -> Self {
        Self(Answer::compute(|| work().map(Answer::from)))
    }

    pub fn queued(queue: Queue, work: impl FnOnce(&JobContext) -> Result<Self> + Send + 'static) -> Self {
        Self(Answer::queued(queue, |job| work(job).map(Answer::from)))
    }

    pub fn read(work: impl Fn(&mut Context) -> Result<Self> + Send + Sync + 'static) -> Self {
        Self(Answer::read(move |ctx| work(ctx).map(Answer::from)))
    }

    pub fn next_transaction(work: impl FnOnce(&mut Context) -> Result<Self> + Send + 'static) -> Self {
        Self(Answer::next_transaction(|ctx| work(ctx).map(Answer::from)))
    }
}

impl From<Private> for PrivateAnswer {
    fn from(message: Private) -> Self {
        Self(Answer::Private(message))
    }
}

impl From<Private> for Answer {
    fn from(message: Private) -> Self {
        Self::Private(message)
    }
}

impl From<PrivateAnswer> for Answer {
    fn from(PrivateAnswer(answer): PrivateAnswer) -> Self {
        answer
    }
}

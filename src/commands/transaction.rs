//! One transaction of a request, and what can keep it from finishing where it was tried.

use std::sync::Arc;

use super::frame::answer::Answer;
use super::frame::context::{Context, RequestState};
use super::frame::failure::{Failure, Result};
use super::frame::rules_cache::Unloaded;
use super::frame::shared::Shared;
use super::frame::storage;
use crate::chat::Request;
use crate::store;
use crate::store::{Budget, Db, Halt, handled, waits};

/// Why a request's first transaction was rolled back. All but a failure can go better on another attempt.
pub enum Interruption {
    Failed(Failure),
    /// It needs rules that aren't loaded, and loading them would hold up the database.
    Unloaded(Unloaded),
    Halted(Halt),
    /// The commit that it shared with others failed.
    Lost(store::Error),
}

impl From<store::Error> for Interruption {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Crashed | store::Error::Closed => Self::Failed(error.into()),
            _ => Self::Lost(error),
        }
    }
}

/// All that a transaction needs, to be sent to the thread that runs it.
pub struct Transaction {
    pub request: Arc<Request>,
    pub shared: Arc<Shared>,
    pub state: RequestState,
}

impl Transaction {
    /// A request's first transaction. It can be run again, so it is stopped if it would be slow.
    pub fn first(
        mut self,
        db: &Db,
        budget: Budget,
        work: impl FnOnce(&mut Context) -> Result<Answer>,
    ) -> Result<(Answer, RequestState), Interruption> {
        self.state.held_rules.defer_loading(true);
        let outcome = db.within(budget, || self.transact(db, work)).map_err(Interruption::Halted)?;
        self.state.held_rules.defer_loading(false);
        match self.state.held_rules.take_wanted() {
            Some(rules) => Err(Interruption::Unloaded(rules)),
            None => Ok((outcome.map_err(Interruption::Failed)?, self.state)),
        }
    }

    pub fn later(
        mut self,
        db: &Db,
        work: impl FnOnce(&mut Context) -> Result<Answer>,
    ) -> Result<(Answer, RequestState)> {
        Ok((self.transact(db, work)?, self.state))
    }

    /// The first transaction to write anything marks the request as handled.
    fn transact(&mut self, db: &Db, work: impl FnOnce(&mut Context) -> Result<Answer>) -> Result<Answer> {
        let Self { request, shared, state } = self;
        if !state.changed && handled::contains(db, request.id)? {
            return Ok(Answer::Repeated);
        }
        let clean = db.writes();
        let mut answer = work(&mut Context::new(db, request, shared, state))?;
        if let Answer::Public(reply) | Answer::Panel(_, reply) = &mut answer {
            *reply.notified() = waits::listening(db, reply.notified())?;
        }
        if db.writes() != clean {
            storage::charge::<Failure>(db, shared.quota, request.member.id)?;
            if !std::mem::replace(&mut state.changed, true) {
                handled::insert(db, request.id)?;
            }
        }
        Ok(answer)
    }
}

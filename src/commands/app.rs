//! The bot behind Discord and the terminal: takes each request through its transactions to a response.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::dice::roll;
use super::frame::answer::Answer;
use super::frame::context::{Context, RequestState};
use super::frame::dice_source::DiceSource;
use super::frame::failure::{Failure, Result};
use super::frame::latest::LatestChanges;
use super::frame::queues::{JobContext, Queue, Queues};
use super::frame::rules_cache::RulesCache;
use super::frame::shared::{Shared, Superset};
use super::transaction::{Interruption, Transaction};
use super::{Clock, dispatch};
use crate::chat::{Input, Reply, Request, Response};
use crate::ids::RequestId;
use crate::refusal::refuse;
use crate::store::{Budget, Cleaner, Db, Halt, Location, Quota, Removal, Store, campaigns, macros};
use crate::{store, views};

pub struct Setup {
    pub database: Location,
    pub dice: DiceSource,
    pub clock: Clock,
    pub quota: Quota,
}

pub struct App {
    pub(super) store: Store,
    pub(super) shared: Arc<Shared>,
    queues: Queues,
}

impl App {
    /// It writes nothing to a database that is up to date, so it starts on a full disk.
    pub fn open(Setup { database, dice, clock, quota }: Setup) -> store::Result<Self> {
        let (store, (unfinished, linked, styled)) = Store::open(&database, |db| {
            Ok((Removal::unfinished(db)?, campaigns::linked_channels(db)?, macros::members_with_a_style(db)?))
        })?;
        let shared = Shared {
            cleaner: Cleaner::start(store.clone(), clock.clone(), unfinished)?,
            dice,
            clock,
            quota,
            rules_cache: RulesCache::default(),
            latest: LatestChanges::default(),
            linked: Superset::of(linked),
            styled: Superset::of(styled),
        };
        Ok(Self { store, shared: Arc::new(shared), queues: Queues::new() })
    }

    /// Answers a request, having committed what it changes. Mistakes and faults become private replies.
    pub async fn handle(&self, request: Request) -> Response {
        let (id, member) = (request.id, request.member.id);
        let completing = matches!(request.input, Input::Complete { .. });
        let mut state = RequestState::after(if completing { None } else { self.shared.latest.take(member) });
        let without_database =
            catch_unwind(AssertUnwindSafe(|| roll::without_database(&request, &self.shared)));
        let request = Arc::new(request);
        let first = match without_database.unwrap_or_else(|_| Some(Err(store::Error::Crashed.into()))) {
            Some(outcome) => outcome,
            None => self.begin(&request, &mut state, dispatch::request).await,
        };
        let mut finished = self.finish(&request, first, &mut state).await;
        if let Err(Failure::Ambiguous(error)) = finished {
            let question = Answer::next_transaction(move |ctx| dispatch::ask_meaning(ctx, &error));
            finished = self.finish(&request, Ok(question), &mut state).await;
        }
        let (reply, panel) = finished.unwrap_or_else(|failure| {
            let reply = failure.reply(id, state.changed);
            // Autocomplete has no way to show a message.
            (if completing { Reply::Suggest(Vec::new()) } else { reply }, None)
        });
        if let Some(latest) = state.made.get() {
            self.shared.latest.keep(member, latest);
        }
        Response { reply, changed: state.changed, panel, outbox: state.outbox }
    }

    /// A transaction works on a copy of the state, which takes its place only on a commit.
    fn transaction(&self, request: &Arc<Request>, state: &RequestState) -> Transaction {
        Transaction { request: request.clone(), shared: self.shared.clone(), state: state.clone() }
    }

    /// Runs a request's handler where it delays nobody.
    ///
    /// Nearly all are done within a quick budget on the database's thread. One that isn't starts again on a
    /// snapshot and, if it then proves to write, once more on that thread with the largest budget.
    pub(super) async fn begin(
        &self,
        request: &Arc<Request>,
        state: &mut RequestState,
        work: impl FnOnce(&mut Context) -> Result<Answer> + Copy + Send + 'static,
    ) -> Result<Answer> {
        let mut budget = Budget::Quick;
        loop {
            let transaction = self.transaction(request, state);
            let attempt = move |db: &Db| transaction.first(db, budget, work);
            let tried = match budget {
                Budget::Brief => self.read(Queue::Read, attempt).await,
                Budget::Snapshot => self.read(Queue::LongRead, attempt).await,
                Budget::Quick | Budget::Change => self.store.run(attempt).await,
            };
            let interruption = match tried {
                Ok((answer, after)) => {
                    *state = after;
                    return Ok(answer);
                }
                Err(interruption) => interruption,
            };
            match (interruption, budget) {
                (Interruption::Failed(failure), _) => return Err(failure),
                (Interruption::Unloaded(rules), _) => {
                    let shared = self.shared.clone();
                    let loaded =
                        self.queues.run(Queue::Compute, move || shared.rules_cache.load(rules)).await?;
                    state.held_rules.hold(loaded);
                }
                (Interruption::Halted(_) | Interruption::Lost(_), Budget::Quick) => budget = Budget::Brief,
                (Interruption::Halted(Halt::OverBudget), Budget::Brief) => budget = Budget::Snapshot,
                (Interruption::Halted(Halt::Write), Budget::Brief | Budget::Snapshot) => {
                    budget = Budget::Change;
                }
                (Interruption::Lost(error), _) => return Err(error.into()),
                (Interruption::Halted(_), _) => refuse!(
                    "That is more work than one command may do, so nothing changed. If it is for a whole party, \
                     name one character at a time."
                ),
            }
        }
    }

    async fn read<T, E>(
        &self,
        queue: Queue,
        job: impl FnOnce(&Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<store::Error> + Send + 'static,
    {
        let store = self.store.clone();
        self.queues.run(queue, move || store.read(job)).await
    }

    /// Does whatever an answer leaves to do. Returns the reply, and the panel that it shows.
    async fn finish(
        &self,
        request: &Arc<Request>,
        first: Result<Answer>,
        state: &mut RequestState,
    ) -> Result<(Reply, Option<RequestId>)> {
        let mut answer = first?;
        loop {
            let reply = match answer {
                Answer::Background(queue, work) => {
                    let (store, shared, request) = (self.store.clone(), self.shared.clone(), request.clone());
                    let job = move || work(&JobContext { store: &store, shared: &shared, request: &request });
                    answer = self.queues.run(queue, job).await?;
                    continue;
                }
                Answer::Read(work) => {
                    let [first, second] = [work.clone(), work].map(|work| {
                        let transaction = self.transaction(request, state);
                        move |db: &Db| transaction.later(db, &*work)
                    });
                    let briefly = move |db: &Db| db.within(Budget::Brief, || first(db)).ok().transpose();
                    (answer, *state) = match self.read(Queue::Read, briefly).await? {
                        Some(done) => done,
                        None => self.read(Queue::LongRead, second).await?,
                    };
                    continue;
                }
                Answer::NextTransaction(work) => {
                    let transaction = self.transaction(request, state);
                    (answer, *state) = self.store.run(move |db| transaction.later(db, work)).await?;
                    continue;
                }
                Answer::Panel(id, message) => return Ok((Reply::Public(message.into_message()), Some(id))),
                Answer::Public(message) => Reply::Public(message.into_message()),
                Answer::Redraw(message) => Reply::Update(message.into_message()),
                Answer::Private(message) => state.annotate(message).into_reply(),
                Answer::Refresh(message) => state.annotate(message).into_update(),
                Answer::Form(form) => Reply::Form(form.fitted()),
                Answer::Suggest(rows) => views::suggestions(rows),
                Answer::Repeated => Reply::Repeated,
            };
            return Ok((reply, None));
        }
    }

    /// Finishes what is queued, and closes the database.
    pub async fn close(&self) {
        self.store.close().await;
    }
}

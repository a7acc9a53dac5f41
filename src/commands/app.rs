//! The bot behind Discord and the terminal: takes each request through its transactions to a response.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, RwLock};

use super::dice::roll;
use super::frame::answer::Answer;
use super::frame::context::RequestState;
use super::frame::dice_source::DiceSource;
use super::frame::failure::{Failure, Result};
use super::frame::latest::LatestChanges;
use super::frame::queues::{JobContext, Queue, Queues};
use super::frame::rules_cache::RulesCache;
use super::frame::shared::Shared;
use super::transaction::{Interruption, Transaction};
use super::{Clock, dispatch};
use crate::chat::{Delivery, Input, Message, OutboxMessage, Reply, Request, Response};
use crate::chat::{Member, Place};
use crate::commands::frame::context::Context;
use crate::commands::ops::waiting;
use crate::ids::MemberId;
use crate::ids::{MessageId, OutboxId, RequestId};
use crate::refusal::refuse;
use crate::store::waits;
use crate::store::{
    Budget, Cleaner, Db, Halt, Location, Quota, Removal, Store, campaigns, handled, outbox, panels,
};
use crate::views::inbox;
use crate::{store, views};

/// Deliveries that one transaction records.
const SETTLED_AT_ONCE: usize = 200;

/// Reminders that are made at one look at the clock.
const REMINDED_AT_ONCE: usize = 100;

pub struct Setup {
    pub database: Location,
    pub dice: DiceSource,
    pub clock: Clock,
    pub quota: Quota,
}

pub struct App {
    store: Store,
    shared: Arc<Shared>,
    queues: Queues,
}

impl App {
    /// It writes nothing to a database that is up to date, so it starts on a full disk.
    pub fn open(Setup { database, dice, clock, quota }: Setup) -> store::Result<Self> {
        let (store, (unfinished, linked)) =
            Store::open(&database, |db| Ok((Removal::unfinished(db)?, campaigns::linked_channels(db)?)))?;
        let shared = Shared {
            cleaner: Cleaner::start(store.clone(), clock.clone(), unfinished)?,
            dice,
            clock,
            quota,
            rules_cache: RulesCache::default(),
            latest: LatestChanges::default(),
            linked: RwLock::new(linked),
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
    async fn begin(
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

    /// Commits the reminders that have come due, and returns them to be sent.
    pub async fn remind(&self) -> Vec<OutboxMessage> {
        let (now, mut outbox) = (self.shared.clock.now(), Vec::new());
        for wait in self.chore(move |db| waits::due(db, now, REMINDED_AT_ONCE)).await {
            let request = Arc::new(Request {
                id: RequestId(wait.panel.derive(1) ^ now.0.cast_unsigned()),
                member: Member { id: MemberId(0), manages_server: false, is_bot: true },
                place: Place {
                    server: Some(wait.server),
                    channel: wait.channel,
                    parent: None,
                    is_private_thread: false,
                },
                input: Input::Control { id: String::new(), values: Vec::new() },
                bot_lacks: Vec::new(),
            });
            // It is no interaction, and so must not be marked as one that was handled.
            let mut state = RequestState::after(None);
            state.changed = true;
            let remind = move |ctx: &mut Context| waiting::remind(ctx, wait).map(|()| Answer::Repeated);
            match self.begin(&request, &mut state, remind).await {
                Ok(_) => outbox.append(&mut state.outbox),
                Err(failure) => {
                    failure.reply(request.id, false);
                    self.chore(move |db| waits::mark_reminded(db, wait, now)).await;
                }
            }
        }
        outbox
    }

    /// Records how messages fared. Returns what the member who sent them must be told, in private.
    pub async fn settle(&self, deliveries: Vec<(OutboxId, Delivery)>) -> Option<Message> {
        let mut unreached = Vec::new();
        for some in deliveries.chunks(SETTLED_AT_ONCE).map(<[_]>::to_vec) {
            let settle = move |db: &Db| {
                let failures = some
                    .into_iter()
                    .filter_map(|(id, delivery)| outbox::settle(db, id, delivery).transpose());
                failures.collect::<store::Result<Vec<_>>>()
            };
            unreached.extend(self.chore(settle).await);
        }
        (!unreached.is_empty()).then(|| inbox::unreached(&unreached).into_message())
    }

    /// Records where the reply that showed a panel landed.
    pub async fn place_panel(&self, panel: RequestId, message: MessageId) {
        self.chore(move |db| panels::place(db, panel, message)).await;
    }

    /// Each address's oldest messages that were committed and never settled. `None` if they can't be read now.
    pub async fn unsent(&self) -> Option<Vec<OutboxMessage>> {
        self.chore(|db| outbox::unsent(db).map(Some)).await
    }

    /// The highest id of a request that changed something.
    pub async fn last_request(&self) -> Option<RequestId> {
        self.chore(handled::last).await
    }

    /// Finishes what is queued, and closes the database.
    pub async fn close(&self) {
        self.store.close().await;
    }

    /// Work that no member is waiting on, so that a failure can only be logged.
    async fn chore<T: Default + Send + 'static>(
        &self,
        job: impl FnOnce(&Db) -> store::Result<T> + Send + 'static,
    ) -> T {
        self.store.run(job).await.inspect_err(|error| tracing::error!("{error}")).unwrap_or_default()
    }
}

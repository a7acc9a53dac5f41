//! Sends the bot's own messages: those in the outbox, and notices of what a member could not be shown.
//!
//! A message normally leaves straight from the request that committed it. When Discord can't take it, its address
//! joins the backlog, and that address's messages are dropped from memory and read from the outbox when it is
//! tried again. So a message that is recalled or erased in the meantime is not sent.

mod backlog;
mod deliverer;

use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serenity::futures::future::join_all;
use tokio::time::{Instant, sleep};
use tracing::{debug, warn};

use self::backlog::Backlog;
pub use self::deliverer::Occasion;
use self::deliverer::{Deliverer, Parcel, SendResult};
use super::Alive;
use super::failure::HttpFailure;
use super::lanes::{Lanes, Ticket};
use super::rest::Rest;
use crate::chat::{Address, Delivery, Message, OutboxMessage};
use crate::commands::App;
use crate::ids::{MemberId, OutboxId};

/// Messages for one address that are held in memory. Any more wait in the outbox.
const IN_HAND: usize = 32;
const CHECK_REMINDERS_EVERY: Duration = Duration::from_mins(1);
const CHECK_BACKLOG_EVERY: Duration = Duration::from_secs(1);
/// However large the outbox, reading it takes no more than one part in this many of the database's time.
const READING_SHARE: u32 = 20;

const DIRECT_REFUSED: &str = "⚠️ That stands, but Discord refused my direct message about it. The message is \
                              in `/gm inbox`, and the host's log has the cause.";

pub struct Post {
    deliverer: Deliverer,
    app: Arc<App>,
    addresses: Lanes<Address>,
    backlog: Mutex<Backlog>,
    _alive: Alive,
}

/// Messages that hold their places in the queues for their addresses.
pub struct Queued(Vec<(OutboxMessage, Ticket<Address>)>);

impl Queued {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Post {
    /// Messages that an earlier run committed and never settled start in the backlog.
    pub async fn open(rest: Arc<Rest>, app: Arc<App>, alive: Alive) -> Self {
        let mut backlog = Backlog::default();
        for outgoing in app.unsent().await.unwrap_or_default() {
            backlog.add(outgoing.to, Duration::ZERO);
        }
        let (deliverer, addresses) = (Deliverer::new(rest), Lanes::new());
        Self { deliverer, app, addresses, backlog: Mutex::new(backlog), _alive: alive }
    }

    /// Called as soon as messages are committed, so that each address gets them in that order.
    pub fn queue(&self, outbox: Vec<OutboxMessage>) -> Queued {
        let place = |outgoing: OutboxMessage| {
            let mut backlog = self.backlog();
            if self.addresses.waiting(outgoing.to) >= IN_HAND {
                backlog.add(outgoing.to, Duration::ZERO);
            }
            let ticket = (!backlog.takes_over(outgoing.to)).then(|| self.addresses.join(outgoing.to))?;
            Some((outgoing, ticket))
        };
        Queued(outbox.into_iter().filter_map(place).collect())
    }

    /// Sends what Discord will take now. Returns what the sender must be told of any that it refused.
    pub async fn deliver(&self, Queued(outbox): Queued) -> Vec<Message> {
        let refused =
            join_all(outbox.into_iter().map(|(outgoing, ticket)| self.deliver_one(outgoing, ticket)));
        let (mut explained, mut unexplained) = (Vec::new(), Vec::new());
        for (id, is_explained) in refused.await.into_iter().flatten() {
            if is_explained { &mut explained } else { &mut unexplained }.push(id);
        }
        let unexplained = self.settle_refused(unexplained).await.map(|_| Message::text(DIRECT_REFUSED));
        self.settle_refused(explained).await.into_iter().chain(unexplained).collect()
    }

    /// Sends a member a message that is not in the outbox. It outlasts an outage, but not a restart.
    pub async fn notify(&self, member: MemberId, message: Message, occasion: Occasion) {
        let mut notice = Parcel { to: Address::Member(member), message, occasion };
        if let SendResult::Later(failure) = self.deliverer.send(&mut notice).await {
            self.put_off(notice.to, &failure);
            self.backlog().keep(notice);
        }
    }

    /// Tries each address in the backlog again when it is due, for as long as the bot runs.
    pub async fn clear_backlog(self: &Arc<Self>) -> Infallible {
        loop {
            let start = Instant::now();
            let due = self.backlog().take_due(|to| self.addresses.waiting(to) == 0);
            let unsent = if due.is_empty() { None } else { self.app.unsent().await };
            match unsent {
                Some(unsent) => {
                    for (to, parcels) in self.backlog().sort(due, unsent) {
                        tokio::spawn(Arc::clone(self).resend(to, parcels));
                    }
                }
                None => {
                    for to in due {
                        self.backlog().give_back(to, Some(CHECK_BACKLOG_EVERY));
                    }
                }
            }
            sleep(CHECK_BACKLOG_EVERY.max(start.elapsed() * READING_SHARE).min(backlog::LONGEST_PAUSE)).await;
        }
    }

    /// Sends each reminder when it is due, for as long as the bot runs.
    pub async fn send_reminders(self: &Arc<Self>) -> Infallible {
        loop {
            let (reminders, post) = (self.queue(self.app.remind().await), Arc::clone(self));
            tokio::spawn(async move { post.deliver(reminders).await });
            sleep(CHECK_REMINDERS_EVERY).await;
        }
    }

    /// Returns a message that was refused, and whether the app's usual explanation for its kind of address holds.
    async fn deliver_one(
        &self,
        outgoing: OutboxMessage,
        mut ticket: Ticket<Address>,
    ) -> Option<(OutboxId, bool)> {
        let (id, to) = (outgoing.id, outgoing.to);
        ticket.turn().await;
        if self.backlog().takes_over(to) {
            return None;
        }
        match self.deliverer.send(&mut outgoing.into()).await {
            SendResult::Sent(message) => {
                drop(ticket);
                self.app.settle(vec![(id, Delivery::Sent(message))]).await;
            }
            SendResult::Later(failure) => self.put_off(to, &failure),
            SendResult::Closed => return Some((id, true)),
            SendResult::Refused => return Some((id, !matches!(to, Address::Member(_)))),
        }
        None
    }

    async fn settle_refused(&self, outbox: Vec<OutboxId>) -> Option<Message> {
        if outbox.is_empty() {
            return None;
        }
        self.app.settle(outbox.into_iter().map(|id| (id, Delivery::Failed)).collect()).await
    }

    async fn resend(self: Arc<Self>, to: Address, parcels: Vec<Parcel>) {
        for mut parcel in parcels {
            let delivery = match self.deliverer.send(&mut parcel).await {
                SendResult::Sent(message) => Delivery::Sent(message),
                SendResult::Closed | SendResult::Refused => Delivery::Failed,
                SendResult::Later(failure) if self.backlog().gives_up(to, parcel.occasion, &failure) => {
                    warn!(%failure, "gave up on a message that Discord has failed on for hours");
                    Delivery::Failed
                }
                SendResult::Later(failure) => {
                    debug!(%failure, "a message still can't be sent");
                    return self.backlog().give_back(to, Some(least_wait(&failure)));
                }
            };
            if let Occasion::Outbox(id) = parcel.occasion {
                // The interaction that sent it can no longer be answered, so a refusal shows only in the inbox.
                self.app.settle(vec![(id, delivery)]).await;
            }
            self.backlog().strike_off(to, parcel.occasion);
        }
        self.backlog().give_back(to, None);
    }

    fn put_off(&self, to: Address, failure: &HttpFailure) {
        warn!(%failure, "a message can't be sent yet, and will be tried again");
        self.backlog().add(to, least_wait(failure));
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn least_wait(failure: &HttpFailure) -> Duration {
    if let HttpFailure::Limited { wait, .. } = failure { *wait } else { Duration::ZERO }
}

//! What the app does when no member is asking: reminders, and keeping the outbox.

use std::sync::Arc;

use super::App;
use super::frame::answer::Answer;
use super::frame::context::{Context, RequestState};
use super::ops::waiting;
use crate::chat::{Delivery, Input, Member, Message, OutboxMessage, Place, Request};
use crate::ids::{MemberId, MessageId, OutboxId, RequestId};
use crate::store::waits::{self, Wait};
use crate::store::{self, Db, handled, outbox, panels};
use crate::time::Time;
use crate::views::inbox;

/// Deliveries that one transaction records.
const SETTLED_AT_ONCE: usize = 200;

/// Reminders that are made at one look at the clock.
const REMINDED_AT_ONCE: usize = 100;

impl App {
    /// Commits the reminders that have come due, and returns them to be sent.
    pub async fn remind(&self) -> Vec<OutboxMessage> {
        let (now, mut outbox) = (self.shared.clock.now(), Vec::new());
        for wait in self.chore(move |db| waits::due(db, now, REMINDED_AT_ONCE)).await {
            let (request, mut state) = (Arc::new(bots_own_request(wait, now)), RequestState::unprompted());
            let remind = move |ctx: &mut Context| waiting::remind(ctx, wait).map(|()| Answer::Repeated);
            match self.begin(&request, &mut state, remind).await {
                Ok(_) => outbox.append(&mut state.outbox),
                Err(failure) => {
                    failure.log(request.id);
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

    /// No member is waiting on it, so a failure can only be logged.
    async fn chore<T: Default + Send + 'static>(
        &self,
        job: impl FnOnce(&Db) -> store::Result<T> + Send + 'static,
    ) -> T {
        self.store.run(job).await.inspect_err(|error| tracing::error!("{error}")).unwrap_or_default()
    }
}

/// A reminder draws the same card as a nudge does, under the same budget, so the bot asks for it as an onlooker.
fn bots_own_request(wait: Wait, now: Time) -> Request {
    Request {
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
    }
}

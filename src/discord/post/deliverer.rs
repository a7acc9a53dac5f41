//! Takes one message to its address, and says what Discord's answer means for it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;
use tracing::{debug, warn};

use crate::chat::{Address, Message, OutboxMessage};
use crate::discord::failure::{HttpFailure, code};
use crate::discord::recent::Recent;
use crate::discord::rest::{File, Rest};
use crate::discord::route::Route;
use crate::discord::wire::Body;
use crate::ids::{ChannelId, MemberId, MessageId, OutboxId, RequestId};

/// What a message is sent for. No two messages have the same occasion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    Outbox(OutboxId),
    LostReply(RequestId),
    /// The request, and which of its follow-ups.
    LostFollowUp(RequestId, usize),
}

#[derive(Clone)]
pub struct Parcel {
    pub to: Address,
    pub message: Message,
    pub occasion: Occasion,
}

impl From<OutboxMessage> for Parcel {
    fn from(OutboxMessage { id, to, message }: OutboxMessage) -> Self {
        Self { to, message, occasion: Occasion::Outbox(id) }
    }
}

pub enum SendResult {
    Sent(MessageId),
    /// Discord says that the member takes no direct messages from the bot.
    Closed,
    /// Discord has some other objection to this message or its address.
    Refused,
    /// Discord is down, busy or out of reach, and has nothing against the message.
    Later(HttpFailure),
}

pub struct Deliverer {
    rest: Arc<Rest>,
    /// Discord limits how fast these are opened, and they never change.
    direct_channels: Recent<MemberId, ChannelId>,
}

impl Deliverer {
    pub fn new(rest: Arc<Rest>) -> Self {
        Self { rest, direct_channels: Recent::new() }
    }

    pub async fn send(&self, parcel: &mut Parcel) -> SendResult {
        let failure = match self.try_to_send(parcel).await {
            Ok(id) => return SendResult::Sent(id),
            Err(failure) => failure,
        };
        let HttpFailure::Refused { code, .. } = failure else { return SendResult::Later(failure) };
        // Who was written to can be a secret, so a member is never logged.
        match (code, parcel.to) {
            (code::NONE | code::OPENING_DIRECT_TOO_FAST, _) => return SendResult::Later(failure),
            (code::DIRECT_CLOSED | code::NO_SHARED_SERVER, _) => {
                debug!(%failure, "a member's direct messages are closed");
                return SendResult::Closed;
            }
            (_, Address::Member(_)) => warn!(%failure, "Discord refused a direct message"),
            (_, Address::Channel(channel)) => warn!(%channel, %failure, "Discord refused an announcement"),
            (_, Address::Message(channel, _)) => warn!(%channel, %failure, "Discord refused a redraw"),
        }
        SendResult::Refused
    }

    async fn try_to_send(
        &self,
        Parcel { to, message, occasion }: &mut Parcel,
    ) -> Result<MessageId, HttpFailure> {
        let file = File::take(message);
        let channel = match *to {
            Address::Member(member) => self.direct_channel(member).await?,
            Address::Channel(channel) => channel,
            Address::Message(channel, id) => {
                match self.rest.create(Route::Edit(channel, id), &Body::edit(message), file.as_ref()).await {
                    // A new message reopens an archived thread.
                    Err(HttpFailure::Refused {
                        code: code::UNKNOWN_MESSAGE | code::THREAD_ARCHIVED, ..
                    }) => channel,
                    edited => return edited.map(MessageId::from),
                }
            }
        };
        let body = Body::public(message).once(self.nonce(*occasion));
        self.rest.create(Route::Post(channel), &body, file.as_ref()).await.map(MessageId::from)
    }

    async fn direct_channel(&self, member: MemberId) -> Result<ChannelId, HttpFailure> {
        #[derive(Serialize)]
        struct Recipient {
            recipient_id: String,
        }

        if let Some(channel) = self.direct_channels.get(&member) {
            return Ok(channel);
        }
        let recipient = Recipient { recipient_id: member.to_string() };
        let channel = ChannelId(self.rest.create(Route::OpenDirect, &recipient, None).await?.id.get());
        self.direct_channels.insert(member, channel);
        Ok(channel)
    }

    /// The same after a restart. Members' clients receive a message's nonce, and a bare message id would let
    /// them count the messages that they didn't get, so it is hashed with a secret.
    fn nonce(&self, occasion: Occasion) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.rest.credential, occasion).hash(&mut hasher);
        hasher.finish()
    }
}

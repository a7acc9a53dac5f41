//! Sends the bot's own messages: letters from the outbox, and word of what a member could not be shown.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use serenity::futures::future::join_all;
use tokio::sync::Semaphore;
use tracing::{debug, info};

use super::lanes::{Lanes, Ticket};
use super::rest::{Failure, Rest, code};
use super::route::Route;
use super::wire::Body;
use crate::chat::{Address, Delivery, Letter, Message};
use crate::ids::{ChannelId, LetterId, MemberId, MessageId, RequestId};

/// Letters in flight at once, so that a full outbox doesn't run straight into the global rate limit.
const AT_ONCE: usize = 16;

/// What a message is sent for. No two messages have the same occasion.
#[derive(Clone, Copy, Hash)]
pub enum Occasion {
    Letter(LetterId),
    LostReply(RequestId),
    LostFollowUp(RequestId),
}

pub struct Post {
    addresses: Lanes<Address>,
    in_flight: Semaphore,
}

/// Letters that hold their places in the queues for their addresses.
pub struct Queued(Vec<(Letter, Ticket<Address>)>);

impl Queued {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Post {
    pub fn new() -> Self {
        Self { addresses: Lanes::new(), in_flight: Semaphore::new(AT_ONCE) }
    }

    /// Called as soon as letters are committed, so that each address gets them in that order.
    pub fn queue(&self, letters: Vec<Letter>) -> Queued {
        let place = |letter: Letter| {
            let ticket = self.addresses.join(letter.to);
            (letter, ticket)
        };
        Queued(letters.into_iter().map(place).collect())
    }

    pub async fn deliver(&self, rest: &Rest, Queued(letters): Queued) -> Vec<(LetterId, Delivery)> {
        join_all(letters.into_iter().map(|(letter, mut ticket)| async move {
            ticket.turn().await;
            (letter.id, self.send(rest, letter.to, &letter.message, Occasion::Letter(letter.id)).await)
        }))
        .await
    }

    pub async fn send(&self, rest: &Rest, to: Address, message: &Message, occasion: Occasion) -> Delivery {
        let _permit = self.in_flight.acquire().await;
        match send(rest, to, message, nonce(&rest.credential, occasion)).await {
            Ok(id) => return Delivery::Sent(id),
            // Closed direct messages are routine. Who was written to can be a secret, so it isn't logged.
            Err(failure @ Failure::Refused { status: 403, .. }) => debug!(%failure, "a letter was refused"),
            Err(failure) => info!(%failure, "a letter could not be sent"),
        }
        Delivery::Failed
    }
}

async fn send(rest: &Rest, to: Address, message: &Message, nonce: u64) -> Result<MessageId, Failure> {
    let channel = match to {
        Address::Member(member) => open_direct(rest, member).await?,
        Address::Channel(channel) => channel,
        Address::Message(channel, id) => {
            match rest.create(Route::Edit(channel, id), &Body::edit(message), message.file.as_ref()).await {
                Err(Failure::Refused { code: code::UNKNOWN_MESSAGE, .. }) => channel,
                edited => return edited.map(MessageId::from),
            }
        }
    };
    let body = Body::public(message).once(nonce);
    rest.create(Route::Post(channel), &body, message.file.as_ref()).await.map(MessageId::from)
}

async fn open_direct(rest: &Rest, member: MemberId) -> Result<ChannelId, Failure> {
    #[derive(Serialize)]
    struct Recipient {
        recipient_id: String,
    }

    let channel =
        rest.create(Route::OpenDirect, &Recipient { recipient_id: member.to_string() }, None).await?;
    Ok(ChannelId(channel.id.get()))
}

/// The same after a restart. Members' clients receive a message's nonce, and a bare letter id would let
/// them count the letters that they didn't get, so it is hashed with a secret.
fn nonce(secret: &str, occasion: Occasion) -> u64 {
    let mut hasher = DefaultHasher::new();
    (secret, occasion).hash(&mut hasher);
    hasher.finish()
}

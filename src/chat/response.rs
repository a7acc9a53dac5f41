//! What the bot does about a request.

use super::{Form, Message};
use crate::ids::{ChannelId, MemberId, MessageId, OutboxId, RequestId};

/// Everything in it is already committed.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    pub reply: Reply,
    /// The request changed something, so its member must hear of it even if the reply can't be delivered.
    pub changed: bool,
    /// The reply is a public panel that later messages will rewrite, so its message's id must be reported.
    pub panel: Option<RequestId>,
    /// To send after the reply, in order.
    pub outbox: Vec<OutboxMessage>,
}

impl From<Reply> for Response {
    fn from(reply: Reply) -> Self {
        Self { reply, changed: false, panel: None, outbox: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// Seen by the channel, with the command and its options.
    Public(Message),
    /// Seen only by the member. It never falls back to a public message.
    Private(Message),
    /// Rewrites the message whose control was used.
    Update(Message),
    Form(Form),
    Suggest(Vec<Suggestion>),
    /// The request was delivered twice, and has had its answer.
    Repeated,
}

/// A row of autocomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub label: String,
    pub value: String,
}

/// A message of the bot's own, which stays in the outbox until its delivery is reported.
#[derive(Clone, Debug, PartialEq)]
pub struct OutboxMessage {
    pub id: OutboxId,
    pub to: Address,
    pub message: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Member(MemberId),
    Channel(ChannelId),
    /// Rewrites a message. If that is gone or its thread is archived, a new one is posted in the channel.
    Message(ChannelId, MessageId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// It is now this message.
    Sent(MessageId),
    /// Discord refused it: direct messages are closed, say, or the channel is shut to the bot. A message that
    /// meets an outage has no delivery yet, and stays in the outbox.
    Failed,
}

//! The REST routes that the bot uses, and how patient each one is.

use std::time::Duration;

use reqwest::Method;
use serenity::all::ApplicationId;

use crate::ids::{ChannelId, MessageId, RequestId, ServerId};

/// The most servers that Discord lists at once.
pub const SERVERS_LISTED: usize = 200;

/// What lets the bot answer one interaction. It has no `Debug`, so that its token can't be logged.
pub struct Hook {
    pub id: RequestId,
    pub application: ApplicationId,
    pub token: String,
}

#[derive(Clone, Copy)]
pub enum Route<'a> {
    Application,
    Gateway,
    Servers,
    Commands(ApplicationId, Option<ServerId>),
    SetCommands(ApplicationId, Option<ServerId>),
    Callback(&'a Hook),
    GetOriginal(&'a Hook),
    EditOriginal(&'a Hook),
    FollowUp(&'a Hook),
    OpenDirect,
    Post(ChannelId),
    Edit(ChannelId, MessageId),
}

impl Route<'_> {
    pub fn method(self) -> Method {
        match self {
            Self::Application | Self::Gateway | Self::Servers | Self::Commands(..) | Self::GetOriginal(_) => {
                Method::GET
            }
            Self::SetCommands(..) => Method::PUT,
            Self::EditOriginal(_) | Self::Edit(..) => Method::PATCH,
            Self::Callback(_) | Self::FollowUp(_) | Self::OpenDirect | Self::Post(_) => Method::POST,
        }
    }

    pub fn url(self, api: &str) -> String {
        match self {
            Self::Application => format!("{api}/applications/@me"),
            Self::Gateway => format!("{api}/gateway/bot"),
            Self::Servers => format!("{api}/users/@me/guilds?limit={SERVERS_LISTED}"),
            Self::Commands(application, server) | Self::SetCommands(application, server) => match server {
                None => format!("{api}/applications/{application}/commands"),
                Some(server) => format!("{api}/applications/{application}/guilds/{server}/commands"),
            },
            Self::Callback(hook) => format!("{api}/interactions/{}/{}/callback", hook.id, hook.token),
            Self::GetOriginal(hook) | Self::EditOriginal(hook) => {
                format!("{api}/webhooks/{}/{}/messages/@original", hook.application, hook.token)
            }
            Self::FollowUp(hook) => format!("{api}/webhooks/{}/{}", hook.application, hook.token),
            Self::OpenDirect => format!("{api}/users/@me/channels"),
            Self::Post(channel) => format!("{api}/channels/{channel}/messages"),
            Self::Edit(channel, message) => format!("{api}/channels/{channel}/messages/{message}"),
        }
    }

    /// Whether it takes the bot's token and counts towards its global rate limit, as an interaction's own
    /// routes don't.
    pub fn as_bot(self) -> bool {
        !matches!(self, Self::Callback(_) | Self::GetOriginal(_) | Self::EditOriginal(_) | Self::FollowUp(_))
    }

    /// Whether a request that may have arrived can be sent again. Discord takes one callback at most, and a
    /// post carries a nonce, but a follow-up would show twice.
    pub fn repeatable(self) -> bool {
        !matches!(self, Self::FollowUp(_))
    }

    /// How long one attempt without a file may take. A callback that hangs leaves time for another within
    /// Discord's 3 seconds.
    pub fn timeout(self) -> Duration {
        Duration::from_millis(if matches!(self, Self::Callback(_)) { 1_500 } else { 10_000 })
    }

    /// How long after the first attempt another may start. A message has the outbox to wait in.
    pub fn patience(self) -> Duration {
        Duration::from_secs(match self {
            Self::OpenDirect | Self::Post(_) | Self::Edit(..) => 2,
            Self::Callback(_) => 5,
            _ => 600,
        })
    }
}

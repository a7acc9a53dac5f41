//! Messages, each built for one audience. Only the files here can make one.
//!
//! | Type | Can go to |
//! |---|---|
//! | [`Public`] | Anyone |
//! | [`DirectMessage`] | One member, whom the sender picks |
//! | [`Private`] | Only the member who asked, as the reply |
//!
//! Each turns into those below it, and never into one above:
//!
//! ```
//! use fatekeeper::views::{DirectMessage, Private, Public};
//! fn narrow(news: Public) -> DirectMessage { news.into() }
//! ```
//!
//! ```compile_fail,E0277
//! use fatekeeper::views::{DirectMessage, Private, Public};
//! fn leak(reply: Private) -> DirectMessage { reply.into() }
//! ```
//!
//! Whatever is made from a [`Secret`] can only be [`Private`]:
//!
//! ```
//! use fatekeeper::{secret::Secret, views::{Private, Public}};
//! fn reply(view: Secret<Public>) -> Private { view.into() }
//! ```
//!
//! ```compile_fail,E0277
//! use fatekeeper::{secret::Secret, views::{Private, Public}};
//! fn leak(view: Secret<Public>) -> Public { view.into() }
//! ```

pub mod action;
pub mod advance;
pub mod ambiguity;
pub mod campaign;
pub mod changes;
pub mod character;
pub mod chart;
pub mod check;
pub mod closing;
pub mod draft;
pub mod export;
pub mod failure;
pub mod fate;
pub mod fight;
mod figures;
pub mod gear;
pub mod guides;
pub mod handover;
pub mod help;
pub mod house_rules;
pub mod inbox;
pub mod journal;
pub mod ledger;
mod letter_widths;
pub mod loot;
pub mod macros;
mod markdown;
pub mod milestone;
pub mod mydata;
pub mod next_steps;
pub mod nudge;
pub mod paging;
pub mod payment;
mod play_card;
pub mod print;
pub mod prompt;
pub mod recap;
pub mod request;
pub mod roll;
pub mod session;
pub mod settings;
pub mod sheet;
pub mod shop;
mod story;
pub mod track;
pub mod undo;

use crate::chat::{Button, Message, Reply, Suggestion};
use crate::ids::MemberId;
use crate::secret::Secret;
use crate::text::{Markdown, md};

/// Fit for everyone in a channel.
#[derive(Clone, Debug)]
pub struct Public(Message);

/// Fit for the one member whom it is sent to. It may hold their own XP and money.
#[derive(Clone, Debug)]
pub struct DirectMessage(Message);

/// The reply to the member who asked. It may hold anything that they are allowed to see.
#[derive(Clone)]
pub struct Private(Message);

macro_rules! audience {
    ($($audience:ident),+) => {$(
        impl $audience {
            fn new(message: impl Into<Message>) -> Self {
                Self(message.into())
            }

            fn text(text: impl Into<Markdown>) -> Self {
                Self::new(Message::text(text))
            }

            pub fn buttons(self, buttons: impl IntoIterator<Item = Button>) -> Self {
                Self(self.0.buttons(buttons))
            }

            /// Adds lines to its text, which shows above any card.
            pub fn noting(mut self, lines: impl IntoIterator<Item = Markdown>) -> Self {
                self.0.text = Markdown::lines_of(std::iter::once(self.0.text).chain(lines)).trimmed();
                self
            }
        }
    )+};
}

audience!(Public, DirectMessage, Private);

impl From<Public> for DirectMessage {
    fn from(Public(message): Public) -> Self {
        Self(message)
    }
}

impl From<Public> for Private {
    fn from(Public(message): Public) -> Self {
        Self(message)
    }
}

impl From<DirectMessage> for Private {
    fn from(DirectMessage(message): DirectMessage) -> Self {
        Self(message)
    }
}

impl<V: Into<Private>> From<Secret<V>> for Private {
    #[expect(clippy::disallowed_methods, reason = "a reply goes only to the member who read the secret")]
    fn from(view: Secret<V>) -> Self {
        view.expose().into()
    }
}

#[expect(clippy::disallowed_methods, reason = "autocomplete is seen only by the member who is typing")]
pub fn suggestions(rows: Secret<Vec<Suggestion>>) -> Reply {
    Reply::Suggest(rows.expose())
}

impl Public {
    /// Whom it pings.
    pub fn notified(&mut self) -> &mut Vec<MemberId> {
        &mut self.0.notify
    }
    pub fn into_message(self) -> Message {
        self.0.fitted()
    }
}

impl DirectMessage {
    pub fn into_message(self) -> Message {
        self.0.fitted()
    }
}

impl Private {
    pub fn into_reply(self) -> Reply {
        Reply::Private(self.0.fitted())
    }

    /// In place of the private message whose control was used.
    pub fn into_update(self) -> Reply {
        Reply::Update(self.0.fitted())
    }

    /// Says which campaign it is about, unless its card's title does.
    pub fn naming(self, campaign: &str) -> Self {
        let is_titled =
            self.0.card.as_ref().is_some_and(|card| card.title.starts_with(&*md!("{}:", campaign)));
        self.noting((!is_titled).then(|| md!("-# In {}", campaign)))
    }

    /// For a message shown inside another, whose own controls would lead away.
    fn without_controls(mut self) -> Self {
        self.0.controls.clear();
        self
    }
}

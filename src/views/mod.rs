//! Messages, each built for one audience.
//!
//! A view that is given XP, money, secret fate or a hidden roll returns a [`Private`] message. A channel is
//! sent only [`Public`] ones, and nothing turns the first into the second:
//!
//! ```compile_fail
//! use fatekeeper::views::{Private, Public};
//! let leak: Public = Private::text("2 secret fate points").into();
//! ```

pub mod action;
pub mod advance;
pub mod campaign;
pub mod changes;
pub mod chart;
pub mod draft;
pub mod export;
pub mod group;
pub mod help;
pub mod house_rules;
pub mod inbox;
pub mod ledger;
mod letter_widths;
pub mod markdown;
pub mod print;
pub mod roll;
pub mod sheet;

use crate::chat::{Button, Message};
use crate::text::Plain;

/// Fit for everyone in a channel.
#[derive(Clone, Debug)]
pub struct Public(Message);

/// For the one member it was built for.
#[derive(Clone, Debug)]
pub struct Private(Message);

impl From<Public> for Private {
    fn from(Public(message): Public) -> Self {
        Self(message)
    }
}

macro_rules! audience {
    ($($audience:ident),+) => {$(
        impl $audience {
            pub fn new(message: impl Into<Message>) -> Self {
                Self(message.into())
            }

            /// `markdown` has members' words through [`crate::text::Plain`].
            pub fn text(markdown: impl Into<String>) -> Self {
                Self(Message::text(markdown))
            }

            pub fn buttons(self, buttons: impl IntoIterator<Item = Button>) -> Self {
                Self(self.0.buttons(buttons))
            }

            /// Adds a line to its text, which shows above any card.
            pub fn noting(mut self, line: &str) -> Self {
                self.0.text = [self.0.text.as_str(), line].join("\n").trim().into();
                self
            }

            pub fn into_message(self) -> Message {
                self.0.fitted()
            }
        }
    )+};
}

audience!(Public, Private);

impl Private {
    /// Says which campaign it is about, unless its card's title does.
    pub fn naming(self, campaign: &str) -> Self {
        let name = Plain(campaign);
        let titled = self.0.card.as_ref().is_some_and(|card| card.title.starts_with(&format!("{name}:")));
        if titled { self } else { self.noting(&format!("-# In {name}")) }
    }

    pub fn has_controls(&self) -> bool {
        !self.0.controls.is_empty()
    }

    /// For a message shown inside another, whose own controls would lead away.
    pub fn without_controls(mut self) -> Self {
        self.0.controls.clear();
        self
    }
}

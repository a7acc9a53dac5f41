//! A stand-in for Discord on 127.0.0.1, and the real binary running against it.
//!
//! It keeps every message with who can see it, holds the bot to Discord's rules, and misbehaves on request.
//! It has no clock, so that a slow machine fails no test: a missed deadline is a [`Fault`] to inject.
//!
//! ```text
//! let table = Table::start().await;
//! let answer = table.member("ann").run("/roll dice:4d6kh3").await;
//! assert!(answer.is_public());
//! ```

mod application;
mod contract;
mod gateway;
mod markdown;
mod member;
mod message;
pub mod permission;
mod rest;
mod table;
mod world;

pub use self::gateway::{Greeting, Order};
pub use self::markdown::render;
pub use self::member::{Member, Pending};
pub use self::message::Message;
pub use self::rest::{Fault, Route};
pub use self::table::{Exit, MEMORY_CAP, Table};
pub use self::world::{APPLICATION, CHANNEL, SERVER, World};

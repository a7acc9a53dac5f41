//! Commands: a [`crate::chat::Request`] goes in, and a [`crate::chat::Response`] comes out.
//!
//! Handlers are written against [`frame`] and share their work through [`ops`]. None imports another, and nothing
//! in a folder imports the files beside this one.

mod app;
mod autocomplete;
mod chores;
mod dispatch;
mod generate;
mod help;
mod registry;
mod transaction;

mod campaign;
mod character;
mod dice;
mod fight;
mod gm;
mod journal;
mod member;

mod frame;
mod ops;

pub use app::{App, Setup};
pub use frame::definition::{Authority, Command};
pub use frame::dice_source::{DiceSource, Stream};
pub use frame::failure::refusal;
pub use frame::param::{Param, ParamKind};
pub use generate::{Generated, generate};
pub use help::reference;
pub use registry::{about_family, all, find};

pub use crate::store::Quota;
pub use crate::time::Clock;

//! Rules files: the pieces that every game's file is built from, and reading and checking one.
//!
//! A file is a set of sections. Each holds plain values, such as costs, or [`Entries`] keyed by name.

mod amend;
mod changes;
mod entries;
mod fault;
mod keys;
mod load;
mod patch;
mod reader;
mod rehearse;
mod report;
mod source;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod wares;

use serde::de::DeserializeOwned;

pub use amend::Amended;
pub(super) use amend::{amend, download};
pub use changes::{Amendment, AmendmentKind};
pub use entries::{Describe, Eligible, Entries, Named, inverted};
pub(super) use load::{Loaded, load};
pub(super) use report::FileOrigin;
pub use report::{Problem, Report};
pub use source::{House, Source};
pub(super) use syntax::{File, check_size, locate};
pub use table::{RollTable, Row, Span};
pub use wares::Ware;

use super::Game;

/// A game as its rules file spells it. Every struct in it denies unknown fields.
pub trait RulesFile: Game + DeserializeOwned + 'static {
    /// Reports whatever would make a creation fail or loop, and works out anything that is derived.
    fn prepare(&mut self, report: &mut Report);
}

//! Rules files: the pieces that every game's file is built from, and reading and checking one.
//!
//! A file is a set of sections. Each holds plain values, such as costs, or [`Entries`] keyed by name.
//!
//! `amend` checks an upload, and `house_rules` keeps what differs from the built-in rules. `in_force` lays that over
//! them again, `load` makes a game of the result, and `sharing` lets go of all that the built-in game has too.

mod amend;
mod changes;
mod entries;
mod fault;
mod format_1;
mod gm_only;
mod house_rules;
mod in_force;
mod keys;
mod load;
mod locate;
mod name_list;
mod patch;
mod play;
mod reader;
mod rehearse;
mod report;
#[cfg(test)]
pub mod schema;
mod sharing;
mod source;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod wares;

pub use amend::Amended;
pub(super) use amend::amend;
pub use changes::{Amendment, AmendmentKind};
pub use entries::{Describe, Eligible, Entries, Named, inverted};
pub use format_1::upgrade_format_1;
pub use gm_only::is_for_gms;
pub(super) use house_rules::BuiltInFile;
pub use in_force::InForce;
pub(super) use in_force::{admit, download, download_for_players, read};
pub(super) use load::{AnyRules, Loading, Read, load, read_as};
pub(super) use locate::locate;
pub use name_list::NameList;
pub(super) use report::FileOrigin;
pub use report::{Problem, ProblemKind, Report};
use serde::de::DeserializeOwned;
pub(crate) use sharing::share_fields;
pub use sharing::{Footprint, Share, SharedMap, SharedValue};
pub use source::{House, Source};
pub(super) use syntax::File;
pub use table::{RollTable, Row, Span};
pub use wares::{Ware, purchase};

use super::Game;

/// A game as its rules file spells it. Every struct in it denies unknown fields.
pub trait RulesFile: Game + Share + DeserializeOwned + 'static {
    /// Reports whatever would make a creation fail or loop, and works out anything that is derived.
    fn prepare(&mut self, report: &mut Report);
}

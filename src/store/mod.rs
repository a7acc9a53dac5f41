//! SQLite: one file a kind of thing. All SQL is here, and every query is scoped by campaign.
//!
//! What is private can be read only with a proof from [`access`].

pub mod access;
pub mod archive;
mod budget;
pub mod campaigns;
pub mod changes;
pub mod characters;
mod cleanup;
pub mod creation_logs;
mod db;
pub mod drafts;
mod edits;
mod error;
pub mod fights;
mod file;
pub mod format_1;
pub mod handled;
pub mod house_rules;
pub mod inbox;
pub mod inbox_items;
pub mod inspect;
pub mod journal;
pub mod ledger;
pub mod macros;
pub mod outbox;
pub mod panels;
pub mod personal;
mod prune;
mod purge;
pub mod quota;
pub mod rolls;
mod rows;
mod sweep;
pub mod takeovers;
mod upkeep;
pub mod waits;
mod wal;
mod writer;

pub use budget::{Budget, Halt};
pub use cleanup::{Cleaner, Removal, RemovalGuard};
pub use db::Db;
pub use error::{Error, Result};
pub use file::Location;
pub use prune::prune;
pub use quota::Quota;
pub use rows::Rows;
pub use upkeep::{Verified, backup, verify};
pub use writer::Store;

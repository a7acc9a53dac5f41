//! A glance at a database, which a bot may be running on.

use std::path::Path;

use super::db::Count;
use super::{Result, file};

#[derive(Debug, PartialEq, Eq)]
pub enum State {
    ReadOnly,
    /// It is new or from an older version, and the bot will set it up when it starts.
    Behind,
    Current,
}

/// Reads only the file's schema, and never creates or migrates it.
pub fn state(database: &Path) -> Result<State> {
    let db = file::visit(database)?;
    let Count(version) = db.value("PRAGMA user_version", [])?;
    // A visit may be read-only by choice. This other connection reads nothing, and so never opens the log.
    Ok(if file::connect(database)?.connection.is_readonly(rusqlite::MAIN_DB)? {
        State::ReadOnly
    } else if version < file::migrations().len() {
        State::Behind
    } else {
        State::Current
    })
}

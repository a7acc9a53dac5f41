//! Backing up and checking a database, which a bot may be running on.

use std::path::Path;

use super::db::Count;
use super::{Db, Error, Result, file};

/// Copies the database as it stands at one moment into a new file.
pub fn backup(database: &Path, to: &Path) -> Result<()> {
    copy(&file::visit(database)?, to)
}

pub(super) fn copy(db: &Db, to: &Path) -> Result<()> {
    let target = file::private().create_new(true).open(to).map_err(|error| match error.kind() {
        std::io::ErrorKind::AlreadyExists => Error::Exists(to.into()),
        _ => Error::file(to)(error),
    })?;
    let copied = db.run("VACUUM INTO ?", [to.to_string_lossy()]);
    let copied = copied.and_then(|_| target.sync_all().map_err(Error::file(to)));
    if copied.is_err() {
        // Half a backup is worse than none.
        let _ = std::fs::remove_file(to);
    }
    copied
}

#[derive(Debug)]
pub struct Verified {
    /// They name rows, never amounts.
    pub problems: Vec<String>,
    pub campaigns: usize,
    pub characters: usize,
    pub entries: usize,
}

/// Each query lists what breaks one promise.
const PROMISES: [&str; 6] = [
    "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
    "SELECT format('a row of %s refers to a missing row of %s', \"table\", parent) FROM pragma_foreign_key_check",
    "SELECT format('entry %d is not the sum of its ledger', id) FROM (
        SELECT id, balance, sum(amount) OVER (PARTITION BY character, account ORDER BY id) AS total FROM entries
     ) WHERE balance <> total OR balance < 0",
    "SELECT format('entry %d crosses campaigns', entries.id) FROM entries
     JOIN changes ON changes.id = change JOIN characters ON characters.id = character
     WHERE changes.campaign <> characters.campaign",
    "SELECT format('campaign %d has a gap in its changes', campaign) FROM changes
     GROUP BY campaign HAVING max(number) <> count(*)",
    "SELECT format('campaign %d has no GM', id) FROM campaigns
     WHERE NOT EXISTS (SELECT 1 FROM members WHERE campaign = id AND gm)",
];

/// Checks the file's integrity and every ledger.
pub fn verify(database: &Path) -> Result<Verified> {
    let db = file::visit(database)?;
    db.run("BEGIN", [])?;
    let mut problems = Vec::new();
    for promise in PROMISES {
        problems.extend(db.column(&format!("{promise} LIMIT 100"), [])?);
    }
    let count = |table| db.value(&format!("SELECT count(*) FROM {table}"), []).map(|Count(rows)| rows);
    Ok(Verified {
        problems,
        campaigns: count("campaigns")?,
        characters: count("characters")?,
        entries: count("entries")?,
    })
}

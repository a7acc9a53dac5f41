//! Backing up and checking a database, which a bot may be running on.

use std::fs::File;
use std::path::Path;

use super::db::Count;
use super::{Db, Error, Result, file};

/// Copies the database as it stands at one moment into a new file.
pub fn backup(database: &Path, to: &Path) -> Result<()> {
    copy(&file::visit(database)?, to)
}

/// The copy takes its name only once it is whole and on disk.
pub(super) fn copy(db: &Db, to: &Path) -> Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(Error::Exists(to.into()));
    }
    let folder = to.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let partial = tempfile::Builder::new().prefix("fatekeeper-").suffix(".partial").tempfile_in(folder);
    let partial = partial.map_err(Error::file(to))?;
    db.run("VACUUM INTO ?", [partial.path().to_string_lossy()])?;
    partial.as_file().sync_all().map_err(Error::file(to))?;
    partial.persist_noclobber(to).map_err(|failed| Error::file(to)(failed.error))?;
    // Not every system can sync a folder, and the copy is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

#[derive(Debug)]
pub struct Verified {
    /// They name rows, never amounts.
    pub problems: Vec<String>,
    pub campaigns: usize,
    pub characters: usize,
    pub entries: usize,
}

/// A campaign that is part way through an import or a purge makes no promises, and isn't counted.
const WHOLE: &str = "WITH whole AS (SELECT id FROM campaigns WHERE state <> 'incomplete'),
                     their_characters AS (SELECT id FROM characters WHERE campaign IN whole)";

/// Each query lists what breaks one promise.
const PROMISES: [&str; 6] = [
    "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
    "SELECT format('a row of %s refers to a missing row of %s', \"table\", parent) FROM pragma_foreign_key_check",
    "SELECT format('entry %d is not the sum of its ledger', id) FROM (
        SELECT id, balance, sum(amount) OVER (PARTITION BY character, track ORDER BY id) AS total FROM entries
        WHERE character IN their_characters
     ) WHERE balance <> total OR balance < 0",
    "SELECT format('entry %d crosses campaigns', entries.id) FROM entries
     JOIN changes ON changes.id = change JOIN characters ON characters.id = character
     WHERE changes.campaign <> characters.campaign",
    "SELECT format('campaign %d has a gap in its changes', campaign) FROM changes WHERE campaign IN whole
     GROUP BY campaign HAVING max(number) <> count(*)",
    "SELECT format('campaign %d has no GM', id) FROM campaigns
     WHERE id IN whole AND NOT EXISTS (SELECT 1 FROM members WHERE campaign = id AND gm)",
];

/// Checks the file's integrity and every ledger.
pub fn verify(database: &Path) -> Result<Verified> {
    let db = file::visit(database)?;
    db.run("BEGIN", [])?;
    let mut problems = Vec::new();
    for promise in PROMISES {
        problems.extend(db.column(&format!("{WHOLE} {promise} LIMIT 100"), [])?);
    }
    let count =
        |table| db.value(&format!("{WHOLE} SELECT count(*) FROM {table}"), []).map(|Count(rows)| rows);
    Ok(Verified {
        problems,
        campaigns: count("whole")?,
        characters: count("their_characters")?,
        entries: count("entries WHERE character IN their_characters")?,
    })
}

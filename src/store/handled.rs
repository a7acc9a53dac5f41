//! Which interactions have already taken effect.

use super::sweep::Sweep;
use super::{Db, Result};
use crate::ids::RequestId;

/// Ids count milliseconds from bit 22, so these are a day older than the latest. Discord replays only for minutes.
pub(super) const STALE: Sweep = Sweep {
    find: "SELECT id, id FROM handled WHERE id < (SELECT max(id) FROM handled) - (24 * 60 * 60 * 1000 << 22)",
    apply: "DELETE FROM handled WHERE id IN (?, ?)",
};

pub fn contains(db: &Db, request: RequestId) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM handled WHERE id = ?)", [request])
}

pub fn insert(db: &Db, request: RequestId) -> Result<()> {
    db.run("INSERT OR IGNORE INTO handled VALUES (?)", [request]).map(drop)
}

pub fn last(db: &Db) -> Result<Option<RequestId>> {
    db.value("SELECT max(id) FROM handled", [])
}

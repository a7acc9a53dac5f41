//! Which interactions have already taken effect.

use super::{Db, Result};
use crate::ids::RequestId;

/// A day, as a difference between ids, which count milliseconds from bit 22. Discord replays only for minutes.
const REMEMBERED: u64 = (24 * 60 * 60 * 1000) << 22;

pub fn contains(db: &Db, request: RequestId) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM handled WHERE id = ?)", [request])
}

pub fn insert(db: &Db, request: RequestId) -> Result<()> {
    db.run("INSERT OR IGNORE INTO handled VALUES (?)", [request]).map(drop)
}

pub fn last(db: &Db) -> Result<Option<RequestId>> {
    db.value("SELECT max(id) FROM handled", [])
}

/// The oldest id that is worth remembering.
pub(super) fn horizon(db: &Db) -> Result<RequestId> {
    Ok(RequestId(last(db)?.map_or(0, |last| last.0.saturating_sub(REMEMBERED))))
}

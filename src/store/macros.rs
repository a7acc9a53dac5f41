//! Saved rolls, and the style that a member writes dice in. They follow the member everywhere.

use std::collections::HashSet;

use super::{Db, Result};
use crate::dice::{Macro, Style};
use crate::ids::MemberId;
use crate::text;

pub fn all(db: &Db, member: MemberId) -> Result<Vec<Macro>> {
    db.all("SELECT name, dice, style FROM macros WHERE member = ? ORDER BY key", [member], |row| {
        Ok(Macro { name: row.get(0)?, dice: row.get(1)?, style: row.get(2)? })
    })
}

pub fn save(db: &Db, member: MemberId, Macro { name, dice, style }: &Macro) -> Result<()> {
    db.run(
        "INSERT OR REPLACE INTO macros VALUES (?, ?, ?, ?, ?)",
        (member, text::fold(name), name, dice, style),
    )
    .map(drop)
}

/// `name` is exactly as it was saved.
pub fn remove(db: &Db, member: MemberId, name: &str) -> Result<()> {
    db.run("DELETE FROM macros WHERE member = ? AND name = ?", (member, name)).map(drop)
}

/// `None` until they have picked one.
pub fn style(db: &Db, member: MemberId) -> Result<Option<Style>> {
    db.one("SELECT style FROM styles WHERE member = ?", [member], |row| row.get(0))
}

/// Everyone who has picked one.
pub fn members_with_a_style(db: &Db) -> Result<HashSet<MemberId>> {
    Ok(db.column("SELECT member FROM styles", [])?.into_iter().collect())
}

pub fn set_style(db: &Db, member: MemberId, style: Style) -> Result<()> {
    db.run("INSERT OR REPLACE INTO styles VALUES (?, ?)", (member, style)).map(drop)
}

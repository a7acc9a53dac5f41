//! Saved rolls. They belong to a member, and follow them everywhere.

use serde::Serialize;

use super::{Db, Result};
use crate::ids::MemberId;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Macro {
    pub name: String,
    pub dice: String,
}

pub fn all(db: &Db, member: MemberId) -> Result<Vec<Macro>> {
    db.all("SELECT name, dice FROM macros WHERE member = ? ORDER BY key", [member], |row| {
        Ok(Macro { name: row.get(0)?, dice: row.get(1)? })
    })
}

pub fn save(db: &Db, member: MemberId, Macro { name, dice }: &Macro) -> Result<()> {
    db.run("INSERT OR REPLACE INTO macros VALUES (?, ?, ?, ?)", (member, text::fold(name), name, dice))
        .map(drop)
}

pub fn remove(db: &Db, member: MemberId, name: &str) -> Result<()> {
    db.run("DELETE FROM macros WHERE member = ? AND key = ?", (member, text::fold(name))).map(drop)
}

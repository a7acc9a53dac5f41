//! A campaign's house rules as each upload left them. A revision's text is all that differs from the built-in rules.

use super::db::Count;
use super::{Db, Result};
use crate::ids::{CampaignId, RulesId};

/// One upload, without its text.
#[derive(Clone, Debug)]
pub struct Revision {
    pub id: RulesId,
    /// What it amends. `None` for the built-in rules.
    pub previous: Option<RulesId>,
    /// What it changes, a line each.
    pub summary: String,
}

/// Holds an upload until a GM confirms it, in place of any earlier one that they didn't.
pub fn propose(db: &Db, campaign: CampaignId, revision: &Revision, text: &str) -> Result<()> {
    db.run("DELETE FROM rules WHERE campaign = ? AND NOT adopted", [campaign])?;
    let sql = "INSERT INTO rules (id, campaign, previous, summary, text, proposed_at) VALUES (?, ?, ?, ?, ?, unixepoch())";
    db.run(sql, (revision.id, campaign, revision.previous, &revision.summary, text)).map(drop)
}

pub fn adopt(db: &Db, campaign: CampaignId, id: RulesId) -> Result<()> {
    db.run("UPDATE rules SET adopted = 1 WHERE campaign = ? AND id = ?", (campaign, id)).map(drop)
}

/// How many uploads have been adopted, with those that were rolled back.
pub fn count(db: &Db, campaign: CampaignId) -> Result<usize> {
    db.value("SELECT count(*) FROM rules WHERE campaign = ? AND adopted", [campaign])
        .map(|Count(count)| count)
}

pub fn revision(db: &Db, campaign: CampaignId, id: RulesId) -> Result<Option<Revision>> {
    db.one("SELECT id, previous, summary FROM rules WHERE campaign = ? AND id = ?", (campaign, id), |row| {
        Ok(Revision { id: row.get(0)?, previous: row.get(1)?, summary: row.get(2)? })
    })
}

pub fn text(db: &Db, campaign: CampaignId, id: RulesId) -> Result<String> {
    db.value("SELECT text FROM rules WHERE campaign = ? AND id = ?", (campaign, id))
}

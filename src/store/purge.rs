//! Removing a campaign for good, in steps between which others are served.

use super::campaigns::{self, CampaignState};
use super::{Db, Result, Store, sweep};
use crate::ids::CampaignId;

macro_rules! newest_changes {
    () => {
        "(SELECT id FROM changes WHERE campaign = ?1 ORDER BY number DESC LIMIT 32)"
    };
}

/// Each removes a few rows, and the fewer the larger they can be. A deletion cascades to one row at most.
const FEW_ROWS: &[&str] = &[
    concat!(
        "DELETE FROM edits WHERE rowid IN (SELECT rowid FROM edits WHERE change IN ",
        newest_changes!(),
        " LIMIT 8)"
    ),
    concat!(
        "DELETE FROM entries WHERE id IN (SELECT id FROM entries WHERE change IN ",
        newest_changes!(),
        " LIMIT 64)"
    ),
    concat!("DELETE FROM changes WHERE id IN ", newest_changes!()),
    "DELETE FROM journal WHERE place IN (SELECT place FROM journal WHERE campaign = ? LIMIT 1)",
    "DELETE FROM rolls WHERE id IN (SELECT id FROM rolls WHERE campaign = ? LIMIT 32)",
    "DELETE FROM characters WHERE id IN (SELECT id FROM characters WHERE campaign = ? LIMIT 4)",
    "DELETE FROM drafts WHERE id IN (SELECT id FROM drafts WHERE campaign = ? LIMIT 8)",
    "DELETE FROM inbox_items WHERE id IN (SELECT id FROM inbox_items WHERE campaign = ? LIMIT 8)",
    "DELETE FROM panels WHERE id IN (SELECT id FROM panels WHERE campaign = ? LIMIT 16)",
    "DELETE FROM outbox WHERE id IN (SELECT id FROM outbox WHERE campaign = ? LIMIT 32)",
    "DELETE FROM rules WHERE id IN (SELECT id FROM rules WHERE campaign = ? LIMIT 1)",
    "DELETE FROM takeovers WHERE id IN (SELECT id FROM takeovers WHERE campaign = ? LIMIT 64)",
    "DELETE FROM members WHERE campaign = ?1 AND member IN (SELECT member FROM members WHERE campaign = ?1 LIMIT 64)",
];

/// Removes a campaign that nothing finds, and leaves any other alone. Blocks until it is done.
pub(super) fn purge(store: &Store, campaign: CampaignId) -> Result<()> {
    while !store.run_blocking(move |db| step(db, campaign))? {}
    Ok(())
}

/// Says whether it was the last.
fn step(db: &Db, campaign: CampaignId) -> Result<bool> {
    if campaigns::get(db, campaign)?.is_none_or(|found| found.state != CampaignState::Incomplete) {
        return Ok(true);
    }
    let is_empty = sweep::step(|| {
        for sql in FEW_ROWS {
            if db.run(sql, [campaign])? > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    })?;
    if is_empty {
        db.scrub_after_commit();
        db.run("DELETE FROM campaigns WHERE id = ?", [campaign])?;
    }
    Ok(is_empty)
}

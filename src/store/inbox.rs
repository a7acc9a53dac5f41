//! All that waits for a GM, as one list that is read a page at a time.

use super::access::Gm;
use super::db::Count;
use super::{Db, Result};
use crate::ids::{InboxItemId, OutboxId, RequestId};

#[derive(Clone, Copy, Debug)]
pub enum InboxKey {
    Takeover,
    Draft(RequestId),
    Item(InboxItemId),
    Undelivered(OutboxId),
}

pub struct InboxPage {
    pub keys: Vec<InboxKey>,
    /// The one that was asked for, or else the last.
    pub number: usize,
    pub has_more: bool,
    /// There are hidden rolls on some page.
    pub has_rolls: bool,
}

/// Selects from the items of campaign `?1`, where `?2` says whether a takeover is pending. Hidden rolls come last.
macro_rules! select {
    ($columns:literal, $rest:literal) => {
        concat!(
            "SELECT ",
            $columns,
            " FROM (
                SELECT 0 AS rank, 0 AS place, 0 AS id WHERE ?2
                UNION ALL SELECT 1, id, id FROM drafts WHERE campaign = ?1 AND waiting IS NOT NULL
                UNION ALL SELECT iif(kind = 'roll', 4, 2), id, id FROM inbox_items WHERE campaign = ?1
                UNION ALL SELECT 3, position, id FROM outbox WHERE campaign = ?1 AND failed
            ) ",
            $rest
        )
    };
}

pub fn page(db: &Db, gm: Gm, is_claimed: bool, wanted: usize, size: usize) -> Result<InboxPage> {
    let campaign = gm.campaign.id;
    let sql = select!("count(*), max(rank) IS 4", "");
    let (Count(items), has_rolls) = db.only(sql, (campaign, is_claimed), |row| row.try_into())?;
    let number = wanted.min(items.saturating_sub(1) / size);
    let sql = select!("rank, id", "ORDER BY rank, place LIMIT ?3 OFFSET ?4");
    let keys = db.all(sql, (campaign, is_claimed, Count(size), Count(number * size)), |row| {
        Ok(match row.get::<_, u8>(0)? {
            0 => InboxKey::Takeover,
            1 => InboxKey::Draft(row.get(1)?),
            3 => InboxKey::Undelivered(row.get(1)?),
            _ => InboxKey::Item(row.get(1)?),
        })
    })?;
    Ok(InboxPage { keys, number, has_more: items > (number + 1) * size, has_rolls })
}

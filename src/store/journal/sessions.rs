//! Numbered sessions. A session is the stretch of the journal and of the changes between one end and the next.

use crate::ids::{CampaignId, RequestId};
use crate::store::db::Count;
use crate::store::{Db, Result};
use crate::time::Time;

/// A moment in a campaign's record. Both numbers count what is hidden too.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub place: i64,
    pub change: i64,
}

pub struct Session {
    /// From 1.
    pub number: usize,
    /// How many have ended.
    pub ended: usize,
    /// `None` for the one that is under way.
    pub end: Option<SessionEnd>,
    pub(super) from: Mark,
    pub(super) to: Mark,
}

#[derive(Clone)]
pub struct SessionEnd {
    pub id: RequestId,
    pub at: Time,
    pub title: String,
}

pub fn count_ended(db: &Db, campaign: CampaignId) -> Result<usize> {
    let sql =
        "SELECT count(*) FROM journal INDEXED BY journal_sessions WHERE campaign = ? AND kind = 'session'";
    db.value(sql, [campaign]).map(|Count(count)| count)
}

/// The session of this number or, with none, the last to have ended. `None` if it has not begun.
pub fn get(db: &Db, campaign: CampaignId, number: Option<usize>) -> Result<Option<Session>> {
    let ended = count_ended(db, campaign)?;
    let number = number.unwrap_or(ended.max(1));
    if !(1..=ended + 1).contains(&number) {
        return Ok(None);
    }
    let end_of = |number: usize| {
        let sql = "SELECT place, after, id, at, title FROM journal INDEXED BY journal_sessions
            WHERE campaign = ?1 AND kind = 'session' AND ?2 > 0 ORDER BY place LIMIT 1 OFFSET ?2 - 1";
        db.one(sql, (campaign, Count(number)), |row| {
            let (place, change, id, at, title) = row.try_into()?;
            Ok((Mark { place, change }, SessionEnd { id, at, title }))
        })
    };
    let from = end_of(number - 1)?.map_or(Mark { place: 0, change: 0 }, |(mark, _)| mark);
    let (to, end) = end_of(number)?.unzip();
    Ok(Some(Session {
        number,
        ended,
        end,
        from,
        to: to.unwrap_or(Mark { place: i64::MAX, change: i64::MAX }),
    }))
}

//! How much each member and each server may store.
//!
//! Triggers measure what a request adds to a campaign, and it is charged to the member who made the request. So a
//! member's usage follows from their own doings alone, and tells them nothing of what is hidden from them.

use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::functions::FunctionFlags;

use super::db::Count;
use super::{Db, Result};
use crate::ids::{CampaignId, MemberId};

/// What is left free on the disk for the write-ahead log, so that a purge or an erasure can still commit.
const DISK_RESERVE: u64 = 16 << 20;
/// The limits are looked at each time that a member's usage in a campaign passes a multiple of this. What is refused
/// is rolled back, so nobody gets further past a limit than that.
const STEP: i64 = 16 << 10;

/// What a row takes besides its text: its numbers, and its places in indexes.
const ROW: usize = 100;
/// Erased members fall into this many lots: so few that each holds a great many of Discord's accounts, and so many
/// that two members of a server seldom share one. It is prime, because the low bits of ids are far from even.
const LOTS: u64 = 1_021;

/// In MiB.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub member: usize,
    pub server: usize,
}

impl Default for Quota {
    fn default() -> Self {
        Self { member: 256, server: 1_024 }
    }
}

impl Quota {
    pub const NONE: Self = Self { member: usize::MAX, server: usize::MAX };

    /// What one member may take of a server's.
    pub fn share(self) -> usize {
        self.server.div_ceil(2)
    }
}

/// The limit that a request would pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Full {
    Member,
    Share,
    Server,
    Disk,
}

/// What has been added since it was last taken, less what has been removed.
#[derive(Default)]
pub(super) struct Growth {
    campaign: Option<CampaignId>,
    bytes: i64,
}

/// A table that counts. `ROW` in its SQL stands for the row that comes or goes.
struct Measured {
    table: &'static str,
    /// `NULL` where the same request writes a change, which names it.
    campaign: &'static str,
    /// Bytes of text.
    size: &'static str,
    counts_if: &'static str,
    /// Whether a row that goes is taken off again.
    is_refunded: bool,
}

impl Measured {
    const fn new(table: &'static str, size: &'static str) -> Self {
        Self { table, campaign: "ROW.campaign", size, counts_if: "true", is_refunded: true }
    }
}

/// Outside campaigns, a member's rolls, macros and questions about their dice are limited by their number instead.
const MEASURED: [Measured; 12] = [
    Measured::new("changes", "octet_length(ROW.summary)"),
    Measured::new(
        "characters",
        "octet_length(ROW.sheet) + octet_length(ROW.gear) + octet_length(ROW.profile) + octet_length(ROW.stance)",
    ),
    Measured::new("drafts", "octet_length(ROW.plan) + octet_length(ROW.steps)"),
    Measured::new(
        "journal",
        "octet_length(ROW.title) + octet_length(ROW.text) + 2 * octet_length(ROW.words)",
    ),
    Measured::new("pictures", "length(ROW.jpeg)"),
    Measured::new("rules", "octet_length(ROW.summary) + octet_length(ROW.text)"),
    Measured {
        campaign: "NULL",
        ..Measured::new("edits", "ifnull(octet_length(ROW.before), 0) + ifnull(octet_length(ROW.after), 0)")
    },
    // A player's own creation rolls their secret fate, and their actions move hidden tracks and foes' wounds.
    Measured {
        campaign: "NULL",
        counts_if: "NOT (ROW.track = 'secret_fate' OR instr(ROW.track, ':gm:') OR ROW.as_npc)
                    OR (SELECT kind FROM changes WHERE id = ROW.change) NOT IN ('creation', 'action')",
        ..Measured::new("entries", "octet_length(ROW.reason)")
    },
    // The length of a result that its roller doesn't see would hint at it.
    Measured {
        counts_if: "ROW.campaign IS NOT NULL",
        ..Measured::new(
            "rolls",
            "octet_length(ROW.recipe) + iif(ROW.visibility = 'blind' OR ROW.brief IS NOT NULL, 2000,
                                            octet_length(ROW.summary) + octet_length(ROW.text))",
        )
    },
    // A fight's state holds foes' figures, so it counts by the head.
    Measured {
        counts_if: "ROW.campaign IS NOT NULL",
        ..Measured::new(
            "panels",
            "CASE ROW.kind WHEN 'fight' THEN 400 * json_array_length(ROW.state, '$.order')
                 WHEN 'step' THEN 400 * json_array_length(ROW.state, '$.before.order')
                 ELSE octet_length(ROW.state) END",
        )
    },
    Measured {
        campaign: "(SELECT campaign FROM characters WHERE id = ROW.character)",
        ..Measured::new("portraits", "length(ROW.jpeg)")
    },
    // Whether a member's oldest request drops out depends on how many the GMs have dealt with.
    Measured { is_refunded: false, ..Measured::new("inbox_items", "octet_length(ROW.request)") },
];

/// Has this connection measure what it writes. The triggers are temporary, so other programs can still write.
pub(super) fn install(db: &Db) -> Result<()> {
    let growth: Arc<Mutex<Growth>> = db.growth.clone();
    db.connection.create_scalar_function("grow", 2, FunctionFlags::SQLITE_UTF8, move |call| {
        let mut growth = growth.lock().unwrap_or_else(PoisonError::into_inner);
        growth.campaign = call.get::<Option<_>>(0)?.or(growth.campaign);
        growth.bytes += call.get::<i64>(1)?;
        Ok(true)
    })?;
    // Without this, the row that a REPLACE removes fires no trigger.
    let mut sql = vec!["PRAGMA recursive_triggers = ON".into()];
    for Measured { table, campaign, size, counts_if, is_refunded } in MEASURED {
        let grow = |sign: char, row| {
            format!("SELECT grow({campaign}, {sign}({ROW} + {size})) WHERE {counts_if};").replace("ROW", row)
        };
        let (comes, goes) = (grow('+', "new"), grow('-', "old"));
        let events = [("INSERT", comes.clone()), ("UPDATE", comes + &goes), ("DELETE", goes)];
        for (event, body) in events.into_iter().take(if is_refunded { 3 } else { 1 }) {
            sql.push(format!(
                "CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN {body} END"
            ));
        }
    }
    Ok(db.connection.execute_batch(&sql.join(";"))?)
}

fn take_growth(db: &Db) -> Growth {
    std::mem::take(&mut db.growth.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Names the campaign that this job adds to, for when its rows may not.
pub fn attribute(db: &Db, campaign: CampaignId) {
    db.growth.lock().unwrap_or_else(PoisonError::into_inner).campaign = Some(campaign);
}

/// Forgets what has been measured. Each job starts afresh.
pub(super) fn reset(db: &Db) {
    take_growth(db);
}

/// Charges a member for what this job has added. If that passes a limit, the caller must roll the job back.
pub fn charge(db: &Db, quota: Quota, member: MemberId) -> Result<Option<Full>> {
    let Growth { campaign: Some(campaign), bytes } = take_growth(db) else {
        return Ok(None);
    };
    if bytes == 0 {
        return Ok(None);
    }
    let sql = "UPDATE usage SET bytes = max(bytes + ?3, 0)
               WHERE campaign = ?1 AND member = ?2 AND (bytes + ?3) / ?4 <= bytes / ?4";
    let is_within_a_step = db.run(sql, (campaign, member, bytes, STEP))? > 0;
    if bytes < 0 {
        return Ok(None);
    }
    let mut passed = None;
    if !is_within_a_step {
        let sql = "INSERT INTO usage SELECT id, ?2, server, ?3 FROM campaigns WHERE id = ?1
                   ON CONFLICT DO UPDATE SET bytes = bytes + ?3";
        db.run(sql, (campaign, member, bytes))?;
        passed = limit_passed(db, quota, campaign, member)?;
    }
    Ok(passed.or_else(|| is_disk_full(db).then_some(Full::Disk)))
}

fn limit_passed(db: &Db, quota: Quota, campaign: CampaignId, member: MemberId) -> Result<Option<Full>> {
    // A server's usage counts only the whole MiB that each member has in each campaign, so that someone who fills it
    // to the brim still can't see the GM's next secret go in.
    let sql = "SELECT (SELECT sum(bytes) FROM usage WHERE member = ?2),
                      (SELECT sum(bytes) FROM usage WHERE member IN (?2, ?3) AND +server = campaigns.server),
                      (SELECT ifnull(sum(bytes >> 20), 0) << 20 FROM usage WHERE server = campaigns.server AND bytes >= 1048576)
               FROM campaigns WHERE id = ?1";
    let Some((Count(own), Count(share), Count(server))) =
        db.one(sql, (campaign, member, lot(member)), |row| row.try_into())?
    else {
        return Ok(None);
    };
    let limits = [
        (Full::Member, own, quota.member),
        (Full::Share, share, quota.share()),
        (Full::Server, server, quota.server),
    ];
    let passed = limits.into_iter().find(|(_, used, most)| *used > most.saturating_mul(1 << 20));
    Ok(passed.map(|(full, ..)| full))
}

fn is_disk_full(db: &Db) -> bool {
    let file = db.connection.path().filter(|path| !path.is_empty());
    file.is_some_and(|file| fs4::available_space(file).is_ok_and(|free| free < DISK_RESERVE))
}

/// Takes what this job has removed off a member's usage, wherever that is largest.
pub(super) fn refund(db: &Db, member: MemberId) -> Result<()> {
    let sql = "UPDATE usage SET bytes = max(bytes + min(?2, 0), 0)
               WHERE member = ?1 AND campaign = (SELECT campaign FROM usage WHERE member = ?1 ORDER BY bytes DESC LIMIT 1)";
    db.run(sql, (member, take_growth(db).bytes)).map(drop)
}

/// What stands for a member in `usage` once they are erased. It is negative, and so nobody's id.
fn lot(member: MemberId) -> i64 {
    -1 - (member.0 % LOTS).cast_signed()
}

/// What an erased member leaves in a campaign still counts for its server, and for their lot's share of that.
/// Otherwise each erasure would give them a new share.
pub(super) fn disown(db: &Db, member: MemberId) -> Result<()> {
    let sql = "INSERT INTO usage SELECT campaign, ?2, server, bytes FROM usage WHERE member = ?1
               ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes";
    db.run(sql, (member, lot(member)))?;
    db.run("DELETE FROM usage WHERE member = ?", [member]).map(drop)
}

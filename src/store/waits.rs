//! The turns and requested checks that a table is waiting on, and the members who don't want to be notified.

use rusqlite::Row;

use super::db::Count;
use super::{Db, Result};
use crate::ids::{CampaignId, ChannelId, MemberId, RequestId, ServerId};
use crate::time::Time;

/// One turn or one request. It goes with its panel.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub panel: RequestId,
    pub campaign: CampaignId,
    pub server: ServerId,
    pub channel: ChannelId,
    pub since: Time,
    pub nudges: usize,
    /// When the last notification of any kind went out.
    pub called_at: Time,
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT panel, waits.campaign, server, channel, since, nudges, called_at
            FROM waits CROSS JOIN panels ON panels.id = panel CROSS JOIN campaigns ON campaigns.id = waits.campaign ",
            $rest
        )
    };
}

fn read(row: &Row) -> rusqlite::Result<Wait> {
    let (panel, campaign, server, channel, since, Count(nudges), called_at) = row.try_into()?;
    Ok(Wait { panel, campaign, server, channel, since, nudges, called_at })
}

/// Starts a panel's wait afresh. With 0 `hours` there is no reminder.
pub fn begin(db: &Db, campaign: CampaignId, panel: RequestId, now: Time, hours: i64) -> Result<()> {
    let sql = "INSERT INTO waits (panel, campaign, since, called_at, remind_at)
        VALUES (?1, ?2, ?3, ?3, ?3 + nullif(?4, 0) * 3600)
        ON CONFLICT DO UPDATE SET (since, called_at, remind_at, nudges, reminded) = (?3, ?3, excluded.remind_at, 0, 0)";
    db.run(sql, (panel, campaign, now, hours)).map(drop)
}

pub fn get(db: &Db, campaign: CampaignId, panel: RequestId) -> Result<Option<Wait>> {
    db.one(select!("WHERE waits.campaign = ? AND panel = ?"), (campaign, panel), read)
}

/// The latest few in one channel, newest first.
pub fn in_channel(db: &Db, campaign: CampaignId, channel: ChannelId) -> Result<Vec<Wait>> {
    let sql = select!("WHERE waits.campaign = ? AND channel = ? ORDER BY since DESC, panel DESC LIMIT 10");
    db.all(sql, (campaign, channel), read)
}

pub fn end(db: &Db, panel: RequestId) -> Result<()> {
    db.run("DELETE FROM waits WHERE panel = ?", [panel]).map(drop)
}

pub fn count_nudge(db: &Db, wait: Wait, now: Time) -> Result<()> {
    db.run("UPDATE waits SET nudges = nudges + 1, called_at = ? WHERE panel = ?", (now, wait.panel)).map(drop)
}

/// Moves the reminders that a campaign has yet to send. A wait that has lasted that long already gets none, so that
/// turning reminders on doesn't wake every request that the table has moved on from.
pub fn reschedule(db: &Db, campaign: CampaignId, now: Time, hours: i64) -> Result<()> {
    let sql = "UPDATE waits SET remind_at = iif(since + ?3 * 3600 > ?2 AND ?3 > 0, since + ?3 * 3600, NULL)
        WHERE campaign = ?1 AND NOT reminded";
    db.run(sql, (campaign, now, hours)).map(drop)
}

/// The first reminders that are due, in any campaign.
pub fn due(db: &Db, now: Time, take: usize) -> Result<Vec<Wait>> {
    db.all(select!("WHERE remind_at <= ? ORDER BY remind_at, panel LIMIT ?"), (now, Count(take)), read)
}

/// Says whether the reminder was still due.
pub fn mark_reminded(db: &Db, wait: Wait, now: Time) -> Result<bool> {
    let sql = "UPDATE waits SET reminded = 1, remind_at = NULL, called_at = ?1 WHERE panel = ?2 AND remind_at <= ?1";
    Ok(db.run(sql, (now, wait.panel))? > 0)
}

pub fn is_quiet(db: &Db, member: MemberId) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM quiet_members WHERE member = ?)", [member])
}

pub fn set_quiet(db: &Db, member: MemberId, is_quiet: bool) -> Result<()> {
    let sql = if is_quiet {
        "INSERT OR IGNORE INTO quiet_members VALUES (?)"
    } else {
        "DELETE FROM quiet_members WHERE member = ?"
    };
    db.run(sql, [member]).map(drop)
}

/// Those of these members who want to be notified.
pub fn listening(db: &Db, members: &[MemberId]) -> Result<Vec<MemberId>> {
    let unless_quiet =
        |&member| is_quiet(db, member).map(|is_quiet| (!is_quiet).then_some(member)).transpose();
    members.iter().filter_map(unless_quiet).collect()
}

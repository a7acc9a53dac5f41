//! Campaigns, and the channels that they are played in.

use std::collections::HashSet;

use rusqlite::Row;

use super::db::{Json, json, stored_by_name};
use super::{Db, Result, access, takeovers};
use crate::chat::Place;
use crate::ids::{CampaignId, ChannelId, MemberId, RulesId, ServerId};
use crate::rules::{FateMode, Options, System};
use crate::time::Time;

#[derive(Clone, Debug)]
pub struct Campaign {
    pub id: CampaignId,
    pub server: ServerId,
    pub name: String,
    pub system: &'static System,
    pub fate: FateMode,
    pub state: CampaignState,
    /// Where announcements go.
    pub home: Option<ChannelId>,
    /// `None` for the built-in rules.
    pub rules: Option<RulesId>,
    pub options: Options,
    pub created_at: Time,
    /// Who brought it to this server, unless they have erased their data.
    pub founder: Option<MemberId>,
    pub imported_at: Option<Time>,
    /// When a server manager gave notice that, being deleted, it would be cleared away.
    pub notice_at: Option<Time>,
}

impl Campaign {
    /// From when a manager can clear it away. A notice takes as long as a takeover, and lapses as one does.
    pub fn clearing_due(&self, now: Time) -> Option<Time> {
        let due = self.notice_at.filter(|_| self.state == CampaignState::Deleted)?.plus_days(takeovers::DAYS);
        (now < due.plus_days(takeovers::DAYS)).then_some(due)
    }

    /// Whether all who can see the home channel can see this place too.
    pub fn is_at_home(&self, place: Place) -> bool {
        self.home.is_some_and(|home| {
            place.channel == home || (place.parent == Some(home) && !place.is_private_thread)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum CampaignState {
    Active,
    /// It can be read but not changed.
    Archived,
    /// It has no channels, and only a GM can restore, export or purge it.
    Deleted,
    /// A file is being read into it, or it is being purged. Nothing finds it.
    #[strum(serialize = "importing")]
    Incomplete,
}

stored_by_name!(CampaignState);

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT campaigns.id, server, name, system, fate, state, home, rules, options, created_at, founder, imported_at,
             notice_at FROM campaigns ",
            $rest
        )
    };
}

fn read(row: &Row) -> rusqlite::Result<Campaign> {
    Ok(Campaign {
        id: row.get(0)?,
        server: row.get(1)?,
        name: row.get(2)?,
        system: row.get(3)?,
        fate: row.get(4)?,
        state: row.get(5)?,
        home: row.get(6)?,
        rules: row.get(7)?,
        options: json(row, 8)?,
        created_at: row.get(9)?,
        founder: row.get(10)?,
        imported_at: row.get(11)?,
        notice_at: row.get(12)?,
    })
}

/// Starts a campaign with `gm` as its GM and no channel yet.
pub fn create(
    db: &Db,
    server: ServerId,
    gm: MemberId,
    name: &str,
    (system, fate): (&'static System, FateMode),
    created_at: Time,
) -> Result<Campaign> {
    let sql = "INSERT INTO campaigns (server, name, system, fate, state, created_at, founder) VALUES (?, ?, ?, ?, ?, ?, ?)";
    let id = db.insert(sql, (server, name, system, fate, CampaignState::Active, created_at, gm))?;
    let campaign = db.only(select!("WHERE id = ?"), [id], read)?;
    access::set_gm(db, campaign.id, gm, true)?;
    Ok(campaign)
}

pub fn save(db: &Db, campaign: &Campaign) -> Result<()> {
    let Campaign { id, name, fate, state, home, rules, options, imported_at, notice_at, .. } = campaign;
    let sql = "UPDATE campaigns SET (name, fate, state, home, rules, options, imported_at, notice_at) = (?, ?, ?, ?, ?, ?, ?, ?)
               WHERE id = ?";
    db.run(sql, (name, fate, state, home, rules, Json(options), imported_at, notice_at, id)).map(drop)
}

pub fn get(db: &Db, id: CampaignId) -> Result<Option<Campaign>> {
    db.one(select!("WHERE id = ?"), [id], read)
}

/// The campaign that a channel itself is linked to.
pub fn of_channel(db: &Db, server: ServerId, channel: ChannelId) -> Result<Option<Campaign>> {
    let sql = select!("JOIN channels ON campaign = campaigns.id WHERE channels.id = ? AND server = ?");
    db.one(sql, (channel, server), read)
}

/// The campaign played here. A thread without its own has its parent's.
pub fn at(db: &Db, place: Place) -> Result<Option<Campaign>> {
    let Some(server) = place.server else { return Ok(None) };
    match (of_channel(db, server, place.channel)?, place.parent) {
        (None, Some(parent)) => of_channel(db, server, parent),
        (own, _) => Ok(own),
    }
}

pub fn in_server(db: &Db, server: ServerId) -> Result<Vec<Campaign>> {
    db.all(select!("WHERE server = ? ORDER BY id"), [server], read)
}

/// The campaigns that a member is a GM of: in one server, or from a direct message in all.
pub fn run_by(db: &Db, gm: MemberId, server: Option<ServerId>) -> Result<Vec<Campaign>> {
    let sql = select!(
        "JOIN members ON campaign = id
         WHERE member = ?1 AND gm AND state <> 'importing' AND server = coalesce(?2, server) ORDER BY id"
    );
    db.all(sql, (gm, server), read)
}

/// Every campaign that holds something of a member's.
pub fn with_member(db: &Db, member: MemberId) -> Result<Vec<Campaign>> {
    let sql = select!("JOIN members ON campaign = id WHERE member = ? AND state <> 'importing' ORDER BY id");
    db.all(sql, [member], read)
}

pub fn channels(db: &Db, campaign: CampaignId) -> Result<Vec<ChannelId>> {
    db.column("SELECT id FROM channels WHERE campaign = ?", [campaign])
}

pub fn linked_channels(db: &Db) -> Result<HashSet<ChannelId>> {
    Ok(db.column("SELECT id FROM channels", [])?.into_iter().collect())
}

pub fn link(db: &Db, campaign: CampaignId, channel: ChannelId, is_forum: bool) -> Result<()> {
    db.run(
        "INSERT OR REPLACE INTO channels (id, campaign, forum) VALUES (?, ?, ?)",
        (channel, campaign, is_forum),
    )
    .map(drop)
}

pub fn has_forum(db: &Db, campaign: CampaignId, channel: ChannelId) -> Result<bool> {
    db.value(
        "SELECT EXISTS (SELECT 1 FROM channels WHERE id = ? AND campaign = ? AND forum)",
        (channel, campaign),
    )
}

/// A campaign that loses its home has none until a GM names one: its other channels may be private.
pub fn unlink(db: &Db, campaign: CampaignId, channel: ChannelId) -> Result<()> {
    db.run("DELETE FROM channels WHERE id = ? AND campaign = ?", (channel, campaign))?;
    db.run("UPDATE campaigns SET home = NULL WHERE home = ? AND id = ?", (channel, campaign)).map(drop)
}

/// Puts a campaign out of everyone's reach for good. A [`super::Removal`] then clears its rows away.
pub fn condemn(db: &Db, campaign: CampaignId) -> Result<()> {
    db.run("DELETE FROM channels WHERE campaign = ?", [campaign])?;
    db.run("UPDATE campaigns SET state = ?, name = '' WHERE id = ?", (CampaignState::Incomplete, campaign))
        .map(drop)
}

//! The bot's own messages: committed with the change that they tell of, and kept until they have been delivered.

use rusqlite::Row;

use super::access::Gm;
use super::db::{Json, json, stored_by_name};
use super::{Db, Result, panels};
use crate::chat::{Address, Attachment, Delivery, Message, OutboxMessage};
use crate::ids::{CampaignId, MemberId, OutboxId, RequestId};

/// What becomes of a message that can't be delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum OnFailure {
    /// It is dropped, since what it says can be found elsewhere.
    Nobody,
    /// Its sender is told, and it waits in the GMs' inbox.
    Sender,
    /// Its sender is told, and it is dropped, since the next redraw says all that it did.
    Redraw,
}

stored_by_name!(OnFailure);

/// Where a message comes from.
#[derive(Clone, Copy, Debug)]
pub struct Sender {
    pub campaign: Option<CampaignId>,
    pub author: MemberId,
    pub on_failure: OnFailure,
    /// The panel or draft that the message shows.
    pub panel: Option<RequestId>,
}

macro_rules! select {
    ($rest:literal) => {
        // A picture's name starts with its handout's id.
        concat!(
            "SELECT id, member, channel, message, body, picture, jpeg
            FROM outbox LEFT JOIN pictures ON handout = CAST(picture AS INTEGER) WHERE ",
            $rest,
            " ORDER BY position"
        )
    };
}

fn read(row: &Row) -> rusqlite::Result<OutboxMessage> {
    let to = match (row.get(1)?, row.get(3)?) {
        (Some(member), _) => Address::Member(member),
        (None, None) => Address::Channel(row.get(2)?),
        (None, Some(message)) => Address::Message(row.get(2)?, message),
    };
    let picture = row.get::<_, Option<_>>(5)?.zip(row.get(6)?);
    let file = picture.map(|(name, bytes)| Attachment::Picture { name, bytes });
    Ok(OutboxMessage { id: row.get(0)?, to, message: Message { file, ..json(row, 4)? } })
}

pub fn insert(db: &Db, sent: &OutboxMessage, from: Sender) -> Result<()> {
    let (member, channel, message) = match sent.to {
        Address::Member(member) => (Some(member), None, None),
        Address::Channel(channel) => (None, Some(channel), None),
        Address::Message(channel, message) => (None, Some(channel), Some(message)),
    };
    let Sender { campaign, author, on_failure, panel } = from;
    let picture =
        if let Some(Attachment::Picture { name, .. }) = &sent.message.file { Some(name) } else { None };
    let sql =
        "INSERT INTO outbox (id, campaign, author, member, channel, message, panel, watch, body, picture)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let body = Json(&sent.message);
    db.run(sql, (sent.id, campaign, author, member, channel, message, panel, on_failure, body, picture))
        .map(drop)
}

/// The oldest that wait for each address, with one picture at most, so that a long outage is never in memory whole.
pub fn unsent(db: &Db) -> Result<Vec<OutboxMessage>> {
    let sql = select!(
        "position IN (SELECT position FROM (
            SELECT position, row_number() OVER address AS place, count(picture) OVER address AS pictures
            FROM outbox WHERE NOT failed WINDOW address AS (PARTITION BY member, channel, message ORDER BY position)
        ) WHERE place <= 64 AND pictures <= 1)"
    );
    db.all(sql, [], read)
}

pub fn failed(db: &Db, gm: Gm, id: OutboxId) -> Result<Option<OutboxMessage>> {
    db.one(select!("id = ? AND outbox.campaign = ? AND failed"), (id, gm.campaign.id), read)
}

/// Records a delivery. Returns the address of a failure that the sender must hear of.
pub fn settle(db: &Db, id: OutboxId, delivery: Delivery) -> Result<Option<Address>> {
    match delivery {
        Delivery::Sent(message) => {
            let panel = db.one("SELECT panel FROM outbox WHERE id = ?", [id], |row| row.get(0))?.flatten();
            panel.map(|panel| panels::place(db, panel, message)).transpose()?;
        }
        Delivery::Failed => {
            let reported = db.one(select!("id = ? AND watch <> 'nobody'"), [id], read)?;
            db.run("UPDATE outbox SET failed = 1, failed_at = unixepoch() WHERE id = ?", [id])?;
            db.run("DELETE FROM outbox WHERE id = ? AND watch <> 'sender'", [id])?;
            return Ok(reported.map(|sent| sent.to));
        }
    }
    db.run("DELETE FROM outbox WHERE id = ?", [id]).map(|_| None)
}

pub fn remove(db: &Db, gm: Gm, id: OutboxId) -> Result<()> {
    db.run("DELETE FROM outbox WHERE campaign = ? AND id = ?", (gm.campaign.id, id)).map(drop)
}

/// Stops the notices that are still on their way to a member who is no longer a GM.
pub fn recall(db: &Db, campaign: CampaignId, member: MemberId) -> Result<()> {
    db.run("DELETE FROM outbox WHERE campaign = ? AND member = ? AND watch = 'nobody'", (campaign, member))
        .map(drop)
}

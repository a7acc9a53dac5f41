//! Creations and advances that are under way.

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::db::{Json, json};
use super::{Db, Result, Rows};
use crate::ids::{CampaignId, ChannelId, CharacterId, MemberId, MessageId, RequestId, RulesId};
use crate::rules::Method;
use crate::rules::procedure::Steps;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    pub id: RequestId,
    pub owner: MemberId,
    pub channel: ChannelId,
    /// The public message of a creation, once it is known.
    pub message: Option<MessageId>,
    /// The rules that it began under.
    pub rules: Option<RulesId>,
    /// Rises with every step, which makes the earlier buttons stale.
    pub revision: u32,
    /// A GM has been asked something, so a later `/advance` doesn't replace it.
    pub asked_gm: bool,
    /// The question that a GM has yet to answer.
    pub waiting: Option<String>,
    pub plan: Plan,
    pub steps: Steps,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    Create { method: Method, name: Option<String>, attempt: u32 },
    Advance { character: CharacterId, offer: String, title: String },
}

impl Draft {
    /// The character being advanced. A creation has none yet.
    pub fn character(&self) -> Option<CharacterId> {
        match self.plan {
            Plan::Create { .. } => None,
            Plan::Advance { character, .. } => Some(character),
        }
    }
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, owner, channel, message, rules, revision, asked_gm, waiting, plan, steps
             FROM drafts WHERE campaign = ? ",
            $rest
        )
    };
}

fn read(row: &Row) -> rusqlite::Result<Draft> {
    Ok(Draft {
        id: row.get(0)?,
        owner: row.get(1)?,
        channel: row.get(2)?,
        message: row.get(3)?,
        rules: row.get(4)?,
        revision: row.get(5)?,
        asked_gm: row.get(6)?,
        waiting: row.get(7)?,
        plan: json(row, 8)?,
        steps: json(row, 9)?,
    })
}

pub fn get(db: &Db, campaign: CampaignId, id: RequestId) -> Result<Option<Draft>> {
    db.one(select!("AND id = ?"), (campaign, id), read)
}

/// Oldest first.
pub fn owned_by(db: &Db, campaign: CampaignId, owner: MemberId) -> Result<Vec<Draft>> {
    db.all(select!("AND owner = ? ORDER BY id"), (campaign, owner), read)
}

/// Oldest first, whoever began them.
pub fn advances_of(db: &Db, campaign: CampaignId, character: CharacterId) -> Result<Vec<Draft>> {
    db.all(select!("AND plan ->> '$.advance.character' = ? ORDER BY id"), (campaign, character), read)
}

/// A member's unfinished characters, oldest first.
pub fn creations_of(db: &Db, campaign: CampaignId, owner: MemberId) -> Rows<'_, Draft> {
    let sql = select!("AND owner = ? AND +(plan ->> '$.advance.character') IS NULL ORDER BY id");
    Rows::new(move |sink| db.each(sql, (campaign, owner), |row| sink(read(row)?)))
}

pub fn save(db: &Db, campaign: CampaignId, draft: &Draft) -> Result<()> {
    let Draft { id, owner, channel, message, rules, revision, asked_gm, waiting, plan, steps } = draft;
    let sql = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    db.run(
        sql,
        (id, campaign, owner, channel, message, rules, revision, asked_gm, waiting, Json(plan), Json(steps)),
    )
    .map(drop)
}

pub fn remove(db: &Db, campaign: CampaignId, id: RequestId) -> Result<()> {
    db.run("DELETE FROM drafts WHERE campaign = ? AND id = ?", (campaign, id)).map(drop)
}

/// Drops the advances of a character that has changed hands.
pub fn remove_advances(db: &Db, campaign: CampaignId, character: CharacterId) -> Result<()> {
    let sql = "DELETE FROM drafts WHERE +campaign = ? AND plan ->> '$.advance.character' = ?";
    db.run(sql, (campaign, character)).map(drop)
}

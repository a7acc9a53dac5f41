//! The state behind messages that are rewritten in place.

use rusqlite::Row;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::db::{Count, Json, json};
use super::rolls::Visibility;
use super::{Db, Result};
use crate::dice::Style;
use crate::ids::{CampaignId, ChannelId, CharacterId, MemberId, MessageId, RequestId};
use crate::limits;
use crate::rules::{Gear, Item};

#[derive(Clone, Debug)]
pub struct Panel<S> {
    pub id: RequestId,
    pub campaign: Option<CampaignId>,
    pub author: Option<MemberId>,
    pub channel: ChannelId,
    pub message: Option<MessageId>,
    /// Rises when a second press of the same button must not count.
    pub revision: u32,
    pub state: S,
}

pub trait PanelState: Serialize + DeserializeOwned {
    const KIND: &str;
}

/// Things that the party can take from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loot {
    pub gear: Gear,
    pub money: i64,
    pub taken: Vec<Taking>,
}

/// What one press took from a pile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Taking {
    pub request: RequestId,
    pub share: Share,
    /// A GM has undone it, and the pile has it again.
    pub is_back: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Share {
    Item(CharacterId, Item),
    /// Split among the party.
    Money(i64),
}

/// A check that a GM has asked of the party.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RequestedCheck {
    pub stat: String,
    pub modifier: i64,
    pub difficulty: Option<i64>,
    pub visibility: Visibility,
    pub reason: String,
    /// Each character, and once it has rolled, what the table may see of that.
    pub asked: Vec<(CharacterId, Option<String>)>,
    /// The stat in words, where the sheet has only its letters.
    #[serde(default)]
    pub title: Option<String>,
    /// Whether each public result passed.
    #[serde(default)]
    pub passes: Vec<bool>,
    /// Someone who was asked had something to use.
    #[serde(default)]
    pub has_choices: bool,
    #[serde(default)]
    pub unfated: Vec<UnfatedRoll>,
}

/// A public result on which a fate point can still be spent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnfatedRoll {
    pub character: CharacterId,
    pub roll: RequestId,
    pub passed: Option<bool>,
    /// What the rules let its roller do instead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sequels: Vec<String>,
}

impl RequestedCheck {
    pub fn show(&mut self, character: CharacterId, result: String) {
        if let Some((_, shown)) = self.asked.iter_mut().find(|(id, _)| *id == character) {
            *shown = Some(result);
        }
    }

    /// Stops counting a character's result, which fate is about to change. Returns its roll.
    pub fn take_back(&mut self, character: CharacterId) -> Option<RequestId> {
        let first = self.unfated.remove(self.unfated.iter().position(|one| one.character == character)?);
        if let Some(place) = self.passes.iter().position(|&passed| Some(passed) == first.passed) {
            self.passes.remove(place);
        }
        Some(first.roll)
    }
}

/// An evening's awards before they are confirmed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionAwards {
    /// What a character gets on being marked present.
    pub usual: i64,
    pub reason: String,
    /// What the table is to call the session.
    #[serde(default)]
    pub title: String,
    pub awards: Vec<(CharacterId, i64)>,
    /// What the GM typed, kept for correcting if it could not be read.
    pub unread: Option<String>,
}

/// A command whose dice could mean more than one thing, waiting for its member to say which.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ambiguity {
    pub path: String,
    pub texts: Vec<(String, String)>,
    /// The flags that were set.
    pub flags: Vec<String>,
    pub meanings: Vec<Meaning>,
}

/// What one answer changes before the command runs again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Meaning {
    pub dice: Option<String>,
    pub visibility: Option<Visibility>,
    /// It becomes the member's style.
    pub style: Option<Style>,
}

impl PanelState for Ambiguity {
    const KIND: &str = "doubt";
}

impl PanelState for Loot {
    const KIND: &str = "loot";
}

impl PanelState for RequestedCheck {
    const KIND: &str = "call";
}

impl PanelState for SessionAwards {
    const KIND: &str = "session";
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, campaign, author, channel, message, revision, state FROM panels WHERE kind = ? AND ",
            $rest
        )
    };
}

fn read<S: PanelState>(row: &Row) -> rusqlite::Result<Panel<S>> {
    Ok(Panel {
        id: row.get(0)?,
        campaign: row.get(1)?,
        author: row.get(2)?,
        channel: row.get(3)?,
        message: row.get(4)?,
        revision: row.get(5)?,
        state: json(row, 6)?,
    })
}

pub fn get<S: PanelState>(db: &Db, campaign: CampaignId, id: RequestId) -> Result<Option<Panel<S>>> {
    db.one(select!("campaign = ? AND id = ?"), (S::KIND, campaign, id), read)
}

/// Those of one kind that belong to a channel and to the campaign played there, if any.
pub fn in_channel<S: PanelState>(
    db: &Db,
    campaign: Option<CampaignId>,
    channel: ChannelId,
) -> Result<Vec<Panel<S>>> {
    db.all(select!("+campaign IS ? AND channel = ?"), (S::KIND, campaign, channel), read)
}

/// The pile that a request took something from.
pub fn loot_taken_by(db: &Db, campaign: CampaignId, request: RequestId) -> Result<Option<Panel<Loot>>> {
    let sql = select!(
        "campaign = ? AND EXISTS (SELECT 1 FROM json_each(state, '$.taken') WHERE value ->> 'request' = ?)"
    );
    db.one(sql, (Loot::KIND, campaign, request), read)
}

/// For an erasure, which crosses campaigns.
pub(super) fn anywhere<S: PanelState>(db: &Db, id: RequestId) -> Result<Option<Panel<S>>> {
    db.one(select!("id = ?"), (S::KIND, id), read)
}

pub fn ambiguity(db: &Db, member: MemberId, id: RequestId) -> Result<Option<Panel<Ambiguity>>> {
    db.one(select!("author = ? AND id = ?"), (Ambiguity::KIND, member, id), read)
}

/// Keeps only a member's latest.
pub fn forget_ambiguities(db: &Db, member: MemberId) -> Result<()> {
    let sql = "DELETE FROM panels WHERE id IN (
                   SELECT id FROM panels WHERE author = ? AND kind = 'doubt' ORDER BY id DESC LIMIT -1 OFFSET ?)";
    db.run(sql, (member, Count(limits::AMBIGUITIES))).map(drop)
}

pub fn save<S: PanelState>(db: &Db, panel: &Panel<S>) -> Result<()> {
    let Panel { id, campaign, author, channel, message, revision, state } = panel;
    let sql = "INSERT INTO panels VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, unixepoch()) ON CONFLICT DO UPDATE
        SET (kind, author, channel, message, revision, state, saved_at) = (?3, ?4, ?5, ?6, ?7, ?8, unixepoch())";
    db.run(sql, (id, campaign, S::KIND, author, channel, message, revision, Json(state))).map(drop)
}

pub fn remove<S>(db: &Db, panel: &Panel<S>) -> Result<()> {
    db.run("DELETE FROM panels WHERE id = ?", [panel.id]).map(drop)
}

/// Notes which message shows a panel or a draft.
pub fn place(db: &Db, id: RequestId, message: MessageId) -> Result<()> {
    db.run("UPDATE panels SET message = ? WHERE id = ?", (message, id))?;
    db.run("UPDATE drafts SET message = ? WHERE id = ?", (message, id)).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_in_format_1_still_reads() {
        let stored = r#"{"stat":"I","modifier":-10,"difficulty":null,"visibility":"everyone","reason":"","asked":[[7,null]]}"#;
        let mut call: RequestedCheck = serde_json::from_str(stored).unwrap();
        call.show(CharacterId(7), "has rolled".into());
        assert_eq!(call.asked, [(CharacterId(7), Some("has rolled".into()))]);
        assert_eq!(call.take_back(CharacterId(7)), None);
    }
}

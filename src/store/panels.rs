//! The state behind messages that are rewritten in place.

use rusqlite::Row;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::characters::{self, Character};
use super::db::{Count, Json, json};
use super::rolls::Visibility;
use super::{Db, Result};
use crate::dice::Style;
use crate::ids::{CampaignId, ChannelId, CharacterId, MemberId, MessageId, RequestId};
use crate::limits;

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

/// An order of initiative.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fight {
    /// Zero until the first turn.
    pub round: u32,
    /// Whose turn it is.
    pub turn: usize,
    pub order: Vec<Combatant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Combatant {
    /// `None` for someone who is only a name.
    #[serde(default)]
    pub character: Option<CharacterId>,
    /// What the table knows them as.
    pub name: String,
    /// Who plays them. `None` for a GM's.
    pub member: Option<MemberId>,
    pub total: i64,
    /// What the total had after its point, as a table breaks ties with `15.8`.
    #[serde(default)]
    pub thousandths: u16,
    pub tiebreak: i64,
    /// The dice, which are left out for a GM's.
    pub working: String,
    #[serde(default, rename = "footing")]
    pub state: CombatantState,
}

/// How a combatant stood when the board was last drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CombatantState {
    #[default]
    Up,
    /// Their turn still comes, for whatever roll the game gives them.
    Down,
    /// Dead or retired, and so skipped.
    Out,
}

impl Combatant {
    /// The highest acts first.
    pub fn rank(&self) -> (i64, u16, i64) {
        (self.total, self.thousandths, self.tiebreak)
    }

    pub fn is_npc(&self) -> bool {
        self.character.is_some() && self.member.is_none()
    }
}

/// The character behind a combatant. The table may learn only whether an NPC is down.
pub fn character_of(db: &Db, campaign: CampaignId, combatant: &Combatant) -> Result<Option<Character>> {
    Ok(combatant.character.map(|id| characters::whole(db, campaign, id)).transpose()?.flatten())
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
}

/// An evening's awards before they are confirmed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionAwards {
    /// What a character gets on being marked present.
    pub usual: i64,
    pub reason: String,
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

impl PanelState for Fight {
    const KIND: &str = "fight";
}

impl PanelState for RequestedCheck {
    const KIND: &str = "call";
}

impl PanelState for SessionAwards {
    const KIND: &str = "session";
}

impl Fight {
    /// Takes out those that `leaves`, keeping the turn with whoever has it or, if they leave, the next.
    pub fn remove(&mut self, leaves: impl Fn(&Combatant) -> bool) {
        self.turn -= self.order.iter().take(self.turn).filter(|combatant| leaves(combatant)).count();
        self.order.retain(|combatant| !leaves(combatant));
        if self.turn >= self.order.len() {
            self.turn = 0;
            self.round += u32::from(self.round > 0);
        }
    }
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

/// A channel has one fight at a time, which belongs to the campaign played there, if any.
pub fn fight(db: &Db, campaign: Option<CampaignId>, channel: ChannelId) -> Result<Option<Panel<Fight>>> {
    db.one(select!("+campaign IS ? AND channel = ?"), (Fight::KIND, campaign, channel), read)
}

pub(super) fn fights_with(db: &Db, member: MemberId) -> Result<Vec<RequestId>> {
    let sql = "SELECT id FROM panels
               WHERE kind = ? AND EXISTS (SELECT 1 FROM json_each(state, '$.order') WHERE value ->> 'member' = ?)";
    db.column(sql, (Fight::KIND, member))
}

/// Takes all that a member plays out of a fight.
pub(super) fn withdraw(db: &Db, fight: RequestId, member: MemberId) -> Result<()> {
    let Some(mut fight) = db.one(select!("id = ?"), (Fight::KIND, fight), read::<Fight>)? else {
        return Ok(());
    };
    fight.state.remove(|combatant| combatant.member == Some(member));
    save(db, &fight)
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
    let sql = "INSERT OR REPLACE INTO panels VALUES (?, ?, ?, ?, ?, ?, ?, ?, unixepoch())";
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

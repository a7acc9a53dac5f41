//! Characters. Every read is for a [`Viewer`], and finds NPCs only for a GM.

use std::ops::{Deref, DerefMut};

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::access::{Gm, Viewer};
use super::db::{Count, Json, json, stored_by_name};
use super::{Db, Result, ledger};
use crate::ids::{CampaignId, CharacterId, MemberId};
use crate::rules::{Audience, Balances, Counters, Gear, SavedSheet, Stance};
use crate::{limits, text};

/// A character as a list shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CharacterSummary {
    pub id: CharacterId,
    /// `None` for an NPC.
    pub owner: Option<MemberId>,
    pub name: String,
    pub status: Status,
    pub summary: String,
}

/// All of a character that the table may see, and their counters, which guard themselves.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    pub listed: CharacterSummary,
    pub origin: Origin,
    /// Its place among the characters that its maker began in this campaign.
    pub attempt: u32,
    pub sheet: SavedSheet,
    pub gear: Gear,
    pub profile: Profile,
    /// The balances that the table sees. They are the ledger's, so a change to one is saved as an entry.
    pub tracks: Balances,
    pub stance: Stance,
    pub counters: Counters,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Alive,
    Dead,
    Retired,
    /// Only its ledger is left, and no command finds it.
    Erased,
    /// No character, but the holder of the campaign's own tracks. Only [`clocks`] finds it.
    Campaign,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    Rolled,
    Points,
    Entered,
    Imported,
    /// An NPC that was made from a stat block.
    Block,
}

stored_by_name!(Status, Origin);

/// What a player writes about a character, in any game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub description: String,
    pub background: String,
    pub injuries: String,
    pub conditions: String,
}

impl Status {
    /// Whether it counts towards a campaign's limit.
    pub fn takes_a_place(self) -> bool {
        matches!(self, Self::Alive | Self::Dead)
    }
}

impl CharacterSummary {
    pub fn is_npc(&self) -> bool {
        self.owner.is_none() && self.status != Status::Campaign
    }
}

impl Character {
    /// One with nothing but a sheet and gear.
    pub fn new(listed: CharacterSummary, origin: Origin, sheet: SavedSheet, gear: Gear) -> Self {
        let (profile, stance, counters) = Default::default();
        Self {
            listed,
            origin,
            attempt: 0,
            sheet,
            gear,
            profile,
            tracks: Balances::empty(Audience::Table),
            stance,
            counters,
        }
    }
}

impl Deref for Character {
    type Target = CharacterSummary;

    fn deref(&self) -> &CharacterSummary {
        &self.listed
    }
}

impl DerefMut for Character {
    fn deref_mut(&mut self) -> &mut CharacterSummary {
        &mut self.listed
    }
}

/// Selects from the characters of campaign `?1` that a viewer can see, where `?2` says whether they are a GM.
macro_rules! visible {
    ($more_columns:literal, $rest:literal) => {
        concat!(
            "SELECT id, owner, name, status, summary",
            $more_columns,
            " FROM characters WHERE campaign = ?1 AND (?2 OR owner IS NOT NULL) AND status <> 'erased' AND status <> 'campaign' ",
            $rest
        )
    };
}

pub(super) fn read_summary(row: &Row) -> rusqlite::Result<CharacterSummary> {
    Ok(CharacterSummary {
        id: row.get(0)?,
        owner: row.get(1)?,
        name: row.get(2)?,
        status: row.get(3)?,
        summary: row.get(4)?,
    })
}

fn read(row: &Row) -> rusqlite::Result<Character> {
    Ok(Character {
        listed: read_summary(row)?,
        origin: row.get(5)?,
        attempt: row.get(6)?,
        sheet: json(row, 7)?,
        gear: json(row, 8)?,
        profile: json(row, 9)?,
        tracks: Balances::default(),
        stance: json(row, 10)?,
        counters: json(row, 11)?,
    })
}

fn with_tracks(db: &Db, found: Option<Character>) -> Result<Option<Character>> {
    let read = |character: Character| {
        Ok(Character {
            tracks: ledger::counted(db, character.id, &character.counters, Audience::Table)?,
            ..character
        })
    };
    found.map(read).transpose()
}

/// By name, with NPCs last.
pub fn list(db: &Db, viewer: &Viewer) -> Result<Vec<CharacterSummary>> {
    let mut all = db.all(visible!("", "ORDER BY key"), (viewer.campaign.id, viewer.is_gm()), read_summary)?;
    all.sort_by_key(CharacterSummary::is_npc);
    Ok(all)
}

/// The living player characters.
pub fn party(db: &Db, campaign: CampaignId) -> Result<Vec<CharacterSummary>> {
    db.all(visible!("", "AND status = 'alive' ORDER BY key"), (campaign, false), read_summary)
}

pub fn owned_by(db: &Db, campaign: CampaignId, owner: MemberId) -> Result<Vec<CharacterSummary>> {
    db.all(visible!("", "AND owner = ?3 ORDER BY +key"), (campaign, false, owner), read_summary)
}

pub fn summary(db: &Db, viewer: &Viewer, id: CharacterId) -> Result<Option<CharacterSummary>> {
    db.one(visible!("", "AND id = ?3"), (viewer.campaign.id, viewer.is_gm(), id), read_summary)
}

/// The player character or the NPC of this name. A player can't learn of NPCs, so one of each may share it.
pub fn named(db: &Db, viewer: &Viewer, name: &str, npc: bool) -> Result<Option<CharacterSummary>> {
    let sql = visible!("", "AND key = ?3 AND (owner IS NULL) = ?4");
    db.one(sql, (viewer.campaign.id, viewer.is_gm(), text::fold(name), npc), read_summary)
}

pub fn get(db: &Db, viewer: &Viewer, id: CharacterId) -> Result<Option<Character>> {
    let sql = visible!(", origin, attempt, sheet, gear, profile, stance, counters", "AND id = ?3");
    with_tracks(db, db.one(sql, (viewer.campaign.id, viewer.is_gm(), id), read)?)
}

/// Also one whose making was undone.
pub fn get_even_erased(db: &Db, gm: Gm, id: CharacterId) -> Result<Option<Character>> {
    whole(db, gm.campaign.id, id)
}

pub(super) fn whole(db: &Db, campaign: CampaignId, id: CharacterId) -> Result<Option<Character>> {
    let sql = "SELECT id, owner, name, status, summary, origin, attempt, sheet, gear, profile, stance, counters FROM characters
               WHERE campaign = ? AND id = ?";
    with_tracks(db, db.one(sql, (campaign, id), read)?)
}

/// The holder of the campaign's own tracks, once it has had any.
pub fn clocks(db: &Db, campaign: CampaignId) -> Result<Option<Character>> {
    let sql =
        "SELECT id FROM characters INDEXED BY campaign_clocks WHERE campaign = ? AND status = 'campaign'";
    db.one(sql, [campaign], |row| row.get(0))?.map_or(Ok(None), |id| whole(db, campaign, id))
}

/// The living characters, NPCs among them, and the campaign itself, as far as they have counters that can reset.
pub fn with_resets(db: &Db, gm: Gm) -> Result<Vec<CharacterId>> {
    let sql = "SELECT id FROM characters WHERE campaign = ? AND status IN ('alive', 'campaign')
               AND (owner IS NOT NULL OR counters <> '[]') ORDER BY key";
    db.column(sql, [gm.campaign.id])
}

/// The NPCs whose names hold this text, which is [`text::unaccented`].
pub fn npcs_with(db: &Db, gm: Gm, words: &str) -> Result<Vec<CharacterSummary>> {
    let sql = "SELECT id, owner, name, status, summary FROM characters INDEXED BY npcs_by_words
               WHERE campaign = ? AND owner IS NULL AND status <> 'erased' AND instr(words, ?)";
    db.all(sql, (gm.campaign.id, words), read_summary)
}

/// `name`, numbered if an NPC has it already.
pub fn free_npc_name(db: &Db, campaign: CampaignId, name: &str) -> Result<String> {
    let sql = "SELECT EXISTS (SELECT 1 FROM characters WHERE campaign = ? AND key = ? AND owner IS NULL AND status <> 'erased')";
    let mut free = text::numbered(name, limits::NAME)
        .map(|name| Ok((!db.value::<bool>(sql, (campaign, text::fold(&name)))?).then_some(name)));
    free.find_map(Result::transpose).unwrap_or_else(|| Ok(name.into()))
}

/// How many NPCs, or how many player characters, a campaign has.
#[derive(Clone, Copy)]
pub struct CharacterCount {
    /// All but the retired.
    pub in_play: usize,
    /// The retired and the erased too, whose ledgers an export carries.
    pub on_record: usize,
}

pub fn count(db: &Db, campaign: CampaignId, npc: bool) -> Result<CharacterCount> {
    // What a member's erasure leaves has no owner, but players know of it.
    let sql = "SELECT count(*) FILTER (WHERE status IN ('alive', 'dead')), count(*) FROM characters
               WHERE campaign = ? AND (owner IS NULL AND key <> '') = ? AND status <> 'campaign'";
    let (Count(in_play), Count(on_record)) = db.only(sql, (campaign, npc), |row| row.try_into())?;
    Ok(CharacterCount { in_play, on_record })
}

pub fn insert(db: &Db, campaign: CampaignId, character: &Character) -> Result<()> {
    write(
        db,
        "INSERT INTO characters (campaign, id, owner, name, key, status, summary, origin, attempt, sheet, gear, profile,
                                 words, stance, counters)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)",
        campaign,
        character,
    )
}

/// Edits go through [`super::changes::Recording::edit`], so that each leaves a record.
pub(super) fn save(db: &Db, campaign: CampaignId, character: &Character) -> Result<()> {
    write(
        db,
        "UPDATE characters SET (owner, name, key, status, summary, origin, attempt, sheet, gear, profile, words,
                                stance, counters)
         = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15) WHERE campaign = ?1 AND id = ?2",
        campaign,
        character,
    )
}

fn write(db: &Db, sql: &str, campaign: CampaignId, character: &Character) -> Result<()> {
    let Character { listed, origin, attempt, sheet, gear, profile, stance, counters, .. } = character;
    let CharacterSummary { id, owner, name, status, summary } = listed;
    // The campaign's own row has no name to be found by, or to clash with.
    let found_by = if *status == Status::Campaign { "" } else { name };
    let (key, gear, profile) = (text::fold(found_by), Json(gear), Json(profile));
    db.run(
        sql,
        (
            campaign,
            id,
            owner,
            name,
            key,
            status,
            summary,
            origin,
            attempt,
            sheet.json(),
            gear,
            profile,
            text::unaccented(found_by),
            Json(stance),
            Json(counters),
        ),
    )
    .map(drop)
}

pub fn portrait(db: &Db, character: &CharacterSummary) -> Result<Option<Vec<u8>>> {
    db.one("SELECT jpeg FROM portraits WHERE character = ?", [character.id], |row| row.get(0))
}

pub fn set_portrait(db: &Db, character: &CharacterSummary, jpeg: Option<&[u8]>) -> Result<()> {
    match jpeg {
        Some(jpeg) => db.run("INSERT OR REPLACE INTO portraits VALUES (?, ?)", (character.id, jpeg)),
        None => db.run("DELETE FROM portraits WHERE character = ?", [character.id]),
    }
    .map(drop)
}

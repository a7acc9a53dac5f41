//! Rolls made in a campaign, and hidden rolls anywhere.

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::access::Viewer;
use super::db::{Count, Json, json, stored_by_name};
use super::{Db, Result};
use crate::dice::Luck;
use crate::ids::{CampaignId, CharacterId, MemberId, RequestId};
use crate::time::Time;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Visibility {
    Everyone,
    /// Not even the GMs.
    Me,
    /// The roller and the GMs.
    Gm,
    /// The GMs alone.
    Blind,
}

stored_by_name!(Visibility);

#[derive(Clone, Debug)]
pub struct Roll {
    pub id: RequestId,
    pub campaign: Option<CampaignId>,
    /// Its place in the campaign's public history. A hidden roll takes one when it is revealed.
    pub number: Option<u32>,
    pub member: MemberId,
    pub character: Option<CharacterId>,
    pub visibility: Visibility,
    pub revealed: bool,
    pub at: Time,
    pub luck: Luck,
    pub recipe: Recipe,
    /// One plain line with the result.
    pub summary: String,
    /// The whole result, as Markdown.
    pub text: String,
}

/// [`Luck`], stored without its field names.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Drawn(u32, f64, u32, u32, f64);

impl From<Luck> for Drawn {
    fn from(Luck { dice, deviation, highest, lowest, expected }: Luck) -> Self {
        Self(dice, deviation, highest, lowest, expected)
    }
}

impl From<Drawn> for Luck {
    fn from(Drawn(dice, deviation, highest, lowest, expected): Drawn) -> Self {
        Self { dice, deviation, highest, lowest, expected }
    }
}

/// How to make the same roll again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipe {
    Dice(String),
    Check(Trial),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    pub stat: String,
    pub modifier: i64,
    pub difficulty: Option<i64>,
    pub off_hand: bool,
    pub spend_fate: bool,
    /// A GM asked for it, and may have kept the difficulty to themselves.
    pub requested: bool,
    /// The opponent, and what they test.
    pub against: Option<(CharacterId, String)>,
}

impl Trial {
    pub fn is_repeatable(&self) -> bool {
        !self.spend_fate && !self.requested
    }
}

impl Roll {
    /// Whether a member may see the result.
    pub fn is_seen_by(&self, member: MemberId, gm: bool) -> bool {
        self.revealed
            || match self.visibility {
                Visibility::Everyone => true,
                Visibility::Me => member == self.member,
                Visibility::Gm => gm || member == self.member,
                Visibility::Blind => gm,
            }
    }
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, campaign, number, member, character, visibility, revealed, at, luck, recipe, summary, text
             FROM rolls WHERE ",
            $rest
        )
    };
}

fn read(row: &Row) -> rusqlite::Result<Roll> {
    Ok(Roll {
        id: row.get(0)?,
        campaign: row.get(1)?,
        number: row.get(2)?,
        member: row.get(3)?,
        character: row.get(4)?,
        visibility: row.get(5)?,
        revealed: row.get(6)?,
        at: row.get(7)?,
        luck: json::<Drawn>(row, 8)?.into(),
        recipe: json(row, 9)?,
        summary: row.get(10)?,
        text: row.get(11)?,
    })
}

pub fn next_number(db: &Db, campaign: CampaignId) -> Result<u32> {
    db.value("SELECT coalesce(max(number), 0) + 1 FROM rolls WHERE campaign = ?", [campaign])
}

pub fn insert(db: &Db, roll: &Roll) -> Result<()> {
    let Roll {
        id,
        campaign,
        number,
        member,
        character,
        visibility,
        revealed,
        at,
        luck,
        recipe,
        summary,
        text,
    } = roll;
    let (luck, recipe) = (Json(Drawn::from(*luck)), Json(recipe));
    let sql = "INSERT INTO rolls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    db.run(
        sql,
        (id, campaign, number, member, character, visibility, revealed, at, luck, recipe, summary, text),
    )
    .map(drop)
}

pub fn reveal(db: &Db, roll: &mut Roll) -> Result<()> {
    roll.revealed = true;
    roll.number = roll.campaign.map(|campaign| next_number(db, campaign)).transpose()?;
    db.run("UPDATE rolls SET revealed = 1, number = ? WHERE id = ?", (roll.number, roll.id)).map(drop)
}

/// The caller checks [`Roll::is_seen_by`] before showing it.
pub fn get(db: &Db, campaign: Option<CampaignId>, id: RequestId) -> Result<Option<Roll>> {
    db.one(select!("id = ? AND campaign IS ?"), (id, campaign), read)
}

/// The public history, newest first.
pub fn public(db: &Db, campaign: CampaignId, skip: usize, take: usize) -> Result<Vec<Roll>> {
    let sql = select!("campaign = ? AND number IS NOT NULL ORDER BY number DESC LIMIT ? OFFSET ?");
    db.all(sql, (campaign, Count(take), Count(skip)), read)
}

/// The unrevealed rolls whose results this viewer may see, newest first.
pub fn hidden(db: &Db, viewer: &Viewer, skip: usize, take: usize) -> Result<Vec<Roll>> {
    let sql = select!(
        "campaign = ?1 AND number IS NULL AND ((?2 AND visibility <> 'me') OR (+member = ?3 AND visibility <> 'blind'))
         ORDER BY at DESC, id DESC LIMIT ?4 OFFSET ?5"
    );
    db.all(sql, (viewer.campaign.id, viewer.is_gm(), viewer.member(), Count(take), Count(skip)), read)
}

/// Every roll of a member's, whether or not they may see its result.
pub fn by_member(db: &Db, member: MemberId) -> Result<Vec<Roll>> {
    db.all(select!("member = ? ORDER BY at, id"), [member], read)
}

/// How many hidden rolls the roller made on the day of this one, in the same campaign.
pub fn hidden_that_day(db: &Db, roll: &Roll) -> Result<u32> {
    let sql = "SELECT count(*) FROM rolls
               WHERE member = ? AND campaign IS ? AND at >= ? AND at < ? AND visibility <> 'everyone'";
    let day = roll.at.midnight();
    db.value(sql, (roll.member, roll.campaign, day, day.plus_days(1)))
}

/// The dice of a member's latest rolls that were public from the start. Revealed ones were picked, so they aren't.
pub fn luck(db: &Db, campaign: CampaignId, member: MemberId, take: usize) -> Result<Vec<Luck>> {
    let sql = "SELECT luck FROM rolls WHERE member = ? AND campaign = ? AND visibility = 'everyone'
               ORDER BY at DESC, id DESC LIMIT ?";
    db.all(sql, (member, campaign, Count(take)), |row| json::<Drawn>(row, 0).map(Luck::from))
}

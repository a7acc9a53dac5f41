//! Rolls made in a campaign, and hidden rolls anywhere.

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::access::Viewer;
use super::campaigns::Campaign;
use super::db::{Count, Json, json, stored, stored_by_name};
use super::{Db, Result, Rows};
use crate::chat::Place;
use crate::dice::{Luck, Style};
use crate::ids::{CampaignId, ChannelId, CharacterId, MemberId, RequestId};
use crate::limits;
use crate::text::Markdown;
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

/// Who could see a roll that was made in the open. The bot can't read a channel's permissions, so any channel
/// but the home is taken to be private.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    Table,
    Only(ChannelId),
}

stored!(Room => |room| if let Room::Only(channel) = room { channel.0.cast_signed() } else { 0 },
    |value| value.as_i64().map(|id| if id == 0 { Self::Table } else { Self::Only(ChannelId(id.cast_unsigned())) }));

impl Room {
    pub fn of(campaign: &Campaign, place: Place) -> Self {
        if campaign.is_at_home(place) { Self::Table } else { Self::Only(place.channel) }
    }

    /// The room itself, unless it is the table, whose rolls every room may see.
    fn besides_the_table(self) -> Option<Self> {
        (self != Self::Table).then_some(self)
    }
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub id: RequestId,
    pub campaign: Option<CampaignId>,
    /// Where it was shown. A hidden roll has been shown nowhere, and waits at the table.
    pub room: Room,
    /// Its place in its room's history. A hidden roll takes one when it is revealed.
    pub number: Option<u32>,
    pub member: MemberId,
    pub character: Option<CharacterId>,
    /// The character's name as it was shown.
    pub name: Option<String>,
    pub visibility: Visibility,
    pub revealed: bool,
    pub at: Time,
    pub luck: Luck,
    pub recipe: Recipe,
    /// One plain line with the result.
    pub summary: String,
    /// The whole result.
    pub text: Markdown,
    /// If it used an NPC's figures, one plain line that is all that the table may learn.
    pub brief: Option<String>,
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
    /// Dice that were read in another style than ours.
    Styled(Style, String),
    Check(CheckRequest),
    /// An attack or a manoeuvre, by its name. It can't simply be made again.
    Action(String),
}

impl Recipe {
    pub fn dice(typed: &str, style: Style) -> Self {
        if style == Style::Fatekeeper { Self::Dice(typed.into()) } else { Self::Styled(style, typed.into()) }
    }

    /// Whether it may be rolled again.
    pub fn is_repeatable(&self) -> bool {
        match self {
            Self::Dice(_) | Self::Styled(..) => true,
            Self::Check(check) => check.is_repeatable(),
            Self::Action(_) => false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckRequest {
    pub stat: String,
    pub modifier: i64,
    pub difficulty: Option<i64>,
    pub off_hand: bool,
    pub spend_fate: bool,
    /// A GM asked for it, and may have kept the difficulty to themselves.
    pub requested: bool,
    /// The opponent, and what they test. Until the check is made, that can be left empty for the usual.
    pub against: Option<(CharacterId, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub using: Vec<String>,
    /// What it is for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The dice as they fell, for as long as a fate point can still be spent on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faces: Vec<u32>,
    /// What the rules still let its roller do about it, in place of spending a fate point.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sequels: Vec<String>,
    /// Which of those have been done, each with what it added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taken: Vec<(String, i64)>,
}

impl CheckRequest {
    pub fn is_repeatable(&self) -> bool {
        !self.spend_fate && !self.requested && self.taken.is_empty()
    }
}

impl Roll {
    /// Whether a fate point can still be spent on it.
    pub fn takes_fate(&self) -> bool {
        matches!(&self.recipe, Recipe::Check(check) if !check.faces.is_empty())
    }

    /// What the rules let its roller do about it.
    pub fn sequels(&self) -> &[String] {
        if let Recipe::Check(check) = &self.recipe { &check.sequels } else { &[] }
    }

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
            "SELECT id, campaign, number, member, character, visibility, revealed, at, luck, recipe, summary, text,
             room, name, brief FROM rolls WHERE ",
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
        text: stored_markdown(row.get(11)?),
        room: row.get(12)?,
        name: row.get(13)?,
        brief: row.get(14)?,
    })
}

#[expect(
    clippy::disallowed_methods,
    reason = "it was Markdown when it was stored, or the import has tamed it"
)]
pub(super) fn stored_markdown(text: String) -> Markdown {
    Markdown::unchecked(text)
}

pub fn next_number(db: &Db, campaign: CampaignId, room: Room) -> Result<u32> {
    db.value(
        "SELECT coalesce(max(number), 0) + 1 FROM rolls WHERE campaign = ? AND room = ?",
        (campaign, room),
    )
}

pub fn insert(db: &Db, roll: &Roll) -> Result<()> {
    let Roll {
        id,
        campaign,
        room,
        number,
        member,
        character,
        name,
        visibility,
        revealed,
        at,
        luck,
        recipe,
        summary,
        text,
        brief,
    } = roll;
    let (luck, recipe) = (Json(Drawn::from(*luck)), Json(recipe));
    let sql = "INSERT INTO rolls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    db.run(
        sql,
        (
            id, campaign, number, member, character, visibility, revealed, at, luck, recipe, summary,
            &**text, room, name, brief,
        ),
    )?;
    if campaign.is_none() {
        let sql = "DELETE FROM rolls WHERE id IN (
                       SELECT id FROM rolls WHERE member = ? AND campaign IS NULL ORDER BY at DESC, id DESC LIMIT 16 OFFSET ?)";
        db.run(sql, (member, Count(limits::ROLLS_OUTSIDE_CAMPAIGNS)))?;
    }
    Ok(())
}

pub fn set_recipe(db: &Db, roll: RequestId, recipe: &Recipe) -> Result<()> {
    db.run("UPDATE rolls SET recipe = ? WHERE id = ?", (Json(recipe), roll)).map(drop)
}

pub fn reveal(db: &Db, roll: &mut Roll, room: Room) -> Result<()> {
    (roll.revealed, roll.room) = (true, room);
    roll.number = roll.campaign.map(|campaign| next_number(db, campaign, room)).transpose()?;
    db.run("UPDATE rolls SET revealed = 1, number = ?, room = ? WHERE id = ?", (roll.number, room, roll.id))
        .map(drop)
}

/// The caller checks [`Roll::is_seen_by`] before showing it.
pub fn get(db: &Db, campaign: Option<CampaignId>, id: RequestId) -> Result<Option<Roll>> {
    db.one(select!("id = ? AND campaign IS ?"), (id, campaign), read)
}

/// The history as it is seen from a room: its own rolls among the table's, newest first.
pub fn public(db: &Db, campaign: CampaignId, room: Room, skip: usize, take: usize) -> Result<Vec<Roll>> {
    let sql =
        select!("campaign = ? AND room = ? AND number IS NOT NULL ORDER BY number DESC LIMIT ? OFFSET ?");
    let page = |room: Room, skip, take| db.all(sql, (campaign, room, Count(take), Count(skip)), read);
    let Some(own) = room.besides_the_table() else { return page(Room::Table, skip, take) };
    let depth = skip.saturating_add(take).min(limits::ROOM_HISTORY);
    let mut both = [page(own, 0, depth)?, page(Room::Table, 0, depth)?].concat();
    both.sort_by_key(|roll| std::cmp::Reverse((roll.at, roll.id)));
    Ok(both.into_iter().take(depth).skip(skip).collect())
}

/// The unrevealed rolls whose results this viewer may see, newest first.
pub fn hidden(db: &Db, viewer: &Viewer, skip: usize, take: usize) -> Result<Vec<Roll>> {
    let sql = select!(
        "campaign = ?1 AND room = 0 AND number IS NULL AND ((?2 AND visibility <> 'me') OR (+member = ?3 AND visibility <> 'blind'))
         ORDER BY at DESC, id DESC LIMIT ?4 OFFSET ?5"
    );
    db.all(sql, (viewer.campaign.id, viewer.is_gm(), viewer.member(), Count(take), Count(skip)), read)
}

/// Every roll of a member's, whether or not they may see its result.
pub fn by_member(db: &Db, member: MemberId) -> Rows<'_, Roll> {
    // A campaign at a time, which is the order of the index.
    let sql = select!("member = ? ORDER BY campaign, at, id");
    Rows::new(move |sink| db.each(sql, [member], |row| sink(read(row)?)))
}

/// How many hidden rolls the roller made on the day of this one, in the same campaign.
pub fn hidden_that_day(db: &Db, roll: &Roll) -> Result<u32> {
    let sql = "SELECT count(*) FROM rolls
               WHERE member = ? AND campaign IS ? AND at >= ? AND at < ? AND visibility <> 'everyone'";
    let day = roll.at.midnight();
    db.value(sql, (roll.member, roll.campaign, day, day.plus_days(1)))
}

/// The dice of a member's latest rolls that were public from the start. Revealed ones were picked, so they aren't.
pub fn luck(db: &Db, campaign: CampaignId, room: Room, member: MemberId, take: usize) -> Result<Vec<Luck>> {
    let sql = "SELECT luck FROM rolls INDEXED BY rolls_by_member
               WHERE member = ? AND campaign = ? AND room IN (0, ?) AND visibility = 'everyone' AND brief IS NULL
               ORDER BY at DESC, id DESC LIMIT ?";
    db.all(sql, (member, campaign, room, Count(take)), |row| json::<Drawn>(row, 0).map(Luck::from))
}

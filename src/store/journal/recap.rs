//! What happened in one session, read from the journal and from the changes that still stand.
//!
//! It reads only what the table was told, and what one reader may see besides. No secret track is among that, even
//! for a GM.

use rusqlite::Row;

use super::FightRecord;
use super::notes::{self, KeptNote, visible};
use super::sessions::Session;
use crate::ids::{CampaignId, CharacterId, MemberId};
use crate::secret::Secret;
use crate::store::access::Viewer;
use crate::store::characters::Status;
use crate::store::db::{Count, json};
use crate::store::{Db, Result};

/// The most of each sort of happening that one recap tells.
const TOLD: usize = 120;

#[derive(Default)]
pub struct Recap {
    /// Oldest first.
    pub happenings: Vec<Happening>,
    /// There was more than a recap tells.
    pub is_cut: bool,
    /// The XP that each of the reader's characters was awarded.
    pub earned: Vec<(String, i64)>,
}

/// A player's character, by the name that they have now.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hero {
    pub id: CharacterId,
    pub name: String,
}

pub enum Happening {
    Note(KeptNote),
    /// With those who fell in it.
    Fight(FightRecord, Vec<Hero>),
    Joined(Hero),
    /// With the reason that the table was given.
    Became(Hero, Status, String),
    /// With what the advance did and, if it changed that, what they are now.
    Advanced(Hero, String, Option<String>),
    Took(Hero, String),
    Split(i64),
}

/// Where a happening stands: after which change, and at which place in the journal.
type Timed = ((i64, i64), Happening);

pub fn for_the_table(db: &Db, campaign: CampaignId, session: &Session) -> Result<Recap> {
    read(db, campaign, session, (None, false))
}

pub fn for_reader(db: &Db, viewer: &Viewer, session: &Session) -> Result<Secret<Recap>> {
    let (campaign, Session { from, to, .. }) = (viewer.campaign.id, session);
    let sql = "SELECT name, sum(amount) FROM characters
        CROSS JOIN entries INDEXED BY entries_by_track ON character = characters.id AND track = 'xp'
        CROSS JOIN changes ON changes.id = change
        WHERE owner = ?4 AND characters.campaign = ?1 AND number > ?2 AND number <= ?3 AND kind = 'account'
            AND NOT as_npc AND NOT EXISTS (SELECT 1 FROM changes undo WHERE campaign = ?1 AND reverses = changes.number)
        GROUP BY key HAVING sum(amount) > 0 LIMIT 10";
    let earned = db.all(sql, (campaign, from.change, to.change, viewer.member()), |row| row.try_into())?;
    Ok(Secret::new(Recap { earned, ..read(db, campaign, session, (Some(viewer.member()), viewer.is_gm()))? }))
}

fn read(
    db: &Db,
    campaign: CampaignId,
    session @ Session { from, to, .. }: &Session,
    (member, is_gm): (Option<MemberId>, bool),
) -> Result<Recap> {
    let sql = visible!(
        "substr(text, 1, 200)",
        "journal INDEXED BY journal_by_campaign",
        "AND place > ?4 AND place < ?5 ORDER BY place LIMIT ?6"
    );
    let notes = db.all(sql, (campaign, member, is_gm, from.place, to.place, Count(TOLD)), |row| {
        Ok(((row.get("after")?, row.get("place")?), Happening::Note(notes::read(row)?)))
    })?;
    let changes = |sql, read| db.all(sql, (campaign, from.change, to.change, Count(TOLD)), read);
    let sorts = [
        notes,
        fights(db, campaign, session)?,
        changes(STATUSES, status)?,
        changes(ADVANCES, advance)?,
        changes(LOOT, loot)?,
    ];
    let is_cut = sorts.iter().any(|sort| sort.len() == TOLD);
    let mut all: Vec<Timed> = sorts.into_iter().flatten().collect();
    all.sort_by_key(|(when, _)| *when);
    Ok(Recap { happenings: all.into_iter().map(|(_, what)| what).collect(), is_cut, earned: Vec::new() })
}

fn fights(db: &Db, campaign: CampaignId, Session { from, to, .. }: &Session) -> Result<Vec<Timed>> {
    let sql = "SELECT after, place, text FROM journal INDEXED BY journal_fights
        WHERE campaign = ? AND kind = 'fight' AND place > ? AND place < ? ORDER BY place LIMIT ?";
    let fights = db.all(sql, (campaign, from.place, to.place, Count(TOLD)), |row| {
        Ok(((row.get(0)?, row.get(1)?), json::<FightRecord>(row, 2)?))
    })?;
    let with_fallen = |(when, fight): (_, FightRecord)| {
        let sql = "SELECT id, name FROM characters WHERE id = ? AND campaign = ? AND owner IS NOT NULL";
        let fallen = fight.fallen.iter().filter_map(|id| db.one(sql, (id, campaign), hero).transpose());
        let fallen = fallen.collect::<Result<_>>()?;
        Ok((when, Happening::Fight(fight, fallen)))
    };
    fights.into_iter().map(with_fallen).collect()
}

/// Selects a player's character and a change's number, of the changes in campaign `?1` after `?2` and up to `?3` that
/// still stand.
macro_rules! standing {
    ($columns:literal, $from_where:literal) => {
        concat!(
            "SELECT characters.id, name, number, ", $columns, " FROM ", $from_where,
            " AND changes.campaign = ?1 AND number > ?2 AND number <= ?3 AND kind <> 'undo' AND owner IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM changes undo WHERE campaign = ?1 AND reverses = changes.number)
            GROUP BY number, iif(kind = 'loot', 0, key) ORDER BY number, key LIMIT ?4"
        )
    };
}

// A character who began as an NPC has no `attempt`, and the table didn't see them made.
const STATUSES: &str = standing!(
    "kind = 'creation', after ->> '$', iif(kind = 'edit', changes.summary, '')",
    "members CROSS JOIN characters ON owner = member AND characters.campaign = members.campaign
    CROSS JOIN edits INDEXED BY edits_of_status ON character = characters.id AND part = 'status'
    CROSS JOIN changes ON changes.id = change
    WHERE members.campaign = ?1 AND iif(kind = 'creation', attempt > 0, told = 'table')"
);

const ADVANCES: &str = standing!(
    "changes.summary, max(iif(part = 'summary', after ->> '$', NULL))",
    "changes INDEXED BY changes_worth_telling CROSS JOIN edits ON change = changes.id
    CROSS JOIN characters ON characters.id = character
    WHERE kind IN ('advance', 'loot') AND kind = 'advance' AND told = 'table' AND changes.summary <> ''"
);

// What is taken is an edit to the gear, and what is split is an entry for each.
const LOOT: &str = standing!(
    "substr(part, length('gear.') + 1), sum(amount)",
    "changes INDEXED BY changes_worth_telling
    LEFT JOIN edits ON edits.change = changes.id LEFT JOIN entries ON entries.change = changes.id
    CROSS JOIN characters ON characters.id = coalesce(edits.character, entries.character)
    WHERE kind IN ('advance', 'loot') AND kind = 'loot' AND told = 'table'"
);

fn hero(row: &Row) -> rusqlite::Result<Hero> {
    Ok(Hero { id: row.get(0)?, name: row.get(1)? })
}

/// A change comes before the rows of the journal that were written after it.
fn at_change(row: &Row, happening: Happening) -> rusqlite::Result<Timed> {
    Ok(((row.get(2)?, 0), happening))
}

fn status(row: &Row) -> rusqlite::Result<Timed> {
    if row.get(3)? {
        return at_change(row, Happening::Joined(hero(row)?));
    }
    let summary: String = row.get(5)?;
    let reason =
        summary.split_once(" (").and_then(|(_, reason)| reason.strip_suffix(')')).unwrap_or_default();
    at_change(row, Happening::Became(hero(row)?, row.get(4)?, reason.into()))
}

fn advance(row: &Row) -> rusqlite::Result<Timed> {
    at_change(row, Happening::Advanced(hero(row)?, row.get(3)?, row.get(4)?))
}

fn loot(row: &Row) -> rusqlite::Result<Timed> {
    let happening = match row.get(3)? {
        Some(item) => Happening::Took(hero(row)?, item),
        None => Happening::Split(row.get(4)?),
    };
    at_change(row, happening)
}

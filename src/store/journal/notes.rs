//! Notes and handouts. Every read is for a [`Viewer`], and finds only what they may see.
//!
//! Search results come newest first and are never ranked, because a rank weighs each word by all the notes that have
//! it, hidden ones too.

use itertools::{Itertools, join};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::latest_change;
use crate::ids::{CampaignId, CharacterId, MemberId, RequestId};
use crate::secret::Secret;
use crate::store::access::Viewer;
use crate::store::db::{Count, stored_by_name};
use crate::store::{Db, Result, Rows};
use crate::time::Time;
use crate::{limits, text};

/// A shorter word must be matched whole.
const SHORTEST_PREFIX: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub kind: NoteKind,
    pub seen_by: SeenBy,
    /// `None` for a handout, which belongs to all the GMs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<MemberId>,
    /// The one character who was given a handout. Whoever plays them sees it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holder: Option<CharacterId>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub text: String,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum NoteKind {
    Note,
    Handout,
}

/// Who sees a note besides its author, or a handout besides its holder's player.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SeenBy {
    Table,
    /// Nobody, not even the GMs.
    Me,
    Gm,
}

stored_by_name!(NoteKind, SeenBy);

/// A note as it is stored.
#[derive(Clone, Debug, Serialize)]
pub struct KeptNote {
    #[serde(skip)]
    pub id: RequestId,
    pub campaign: CampaignId,
    pub at: Time,
    #[serde(flatten)]
    pub note: Note,
    /// The holder's name, unless they have left the table's sight.
    #[serde(skip)]
    pub holder_name: Option<String>,
    #[serde(skip)]
    pub has_picture: bool,
}

impl Note {
    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        let (kind, seen_by, author, holder, title, text) = row.try_into()?;
        Ok(Self { kind, seen_by, author, holder, title, text })
    }

    pub(super) fn search_terms(&self, campaign: CampaignId) -> String {
        let words = text::words(&format!("{} {}", self.title, self.text));
        join(words.iter().unique().map(|word| term(campaign, word)), " ")
    }
}

/// A word as the index has it. With its campaign in front, no search costs more for what other campaigns hold.
fn term(campaign: CampaignId, word: &str) -> String {
    format!("{campaign}x{word}")
}

/// Selects from the notes of campaign `?1` that member `?2` sees, where `?3` says whether they are a GM.
macro_rules! visible {
    ($text:literal, $from:literal, $rest:literal) => {
        concat!(
            "SELECT kind, seen_by, author, holder, title, ",
            $text,
            ", journal.id, journal.campaign, at,
                (SELECT name FROM characters WHERE id = holder AND owner IS NOT NULL),
                EXISTS (SELECT 1 FROM pictures WHERE handout = journal.id), place, after
            FROM ",
            $from,
            " WHERE journal.campaign = ?1 AND kind IN ('note', 'handout') AND (
                seen_by = 'table' OR author = ?2 OR ?3 AND seen_by = 'gm'
                OR holder IN (SELECT id FROM characters WHERE owner = ?2 AND campaign = ?1)
            ) ",
            $rest
        )
    };
}

pub(super) use visible;

pub(super) fn read(row: &Row) -> rusqlite::Result<KeptNote> {
    Ok(KeptNote {
        note: Note::read(row)?,
        id: row.get(6)?,
        campaign: row.get(7)?,
        at: row.get(8)?,
        holder_name: row.get(9)?,
        has_picture: row.get(10)?,
    })
}

pub fn get(db: &Db, viewer: &Viewer, id: RequestId) -> Result<Option<KeptNote>> {
    let sql = visible!("text", "journal", "AND journal.id = ?4");
    db.one(sql, (viewer.campaign.id, viewer.member(), viewer.is_gm(), id), read)
}

/// Newest first, with only the start of each text.
pub fn latest(
    db: &Db,
    viewer: &Viewer,
    only: Option<NoteKind>,
    (skip, take): (usize, usize),
) -> Result<Secret<Vec<KeptNote>>> {
    let sql = visible!(
        "substr(text, 1, 200)",
        "journal INDEXED BY journal_by_campaign",
        "AND kind = coalesce(?4, kind) ORDER BY place DESC LIMIT ?5 OFFSET ?6"
    );
    let params = (viewer.campaign.id, viewer.member(), viewer.is_gm(), only, Count(take), Count(skip));
    db.all(sql, params, read).map(Secret::new)
}

/// Those that have each of the words, or a word that starts with it or shares its stem. Newest first.
pub fn find(
    db: &Db,
    viewer: &Viewer,
    words: &[String],
    (skip, take): (usize, usize),
) -> Result<Secret<Vec<KeptNote>>> {
    let campaign = viewer.campaign.id;
    let wanted = |word: &String| {
        format!(
            "\"{}\"{}",
            term(campaign, word),
            if word.chars().count() < SHORTEST_PREFIX { "" } else { "*" }
        )
    };
    let sql = visible!(
        "text",
        "journal_search CROSS JOIN journal ON place = journal_search.rowid",
        "AND journal_search MATCH ?4 ORDER BY journal_search.rowid DESC LIMIT ?5 OFFSET ?6"
    );
    let query = join(words.iter().take(limits::SEARCH_WORDS).map(wanted), " ");
    db.all(sql, (campaign, viewer.member(), viewer.is_gm(), query, Count(take), Count(skip)), read)
        .map(Secret::new)
}

/// The handouts that the viewer's characters were given, oldest first.
pub fn held<'a>(db: &'a Db, viewer: &'a Viewer) -> Rows<'a, KeptNote> {
    let sql = visible!(
        "text",
        "journal",
        "AND holder IN (SELECT id FROM characters WHERE owner = ?2 AND campaign = ?1) ORDER BY place"
    );
    Rows::new(move |sink| db.each(sql, (viewer.campaign.id, viewer.member(), false), |row| sink(read(row)?)))
}

/// All that a member has written, in every campaign.
pub fn by_member(db: &Db, member: MemberId) -> Rows<'_, KeptNote> {
    let sql = "SELECT kind, seen_by, author, holder, title, text, id, campaign, at, NULL, false
        FROM journal WHERE author = ? ORDER BY campaign, place";
    Rows::new(move |sink| db.each(sql, [member], |row| sink(read(row)?)))
}

/// Saves a new title and text.
pub fn rewrite(db: &Db, KeptNote { id, campaign, note, .. }: &KeptNote) -> Result<()> {
    let sql = "UPDATE journal SET (title, text, words) = (?, ?, ?) WHERE id = ?";
    db.run(sql, (&note.title, &note.text, note.search_terms(*campaign), id)).map(drop)
}

/// Gives it to the table. It moves to the end of the journal, since that is when the table learnt of it.
pub fn share(db: &Db, kept: &mut KeptNote, now: Time) -> Result<()> {
    (kept.note.seen_by, kept.at) = (SeenBy::Table, now);
    let sql = "UPDATE journal SET (seen_by, at, after, place) = ('table', ?, ?, (SELECT max(place) + 1 FROM journal))
        WHERE id = ?";
    db.run(sql, (now, latest_change(db, kept.campaign)?, kept.id)).map(drop)
}

/// The name under which a handout's picture is sent. The outbox finds the picture again by it.
pub fn picture_name(handout: RequestId) -> String {
    format!("{handout}.jpg")
}

pub fn picture(db: &Db, kept: &KeptNote) -> Result<Option<Vec<u8>>> {
    db.one("SELECT jpeg FROM pictures WHERE handout = ?", [kept.id], |row| row.get(0))
}

pub fn set_picture(db: &Db, campaign: CampaignId, handout: RequestId, jpeg: &[u8]) -> Result<()> {
    db.run("INSERT INTO pictures VALUES (?, ?, ?)", (handout, campaign, jpeg)).map(drop)
}

//! A campaign's journal: notes, handouts, finished fights and the ends of sessions, in the order that they happened.

pub mod notes;
pub mod recap;
pub mod sessions;

use serde::{Deserialize, Serialize};

use self::notes::Note;
use super::{Db, Result};
use crate::ids::{CampaignId, ChangeNumber, CharacterId, RequestId};
use crate::time::Time;

/// One row of the journal, as a campaign's file also has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Matter {
    Note(Note),
    Fight(FightRecord),
    /// The end of a session, with its title.
    Session(String),
}

/// What the table saw of a fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FightRecord {
    pub foes: Vec<Foes>,
    pub rounds: u32,
    /// `None` if both sides were still standing.
    pub is_won: Option<bool>,
    /// Those of the party who ended it down or dead.
    pub fallen: Vec<CharacterId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Foes {
    pub name: String,
    /// `None` for someone with a name of their own.
    pub count: Option<usize>,
}

/// Adds to the end of the journal.
pub fn add(db: &Db, campaign: CampaignId, id: RequestId, at: Time, matter: &Matter) -> Result<()> {
    add_after(db, campaign, (id, at, latest_change(db, campaign)?), matter)
}

/// The same for what happened just after this change.
pub(super) fn add_after(
    db: &Db,
    campaign: CampaignId,
    (id, at, after): (RequestId, Time, ChangeNumber),
    matter: &Matter,
) -> Result<()> {
    let sql =
        "INSERT INTO journal (id, campaign, at, after, kind, seen_by, author, holder, title, words, text)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let for_the_table = |kind: &str, title: &str, text: &str| {
        let nobody = rusqlite::types::Null;
        db.run(sql, (id, campaign, at, after, kind, "table", nobody, nobody, title, "", text))
    };
    match matter {
        Matter::Note(note @ Note { kind, seen_by, author, holder, title, text }) => {
            let words = note.search_terms(campaign);
            db.run(sql, (id, campaign, at, after, kind, seen_by, author, holder, title, words, text))
        }
        Matter::Fight(fight) => for_the_table("fight", "", &serde_json::to_string(fight)?),
        Matter::Session(title) => for_the_table("session", title, ""),
    }
    .map(drop)
}

/// Reads the columns `kind, seen_by, author, holder, title, text`, with which a row must start.
pub(super) fn read_matter(row: &rusqlite::Row) -> rusqlite::Result<Matter> {
    match row.get_ref(0)?.as_str()? {
        "fight" => super::db::json(row, 5).map(Matter::Fight),
        "session" => row.get(4).map(Matter::Session),
        _ => Note::read(row).map(Matter::Note),
    }
}

pub fn remove(db: &Db, campaign: CampaignId, id: RequestId) -> Result<()> {
    db.run("DELETE FROM journal WHERE campaign = ? AND id = ?", (campaign, id)).map(drop)
}

fn latest_change(db: &Db, campaign: CampaignId) -> Result<ChangeNumber> {
    db.value("SELECT coalesce(max(number), 0) FROM changes WHERE campaign = ?", [campaign])
}

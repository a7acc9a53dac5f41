//! Reads a campaign out of a snapshot, in an order and under ids that owe nothing to this database.
//!
//! Only ids are held. Everything else is read as the file is written.

use indexmap::IndexSet;
use rusqlite::Row;

use super::{
    Archive, ChangeRecord, CharacterRecord, DraftRecord, EditRecord, FORMAT, Header, Ids, InboxRecord,
    JournalRecord, Jpeg, MemberRecord, Renaming, RollRecord, RulesRecord,
};
use crate::ids::{CampaignId, CharacterId, MemberId, RequestId, RulesId};
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::Audience;
use crate::store::access::Gm;
use crate::store::changes::entries_of;
use crate::store::db::{Count, Json, json};
use crate::store::inbox_items::InboxKind;
use crate::store::rolls::{Drawn, Recipe, Room, Visibility};
use crate::store::takeovers::{self, TakeoverState};
use crate::store::{Db, Error, Result, Rows, journal, ledger};
use crate::time::Time;

/// How much of a campaign goes into its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Everything,
    /// Without portraits, and without the handouts' pictures.
    NoPictures,
    NoPicturesOrRolls,
}

pub struct Exporter<'a> {
    db: &'a Db,
    gm: Gm<'a>,
    characters: Vec<CharacterId>,
    drafts: Vec<RequestId>,
    rules: Vec<RulesId>,
    /// `None` if there are more than a file can hold.
    rolls: Option<Vec<RequestId>>,
    ids: Ids,
    roll_ids: Renaming,
}

impl<'a> Exporter<'a> {
    /// Of the rolls made away from the table, it reads only those of `room`.
    pub fn begin(db: &'a Db, gm: Gm<'a>, room: Room) -> Result<Self> {
        let campaign = gm.campaign.id;
        let characters = characters_by_age(db, campaign)?;
        let character_ids = count_from_one("character", characters.iter().map(|id| id.0))?;

        let sql = "SELECT id, owner, plan ->> '$.advance.character', rules FROM drafts WHERE campaign = ? ORDER BY id";
        let mut drafts: Vec<(RequestId, MemberId, Option<CharacterId>, Option<RulesId>)> =
            db.all(sql, [campaign], |row| row.try_into())?;
        drafts.sort_by_key(|&(_, owner, character, _)| {
            (owner, character.and_then(|id| character_ids.get(id.0).ok()))
        });
        let pinned = drafts.iter().filter_map(|&(.., rules)| rules);
        let rules = lines_of_rules(db, campaign, gm.campaign.rules.into_iter().chain(pinned))?;

        let rolls = rolls_by_age(db, campaign, room)?;
        Ok(Self {
            db,
            gm,
            characters,
            drafts: drafts.into_iter().map(|(id, ..)| id).collect(),
            ids: Ids {
                characters: character_ids,
                rules: count_from_one("set of rules", rules.iter().map(|id| id.0))?,
            },
            roll_ids: count_from_one("roll", rolls.iter().flatten().map(|id| id.0))?,
            rules,
            rolls,
        })
    }

    /// `None` if the campaign has too many rolls for these contents.
    pub fn archive(&self, contents: Contents) -> Result<Option<Archive<'_>>> {
        let with_rolls = contents != Contents::NoPicturesOrRolls;
        let Some(rolls) = (if with_rolls { self.rolls.as_deref() } else { Some(&[][..]) }) else {
            return Ok(None);
        };
        let mut takeovers = takeovers::all(self.db, self.gm.campaign.id)?;
        for claim in takeovers.iter_mut().filter(|claim| claim.outcome == TakeoverState::Pending) {
            claim.outcome = TakeoverState::Lapsed;
        }
        Ok(Some(Archive {
            header: self.header()?,
            members: self.members(),
            characters: Rows::of(&self.characters, move |&id| {
                self.character(id, contents == Contents::Everything)
            }),
            changes: self.changes(),
            drafts: Rows::of(&self.drafts, |&id| self.draft(id)),
            inbox: self.inbox(with_rolls),
            takeovers,
            rolls: Rows::of(rolls, |&id| self.roll(id)),
            rules: Rows::of(&self.rules, |&id| self.rules(id)),
            journal: self.journal(contents == Contents::Everything),
        }))
    }

    fn header(&self) -> Result<Header> {
        let campaign = &self.gm.campaign;
        let Json(settings) = self.db.value("SELECT options FROM campaigns WHERE id = ?", [campaign.id])?;
        Ok(Header {
            format: FORMAT,
            name: campaign.name.clone(),
            system: campaign.system.id.into(),
            fate: campaign.fate,
            created_at: campaign.created_at,
            settings,
            rules_in_force: renamed(campaign.rules, |id| self.ids.rules(id))?,
        })
    }

    fn members(&self) -> Rows<'_, MemberRecord> {
        let sql = "SELECT member, started, active FROM members
                   WHERE campaign = ? AND (started > 0 OR active IS NOT NULL) ORDER BY member";
        Rows::new(move |sink| {
            self.db.each(sql, [self.gm.campaign.id], |row| {
                let (id, started, active) = row.try_into()?;
                sink(renamed(MemberRecord { id, started, active }, |member| self.ids.member(member))?)
            })
        })
    }

    fn character(&self, id: CharacterId, with_portrait: bool) -> Result<CharacterRecord> {
        let sql =
            "SELECT id, name, owner, status, summary, origin, attempt, awards, sheet, gear, profile, jpeg,
                       stance, counters
                   FROM characters LEFT JOIN portraits ON character = id AND ? WHERE id = ?";
        let balances = Some(ledger::seen_by(self.db, id, Audience::Gm)?);
        let character = CharacterRecord { balances, ..self.db.only(sql, (with_portrait, id), character)? };
        renamed(character, |character| self.ids.character(&mut character.id))
    }

    fn changes(&self) -> Rows<'_, ChangeRecord> {
        let sql = "SELECT id, number, kind, author, approver, at, told, reverses, summary FROM changes
                   WHERE campaign = ? ORDER BY number";
        Rows::new(move |sink| {
            self.db.each(sql, [self.gm.campaign.id], |row| {
                sink(renamed(change(self.db, row)?, |change| self.ids.change(change))?)
            })
        })
    }

    fn draft(&self, id: RequestId) -> Result<DraftRecord> {
        let sql = "SELECT owner, rules, asked_gm, waiting, plan, steps FROM drafts WHERE id = ?";
        let (owner, rules, asked_gm, waiting, Json(plan), Json(steps)) =
            self.db.only(sql, [id], |row| row.try_into())?;
        renamed(DraftRecord { owner, rules, asked_gm, waiting, plan, steps }, |draft| self.ids.draft(draft))
    }

    fn inbox(&self, with_rolls: bool) -> Rows<'_, InboxRecord> {
        // The sorter gets only the ids, since a request can hold a whole character.
        let sql = "SELECT member, at, request FROM inbox_items
                   WHERE id IN (SELECT id FROM inbox_items WHERE campaign = ?) ORDER BY id";
        Rows::new(move |sink| {
            self.db.each(sql, [self.gm.campaign.id], |row| {
                let (member, at, Json(kind)) = row.try_into()?;
                if matches!(kind, InboxKind::Roll(id) if !with_rolls || self.roll_ids.get(id.0).is_err()) {
                    return Ok(());
                }
                sink(renamed(InboxRecord { member, at, kind }, |one| {
                    self.ids.inbox_item(one, &self.roll_ids)
                })?)
            })
        })
    }

    fn roll(&self, id: RequestId) -> Result<RollRecord> {
        let sql = "SELECT id, number, member, character, visibility, revealed, at, recipe, summary, text, luck, name, brief, room
                   FROM rolls WHERE id = ?";
        renamed(self.db.only(sql, [id], roll)?, |roll| {
            roll.id.0 = self.roll_ids.get(id.0)?;
            self.ids.roll(roll)
        })
    }

    /// Notes that members keep to themselves stay behind.
    fn journal(&self, with_pictures: bool) -> Rows<'_, JournalRecord> {
        let sql = "SELECT kind, seen_by, author, holder, title, text, at, after, jpeg
            FROM journal LEFT JOIN pictures ON handout = id AND ?
            WHERE journal.campaign = ? AND seen_by <> 'me' ORDER BY place";
        Rows::new(move |sink| {
            self.db.each(sql, (with_pictures, self.gm.campaign.id), |row| {
                let matter = renamed(journal::read_matter(row)?, |matter| self.ids.matter(matter))?;
                let picture = row.get::<_, Option<_>>(8)?.map(Jpeg);
                sink(JournalRecord { at: row.get(6)?, after: row.get(7)?, matter, picture })
            })
        })
    }

    fn rules(&self, id: RulesId) -> Result<RulesRecord> {
        let sql = "SELECT previous, summary, text FROM rules WHERE id = ?";
        let (previous, summary, text) = self.db.only(sql, [id], |row| row.try_into())?;
        renamed(RulesRecord { id, previous, summary, text }, |rules| {
            self.ids.rules(std::iter::once(&mut rules.id).chain(&mut rules.previous))
        })
    }
}

fn renamed<T>(mut item: T, rename: impl FnOnce(&mut T) -> Result<(), Refusal>) -> Result<T> {
    rename(&mut item).map_err(inconsistent)?;
    Ok(item)
}

fn count_from_one(kind: &'static str, ids: impl Iterator<Item = u64>) -> Result<Renaming> {
    Renaming::of(kind, ids.zip(1..)).map_err(inconsistent)
}

fn inconsistent(Refusal(problem): Refusal) -> Error {
    Error::Inconsistent(problem)
}

/// In the order of the first change to each.
fn characters_by_age(db: &Db, campaign: CampaignId) -> Result<Vec<CharacterId>> {
    let sql = "SELECT id FROM characters WHERE campaign = ?1 ORDER BY ifnull((
                   SELECT number FROM changes WHERE id = (SELECT min(change) FROM (
                       SELECT min(change) AS change FROM edits WHERE character = characters.id
                       UNION ALL SELECT change FROM entries
                       WHERE id = (SELECT min(+id) FROM entries WHERE character = characters.id)
                   ))
               ), 1), name, attempt";
    db.column(sql, [campaign])
}

fn rolls_by_age(db: &Db, campaign: CampaignId, room: Room) -> Result<Option<Vec<RequestId>>> {
    let sql = "SELECT at, id FROM rolls
               WHERE campaign = ? AND room IN (0, ?) AND (number IS NOT NULL OR visibility <> 'me') LIMIT ? + 1";
    let mut rolls: Vec<(Time, RequestId)> =
        db.all(sql, (campaign, room, Count(limits::import::ROLLS)), |row| row.try_into())?;
    rolls.sort_unstable();
    Ok((rolls.len() <= limits::import::ROLLS).then(|| rolls.iter().map(|&(_, id)| id).collect()))
}

/// These sets of rules and all that they can be rolled back to, each line of uploads oldest first.
fn lines_of_rules(
    db: &Db,
    campaign: CampaignId,
    ends: impl Iterator<Item = RulesId>,
) -> Result<Vec<RulesId>> {
    let mut all = IndexSet::new();
    for end in ends {
        let (place, mut next) = (all.len(), Some(end));
        while let Some(id) = next.filter(|id| !all.contains(id)) {
            next = db.value("SELECT previous FROM rules WHERE campaign = ? AND id = ?", (campaign, id))?;
            all.shift_insert(place, id);
        }
    }
    Ok(all.into_iter().collect())
}

fn character(row: &Row) -> rusqlite::Result<CharacterRecord> {
    Ok(CharacterRecord {
        id: row.get(0)?,
        name: row.get(1)?,
        owner: row.get(2)?,
        status: row.get(3)?,
        summary: row.get(4)?,
        origin: row.get(5)?,
        attempt: row.get(6)?,
        awards: row.get(7)?,
        balances: None,
        sheet: json(row, 8)?,
        gear: json(row, 9)?,
        profile: json(row, 10)?,
        portrait: row.get::<_, Option<_>>(11)?.map(Jpeg),
        stance: json(row, 12)?,
        counters: json(row, 13)?,
    })
}

fn roll(row: &Row) -> rusqlite::Result<RollRecord> {
    let (id, number, member, character, visibility, revealed, at, Json(recipe), summary, text) =
        row.try_into()?;
    let luck = json::<Drawn>(row, 10)?.into();
    let (name, brief) = (row.get(11)?, row.get(12)?);
    let mut roll = RollRecord {
        id,
        number,
        member,
        character,
        name,
        visibility,
        revealed,
        at,
        recipe,
        summary,
        text,
        brief,
        luck,
    };
    // Fate can be spent on a roll only through its button, which stays behind.
    if let Recipe::Check(check) = &mut roll.recipe {
        check.faces.clear();
    }
    Ok(match row.get(13)? {
        Room::Table => roll,
        // Its channel stays behind, so it travels as a roll for the GMs.
        Room::Only(_) => RollRecord { number: None, visibility: Visibility::Gm, revealed: false, ..roll },
    })
}

fn change(db: &Db, row: &Row) -> Result<ChangeRecord> {
    let (id, number, kind, author, approver, at, told, reverses, summary): (i64, _, _, _, _, _, _, _, _) =
        row.try_into()?;
    let entries = entries_of(db, id)?;
    let sql = "SELECT character, part, before, after FROM edits WHERE change = ? ORDER BY rowid";
    let edits = db.all(sql, [id], |row| {
        let side = |column| row.get::<_, Option<Json<_>>>(column).map(|side| side.map(|Json(value)| value));
        Ok(EditRecord { character: row.get(0)?, part: row.get(1)?, before: side(2)?, after: side(3)? })
    })?;
    Ok(ChangeRecord { number, kind, author, approver, at, told, reverses, summary, entries, edits })
}

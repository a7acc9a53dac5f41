//! Changes: each is what one command did to a campaign's ledgers and sheets, and can be reversed whole.

use indexmap::IndexMap;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::access::{Gm, Owned};
use super::characters::{self, Character, CharacterSummary, Status};
use super::db::{Count, stored_by_name};
pub use super::edits::{CONDITION, DEFENCE, Edit, TRACK, WEAPON, breaks, reverse};
use super::{Db, Result, edits, ledger};
use crate::ids::{CampaignId, ChangeNumber, CharacterId, MemberId, RequestId};
use crate::rules::{Counter, Reading, TrackId};
use crate::secret::Secret;
use crate::time::Time;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ChangeKind {
    Creation,
    /// An award or a spending, with no change to a sheet.
    Account,
    /// Secret starting points rolled again.
    FateRoll,
    /// An advance or a change of career. Later ones may rest on it.
    Advance,
    Edit,
    /// All that one attack, wound, manoeuvre or turn did, to however many characters.
    Action,
    /// Something taken from a pile of loot, or its money split.
    Loot,
    /// A purchase whose check failed. While it stands, and until the next award of XP, there is no second try.
    Miss,
    /// A member erased their data. It is all that is left of what they began.
    Erasure,
    /// An undo that is itself undone has the kind of the change that it brings back.
    Undo,
}

/// Who was told of a change, and so is told if it is undone.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Told {
    Nobody,
    Player,
    Table,
}

stored_by_name!(ChangeKind, Told);

impl Told {
    /// The table is told of what happens to any character that it knows of.
    pub fn about(character: &CharacterSummary) -> Self {
        if character.is_npc() { Self::Nobody } else { Self::Table }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangeHeader {
    pub kind: ChangeKind,
    /// `None` once they have erased their data.
    pub author: Option<MemberId>,
    /// The GM who let the author's request through.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approver: Option<MemberId>,
    pub at: Time,
    pub told: Told,
    pub reverses: Option<ChangeNumber>,
    /// What it did to a sheet. It names no character, so that erasing one leaves nothing here.
    pub summary: String,
}

impl ChangeHeader {
    /// Makes it the change of the member who asked for it. If that is someone else, its author only approved it.
    pub fn asked_by(self, member: MemberId) -> Self {
        Self { author: Some(member), approver: self.author.filter(|&caller| caller != member), ..self }
    }
}

/// A change that is being written.
#[derive(Clone, Copy)]
pub struct Recording<'a> {
    db: &'a Db,
    campaign: CampaignId,
    id: i64,
    number: ChangeNumber,
}

impl<'a> Recording<'a> {
    pub fn begin(db: &'a Db, campaign: CampaignId, header: &ChangeHeader) -> Result<Self> {
        let number =
            db.value("SELECT coalesce(max(number), 0) + 1 FROM changes WHERE campaign = ?", [campaign])?;
        let ChangeHeader { kind, author, approver, at, told, reverses, summary } = header;
        let sql =
            "INSERT INTO changes (campaign, number, kind, author, approver, at, told, reverses, summary)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let id = db.insert(sql, (campaign, number, kind, author, approver, at, told, reverses, summary))?;
        Ok(Self { db, campaign, id, number })
    }

    /// Goes on with a campaign's last change, which an import may write over several transactions.
    pub(super) fn resume(db: &'a Db, campaign: CampaignId) -> Result<Self> {
        let sql = "SELECT id, number FROM changes WHERE campaign = ? ORDER BY number DESC LIMIT 1";
        let (id, number) = db.only(sql, [campaign], |row| row.try_into())?;
        Ok(Self { db, campaign, id, number })
    }

    /// Numbers count secret changes too.
    pub fn number(&self, _: Gm) -> ChangeNumber {
        self.number
    }

    /// Notes the creation, advance, purchase or action that this change finishes.
    pub fn finishes(&self, draft: RequestId) -> Result<()> {
        self.db.run("UPDATE changes SET draft = ? WHERE id = ?", (draft, self.id)).map(drop)
    }

    /// Appends to a ledger. The schema refuses an overdraft, but only the caller can explain one.
    pub fn post(&self, posted: &NewEntry) -> Result<()> {
        let sql = "INSERT INTO entries (change, character, track, amount, other, reason, as_npc, balance)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?4 + coalesce((
                       SELECT balance FROM entries WHERE character = ?2 AND track = ?3 ORDER BY id DESC LIMIT 1
                   ), 0))";
        let NewEntry { character, track, amount, other, reason, as_npc } = posted;
        self.db.run(sql, (self.id, character, track, amount, other, reason, as_npc)).map(drop)
    }

    /// Posts whatever brings a track to this balance.
    pub fn set_balance(
        &self,
        holder: &CharacterSummary,
        track: TrackId,
        balance: i64,
        reason: &str,
    ) -> Result<()> {
        match balance - ledger::last_balance(self.db, holder.id, track)? {
            0 => Ok(()),
            amount => self.post(&NewEntry::new(holder, track, amount, reason)),
        }
    }

    /// Adds as much as the counter's bounds allow, and tells nobody how much that was.
    pub fn add_within(&self, holder: &CharacterSummary, counter: &Counter, amount: i64) -> Result<()> {
        let value = ledger::last_balance(self.db, holder.id, counter.id)?;
        let amount =
            Reading { counter: counter.clone(), value, mark: None, is_unopened: false }.clamp(amount);
        self.post(&NewEntry::new(holder, counter.id, amount, ""))
    }

    /// Counts an award of XP, or with -1 takes one back.
    pub fn count_award(&self, character: CharacterId, step: i64) -> Result<()> {
        let sql = "UPDATE characters SET awards = awards + ? WHERE campaign = ? AND id = ?";
        self.db.run(sql, (step, self.campaign, character)).map(drop)
    }

    /// Saves a character, and records what changed: its parts as edits, and its tracks as entries.
    pub fn edit(&self, before: &Character, after: &Character) -> Result<()> {
        for (track, balance) in
            after.tracks.iter().filter(|&(track, balance)| balance != before.tracks.of(track))
        {
            self.post(&NewEntry::new(after, track, balance - before.tracks.of(track), ""))?;
        }
        let edits = edits::between(before, after)?;
        edits.iter().try_for_each(|edit| self.note_edit(after.id, edit))?;
        if edits.is_empty() { Ok(()) } else { characters::save(self.db, self.campaign, after) }
    }

    /// Records that a character came into being, so that an undo can take it out again.
    pub fn introduce(&self, character: CharacterId) -> Result<()> {
        let [before, after] =
            [Status::Erased, Status::Alive].map(|status| serde_json::to_string(&status).ok());
        self.note_edit(character, &Edit { part: "status".into(), before, after })
    }

    pub(super) fn note_edit(&self, character: CharacterId, edit: &Edit) -> Result<()> {
        let sql = "INSERT INTO edits VALUES (?, ?, ?, ?, ?)";
        self.db.run(sql, (self.id, character, &edit.part, &edit.before, &edit.after)).map(drop)
    }
}

/// Gives one of the rules' tracks its start, unless it has an entry already.
pub fn open_track(
    db: &Db,
    campaign: CampaignId,
    header: &ChangeHeader,
    holder: &CharacterSummary,
    counter: &Counter,
) -> Result<()> {
    if counter.start != 0 && ledger::last_entry(db, holder.id, counter.id)?.is_none() {
        Recording::begin(db, campaign, header)?.set_balance(holder, counter.id, counter.start, "Started")?;
    }
    Ok(())
}

/// Brings tracks back to their starts in one change, or in none if that is where they are.
pub fn reset_tracks<'a>(
    db: &Db,
    campaign: CampaignId,
    header: &ChangeHeader,
    tracks: impl Iterator<Item = (&'a CharacterSummary, &'a Counter)>,
) -> Result<()> {
    let mut begun = None;
    for (holder, counter) in tracks {
        let unopened = if matches!(counter.id, TrackId::Declared(..)) { counter.start } else { 0 };
        if ledger::last_entry(db, holder.id, counter.id)?.unwrap_or(unopened) != counter.start {
            let recording = begun.map_or_else(|| Recording::begin(db, campaign, header), Ok)?;
            begun.insert(recording).set_balance(holder, counter.id, counter.start, "Reset")?;
        }
    }
    Ok(())
}

/// One entry of a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewEntry {
    pub character: CharacterId,
    #[serde(rename = "account")]
    pub track: TrackId,
    pub amount: i64,
    /// The character at the other end of a payment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<CharacterId>,
    pub reason: String,
    /// Its character was an NPC, so its story stays the GMs' whoever plays them later.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_npc: bool,
}

impl NewEntry {
    pub fn new(character: &CharacterSummary, track: TrackId, amount: i64, reason: &str) -> Self {
        let (reason, as_npc) = (reason.into(), character.is_npc());
        Self { character: character.id, track, amount, other: None, reason, as_npc }
    }
}

pub(super) fn entries_of(db: &Db, change: i64) -> Result<Vec<NewEntry>> {
    let sql =
        "SELECT character, track, amount, other, reason, as_npc FROM entries WHERE change = ? ORDER BY id";
    db.all(sql, [change], |row| {
        let (character, track, amount, other, reason, as_npc) = row.try_into()?;
        Ok(NewEntry { character, track, amount, other, reason, as_npc })
    })
}

/// A change as a GM sees it.
pub struct Change {
    pub number: ChangeNumber,
    pub header: ChangeHeader,
    pub undone_by: Option<ChangeNumber>,
    pub effects: Vec<Effect>,
}

/// What a change did to one character.
pub struct Effect {
    pub character: CharacterSummary,
    pub entries: Vec<Secret<NewEntry>>,
    /// The amounts that a GM chose to tell the player or the table.
    pub announced: Vec<(TrackId, i64)>,
    pub edits: Vec<Edit>,
}

/// Selects from the changes of campaign `?1`.
macro_rules! select {
    ($($rest:expr),+) => {
        concat!(
            "SELECT id, number, kind, author, at, told, reverses, summary,
                    (SELECT number FROM changes undo WHERE campaign = ?1 AND undo.reverses = changes.number) AS undone_by,
                    approver
             FROM changes WHERE campaign = ?1 ",
            $($rest),+
        )
    };
}

fn read(row: &Row) -> rusqlite::Result<(i64, Change)> {
    let header = ChangeHeader {
        kind: row.get(2)?,
        author: row.get(3)?,
        approver: row.get(9)?,
        at: row.get(4)?,
        told: row.get(5)?,
        reverses: row.get(6)?,
        summary: row.get(7)?,
    };
    Ok((row.get(0)?, Change { number: row.get(1)?, header, undone_by: row.get(8)?, effects: Vec::new() }))
}

fn with_effects(db: &Db, (id, mut change): (i64, Change)) -> Result<Change> {
    let sql = "SELECT id, owner, name, status, summary FROM characters
               WHERE id IN (SELECT character FROM entries WHERE change = ?1 UNION SELECT character FROM edits WHERE change = ?1)
               ORDER BY key";
    let mut effects: IndexMap<_, _> = (db.all(sql, [id], characters::read_summary)?.into_iter())
        .map(|character| {
            (
                character.id,
                Effect { character, entries: Vec::new(), announced: Vec::new(), edits: Vec::new() },
            )
        })
        .collect();
    let is_announced = change.header.told != Told::Nobody
        && matches!(change.header.kind, ChangeKind::Account | ChangeKind::Undo);
    for entry in entries_of(db, id)? {
        effects.entry(entry.character).and_modify(|effect| {
            effect.announced.extend(is_announced.then_some((entry.track, entry.amount)));
            effect.entries.push(Secret::new(entry));
        });
    }
    db.each("SELECT character, part, before, after FROM edits WHERE change = ?", [id], |row| {
        let (character, part, before, after): (CharacterId, _, _, _) = row.try_into()?;
        effects.entry(character).and_modify(|effect| effect.edits.push(Edit { part, before, after }));
        Ok(())
    })?;
    change.effects = effects.into_values().collect();
    Ok(change)
}

fn load(db: &Db, sql: &str, params: impl rusqlite::Params) -> Result<Vec<Change>> {
    db.all(sql, params, read)?.into_iter().map(|found| with_effects(db, found)).collect()
}

pub fn get(db: &Db, gm: Gm, number: ChangeNumber) -> Result<Option<Change>> {
    Ok(load(db, select!("AND number = ?2"), (gm.campaign.id, number))?.pop())
}

/// The change that a draft or a purchase came to.
pub fn finishing(db: &Db, gm: Gm, draft: RequestId) -> Result<Option<Change>> {
    Ok(load(db, select!("AND draft = ?2"), (gm.campaign.id, draft))?.pop())
}

/// The same or, if it was undone and put back, the change that did that. `None` if it doesn't stand.
pub fn standing_for(db: &Db, gm: Gm, request: RequestId) -> Result<Option<Change>> {
    let mut last = finishing(db, gm, request)?;
    while let Some(number) = last.as_ref().and_then(|change| change.undone_by) {
        last = get(db, gm, number)?;
    }
    Ok(last.filter(|change| change.header.kind != ChangeKind::Undo))
}

/// The request that this change came of, if it is of this kind and noted one.
pub fn request_of(db: &Db, gm: Gm, kind: ChangeKind, number: ChangeNumber) -> Result<Option<RequestId>> {
    let sql = "SELECT draft FROM changes WHERE campaign = ? AND number = ? AND kind = ?";
    Ok(db.one(sql, (gm.campaign.id, number, kind), |row| row.get(0))?.flatten())
}

/// Newest first.
pub fn latest(db: &Db, gm: Gm, skip: usize, take: usize) -> Result<Vec<Change>> {
    load(db, select!("ORDER BY number DESC LIMIT ?2 OFFSET ?3"), (gm.campaign.id, Count(take), Count(skip)))
}

/// The last change that this GM made or approved, and that still stands. An undo doesn't count.
pub fn last_by(db: &Db, gm: Gm) -> Result<Option<Change>> {
    let made =
        select!("AND author = ?2 AND kind <> 'undo' AND undone_by IS NULL ORDER BY number DESC LIMIT 1");
    let approved = select!("AND approver = ?2 AND undone_by IS NULL ORDER BY number DESC LIMIT 1");
    let [made, approved] = [made, approved].map(|sql| load(db, sql, (gm.campaign.id, gm.member())));
    Ok(made?.into_iter().chain(approved?).max_by_key(|change| change.number))
}

/// Changes after `number` that still stand and that edited this character or drew on its accounts, newest first.
pub fn standing_after(db: &Db, gm: Gm, number: ChangeNumber, character: CharacterId) -> Result<Vec<Change>> {
    let sql = select!(
        "AND id IN (
             WITH start AS (SELECT id FROM changes WHERE campaign = ?1 AND number = ?2)
             SELECT * FROM (
                 SELECT change FROM edits WHERE character = ?3 AND change > (SELECT id FROM start) ORDER BY change DESC LIMIT 5000
             ) UNION SELECT * FROM (
                 SELECT change FROM entries INDEXED BY entries_spent
                 WHERE character = ?3 AND amount < 0 AND change > (SELECT id FROM start) ORDER BY change DESC LIMIT 5000
             )
         ) AND kind <> 'undo' AND undone_by IS NULL ORDER BY id DESC LIMIT 500"
    );
    load(db, sql, (gm.campaign.id, number, character))
}

/// What a member's own draft came to, if it was finished and still stands.
pub fn outcome_of(
    db: &Db,
    campaign: CampaignId,
    member: MemberId,
    draft: RequestId,
) -> Result<Option<ChangeHeader>> {
    let sql = select!("AND draft = ?2 AND +author = ?3 AND undone_by IS NULL");
    Ok(db.one(sql, (campaign, draft, member), read)?.map(|(_, change)| change.header))
}

/// Whether a [`ChangeKind::Miss`] with this summary stands, and no later award of XP does.
pub fn has_missed(db: &Db, character: Owned, summary: &str) -> Result<bool> {
    let sql = "SELECT EXISTS (
                   SELECT 1 FROM entries INDEXED BY entries_of_nothing JOIN changes ON changes.id = change
                   WHERE character = ?1 AND amount = 0 AND track = 'money' AND kind = 'miss' AND summary = ?2
                   AND NOT EXISTS (SELECT 1 FROM changes undo WHERE undo.campaign = changes.campaign AND undo.reverses = changes.number)
                   AND entries.id > coalesce((
                       SELECT entries.id FROM entries JOIN changes ON changes.id = change
                       WHERE character = ?1 AND track = 'xp' AND amount > 0 AND kind = 'account'
                       AND NOT EXISTS (SELECT 1 FROM changes undo WHERE undo.campaign = changes.campaign AND undo.reverses = changes.number)
                       ORDER BY entries.id DESC LIMIT 1
                   ), 0))";
    db.value(sql, (character.id, summary))
}

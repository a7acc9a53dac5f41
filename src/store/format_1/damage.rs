//! Format 1 kept lost hit points and stamina on the sheet. They move to the ledger, with their history.

use rusqlite::Transaction;
use rusqlite_migration::HookResult;

use crate::ids::{CharacterId, InboxItemId};
use crate::limits;
use crate::rules::{SavedSheet, TrackId};
use crate::store::changes::NewEntry;
use crate::store::db::Json;
use crate::store::inbox_items::{ImportedCharacter, InboxKind};

/// The games' keys for it.
const KEYS: [&str; 2] = ["damage", "stamina_lost"];

pub(super) fn is_part(part: &str) -> bool {
    part.strip_prefix("sheet.").is_some_and(|key| KEYS.contains(&key))
}

fn points(json: Option<&str>) -> i64 {
    json.and_then(|json| json.parse::<i64>().ok()).unwrap_or(0).clamp(0, limits::FIGURE)
}

/// Takes the damage off a sheet, and returns it.
pub fn take(sheet: &mut SavedSheet) -> i64 {
    KEYS.iter().map(|key| points(sheet.take(key).as_deref())).max().unwrap_or(0)
}

pub fn imported(character: &mut ImportedCharacter) {
    character.damage = take(&mut character.sheet);
}

pub(super) fn entry(character: CharacterId, amount: i64) -> NewEntry {
    NewEntry { character, track: TrackId::Damage, amount, other: None, reason: String::new(), as_npc: false }
}

/// Turns one character's edits, oldest first, into entries.
pub(super) struct History {
    /// What the character arrived with, until its first edit has posted that. An import can arrive wounded.
    opening: Option<i64>,
    is_surveyed: bool,
    balance: i64,
}

impl History {
    pub fn ending_at(lost: i64) -> Self {
        Self { opening: Some(lost), is_surveyed: false, balance: 0 }
    }

    /// Notes what an edit of the damage started from. Only the first counts.
    pub fn note(&mut self, before: Option<&str>) {
        if !std::mem::replace(&mut self.is_surveyed, true) {
            self.opening = Some(points(before));
        }
    }

    /// The entries that go with any edit of the character.
    pub fn amounts(&mut self, part: &str, after: Option<&str>) -> impl Iterator<Item = i64> + use<> {
        let balances = [self.opening.take(), is_part(part).then(|| points(after))];
        let amounts = balances
            .map(|balance| balance.map(|balance| balance - std::mem::replace(&mut self.balance, balance)));
        amounts.into_iter().flatten().filter(|&amount| amount != 0)
    }
}

pub(in crate::store) fn upgrade_database(db: &Transaction) -> HookResult {
    let sql = "SELECT id FROM characters WHERE sheet -> 'damage' IS NOT NULL OR sheet -> 'stamina_lost' IS NOT NULL";
    for id in db.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<Vec<_>, _>>()? {
        upgrade_character(db, id)?;
    }
    let sql = "SELECT id, request FROM inbox_items WHERE kind = 'import'";
    let read = |row: &rusqlite::Row| <(InboxItemId, Json<InboxKind>)>::try_from(row);
    for (id, Json(mut request)) in db.prepare(sql)?.query_map([], read)?.collect::<Result<Vec<_>, _>>()? {
        if let InboxKind::Import(character) = &mut request {
            imported(character);
        }
        db.execute("UPDATE inbox_items SET request = ? WHERE id = ?", (Json(request), id))?;
    }
    Ok(())
}

fn upgrade_character(db: &Transaction, id: CharacterId) -> HookResult {
    type Edit = (i64, i64, String, Option<String>, Option<String>, bool);
    let Json(mut sheet) =
        db.query_row("SELECT sheet FROM characters WHERE id = ?", [id], |row| row.get(0))?;
    let lost = take(&mut sheet);
    db.prepare_cached("UPDATE characters SET sheet = ? WHERE id = ?")?.execute((sheet.json(), id))?;

    let sql = "SELECT edits.rowid, change, part, before, after, owner IS NULL
               FROM edits JOIN characters ON id = character WHERE character = ? ORDER BY change, edits.rowid";
    let edits =
        db.prepare_cached(sql)?.query_map([id], |row| Edit::try_from(row))?.collect::<Result<Vec<_>, _>>()?;
    let mut history = History::ending_at(lost);
    edits.iter().filter(|edit| is_part(&edit.2)).for_each(|edit| history.note(edit.3.as_deref()));
    let mut post = db.prepare_cached(
        "INSERT INTO entries (change, character, track, amount, balance, reason, as_npc) VALUES (?, ?, 'damage', ?, ?, '', ?)",
    )?;
    let mut balance = 0;
    for (row, change, part, _, after, is_npc) in &edits {
        for amount in history.amounts(part, after.as_deref()) {
            balance += amount;
            post.execute((change, id, amount, balance, is_npc))?;
        }
        if is_part(part) {
            db.prepare_cached("DELETE FROM edits WHERE rowid = ?")?.execute([row])?;
        }
    }
    // An imported history needn't add up to its sheet, and the sheet is what the table knew.
    if let Some((_, change, .., is_npc)) = edits.last().filter(|_| balance != lost) {
        post.execute((change, id, lost - balance, lost, is_npc))?;
    }
    Ok(())
}

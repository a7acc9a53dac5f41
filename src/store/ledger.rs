//! Reading ledgers. What a read returns depends on the proof that it is given.
//!
//! Whatever could hold a secret track comes as a [`Secret`].

use rusqlite::types::FromSqlError;
use rusqlite::{Params, Row};
use serde::Serialize;

use super::access::{Gm, Owned, Viewer};
use super::characters::CharacterSummary;
use super::db::{Count, json, stored};
use super::{Db, Result, Rows};
use crate::ids::{ChangeNumber, CharacterId, MemberId};
use crate::rules::{Audience, Balances, Counters, OwnerBalances, TrackId};
use crate::secret::Secret;
use crate::time::Time;

stored!(TrackId => |track| track.to_string(), |value| value.as_str()?.parse().map_err(FromSqlError::other));

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entry {
    /// Only for a GM, because the gaps would count the secret entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<ChangeNumber>,
    #[serde(rename = "account")]
    pub track: TrackId,
    pub amount: i64,
    pub balance: i64,
    pub reason: String,
    /// The name of the character at the other end of a payment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    pub by: Option<MemberId>,
    pub at: Time,
}

/// `None` for a track that has no entry yet.
pub(super) fn last_entry(db: &Db, character: CharacterId, track: TrackId) -> Result<Option<i64>> {
    let sql = "SELECT balance FROM entries WHERE character = ? AND track = ? ORDER BY id DESC LIMIT 1";
    db.one(sql, (character, track), |row| row.get(0))
}

pub(super) fn last_balance(db: &Db, character: CharacterId, track: TrackId) -> Result<i64> {
    Ok(last_entry(db, character, track)?.unwrap_or(0))
}

pub(super) fn seen_by(db: &Db, character: CharacterId, audience: Audience) -> Result<Balances> {
    let counters =
        db.only("SELECT counters FROM characters WHERE id = ?", [character], |row| json(row, 0))?;
    counted(db, character, &counters, audience)
}

/// The same, for a caller that has the character's counters.
pub(super) fn counted(
    db: &Db,
    character: CharacterId,
    counters: &Counters,
    audience: Audience,
) -> Result<Balances> {
    // It skips from one track to the next in the index. Members' counters sort before `d`, and are left to the loop
    // below, since there is no end to how many they can have added and removed.
    let sql = "WITH RECURSIVE used (track) AS (
                   SELECT min(track) FROM entries WHERE character = ?1 AND track > 'd'
                   UNION ALL SELECT (SELECT min(track) FROM entries WHERE character = ?1 AND track > used.track)
                   FROM used WHERE track IS NOT NULL LIMIT 500)
               SELECT track, (SELECT balance FROM entries WHERE character = ?1 AND track = used.track ORDER BY id DESC LIMIT 1)
               FROM used WHERE track IS NOT NULL";
    let mut balances = Balances::empty(audience);
    db.each(sql, [character], |row| {
        let (track, balance): (TrackId, i64) = row.try_into()?;
        if track.audience() <= audience {
            balances.set(track, balance);
        }
        Ok(())
    })?;
    for counter in counters.up_to(audience) {
        balances.set(counter.id, last_balance(db, character, counter.id)?);
    }
    Ok(balances)
}

/// `None` for a track that is kept from the character's owner.
pub fn owner_balance(db: &Db, character: Owned, track: TrackId) -> Result<Option<i64>> {
    (track.audience() <= Audience::Owner).then(|| last_balance(db, character.id, track)).transpose()
}

pub fn owner_balances(db: &Db, character: Owned) -> Result<OwnerBalances> {
    Ok(OwnerBalances {
        xp: last_balance(db, character.id, TrackId::Xp)?,
        money: last_balance(db, character.id, TrackId::Money)?,
        fate: last_balance(db, character.id, TrackId::Fate)?,
        awards: db.value("SELECT awards FROM characters WHERE id = ?", [character.id])?,
    })
}

pub fn balance(db: &Db, _: Gm, character: &CharacterSummary, track: TrackId) -> Result<Secret<i64>> {
    last_balance(db, character.id, track).map(Secret::new)
}

/// The same for any viewer. A track that they don't see counts as empty.
pub fn visible_balance(
    db: &Db,
    viewer: &Viewer,
    character: &CharacterSummary,
    track: TrackId,
) -> Result<Secret<i64>> {
    let is_seen = track.audience() <= viewer.audience_of(character);
    Ok(Secret::new(if is_seen { last_balance(db, character.id, track)? } else { 0 }))
}

/// All that this viewer may know of a character's tracks.
pub fn balances(db: &Db, viewer: &Viewer, character: &CharacterSummary) -> Result<Secret<Balances>> {
    seen_by(db, character.id, viewer.audience_of(character)).map(Secret::new)
}

/// The secret points that came from the starting roll, as it now stands.
pub fn secret_start(db: &Db, _: Gm, character: &CharacterSummary) -> Result<Secret<i64>> {
    let sql = "SELECT coalesce(sum(amount), 0) FROM entries JOIN changes ON changes.id = change
               WHERE character = ? AND track = 'secret_fate' AND kind IN ('creation', 'fate_roll') AND NOT EXISTS (
                   SELECT 1 FROM changes undo WHERE undo.campaign = changes.campaign AND undo.reverses = changes.number
               )";
    db.value(sql, [character.id]).map(Secret::new)
}

pub fn count(db: &Db, _: Gm, character: &CharacterSummary, track: TrackId) -> Result<usize> {
    let sql = "SELECT count(*) FROM entries WHERE character = ? AND track = ?";
    db.value(sql, (character.id, track)).map(|Count(count)| count)
}

/// Which part of a ledger to read, counting from one end.
#[derive(Clone, Copy)]
pub struct Window {
    /// With none, every account.
    pub only: Option<TrackId>,
    pub skip: usize,
    pub take: usize,
}

impl Window {
    pub fn first(take: usize) -> Self {
        Self { only: None, skip: 0, take }
    }

    fn tracks(self) -> Tracks {
        match self.only {
            None => Tracks { named: TrackId::FIXED.map(|one| one.is_account().then_some(one)), prefix: None },
            Some(only) => Tracks {
                named: [Some(only), None, None, None, None],
                prefix: (only == TrackId::Damage).then_some("wound:"),
            },
        }
    }
}

/// The tracks whose entries are read.
#[derive(Clone, Copy)]
struct Tracks {
    named: [Option<TrackId>; 5],
    /// Adds those that start with this, other than the fixed ones.
    prefix: Option<&'static str>,
}

/// A merge of one index scan for each track reads one page, however long the ledger is.
macro_rules! select {
    ($order:literal) => {
        concat!(
            "SELECT iif(?4, number, NULL), track, amount, balance,
                    iif(?4 OR NOT as_npc AND (kind <> 'account' OR told = 'table' OR ?5 AND told = 'player'), reason, ''),
                    (SELECT name FROM characters WHERE id = other AND (?4 OR NOT as_npc AND (owner IS NOT NULL OR key = ''))),
                    author, at
             FROM (
                 SELECT id FROM entries WHERE character = ?1 AND track = ?6
                 UNION ALL SELECT id FROM entries WHERE character = ?1 AND track = ?7
                 UNION ALL SELECT id FROM entries WHERE character = ?1 AND track = ?8
                 UNION ALL SELECT id FROM entries WHERE character = ?1 AND track = ?9
                 UNION ALL SELECT id FROM entries WHERE character = ?1 AND track = ?10
                 UNION ALL SELECT id FROM entries WHERE character = ?1 AND track > ?11 AND track < ?11 || '~'
                     AND instr(track, ':') AND (?4 OR NOT instr(track, ':gm:')) AND (?5 OR NOT instr(track, ':owner:'))
                 ORDER BY id ",
            $order,
            " LIMIT ?2 OFFSET ?3
             ) page JOIN entries USING (id) JOIN changes ON changes.id = change ORDER BY page.id ",
            $order
        )
    };
}

/// The entries that this viewer may see, newest first. A reason goes no further than those who were told it.
pub fn entries(
    db: &Db,
    viewer: &Viewer,
    character: &CharacterSummary,
    window: Window,
) -> Result<Secret<Vec<Entry>>> {
    page(db, select!("DESC"), viewer, character, window)
}

/// The same, oldest first.
pub fn earliest(
    db: &Db,
    viewer: &Viewer,
    character: &CharacterSummary,
    window: Window,
) -> Result<Secret<Vec<Entry>>> {
    page(db, select!("ASC"), viewer, character, window)
}

fn page(
    db: &Db,
    sql: &str,
    viewer: &Viewer,
    character: &CharacterSummary,
    window: Window,
) -> Result<Secret<Vec<Entry>>> {
    db.all(sql, params(viewer, character, window, window.tracks()), read).map(Secret::new)
}

/// All of them on every track, oldest first.
pub fn whole<'a>(db: &'a Db, viewer: &'a Viewer, character: CharacterSummary) -> Secret<Rows<'a, Entry>> {
    let (window, tracks) =
        (Window::first(usize::MAX), Tracks { named: TrackId::FIXED.map(Some), prefix: Some("") });
    Secret::new(Rows::new(move |sink| {
        db.each(select!("ASC"), params(viewer, &character, window, tracks), |row| sink(read(row)?))
    }))
}

fn params(viewer: &Viewer, character: &CharacterSummary, window: Window, tracks: Tracks) -> impl Params {
    let audience = viewer.audience_of(character);
    let seen = tracks.named.map(|track| track.filter(|track| track.audience() <= audience));
    let (take, skip, is_owner) = (Count(window.take), Count(window.skip), audience >= Audience::Owner);
    let is_gm = viewer.is_gm();
    (character.id, take, skip, is_gm, is_owner, seen[0], seen[1], seen[2], seen[3], seen[4], tracks.prefix)
}

fn read(row: &Row) -> rusqlite::Result<Entry> {
    let (number, track, amount, balance, reason, other, by, at) = row.try_into()?;
    Ok(Entry { number, track, amount, balance, reason, other, by, at })
}

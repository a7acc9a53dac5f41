//! Reading ledgers. What a read returns depends on the proof that it is given.

use rusqlite::{Params, Row};
use serde::{Deserialize, Serialize};

use super::access::{Gm, Owned, Viewer};
use super::characters::CharacterSummary;
use super::db::{Count, stored_by_name};
use super::{Db, Result, Rows};
use crate::ids::{ChangeNumber, CharacterId, MemberId};
use crate::rules::{Account, OwnerBalances};
use crate::time::Time;

/// Any of a character's four accounts.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Pool {
    Xp,
    Money,
    Fate,
    SecretFate,
}

stored_by_name!(Pool);

impl Pool {
    /// The same account as the rules and the owner know it, unless it is the secret one.
    pub fn account(self) -> Option<Account> {
        match self {
            Self::Xp => Some(Account::Xp),
            Self::Money => Some(Account::Money),
            Self::Fate => Some(Account::Fate),
            Self::SecretFate => None,
        }
    }
}

impl From<Account> for Pool {
    fn from(account: Account) -> Self {
        match account {
            Account::Xp => Self::Xp,
            Account::Money => Self::Money,
            Account::Fate => Self::Fate,
        }
    }
}

/// A character's accounts as one audience sees them. Only a GM's has room for the secret pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Balances {
    Table { fate: i64 },
    Owner { xp: i64, money: i64, fate: i64 },
    Gm { xp: i64, money: i64, fate: i64, secret_fate: i64 },
}

impl Balances {
    pub fn each(self) -> Vec<(Pool, i64)> {
        match self {
            Self::Table { fate } => vec![(Pool::Fate, fate)],
            Self::Owner { xp, money, fate } => vec![(Pool::Xp, xp), (Pool::Money, money), (Pool::Fate, fate)],
            Self::Gm { xp, money, fate, secret_fate } => {
                vec![
                    (Pool::Xp, xp),
                    (Pool::Money, money),
                    (Pool::Fate, fate),
                    (Pool::SecretFate, secret_fate),
                ]
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entry {
    /// Only for a GM, because the gaps would count the secret entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<ChangeNumber>,
    #[serde(rename = "account")]
    pub pool: Pool,
    pub amount: i64,
    pub balance: i64,
    pub reason: String,
    /// The name of the character at the other end of a payment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    pub by: Option<MemberId>,
    pub at: Time,
}

pub(super) fn last_balance(db: &Db, character: CharacterId, pool: Pool) -> Result<i64> {
    let sql = "SELECT balance FROM entries WHERE character = ? AND account = ? ORDER BY id DESC LIMIT 1";
    Ok(db.one(sql, (character, pool), |row| row.get(0))?.unwrap_or(0))
}

pub fn open_fate(db: &Db, character: &CharacterSummary) -> Result<i64> {
    last_balance(db, character.id, Pool::Fate)
}

pub fn balance(db: &Db, character: Owned, account: Account) -> Result<i64> {
    last_balance(db, character.id, account.into())
}

pub fn owner_balances(db: &Db, character: Owned) -> Result<OwnerBalances> {
    Ok(OwnerBalances {
        xp: balance(db, character, Account::Xp)?,
        money: balance(db, character, Account::Money)?,
        fate: balance(db, character, Account::Fate)?,
        awards: db.value("SELECT awards FROM characters WHERE id = ?", [character.id])?,
    })
}

pub fn secret_fate(db: &Db, gm: Gm, character: &CharacterSummary) -> Result<i64> {
    any_balance(db, gm, character, Pool::SecretFate)
}

pub fn any_balance(db: &Db, _: Gm, character: &CharacterSummary, pool: Pool) -> Result<i64> {
    last_balance(db, character.id, pool)
}

/// The secret points that came from the starting roll, as it now stands.
pub fn secret_start(db: &Db, _: Gm, character: &CharacterSummary) -> Result<i64> {
    let sql = "SELECT coalesce(sum(amount), 0) FROM entries JOIN changes ON changes.id = change
               WHERE character = ? AND account = 'secret_fate' AND kind IN ('creation', 'fate_roll') AND NOT EXISTS (
                   SELECT 1 FROM changes undo WHERE undo.campaign = changes.campaign AND undo.reverses = changes.number
               )";
    db.value(sql, [character.id])
}

/// All that this viewer may know of a character's accounts.
pub fn balances(db: &Db, viewer: &Viewer, character: &CharacterSummary) -> Result<Balances> {
    let fate = open_fate(db, character)?;
    let Some(owned) = viewer.owned(character) else { return Ok(Balances::Table { fate }) };
    let (xp, money) = (balance(db, owned, Account::Xp)?, balance(db, owned, Account::Money)?);
    Ok(match viewer.gm() {
        Some(gm) => Balances::Gm { xp, money, fate, secret_fate: secret_fate(db, gm, character)? },
        None => Balances::Owner { xp, money, fate },
    })
}

/// Which part of a ledger to read, counting from one end.
#[derive(Clone, Copy)]
pub struct Window {
    pub only: Option<Pool>,
    pub skip: usize,
    pub take: usize,
}

impl Window {
    pub const ALL: Self = Self { only: None, skip: 0, take: usize::MAX };
}

/// A merge of four index scans reads one page, however long the ledger is.
macro_rules! select {
    ($order:literal) => {
        concat!(
            "SELECT iif(?8, number, NULL), account, amount, balance,
                    iif(?8 OR NOT as_npc AND (kind <> 'account' OR told = 'table' OR ?9 AND told = 'player'), reason, ''),
                    (SELECT name FROM characters WHERE id = other AND (?8 OR NOT as_npc AND (owner IS NOT NULL OR key = ''))), author, at
             FROM (
                 SELECT id FROM entries WHERE character = ?1 AND account = ?2 UNION ALL
                 SELECT id FROM entries WHERE character = ?1 AND account = ?3 UNION ALL
                 SELECT id FROM entries WHERE character = ?1 AND account = ?4 UNION ALL
                 SELECT id FROM entries WHERE character = ?1 AND account = ?5
                 ORDER BY id ", $order, " LIMIT ?6 OFFSET ?7
             ) page JOIN entries USING (id) JOIN changes ON changes.id = change ORDER BY page.id ", $order
        )
    };
}

/// The entries that this viewer may see, newest first. A reason goes no further than those who were told it.
pub fn entries(db: &Db, viewer: &Viewer, character: &CharacterSummary, window: Window) -> Result<Vec<Entry>> {
    db.all(select!("DESC"), sight(viewer, character, window), read)
}

/// The same, oldest first.
pub fn earliest(
    db: &Db,
    viewer: &Viewer,
    character: &CharacterSummary,
    window: Window,
) -> Result<Vec<Entry>> {
    db.all(select!("ASC"), sight(viewer, character, window), read)
}

/// All of them, oldest first.
pub fn whole<'a>(db: &'a Db, viewer: &'a Viewer, character: CharacterSummary) -> Rows<'a, Entry> {
    Rows::new(move |sink| {
        db.each(select!("ASC"), sight(viewer, &character, Window::ALL), |row| sink(read(row)?))
    })
}

pub fn count_secret_entries(db: &Db, _: Gm, character: &CharacterSummary) -> Result<usize> {
    let sql = "SELECT count(*) FROM entries WHERE character = ? AND account = 'secret_fate'";
    db.value(sql, [character.id]).map(|Count(count)| count)
}

fn sight(viewer: &Viewer, character: &CharacterSummary, window: Window) -> impl Params {
    let owns = viewer.owned(character).is_some();
    let seen =
        [(Pool::Xp, owns), (Pool::Money, owns), (Pool::Fate, true), (Pool::SecretFate, viewer.is_gm())];
    let [xp, money, fate, secret] =
        seen.map(|(pool, seen)| (seen && window.only.is_none_or(|only| only == pool)).then_some(pool));
    (character.id, xp, money, fate, secret, Count(window.take), Count(window.skip), viewer.is_gm(), owns)
}

fn read(row: &Row) -> rusqlite::Result<Entry> {
    let (number, pool, amount, balance, reason, other, by, at) = row.try_into()?;
    Ok(Entry { number, pool, amount, balance, reason, other, by, at })
}

//! The connection, and how our types are stored.

use std::cell::Cell;
use std::sync::{Arc, Mutex};

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::budget::{Budget, Halt, Meter, STRIDE};
use super::quota::Growth;
use super::{Error, Result};
use crate::dice::Style;
use crate::ids::{
    CampaignId, ChangeNumber, ChannelId, CharacterId, InboxItemId, MemberId, MessageId, OutboxId, RequestId,
    RulesId, ServerId,
};
use crate::rules::{FateMode, System};
use crate::time::Time;

/// The database inside one request's transaction. Only this module can run SQL on it.
pub struct Db {
    pub(super) connection: Connection,
    pub(super) scrub: Cell<bool>,
    pub(super) growth: Arc<Mutex<Growth>>,
    pub(super) is_snapshot: Cell<bool>,
    meter: Arc<Meter>,
    halt: Cell<Option<Halt>>,
}

impl Db {
    pub(super) fn new(mut connection: Connection) -> Result<Self> {
        let meter = Arc::new(Meter::unlimited());
        let counter = meter.clone();
        connection.progress_handler(STRIDE.into(), Some(move || counter.count_stride()))?;
        let (scrub, growth, is_snapshot, halt) = Default::default();
        Ok(Self { connection, scrub, growth, is_snapshot, meter, halt })
    }

    /// Does `work`, unless it passes the budget or writes to a snapshot. Then the job must be rolled back.
    pub fn within<T>(&self, budget: Budget, work: impl FnOnce() -> T) -> Result<T, Halt> {
        self.halt.set(None);
        self.meter.set(Some(budget));
        let done = work();
        self.lift_budget();
        self.halt.take().map_or(Ok(done), Err)
    }

    pub(super) fn lift_budget(&self) {
        self.meter.set(None);
    }

    fn halted(&self, halt: Halt) -> Error {
        self.halt.set(self.halt.get().or(Some(halt)));
        Error::Halted
    }

    /// Has the write-ahead log emptied, since it keeps old copies of what this transaction destroys.
    pub(super) fn scrub_after_commit(&self) {
        self.scrub.set(true);
    }

    /// Rises whenever a row is written.
    pub fn writes(&self) -> u64 {
        self.connection.total_changes()
    }

    /// Runs a statement, and returns how many rows it changed.
    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        if self.is_snapshot.get() {
            return Err(self.halted(Halt::Write));
        }
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// Runs an `INSERT`, and returns the new row's id.
    pub(super) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        self.run(sql, params).map(|_| self.connection.last_insert_rowid())
    }

    pub(super) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.only(sql, params, |row| row.get(0))
    }

    pub(super) fn column<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.all(sql, params, |row| row.get(0))
    }

    pub(super) fn one<T>(&self, sql: &str, params: impl Params, read: Reader<T>) -> Result<Option<T>> {
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(self.next(&mut query.query(params)?)?.map(read).transpose()?)
    }

    /// A row that must be there.
    pub(super) fn only<T>(&self, sql: &str, params: impl Params, read: Reader<T>) -> Result<T> {
        Ok(self.one(sql, params, read)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    pub(super) fn all<T>(&self, sql: &str, params: impl Params, read: Reader<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.each(sql, params, |row| Ok(read(row).map(|one| all.push(one))?))?;
        Ok(all)
    }

    pub(super) fn each(
        &self,
        sql: &str,
        params: impl Params,
        mut take: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let mut query = self.connection.prepare_cached(sql)?;
        let mut rows = query.query(params)?;
        while let Some(row) = self.next(&mut rows)? {
            take(row)?;
        }
        Ok(())
    }

    fn next<'r, 's>(&self, rows: &'r mut rusqlite::Rows<'s>) -> Result<Option<&'r Row<'s>>> {
        let row = self.meter.reading(|| rows.next());
        if self.meter.is_spent() {
            return Err(self.halted(Halt::OverBudget));
        }
        Ok(row?.inspect(|row| self.meter.count_row(row)))
    }
}

type Reader<T> = fn(&Row) -> rusqlite::Result<T>;

/// A column of JSON.
#[derive(Clone)]
pub(super) struct Json<T>(pub T);

pub(super) fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    row.get(column).map(|Json(value)| value)
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(Into::into).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        // The parser's own message could quote a secret into the log.
        serde_json::from_str(value.as_str()?).map(Json).map_err(|_| FromSqlError::InvalidType)
    }
}

/// A count or an offset.
pub(super) struct Count(pub usize);

impl ToSql for Count {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(i64::try_from(self.0).unwrap_or(i64::MAX).into())
    }
}

impl FromSql for Count {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let count = value.as_i64()?;
        usize::try_from(count).map(Self).map_err(|_| FromSqlError::OutOfRange(count))
    }
}

/// Stores a type as one of SQLite's own, given the way there and the way back.
macro_rules! stored {
    ($($type:ty),+ => |$this:ident| $to:expr, |$value:ident| $from:expr) => {$(
        impl rusqlite::types::ToSql for $type {
            fn to_sql(&self) -> rusqlite::Result<rusqlite::types::ToSqlOutput<'_>> {
                let $this = self;
                Ok($to.into())
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result($value: rusqlite::types::ValueRef) -> rusqlite::types::FromSqlResult<Self> {
                $from
            }
        }
    )+};
}

/// Stores an enum as its variant's name.
macro_rules! stored_by_name {
    ($($type:ty),+) => {
        $crate::store::db::stored!($($type),+ =>
            |this| <&str>::from(this),
            |value| value.as_str()?.parse().map_err(rusqlite::types::FromSqlError::other)
        );
    };
}

pub(super) use stored;
pub(super) use stored_by_name;

stored!(
    CampaignId, ChangeNumber, ChannelId, CharacterId, OutboxId, MemberId, MessageId, InboxItemId, RequestId,
    RulesId, ServerId => |id| id.0.cast_signed(), |value| Ok(Self(value.as_i64()?.cast_unsigned()))
);
stored!(Time => |time| time.0, |value| value.as_i64().map(Self));
stored!(&'static System => |system| system.id, |value| System::find(value.as_str()?).map_err(FromSqlError::other));
stored_by_name!(FateMode, Style);

//! Opening the database: its lock, its settings and its migrations.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::join;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::db::Count;
use super::{Db, Error, Result, format_1, quota, upkeep, wal};

/// Released migrations never change. A new one goes at the end.
pub(super) fn migrations() -> Vec<M<'static>> {
    vec![
        M::up(include_str!("migrations/001_start.sql")),
        M::up_with_hook(include_str!("migrations/002_audiences.sql"), format_1::upgrade_database),
        M::up(include_str!("migrations/003_storage.sql")),
        M::up_with_hook(include_str!("migrations/004_house_rules.sql"), format_1::rules::upgrade_database),
        M::up_with_hook(include_str!("migrations/005_tracks.sql"), format_1::damage::upgrade_database),
        M::up(include_str!("migrations/006_journal.sql")),
    ]
}

#[derive(Clone, Debug)]
pub enum Location {
    File(PathBuf),
    /// Gone when it is closed.
    Memory,
}

pub(super) struct Opened {
    pub db: Db,
    /// Keeps a second bot off the database for as long as it is held.
    pub lock: Option<File>,
    /// Where more connections can be made, if they can.
    pub shared: Option<PathBuf>,
}

pub(super) fn open(location: &Location) -> Result<Opened> {
    let Location::File(path) = location else {
        let db = prepare(configure(Connection::open_in_memory()?)?, &migrations(), None)?;
        return Ok(Opened { db, lock: None, shared: None });
    };
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
    }
    private().create(true).open(path).map_err(Error::file(path))?;
    // The real path, so that a link to the file can't dodge the lock.
    let lock_path = beside(&path.canonicalize().map_err(Error::file(path))?, "-lock");
    let lock = private().create(true).open(&lock_path).map_err(Error::file(&lock_path))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Error::InUse(path.clone()),
        TryLockError::Error(cause) => Error::file(lock_path)(cause),
    })?;
    let (db, shared) = match prepare(connect(path)?, &migrations(), Some(path)) {
        // Sharing a database takes a file of 32 KiB. A connection that keeps it to itself needs none.
        Err(Error::Disk(cause)) => {
            tracing::warn!(
                "the disk is full ({cause}), so no other program, nor a backup, can read the database until \
                 the bot is restarted"
            );
            let db = connect(path)?;
            db.connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
            (prepare(db, &migrations(), Some(path))?, None)
        }
        prepared => (prepared?, Some(path.clone())),
    };
    Ok(Opened { db, lock: Some(lock), shared })
}

/// A connection to a file that exists.
pub(super) fn connect(path: &Path) -> Result<Db> {
    configure(Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?)
}

/// The settings of every connection. None of them reads the file.
fn configure(connection: Connection) -> Result<Db> {
    connection.busy_timeout(Duration::from_millis(250))?;
    // On macOS only a full sync survives a loss of power.
    connection.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA fullfsync = ON")?;
    connection.set_prepared_statement_cache_capacity(200);
    // Otherwise SQLite compiles a statement again for each value that is bound to its limit, or to a column of
    // a partial index.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Db::new(connection)
}

fn prepare(mut db: Db, migrations: &[M], path: Option<&Path>) -> Result<Db> {
    let version = version(&db, migrations.len())?;
    if let Some(path) = path.filter(|_| (1..migrations.len()).contains(&version)) {
        let stamp = jiff::Timestamp::now().as_second();
        upkeep::copy(&db, &beside(path, &format!(".schema-{version}.{stamp}.bak")))?;
    }
    // Erased text is overwritten, not just unlinked. The log is checkpointed by `wal`, and cut back when it restarts.
    // The cache, of 8 MiB, holds the upper levels of every tree in a database of a few gigabytes.
    db.connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
         PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -8192;",
    )?;
    Migrations::from_slice(migrations).to_latest(&mut db.connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        error => Error::Migration(error.to_string()),
    })?;
    if path.is_some()
        && let Err(error) = make_shrinkable(&db)
    {
        tracing::warn!("the database file won't shrink until a start with more free disk: {error}");
    }
    quota::install(&db)?;
    // A crash may have come between an erasure and its scrub.
    db.scrub_after_commit();
    Ok(db)
}

/// Has the file give back the space of what is deleted. That takes rewriting it, once.
fn make_shrinkable(db: &Db) -> Result<()> {
    if db.value("PRAGMA auto_vacuum", [])? {
        return Ok(());
    }
    // The working copy is as large as the database, so it goes on disk.
    let rewritten =
        db.connection.execute_batch("PRAGMA temp_store = FILE; PRAGMA auto_vacuum = FULL; VACUUM");
    db.connection.execute_batch("PRAGMA temp_store = MEMORY")?;
    wal::empty(db)?;
    Ok(rewritten?)
}

/// The schema's version. Refuses a database that isn't ours to change.
fn version(db: &Db, known: usize) -> Result<usize> {
    let Count(found) = db.value("PRAGMA user_version", [])?;
    let tables: Vec<String> = db.column("SELECT name FROM sqlite_schema WHERE type = 'table'", [])?;
    if found > known {
        return Err(Error::Newer { found, known });
    }
    let ours = tables.is_empty() || (found > 0 && tables.iter().any(|table| table == "campaigns"));
    if ours { Ok(found) } else { Err(Error::Foreign) }
}

/// Opens a database that a running bot may hold, without creating or changing it.
pub(super) fn visit(path: &Path) -> Result<Db> {
    let real = path.canonicalize().map_err(Error::file(path))?;
    // The last connection to close folds the log into the file, unless it is read-only. Where there is no log, though,
    // a read-only one would leave an empty one behind.
    let connection = match ["-wal", "-shm"].map(|suffix| beside(&real, suffix).exists()) {
        [false, _] => Connection::open(path),
        [true, false] => Connection::open(uri(&real, "mode=ro")),
        [true, true] => Connection::open(uri(&real, "mode=ro&readonly_shm=1")),
    };
    let db = Db::new(connection?)?;
    version(&db, migrations().len())?;
    Ok(db)
}

fn uri(path: &Path, query: &str) -> String {
    let escaped = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}"));
    format!("file:{}?{query}", join(escaped, ""))
}

/// Options for a file that only its owner can read.
fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fresh() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/bot.db");
        open(&Location::File(path.clone())).unwrap();
        (folder, path)
    }

    #[cfg(unix)]
    #[test]
    fn only_its_owner_can_read_the_file() {
        use std::os::unix::fs::PermissionsExt;
        let (_folder, path) = fresh();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_statement_is_compiled_once_whatever_is_bound_to_it() {
        let db = open(&Location::Memory).unwrap().db;
        let sql = "SELECT id FROM changes WHERE campaign = 1 LIMIT ?";
        for limit in 1..4 {
            db.column::<i64>(sql, [limit]).unwrap();
        }
        let statement = db.connection.prepare_cached(sql).unwrap();
        assert_eq!(statement.get_status(rusqlite::StatementStatus::RePrepare), 0);
    }

    #[test]
    fn a_newer_database_is_refused_untouched() {
        let (_folder, path) = fresh();
        Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
        let before = std::fs::read(&path).unwrap();
        assert!(matches!(open(&Location::File(path.clone())), Err(Error::Newer { found: 99, .. })));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }

    #[test]
    fn a_migration_is_preceded_by_a_backup() {
        let (_folder, path) = fresh();
        let later = [migrations(), vec![M::up("CREATE TABLE later (id INTEGER) STRICT")]].concat();
        let db = prepare(connect(&path).unwrap(), &later, Some(&path)).unwrap();
        assert_eq!(version(&db, later.len()).unwrap(), later.len());

        let mut files = path.parent().unwrap().read_dir().unwrap().map(|file| file.unwrap().path());
        let backup = files.find(|file| file.extension().is_some_and(|ending| ending == "bak")).unwrap();
        assert_eq!(version(&visit(&backup).unwrap(), later.len()).unwrap(), migrations().len());
    }
}

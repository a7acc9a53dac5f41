//! Databases on disk, fixtures, and files to upload.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use fatekeeper::commands::DiceSource;
use fatekeeper::store::{self, Location};
use rusqlite::Connection;
use tempfile::TempDir;

use super::{SEED, Table};

/// The rules file of a small roll-under game.
pub const LANTERN_ROAD: &str = include_str!("../../fixtures/rules/lantern-road.toml");

/// One of the files that were kept of a format.
pub fn fixture(format: u32, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures", &format!("format-{format}"), name].iter().collect()
}

/// A picture that is wholly transparent.
pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbaImage::new(width, height).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// A database file in a temporary folder. It outlives the tables that open it, as a host's outlives a restart.
pub struct Database(TempDir);

impl Database {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn copy_of(file: &Path) -> Self {
        let database = Self::new();
        fs::copy(file, database.path()).unwrap();
        database
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("table.db")
    }

    pub fn open(&self) -> Table {
        self.open_with(DiceSource::seeded(SEED))
    }

    pub fn open_with(&self, dice: DiceSource) -> Table {
        Table::open(Location::File(self.path()), dice)
    }

    /// A connection beside the bot's own.
    pub fn connect(&self) -> Connection {
        Connection::open(self.path()).unwrap()
    }

    /// `rows` is a table's name, and may go on with a `WHERE` clause.
    pub fn count(&self, rows: &str) -> i64 {
        self.connect().query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
    }

    /// Whether these words, in any case, are anywhere in the bytes of the file or of its write-ahead log.
    pub fn holds(&self, words: &str) -> bool {
        let log = fs::read(self.path().with_extension("db-wal")).unwrap_or_default();
        let bytes = [fs::read(self.path()).unwrap(), log].concat().to_ascii_lowercase();
        String::from_utf8_lossy(&bytes).contains(&words.to_ascii_lowercase())
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!(store::verify(&self.path()).unwrap().problems, [""; 0]);
    }
}

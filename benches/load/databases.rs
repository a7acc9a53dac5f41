//! The two databases: one campaign that the bot itself has played, and 10,000 copies of it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use rusqlite::Connection;
use serenity::futures::future::join_all;
use tempfile::TempDir;

use crate::bot::{Bot, fatekeeper};
use crate::seat::Seat;

pub const CAMPAIGNS: u64 = 10_000;
/// In the first few campaigns, Anya has a long ledger.
pub const LONG: u64 = 5;
const LONG_LEDGER: usize = 10_000;
const NAMES: [&str; 10] = ["Anya", "Bram", "Cass", "Dorn", "Edda", "Finn", "Gale", "Hask", "Ines", "Jory"];
/// Each gives every character four ledger entries and a roll.
const EVENINGS: usize = 12;

/// What each table's copies add their number to.
const IDS: [(&str, &[&str]); 9] = [
    ("campaigns", &["id", "server", "home"]),
    ("channels", &["id", "campaign"]),
    ("members", &["campaign", "member", "active"]),
    ("characters", &["id", "campaign", "owner"]),
    ("changes", &["id", "campaign", "author"]),
    ("entries", &["id", "change", "character"]),
    ("edits", &["change", "character"]),
    ("rolls", &["id", "campaign", "member", "character"]),
    ("macros", &["member"]),
];
/// Counters. Their copies are interleaved, so that a ledger is scattered over the file as years of play leave it.
const COUNTERS: [(&str, &str); 4] =
    [("changes", "id"), ("entries", "id"), ("entries", "change"), ("edits", "change")];

/// Copies to play on. The originals stay in `target/tmp/load` for the next run.
pub struct Databases {
    small: PathBuf,
    pub large: PathBuf,
    scratch: TempDir,
}

impl Databases {
    pub async fn prepare(afresh: bool) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("load");
        let (small, large) = (folder.join("small.db"), folder.join("large.db"));
        if afresh || !large.exists() {
            drop(fs::remove_dir_all(&folder));
            fs::create_dir_all(&folder).unwrap();
            let unfinished = folder.join("unfinished.db");
            play(&small).await;
            multiply(&small, &unfinished).unwrap();
            lengthen(&unfinished).await;
            upkeep(&unfinished, &["verify"]).await;
            upkeep(&unfinished, &["backup", "backup.db"]).await;
            fs::remove_file(folder.join("backup.db")).unwrap();
            fs::rename(unfinished, &large).unwrap();
            println!("The large database has {} MB.", large.metadata().unwrap().len() / 1_000_000);
        }
        let scratch = TempDir::new_in(&folder).unwrap();
        Self { small, large: copy(&large, scratch.path().join("large.db")), scratch }
    }

    /// A copy that nothing has been played on yet.
    pub fn small(&self) -> PathBuf {
        copy(&self.small, self.scratch.path().join(format!("small-{}.db", crate::seat::fresh_id())))
    }
}

/// The campaign of a visit to the large database. Visits go all over it, so few find their pages in SQLite's cache.
pub fn ordinary(visit: u64) -> u64 {
    LONG + visit * 7_919 % (CAMPAIGNS - LONG)
}

fn copy(from: &Path, to: PathBuf) -> PathBuf {
    fs::copy(from, &to).unwrap();
    File::open(&to).unwrap().sync_all().unwrap();
    to
}

/// Makes the small database.
pub async fn play(database: &Path) {
    play_for(database, EVENINGS).await;
}

/// The same in a folder of its own, for a part that has no use for the large one.
pub async fn one_campaign() -> (TempDir, PathBuf) {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let database = folder.path().join("small.db");
    play(&database).await;
    (folder, database)
}

/// Makes a database of [`CAMPAIGNS`] campaigns that have only just begun.
pub async fn many_new(database: &Path) {
    let one = database.with_extension("one.db");
    play_for(&one, 0).await;
    multiply(&one, database).unwrap();
}

async fn play_for(database: &Path, evenings: usize) {
    let bot = Bot::on(database).await;
    let gm = Seat::gm(&bot.discord, 0);
    let players = || (1..).map(|player| Seat::player(&bot.discord, 0, player)).zip(NAMES);
    gm.run("/campaign create name:Hive Tertius system:imperium fate:secret").await;
    for (player, name) in players() {
        player.run(&format!("/character create name:{name} method:quick")).await;
        player.run("/macro save name:sword dice:2d6+3").await;
        player.run("/gear add item:Knife").await;
    }
    for _ in 0..evenings {
        for (player, name) in players() {
            for award in ["xp", "money", "fate award pool:open", "fate award pool:secret"] {
                gm.run(&format!("/gm {award} character:{name} amount:500 reason:Held the gate tell:nobody"))
                    .await;
            }
            player.run("/check stat:WS").await;
        }
    }
    bot.stop().await;
}

fn multiply(small: &Path, large: &Path) -> rusqlite::Result<()> {
    fs::copy(small, large).unwrap();
    let db = Connection::open(large)?;
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -1000000")?;
    db.execute("ATTACH ? AS small", [small.to_str()])?;
    db.execute_batch(&format!(
        "CREATE TEMP TABLE copies AS
         WITH RECURSIVE copies (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM copies LIMIT {CAMPAIGNS}) SELECT n FROM copies"
    ))?;
    let texts =
        |sql: &str| db.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>();

    // Indexes are quicker to build afterwards.
    let extras = "FROM main.sqlite_schema WHERE type IN ('index', 'trigger') AND sql IS NOT NULL";
    let restore = texts(&format!("SELECT sql {extras}"))?.join(";");
    db.execute_batch(&texts(&format!("SELECT 'DROP ' || type || ' main.' || name {extras}"))?.join(";"))?;
    for (table, ids) in IDS {
        let value = |column: String| match column.as_str() {
            name if COUNTERS.contains(&(table, name)) => format!("{name} * {CAMPAIGNS} + n"),
            name if ids.contains(&name) => format!("{name} + n"),
            _ => column,
        };
        let columns = texts(&format!("SELECT name FROM pragma_table_info('{table}')"))?;
        let values = columns.into_iter().map(value).collect::<Vec<_>>().join(", ");
        db.execute_batch(&format!(
            "DELETE FROM main.{table};
             INSERT INTO main.{table} SELECT {values} FROM small.{table} CROSS JOIN copies"
        ))?;
    }
    db.execute_batch(&restore)
}

async fn lengthen(database: &Path) {
    let bot = Bot::on(database).await;
    let awards = async |gm: Seat| {
        for award in ["xp", "money", "fate award"].iter().cycle().take(LONG_LEDGER) {
            gm.run(&format!("/gm {award} character:Anya amount:5 reason:Held the gate tell:nobody")).await;
        }
    };
    join_all((0..LONG).map(|campaign| awards(Seat::gm(&bot.discord, campaign)))).await;
    bot.stop().await;
}

async fn upkeep(database: &Path, arguments: &[&str]) {
    let started = Instant::now();
    assert!(fatekeeper(database).args(arguments).status().await.unwrap().success());
    println!("`{}` took {:.1} s.", arguments[0], started.elapsed().as_secs_f64());
}

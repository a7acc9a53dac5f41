//! Purges, erasures and pruning: what they give back, and what becomes of one that is cut short.

use std::fs;
use std::path::Path;

use fatekeeper::chat::{Input, Message};
use fatekeeper::commands::DiceSource;
use fatekeeper::store::{Location, Store, backup, prune, verify};
use fatekeeper::time::{Clock, Time};
use rusqlite::Connection;

use super::fixture;
use super::meanwhile::{entries, eventually, long, on_disk, stepwise};
use super::{RAT_CATCHER, evening, export, import};
use crate::harness::{Seat, Seen, Table, buttons};

fn ask_to_purge(gm: Seat) -> Seen {
    gm.press(gm.run("/campaign delete").message(), "Delete").done();
    gm.run("/campaign purge")
}

pub fn purge(gm: Seat) -> Seen {
    gm.press(ask_to_purge(gm).message(), "Destroy").done()
}

fn first_button(message: &Message) -> Input {
    Input::Control { id: buttons(message).next().unwrap().id.clone(), values: Vec::new() }
}

fn count(database: &Path, rows: &str) -> i64 {
    Connection::open(database)
        .unwrap()
        .query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0))
        .unwrap()
}

fn reopen(database: &Path) -> Table {
    Table::open(Location::File(database.into()), DiceSource::seeded(7))
}

#[test]
fn a_purge_gives_the_space_back_even_in_a_database_of_the_first_release() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("table.db");
    fs::copy(fixture(1, "table.sqlite"), &database).unwrap();
    let size = || database.metadata().unwrap().len();
    let table = reopen(&database);
    let (gm, before) = (table.seat("other_gm").in_server(30), size());
    import(gm, &long(20, 1_000, &"long ".repeat(40))).done();
    eventually("the file grows", || size() > before + (2 << 20));
    purge(gm);
    eventually("the file shrinks", || size() < before + (100 << 10));
}

#[test]
fn a_backup_taken_during_a_purge_is_sound_and_finishes_it() {
    let (folder, database, table) = on_disk();
    let (gm, copy) = (table.seat("gm"), folder.path().join("copy.db"));
    import(gm, &long(20_000, 1, "")).done();
    let (all, destroy) = (entries(&database), first_button(ask_to_purge(gm).message()));
    let gone = stepwise(&table, gm, destroy, || {
        if !copy.exists() && entries(&database) < all {
            backup(&database, &copy).unwrap();
            assert_eq!(verify(&database).unwrap().problems, [""; 0]);
        }
    });
    gone.says("gone for good");
    assert_eq!(verify(&copy).unwrap().problems, [""; 0]);
    let _restored = reopen(&copy);
    eventually("the purge is finished", || count(&copy, "campaigns") == 0);
}

#[test]
fn a_purge_or_an_erasure_that_fails_part_way_says_so_and_is_finished_after_a_restart() {
    let (_folder, database, table) = on_disk();
    evening(&table);
    let [gm, ann] = table.seats(["gm", "ann"]);
    import(gm.in_server(21), &export(gm)).done();
    let run = |sql| Connection::open(&database).unwrap().execute_batch(sql).unwrap();
    run("CREATE TRIGGER fault BEFORE DELETE ON rolls BEGIN SELECT RAISE(ABORT, 'a fault'); END");
    let old_button = gm.in_server(21).run("/campaign delete");
    purge(gm.in_server(21)).says("gone for good").says("left some of its data");
    gm.in_server(21).press(old_button.message(), "Delete").refused("isn't here");
    ann.press(ann.run("/mydata erase").message(), "Erase").done().says("part way");
    table.close();

    run("DROP TRIGGER fault");
    let table = reopen(&database);
    eventually("both are finished", || {
        count(&database, "campaigns") == 1 && count(&database, "erasures") == 0
    });
    let file = export(table.seat("gm")).to_string();
    assert_eq!((file.matches("Anya").count(), file.matches("erased their data").count()), (0, 1));
}

#[test]
fn erased_text_leaves_the_log_once_a_reader_lets_go() {
    let (folder, database, table) = on_disk();
    evening(&table);
    let ann = table.seat("ann");
    let holds_it =
        |file| fs::read(folder.path().join(file)).unwrap().windows(11).any(|text| text == b"Lucky tooth");
    let reader = Connection::open(&database).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM characters").unwrap();
    ann.press(ann.run("/mydata erase").message(), "Erase").says("Your data is erased");
    assert!(holds_it("table.db-wal") || holds_it("table.db"));
    reader.execute_batch("COMMIT").unwrap();
    eventually("it is overwritten", || !holds_it("table.db-wal") && !holds_it("table.db"));
}

#[test]
fn pruning_takes_what_is_stale_and_nothing_of_the_record() {
    let (_folder, database, table) = on_disk();
    evening(&table);
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/initiative start").done();
    gm.run("/gm session").done();
    gm.upload("campaign rules", "file", RAT_CATCHER.replace("Rope", "Sword")).done();
    table.closed_dms.borrow_mut().insert(ann.id());
    gm.run("/gm xp character:Anya amount:1").done();
    ann.in_server(21).run("/initiative start").done();
    for _ in 0..205 {
        ann.in_dm().run("/roll dice:d6 visibility:me").done();
    }
    let record = export(gm);
    table.close();

    let left_at = |now: Time| {
        let (store, ()) = Store::open(&Location::File(database.clone()), |_| Ok(())).unwrap();
        prune(&store, now).unwrap();
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(store.close());
        ["rolls WHERE campaign IS NULL", "panels", "outbox", "rules WHERE NOT adopted"]
            .map(|rows| count(&database, rows))
    };
    // The table's clock is not the machine's.
    let (machine, table) = (Clock::system().now(), Time(1_800_000_000));
    assert_eq!(left_at(machine.min(table).plus_days(89)), [200, 5, 1, 1]);
    // The campaign's fight stays, and how its two characters were rolled.
    assert_eq!(left_at(machine.max(table).plus_days(92)), [0, 3, 0, 0]);
    assert_eq!(export(reopen(&database).seat("gm")), record);
}

#[test]
fn a_long_read_is_answered_and_a_change_that_would_hold_everyone_up_is_refused() {
    let (_folder, database, table) = on_disk();
    evening(&table);
    let [gm, ann] = table.seats(["gm", "ann"]);
    let many = "WITH RECURSIVE many (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM many LIMIT 30000)
                INSERT INTO rolls SELECT 1000000 + n, campaign, NULL, 103, NULL, 'me', 0, at + 999999, luck, recipe, '', '', 0, NULL, NULL
                FROM many, (SELECT * FROM rolls LIMIT 1);
                UPDATE characters SET profile = json_object('background', hex(zeroblob(7 << 20))) WHERE name = 'Boris'";
    Connection::open(&database).unwrap().execute_batch(many).unwrap();
    gm.run("/history hidden:true").says("Boris");
    gm.run("/gm fate roll character:party").refused("more work than one command may do");
    ann.run("/roll dice:d6").done();
}

//! Purges, erasures and pruning: what they give back, and what becomes of one that is cut short.

use fatekeeper::chat::{Input, Message};
use fatekeeper::store::{Location, Store, backup, prune};
use fatekeeper::time::{Clock, Time};

use super::meanwhile::{eventually, long, stepwise};
use super::{RAT_CATCHER, export, import, plain_evening};
use crate::harness::{Database, FIRST_EVENING, Seat, Seen, buttons, fixture, scaled};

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

#[test]
fn a_purge_gives_the_space_back_even_in_a_database_of_the_first_release() {
    let database = Database::copy_of(&fixture(1, "table.sqlite"));
    let size = || database.path().metadata().unwrap().len();
    let table = database.open();
    let (gm, before) = (table.seat("other_gm").in_server(30), size());
    import(gm, &long(20, 1_000, &"long ".repeat(40))).done();
    eventually("the file grows", || size() > before + (2 << 20));
    purge(gm);
    eventually("the file shrinks", || size() < before + (100 << 10));
}

#[test]
fn a_backup_taken_during_a_purge_is_sound_and_finishes_it() {
    let database = Database::new();
    let table = database.open();
    let (gm, copy) = (table.seat("gm"), Database::new());
    import(gm, &long(scaled(5_000, 20_000), 1, "")).done();
    let (all, destroy) = (database.count("entries"), first_button(ask_to_purge(gm).message()));
    let gone = stepwise(&table, gm, destroy, || {
        if !copy.path().exists() && database.count("entries") < all {
            backup(&database.path(), &copy.path()).unwrap();
            database.assert_sound();
        }
    });
    gone.says("gone for good");
    copy.assert_sound();
    let _restored = copy.open();
    eventually("the purge is finished", || copy.count("campaigns") == 0);
}

#[test]
fn a_purge_or_an_erasure_that_fails_part_way_says_so_and_is_finished_after_a_restart() {
    let database = Database::new();
    let table = database.open();
    plain_evening(&table);
    let [gm, ann] = table.seats(["gm", "ann"]);
    import(gm.in_server(21), &export(gm)).done();
    let run = |sql| database.connect().execute_batch(sql).unwrap();
    run("CREATE TRIGGER fault BEFORE DELETE ON rolls BEGIN SELECT RAISE(ABORT, 'a fault'); END");
    let old_button = gm.in_server(21).run("/campaign delete");
    purge(gm.in_server(21)).says("gone for good").says("left some of its data");
    gm.in_server(21).press(old_button.message(), "Delete").refused("isn't here");
    ann.erase().says("part way");
    table.close();

    run("DROP TRIGGER fault");
    let table = database.open();
    eventually("both are finished", || database.count("campaigns") == 1 && database.count("erasures") == 0);
    let file = export(table.seat("gm")).to_string();
    assert_eq!((file.matches("Anya").count(), file.matches("erased their data").count()), (0, 1));
}

#[test]
fn erased_text_leaves_the_log_once_a_reader_lets_go() {
    let database = Database::new();
    let table = database.open();
    plain_evening(&table);
    let ann = table.seat("ann");

    let reader = database.connect();
    reader.execute_batch("BEGIN; SELECT count(*) FROM characters").unwrap();
    ann.erase().says("Your data is erased");
    assert!(database.holds("Lucky tooth"));
    reader.execute_batch("COMMIT").unwrap();
    eventually("it is overwritten", || !database.holds("Lucky tooth"));
}

#[test]
fn pruning_takes_what_is_stale_and_nothing_of_the_record() {
    let database = Database::new();
    let table = database.open();
    plain_evening(&table);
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
        let (store, ()) = Store::open(&Location::File(database.path()), |_| Ok(())).unwrap();
        prune(&store, now).unwrap();
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(store.close());
        ["rolls WHERE campaign IS NULL", "panels", "outbox", "rules WHERE NOT adopted"]
            .map(|rows| database.count(rows))
    };
    // Some rows are dated by the table's clock and some by the machine's, so the bounds allow for both.
    let (machine, table) = (Clock::system().now(), FIRST_EVENING);
    assert_eq!(left_at(machine.min(table).plus_days(89)), [200, 5, 1, 1]);
    // Three panels stay: the campaign's fight, and the record of how each of its two characters was rolled.
    assert_eq!(left_at(machine.max(table).plus_days(92)), [0, 3, 0, 0]);
    assert_eq!(export(database.open().seat("gm")), record);

    let day = (24 * 60 * 60 * 1000_i64) << 22;
    database.connect().execute("INSERT INTO handled VALUES (?), (?)", [day, 2 * day]).unwrap();
    left_at(table);
    assert_eq!(database.count("handled"), 2, "a request is remembered for a day");
}

#[test]
fn a_long_read_is_answered_and_a_change_that_would_hold_everyone_up_is_refused() {
    let database = Database::new();
    let table = database.open();
    plain_evening(&table);
    let [gm, ann] = table.seats(["gm", "ann"]);
    let many = "WITH RECURSIVE many (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM many LIMIT 30000)
                INSERT INTO rolls SELECT 1000000 + n, campaign, NULL, 103, NULL, 'me', 0, at + 999999, luck, recipe, '', '', 0, NULL, NULL
                FROM many, (SELECT * FROM rolls LIMIT 1);
                UPDATE characters SET profile = json_object('background', hex(zeroblob(7 << 20))) WHERE name = 'Boris'";
    database.connect().execute_batch(many).unwrap();
    gm.run("/history hidden:true").says("Boris");
    gm.run("/gm fate roll character:party").refused("more work than one command may do");
    ann.run("/roll dice:d6").done();
}

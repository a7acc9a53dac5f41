//! Large campaigns, which move in many steps, and what other members do between those steps.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::task::{Context, Poll, Waker};

use fatekeeper::chat::{Arg, Input, Upload};
use fatekeeper::commands::DiceSource;
use fatekeeper::store::{Location, verify};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{export, import, import_as, sample};
use crate::harness::{Seat, Seen, Table};

/// The sample with `changes` more awards to Anya, each of `entries` points.
pub fn long(changes: usize, entries: usize, reason: &str) -> Value {
    let mut file = sample();
    file["characters"][0]["balances"] = json!(null);
    let entries = vec![json!({ "character": 1, "account": "xp", "amount": 1, "reason": reason }); entries];
    let at = file["created_at"].clone();
    let award = |number| json!({ "number": number, "kind": "account", "author": 101, "at": at, "told": "nobody", "entries": entries });
    file["changes"].as_array_mut().unwrap().extend((11..11 + changes).map(award));
    file
}

/// Takes a request on one step at a time, with a call of `between` after each, until it is answered.
pub fn stepwise(table: &Table, seat: Seat, input: Input, mut between: impl FnMut()) -> Seen {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let mut work = std::pin::pin!(table.app.handle(seat.request(input)));
    loop {
        let poll = {
            let _within = runtime.enter();
            work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        };
        match poll {
            Poll::Ready(response) => return Seen { response, follow_up: None },
            Poll::Pending => between(),
        }
    }
}

pub fn on_disk() -> (TempDir, PathBuf, Table) {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("table.db");
    let table = Table::open(Location::File(database.clone()), DiceSource::seeded(7));
    (folder, database, table)
}

fn upload(file: &Value) -> Input {
    let file = Arg::File(Upload { name: "upload".into(), bytes: file.to_string().into() });
    Input::Command { path: "campaign import".into(), args: vec![("file".into(), file)] }
}

/// Waits for what the bot does in the background.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    assert!(
        (0..12_000).any(|_| {
            pause();
            is_so()
        }),
        "{what}: it never happened"
    );
}

fn export_command() -> Input {
    Input::Command { path: "campaign export".into(), args: Vec::new() }
}

pub fn entries(database: &Path) -> i64 {
    rusqlite::Connection::open(database)
        .unwrap()
        .query_row("SELECT count(*) FROM entries", [], |row| row.get(0))
        .unwrap()
}

#[test]
fn an_export_made_during_play_is_the_campaign_at_one_moment() {
    let (_folder, _, table) = on_disk();
    let [gm, ann] = table.seats(["gm", "ann"]);
    import(gm, &long(3_000, 1, "")).done();
    let (mut turns, mut hidden) = (0, ann.run("/roll dice:d6 visibility:gm"));
    let file = stepwise(&table, gm, export_command(), || {
        if turns < 40 {
            gm.run(&format!("/gm set character:Anya field:WS value:{}", turns + 1)).done();
            gm.run("/gm npc").done();
            ann.press(hidden.message(), "Reveal").done();
            hidden = ann.run("/roll dice:d6 visibility:gm");
            turns += 1;
        }
    });
    let file: Value = serde_json::from_slice(file.file()).unwrap();
    let changes = file["changes"].as_array().unwrap();
    let last_edit =
        changes.iter().rfind(|change| change["edits"][0]["part"] == "sheet.characteristics").unwrap();
    assert_eq!(last_edit["edits"][0]["after"], file["characters"][0]["sheet"]["characteristics"]);

    import(gm.in_server(21), &file).done();
    assert_eq!(export(gm.in_server(21)), file);
    gm.in_server(21).run(&format!("/gm undo entry:{}", last_edit["number"])).done();
}

#[test]
fn a_small_export_overtakes_large_ones() {
    let (_folder, _, table) = on_disk();
    import(table.seat("gm"), &long(20, 1_000, &"long ".repeat(35))).done();
    import(table.seat("bob").in_server(21), &sample()).done();
    let finished = std::cell::RefCell::new(Vec::new());
    let crowd =
        [("large", table.seat("gm")); 8].into_iter().chain([("small", table.seat("bob").in_server(21))]);
    let exports = crowd.map(async |(size, seat)| {
        let response = table.app.handle(seat.request(export_command())).await;
        assert!(!Seen { response, follow_up: None }.file().is_empty());
        finished.borrow_mut().push(size);
    });
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(serenity::futures::future::join_all(exports));
    // Served in turn, it would finish after at least seven.
    assert!(finished.borrow()[..6].contains(&"small"), "{finished:?}");
}

#[test]
fn a_gm_who_is_removed_part_way_gets_no_file() {
    let table = Table::new();
    let [gm, other] = table.seats(["gm", "other_gm"]);
    import(gm, &long(5_000, 1, "")).done();
    gm.appoint("other_gm");
    let mut removal = Some(|| gm.run("/campaign remove-gm member:@other_gm").done());
    let seen = stepwise(&table, other, export_command(), || drop(removal.take().map(|remove| remove())));
    assert!(seen.refused("Only a GM").message().file.is_none());
}

#[test]
fn an_import_is_unseen_until_it_is_whole_and_leaves_nothing_if_it_fails() {
    let (_folder, database, table) = on_disk();
    let [gm, bob] = table.seats(["gm", "bob"]);
    let mut taken = false;
    let seen = stepwise(&table, gm, upload(&long(5_000, 1, "")), || {
        if !taken && entries(&database) > 500 {
            gm.run("/campaign export").refused("not a GM of any campaign");
            bob.run("/sheet").refused("no campaign in this channel");
            taken = bob.run("/campaign create name:Hive Tertius system:aif").response.changed;
        }
    });
    seen.refused("That channel belongs to Hive Tertius");
    let found = verify(&database).unwrap();
    assert_eq!((found.problems.len(), found.campaigns, found.characters, found.entries), (0, 1, 0, 0));
    eventually("its rows are cleared away", || entries(&database) == 0);
}

#[test]
fn a_campaign_too_large_for_plain_json_travels_gzipped() {
    let table = Table::new();
    let gm = table.seat("gm");
    let file = long(25, 1_400, &"long ".repeat(40));
    import(gm, &file).done();
    let packed = gm.run("/campaign export").says("hive-tertius.json.gz");
    let mut json = String::new();
    flate2::read::GzDecoder::new(packed.file()).read_to_string(&mut json).unwrap();
    assert!(serde_json::from_str::<Value>(&json).unwrap()["changes"] == file["changes"]);
}

#[test]
fn a_character_with_a_ledger_too_long_for_plain_json_imports() {
    let table = Table::new();
    let gm = table.seat("gm");
    import(gm, &long(25, 1_400, &"long ".repeat(40))).done();
    let packed = gm.run("/character export character:Anya").says("anya.json.gz");
    import_as(gm, "character import", packed.file(), "Twin").done();
    assert_eq!(gm.balance("Twin", "xp"), 35_100);
}

#[test]
fn a_campaign_too_large_to_send_goes_without_its_portraits_and_says_so() {
    let (_folder, database, table) = on_disk();
    let gm = table.seat("gm");
    import(gm, &sample()).done();
    let whole = export(gm);
    let noise = "UPDATE portraits SET jpeg = randomblob(11 << 20)";
    rusqlite::Connection::open(database).unwrap().execute(noise, []).unwrap();
    let sent = gm.run("/campaign export").says("**without pictures**");
    let sent: Value = serde_json::from_slice(sent.file()).unwrap();
    assert_eq!(sent["characters"][0].get("portrait"), None);
    assert_eq!([&sent["changes"], &sent["rolls"]], [&whole["changes"], &whole["rolls"]]);
}

//! Large campaigns, which move in many steps, and what other members do between those steps.

use std::io::Read;
use std::task::{Context, Poll, Waker};

use fatekeeper::chat::Input;
use fatekeeper::store::verify;
use serde_json::{Value, json};

use super::{export, import, import_as, plain_sample};
use crate::harness::{Database, Seat, Seen, Table, command, file_arg, parse};

/// The sample with `changes` more awards to Anya, each of `entries` points.
pub fn long(changes: usize, entries: usize, reason: &str) -> Value {
    let mut file = plain_sample();
    file["characters"][0]["balances"] = json!(null);
    let entries = vec![json!({ "character": 1, "account": "xp", "amount": 1, "reason": reason }); entries];
    let at = file["created_at"].clone();
    let award = |number| json!({ "number": number, "kind": "account", "author": 101, "at": at, "told": "nobody", "entries": entries });
    file["changes"].as_array_mut().unwrap().extend((11..11 + changes).map(award));
    file
}

/// Polls a request until it is answered, and calls `between` each time that it is not.
pub fn stepwise(table: &Table, seat: Seat, input: Input, mut between: impl FnMut()) -> Seen {
    let mut work = std::pin::pin!(table.app.handle(seat.request(input)));
    loop {
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(response) => return Seen { response, follow_up: None },
            Poll::Pending => between(),
        }
    }
}

fn upload(file: &Value) -> Input {
    command("campaign import", [("file", file_arg(file.to_string()))])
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

#[test]
fn an_export_made_during_play_is_the_campaign_at_one_moment() {
    let database = Database::new();
    let table = database.open();
    let [gm, ann] = table.seats(["gm", "ann"]);
    import(gm, &long(3_000, 1, "")).done();
    let (mut turns, mut hidden) = (0, ann.run("/roll dice:d6 visibility:gm"));
    let file = stepwise(&table, gm, parse("/campaign export"), || {
        if turns < 40 {
            gm.run(&format!("/gm set character:Anya field:WS value:{}", turns + 1)).done();
            gm.run("/gm npc").done();
            ann.press(hidden.message(), "Reveal").done();
            hidden = ann.run("/roll dice:d6 visibility:gm");
            turns += 1;
        }
    });
    let file = file.json();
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
    let database = Database::new();
    let table = database.open();
    import(table.seat("gm"), &long(20, 1_000, &"long ".repeat(35))).done();
    import(table.seat("bob").in_server(21), &plain_sample()).done();
    let finished = std::cell::RefCell::new(Vec::new());
    let crowd =
        [("large", table.seat("gm")); 8].into_iter().chain([("small", table.seat("bob").in_server(21))]);
    let exports = crowd.map(async |(size, seat)| {
        let response = table.app.handle(seat.request(parse("/campaign export"))).await;
        assert!(!Seen { response, follow_up: None }.file().is_empty());
        finished.borrow_mut().push(size);
    });
    table.block_on(serenity::futures::future::join_all(exports));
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
    let seen =
        stepwise(&table, other, parse("/campaign export"), || drop(removal.take().map(|remove| remove())));
    assert!(seen.refused("Only a GM").message().file.is_none());
}

#[test]
fn an_import_is_unseen_until_it_is_whole_and_leaves_nothing_if_it_fails() {
    let database = Database::new();
    let table = database.open();
    let [gm, bob] = table.seats(["gm", "bob"]);
    let mut taken = false;
    let seen = stepwise(&table, gm, upload(&long(5_000, 1, "")), || {
        if !taken && database.count("entries") > 500 {
            gm.run("/campaign export").refused("not a GM of any campaign");
            bob.run("/sheet").refused("no campaign in this channel");
            taken = bob.run("/campaign create name:Hive Tertius system:aif").response.changed;
        }
    });
    seen.refused("That channel belongs to Hive Tertius");
    let found = verify(&database.path()).unwrap();
    assert_eq!((found.problems.len(), found.campaigns, found.characters, found.entries), (0, 1, 0, 0));
    eventually("its rows are cleared away", || database.count("entries") == 0);
}

#[test]
fn a_campaign_or_a_character_too_large_for_plain_json_travels_gzipped() {
    let table = Table::new();
    let gm = table.seat("gm");
    let file = long(25, 1_400, &"long ".repeat(40));
    import(gm, &file).done();
    let packed = gm.run("/campaign export").says("hive-tertius.json.gz");
    let mut json = String::new();
    flate2::read::GzDecoder::new(packed.file()).read_to_string(&mut json).unwrap();
    assert!(serde_json::from_str::<Value>(&json).unwrap()["changes"] == file["changes"]);

    let packed = gm.run("/character export character:Anya").says("anya.json.gz");
    import_as(gm, "character import", packed.file(), "Twin").done();
    assert_eq!(gm.balance("Twin", "xp"), 35_100);
}

#[test]
fn a_campaign_too_large_to_send_goes_without_its_portraits_and_says_so() {
    let database = Database::new();
    let table = database.open();
    let gm = table.seat("gm");
    import(gm, &plain_sample()).done();
    let whole = export(gm);
    let noise = "UPDATE portraits SET jpeg = randomblob(11 << 20)";
    database.connect().execute(noise, []).unwrap();
    let sent = gm.run("/campaign export").says("**without pictures**");
    let sent = sent.json();
    assert_eq!(sent["characters"][0].get("portrait"), None);
    assert_eq!([&sent["changes"], &sent["rolls"]], [&whole["changes"], &whole["rolls"]]);
}

//! What the first release stored is as safe as what is stored today, in its database and in its files.

use std::path::Path;

use fatekeeper::commands::DiceSource;
use fatekeeper::store::{Location, verify};
use serde_json::{Value, json};

use crate::harness::{Seat, Table};

/// In the first release's Imperium campaign, change 3 made the NPC Guard and change 10 paid Anya.
fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)).unwrap()
}

const CHECK: [&str; 2] = ["WS: Success by 766", "WS 777, rolled d100 (11)\n✅ **Success by 766**"];

/// There, Guard has since been given to Dan, and two names differ only by an invisible letter.
fn is_safe(table: &Table) {
    let [gm, ann, dan] = table.seats(["gm", "ann", "dan"]);
    ann.run("/ledger").says("+5 sestertii").omits("Picked a pocket");
    dan.run("/ledger character:Guard").says("sestertii").omits("Starting money");
    gm.run("/ledger character:Guard").says("Starting money");
    assert_eq!(ann.complete("sheet", &[("character", "anya")]), ["Anya", "An\u{200B}ya 2"]);
}

#[test]
fn in_a_database() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.db");
    std::fs::write(&path, fixture("table.sqlite")).unwrap();
    let played = "
        CREATE TEMP VIEW ours AS SELECT characters.id, characters.name, campaign FROM characters
            JOIN campaigns ON campaigns.id = campaign WHERE system = 'imperium';
        CREATE TEMP VIEW tenth AS SELECT id FROM changes WHERE number = 10 AND campaign IN (SELECT campaign FROM ours);
        UPDATE changes SET told = 'nobody' WHERE id IN tenth;
        UPDATE entries SET reason = 'Picked a pocket' WHERE change IN tenth;
        INSERT INTO edits SELECT tenth.id, ours.id, 'owner', 'null', '105' FROM tenth, ours WHERE name = 'Guard';
        UPDATE characters SET owner = 105 WHERE id IN (SELECT id FROM ours WHERE name = 'Guard');
        UPDATE characters SET name = 'An' || char(8203) || 'ya', key = 'an' || char(8203) || 'ya'
            WHERE id IN (SELECT id FROM ours WHERE name = 'Boris');";
    rusqlite::Connection::open(&path).unwrap().execute_batch(played).unwrap();
    let table = Table::open(Location::File(path.clone()), DiceSource::seeded(7));
    is_safe(&table);
    table.close();
    assert_eq!(verify(&path).unwrap().problems, [""; 0]);
}

fn import(gm: Seat, play: impl FnOnce(&mut Value)) {
    let mut file: Value = serde_json::from_slice(&fixture("campaign-imperium.json")).unwrap();
    play(&mut file);
    gm.attach("campaign import", "", file.to_string().as_bytes()).done();
}

#[test]
fn in_a_file() {
    let table = Table::new();
    import(table.seat("gm"), |file| {
        file["changes"][9]["told"] = json!("nobody");
        file["changes"][9]["entries"][0]["reason"] = json!("Picked a pocket");
        file["changes"][9]["edits"] =
            json!([{ "character": 3, "part": "owner", "before": null, "after": 105 }]);
        file["characters"][2]["owner"] = json!(105);
        file["characters"][1]["name"] = json!("An\u{200B}ya");
    });
    is_safe(&table);
}

#[test]
fn a_hidden_check_by_an_npc_is_revealed_without_its_figures() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.db");
    std::fs::write(&path, fixture("table.sqlite")).unwrap();
    let sql = "UPDATE rolls SET summary = ?, text = ?, character = (
                   SELECT id FROM characters WHERE name = 'Guard' AND characters.campaign = rolls.campaign)
               WHERE visibility = 'blind' AND campaign = (SELECT id FROM campaigns WHERE system = 'imperium')";
    assert_eq!(rusqlite::Connection::open(&path).unwrap().execute(sql, CHECK).unwrap(), 1);
    let (kept, moved) = (Table::open(Location::File(path), DiceSource::seeded(7)), Table::new());
    import(moved.seat("gm"), |file| {
        let roll = &mut file["rolls"][1];
        (roll["character"], roll["summary"], roll["text"]) = (json!(3), json!(CHECK[0]), json!(CHECK[1]));
    });
    for table in [kept, moved] {
        let gm = table.seat("gm");
        let roll = gm.press(gm.run("/gm inbox").message(), "Hidden roll").says("777");
        let posted = gm.press(roll.message(), "Reveal").posted().unwrap().text.clone();
        assert!(posted.starts_with("**Guard** · roll 2\nWS: ✅ Wins\n"), "{posted}");
    }
}

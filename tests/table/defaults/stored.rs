//! What the first release stored is as safe as what is stored today, in its database and in its files.
//!
//! In that release's Imperium campaign, change 3 made the NPC Guard and change 10 paid Anya. These tests edit it to
//! hold more of what that release could store.

use serde_json::{Value, json};

use crate::harness::{Database, Seat, Table, fixture};

/// The summary and the text of a check by an NPC, with its figures.
const CHECK: [&str; 2] = ["WS: Success by 766", "WS 777, rolled d100 (11)\n✅ **Success by 766**"];

/// The reason for Anya's pay was told to nobody, Guard has since been given to Dan, and two names differ only by an
/// invisible letter.
fn assert_safe(table: &Table) {
    let [gm, ann, dan] = table.seats(["gm", "ann", "dan"]);
    ann.run("/ledger").says("+5 sestertii").omits("Picked a pocket");
    dan.run("/ledger character:Guard").says("sestertii").omits("Starting money");
    gm.run("/ledger character:Guard").says("Starting money");
    assert_eq!(ann.complete("sheet", &[("character", "anya")]), ["Anya", "An\u{200B}ya 2"]);
}

#[test]
fn an_old_database_keeps_its_secrets_and_tells_its_names_apart() {
    let database = Database::copy_of(&fixture(1, "table.sqlite"));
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
    database.connect().execute_batch(played).unwrap();
    let table = database.open();
    assert_safe(&table);
    table.close();
    database.assert_sound();
}

fn import(gm: Seat, play: impl FnOnce(&mut Value)) {
    let mut file: Value =
        serde_json::from_slice(&std::fs::read(fixture(1, "campaign-imperium.json")).unwrap()).unwrap();
    play(&mut file);
    gm.upload("campaign import", "file", file.to_string()).done();
}

#[test]
fn an_old_file_keeps_its_secrets_and_tells_its_names_apart() {
    let table = Table::new();
    import(table.seat("gm"), |file| {
        file["changes"][9]["told"] = json!("nobody");
        file["changes"][9]["entries"][0]["reason"] = json!("Picked a pocket");
        file["changes"][9]["edits"] =
            json!([{ "character": 3, "part": "owner", "before": null, "after": 105 }]);
        file["characters"][2]["owner"] = json!(105);
        file["characters"][1]["name"] = json!("An\u{200B}ya");
    });
    assert_safe(&table);
}

#[test]
fn a_hidden_check_by_an_npc_is_revealed_without_its_figures() {
    let database = Database::copy_of(&fixture(1, "table.sqlite"));
    let sql = "UPDATE rolls SET summary = ?, text = ?, character = (
                   SELECT id FROM characters WHERE name = 'Guard' AND characters.campaign = rolls.campaign)
               WHERE visibility = 'blind' AND campaign = (SELECT id FROM campaigns WHERE system = 'imperium')";
    assert_eq!(database.connect().execute(sql, CHECK).unwrap(), 1);
    let (kept, moved) = (database.open(), Table::new());
    import(moved.seat("gm"), |file| {
        let roll = &mut file["rolls"][1];
        (roll["character"], roll["summary"], roll["text"]) = (json!(3), json!(CHECK[0]), json!(CHECK[1]));
    });
    for table in [kept, moved] {
        let gm = table.seat("gm");
        let roll = gm.inbox_item("Hidden roll").says("777");
        let posted = gm.press(roll.message(), "Reveal").posted().unwrap().text.clone();
        assert!(posted.starts_with("**Guard** · roll 2\nWS: ✅ Wins\n"), "{posted}");
    }
}

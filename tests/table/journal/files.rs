//! The journal in exports and in an erasure.

use serde_json::{Value, json};

use super::notes::hand_out_a_map;
use super::recap::play;
use crate::fights::scene::imperium;
use crate::harness::{Database, Seat};

#[test]
fn a_campaigns_file_carries_all_but_notes_to_oneself() {
    let table = imperium("open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    play(&table);
    let map = hand_out_a_map(gm, Some("Anya")).file().to_vec();
    bob.run("/note add text:I took the key seen_by:gm");
    let exported = gm.run("/campaign export").json();
    assert!(!exported.to_string().contains("trust"));
    gm.in_channel(50).upload("campaign import", "file", exported.to_string().as_bytes()).done();

    let stories = |seat: Seat| {
        ["/recap session:1", "/recap session:2", "/note find words:key"].map(|line| seat.run(line).text())
    };
    assert_eq!(stories(bob.in_channel(50)), stories(bob));
    let ann = ann.in_channel(50);
    assert_eq!(ann.press(ann.run("/note list").omits("trust").omits("key").message(), "A map").file(), map);
    assert_eq!(gm.in_channel(50).run("/campaign export").json()["journal"], exported["journal"]);
}

#[test]
fn a_forged_journal_is_refused() {
    let table = imperium("open");
    play(&table);
    let gm = table.seat("gm");
    let exported = gm.run("/campaign export").json();
    let forgeries = [
        ("/journal/0/matter/note/seen_by", json!("me"), "never exported"),
        ("/journal/0/matter/note/kind", json!("note"), "has an author"),
        ("/journal/0/matter/note/text", json!("x".repeat(4_001)), "longer than the limit"),
        ("/journal/1/matter/fight/fallen", json!([999]), "doesn't hold it"),
        ("/journal/1/matter/fight/foes/0/count", json!(u64::MAX), "combatants"),
        ("/journal/1/after", json!(0), "no lower"),
        ("/journal/2/after", json!(9_999), "change's number"),
    ];
    for (path, value, cause) in forgeries {
        let mut forged = exported.clone();
        *forged.pointer_mut(path).unwrap() = value;
        gm.in_channel(50)
            .upload("campaign import", "file", forged.to_string().as_bytes())
            .says("⚠️")
            .says(cause);
    }
}

#[test]
fn a_member_takes_their_notes_away_and_erases_them_from_the_file() {
    let database = Database::new();
    let table = database.open();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/campaign create name:Hive system:imperium");
    ann.run("/character create name:Anya method:quick");
    gm.run("/gm handout text:You are the heir to:Anya");
    gm.run("/note add text:She is not seen_by:gm");
    ann.run("/note add text:Zqxwombat seen_by:me");
    ann.run("/note add text:Zqxbadger");
    bob.run("/note add text:Bob was here");
    ann.run("/notifications pings:off");
    let own = ann.run("/mydata export").json();
    assert_eq!(
        [&own["notes"][0]["text"], &own["notes"][1]["text"], &own["notes"][2]],
        [&json!("Zqxwombat"), &json!("Zqxbadger"), &Value::Null]
    );
    assert_eq!(own["campaigns"][0]["handouts"].as_array().unwrap().len(), 1);
    assert_eq!(
        (&own["campaigns"][0]["handouts"][0]["text"], &own["notifications"]),
        (&json!("You are the heir"), &json!(false))
    );

    ann.erase();
    gm.run("/recap").omits("Anya").omits("Zqx").says("Bob was here").says("heir");
    ann.run("/notifications").says("**on**");
    table.close();
    assert!(!database.holds("wombat") && !database.holds("badger") && database.holds("Bob was here"));
    database.assert_sound();
}

//! Campaign files that someone has edited to hold what play could not.

use fatekeeper::chat::Address;
use serde_json::{Value, json};

use super::{export, import, plain_sample, sample};
use crate::harness::{Seen, Table, render};

/// The file with the value at a JSON pointer set. The pointer may end in a new key, or in `-` to add to a list.
fn with(file: &Value, pointer: &str, value: Value) -> Value {
    let (mut file, (parent, key)) = (file.clone(), pointer.rsplit_once('/').unwrap());
    match (file.pointer_mut(parent).unwrap_or_else(|| panic!("no {parent}")), key.parse::<usize>()) {
        (Value::Array(items), Ok(index)) => items[index] = value,
        (Value::Array(items), Err(_)) => items.push(value),
        (object, _) => object[key] = value,
    }
    file
}

/// A file whose players have two characters, with copies of the second added until they have `count`.
fn crowded(file: &Value, count: u32) -> Value {
    let (mut file, boris) = (file.clone(), with(&file["characters"][1], "/balances", json!(null)));
    let copy = |id: u32| with(&with(&boris, "/id", json!(id)), "/name", json!(format!("Boris {id}")));
    file["characters"].as_array_mut().unwrap().extend((10..10 + count - 2).map(copy));
    file
}

#[test]
fn a_file_that_breaks_a_promise_is_refused_and_leaves_nothing() {
    let (file, with_rules, table) = (plain_sample(), sample(), Table::new());
    let gm = table.seat("gm");
    let edit = |part: &str, before: Value| json!({ "character": 1, "part": part, "before": before, "after": before });
    let many = |pointer: &str, count| Value::Array(vec![file.pointer(pointer).unwrap().clone(); count]);
    let forgeries = [
        ("/name", json!(" "), "name must have 1 to 80"),
        ("/system", json!("chess"), "no game called chess"),
        ("/settings/lock", json!("perhaps"), "Lock advances can be off or on"),
        ("/rules_in_force", json!(9), "refers to set of rules 9"),
        ("/rules/0/text", json!("system = \"imperium\"\n[careers"), "so nothing changed"),
        ("/rules/0/previous", json!(9), "refers to set of rules 9"),
        ("/members/0/id", json!(0), "not the id of any Discord member"),
        ("/members/0/id", json!(103), "lists member 103 twice"),
        ("/members/0/active", json!(9), "refers to character 9"),
        ("/members/0/started", json!(u32::MAX), "past the limit"),
        ("/members/0/gm", json!(true), "unknown field"),
        ("/characters/1/id", json!(1), "more than one character with the id 1"),
        ("/characters/1/name", json!("ANYA"), "two characters called ANYA"),
        ("/characters/0/name", json!("party"), "Pick another name"),
        ("/characters/0/name", json!("a".repeat(81)), "up to 80 characters"),
        ("/characters/0/awards", json!(i64::MAX), "past the limit"),
        ("/characters/0/balances/xp", json!(101), "not the sums of their entries"),
        ("/characters/0/sheet", json!({}), "Anya: The sheet doesn't fit this game"),
        ("/characters/0/sheet/age", json!(2_000_000), "limit is 1000000"),
        ("/characters/0/sheet/age", (0..1_001).map(|key| (key.to_string(), key)).collect(), "limit of 1000"),
        ("/characters/0/gear/0/weight", json!(-1), "weight and quantity from 0"),
        ("/characters/0/gear", many("/characters/0/gear/0", 201), "limit of 200"),
        ("/characters/0/profile/background", json!("a".repeat(4_001)), "limit of 4000"),
        ("/characters/0/portrait", json!("%%%"), "not base64"),
        ("/characters/0/portrait", json!("AAAA"), "not a JPEG"),
        ("/changes/3/number", json!(5), "#5 stands where #4 should"),
        ("/changes/3/entries/0/amount", json!(-1), "Change #4: It takes a balance of xp below zero"),
        ("/changes/3/entries/0/amount", json!(1_000_000_001), "at most 1000000000"),
        ("/changes/3/entries/0/amount", json!(i64::MIN), "at most 1000000000"),
        ("/changes/3/entries/0/character", json!(1_001), "refers to character 1001"),
        ("/changes/3/entries/0/other", json!(1_001), "refers to character 1001"),
        ("/changes/3/entries", many("/changes/3/entries/0", 5_001), "limit of 5000"),
        ("/changes/7/reverses", json!(4), "#8 is not the exact undoing"),
        ("/changes/7/reverses", json!(8), "#8 is not the exact undoing"),
        ("/changes/7/reverses", json!(0), "#8 is not the exact undoing"),
        ("/changes/7/reverses", json!(null), "#8 is not the exact undoing"),
        ("/changes/7/kind", json!("account"), "#8 is not the exact undoing"),
        ("/changes/-", with(&file["changes"][7], "/number", json!(11)), "#11 is not the exact undoing"),
        ("/changes/5/edits/0/character", json!(9), "refers to character 9"),
        ("/changes/5/edits/-", edit("sheet.age", json!(1e18)), "limit is 1000000"),
        ("/changes/5/edits/-", edit("name", json!("party")), "Pick another name"),
        ("/changes/5/edits/-", edit("status", json!("undead")), "wrong kind"),
        ("/changes/5/edits/-", edit("awards", json!(9)), "no part of a character"),
        (
            "/changes/5/edits/-",
            json!({ "character": 1, "part": "name", "after": "Anya" }),
            "before and after",
        ),
        ("/changes/8/edits/0/after/name", json!("Crown"), "some other item"),
        ("/drafts/0/rules", json!(9), "refers to set of rules 9"),
        ("/drafts/0/channel", json!(666), "unknown field"),
        ("/drafts/0/steps", json!([1]), "Draft 1"),
        ("/drafts/0/plan", json!({ "advance": { "character": 9, "offer": "", "title": "" } }), "character 9"),
        ("/drafts", many("/drafts/0", 6), "limit of 5"),
        ("/petitions/0/matter/roll", json!(9), "refers to roll 9"),
        ("/petitions/1/matter/payment/amount", json!(-500), "Request 2 in the inbox: A payment"),
        ("/petitions/1/matter/payment/to", json!(9), "refers to character 9"),
        ("/petitions", many("/petitions/2", 20_001), "limit of 20000"),
        ("/rolls/0/number", json!(u32::MAX), "Roll 1: Each public roll"),
        ("/rolls/0/number", json!(null), "Roll 1: Each public roll"),
        ("/rolls/1/number", json!(2), "Roll 2: Each public roll"),
        ("/rolls/1/visibility", json!("me"), "kept to themselves"),
        ("/rolls/0/luck/deviation", json!(1e300), "No dice could"),
        ("/rolls/1/recipe/check/modifier", json!(i64::MAX), "past the limit"),
        ("/rolls/1/recipe/check/against/0", json!(9), "refers to character 9"),
    ];
    for (pointer, value, cause) in forgeries {
        let base = if pointer.starts_with("/rules") { &with_rules } else { &file };
        let seen = import(gm, &with(base, pointer, value));
        assert!(seen.text().contains(cause), "{pointer} gave: {}", seen.text());
        seen.refused(cause);
    }
    gm.run("/campaign export").refused("not a GM of any campaign");
}

#[test]
fn a_file_holds_no_more_characters_than_a_campaign_can() {
    // The custom game has the smallest sheets.
    let (file, table) = (crowded(&export(Table::playing("custom", "open").seat("gm")), 1_101), Table::new());
    import(table.seat("gm"), &file).refused("more characters than the limit of 1100");
    let elsewhere = table.seat("gm").in_server(21);
    import(elsewhere, &with(&file, "/format", json!(1)))
        .says("1101 characters")
        .says("newest 1 arrived retired");
    import(table.seat("gm").in_server(22), &export(elsewhere)).says("1101 characters").omits("retired");
}

/// The first release could export one more than the 1,000 that a campaign can make.
#[test]
fn the_largest_party_of_the_first_release_can_be_awarded_all_at_once() {
    let (file, table) = (crowded(&plain_sample(), 1_001), Table::new());
    import(table.seat("gm"), &with(&file, "/format", json!(1))).says("1001 characters");
    table.seat("gm").run("/gm xp character:party amount:1").done();
    table.seat("gm").run("/gm undo").done();
    table.seat("gm").run("/gm fate roll character:party").done();
}

#[test]
fn an_undo_refuses_to_bring_back_a_forged_sheet() {
    let table = Table::new();
    let gm = table.seat("gm");
    import(gm, &with(&plain_sample(), "/changes/5/edits/0/before", json!("strong"))).done();
    gm.run("/gm undo entry:6").refused("The sheet doesn't fit");
}

#[test]
fn a_file_cannot_reach_into_another_campaign() {
    let table = Table::playing("imperium", "secret");
    let (gm, thief) = (table.seat("gm"), table.seat("stranger").in_server(21));
    let before = export(gm);
    // A character made at once takes the id of its request, and Anya's was the table's second.
    let mut file = sample().to_string();
    for key in ["id", "character", "active", "from"] {
        file = file
            .replace(&format!("\"{key}\":1,"), &format!("\"{key}\":1001,"))
            .replace(&format!("\"{key}\":1}}"), &format!("\"{key}\":1001}}"));
    }
    let file = file
        .replace("\"against\":[1,", "\"against\":[1001,")
        .replace("\"rules\":1,", "\"rules\":1001,")
        .replace("force\":1,", "force\":1001,");
    thief.upload("campaign import", "file", file).done();
    thief.run("/gm xp character:Anya amount:900").done();
    thief.run("/gm undo entry:6").done();
    assert_eq!(export(gm), before);
}

#[test]
fn nobody_whom_a_file_names_is_messaged_until_they_turn_up() {
    let table = Table::new();
    let [gm, stranger] = table.seats(["gm", "stranger"]);
    let mut file = plain_sample();
    let newcomer = json!({ "name": "Zed", "sheet": file["characters"][0]["sheet"], "gear": [], "profile": {}, "xp": 0, "money": 0, "fate": 0 });
    file = with(
        &file,
        "/petitions/-",
        json!({ "member": 108, "at": file["created_at"], "matter": { "import": newcomer } }),
    );
    file = with(&file, "/characters/0/owner", json!(108));
    file = with(
        &file,
        "/takeovers",
        json!([{ "claimant": 106, "asked_at": "2020-01-01T00:00:00Z", "outcome": "pending" }]),
    );
    import(gm, &file).done();

    let open = |kind| gm.press(gm.run("/gm inbox").omits("Takeover").message(), kind);
    let seen = [
        gm.run("/gm xp character:party amount:1").done(),
        gm.run("/gm undo entry:10").done(),
        gm.press(open("Payment").message(), "Decline").done(),
        gm.press(open("Import").message(), "Approve").refused("hasn't played here yet"),
    ];
    let mut letters = seen.iter().flat_map(|seen| &seen.response.outbox);
    assert!(letters.all(|letter| !matches!(letter.to, Address::Member(_))));

    stranger.run("/campaign info");
    assert!(gm.press(open("Import").message(), "Approve").dm(stranger).is_some());
}

#[test]
fn a_files_text_stays_text() {
    let (mut file, table) = (plain_sample(), Table::new());
    let gm = table.seat("gm");
    let wild = "x\n# <@&7> @everyone [a](b)";
    for pointer in [
        "/name",
        "/characters/0/name",
        "/characters/0/summary",
        "/characters/0/profile/injuries",
        "/characters/0/gear/0/name",
        "/characters/0/sheet/career",
        "/changes/5/summary",
        "/changes/9/entries/0/reason",
        "/petitions/2/matter/fate/reason",
        "/drafts/0/waiting",
        "/rolls/0/summary",
        "/rolls/1/text",
    ] {
        file = with(&file, pointer, json!(wild));
    }
    let arrival = import(gm, &file).done();
    let roll = gm.inbox_item("Hidden roll");
    let revealed = gm.press(roll.message(), "Reveal");
    let ann = ["/sheet", "/ledger", "/history", "/campaign info"].map(|line| table.seat("ann").run(line));
    let posted = [&arrival, &revealed].map(|seen| render(seen.posted().unwrap()));
    for text in
        posted.into_iter().chain(ann.iter().chain([&gm.run("/gm log"), &gm.run("/gm inbox")]).map(Seen::text))
    {
        assert!(text.contains("\\<\\@&7> \\@everyone"), "{text}");
        assert!([" <@&", " @everyone", " [a](", "\n# "].iter().all(|live| !text.contains(live)), "{text}");
    }
}

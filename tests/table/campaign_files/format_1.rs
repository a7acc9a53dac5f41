//! Files that the first release wrote, which every later one must open. They are never made again.

use std::fs;

use super::{SYSTEMS, export, import_as};
use crate::harness::{Database, Seat, Table, fixture};

/// Anya in each game: her summary, and her XP, money, open fate and secret fate.
const ANYA: [(&str, [i64; 4]); 5] = [
    ("Human Miner", [100, 2700, 0, 6]),
    ("Goblin, aged 21", [3000, 350, 3, 1]),
    ("Ratling Strong 1", [3000, 3, 5, 3]),
    ("Human Guerrilla, Scout", [3020, 720, 0, 2]),
    ("Night Clerk, None yet", [8700, 36, 3, 1]),
];
/// The changes in each campaign.
const CHANGES: [usize; 5] = [10, 22, 20, 21, 21];

fn read(name: &str) -> Vec<u8> {
    fs::read(fixture(1, name)).unwrap()
}

/// Each game is played in a server of its own.
fn gms(table: &Table) -> [Seat<'_>; 5] {
    let gm = table.seat("gm");
    [gm, gm.in_server(21), gm.in_server(22), gm.in_server(23), gm.in_server(24)]
}

fn balances(gm: Seat, name: &str) -> [i64; 4] {
    ["xp", "money", "fate", "secret_fate"].map(|account| gm.balance(name, account))
}

fn holds_what_was_played(table: &Table) {
    for ((gm, (summary, anya)), changes) in gms(table).into_iter().zip(ANYA).zip(CHANGES) {
        gm.run("/sheet character:Anya").says(summary);
        assert_eq!(balances(gm, "Anya"), anya, "{summary}");
        gm.run("/gm xp character:Anya amount:1 tell:nobody").says(&format!("#{}", changes + 1));
    }
    let [gm, cat] = table.seats(["gm", "cat"]);
    gm.run("/help topic:Rat Catcher").says("knows every drain");
    // The built-in rules have gained this mark since, and it reaches a campaign with house rules.
    gm.run("/help topic:Knife").says("Price (house)");
    gm.run("/gm inbox")
        .says("Anya would pay Boris 1 sestertius: A round")
        .says("Grabs the branch")
        .says("Hidden roll");
    gm.run("/history").says("4d6kh3 (in the open)");
    assert!(gm.run("/sheet character:Anya").message().file.is_some());
    assert_eq!(gm.export("Anya")["sheet"]["characteristics"]["WS"], 77);
    gm.run("/gm undo entry:6").done();
    assert_eq!(gm.export("Anya")["sheet"]["characteristics"]["WS"], 61);
    cat.accept_defaults(cat.run("/character resume")).0.says("Cato");
}

#[test]
fn the_database_and_the_campaign_files_open_to_the_same_campaigns() {
    let database = Database::copy_of(&fixture(1, "table.sqlite"));
    let (kept, moved) = (database.open(), Table::new());
    for ((system, kept), moved) in SYSTEMS.into_iter().zip(gms(&kept)).zip(gms(&moved)) {
        moved.upload("campaign import", "file", read(&format!("campaign-{system}.json"))).done();
        assert!(export(moved) == export(kept), "{system}");
    }
    holds_what_was_played(&kept);
    holds_what_was_played(&moved);
    database.assert_sound();
}

#[test]
fn the_character_files_open() {
    for (system, (summary, [xp, money, fate, _])) in SYSTEMS.into_iter().zip(ANYA) {
        let table = Table::new();
        let gm = table.seat("gm");
        gm.upload("campaign import", "file", read(&format!("campaign-{system}.json"))).done();
        let file = read(&format!("character-{system}.json"));
        import_as(gm, "character import", &file, "Twin").done();
        gm.run("/sheet character:Twin").says(summary);
        assert_eq!(balances(gm, "Twin")[..3], [xp, money, fate], "{system}");
    }
}

/// Anya has 16 stamina. She took 3 and 4, healed 1, and took 2 that was undone. Bob waits to import her as Twin.
#[test]
fn damage_moves_from_the_sheet_to_the_ledger_with_its_history() {
    let database = Database::copy_of(&fixture(1, "wounded.sqlite"));
    let (kept, moved) = (database.open(), Table::new());
    moved.seat("gm").upload("campaign import", "file", read("wounded-campaign.json")).done();
    for table in [&kept, &moved] {
        let [gm, bob] = table.seats(["gm", "bob"]);
        let file = gm.export("Anya");
        let blows = file["ledger"].as_array().unwrap().iter().filter(|entry| entry["account"] == "damage");
        assert_eq!(
            blows.map(|entry| entry["amount"].as_i64().unwrap()).collect::<Vec<_>>(),
            [3, 4, -1, 2, -2]
        );
        bob.run("/sheet character:Anya").says("10 of 16");
        gm.run("/gm undo entry:2").done().says("13 of 16");

        gm.press(gm.inbox_item("Import").message(), "Approve").done();
        import_as(gm, "character import", &read("wounded-character.json"), "Triplet").done();
        for name in ["Twin", "Triplet"] {
            gm.run(&format!("/sheet character:{name}")).says("10 of 16");
        }
    }
    database.assert_sound();
}

#[test]
fn the_rules_file_opens() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.adopt(&fs::read_to_string(fixture(1, "rules.toml")).unwrap());
    gm.run("/help topic:Rat Catcher").says("knows every drain").says("Set Traps");
    gm.run("/help topic:Knife").says("Price (house)");
    gm.run("/gm npc career:Rat Catcher").says("Rat Catcher");
}

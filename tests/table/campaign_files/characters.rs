//! `/character export` and `import`.

use serde_json::json;

use super::{SYSTEMS, import_as, play};
use crate::harness::{Seat, Table, scaled};

#[test]
fn played_characters_of_every_game_come_through_whole() {
    for (seed, system) in (21..scaled(26, 31)).zip(SYSTEMS.iter().cycle()) {
        let table = play::campaign(system, seed, 50);
        let gm = table.seat("gm");
        for (index, name) in gm.complete("gm status", &[("character", "")]).iter().enumerate() {
            let (file, copy) = (gm.export(name), format!("Copy {index}"));
            import_as(gm, "character import", file.to_string().as_bytes(), &copy).done();
            let again = gm.export(&copy);
            for part in ["/sheet", "/gear", "/profile", "/balances/xp", "/balances/money", "/balances/fate"] {
                assert_eq!(again.pointer(part), file.pointer(part), "{part} in {system} with seed {seed}");
            }
            assert_eq!(again["origin"], "imported");
        }
    }
}

#[test]
fn a_file_in_any_format_holds_only_what_its_caller_may_see() {
    for system in SYSTEMS {
        let table = Table::playing(system, "secret");
        let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
        let files = |seat: Seat| {
            ["json", "markdown", "pdf"].map(|format| {
                seat.run(&format!("/character export character:Anya format:{format}"))
                    .private()
                    .file()
                    .to_vec()
            })
        };
        let changed = |before: &[Vec<u8>; 3], seat| {
            before.iter().zip(files(seat)).filter(|(old, new)| *old != new).count()
        };
        let [gms, anns, bobs] = [gm, ann, bob].map(files);
        gm.run("/gm fate award character:Anya reason:Spared the witch").done();
        assert_eq!([changed(&gms, gm), changed(&anns, ann), changed(&bobs, bob)], [1, 0, 0], "{system}");
        gm.run("/gm xp character:Anya amount:7").done();
        gm.run("/gm money character:Anya amount:7").done();
        assert_eq!([changed(&anns, ann), changed(&bobs, bob)], [3, 0], "{system}");
        assert_eq!(
            bob.export("Anya")["balances"],
            json!({ "fate": gm.balance("Anya", "fate"), "damage": 0 })
        );

        gm.run("/gm npc name:Guard").done();
        ann.run("/character export character:Guard").refused("no character here called");
    }
}

#[test]
fn what_hints_at_xp_stays_out_of_the_tables_copy() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let held = [gm, ann, bob].map(|seat| seat.export("Anya")["sheet"].get("private_studying").is_some());
    assert_eq!(held, [true, true, false]);
    import_as(gm, "character import", bob.export("Anya").to_string().as_bytes(), "Copy").done();
}

#[test]
fn an_imported_sheet_keeps_only_what_its_game_knows() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let (mut file, sheet) = (gm.export("Anya"), gm.export("Anya")["sheet"].to_string());
    file["sheet"]["stowaway"] = json!(1);
    file["sheet"].as_object_mut().unwrap().sort_keys();
    import_as(gm, "character import", file.to_string().as_bytes(), "Copy").done();
    assert_eq!(gm.export("Copy")["sheet"].to_string(), sheet);
}

#[test]
fn a_players_import_waits_for_a_gm_and_gets_fresh_secret_fate() {
    let table = Table::playing("imperium", "secret");
    let [gm, cat] = table.seats(["gm", "cat"]);
    let mut file = gm.export("Anya");
    file["balances"] = json!({ "xp": 250, "money": 6_100, "fate": 0, "secret_fate": 99 });
    cat.upload("character import", "file", file.to_string()).refused("already a character called Anya");
    let asked =
        import_as(cat, "character import", file.to_string().as_bytes(), "Cato").says("waits for a GM");
    assert!(asked.dm(gm).is_some());
    cat.run("/sheet character:Cato").refused("no character here called");

    let request = gm.inbox_item("Import").says("It claims 250 XP");
    assert!(gm.press(request.message(), "Approve").dm(cat).is_some());
    gm.press(request.message(), "Approve").refused("dealt with already");
    cat.run("/sheet").says("Imported from a file");
    assert_eq!([cat.balance("Cato", "xp"), cat.balance("Cato", "money")], [250, 6_100]);
    assert!(gm.balance("Cato", "secret_fate") < 10);
}

#[test]
fn a_character_that_does_not_fit_is_refused() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    for (pointer, value, cause) in [
        ("/system", json!("aif"), "this campaign plays"),
        ("/sheet", json!([]), "not a JSON object"),
        ("/sheet/characteristics", json!("high"), "doesn't fit this game"),
        ("/sheet/abilities", json!(vec!["Swim"; 1_001]), "limit of 1000"),
        ("/balances/xp", json!(-1), "each balance must be from 0"),
        ("/gear", json!([{ "name": " ", "quantity": 1, "weight": 1 }]), "needs a name"),
    ] {
        let mut file = ann.export("Anya");
        *file.pointer_mut(pointer).unwrap() = value;
        import_as(ann, "character import", file.to_string().as_bytes(), "Zed").refused(cause);
    }
}

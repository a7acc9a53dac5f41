//! Tracks, wounds and conditions go into files, and come out again for those who may see them.

use super::{SYSTEMS, assert_same, export, import, import_as};
use crate::harness::Table;

fn marked(system: &str) -> Table {
    let table = Table::playing(system, "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    ann.run("/track add name:Grenades start:3 most:3").done();
    ann.run("/track change name:Grenades amount:-1").done();
    ann.run("/condition add name:Soaked").done();
    gm.run("/gm track add name:Taint character:party start:7 most:10 seen_by:gm").done();
    gm.run("/gm track add name:Doom character:campaign most:6").done();
    gm.run("/gm track change name:Doom character:campaign amount:2").done();
    table
}

#[test]
fn a_campaign_with_tracks_and_a_fight_behind_it_moves_whole() {
    for system in SYSTEMS {
        let table = marked(system);
        let gm = table.seat("gm");
        if system != "custom" {
            gm.run("/damage character:Anya amount:4 ignore_armour:true").public();
            let foe = gm.complete("gm fight", &[("foes", "")]).remove(0);
            gm.run(&format!("/gm fight foes:2 {foe}")).done();
            gm.run(&format!("/attack character:Boris target:{foe} 1")).done();
            gm.run("/initiative end").done();
        }
        let (file, moved) = (export(gm), gm.in_server(21));
        import(moved, &file).done();
        assert_same(&export(moved).to_string(), &file.to_string(), system);
        moved.run("/gm track list").says("Taint").says("7 of 10").says("Doom").says("2 of 6").says("2 of 3");
    }
}

#[test]
fn the_holder_of_a_campaigns_own_tracks_is_not_counted_as_an_npc() {
    let table = marked("imperium");
    let gm = table.seat("gm");
    gm.run("/gm npc name:Guard").done();
    import(gm.in_server(21), &export(gm)).says("2 characters, 1 NPC,");
}

#[test]
fn a_hidden_track_is_in_a_gms_file_alone_and_only_a_gm_imports_it() {
    let table = marked("imperium");
    let [gm, ann, cat] = table.seats(["gm", "ann", "cat"]);
    let own = ann.export("Anya").to_string();
    assert!(
        own.contains("Grenades") && own.contains("Soaked") && !own.contains("Taint") && !own.contains(":gm:")
    );

    let whole = gm.export("Anya").to_string();
    import_as(gm, "character import", whole.as_bytes(), "Double").done();
    gm.run("/gm track list character:Double").says("Taint").says("7 of 10").says("2 of 3");

    import_as(cat, "character import", whole.as_bytes(), "Stolen").done();
    gm.press(gm.inbox_item("Import").message(), "Approve").done();
    gm.run("/gm track list character:Stolen").says("2 of 3").omits("Taint");
}

#[test]
fn an_erasure_takes_a_members_tracks_and_their_place_in_a_fight() {
    let table = marked("imperium");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm fight foes:Cultist").done();
    ann.erase();
    let file = export(gm).to_string();
    assert!(["Anya", "Grenades", "Soaked"].iter().all(|words| !file.contains(words)), "{file}");
    gm.run("/initiative start").says("Boris").omits("Anya");
    import(gm.in_server(21), &export(gm)).done();
}

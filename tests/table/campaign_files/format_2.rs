//! Files of format 2, which every later version must open. They are never made again.

use std::fs;

use fatekeeper::commands::DiceSource;
use fatekeeper::rules::SYSTEMS;
use fatekeeper::store::backup;
use serde_json::Value;

use super::{evening, export, import, import_as};
use crate::harness::{self, Database, Seat, Table, file_arg, png, text_arg};

/// Each is played in a server of its own, in this order.
const GAMES: [&str; 8] = ["imperium", "avatar", "d20-40k", "aif", "custom", "fate-core", "blades", "brp"];

const HOUSE_RULES: &str = r#"
[conditions.Soaked]
text = "Wet through."
effects = [{ to = "tests", add = -1 }]

[tracks.Dread]
most = 6
seen_by = "gm"

[foes.Rat]
text = "A big one."
"#;

fn fixture(name: &str) -> std::path::PathBuf {
    harness::fixture(2, name)
}

fn gms(table: &Table) -> impl Iterator<Item = (&'static str, Seat<'_>)> {
    let gm = table.seat("gm");
    GAMES.into_iter().zip([gm].into_iter().chain((21..).map(move |server| gm.in_server(server))))
}

/// Fails unless `now` holds every value that `then` did, in the same place.
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            for (key, value) in then.iter().filter(|(key, _)| *key != "format") {
                assert_holds(&now[key], value, &format!("{path}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) => {
            assert_eq!(now.len(), then.len(), "{path}");
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, path));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn the_database_and_the_files_hold_all_that_they_did() {
    let database = Database::copy_of(&fixture("table.sqlite"));
    let (kept, moved) = (database.open(), Table::new());
    for ((game, kept), (_, moved)) in gms(&kept).zip(gms(&moved)) {
        let read = |kind: &str| fs::read(fixture(&format!("{kind}-{game}.json"))).unwrap();
        let campaign: Value = serde_json::from_slice(&read("campaign")).unwrap();
        import(moved, &campaign).done();
        for gm in [kept, moved] {
            assert_holds(&export(gm), &campaign, game);
            gm.run("/recap").says("The pump room").says("A scorched letter").says("a Rat");
            gm.run("/note find words:hatch").says("warm");
            gm.run("/gm track list").says("Doom").says("Dread");
        }
        let character: Value = serde_json::from_slice(&read("character")).unwrap();
        import_as(kept, "character import", &read("character"), "Twin").done();
        for part in ["sheet", "gear", "profile"] {
            assert_holds(&kept.export("Twin")[part], &character[part], game);
        }
    }
    database.assert_sound();
}

#[test]
fn the_rules_file_opens() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.adopt(&fs::read_to_string(fixture("rules.toml")).unwrap());
    gm.run("/help topic:Rat Catcher").says("knows every drain");
    gm.run("/help topic:Soaked").says("-1 to tests");
}

/// To freeze a new format, copy this module, change its number, and run the copy of this test with `--ignored`.
#[test]
#[ignore = "it writes the fixtures, and refuses to replace them"]
fn write_the_fixtures() {
    fs::create_dir(fixture("")).unwrap();
    let database = Database::new();
    let table = database.open_with(DiceSource::seeded(1));
    evening(&table);
    assert!(SYSTEMS.iter().all(|system| GAMES.contains(&system.id)));
    for (game, gm) in gms(&table) {
        let ann = table.seat("ann").at(gm.place);
        if game != "imperium" {
            gm.run(&format!("/campaign create name:Ours system:{game} fate:secret")).done();
            ann.run("/character create name:Anya method:quick").done();
        }
        gm.adopt(HOUSE_RULES);
        for line in [
            "/track add name:Favours start:3 most:5",
            "/condition add name:Soaked",
            "/note add text:The hatch was warm",
            "/note add text:I trust nobody seen_by:gm",
        ] {
            ann.run(line).done();
        }
        let words = [("title", "A scorched letter"), ("text", "Meet me"), ("to", "Anya")];
        let args = words.map(|(name, text)| (name, text_arg(text)));
        gm.run_with("gm handout", args.into_iter().chain([("picture", file_arg(png(64, 2)))])).done();
        for line in [
            "/gm track add name:Doom character:campaign most:8 seen_by:gm",
            "/gm track change name:Dread character:Anya amount:2",
            "/gm fight foes:Rat",
            "/attack target:Rat character:Anya",
            "/damage amount:1 character:Anya ignore_armour:true",
            "/initiative end",
        ] {
            gm.run(line);
        }
        ann.press(gm.run("/gm loot items:Idol").posted().unwrap(), "Take").done();
        gm.press(gm.run("/gm session amount:1 title:The pump room").message(), "Confirm").done();

        let save = |name: String, line| fs::write(fixture(&name), gm.run(line).file()).unwrap();
        save(format!("campaign-{game}.json"), "/campaign export");
        save(format!("character-{game}.json"), "/character export character:Anya");
    }
    fs::write(fixture("rules.toml"), table.seat("gm").run("/campaign rules").file()).unwrap();
    backup(&database.path(), &fixture("table.sqlite")).unwrap();
}

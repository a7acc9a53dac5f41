//! A GM changes the rules by file.

use fatekeeper::commands::Stream;

use crate::harness::{Table, render};

const HARPOONER: &str = r#"
[careers."Sump Harpooner"]
class = "Citizen"
share = 1000000
text = "Hunts what swims under the hive."
scheme = { BS = 2, S = 1, Nv = 1 }
abilities = ["Fish", "Swim"]
equipment = ["Knife"]
exits = ["Mercenary"]
"#;

#[test]
fn a_gm_adds_a_career_in_ten_lines_and_a_player_rolls_it() {
    assert!(HARPOONER.lines().count() <= 10);
    let table = Table::playing("imperium", "open");
    let [gm, ann, cat] = table.seats(["gm", "ann", "cat"]);
    ann.upload("campaign rules", "file", HARPOONER).refused("Only a GM");
    gm.upload("campaign rules", "file", HARPOONER).says("Sump Harpooner");
    ann.run("/help topic:Sump Harpooner").refused("nothing on");

    let as_notepad_saves_it = format!("\u{feff}{}", HARPOONER.replace('\n', "\r\n").replace("Swim", "SWIM"));
    assert!(render(gm.adopt(&as_notepad_saves_it).posted().unwrap()).contains("Sump Harpooner"));
    let sex = cat.press(cat.run("/character create").message(), "Human");
    let mut seen = cat.press(sex.message(), "Female");
    if seen.text().contains("▶ Career class") {
        table.load(Stream::Public, &[100]);
        seen = cat.press(seen.message(), "Citizen");
    }
    seen.says("**Sump Harpooner** †").says("Fish, Swim");
}

#[test]
fn characters_and_drafts_survive_the_removal_of_their_career() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, cat] = table.seats(["gm", "ann", "cat"]);
    let in_force = gm.adopt(HARPOONER);
    gm.run("/gm career character:Anya career:Sump Harpooner");
    gm.run("/gm xp character:Anya amount:100");
    let draft = cat.run("/character create name:Kes");

    gm.press(in_force.message(), "Roll back").done();
    gm.press(in_force.message(), "Roll back").refused("out of date");
    ann.run("/sheet").says("Sump Harpooner");
    ann.press(ann.press(ann.run("/advance").message(), "Ballistic Skill").message(), "Buy").done();
    cat.press(draft.message(), "Roll the rest for me").says("[Sheet]");
}

#[test]
fn a_bad_file_lists_every_problem_and_changes_nothing() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let bad = HARPOONER.replace("Swim", "Swin").replace("Mercenary", "Mercenery");
    gm.upload("campaign rules", "file", bad)
        .refused("2 problems")
        .says("Line 7")
        .says("Did you mean Swim?")
        .says("Line 9");
    gm.upload("campaign rules", "file", *b"\xff\x00\xfe").refused("not text");
    gm.upload("campaign rules", "file", vec![b' '; (1 << 20) + 1]).refused("limit of 1 MiB");
    gm.upload("campaign rules", "file", gm.run("/campaign rules").file()).refused("changes nothing");
}

#[test]
fn a_file_is_confirmed_only_against_the_rules_that_it_amended() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let overtaken = gm.upload("campaign rules", "file", HARPOONER);
    gm.adopt("[careers.Pirate]\nremove = true");
    gm.press(overtaken.message(), "Use these rules").refused("out of date");
    assert!(!table.seat("ann").run("/campaign rules").file_text().contains("Pirate"));
}

#[test]
fn a_whole_file_is_kept_as_its_changes_and_downloaded_whole() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let download = || gm.run("/campaign rules").file_text();
    let edited = download().replace("adult = 16", "adult = 18");
    gm.adopt(&edited);
    assert_eq!(download(), edited.replace("[age]\nsource = \"book\"", "[age]\nsource = \"house\""));
    let export = gm.run("/campaign export").json();
    assert_eq!(export["rules"][0]["text"], "format = 2\n\n[age]\nsource = \"house\"\nadult = 18\n");
}

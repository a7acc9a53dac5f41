//! Each game's rulings as the table meets them. Their finer points are tested beside each game.

use fatekeeper::commands::Stream;

use crate::harness::{Seat, Table};

/// The exports of twelve quick NPCs that are made with these options.
fn npcs(gm: Seat, options: &str) -> Vec<serde_json::Value> {
    gm.run(&format!("/gm npc count:12 name:Extra {options}")).done();
    (1..=12).map(|number| gm.export(&format!("Extra {number}"))).collect()
}

#[test]
fn a_house_figure_is_not_passed_off_as_the_books() {
    for (system, topics) in [
        ("d20-40k", &["Scout Power", "Leather Jacket", "Builder", "Weapon Finesse", "Smart"][..]),
        ("aif", &["Tamper", "Manipulation", "Duck"]),
    ] {
        let table = Table::playing(system, "open");
        for topic in topics {
            table.seat("ann").run(&format!("/help topic:{topic}")).says("house");
        }
    }
}

#[test]
fn a_small_insectizoid_has_the_force_of_its_own_mass() {
    let table = Table::playing("aif", "open");
    let gm = table.seat("gm");
    gm.run("/gm npc name:Bug species:Insectizoid").done();
    let force = |mass: u32| {
        gm.run(&format!("/gm set character:Bug field:Mass value:{mass}")).done();
        let rolled = gm.run("/roll 1d1*Force character:Bug").text();
        rolled.split("= **").nth(1).unwrap().split('*').next().unwrap().parse::<u32>().unwrap()
    };
    assert_eq!(force(10) * 40, force(400));
}

#[test]
fn quick_aliens_have_kits_and_backgrounds_of_their_own() {
    for race in ["Eldar", "Tau"] {
        let table = Table::playing("d20-40k", "open");
        for npc in npcs(table.seat("gm"), &format!("species:{race}")) {
            let (gear, background) =
                (npc["gear"].to_string(), npc["sheet"]["background"]["name"].to_string());
            assert!(
                !gear.contains("Las") && !background.contains("Mechanicus"),
                "{race}: {gear} {background}"
            );
        }
    }
}

#[test]
fn a_quick_avatar_character_has_a_kit() {
    let table = Table::playing("avatar", "open");
    let gm = table.seat("gm");
    for character in npcs(gm, "").into_iter().chain([gm.export("Anya")]) {
        assert!(character["gear"].as_array().unwrap().len() > 1, "{character}");
    }
}

#[test]
fn a_derived_value_can_be_its_own_bonus() {
    const RULES: &str = r#"
        [attributes.Dexterity]
        dice = "14"
        [derived.Stealth]
        formula = "(Dexterity - 10) // 2"
        [test]
        value = "(score - 10) // 2"
        value_for = ["Dexterity"]"#;
    let table = Table::playing("custom", "open");
    let [gm, cat] = table.seats(["gm", "cat"]);
    gm.adopt(RULES);
    cat.run("/character create name:Kes method:quick").done();
    for stat in ["Stealth", "Dexterity"] {
        table.load(Stream::Public, &[10]);
        cat.run(&format!("/check stat:{stat}")).says("**12**");
    }
}

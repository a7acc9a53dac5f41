//! What is stored of house rules, and how it fares when a later release changes the built-in rules.

use super::*;
use crate::rules::games::imperium::SYSTEM;
use crate::rules::games::{aif, avatar, d20_40k};

const CAREER: &str = "[careers.Reeve]\nclass = 'Citizen'\nscheme = { Ld = 3 }\nabilities = ['Swim', 'Wit']\n";

/// Imperium as a later release might have it.
fn later(patch: &str) -> System {
    SYSTEM.with_text(download(&SYSTEM, &amended(&SYSTEM, "", patch).house_rules).leak())
}

fn values(system: &System, stored: &str) -> toml::Table {
    download(system, stored).parse().unwrap()
}

#[test]
fn a_patch_and_a_whole_file_store_the_same_few_lines() {
    let by_patch = amended(&SYSTEM, "", "costs.career_exit = 7\ncosts.source = 'house'").house_rules;
    let whole = amended(&SYSTEM, "", &download(&SYSTEM, &by_patch)).house_rules;
    assert_eq!(by_patch, whole);
    assert_eq!(
        whole.parse::<toml::Table>().unwrap(),
        toml::toml! { format = 2 [costs] source = "house" career_exit = 7 }
    );
}

#[test]
fn a_later_figure_reaches_even_an_entry_that_the_gm_changed() {
    let stored = amended(&SYSTEM, "", "goods.Knife.price = 3\ngoods.Whip.remove = true").house_rules;
    let later = later("goods.Knife.weight = 6\ngoods.Knife.price = 9\ngoods.Flute.price = 1");
    let game = read(&later, &stored);
    let knife = look_up(&*game, "Knife").1;
    assert!(knife.contains("3 sestertii") && knife.contains("Encumbrance: 6"), "{knife}");
    assert!(game.item("Flute").is_some() && game.item("Whip").is_none());
}

#[test]
fn an_added_entry_is_not_mixed_with_a_later_namesake() {
    let stored = amended(&SYSTEM, "", "goods.Flute.price = 2").house_rules;
    let later = later("goods.Flute = { price = 1, weight = 9, source = 'book' }");
    assert_eq!(values(&later, &stored)["goods"]["Flute"], toml::toml! { price = 2 }.into());
}

#[test]
fn an_entry_can_be_replaced_whole() {
    let stored = amended(&SYSTEM, "", "goods.Knife = { price = 2, whole = true }").house_rules;
    assert_eq!(values(&SYSTEM, &stored)["goods"]["Knife"], toml::toml! { price = 2 }.into());
}

#[test]
fn a_patch_is_stored_whatever_its_layout() {
    for (system, patch) in [
        (&SYSTEM, "goods = { Flute.price = 1, Rope = { price = 9, text = 'Long.' } }"),
        (
            &SYSTEM,
            "[goods.Flute] # ours\nprice = 1\n[goods]\nDrum = {\n  price = 2, # loud\n}\nHarp.price = 3",
        ),
        (
            &SYSTEM,
            "[careers]\nReeve = { class = 'Citizen', scheme.Ld = 3 }\nFarmer.routes.Free.abilities = ['Wit']",
        ),
        (
            &SYSTEM,
            "[[terms.coins]]\none = 'mark'\nmany = 'marks'\nworth = 200\n[[terms.coins]]\none = 'bit'\nmany = 'bits'\nworth = 1",
        ),
        (&avatar::SYSTEM, "[actions.rows]\n1 = 1\n9 = 2\n[races]\nremove = true"),
        (&aif::SYSTEM, "[[occupations.Scout.gains]]\nto = ['Duck']\nplus = 1\n[stages.gains]\nSpeed = 1"),
        (&CUSTOM, "attributes.Z.dice = 'd6'\n[attributes.A]\ndice = 'Z'\n[start]\nfate = { remove = true }"),
    ] {
        let rules = amended(system, "", patch);
        let (admitted, stored) = system.admit(&rules.house_rules).unwrap();
        assert_eq!(admitted, rules.house_rules);
        assert!(stored.topics() == rules.game.topics(), "{patch}");
        let again = amended(system, &rules.house_rules, &download(system, &rules.house_rules));
        assert!(again.changes.is_empty() && again.game.topics() == rules.game.topics(), "{patch}");
    }
}

#[test]
fn the_order_of_a_whole_file_is_kept() {
    let file = download(&SYSTEM, "")
        .replacen("[careers.Farmer]", &format!("{CAREER}\n[careers.Farmer]"), 1)
        .replacen("\n[goods]\n", "\n[goods]\nFlute = { price = 1 }\n", 1);
    let rules = amended(&SYSTEM, "", &file);
    assert_eq!(read(&SYSTEM, &rules.house_rules).topics(), rules.game.topics());
    assert_eq!(download(&SYSTEM, &rules.house_rules), file);
}

#[test]
fn what_the_gm_removed_leaves_a_later_list() {
    let stored = amended(&SYSTEM, "", "goods.Whip.remove = true").house_rules;
    let later = later("careers.Farmer.equipment = ['Whip', 'Rope']");
    assert!(read(&later, &stored).item("Whip").is_none());
    assert_eq!(values(&later, &stored)["careers"]["Farmer"]["equipment"], vec!["Rope"].into());
}

#[test]
fn only_the_change_that_no_longer_fits_is_set_aside() {
    let (no_whip, needs_whip) = (later("goods.Whip.remove = true"), later("goods.Rope.ammunition = 'Whip'"));
    for (patch, later, cause) in [
        ("goods.Rope.ammunition = 'Whip'", &no_whip, "goods.Rope.ammunition"),
        ("kits.Ours.from = ['Rope', 'Whip']", &no_whip, "kits.Ours.from"),
        ("goods.Whip.weight = 1", &no_whip, "goods.Whip.price"),
        ("goods.Whip.remove = true", &needs_whip, "goods.Rope.ammunition"),
    ] {
        let stored = amended(&SYSTEM, "", &format!("age.adult = 18\n{patch}\n{CAREER}")).house_rules;
        let in_force = later.read(&stored).unwrap();
        assert!(
            matches!(in_force.set_aside(), [only] if only.starts_with(cause)),
            "{:?}",
            in_force.set_aside()
        );
        // An export of it imports, and still says what was set aside.
        let file = download(later, &later.admit(&stored).unwrap().0);
        let values: toml::Table = file.parse().unwrap();
        assert!(file.starts_with("# Set aside") && file.contains(cause), "{patch}");
        assert!(values["age"]["adult"] == 18.into() && values["careers"].get("Reeve").is_some(), "{patch}");
    }
}

#[test]
fn two_problems_in_one_field_cost_only_that_field() {
    let stored = "[tables.Legs]\nsource = 'srd'\nrows = { 1-5 = 'Nonesuch', 5-9 = 'Nonesuch' }";
    let file = download(&SYSTEM, stored);
    assert!(file.starts_with("# Set aside"));
    let legs = &file.parse::<toml::Table>().unwrap()["tables"]["Legs"];
    let usual = &SYSTEM.built_in_file().unwrap().sections["tables"]["Legs"];
    assert_eq!((&legs["source"], &legs["rows"]), (&"srd".into(), &usual["rows"]));
}

#[test]
fn rules_that_are_past_saving_give_way_to_the_built_in_ones() {
    let in_force = SYSTEM.read("whole = true\n[novelty]").unwrap();
    assert!(in_force.set_aside().iter().any(|cause| cause.starts_with("All the house rules")));
    assert_eq!(in_force.game.topics(), SYSTEM.built_in().unwrap().topics());
}

#[test]
fn a_small_change_takes_little_memory_and_plays_as_the_whole_file_does() {
    for (system, patch) in [
        (&SYSTEM, CAREER),
        (&SYSTEM, "abilities.Knack = {}"),
        (&SYSTEM, "goods.Whip.remove = true\ngoods.Rope.price = 9"),
        (&avatar::SYSTEM, "goods.Spear.remove = true\nfate.play = 1"),
        (&d20_40k::SYSTEM, "skills.Juggle.ability = 'DEX'"),
        (&aif::SYSTEM, "species.Human.stamina = 11"),
        (&CUSTOM, "attributes.Grit.dice = 'd6'"),
    ] {
        let whole = amended(system, "", patch);
        let shared = system.read(&whole.house_rules).unwrap();
        assert!(shared.footprint.bytes() < 12 << 10, "{patch}: {}", shared.footprint.bytes());
        assert_eq!(shared.game.topics(), whole.game.topics());
        for name in whole.game.topics().iter().map(|topic| topic.name.to_uppercase()).chain(["whip".into()]) {
            assert_eq!(shared.game.item(&name), whole.game.item(&name));
        }
    }
}

//! A GM's changes to the rules file.

use itertools::join;

use super::*;
use crate::rules::procedure::rehearsal::{DEFAULT, quick};

/// The example at the top of the rules file.
fn deliverer() -> String {
    join(
        SYSTEM
            .text
            .lines()
            .take_while(|line| line.starts_with('#'))
            .filter_map(|line| line.strip_prefix("#   ")),
        "\n",
    )
}

fn problems(patch: &str) -> String {
    join(SYSTEM.amend("", patch).err().expect("the patch was accepted"), "\n")
}

fn many(campaign: &Campaign, count: u64) -> impl Iterator<Item = Character> {
    (0..count).map(|seed| quick(seed, |t| campaign.create(t)).0.sheet.read().unwrap())
}

#[test]
fn a_career_is_added_and_another_removed_in_ten_lines() {
    assert!(deliverer().lines().count() <= 10);
    let campaign = campaign().amended(&deliverer());
    let (_, log) = campaign.until(&["Human", "Male", "Citizen", "Ground"], &[&AVERAGE, &[100], &[1, 1]]);
    assert_has(&log, "→ Hive Courier\nAbilities: Flee, Fleet of Foot");
    assert!(many(&campaign, 300).all(|sheet| sheet.career != "Beggar"));
}

#[test]
fn a_sheet_outlives_its_career_and_species() {
    let campaign = campaign().amended("careers.Farmer.remove = true\nspecies.Human.remove = true");
    let mut hero = campaign.novice("Farmer").awarded(200);
    assert_eq!(hero.open().summary(), "Human Farmer");
    assert_eq!(hero.advance("S", &["Buy"], &[3]), "S 50 → 53");
    assert_eq!(hero.advance("break", &["Miner", "Buy"], &[]), "Farmer → Miner");
    assert!(many(&campaign, 100).all(|sheet| sheet.species != "Human"));
}

#[test]
fn a_removed_sub_species_is_rolled_again() {
    let (_, log) = campaign().amended("species.Ogryn.remove = true").until(&[DEFAULT], &[&[9, 8, 1]]);
    assert_has(&log, "Roll again\n");
    assert!(log.ends_with("Human"));
}

#[test]
fn a_new_advanced_career_names_its_own_ways_in() {
    let patch = "[careers.Reeve]\nclass = \"citizen\"\nadvanced = true\n\
        scheme = { ld = 3 }\nentered_from = [\"farmer\"]";
    let mut hero = campaign()
        .amended(patch)
        .novice("Farmer")
        .set("Abilities", "Animal Care, Survival, Identify Plant")
        .awarded(100);
    hero.advance("exit:Reeve", &["Buy", "Approve"], &[]);
    assert_eq!([hero.sheet().class, hero.sheet().scheme.show()], ["Citizen", "Ld 3"]);
}

#[test]
fn the_real_ranges_replace_the_shares() {
    let patch =
        "[classes.Citizen.table]\ndice = \"d100\"\nrows = { \"01-99\" = \"miner\", \"00\" = \"Farmer\" }";
    let (_, log) = campaign()
        .amended(patch)
        .until(&["Human", "Male", "Citizen"], &[&AVERAGE, &[99], &[100; 3], &[1, 1]]);
    assert_has(&log, "in 1–99 → Miner");
}

#[test]
fn a_new_species_borrows_a_column() {
    let felinid = "[species.Felinid]\n\
        statline = { WS = 55, BS = 50, S = 45, T = 45, I = 65, Wp = 45, Sg = 50, Nv = 50, Ld = 45 }";
    assert_has(&problems(felinid), "No ability table has a column for Felinid.");
    let campaign = campaign().amended(&format!("{felinid}\ncolumn = \"ratling\""));
    let (_, log) = campaign.until(&["Felinid", "Male", "Citizen"], &[&super::creation::farmer(), &[1, 94]]);
    assert_has(&log, "in 94–99 → Wit");
}

#[test]
fn whatever_could_stall_creation_is_reported() {
    for (patch, problem) in [
        ("[classes.Citizen]\nneeds_all = { T = 30 }", "species.Human: It needs a class with no requirements"),
        (
            "[classes.Citizen.table]\ndice = \"d2\"\nrows = { \"1-2\" = \"Trader\" }",
            "open to the species Ogryn",
        ),
        ("[classes.Citizen.table]\ndice = \"d4\"\nrows = { \"1-2\" = \"Farmer\" }", "no row has 3–4"),
        (
            "[classes.Citizen.table]\ndice = \"d2\"\nrows = { \"1-2\" = \"Spy\" }",
            "\"Spy\" is not a basic Citizen career",
        ),
        ("[tables.Legs]\nrows = { \"1-100\" = \"Mutations\" }", "no mutation called \"Mutations\""),
        ("[creation]\nrandom_abilities = \"9000d1 - 8999\"", "at most 20 plain dice"),
        ("[creation]\nwillpower_per_power = 0", "must be from 1 to 999"),
        ("[classes.Citizen]\nmoney = \"d10 - 5\"", "that give 0 to"),
        ("[species.Squat]\nsecond_roll = \"9-10\"", "overlap on 9"),
        ("[species.Squat]\nstatline = { WS = 50 }", "statline.BS"),
        ("[careers.Farmer]\nabilities = [\"Swin\"]", "Did you mean Swim?"),
        ("[careers.Farmer]\nexits = [\"Spyy\"]", "Did you mean Spy?"),
        ("[careers.Farmer]\nequipment = [\"Knive\"]", "Did you mean Knife?"),
        ("[careers.Farmer]\nscheme = { Agility = 1 }", "not a characteristic"),
        ("[careers.Farmer]\nchances = { 150 = [\"Swim\"] }", "not a chance from 1 to 100"),
        ("[goods.Rope]\nprice = 0.001", "not a whole number of coins"),
        ("[ability_tables.Citizen]\nrows = { Swim = \"01-00 | 01-00\" }", "Give 6 ranges"),
    ] {
        assert_has(&problems(patch), problem);
    }
}

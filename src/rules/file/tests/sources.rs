//! No house figure is shown as a book's.

use itertools::join;

use super::*;
use crate::rules::games::{aif, avatar, d20_40k, imperium};

#[test]
fn a_books_entry_marks_each_figure_that_is_ours() {
    for (system, name, marked) in [
        (&d20_40k::SYSTEM, "Scout Power", "DR without the feat (house): 0"),
        (&d20_40k::SYSTEM, "Leather Jacket", "Needs (house): Armour Proficiency (light)"),
        (&d20_40k::SYSTEM, "Builder", "+2 with 2 chosen skills (house)."),
        (&d20_40k::SYSTEM, "Weapon Finesse", "one melee weapon (house)."),
        (&d20_40k::SYSTEM, "Smart", "Class skills (house): "),
        (&d20_40k::SYSTEM, "Strong", "Defense\nLeadership (house)"),
        (&d20_40k::SYSTEM, "Tau", "Size (house): Medium\nSpeed (house): 30 ft"),
        (&d20_40k::SYSTEM, "Renown", "Leadership +3 (house)."),
        (&d20_40k::SYSTEM, "Knowledge (trade)", "Rolled with INT (house)."),
        (&aif::SYSTEM, "Manipulation", "hand to hand (house)."),
        (&aif::SYSTEM, "Tamper points", "Added to any tampering (house)."),
        (&aif::SYSTEM, "Xoid", "Armour (house): 2"),
        (&aif::SYSTEM, "Scout", "Hide/Sneak/Swipe/Locate +5 (house)"),
        (&avatar::SYSTEM, "Fire", "Opposite (house): Water."),
        (&avatar::SYSTEM, "Cruel", "Assassin (house)"),
        (
            &imperium::SYSTEM,
            "Knife",
            "Price (house): 2 sestertii\nAvailability (house): Common weapon\nEncumbrance: 5",
        ),
        (&imperium::SYSTEM, "Academic – Student", "Exits (house): "),
        (&imperium::SYSTEM, "Academic – Student", "25% each (house): "),
        (&imperium::SYSTEM, "Daemonology", "Banishment, "),
    ] {
        let (source, words) = look_up(&*system.built_in().unwrap(), name);
        assert!(source != Source::House && words.contains(marked), "{name} is {source}:\n{words}");
    }
}

#[test]
fn changing_a_figure_that_is_marked_house_leaves_the_rest_the_books() {
    let knife = |patch: &str| {
        let rules = amended(&imperium::SYSTEM, "", &format!("[goods.Knife]\n{patch}"));
        look_up(&*rules.game, "Knife").0
    };
    let patches = ["price = 3", "weight = 1\nhouse = ['weight']", "weight = 1", "price = 3\nhouse = []"];
    assert_eq!(patches.map(knife), [Source::Book, Source::Book, Source::House, Source::House]);
    let slip = problems(&imperium::SYSTEM, "", "goods.Knife.house = ['prize']");
    assert_eq!(slip, ["Line 1, goods.Knife.house: \"prize\" is not allowed here. Did you mean price?"]);
}

#[test]
fn a_rule_whose_figures_are_changed_stops_being_the_books() {
    for (system, patch, rule) in [
        (&imperium::SYSTEM, "costs.career_exit = 50", "Experience"),
        (&imperium::SYSTEM, "play.off_hand = -5", "Tests"),
        (&d20_40k::SYSTEM, "combat.dead_at = -20", "Hit points"),
        (&d20_40k::SYSTEM, "scores.budget = 32", "Ability scores"),
        (&aif::SYSTEM, "play.dying_below = -20", "Stamina"),
        (&avatar::SYSTEM, "fate.creation = 5", "Fate points"),
    ] {
        assert_ne!(look_up(&*system.built_in().unwrap(), rule).0, Source::House, "{rule}");
        assert_eq!(look_up(&*amended(system, "", patch).game, rule).0, Source::House, "{rule}");
    }
}

#[test]
fn a_file_without_the_marks_changes_no_entrys_source() {
    let system = &imperium::SYSTEM;
    let file = download(system, "");
    let rules = amended(system, "", &join(file.lines().filter(|line| !line.starts_with("house = ")), "\n"));
    assert_eq!(look_up(&*rules.game, "Academic – Student").0, Source::Book);
}

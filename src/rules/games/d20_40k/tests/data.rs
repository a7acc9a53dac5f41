//! The built-in rules file, and what is refused in a GM's.

use itertools::join;

use super::*;
use crate::rules::Role;
use crate::rules::file::Source;
use crate::rules::games::d20_40k::settings::STARTING_LEVEL;
use crate::rules::procedure::rehearsal::{quick, wander};

#[test]
fn the_races_and_classes_are_the_books() {
    let topics = Table::new().game.topics();
    let named = |role| join(topics.iter().filter(|topic| topic.role == role).map(|topic| &topic.name), " ");
    assert_eq!(named(Role::Species), "Human Ratling Squat Ogryn Tau Eldar Ork Gretchin");
    assert_eq!(named(Role::Class), "Strong Fast Tough Smart Dedicated Charismatic");
    let house = topics.iter().filter(|topic| topic.role == Role::Species && topic.source == Source::House);
    assert_eq!(join(house.map(|topic| &topic.name), " "), "Ratling Squat Ogryn");
    for topic in &topics {
        assert!(topic.text.ends_with('.'), "{topic:?}");
    }
}

#[test]
fn each_class_ends_on_its_printed_row() {
    let table = Table::new();
    for (class, [attack, fortitude, reflex, will, defense, leadership], die) in [
        ("Strong", [10, 5, 3, 3, 5, 2], 8),
        ("Fast", [7, 3, 5, 3, 8, 3], 8),
        ("Tough", [7, 5, 3, 3, 5, 3], 10),
        ("Smart", [5, 3, 3, 5, 3, 4], 6),
        ("Dedicated", [7, 5, 3, 5, 5, 4], 6),
        ("Charismatic", [5, 5, 5, 3, 3, 5], 6),
    ] {
        let created = table.paper(["Human", "10 10 10 10 10 10", &format!("{class} 10"), "", ""]);
        let sheet = table.open(&created);
        assert_values(
            &*sheet,
            &[("Fortitude", fortitude), ("Reflex", reflex), ("Will", will), ("BAB", attack)],
        );
        assert_values(
            &*sheet,
            &[("Defense", 10 + defense), ("Leadership", leadership), ("HP", die + 9 * (die / 2 + 1))],
        );
    }
}

#[test]
fn a_race_is_added_in_a_few_lines() {
    let table = Table::amended("[races.Kroot]\nscores = { str = 2 }\nspeed = 35\nbonus = { survival = 4 }");
    let created = table.paper(["Kroot", "10 10 10 10 10 10", "Fast", "", ""]);
    assert_shows(&*table.open(&created), &["Race: Kroot (house)", "Speed: 35 ft", "Survival +4 (0 ranks)"]);
}

#[test]
fn the_manuals_example_loads() {
    let page = include_str!("../../../../../docs/games/d20-40k.md");
    let table = Table::amended(page.split("```").nth(1).unwrap().trim_start_matches("toml"));
    let created = table.paper(["Kroot", "10 14 10 10 10 10", "Fast", "|Hive Runner", ""]);
    assert_values(&*table.open(&created), &[("Speed", 35), ("Hide", 4)]);
}

#[test]
fn a_bad_file_is_told_where_and_why() {
    for (patch, problem) in [
        (
            "[classes.Fast]\nskills = [\"Hied\"]",
            "classes.Fast.skills: There is no skill called \"Hied\". Did you mean Hide?",
        ),
        ("[classes.Fast]\nhit_die = 0", "classes.Fast.hit_die: This is 0, and it must be from 1 to 100."),
        (
            "[classes.Fast]\nwill = [0, 0]",
            "classes.Fast.will: This lists 2 levels, and a character can need 10.",
        ),
        ("[feats.Run]\nneeds = [\"Dodgy\"]", "Did you mean Dodge?"),
        ("[feats.Run]\nneeds = [\"Pilto 4 or DEX 13\"]", "Did you mean Pilot?"),
        ("[feats.Run]\nbonus = { Sped = 5 }", "Did you mean Speed?"),
        ("[feats.Robust]\ntext = \"Again.\"", "Something else is called Robust"),
        ("[races.Ork]\nscores = { LUCK = 2 }", "\"LUCK\" is not one of STR"),
        ("[races.Ork]\nlevel_adjustment = 5", "This lists 12 levels, and a character can need 15."),
        ("[levels]\nfeat_every = 0", "levels.feat_every: This is 0"),
        ("[scores]\ncosts = []", "must start at 0"),
        ("[scores]\ndice = \"9000d6kh3\"", "won't do here"),
        ("[credit]\ndice = \"2d4+STR\"", "won't do here"),
        ("[goods.Rope]\nweight = -1", "goods.Rope.weight"),
    ] {
        let problems = join(SYSTEM.amend("", patch).err().unwrap_or_default(), "\n");
        assert!(problems.contains(problem), "{patch}: {problems}");
    }
}

#[test]
fn the_barest_rules_still_make_characters() {
    let cut = |section: &str| SYSTEM.text.find(section).unwrap();
    let text = SYSTEM.text[..cut("\n[sizes]")].lines().map(|line| match line.split_once(" = [\"") {
        Some((key, _)) if key != "pips" => format!("{key} = []\n"),
        _ => format!("{line}\n"),
    });
    let columns = ["attack", "fortitude", "reflex", "will", "defense", "leadership"];
    let columns = columns.map(|column| format!("{column} = {:?}\n", [0; 10])).concat();
    let entries = format!(
        "[sizes.Medium]\n[races.Human]\n[skills.Hide]\n[classes.Plain]\nhit_die = 1\nskill_points = 9\n{columns}"
    );
    let file = format!("whole = true\n{}{entries}", text.collect::<String>());
    let game = SYSTEM.amend("", &file).unwrap().game;
    let table = Table { game, options: Options::default() }.with(&STARTING_LEVEL, "10");
    let (created, _) = quick(1, table.creation(Method::Rolled));
    assert_shows(&*table.open(&created), &["Class: Plain 10", "Hide (6 ranks)"]);
    for method in [Method::Rolled, Method::Entered] {
        assert!(wander(1, table.creation(method)).is_some());
    }
}

//! Each rule of creation.

use itertools::join;

use super::*;
use crate::dice::Fair;
use crate::rules::games::d20_40k::settings::{
    AVERAGE_HIT_POINTS, BACKGROUNDS, RACES, SCORES, STARTING_LEVEL,
};
use crate::rules::procedure::rehearsal::{DONE, play, quick};
use crate::rules::procedure::{Controller, Steps, Turn, run};
use crate::rules::{FateMode, Start};

const SPREAD: &str = "15 14 13 12 10 8";
/// A Strong human, up to the skills.
const LABOURER: [&str; 5] = ["Strong", "Human", SPREAD, "Blue Collar", "Climb, Drive, Ride"];

fn after(start: &[&str], more: &[&str]) -> Question {
    Table::new().question(Method::Points, &[start, more].concat(), &[4, 4])
}

fn left(question: &Question) -> &str {
    let Shape::Allot(spread) = &question.shape else { panic!("not a spread: {question:?}") };
    &spread.left
}

#[test]
fn scores_cost_what_the_book_says() {
    for (score, cost) in (8..=18).zip([0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16]) {
        let question = after(&["Strong", "Human"], &[&format!("{score} 8 8 8 8 8")]);
        assert_eq!(left(&question), format!("{} points left", 25 - cost));
    }
}

#[test]
fn an_illegal_spread_gets_its_reason_and_is_kept() {
    let question = after(&["Strong", "Human"], &["18 16 8 8 8 8"]);
    assert_eq!(question.problem.as_deref(), Some("That is 1 point too many."));
    let Shape::Allot(spread) = question.shape else { panic!() };
    assert_eq!(spread.input.value, "18 16 8 8 8 8");
    assert!(after(&["Strong", "Human"], &["19 8 8 8 8 8"]).problem.unwrap().contains("from 8 to 18"));
}

#[test]
fn the_suggested_spread_suits_the_class_and_the_budget() {
    let suggested = |table: Table| match table.question(Method::Points, &["Smart", "Human"], &[]).shape {
        Shape::Allot(spread) => spread.suggested,
        shape => panic!("{shape:?}"),
    };
    assert_eq!(suggested(Table::new()), "STR 8, DEX 14, CON 13, INT 15, WIS 12, CHA 10");
    assert_eq!(suggested(Table::amended("scores.budget = 5")), "STR 8, DEX 9, CON 9, INT 9, WIS 9, CHA 9");
    let rich = suggested(Table::amended("scores.budget = 32"));
    assert_eq!(rich, "STR 8, DEX 15, CON 14, INT 16, WIS 13, CHA 11");
}

#[test]
fn rolled_scores_drop_the_lowest_die_and_are_each_used_once() {
    let faces = [[1, 6, 6, 6], [1, 1, 1, 1], [4; 4], [4; 4], [3; 4], [3; 4]].concat();
    let table = Table::new().with(&SCORES, "rolled");
    let question = table.question(Method::Rolled, &["Fast", "Ork", "18 18 12 12 9 9"], &faces);
    assert_eq!(question.problem.as_deref(), Some("Use each of your rolls once: 18 12 12 9 9 3."));
    let answers = ["Fast", "Ork", "18 3 12 12 9 9"];
    let log = rehearsal::script(&answers, &mut Scripted::new(faces), table.creation(Method::Rolled)).log;
    assert!(rehearsal::text(&log).contains("Ork: STR 20, DEX 3, CON 16, INT 10, WIS 7"), "{log:?}");
}

#[test]
fn the_campaign_can_fix_the_score_method() {
    let title = |table: Table| table.question(Method::Rolled, &["Fast", "Human"], &[]).title;
    assert_eq!(title(Table::new()), "Score method");
    assert_eq!(title(Table::new().with(&SCORES, "point buy")), "Ability scores");
    let stop = Table::new().with(&SCORES, "rolled").stop(Method::Points, &["Fast", "Human"], &[]);
    assert!(matches!(stop, Stop::Refused(refusal) if refusal.0.contains("rolls its ability scores")));
}

#[test]
fn the_gm_lists_the_races_and_backgrounds() {
    let table = Table::new().with(&RACES, "ork; GRETCHIN").with(&BACKGROUNDS, "rural, athlete, criminal");
    assert_eq!(offered(&table.question(Method::Points, &["Smart"], &[])), ["Ork", "Gretchin"]);
    let backgrounds =
        |scores| offered(&table.question(Method::Points, &["Smart", "Ork", scores], &[])).join(", ");
    assert_eq!(backgrounds(SPREAD), "Athlete, Criminal, Rural");
    assert_eq!(backgrounds("8 14 13 12 10 15"), "Criminal, Rural", "an Athlete needs STR or DEX 13");
    let paper = table.question(Method::Entered, &["Ork", SPREAD, "Smart|Doctor"], &[]);
    assert_eq!(paper.problem.unwrap(), "The backgrounds in this campaign are Athlete, Criminal, Rural.");
}

#[test]
fn a_slip_in_the_gms_list_is_pointed_out() {
    let stop = Table::new().with(&RACES, "Humen").stop(Method::Points, &["Smart"], &[]);
    assert!(matches!(stop, Stop::Refused(refusal) if refusal.0.contains("Did you mean Human?")));
    let (_, log) = quick(1, Table::new().with(&RACES, "Ork, Humen").creation(Method::Rolled));
    assert!(
        rehearsal::text(&log).contains("Allowed races: \"Humen\" is not in the rules. Did you mean Human?")
    );
}

#[test]
fn skill_points_follow_class_intelligence_and_race() {
    let points =
        |class, race, scores| left(&after(&[class, race, scores, "Dilettante", "Ride"], &[])).to_owned();
    assert_eq!(points("Smart", "Human", "8 14 13 15 12 10"), "44 skill points left");
    assert_eq!(points("Fast", "Ork", SPREAD), "16 skill points left");
    assert_eq!(points("Strong", "Ork", "15 14 13 8 12 10"), "4 skill points left", "at least 1 a level");
}

#[test]
fn a_skill_takes_at_most_four_points_at_level_1() {
    let problem = |line| after(&LABOURER, &[line]).problem.unwrap();
    assert_eq!(problem("Climb 5"), "Climb is 5, and it must be from 0 to 4.");
    assert_eq!(problem("Hide 3"), "Hide is 3, and it must be from 0 to 2.");
    assert_eq!(left(&after(&LABOURER, &["Hide 2, Drive 4"])), "8 skill points left");
    assert_eq!(after(&LABOURER, &["Hide 2", DONE]).problem.unwrap(), "That leaves 12 skill points to use.");
}

#[test]
fn talents_and_feats_open_as_their_prerequisites_are_met() {
    let talents = after(&LABOURER, &[DEFAULT]);
    assert_eq!(offered(&talents), ["Extreme Effort", "Ignore Hardness", "Melee Smash"]);
    let first = after(&LABOURER, &[DEFAULT, "Melee Smash"]);
    let second = after(&LABOURER, &[DEFAULT, "Melee Smash", "Power Attack"]);
    for (feat, open) in [
        ("Power Attack", [true, false]),
        ("Cleave", [false, true]),
        ("Great Cleave", [false, false]),
        ("Quick Draw", [true, true]),
        ("Combat Expertise", [false, false]),
        ("Surface Vehicle Operation", [true, true]),
        ("Surgery", [false, false]),
        ("Simple Weapons Proficiency", [false, false]),
    ] {
        assert_eq!([&first, &second].map(|question| offered(question).contains(&feat)), open, "{feat}");
    }
}

#[test]
fn races_have_their_own_feats() {
    let feat =
        |race, more: &[&str]| after(&["Strong", race, SPREAD, "Dilettante", "Ride", DEFAULT, DEFAULT], more);
    assert_eq!(
        offered(&feat("Eldar", &[])),
        ["Arcane Heritage", "Innate Gift", "Mystic Heritage", "Lightning Reflexes"]
    );
    assert_eq!(feat("Ork", &["Run"]).title, "Starting gear");
    assert!(offered(&feat("Human", &[])).contains(&"Wild Talent"));
    assert!(!offered(&feat("Tau", &[])).contains(&"Wild Talent"));
}

#[test]
fn credit_counts_background_and_feats_and_an_ogryn_has_more_hit_dice() {
    let answers = [
        "Tough",
        "Ogryn",
        SPREAD,
        "Dilettante",
        "Ride",
        "Spot 4, Ride 4",
        "Robust",
        "Windfall",
        DONE,
        DEFAULT,
    ];
    let table = Table::new();
    let (created, _) = play(&answers, &[3, 6, 1, 2], table.creation(Method::Points));
    assert_eq!(balance(&created, TrackId::Money), 3 + 6 + 3);
    assert_eq!(balance(&created, TrackId::Xp), 3_000);
    let hit_points = 10 + 3 + 6 + 3 * 3 + 1;
    assert_values(
        &*table.open(&created),
        &[("HP", hit_points), ("Leadership", 1), ("Defense", 10 + 1 + 1 - 1), ("DR", 1)],
    );
}

#[test]
fn the_background_sets_the_youngest_age() {
    let question = after(&LABOURER, &[DEFAULT, DEFAULT, DEFAULT, "Run", DONE, "17"]);
    assert_eq!(question.problem.unwrap(), "Age is a whole number of years, and at least 18 here.");
}

#[test]
fn average_hit_points_roll_no_die() {
    let table = Table::new().with(&AVERAGE_HIT_POINTS, "on").with(&STARTING_LEVEL, "2");
    let rest = [DEFAULT, "Melee Smash", "Run", "Brawl", "Tough", DEFAULT, "Second Wind", DONE, DEFAULT];
    let (created, _) = play(&[&LABOURER[..], &rest].concat(), &[1, 1], table.creation(Method::Points));
    assert_values(&*table.open(&created), &[("HP", 8 + 1 + 6 + 1)]);
    assert_eq!([TrackId::Xp, TrackId::Fate].map(|account| balance(&created, account)), [1_000, 6]);
}

#[test]
fn action_points_stay_open_in_every_fate_mode() {
    let table = Table::new();
    for fate in [FateMode::Open, FateMode::Secret, FateMode::None] {
        let start = Start { method: Method::Rolled, options: &table.options, fate };
        let (created, _) = quick(7, |t| table.game.create(t, &start));
        assert_eq!(balance(&created, TrackId::Fate), 5);
        assert_eq!(table.open(&created).secret_fate().range(), Some(1..=3));
    }
}

#[test]
fn an_npc_gets_the_race_class_and_background_wished_for() {
    let table = Table::new().with(&RACES, "Human").with(&BACKGROUNDS, "Rural");
    let controller = Controller::Npc { wishes: ["gretchin", "Smart", "Creative"].map(String::from).into() };
    let turn = Turn { controller, ..Turn::default() };
    let progress = run(Steps::automatic(), turn, &mut Fair::seeded(3, 0), table.creation(Method::Rolled));
    assert!(progress.unmet.is_empty());
    assert_shows(
        &*table.open(&progress.outcome.unwrap()),
        &["Race: Gretchin", "Class: Smart 1", "Background: Creative"],
    );
}

#[test]
fn a_paper_character_is_copied_as_people_type_it() {
    let answers = [
        "ork",
        "strength 18, dex 9, con 16, int 12, wis 8, cha 10",
        "strong 3 / Smart 2|military|climb; hide",
        "climb: 6, knowledge (tactics) 2|toughness x2, weapon focus (choppa), Educated: art + tactics|savant: repair|50",
        "12,500|6|3|choppa, knife ×2, Lucky tooth",
        "30",
    ];
    let table = Table::new();
    let (created, log) = play(&answers, &[], table.creation(Method::Entered));
    let sheet = table.open(&created);
    assert_values(
        &*sheet,
        &[("HP", 50), ("Choppa", 9), ("Climb", 11), ("Knowledge (tactics)", 5), ("Repair", 3)],
    );
    assert_shows(&*sheet, &["Toughness ×2", "Educated: art + tactics", "Rank: Skarboy"]);
    let balances = [TrackId::Xp, TrackId::Money, TrackId::Fate].map(|account| balance(&created, account));
    assert_eq!(balances, [12_500, 6, 3]);
    assert_eq!(join(created.gear.items(), ", "), "Choppa, Knife ×2, Lucky tooth");
    assert!(log.contains("no figures in the rules: Lucky tooth"), "{log}");
}

#[test]
fn a_slip_on_paper_names_its_cause() {
    for (answers, cause) in [
        (&["Strnog 2"][..], "Did you mean Strong?"),
        (&["Strong 6, Fast 5"], "add up to at most 10"),
        (&["Strong 1, strong 1"], "given twice"),
        (&["Strong 2", "Hied 4"], "Did you mean Hide?"),
        (&["Strong 2", "Hide 2.5"], "Hide"),
        (&["Strong 2", "Hide"], "needs a whole number"),
        (&["Strong 2", "|Weapon Focus"], "Say what Weapon Focus is for"),
        (&["Strong 2", "|Dodge x2"], "at most 1 time"),
        (&["Strong 2", "", "999"], "at least 1000 XP"),
    ] {
        let question = Table::new().question(Method::Entered, &[&["Human", SPREAD], answers].concat(), &[]);
        assert!(question.problem.as_ref().is_some_and(|problem| problem.contains(cause)), "{question:?}");
    }
}

#[test]
fn a_quick_alien_has_its_own_peoples_arms_and_no_imperial_past() {
    let table = Table::new();
    for (race, usual, own) in [
        ("Eldar", "Shuriken Pistol", &["Sword", "Knife", "Eldar Underweave"][..]),
        ("Tau", "Pulse Pistol", &["Knife", "Tau Work Suit"]),
        ("Ork", "Slugga", &["Choppa", "Club", "Studded", "Leather Jacket"]),
        ("Gretchin", "Grot Blasta", &["Knife", "Leather Jacket"]),
    ] {
        let mut armed = 0;
        for seed in 0..40 {
            let turn = Turn { controller: Controller::Npc { wishes: vec![race.into()] }, ..Turn::default() };
            let progress =
                run(Steps::automatic(), turn, &mut Fair::seeded(seed, 0), table.creation(Method::Rolled));
            let (log, gear) = (rehearsal::text(&progress.log), progress.outcome.unwrap().gear);
            let fitting = [&["Backpack", "Rations", "Glow-globe", usual], own].concat();
            assert!(gear.items().iter().all(|item| fitting.contains(&&*item.name)), "{log}");
            assert!(!log.contains("Background: Ad") || log.contains("Background: Adventurer"), "{log}");
            armed += usize::from(gear.find(usual).is_some());
        }
        assert!(armed >= 30, "{armed} of 40 have a {usual}");
    }
}

#[test]
fn a_player_can_still_pick_a_background_that_the_dice_would_not() {
    let question = after(&["Smart", "Eldar", SPREAD], &[]);
    let backgrounds = offered(&question);
    assert_eq!((backgrounds[0], backgrounds[8]), ("Academic", "Adeptus Mechanicus"));
}

#[test]
fn a_menu_marks_house_entries_and_house_figures() {
    let Shape::Pick { options, .. } = after(&["Smart"], &[]).shape else { panic!("no list of races") };
    let detail = |race| &options.iter().find(|option| option.name == race).unwrap().detail;
    assert!(detail("Ratling").starts_with("House. STR -2, DEX +2. 20 ft."));
    assert!(detail("Gretchin").starts_with("STR -4, DEX +4, CON -2, WIS -2. 20 ft (house)."));
}

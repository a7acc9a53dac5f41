use itertools::join;

use super::super::personality::DEMEANOUR;
use super::*;
use crate::dice::{Fair, Scripted};
use crate::rules::Item;
use crate::rules::procedure::rehearsal::{DEFAULT, DONE, play, quick, script};
use crate::rules::procedure::{Controller, Question, Seat, Shape, Steps, Stop, Turn, run};

const KEEP: &str = "Keep these rolls";
const SAVE: &str = "Save the rest for play";
/// From the demeanour to the skill points, with no dice.
const PERSONALITY: [&str; 5] =
    ["Choose them", "Bold, Arrogant, Sedate, Capricious, Loyal", "Metal, Wood, Night", "Challenge", DONE];
const SKILLS: &str = "Bladesman 40, Archer 25, Ride 30, Swim 5";
/// Six attributes of rank 4, each coming to 10.
const TENS: [u32; 12] = [10; 12];

/// The answers up to the rerolls, then the usual personality and skills, then the purchases.
fn answers<'a>(before: &[&'a str], after: &[&'a str]) -> Vec<&'a str> {
    [before, &PERSONALITY, &[SKILLS], after].concat()
}

fn question(game: &Arc<dyn Game>, answers: &[&str]) -> Question {
    match script(answers, &mut Fair::seeded(1, 0), creating(game, Method::Rolled)).outcome {
        Err(Stop::Waiting(question)) => *question,
        other => panic!("no question after {answers:?}: {other:?}"),
    }
}

fn offered(question: &Question) -> Vec<&str> {
    let Shape::Pick { options, .. } = &question.shape else { panic!("{question:?} is no list") };
    options.iter().map(|option| option.name.as_str()).collect()
}

fn spread(question: &Question) -> (Vec<i64>, &str) {
    let Shape::Allot(spread) = &question.shape else { panic!("{question:?} is no spread") };
    (spread.slots.iter().map(|(_, value, _)| *value).collect(), &spread.left)
}

#[test]
fn fairn_is_made_as_in_the_book() {
    let game = amended("[races.Marsher]\nranks = { end = 1, DEX = 2, Phase = -1 }");
    assert_eq!(spread(&question(&game, &["Marsher", "20"])), (vec![4, 5, 6, 4, 4, 3], "0 ranks left"));

    let faces = [3, 3, 3, 13, 14, 5, 7, 8, 4, 4, 4, 3, 3, 4];
    let answers = answers(&["Marsher", "20", "3 4 7 4 5 3", KEEP], &[SAVE]);
    let (created, log) = play(&answers, &faces, creating(&game, Method::Rolled));
    let fairn = character(&created);
    assert_eq!(figures(fairn.ranks.as_ref().unwrap()), [3, 4, 7, 4, 5, 3]);
    assert_eq!(figures(&fairn.attributes), [7, 14, 19, 8, 14, 8]);
    assert_eq!(fate_ledger(&created), [(3, "Fate points for creation"), (1, "Fate points for play")]);
    assert!(log.contains("DEX: 1d6 (5) + 14 → 19"), "{log}");
    // Bladesman: DEX +4, AGL -1, Bold +4, Arrogant +4, Metal +2, Challenge -2, and 22 for 40 points.
    // Archer: DEX +4, AWA +1, Sedate +4, not Persistent -2, Wood +2, and 15 for 25 points.
    assert!(log.contains("Skill values: Archer 24, Bladesman 33, Ride 20, Swim 7"), "{log}");
}

#[test]
fn a_human_of_42_has_20_ranks_and_4_on_skills() {
    let game = built_in();
    assert_eq!(spread(&question(&game, &["Human", "Another age", "42"])).1, "4 ranks too many");
    let answers = answers(&["Human", "Another age", "42", "4 4 4 4 4 0", KEEP], &[SAVE]);
    let (created, log) = play(&answers, &[&TENS[..10], &[6]].concat(), creating(&game, Method::Rolled));
    assert!(log.contains("Age: 42, 20 ranks and +4 on skills"), "{log}");
    assert_eq!(character(&created).training.values().copied().collect::<Vec<_>>(), [19, 26, 21, 9]);
}

#[test]
fn ageing_scales_with_the_lifespan() {
    let game = built_in();
    for (species, age, lost) in [
        ("Human", "24", 0),
        ("Human", "25", 1),
        ("Elf", "49", 0),
        ("Elf", "50", 1),
        ("Elf", "69", 2),
        ("Elf", "70", 3),
    ] {
        let question = question(&game, &[species, "Another age", age]);
        let total = if species == "Elf" { 27 } else { 24 };
        assert!(question.help.starts_with(&format!("Share out {} ranks", total - lost)), "{species} {age}");
    }
}

#[test]
fn an_illegal_spread_gets_its_reason_and_is_kept() {
    let game = built_in();
    let over = question(&game, &["Human", "20", "9 9 4 4 4 4"]);
    assert_eq!(
        (over.problem.as_deref(), spread(&over).0),
        (Some("That is 10 ranks too many."), vec![9, 9, 4, 4, 4, 4])
    );
    let high = question(&game, &["Human", "20", "10 2 0 4 4 4"]);
    assert_eq!(high.problem.unwrap(), "STR is 10, and it must be from 0 to 9.");
}

#[test]
fn ranks_can_be_typed_by_short_or_full_name() {
    let typed = question(&built_in(), &["Human", "20", "Strength 6, agility: 5, Phase=1, dex5"]);
    assert_eq!(spread(&typed), (vec![6, 4, 5, 5, 4, 1], "1 rank too many"));
}

#[test]
fn a_gobrach_needs_the_gm_to_go_below_end_2_or_awa_1() {
    let game = built_in();
    assert_eq!(question(&game, &["Gobrach", "20", "9 2 9 5 1 0"]).title, "Reroll?");
    for (ranks, low) in
        [("9 1 9 6 1 0", "END 1 (the minimum is 2)"), ("9 2 9 6 0 0", "AWA 0 (the minimum is 1)")]
    {
        let asked = question(&game, &["Gobrach", "20", ranks]);
        assert!(asked.seat == Seat::Gm && asked.help.contains(low), "{asked:?}");
        assert_eq!(question(&game, &["Gobrach", "20", ranks, "Approve"]).title, "Reroll?");
    }
    let again = question(&game, &["Gobrach", "20", "9 1 9 6 1 0", "Decline", "9 1 9 6 1 0"]);
    assert_eq!(again.problem.unwrap(), "END is 1, and it must be from 2 to 9.");
}

#[test]
fn a_reroll_costs_a_point_and_either_result_can_stand() {
    let rerolls = ["Reroll STR", "Take 18", "Reroll END", "Keep 10", "Reroll STR", "Take 2"];
    let answers = answers(&[&["Human", "20", DEFAULT], &rerolls[..]].concat(), &[]);
    let faces = [&TENS[..], &[17, 18, 20, 20, 1, 2]].concat();
    let (created, log) = play(&answers, &faces, creating(&built_in(), Method::Rolled));
    assert_eq!(figures(&character(&created).attributes), [2, 10, 10, 10, 10, 10]);
    let spent = [(-1, "Reroll of STR"), (-1, "Reroll of END"), (-1, "Reroll of STR")];
    assert_eq!(
        fate_ledger(&created),
        [&[(3, "Fate points for creation")], &spent[..], &[(1, "Fate points for play")]].concat()
    );
    assert!(log.contains("→ 20, keeps 10"), "{log}");
}

#[test]
fn rank_9_has_no_roll_to_reroll() {
    let asked = question(&built_in(), &["Human", "20", "9 3 3 3 3 3"]);
    assert_eq!(offered(&asked)[..2], [KEEP, "Reroll END"]);
}

#[test]
fn a_rolled_demeanour_skips_opposites_and_can_be_rerolled() {
    let answers = ["Human", "20", DEFAULT, KEEP, "Roll them", "Reroll Trait 2", "Take Hedonistic", KEEP];
    let answers = [&answers[..], &PERSONALITY[2..], &[SKILLS, SAVE]].concat();
    let faces = [&TENS[..], &[1, 1, 1, 1, 52, 2]].concat();
    let (created, _) = play(&answers, &faces, creating(&built_in(), Method::Rolled));
    assert_eq!(character(&created).demeanours, ["Abeyant", "Hedonistic", "Altruistic", "Angry", "Stoic"]);
    assert_eq!(fate_ledger(&created)[1], (-1, "Reroll of Trait 2"));
}

#[test]
fn a_gm_can_make_training_a_roll_that_fate_rerolls() {
    let game = amended("[training]\nrows = { 1 = \"1d6 + points//10\" }");
    let before = ["Human", "20", DEFAULT, KEEP];
    let answers = [&before[..], &PERSONALITY, &["Swim 100", "Reroll Swim", DEFAULT, KEEP, SAVE]].concat();
    let (created, _) = play(&answers, &[&TENS[..], &[1, 6]].concat(), creating(&game, Method::Rolled));
    assert_eq!(character(&created).training["Swim"], 16);
}

#[test]
fn opposites_are_never_taken_together() {
    let game = built_in();
    let start = ["Human", "20", DEFAULT, KEEP, "Choose them"];
    let problem = |more: &[&str]| question(&game, &[&start[..], more].concat()).problem.unwrap();
    assert_eq!(problem(&["Bold, Fearful"]), "Bold and Fearful can't both be taken.");
    assert_eq!(problem(&[PERSONALITY[1], "Night, Day"]), "Night and Day can't both be taken.");
    assert!(
        problem(&[PERSONALITY[1], PERSONALITY[2], "Wood"]).starts_with("Nothing here is called \"Wood\"")
    );
}

#[test]
fn purchases_are_posted_in_order_in_every_fate_mode() {
    let game = built_in();
    for fate in [FateMode::Open, FateMode::Secret, FateMode::None] {
        let start = Start { method: Method::Rolled, options: &Options::default(), fate };
        let answers = answers(&["Human", "20", DEFAULT, KEEP], &["High nobility", "Ambidexterity"]);
        let (created, _) = play(&answers, &TENS, |t| game.create(t, &start));
        assert!(character(&created).ambidextrous);
        assert_eq!(
            fate_ledger(&created),
            [
                (3, "Fate points for creation"),
                (-2, "Bought at creation: High nobility"),
                (-1, "Bought at creation: Ambidexterity"),
                (1, "Fate points for play")
            ]
        );
    }
}

#[test]
fn nobody_is_noble_twice() {
    let asked = question(&built_in(), &answers(&["Human", "20", DEFAULT, KEEP], &["Minor nobility"]));
    assert_eq!(offered(&asked), [SAVE, "Ambidexterity", "Something else"]);
}

#[test]
fn the_gm_prices_what_the_rules_do_not() {
    let game = built_in();
    let asked = question(&game, &["Troll"]);
    assert_eq!(asked.seat, Seat::Gm);
    assert_eq!(offered(&asked), ["Free", "1 fate point", "2 fate points", "3 fate points", "Decline"]);
    for refused in [&["Troll", "Decline"][..], &["Troll", "3 fate points", "Go without"]] {
        assert!(!offered(&question(&game, refused)).contains(&"Troll"));
    }

    let answers = answers(
        &["Troll", "2 fate points", "Pay", "30", DEFAULT, KEEP],
        &["Something else", "A talking raven", "1 fate point", "Pay"],
    );
    let (created, _) = play(&answers, &TENS, creating(&game, Method::Rolled));
    assert_eq!(figures(&character(&created).attributes), [16, 16, 10, 10, 10, 4]);
    assert_eq!(
        fate_ledger(&created)[1..3],
        [(-2, "Bought at creation: Troll"), (-1, "Bought at creation: A talking raven")]
    );
}

#[test]
fn a_campaign_can_have_every_demeanour_rolled_or_chosen() {
    let game = built_in();
    for (setting, rolled) in [("rolled", true), ("chosen", false)] {
        let mut options = Options::default();
        options.set(&DEMEANOUR, setting).unwrap();
        let start = Start { method: Method::Rolled, options: &options, fate: FateMode::Open };
        let (_, log) = quick(3, |t| game.create(t, &start));
        assert_eq!(log.iter().any(|line| line.to_string().starts_with("Trait 1: 1d60")), rolled);
    }
}

#[test]
fn an_npc_can_be_of_any_race_or_species() {
    let game = built_in();
    for (wish, species, race) in [("trok", "Human", "Trok"), ("Troll", "Troll", "")] {
        let turn = Turn { controller: Controller::Npc { wishes: vec![wish.into()] }, ..Turn::default() };
        let progress =
            run(Steps::automatic(), turn, &mut Fair::seeded(5, 0), creating(&game, Method::Rolled));
        let npc = character(&progress.outcome.unwrap());
        assert_eq!((npc.species.as_str(), npc.race.as_str()), (species, race));
    }
}

#[test]
fn a_paper_character_keeps_its_figures() {
    let game = built_in();
    let start = ["Helios", "61", "7 14 19 8 14 8"];
    let lists = "bold, SEDATE|wood|none|archer: +12; Swim -1\nweapon smith 9|ambidexterity, A ship";
    let answers = [&start[..], &[lists, "1,500 xp|12 crowns 5 pennies|2|2 daggers, Banjo 2 kg"]].concat();
    let (created, _) = play(&answers, &[], creating(&game, Method::Entered));
    let values = opened(&game, &created.sheet, |sheet| sheet.values());
    for expected in [("DEX", 19), ("Archer", 12), ("Swim", -1), ("Weapon Smith", 9)] {
        assert!(values.contains(&(expected.0.into(), expected.1)), "{expected:?}");
    }
    assert!(character(&created).ambidextrous);
    let amounts: Vec<_> = created.postings.iter().map(|posting| (posting.track, posting.amount)).collect();
    assert_eq!(amounts, [(TrackId::Xp, 1500), (TrackId::Money, 125), (TrackId::Fate, 2)]);
    assert_eq!(created.gear.items(), [Item::new("Dagger", 0.5).times(2), Item::new("Banjo", 2.0)]);

    let slip = [&start[..], &["|||Archr 12|"]].concat();
    let Err(Stop::Waiting(asked)) =
        script(&slip, &mut Scripted::new([]), creating(&game, Method::Entered)).outcome
    else {
        panic!("the slip was accepted")
    };
    assert_eq!(asked.problem.unwrap(), "There is no skill called \"Archr\". Did you mean Archer?");
}

#[test]
fn the_kit_follows_the_four_skills_with_the_most_points() {
    let skills = ["Thievery 5, Hunter 20, Archer 25, Healer 30, Swim 20"];
    let answers = [&["Human", "20", DEFAULT, KEEP][..], &PERSONALITY, &skills, &[SAVE]].concat();
    let (created, _) = play(&answers, &TENS, creating(&built_in(), Method::Rolled));
    let kit = "Healer's bag, Bow, Quiver of arrows, Dagger, Backpack, Bedroll, Tinderbox, Waterskin, Rations";
    assert_eq!(join(created.gear.items(), ", "), kit);
}

//! Random creation, rule by rule.

use super::*;
use crate::dice::Fair;
use crate::rules::games::imperium::character::Hand;
use crate::rules::games::imperium::rules::FORCED_CHANGE;
use crate::rules::games::imperium::settings::PSYCHIC_VETO;
use crate::rules::procedure::rehearsal::{DEFAULT, DONE};
use crate::rules::procedure::{Controller, Seat, Steps, Turn, run};

/// An average Farmer, up to the D6: all three percentage abilities are missed.
pub fn farmer() -> Vec<u32> {
    [&AVERAGE[..], &[face("Citizen", "Farmer"), 100, 100, 100]].concat()
}

const FARMER: [&str; 3] = ["Human", "Female", "Citizen"];
const SETTLED: [&str; 3] = ["20", "Strength", "Right"];

#[test]
fn velspere_colsen_is_the_books() {
    let (hero, log) = velspere();
    let sheet = hero.sheet();
    assert_eq!(sheet.characteristics.numbers(), [52, 48, 52, 50, 53, 57, 51, 49, 54]);
    assert_eq!([sheet.species, sheet.class, sheet.career], ["Human", "Scholar", "Inquisition – Explicator"]);
    let mut abilities = sheet.abilities;
    abilities.sort();
    assert_eq!(
        abilities.join(", "),
        "Arcane Language – High Imperial Gothic, Cryptography, Daemon Lore, Interrogate, Intimidate, Law, \
         Literacy – Advanced, Numismatics, Psychic Resistance, Secret Language – Inquisition, \
         Secret Signs – Inquisition, Specialist Weapon – Fist, Strike to Stun, Torture, Use Cogitator"
    );
    assert_eq!(
        hero.carried(),
        "Stubber, Clip of 15 Limax bullets ×2, Knife, Torture equipment, Hooded black robes"
    );
    assert_eq!((sheet.age, sheet.hand, sheet.advances.show()), (23, Hand::Right, "Wp 1".into()));
    assert_eq!(
        [sheet.height, sheet.languages, sheet.alignment],
        ["6'", "Low Imperial Gothic", "Imperial Conservative"]
    );
    assert_eq!(hero.balances(), OwnerBalances { xp: 0, money: 6100, fate: 2, awards: 0 });
    assert!(!hero.needs_approval);
    assert_has(&log, "Closed: Military needs WS 50 and BS 50\n");
    assert_has(&log, "in 53–54 → Numismatics");
    assert_has(&log, "Wp 51 → 57");
}

#[test]
fn the_saved_sheet_has_its_published_shape() {
    assert!(velspere().0.saved.json().starts_with(concat!(
        r#"{"species":"Human","class":"Scholar","career":"Inquisition – Explicator","age":23,"#,
        r#""characteristics":{"WS":52,"BS":48,"S":52,"T":50,"I":53,"Wp":57,"Sg":51,"Nv":49,"Ld":54},"#,
        r#""abilities":["Arcane"#
    )));
}

#[test]
fn a_random_species_takes_one_d10_or_two() {
    let rolled = |faces: &[u32]| {
        let (_, log) = campaign().until(&[DEFAULT], &[faces]);
        log.rsplit("→ ").next().unwrap().to_owned()
    };
    assert_eq!([rolled(&[1]), rolled(&[8])], ["Human", "Human"]);
    assert_eq!(
        [1, 5, 6, 7, 8, 9, 10].map(|second| rolled(&[9 + second % 2, second])),
        ["Mutant", "Mutant", "Ratling", "Ratling", "Ogryn", "Beastman", "Squat"]
    );
}

#[test]
fn a_class_needs_its_characteristics() {
    let open = |low: &[Stat]| {
        let faces = Stat::ALL.map(|stat| if low.contains(&stat) { [5, 5] } else { [5, 6] });
        offered(&campaign().until(&["Human", "Male"], &[faces.as_flattened()]).0).join(" ")
    };
    assert_eq!(open(&[]), "Military Freelancer Scholar Citizen");
    assert_eq!(open(&[Stat::BallisticSkill]), "Freelancer Scholar Citizen");
    assert_eq!(open(&[Stat::WeaponSkill, Stat::Sagacity]), "Freelancer Citizen");
    assert_eq!(open(&[Stat::WeaponSkill, Stat::BallisticSkill]), "Scholar Citizen");
    assert_eq!(open(&[Stat::Willpower]), "Military Freelancer Citizen");
}

#[test]
fn a_mutant_rolls_mutations_and_rolls_again_on_a_clash() {
    let (legs, arms) = (1, 16);
    let (question, log) = campaign().until(
        &["Mutant", "Male", "Lightly mutated"],
        &[&AVERAGE, &[2], &[legs, 41], &[legs, 61], &[legs, 60], &[arms, 76]],
    );
    assert_has(&log, "Stunted Legs, clashes with Long Legs, so roll again");
    assert_has(&log, "Long Legs, a repeat, so roll again");
    assert_has(&log, "Massive Arm, S +10, I -5");
    assert_has(&log, "Military takes no Mutant");
    assert_eq!(offered(&question), ["Freelancer", "Citizen"]);
}

#[test]
fn a_barred_species_rolls_its_career_again_in_the_open() {
    let careers = [face("Military", "Abhuman Auxilia"), face("Military", "Imperial Guard – Scout")];
    let (_, log) =
        campaign().until(&["Human", "Male", "Military"], &[&AVERAGE, &careers, &[100; 3], &[1, 1]]);
    assert_has(&log, "Abhuman Auxilia, takes no Human, so roll again");
    assert_has(&log, "→ Imperial Guard – Scout\n");
}

#[test]
fn dice_that_never_find_a_career_give_way_to_a_choice() {
    let (question, _) = campaign()
        .until(&["Human", "Male", "Military"], &[&AVERAGE, &[face("Military", "Abhuman Auxilia"); 10]]);
    assert_eq!(offered(&question).len(), 10);
    assert!(!offered(&question).contains(&"Abhuman Auxilia"));
}

#[test]
fn a_forced_change_of_class_uses_the_final_classs_table_and_money() {
    let (hero, _) = campaign().play(
        &[&["Human", "Male", "Scholar", "Citizen"][..], &SETTLED, &["Finish"]].concat(),
        &[
            &AVERAGE,
            &[face("Scholar", FORCED_CHANGE), face("Citizen", "Farmer")],
            &[100; 3],
            &[1, 53],
            &[1],
            &[1, 1],
            &[3],
        ],
    );
    assert_eq!(hero.sheet().abilities, ["Animal Care", "Identify Plant", "Survival", "Leader"]);
    assert_eq!((hero.balances().money, hero.balances().fate), (1200, 4));
}

#[test]
fn duplicates_are_wasted_and_repeats_and_second_choices_are_not() {
    let (animal_care, driver, wyrd) = (6, 29, 100);
    let (hero, log) = campaign().play(
        &[&FARMER[..], &["Pick each myself", "Grav", "Walker"], &SETTLED, &["Finish"]].concat(),
        &[&farmer(), &[5, animal_care, driver, driver, wyrd, wyrd], &[1], &[1, 1], &[1]],
    );
    assert_has(&log, "Animal Care, a duplicate, so wasted");
    assert_eq!(hero.sheet().abilities[3..], ["Wyrd", "Wyrd", "Driver – Grav", "Driver – Walker"]);
}

#[test]
fn one_press_leaves_every_players_choice_to_dice_that_are_shown() {
    let (_, log) =
        campaign().until(&[&FARMER[..], &[DEFAULT]].concat(), &[&farmer(), &[4, 29, 29, 29, 29], &[2, 2]]);
    assert_has(&log, "(2) → Driver – Grav\n");
    assert_has(&log, "(2) → Driver – Walker\nDriver: Driver – Ground\nDriver: every kind is held, so wasted");
}

#[test]
fn dance_or_sing_gives_one_of_the_two() {
    let faces = [face("Scholar", "Advocate"), 100, 100, 100, 1, 19];
    let (question, _) = campaign().until(&["Human", "Male", "Scholar"], &[&AVERAGE, &faces]);
    assert_eq!(offered(&question), ["Dance", "Sing"]);
}

#[test]
fn a_percentage_ability_needs_its_number_or_less() {
    let (_, log) = campaign().until(&FARMER, &[&AVERAGE, &[face("Citizen", "Farmer"), 50, 51, 25, 1, 1]]);
    let verdicts: Vec<_> =
        log.lines().filter(|line| line.contains('%')).map(|line| line.ends_with("yes")).collect();
    assert_eq!(verdicts, [true, false, true]);
}

#[test]
fn a_student_takes_one_route_and_only_humans_have_two() {
    let student = [face("Scholar", "Academic – Student")];
    let subjects = "Art, Law, History, Chemistry, hive cant, void creole";
    let (_, log) =
        campaign().until(&["Squat", "Male", "Scholar", subjects], &[&AVERAGE, &student, &[1, 1], &[1, 1]]);
    assert_has(&log, "Training: Universitariate or tutor");
    assert_has(&log, "Speak Additional Dialect – Hive Cant, Speak Additional Dialect – Void Creole");
    let (_, log) =
        campaign().until(&["Human", "Male", "Scholar", "Schola"], &[&AVERAGE, &student, &[99], &[1, 1]]);
    assert_has(
        &log,
        "Literacy – Basic, Arcane Language – High Imperial Gothic, History, Strategist, Theology",
    );
}

#[test]
fn a_noble_takes_up_to_three_weapons_and_extra_money() {
    let answers = ["Human", "Female", "Scholar", "Pick each myself", "Stubber", "Stubber", DONE];
    let (hero, _) = campaign().play(
        &[&answers[..], &SETTLED, &["Finish"]].concat(),
        &[
            &AVERAGE,
            &[face("Scholar", "Noble – Knight / Lady")],
            &[100; 6],
            &[4; 10],
            &[2],
            &[1, 1],
            &[1],
            &[1; 6],
            &[3, 4],
            &[1],
        ],
    );
    assert_eq!(
        hero.carried(),
        "Stubber ×2, Clip of 15 Limax bullets ×4, Jewellery worth 40 sestertii, Hanger-on ×3"
    );
    assert_eq!(hero.balances().money, 3300);
}

#[test]
fn the_free_advance_is_from_the_scheme_and_the_ambidextrous_pick_no_hand() {
    let ambidextrous = [1, 3];
    let (question, _) = campaign().until(&[&FARMER[..], &["20"]].concat(), &[&farmer(), &ambidextrous]);
    assert_eq!(offered(&question), ["Ballistic Skill", "Strength", "Toughness", "Willpower"]);
    let answers = [&FARMER[..], &["20", "Toughness"]].concat();
    let (question, log) = campaign().until(&answers, &[&farmer(), &ambidextrous, &[10], &[1, 1]]);
    assert_eq!(question.title, "Finishing touches");
    assert_has(&log, "T 50 → 60\nHandedness: Ambidextrous");
}

/// A Tribal Shaman's dice up to the free advance, with a second discipline or without.
fn shaman(two_disciplines: bool) -> Vec<u32> {
    let second = if two_disciplines { 25 } else { 26 };
    [&AVERAGE[..], &[face("Citizen", "Tribal Shaman"), 100, 100, second, 1, 1, 1]].concat()
}

fn with_willpower(base: i64) -> Campaign {
    campaign().amended(&format!("[species.Human]\nrolls = {{ Wp = \"{base} + 2d10 - 11\" }}"))
}

#[test]
fn willpower_62_with_one_discipline_gives_two_powers() {
    let answers = ["Telekinesis", "20", "Willpower", "Right", "Pick each myself", "Nudge", "Shove", "Finish"];
    let (hero, _) =
        with_willpower(59).play(&[&FARMER[..], &answers].concat(), &[&shaman(false), &[3], &[1; 3]]);
    assert_eq!(
        (hero.score(Stat::Willpower), hero.sheet().powers),
        (62, vec!["Nudge".into(), "Shove".into()])
    );
}

#[test]
fn willpower_84_with_two_disciplines_gives_five_powers() {
    let kinds = ["Pick each myself", "Telekinesis", "Pyromancy", "20", "Willpower", "Right"];
    let powers = ["Pick each myself", "Hurl", "Kindle", "Fire Bolt, Firestorm, Nudge", "Finish"];
    let (hero, _) =
        with_willpower(80).play(&[&FARMER[..], &kinds, &powers].concat(), &[&shaman(true), &[4], &[1; 3]]);
    assert_eq!(hero.score(Stat::Willpower), 84);
    assert_eq!(hero.sheet().powers, ["Hurl", "Kindle", "Fire Bolt", "Firestorm", "Nudge"]);
}

#[test]
fn a_vetoed_power_is_replaced() {
    let campaign = campaign().with(&PSYCHIC_VETO);
    let answers = [&FARMER[..], &["Pyromancy", "20", "Willpower", "Right", "Firestorm"]].concat();
    assert_eq!(campaign.until(&answers, &[&shaman(false), &[9]]).0.seat, Seat::Gm);
    let (again, _) = campaign.until(&[&answers[..], &["Firestorm"]].concat(), &[&shaman(false), &[9]]);
    assert_eq!(offered(&again), ["Kindle", "Fireproof", "Fire Bolt", "Wall of Flame"]);
    let answers = [&answers[..], &["Firestorm", "Kindle", DONE, "Finish"]].concat();
    assert_eq!(campaign.play(&answers, &[&shaman(false), &[9], &[1; 3]]).0.sheet().powers, ["Kindle"]);
}

#[test]
fn shopping_sells_common_goods_and_points_the_poor_to_a_loan() {
    let faces: [&[u32]; 4] = [&farmer(), &[1, 1], &[1], &[1, 1]];
    let answers = [&FARMER[..], &SETTLED, &["Go shopping", "Rations", "Chrono", "Magnoculars"]].concat();
    let (question, _) = campaign().until(&answers, &faces);
    assert_has(&question.help, "lend you the rest with /pay");
    assert_has(&question.help, "You have 3 sestertii 50 denarii.");
    for barred in ["Knife", "Flak vest", "Las power pack", "Auspex"] {
        assert!(!offered(&question).contains(&barred), "{barred}");
    }
    let (hero, _) = campaign().play(&[&answers[..], &[DONE, "Finish"]].concat(), &[&faces.concat(), &[1]]);
    assert_eq!(hero.carried(), "Knife, Rations ×2, Rope, Work clothes, Chrono");
    assert_eq!(hero.ledger.iter().map(|posting| posting.amount).collect::<Vec<_>>(), [1200, -50, -800, 2]);
}

#[test]
fn background_answers_reach_the_sheet() {
    let answers = ["Answer background questions", "Faith", "Devout on feast days.", DONE, "Finish"];
    let (hero, _) = campaign().play(&[&FARMER[..], &SETTLED, &answers].concat(), &[&farmer(), &[1; 6]]);
    assert_eq!(hero.sheet().background["Faith"], "Devout on feast days.");
}

#[test]
fn fate_that_is_secret_or_absent_is_not_rolled() {
    for (fate, note) in
        [(FateMode::Secret, "the GM keeps them secret"), (FateMode::None, "this campaign has none")]
    {
        let answers = [&FARMER[..], &SETTLED, &["Finish"]].concat();
        let (hero, log) = Campaign { fate, ..campaign() }.play(&answers, &[&farmer(), &[1; 5]]);
        assert_eq!(hero.ledger, [Posting::new(TrackId::Money, 1200, "Starting money")]);
        assert_has(&log, note);
    }
}

#[test]
fn an_npc_gets_its_wishes_or_says_which_it_missed() {
    let npc = |seed, wishes: &[&str]| {
        let controller = Controller::Npc { wishes: wishes.iter().map(|&wish| wish.into()).collect() };
        let turn = Turn { controller, ..Turn::default() };
        let progress = run(Steps::automatic(), turn, &mut Fair::seeded(seed, 0), |t| campaign().create(t));
        let sheet: Character = progress.outcome.unwrap().sheet.read().unwrap();
        progress.unmet.is_empty().then_some([sheet.species, sheet.class, sheet.career])
    };
    let met = |wishes: &[&str]| (0..200).filter_map(|seed| npc(seed, wishes)).collect::<Vec<_>>();
    let commissars = met(&["commissar", "Military"]);
    assert!(commissars.len() > 20 && commissars.iter().all(|npc| npc == &["Human", "Military", "Commissar"]));
    let scholars = met(&["Scholar", "Squat"]);
    assert!(scholars.len() > 80 && scholars.iter().all(|npc| npc[..2] == ["Squat", "Scholar"]));
    assert!(met(&["Ratling", "Space Marine Cadet"]).is_empty());
}

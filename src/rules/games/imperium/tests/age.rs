//! Chosen and random age, its extremes, and birthdays.

use super::creation::farmer;
use super::*;
use crate::rules::games::imperium::settings::{EXTREMES_OF_AGE, OLD_AGE, RANDOM_AGE};
use crate::rules::procedure::Seat;

const AFTER: [&str; 3] = ["Willpower", "Right", "Finish"];

fn answers<'a>(species: &'a str, about_age: &[&'a str]) -> Vec<&'a str> {
    [&[species, "Male", "Citizen"], about_age].concat()
}

/// Under extremes of age, the dice that come before age.
fn career() -> Vec<u32> {
    [&AVERAGE[..], &[face("Citizen", "Farmer")]].concat()
}

#[test]
fn without_the_options_any_adult_age_is_free_and_a_childs_is_refused() {
    let (question, _) = campaign().until(&answers("Human", &["15"]), &[&farmer(), &[1, 1]]);
    assert_eq!(question.problem.unwrap(), "Age is a whole number from 16 to 999.");
    let (hero, _) =
        campaign().play(&[&answers("Human", &["300"])[..], &AFTER].concat(), &[&farmer(), &[1; 6]]);
    assert_eq!((hero.sheet().age, hero.score(Stat::Strength)), (300, 50));
}

#[test]
fn ratlings_roll_five_dice_and_squats_eight() {
    for (species, dice) in [("Human", 6), ("Ratling", 5), ("Squat", 8)] {
        let (question, _) = campaign().with(&RANDOM_AGE).until(&answers(species, &[]), &[&farmer(), &[1, 1]]);
        assert_eq!(
            offered(&question),
            [&format!("Roll {dice}D6"), &format!("Roll {dice}D10"), "Choose my age"]
        );
    }
}

#[test]
fn a_rolled_age_under_16_is_rolled_again_and_added() {
    let answers = [&answers("Human", &["Roll 6D6"])[..], &AFTER].concat();
    let (hero, _) =
        campaign().with(&RANDOM_AGE).play(&answers, &[&farmer(), &[1, 1], &[1; 12], &[2; 6], &[1; 4]]);
    assert_eq!(hero.sheet().age, 24);
}

#[test]
fn with_both_options_a_player_may_stay_young() {
    let answers = [&answers("Human", &["Roll 6D10", "Stay this young", "Approve"])[..], &AFTER].concat();
    let (hero, _) = campaign()
        .with(&RANDOM_AGE)
        .with(&EXTREMES_OF_AGE)
        .play(&answers, &[&career(), &[2, 2, 2, 2, 3, 3], &[100; 3], &[3, 1], &[1; 4]]);
    let sheet = hero.sheet();
    assert_eq!((sheet.age, sheet.characteristics.numbers()), (14, &[40, 40, 40, 40, 50, 51, 50, 50, 50][..]));
    assert_eq!(sheet.abilities, ["Animal Care", "Identify Plant", "Survival", "Acute Hearing"]);
}

#[test]
fn below_no_random_abilities_career_ones_go_and_can_be_bought_back() {
    let answers = [&answers("Human", &["13", "Approve", "Survival, Animal Care"])[..], &AFTER].concat();
    let (hero, _) = campaign().with(&EXTREMES_OF_AGE).play(&answers, &[&career(), &[100; 3], &[1], &[1; 4]]);
    assert_eq!(hero.sheet().abilities, ["Identify Plant"]);
    assert_eq!(hero.offer("ability:Survival").unwrap().price, Some(100));
}

#[test]
fn each_full_decade_over_50_costs_five_and_a_sagacity_test() {
    let answers = [&answers("Human", &["79", "Approve"])[..], &AFTER].concat();
    let (hero, _) = campaign()
        .with(&EXTREMES_OF_AGE)
        .play(&answers, &[&career(), &[50, 51], &[100; 3], &[2, 1], &[1; 4]]);
    assert_eq!(hero.sheet().characteristics.numbers(), [40, 40, 40, 40, 40, 51, 50, 50, 50]);
    assert_eq!(hero.sheet().abilities.len(), 4);
}

#[test]
fn only_an_extreme_age_waits_for_the_gm_who_may_refuse_it() {
    let mut campaign = campaign().with(&EXTREMES_OF_AGE);
    let next = |campaign: &Campaign, ages: &[&str], faces: &[u32]| {
        let (question, _) = campaign.until(&answers("Human", ages), &[&career(), faces]);
        (question.title, question.seat)
    };
    let carries_on = [100, 100, 100, 1, 1];
    assert_eq!(next(&campaign, &["59"], &carries_on), ("Free advance".into(), Seat::Player));
    assert_eq!(next(&campaign, &["16"], &carries_on).1, Seat::Player);
    assert_eq!(next(&campaign, &["60"], &[]).1, Seat::Gm);
    assert_eq!(next(&campaign, &["15", "Decline"], &[]), ("Age".into(), Seat::Player));
    campaign.options.set(&OLD_AGE, "100").unwrap();
    assert_eq!(next(&campaign, &["109"], &carries_on).1, Seat::Player);
}

#[test]
fn the_gm_can_move_one_characters_old_age_and_add_a_disorder() {
    let answers =
        [&answers("Human", &["80", "Approve with changes", "70|A weak heart"])[..], &AFTER].concat();
    let (hero, _) = campaign().with(&EXTREMES_OF_AGE).play(&answers, &[&career(), &[1], &[100; 3], &[1; 6]]);
    assert_eq!((hero.score(Stat::Initiative), hero.sheet().disorders), (45, vec!["A weak heart".into()]));
}

#[test]
fn birthdays_up_to_16_give_four_d10s_outside_the_scheme() {
    let mut hero = campaign().with(&EXTREMES_OF_AGE).novice("Farmer").set("Age", "15");
    let offer = hero.offer("birthday").unwrap();
    assert_eq!((&*offer.title, offer.gm_only), ("Birthday: turn 16 (WS, BS, S and T each gain d10)", true));
    assert_eq!(
        hero.advance("birthday", &[], &[1, 2, 3, 4]),
        "Turned 16, WS 50 → 51, BS 50 → 52, S 50 → 53, T 50 → 54"
    );
    assert_eq!(hero.advance("birthday", &[], &[]), "Turned 17");
    assert_eq!((hero.sheet().advances.total(), hero.ledger.len()), (0, 0));
}

#[test]
fn a_sixtieth_birthday_takes_its_toll_only_under_the_option() {
    let turn_60 =
        |campaign: Campaign| campaign.novice("Farmer").set("Age", "59").advance("birthday", &[], &[]);
    assert_eq!(turn_60(campaign()), "Turned 60");
    assert_eq!(
        turn_60(campaign().with(&EXTREMES_OF_AGE)),
        "Turned 60, WS 50 → 45, BS 50 → 45, S 50 → 45, T 50 → 45, I 50 → 45"
    );
}

#[test]
fn birthdays_repay_the_whole_penalty_before_a_score_leaves_1() {
    let campaign = campaign().with(&EXTREMES_OF_AGE).amended("species.Human.rolls = { BS = 25 }");
    let answers = [&answers("Human", &["9", "Approve"])[..], &["Animal Care, Survival"], &AFTER].concat();
    let (mut child, _) = campaign.play(&answers, &[&career()[2..], &[100; 3], &[5], &[1; 4]]);
    assert_eq!(child.score(Stat::BallisticSkill), 1);
    assert_has(&child.advance("birthday", &[], &[5; 4]), "WS 15 → 20, BS 1 (-10) → 1 (-5)");
    for _ in 10..16 {
        child.advance("birthday", &[], &[5; 4]);
    }
    assert_eq!([Stat::WeaponSkill, Stat::BallisticSkill].map(|stat| child.score(stat)), [50, 25]);
}

#[test]
fn an_advance_repays_what_old_age_took_below_1_and_a_gms_figure_stands() {
    let mut elder =
        campaign().with(&EXTREMES_OF_AGE).novice("Farmer").set("Age", "59").set("T", "2").awarded(100);
    elder.advance("birthday", &[], &[]);
    assert_eq!(elder.clone().set("T", "20").sheet().score_in_words(Stat::Toughness), "20");
    assert_eq!(elder.advance("T", &["Buy"], &[7]), "T 1 (-3) → 4");
}

//! Points-based characters, and ones copied from paper.

use super::*;
use crate::rules::games::imperium::character::Hand;
use crate::rules::games::imperium::settings::POINTS;
use crate::rules::procedure::rehearsal::{DEFAULT, DONE};

const KNIFE_FIGHTER: &str = "WS 60, S 55, BS 35";

fn by_points() -> Campaign {
    campaign().with(&POINTS).by(Method::Points)
}

#[test]
fn points_need_their_setting() {
    let progress = script(&[], &mut Scripted::new([]), |t| campaign().by(Method::Points).create(t));
    let Err(Stop::Refused(refusal)) = progress.outcome else { panic!("it was not refused") };
    assert_has(&refusal.0, "/campaign settings");
}

#[test]
fn the_books_knife_fighter_is_built_and_waits_for_approval() {
    let design = ["Human", "Male", KNIFE_FIGHTER, "Pit Fighter", "Sword", "Blademaster, Swim"];
    let rest = ["20", "Weapon Skill", "Left", "Ask the GM", "Average bionic arm", DONE, "Approve", "Finish"];
    let (hero, _) = by_points().play(&[&design[..], &rest].concat(), &[&[100; 3], &[2], &[5], &[1; 6], &[1]]);
    let sheet = hero.sheet();
    assert_eq!(sheet.characteristics.numbers(), [65, 35, 55, 50, 50, 50, 50, 50, 50]);
    assert_eq!(sheet.abilities[4..], ["Blademaster", "Swim"]);
    assert_eq!(hero.carried(), "Sword, Knuckledusters, Leather jacket, Average bionic arm");
    assert_eq!((sheet.hand, hero.balances().money, hero.needs_approval), (Hand::Left, 600, true));
}

#[test]
fn a_shuffle_keeps_its_total_and_stays_within_half_of_each_base() {
    let problem = |species, line| by_points().until(&[species, "Male", line], &[]).0.problem;
    assert_eq!(problem("Human", "WS 75, BS 25"), None);
    assert_eq!(problem("Human", "WS 76, BS 25, S 49").unwrap(), "WS is 76, and it must be from 25 to 75.");
    assert_eq!(problem("Human", "WS 60").unwrap(), "That is 10 points too many.");
    assert_eq!(problem("Ratling", "S 16, T 54").unwrap(), "S is 16, and it must be from 17 to 49.");
}

#[test]
fn a_chosen_career_is_basic_and_obeys_its_class() {
    let (question, _) = by_points().until(&["Human", "Male", KNIFE_FIGHTER], &[]);
    let open = |career| offered(&question).contains(&career);
    assert_eq!(["Mercenary", "Advocate", "Enforcer", "Assassin"].map(open), [true, true, false, false]);
}

#[test]
fn granted_bionics_are_average_at_best() {
    let answers = ["Human", "Male", DEFAULT, "Farmer", DONE, "20", "Strength", "Right", "Ask the GM"];
    let (question, _) = by_points().until(&answers, &[&[100; 3], &[1; 4]]);
    let open = |goods| offered(&question).contains(&goods);
    assert_eq!(
        ["Crude bionic eye", "Average bionic eye", "Advanced bionic eye"].map(open),
        [true, true, false]
    );
}

const PAPER: [&str; 4] = [
    "Ogryn",
    "60 40 105 90 30 40 20 70 30",
    "Commissar",
    "WS 2, BS 0, S 5, T 0, I 0, Wp 0, Sg 0, Nv 0, Ld 0",
];

#[test]
fn a_paper_character_is_copied_whatever_the_rules_of_creation_say() {
    let lists = "musicianship-pipes; Planetary Astronomy, speak alien language - Hrud\
                 |knife, Rope x2, Lucky rock|kindle||Farmer";
    let rest = [lists, "41|left-handed|1,200|12s 50d", "3", "|8'||"];
    let (hero, log) = campaign().by(Method::Entered).play(&[&PAPER[..], &rest].concat(), &[]);
    let sheet = hero.sheet();
    assert_eq!(sheet.abilities, ["Musician – Pipes", "Astronomy – Planetary", "Speak Alien Language – Hrud"]);
    assert_eq!((sheet.class, sheet.advances.show(), sheet.age), ("Military".into(), "WS 2, S 5".into(), 41));
    assert_eq!([sheet.powers, sheet.past_careers], [["Kindle"], ["Farmer"]]);
    assert_eq!(
        (hero.carried(), hero.gear.weight().to_string()),
        ("Knife, Rope ×2, Lucky rock".into(), "21".into())
    );
    assert_eq!(hero.balances(), OwnerBalances { xp: 1200, money: 1250, fate: 3, awards: 1 });
    assert!(!log.contains("200") && !log.contains("denarii"), "{log}");
}

#[test]
fn a_quantity_on_paper_goes_before_or_after_its_name() {
    let rest = ["|2x Rope, 3 rations, Knife ×2, Banjo 4 Enc, Nail|||", "41|R||", "3", DEFAULT];
    let (hero, log) = campaign().by(Method::Entered).play(&[&PAPER[..], &rest].concat(), &[]);
    assert_eq!(hero.carried(), "Rope ×2, Rations ×3, Knife ×2, Banjo, Nail");
    assert_has(&log, "weightless: Nail\n");
}

#[test]
fn a_slip_on_paper_gets_the_nearest_name() {
    let problem = |lists| {
        campaign().by(Method::Entered).until(&[&PAPER[..], &[lists]].concat(), &[]).0.problem.unwrap()
    };
    assert_eq!(problem("Swin"), "There is no ability called \"Swin\". Did you mean Swim?");
    assert_eq!(problem("Pilot"), "Pilot needs its kind: Pilot – Atmospheric, Pilot – Spacecraft.");
    assert_has(&problem("Driver - Grond"), "Did you mean Driver – Ground?");
}

#[test]
fn secret_fate_is_never_copied_from_paper() {
    let campaign = Campaign { fate: FateMode::Secret, ..campaign().by(Method::Entered) };
    let (hero, _) = campaign.play(&[&PAPER[..], &[DEFAULT, "41|R||", DEFAULT]].concat(), &[]);
    assert_eq!(hero.ledger, []);
}

use std::collections::{BTreeSet, HashMap};

use super::*;
use crate::rules::procedure::rehearsal::{presses_by_default, quick, text, trials, wander};

/// The least and most strength, speed, agility and intelligence, and the average mass.
const SPECIES: [(&str, [[i64; 2]; 4], i64); 12] = [
    ("Human", [[1, 6], [1, 6], [1, 6], [1, 6]], 75),
    ("Reglactin", [[3, 6], [4, 6], [4, 6], [1, 1]], 80),
    ("Takolee", [[0, 3], [5, 6], [6, 7], [1, 5]], 20),
    ("TaArbori", [[2, 6], [1, 1], [3, 6], [1, 5]], 50),
    ("Insectizoid", [[3, 7], [1, 3], [1, 4], [0, 3]], 405),
    ("Groten", [[5, 7], [1, 4], [1, 6], [1, 3]], 800),
    ("Zygroten", [[2, 6], [2, 6], [2, 6], [1, 5]], 100),
    ("Hylosus", [[3, 6], [1, 4], [1, 5], [3, 6]], 950),
    ("Xalamian", [[1, 6], [1, 6], [1, 6], [1, 6]], 115),
    ("Vimren", [[0, 4], [4, 6], [1, 6], [1, 1]], 35),
    ("Xoid", [[3, 7], [1, 3], [1, 3], [0, 6]], 400),
    ("Felinid", [[2, 5], [3, 6], [2, 5], [1, 5]], 75),
];

/// Each occupation's least intelligence, and its least and most stamina.
const OCCUPATIONS: [(&str, i64, [i64; 2]); 12] = [
    ("Defender", 0, [5, 30]),
    ("Striker", 0, [5, 20]),
    ("Assassin", 2, [4, 14]),
    ("Scout", 1, [4, 14]),
    ("Leader", 3, [2, 7]),
    ("Medic", 3, [1, 6]),
    ("Technician", 3, [1, 6]),
    ("Scientist", 1, [0, 0]),
    ("Guerrilla", 0, [3, 18]),
    ("Weapon Specialist", 1, [2, 12]),
    ("Mercenary", 1, [5, 20]),
    ("Infantry", 0, [4, 24]),
];

fn assert_legal(created: &Created, made: &Character) {
    let [strength, _, _, intelligence, will, awareness, _] = scores(made)[..] else { panic!() };
    let stages = i64::try_from(made.stages.len()).unwrap();
    let mut stamina = [2, 16];
    for name in made.occupations() {
        let (_, needed, [least, most]) = OCCUPATIONS.into_iter().find(|row| row.0 == name).unwrap();
        assert!(intelligence >= needed, "{made:?}");
        stamina = [stamina[0] + least, stamina[1] + most];
    }
    assert!((stamina[0]..=stamina[1]).contains(&made.stamina), "{made:?}");
    assert!(will >= stages - 1 && awareness > stages, "{made:?}");

    let percent = [25, 50, 75, 100, 150, 200, 300, 500][usize::try_from(strength).unwrap()];
    let most = f64::from(i32::try_from(percent * made.average_mass).unwrap()) / 100.0;
    assert!(created.gear.weight() <= most, "{created:?}");
    let money = ledger(created).into_iter().filter(|(account, _)| *account == TrackId::Money);
    assert!(money.map(|(_, amount)| amount).sum::<i64>() >= 0, "{created:?}");
}

#[test]
fn quick_characters_break_no_rule_and_fill_every_range() {
    let campaign = Campaign::with(&[]);
    let mut seen = HashMap::<(String, i64), [BTreeSet<i64>; 4]>::new();
    for seed in 0..trials(700, 20_000) {
        let (created, _) = quick(seed, campaign.creating(Method::Rolled));
        let made: Character = created.sheet.read().unwrap();
        assert_legal(&created, &made);
        assert_eq!((made.stages.len(), ledger(&created)[0]), (2, (TrackId::Xp, 20)));
        for (seen, score) in
            seen.entry((made.species.clone(), made.average_mass)).or_default().iter_mut().zip(scores(&made))
        {
            seen.insert(score);
        }
    }
    let expected = SPECIES.map(|(name, ranges, mass)| {
        ((name.into(), mass), ranges.map(|[least, most]| (least..=most).collect()))
    });
    assert_eq!(seen, expected.into());
}

#[test]
fn the_most_starting_skill_fits_one_message() {
    let campaign = Campaign::with(&[(STARTING_SKILL, "100"), (SKILL_ADJUSTMENT, "on")]);
    for seed in 0..trials(20, 200) {
        let (created, log) = quick(seed, campaign.creating(Method::Rolled));
        assert_legal(&created, &created.sheet.read().unwrap());
        assert!(text(&log).chars().count() < 3_500, "{}", text(&log));
    }
}

#[test]
fn random_presses_never_get_stuck() {
    for (seed, index) in (0..360).zip(0..).step_by(trials(11, 1)) {
        let campaign = Campaign::with(&[
            (GEAR, ["bought", "given", "listed"][index % 3]),
            (DICTATED, ["none", "first", "all"][index / 3 % 3]),
            (SKILL_ADJUSTMENT, ["off", "on"][index / 9 % 2]),
            (STARTING_SKILL, ["1", "20", "35", "70"][index / 18 % 4]),
            (CREDITS, ["1000", "0"][index / 72 % 2]),
        ]);
        let created = wander(seed, campaign.creating(Method::Rolled)).unwrap();
        assert_legal(&created, &created.sheet.read().unwrap());
        assert!(index % 5 > 0 || wander(seed, campaign.creating(Method::Entered)).is_some());
    }
}

#[test]
fn the_defaults_take_few_presses() {
    assert!((0..50).all(|seed| presses_by_default(seed, Campaign::with(&[]).creating(Method::Rolled)) <= 9));
}

//! Two characters whose every number was worked out from the printed tables. The sums are in the comments.

use super::*;
use crate::rules::games::d20_40k::settings::STARTING_LEVEL;
use crate::rules::procedure::rehearsal::{DONE, play};

fn balances(created: &Created) -> [i64; 3] {
    [TrackId::Xp, TrackId::Money, TrackId::Fate].map(|account| balance(created, account))
}

#[test]
fn a_level_1_human() {
    let answers = [
        &["Strong", "Human", "Point buy", "15 14 13 12 10 8"][..], // 8 + 6 + 5 + 4 + 2 + 0 = 25
        &["Military", "Climb, Hide", "Armour Proficiency (light)"],
        &["Climb 4, Hide 4, Profession 4, Spot 2"], // (3 + 1) × 4 = 16; Spot is cross-class
        &["Melee Smash", "Personal Firearms Proficiency", "Toughness"],
        &["Knife", "Lasgun", "Metal", "Full Flak", DONE],
        &["24|Scarred|The Emperor|Devout|A conscript"],
    ];
    let table = Table::new();
    let (created, log) = play(&answers.concat(), &[3, 4, 2], table.creation(Method::Rolled));
    let sheet = table.open(&created);
    assert_values(&*sheet, &[("STR", 2), ("DEX", 2), ("CON", 1), ("INT", 1), ("WIS", 0), ("CHA", -1)]);
    assert_values(
        &*sheet,
        &[
            ("Hit points", 12),      // 8 + 1 + Toughness 3
            ("Defense", 13),         // 10 + 1 + 2
            ("Damage reduction", 8), // Full Flak alone
            ("Speed", 30),
            ("Initiative", 2),
            ("Base attack", 1),
            ("Melee", 3),
            ("Ranged", 3),
            ("Grapple", 3),
            ("Fortitude", 2), // 1 + 1
            ("Reflex", 2),    // 0 + 2
            ("Will", 0),
            ("Leadership", 0),
            ("Climb", 7), // 4 + 2, and 1 as a background pick that was a class skill already
            ("Hide", 6),
            ("Profession", 4),
            ("Spot", 2),
            ("Swim", 2),
        ],
    );
    assert_shows(&*sheet, &["Age: 24", "Past: A conscript"]);
    let table = Table::new();
    let actor = created.actor(&*table.game, &table.options).unwrap();
    let wielded = |name| &actor.weapons().find(|armed| armed.name() == name).unwrap().wielding;
    assert_eq!(["Knife", "Lasgun"].map(wielded).map(|own| (own.skill.total(), own.might)), [(3, 3), (3, 0)]);
    assert_shows(&*sheet, &["Simple Weapons Proficiency", "Allegiances: The Emperor", "STR 15 +2"]);
    // Credit 7 + Military 1 + Profession 1 = 9. Knife free; Lasgun 1 + 1; Metal 1; Full Flak, 12 above, d6
    // (2) + 1.
    assert_eq!(balances(&created), [0, 3, 5]);
    assert!(log.contains("Bought: Full Flak (DC 18), Credit 3"), "{log}");
}

#[test]
fn a_level_5_eldar_of_two_classes() {
    let answers = [
        &["Fast", "Eldar", "Roll", "12 16 13 10 14 9"][..], // becomes 12 18 11 12 16 11
        &["Criminal", "Hide, Disable Device", "Personal Firearms Proficiency"],
        &["Hide 4, Move Silently 4, Tumble 4, Disable Device 4, Drive 4, Listen 2"], // (5 + 1) × 4
        &["Increased Speed", "Lightning Reflexes", "Armour Proficiency (light)"],
        &["Fast", "Hide 5, Move Silently 5, Tumble 5, Disable Device 5, Drive 5, Balance 1", "Stealthy"],
        &["Tough", "Spot 2, Hide 6, Climb 1", "Weapon Focus", "Lasgun", "Robust"],
        &["Tough", "CON", "Tumble 7", "Great Fortitude"], // Tumble costs 2 here, but keeps its Fast cap
        &["Fast", "Hide 8, Listen 4", "Improved Increased Speed"],
        &["Lasgun", "Flak Shirt", DONE, DEFAULT],
    ];
    let scores = [6, 6, 4, 1, 5, 5, 4, 2, 3, 5, 5, 1, 4, 4, 4, 4, 2, 3, 5, 1, 3, 3, 3, 2];
    let faces = [&scores[..], &[5, 7, 1, 8], &[4, 4]].concat();
    let table = Table::new().with(&STARTING_LEVEL, "5");
    let (created, _) = play(&answers.concat(), &faces, table.creation(Method::Rolled));
    let sheet = table.open(&created);
    assert_eq!(sheet.summary(), "Eldar Fast 3, Tough 2");
    assert_shows(&*sheet, &["STR 12 +1", "DEX 18 +4", "CON 12 +1", "INT 12 +1", "WIS 16 +3", "CHA 11 +0"]);
    assert_values(
        &*sheet,
        &[
            ("Level", 5),
            ("Hit points", 36), // 8 + 5 + 7 + 1 + 8, CON 1 × 5, Robust 2
            ("Defense", 20),    // 10 + Fast 4 + Tough 2 + 4
            ("Damage reduction", 7),
            ("Speed", 50), // 40 + 5 + 5
            ("Initiative", 4),
            ("Base attack", 3), // 2 + 1
            ("Melee", 4),
            ("Ranged", 7),
            ("Grapple", 4),
            ("Lasgun", 8),
            ("Fortitude", 6),      // 1 + 2 + CON 1 + feat 2
            ("Reflex", 8),         // 2 + 0 + DEX 4 + feat 2
            ("Will", 4),           // 1 + 0 + WIS 3
            ("Leadership", 1),     // 1 + 0
            ("Hide", 15),          // 8 + 4 + background 1 + Stealthy 2
            ("Move Silently", 13), // 5 + 4 + race 2 + Stealthy 2
            ("Tumble", 13),        // 7 + 4 + race 2
            ("Listen", 9),         // 4 + 3 + race 2
            ("Spot", 5),
            ("Disable Device", 6),
            ("Drive", 9),
            ("Balance", 5),
            ("Climb", 2),
        ],
    );
    assert_shows(&*sheet, &["Uncanny Dodge 1", "Weapon Focus: Lasgun", "Level: 5 (level adjustment +1)"]);
    // The XP of level 6; Credit 8 + 1, less 2 and 2; only level 5's 5 + 2 action points.
    assert_eq!(balances(&created), [15_000, 5, 7]);
    assert_eq!(sheet.xp_in_use(), 15_000);
}

//! Many seeded characters, each held to the rules by sums that are done afresh here.

use std::collections::HashSet;

use super::*;
use crate::rules::OwnerBalances;
use crate::rules::games::d20_40k::character::Character;
use crate::rules::games::d20_40k::rules::{Class, Rules};
use crate::rules::games::d20_40k::settings::{
    AVERAGE_HIT_POINTS, BACKGROUNDS, RACES, SCORES, STARTING_LEVEL,
};
use crate::rules::games::d20_40k::stats::Ability;
use crate::rules::procedure::rehearsal::{presses_by_default, quick, trials, wander};

fn rules() -> Arc<Rules> {
    rehearsal::as_written(&SYSTEM)
}

/// What holds at any level.
fn assert_legal(rules: &Rules, created: &Created, level: i64) -> Character {
    let mut character: Character = created.sheet.read().unwrap();
    character.refresh(rules);
    let (race, background) = (rules.races.get(&character.race.name).unwrap(), &character.background);
    let entry = rules.backgrounds.get(&background.name).unwrap();
    assert_eq!(character.level(), level);
    assert!(entry.needs.met_by(&character) && character.details.age >= entry.age);
    assert_eq!(background.class_skills.len(), entry.picks);
    assert!(background.class_skills.iter().all(|skill| entry.skills.contains(skill)));

    let classes: Vec<&Class> =
        character.classes.iter().map(|class| rules.classes.get(&class.name).unwrap().entry).collect();
    assert_eq!(character.classes[0].hit_rolls[0], i64::from(classes[0].hit_die));
    for (training, class) in character.classes.iter().zip(&classes) {
        assert!(training.hit_rolls.iter().all(|roll| (1..=i64::from(class.hit_die)).contains(roll)));
    }
    for (skill, ranks) in character.ranks.iter() {
        let of_class = classes.iter().any(|class| is_class_skill(&character, class, skill));
        assert!(ranks > 0 && ranks * if of_class { 1 } else { 2 } <= level + 3, "{skill}");
    }

    let levels = || character.classes.iter().map(|class| class.hit_rolls.len());
    assert_eq!(
        character.talents.len(),
        race.talents.len() + levels().map(|level| level.div_ceil(2)).sum::<usize>()
    );
    let earned = levels().sum::<usize>() / 3 + levels().map(|level| level / 2).sum::<usize>();
    assert_eq!(character.feats.len(), 1 + race.feats + usize::from(!entry.feats.is_empty()) + earned);
    let talents = character.talents.iter().skip(race.talents.len()).map(|held| {
        assert!(classes.iter().any(|class| class.talents.contains(&held.name)));
        (held, rules.talents.get(&held.name).unwrap())
    });
    for (held, perk) in
        talents.chain(character.feats.iter().map(|held| (held, rules.feats.get(&held.name).unwrap())))
    {
        assert!(perk.needs.met_by(&character) && !(perk.psychic && race.never_psychic), "{held}");
        assert!(perk.repeatable || character.perks().filter(|other| other.name == held.name).count() == 1);
        assert_eq!(held.subjects.len(), perk.choose.as_ref().map_or(0, |choose| choose.count));
    }
    assert!(race.first_feat.is_empty() || race.first_feat.iter().any(|feat| character.has(feat)));

    let effective = level + race.level_adjustment;
    assert_eq!(balance(created, TrackId::Xp), 500 * effective * (effective - 1));
    assert_eq!(balance(created, TrackId::Fate), 5 + level / 2);
    assert!(balance(created, TrackId::Money) >= 0 && character.hit_points() >= level);
    character
}

fn is_class_skill(character: &Character, class: &Class, skill: &str) -> bool {
    class
        .skills
        .iter()
        .chain(&character.race.class_skills)
        .chain(&character.background.class_skills)
        .any(|name| name == skill)
}

#[test]
fn quick_characters_break_no_rule() {
    let (rules, table) = (rules(), Table::new());
    let (mut pairs, mut backgrounds) = (HashSet::new(), HashSet::new());
    for seed in 0..trials(400, 20_000) {
        let method = if seed % 2 == 0 { Method::Rolled } else { Method::Points };
        let (created, _) = quick(seed, table.creation(method));
        let character = assert_legal(&rules, &created, 1);
        let race = rules.races.get(&character.race.name).unwrap();
        let class = rules.classes.get(&character.classes[0].name).unwrap();

        let each = (class.skill_points + character.score(Ability::Int) / 2 - 5 + race.skill_points).max(1);
        let points = character
            .ranks
            .iter()
            .map(|(skill, ranks)| ranks * if is_class_skill(&character, &class, skill) { 1 } else { 2 });
        assert_eq!(points.sum::<i64>(), each * 4, "seed {seed}");
        let scores =
            character.scores.iter().map(|(ability, score)| score - race.scores.get(ability).unwrap_or(&0));
        assert!(scores.clone().all(|score| (3..=18).contains(&score)), "seed {seed}");
        if method == Method::Points {
            let cost = |score: i64| score - 8 + (score - 14).max(0) + (score - 16).max(0);
            assert_eq!(scores.map(cost).sum::<i64>(), 25, "seed {seed}");
        }
        let mut weapons = created.gear.items().iter().filter_map(|item| rules.weapons.get(&item.name));
        assert!(
            weapons.any(|weapon| character.proficient(weapon.name, &weapon.feats)),
            "seed {seed} is unarmed"
        );
        pairs.insert((race.name, class.name));
        backgrounds.insert(character.background.name);
    }
    assert_eq!(pairs.len(), 8 * 6);
    // A few backgrounds need scores that are rare.
    assert!(backgrounds.len() >= rules.backgrounds.len() - trials(3, 0));
}

#[test]
fn quick_characters_of_every_level_are_legal_and_fit_a_message() {
    let rules = rules();
    for level in 1..=10 {
        let table = Table::new().with(&STARTING_LEVEL, &level.to_string());
        for seed in 0..trials(5, 100) {
            let (created, log) = quick(seed, table.creation(Method::Rolled));
            assert_legal(&rules, &created, level);
            let log = rehearsal::text(&log);
            assert!(log.chars().count() < 3_500, "{log}");
        }
    }
}

#[test]
fn random_presses_never_get_stuck() {
    let rules = rules();
    let listed = || Table::new().with(&RACES, "Ogryn, Eldar").with(&BACKGROUNDS, "Athlete, Military");
    for (table, level, methods) in [
        (Table::new(), 1, &[Method::Rolled, Method::Points][..]),
        (listed().with(&SCORES, "rolled").with(&STARTING_LEVEL, "4"), 4, &[Method::Rolled]),
        (
            Table::new()
                .with(&SCORES, "point buy")
                .with(&AVERAGE_HIT_POINTS, "on")
                .with(&STARTING_LEVEL, "3"),
            3,
            &[Method::Rolled, Method::Points],
        ),
    ] {
        for seed in 0..trials(3, 60) {
            for &method in methods {
                assert_legal(&rules, &wander(seed, table.creation(method)).unwrap(), level);
            }
            assert_values(
                &*table.open(&wander(seed, table.creation(Method::Entered)).unwrap()),
                &[("Level", 1)],
            );
        }
    }
}

#[test]
fn random_presses_climb_to_level_10() {
    let table = Table::new();
    for seed in 0..trials(3, 30) {
        let (mut created, _) = quick(seed, table.creation(Method::Rolled));
        let balances = OwnerBalances { xp: 100_000, ..OwnerBalances::default() };
        for level in 2..=10 {
            assert_eq!(table.open(&created).offers(&balances)[0].blocked, None);
            let level_up = |t: &mut Transcript| {
                let mut sheet = table.open(&created);
                sheet.advance(t, "level", &balances)?;
                Ok(sheet.save()?)
            };
            created.sheet = wander(seed * 10 + level, level_up).unwrap();
        }
        assert_values(&*table.open(&created), &[("Level", 10)]);
    }
}

#[test]
fn the_defaults_make_a_character_in_a_few_presses() {
    let table = Table::new();
    for seed in 0..trials(10, 50) {
        assert!(presses_by_default(seed, table.creation(Method::Rolled)) <= 17, "seed {seed}");
    }
}

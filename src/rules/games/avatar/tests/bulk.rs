use std::collections::HashSet;

use super::super::personality::DEMEANOUR;
use super::*;
use crate::rules::procedure::rehearsal::{presses_by_default, quick, text, trials, wander};

/// The rules of creation, worked out again from the file's bare figures.
fn assert_legal(rules: &Rules, created: &Created, made: &Character) {
    let species = rules.species.get(&made.species).unwrap();
    let race = rules.races.get(&made.race).map_or([0; 6], |race| figures(&race.ranks));
    let modifiers: Vec<_> =
        figures(&species.ranks).into_iter().zip(race).map(|(one, other)| one + other).collect();
    let lifespan = species.lifespan.unwrap_or(70);
    let blocks = (1..99).take_while(|block| made.age * 70 >= (20 + 5 * block) * lifespan).last().unwrap_or(0);
    let ranks = figures(made.ranks.as_ref().unwrap());
    assert_eq!(
        (ranks.iter().sum::<i64>(), made.age_bonus),
        (24 + modifiers.iter().sum::<i64>() - blocks, blocks)
    );
    for (index, attribute) in Attribute::ALL.into_iter().enumerate() {
        assert!((modifiers[index].max(0)..=9).contains(&ranks[index]), "{made:?}");
        let rank = usize::try_from(ranks[index]).unwrap();
        let (least, most) =
            ([1, 1, 1, 1, 1, 5, 10, 15, 18, 20][rank], [6, 6, 11, 16, 20, 20, 20, 20, 20, 20][rank]);
        assert!((least..=most).contains(&made.attributes.of(attribute)), "{made:?}");
    }
    assert_traits(rules, made);
    let spent = species.price.unwrap();
    assert_eq!(fate_ledger(created).iter().map(|(amount, _)| amount).sum::<i64>(), 4 - spent);
    assert!(made.training.len() == 7 && made.training.values().sum::<i64>() == 66 + 7 * blocks, "{made:?}");
}

fn assert_traits(rules: &Rules, made: &Character) {
    assert!(
        made.demeanours.len() == 5 && made.affinities.len() == 3 && made.aversions.len() <= 2,
        "{made:?}"
    );
    let all: Vec<_> = [&made.demeanours, &made.affinities, &made.aversions].into_iter().flatten().collect();
    assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len(), "{made:?}");
    for (list, known) in [
        (&made.demeanours, &rules.demeanours),
        (&made.affinities, &rules.concepts),
        (&made.aversions, &rules.concepts),
    ] {
        assert!(
            list.iter().all(|name| known
                .get(name)
                .unwrap()
                .opposes
                .iter()
                .all(|other| !list.contains(other))),
            "{made:?}"
        );
    }
}

#[test]
fn quick_characters_break_no_rule() {
    let (game, rules) = (built_in(), as_written());
    let mut seen = HashSet::new();
    for seed in 0..trials(300, 20_000) {
        let (created, log) = quick(seed, creating(&game, Method::Rolled));
        let made = character(&created);
        assert_legal(&rules, &created, &made);
        assert!(seed > 200 || text(&log).len() < 2_000);
        seen.extend([made.species, made.race].into_iter().chain(made.demeanours).chain(made.affinities));
    }
    // Four species with a price, five races and none, and every trait.
    assert_eq!(seen.len(), 4 + 6 + 60 + 76);
}

#[test]
fn random_presses_never_get_stuck() {
    let (game, rules) = (built_in(), as_written());
    for (seed, setting) in (0..trials(24, 300)).zip(["either", "chosen", "rolled"].into_iter().cycle()) {
        let mut options = Options::default();
        options.set(&DEMEANOUR, setting).unwrap();
        let method = [Method::Rolled, Method::Rolled, Method::Points, Method::Entered]
            [usize::try_from(seed % 4).unwrap()];
        let created =
            wander(seed, |t| game.create(t, &Start { method, options: &options, fate: FateMode::Secret }))
                .unwrap();
        let mut balance = 0;
        for (amount, _) in fate_ledger(&created) {
            balance += amount;
            assert!(balance >= 0, "seed {seed}");
        }
        if method != Method::Entered {
            assert_traits(&rules, &character(&created));
        }
    }
}

#[test]
fn sparse_house_rules_still_make_characters() {
    let game = amended(
        "fate.creation = 0\ntraits = { demeanours = 0, affinities = 0, aversions = 0 }\nstart.skill_points = 1",
    );
    for seed in 0..trials(5, 20) {
        let created = wander(seed, creating(&game, Method::Rolled)).unwrap();
        assert_eq!((fate_ledger(&created).len(), character(&created).training.len()), (1, 1));
    }
}

#[test]
fn the_defaults_take_ten_presses() {
    assert_eq!(presses_by_default(1, creating(&built_in(), Method::Rolled)), 10);
}

//! Many seeded characters: quick, guided by the defaults, and pressed at random.

use std::collections::HashMap;

use itertools::join;

use super::*;
use crate::rules::file::RollTable;
use crate::rules::games::imperium::rules::FORCED_CHANGE;
use crate::rules::games::imperium::settings;
use crate::rules::procedure::LogLine;
use crate::rules::procedure::rehearsal::{presses_by_default, quick, trials, wander};

fn assert_lawful(created: &Created, sheet: &Character) {
    let (species, career) =
        (RULES.species.get(&sheet.species).unwrap(), RULES.careers.get(&sheet.career).unwrap());
    assert!(!career.advanced && !career.bars(species.name) && !RULES.class_bars(&sheet.class, species.name));
    assert_eq!((&sheet.class, sheet.scheme), (&career.class, career.scheme));
    assert!(career.lacking(species.name, &sheet.abilities).is_empty() && sheet.age >= 16);

    let mutations = || sheet.mutations.iter().map(|name| RULES.mutations.get(name).unwrap());
    assert_eq!(species.name == "Mutant", (1..=6).contains(&mutations().len()));
    assert_eq!(sheet.advances.total(), 1);
    let mut least = sheet.characteristics;
    for (stat, score) in sheet.characteristics.iter() {
        let rolled = score - species.statline[stat] - mutations().map(|one| one.modifiers[stat]).sum::<i64>();
        let advances = sheet.advances[stat];
        assert!(advances <= sheet.scheme[stat] && (advances - 9..=advances * 10 + 9).contains(&rolled));
        least[stat] -= advances;
    }
    let class = RULES.classes.get(&sheet.class).unwrap();
    assert!(class.admits(&least));

    for (index, name) in sheet.abilities.iter().enumerate() {
        assert!(RULES.catalogue.get(name).unwrap().repeatable || !sheet.abilities[..index].contains(name));
    }
    let disciplines = RULES.disciplines_of(&sheet.abilities);
    let further = usize::try_from((sheet.characteristics[Stat::Willpower] - 50) / 10).unwrap_or(0);
    assert_eq!(sheet.powers.len(), if disciplines.is_empty() { 0 } else { disciplines.len() + further });
    let known: Vec<_> =
        sheet.powers.iter().map(|name| &*RULES.powers.get(name).unwrap().entry.discipline).collect();
    assert!(
        known.iter().all(|one| disciplines.contains(one))
            && disciplines.iter().all(|one| known.contains(one))
    );

    let [money, fate] = &created.postings[..] else { panic!("{:?}", created.postings) };
    let bonus = career.money.as_ref().map_or(0..=0, |bonus| bonus.range().unwrap());
    let base = class.money.range().unwrap();
    assert!((base.start() + bonus.start()..=base.end() + bonus.end()).contains(&(money.amount / 100)));
    assert!((1..=3).contains(&(fate.amount - i64::from(species.name == "Human"))));
}

#[derive(Default)]
struct Tally(HashMap<String, u32>);

impl Tally {
    fn count(&mut self, result: &str) {
        *self.0.entry(result.into()).or_default() += 1;
    }

    /// Each result's count is within five standard deviations of its share of the weights.
    fn assert_follows<'a>(&self, weights: impl Iterator<Item = (&'a str, u32)> + Clone) {
        let (rolls, whole): (u32, u32) =
            (self.0.values().sum(), weights.clone().map(|(_, weight)| weight).sum());
        assert!(self.0.keys().all(|result| weights.clone().any(|(name, _)| name == result)));
        for (result, weight) in weights {
            let chance = f64::from(weight) / f64::from(whole);
            let (expected, seen) =
                (f64::from(rolls) * chance, f64::from(self.0.get(result).copied().unwrap_or(0)));
            let allowed = 5.0 * (expected * (1.0 - chance)).sqrt() + 1.0;
            assert!((seen - expected).abs() <= allowed, "{result}: {seen} of {rolls}, not {expected}");
        }
    }
}

fn widths(table: &RollTable) -> impl Iterator<Item = (&str, u32)> + Clone {
    table.rows.iter().map(|row| (&*row.result, u32::try_from(row.span.high - row.span.low + 1).unwrap()))
}

#[test]
fn quick_characters_break_no_rule_and_follow_the_tables() {
    let campaign = campaign();
    let (mut species, mut counts) = (Tally::default(), Tally::default());
    let mut columns: HashMap<_, (Tally, Tally)> = HashMap::new();
    for seed in 0..trials(1_500, 100_000) {
        let (created, log) = quick(seed, |t| campaign.create(t));
        let sheet: Character = created.sheet.read().unwrap();
        assert_lawful(&created, &sheet);
        species.count(&sheet.species);
        let (careers, abilities) = columns.entry((sheet.class, sheet.species)).or_default();
        careers.count(&sheet.career);
        for line in &log {
            match line {
                LogLine::Entry { label, result, .. } if label == "Ability" => abilities.count(result),
                LogLine::Entry { label, result, .. } if label == "How many" => counts.count(result),
                _ => {}
            }
        }
    }
    let shares = [("Human", 80), ("Mutant", 10), ("Ratling", 4), ("Ogryn", 2), ("Beastman", 2), ("Squat", 2)];
    species.assert_follows(shares.into_iter());
    counts.assert_follows(["1", "2", "3", "4", "5", "6"].into_iter().map(|face| (face, 1)));
    assert_eq!(columns.len(), 21);
    for ((class, species), (careers, abilities)) in &columns {
        abilities.assert_follows(widths(RULES.column(class, species).unwrap().1));
        let table = RULES.classes.get(class).unwrap().entry.table.as_ref().unwrap();
        let open = |name: &str| name != FORCED_CHANGE && !RULES.careers.get(name).unwrap().bars(species);
        careers.assert_follows(widths(table).filter(|(name, _)| open(name)));
    }
}

#[test]
fn the_defaults_finish_in_twelve_presses() {
    // The second campaign has only the longest way through: a mutant psyker, often forced out of Scholar.
    let longest = "[species]\nHuman.remove = true\nRatling.remove = true\nOgryn.remove = true\n\
        Beastman.remove = true\nSquat.remove = true\n\
        [species.Mutant]\nsecond_roll = \"1-10\"\nabilities = [\"Psyker\"]\n\
        [classes.Scholar]\nforced_change = 100";
    let most = |campaign: Campaign, seeds| {
        (0..seeds).map(|seed| presses_by_default(seed, |t| campaign.create(t))).max()
    };
    assert!(most(campaign(), trials(40, 4_000)) <= Some(12));
    let longest = most(campaign().amended(longest), trials(100, 500)).unwrap();
    assert!((trials(11, 12)..=12).contains(&longest), "{longest}");
}

#[test]
fn a_quick_characters_log_fits_one_message() {
    let campaign = campaign();
    let longest = (0..trials(100, 3_000))
        .map(|seed| text::width(&join(quick(seed, |t| campaign.create(t)).1, "\n")))
        .max();
    assert!(longest < Some(3_000), "{longest:?}");
}

/// Presses at random through each open offer, and returns how many there were.
pub fn wander_through_offers(hero: &Hero, seed: u64) -> usize {
    let open: Vec<_> =
        hero.open().offers(&hero.balances()).into_iter().filter(|offer| offer.blocked.is_none()).collect();
    for offer in &open {
        if let Some((change, _)) = wander(seed, |t| hero.take(t, &offer.id)) {
            let paid: i64 = change.postings.iter().map(|posting| -posting.amount).sum();
            assert_eq!(paid, offer.price.unwrap_or(0), "{}", offer.title);
        }
    }
    open.len()
}

#[test]
fn any_presses_reach_an_end_under_any_settings() {
    for seed in 0..trials(32_u64, 320) {
        let on = settings::ALL.iter().filter(|setting| setting.key != settings::OLD_AGE.key);
        let on = on.enumerate().filter(|(bit, _)| seed >> bit & 1 == 1);
        let campaign = on.fold(campaign(), |campaign, (_, setting)| campaign.with(setting));
        let points = campaign.options.on(&settings::POINTS).then_some(Method::Points);
        for method in [Method::Rolled, Method::Entered].into_iter().chain(points) {
            let campaign = campaign.clone().by(method);
            let hero = campaign.adopt(wander(seed, |t| campaign.create(t)).unwrap()).awarded(600);
            assert!(hero.balances().money >= 0 && hero.open().layout().len() >= 3);
            assert!(seed % trials(31, 9) != 0 || wander_through_offers(&hero, seed) > 2);
        }
    }
}

//! Checking a rules file, so that none that passes can stall or break a creation.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::attribute::Attribute;
use super::personality::TraitList;
use super::properties::reserved;
use super::rules::{Rules, Tests, Trait};
use crate::dice::{Formula, is_name};
use crate::rules::Modifier;
use crate::rules::file::{Entries, Report, RulesFile};
use crate::rules::procedure::Choice;
use crate::text::Key;
use crate::{limits, text};

const FATE: RangeInclusive<i64> = 0..=20;
const YEARS: RangeInclusive<i64> = 1..=100_000;
const RANKS: usize = 31;
pub const TRAITS: usize = 25;
// These keep a governing value quick to work out.
const FACTORS: usize = 25;
const OPPOSITES: usize = 5;
// Together these keep the largest kit within `limits::ITEMS`.
const KIT: usize = 18;
const KIT_SKILLS: i64 = 10;

impl RulesFile for Rules {
    fn prepare(&mut self, report: &mut Report) {
        let Tests { demeanour, affinity, aversion, .. } = self.tests;
        self.tests.in_play = [
            Modifier::situational(demeanour, "acting true to it"),
            Modifier::situational(affinity, "it has a part in the task"),
            Modifier::situational(aversion, "it has a part in the task"),
        ];
        pair_opposites("demeanours", &mut self.demeanours, report);
        pair_opposites("concepts", &mut self.concepts, report);
        for (name, skill) in self.skills.iter_mut() {
            for demeanour in &mut skill.demeanours {
                report.respell_one(
                    &["skills", name, "demeanours"],
                    "demeanour trait",
                    demeanour,
                    &self.demeanours,
                );
            }
            for concept in &mut skill.concepts {
                report.respell_one(&["skills", name, "concepts"], "concept", concept, &self.concepts);
            }
        }
        self.species.respell(self.races.iter_mut().map(|(_, race)| &mut race.species));
        for (_, purchase) in self.purchases.iter_mut() {
            purchase.group = purchase.group.as_deref().map(text::fold);
        }
        let reach = |dice: &Formula| match report.range(&["attributes", "ranks"], dice) {
            Some(range) if range.start() < range.end() => format!("{}–{}", range.start(), range.end()),
            _ => dice.to_string(),
        };
        self.attributes.reaches = self.attributes.ranks.iter().map(reach).collect();
        self.check_formulas(report);
        self.check_skills(report);
        self.goods.validate("goods", report);
        if self.check_figures(report) {
            self.check_ancestries(report);
        }
    }
}

/// Checks each `opposes`, and makes it hold both ways.
fn pair_opposites(section: &str, traits: &mut Entries<Trait>, report: &mut Report) {
    let mut opposites = HashMap::<String, Vec<String>>::new();
    for one in traits.iter() {
        for name in &one.opposes {
            match traits.get(name) {
                Some(other) if other.name != one.name => {
                    for (from, to) in [(one.name, other.name), (other.name, one.name)] {
                        opposites.entry(from.into()).or_default().push(to.into());
                    }
                }
                Some(_) => report.add(&[section, one.name, "opposes"], "Nothing can oppose itself."),
                None => report.refers(&[section, one.name, "opposes"], "trait", name, traits),
            }
        }
    }
    for (name, one) in traits.iter_mut() {
        one.opposes = opposites.remove(name).unwrap_or_default();
        one.opposes.sort_unstable();
        one.opposes.dedup();
        report.exceeds(&[section, name, "opposes"], one.opposes.len(), OPPOSITES, "opposites");
    }
}

impl Rules {
    /// Whether they are all fit to calculate with.
    fn check_figures(&self, report: &mut Report) -> bool {
        let mut sound = true;
        let mut check = |path: &[&str], figure: i64, range| sound &= report.within(path, figure, range);
        let count = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        check(&["fate", "creation"], self.fate.creation, FATE);
        check(&["fate", "play"], self.fate.play, FATE);
        check(&["attributes", "base_rank"], self.attributes.base_rank, 0..=self.attributes.top().max(0));
        check(&["age", "prime"], self.age.prime, YEARS);
        check(&["age", "block"], self.age.block, YEARS);
        check(&["age", "lifespan"], self.age.lifespan, YEARS);
        check(&["start", "skill_points"], self.start.skill_points, 1..=1_000);
        check(&["start", "money"], self.start.money, 0..=limits::FIGURE);
        check(&["start", "kit_skills"], count(self.start.kit_skills), 0..=KIT_SKILLS);
        check(&["governing", "most"], self.governing.most, self.governing.least..=limits::FIGURE);
        check(&["advancement", "training"], self.advancement.training, 1..=1_000);
        check(&["advancement", "attribute"], self.advancement.attribute, 1..=1_000);
        let traits = &self.traits;
        check(&["traits", "most_in_play"], count(traits.most_in_play), 1..=count(TRAITS));
        for (key, wanted, listed) in [
            ("demeanours", traits.demeanours, self.demeanours.len()),
            ("affinities", traits.affinities, self.concepts.len()),
            ("aversions", traits.aversions, self.concepts.len()),
        ] {
            check(&["traits", key], count(wanted), 0..=count(listed.min(traits.most_in_play)));
        }
        for species in self.species.iter() {
            check(&["species", species.name, "price"], species.price.unwrap_or_default(), FATE);
            check(&["species", species.name, "lifespan"], species.lifespan.unwrap_or(1), YEARS);
            for attribute in Attribute::ALL {
                check(&["species", species.name, "values"], species.values.of(attribute), -500..=500);
            }
        }
        for purchase in self.purchases.iter() {
            check(&["purchases", purchase.name, "price"], purchase.price.unwrap_or_default(), FATE);
        }
        if !(1..=RANKS).contains(&self.attributes.ranks.len()) {
            report.add(&["attributes", "ranks"], format_args!("List the dice of 1 to {RANKS} ranks."));
            return false;
        }
        sound
    }

    fn check_formulas(&self, report: &mut Report) {
        let ranks = self.attributes.ranks.iter().map(|dice| (["attributes", "ranks"], dice));
        let initiative = self.initiative.rungs().map(|(_, dice)| (["initiative", "rows"], dice));
        for (path, dice) in ranks.chain(initiative).chain([(["fate", "secret"], &self.fate.secret)]) {
            if !report.range(&path, dice).is_some_and(|range| *range.start() >= 0 && *range.end() <= 1_000) {
                report.add(&path, format_args!("{dice} must be plain dice that give from 0 to 1000."));
            }
        }
        for (_, formula) in self.training.rungs() {
            report.formula(&["training", "rows"], formula, &vec![("points", 0)]);
        }
        let failure = (1..=self.start.skill_points.min(1_000)).find_map(|points| {
            let (formula, path) = (self.training.at(points), ["training", "rows"]);
            let sound = match report.try_out(&path, formula, &vec![("points", points)])? {
                Ok(rolled) => (-1_000..=1_000).contains(&rolled.total()),
                // An unknown name has been reported already.
                Err(_) => !formula.names().iter().all(|name| is_name(name, "points")),
            };
            (!sound).then_some((points, formula))
        });
        if let Some((points, formula)) = failure {
            let fix = format_args!("For {points} points, {formula} must give a number from -1000 to 1000.");
            report.add(&["training", "rows"], fix);
        }
    }

    fn check_skills(&self, report: &mut Report) {
        if !(1..=limits::ITEMS).contains(&self.skills.len()) {
            report.add(&["skills"], format_args!("List from 1 to {} skills.", limits::ITEMS));
        }
        self.check_kit(&["start", "kit"], &self.start.kit, report);
        let reserved = reserved(self);
        for skill in self.skills.iter() {
            let name = skill.name;
            let factors = skill.attributes.len() + skill.demeanours.len() + skill.concepts.len();
            report.exceeds(&["skills", name], factors, FACTORS, "things that govern it");
            self.check_kit(&["skills", name, "kit"], &skill.kit, report);
            if Attribute::named(name).is_some()
                || reserved.contains(&Key::of(name))
                || name.parse::<TraitList>().is_ok()
            {
                report.add(&["skills", name], "A sheet already has something of this name. Choose another.");
            }
        }
    }

    fn check_kit(&self, path: &[&str], kit: &[String], report: &mut Report) {
        if kit.len() > KIT {
            report.add(path, format_args!("List at most {KIT} things."));
        }
        for name in kit {
            report.refers(path, "item", name, &self.goods);
        }
    }

    fn check_ancestries(&self, report: &mut Report) {
        if !self.species.iter().any(|species| species.price.is_some_and(|price| price <= self.fate.creation))
        {
            report.add(
                &["species"],
                "At least one species needs a price that a new character can pay, such as 0.",
            );
        }
        for race in self.races.iter() {
            report.refers(&["races", race.name, "species"], "species", &race.species, &self.species);
            if self.species.get(race.name).is_some() {
                report.add(&["races", race.name], "A species has this name too. Choose another.");
            }
        }
        let top = self.attributes.top();
        for ancestry in self.ancestries() {
            let path = [if ancestry.race.is_some() { "races" } else { "species" }, ancestry.name(), "ranks"];
            let (least, total) = (ancestry.least_ranks(), ancestry.total_ranks());
            if least.iter().any(|least| *least > top) {
                report
                    .add(&path, format_args!("A modifier can't be above the highest rank, which is {top}."));
            } else if !(least.iter().sum::<i64>()..=top * 6).contains(&total) {
                report.add(
                    &path,
                    format_args!("These modifiers leave {total} ranks, which can't be shared out."),
                );
            } else if ancestry.oldest() < 1 {
                report
                    .add(&path, "These ranks would be lost to age in the first year. Lengthen the lifespan.");
            }
        }
    }
}

//! Checking a rules file, so that none that passes can stall or break a creation.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::attribute::Attribute;
use super::check::MOST_DICE;
use super::gain::Gain;
use super::properties::{MASS, SCORE, reserved};
use super::rules::Rules;
use crate::dice::Formula;
use crate::limits;
use crate::rules::file::{Entries, Report, RulesFile, Source};
use crate::text::Key;

/// With the most starting skill, these keep a creation within the limits on steps and dice.
const SKILL_PER_STAGE: RangeInclusive<i64> = 5..=1_000;
const GAINS: usize = 12;

impl RulesFile for Rules {
    fn prepare(&mut self, report: &mut Report) {
        let targets = Entries::of_names(
            Attribute::all().map(|attribute| -> &str { attribute.name() }).chain(self.bonuses.names()),
        );
        let check_targets = |path: &[&str], names: &mut Vec<String>, report: &mut Report| {
            at_most(path, names.len(), GAINS, report);
            report.respell(path, "bonus or attribute", names, &targets);
        };
        for (name, occupation) in self.occupations.iter_mut() {
            if let Some(dice) = &occupation.stamina {
                occupation.best_stamina = plain_dice(&["occupations", name, "stamina"], dice, report);
            }
            for (key, gains) in [("gains", &mut occupation.gains), ("options", &mut occupation.options)] {
                let path = ["occupations", name, key];
                // Removing a bonus takes its name out of these lists, which leaves nothing to give.
                gains.retain(|gain| !gain.to.is_empty());
                at_most(&path, gains.len(), GAINS, report);
                for gain in gains {
                    check_targets(&path, &mut gain.to, report);
                    check_gain(&path, gain, report);
                }
            }
        }
        for (name, test) in self.tests.iter_mut() {
            check_targets(&["tests", name, "adds"], &mut test.adds, report);
            self.bonuses.respell(&mut test.more_dice);
        }
        self.goods.respell(&mut self.play.kit);
        self.check_basics(report);
        self.check_species(report);
        self.check_occupations(report);
        self.check_tests(report);
        self.goods.validate("goods", report);
    }
}

fn at_most(path: &[&str], count: usize, most: usize, report: &mut Report) {
    if count > most {
        report.add(path, format_args!("List at most {most}."));
    }
}

/// Returns the most that they give.
fn plain_dice(path: &[&str], dice: &Formula, report: &mut Report) -> i64 {
    const MOST: i64 = 200;
    let totals = report.range(path, dice).filter(|range| *range.start() >= 0 && *range.end() <= MOST);
    if totals.is_none() {
        report.add(path, format_args!("Use plain dice, such as 2d6+2, that give from 0 to {MOST}."));
    }
    totals.map_or(0, |totals| *totals.end())
}

fn check_gain(path: &[&str], gain: &Gain, report: &mut Report) {
    if gain.plus.is_some() == gain.roll.is_some() {
        report.add(path, format_args!("Give {} either `plus` or `roll`.", gain.targets()));
    }
    if let Some(table) = gain.table(Source::House) {
        report.table(path, &table);
    }
    if let Some(dice) = &gain.dice {
        plain_dice(path, dice, report);
    }
    let (least, most) = gain.ends();
    let allowed = if gain.split { 0 } else { *SCORE.start() }..=*SCORE.end();
    report.within(path, if allowed.contains(&least) { most } else { least }, allowed);
}

impl Rules {
    fn check_basics(&self, report: &mut Report) {
        let Self { attributes, force, play, .. } = self;
        plain_dice(&["attributes", "will_power"], &attributes.will_power, report);
        plain_dice(&["attributes", "awareness"], &attributes.awareness, report);
        report.table(&["hand_to_hand", "rows"], &self.hand_to_hand.table());
        report.within(&["stages", "skill"], self.stages.skill, SKILL_PER_STAGE);
        if force.percent.is_empty() || force.percent.iter().any(|percent| *percent < 0) {
            report.add(&["force", "percent"], "List a percentage of 0 or more for each strength, from 0 up.");
        }
        report.within(&["force", "per_damage"], force.per_damage, 1..=limits::FIGURE);
        report.within(&["force", "damage_per_die"], force.damage_per_die, 1..=100);
        report.within(&["force", "overload_step"], force.overload_step, 1..=100);
        report.within(&["play", "most_combat_dice"], play.most_combat_dice, 0..=10);
        report.within(&["play", "combat_dice"], play.combat_dice, 0..=play.most_combat_dice);
        let attributes: Vec<_> = Attribute::all().map(|attribute| (attribute.name(), 0)).collect();
        report.formula(&["play", "initiative"], &play.initiative, &attributes);
        plain_dice(&["play", "secret_fate"], &play.secret_fate, report);
        at_most(&["play", "kit"], play.kit.len(), limits::ITEMS / 2, report);
        for name in &play.kit {
            report.refers(&["play", "kit"], "item", name, &self.goods);
        }
    }

    fn check_species(&self, report: &mut Report) {
        if self.species.is_empty() {
            report.add(&["species"], "List at least one species.");
        }
        for species in self.species.iter() {
            let mut check = |key: &str, figure: i64, range| {
                _ = report.within(&["species", species.name, key], figure, range);
            };
            for (attribute, range) in species.ranges() {
                check(&attribute.name().to_lowercase(), range.high, SCORE);
            }
            check("mass", species.mass.high, MASS);
            check("average_mass", species.average_mass.unwrap_or(1), MASS);
            check("stamina", species.stamina, 1..=*SCORE.end());
            check("stamina_per_100_kg", species.stamina_per_100_kg, 0..=99);
            check("armour", species.armour, 0..=*SCORE.end());
            if SKILL_PER_STAGE.contains(&self.stages.skill) {
                let [least, most] =
                    [SKILL_PER_STAGE.start(), SKILL_PER_STAGE.end()].map(|end| end - self.stages.skill);
                check("skill_adjustment", species.skill_adjustment, least..=most);
            }
        }
    }

    fn check_occupations(&self, report: &mut Report) {
        if !self.occupations.iter().any(|one| one.intelligence <= 0 && one.most_stages.is_none()) {
            report.add(
                &["occupations"],
                "One occupation must always be open: no intelligence and no most_stages.",
            );
        }
        for occupation in self.occupations.iter() {
            let path = |key| ["occupations", occupation.name, key];
            let distinct: HashSet<_> = occupation.options.iter().map(|gain| self.describe(gain)).collect();
            if distinct.len() < occupation.options.len() {
                report.add(&path("options"), "Two options are the same.");
            }
            at_most(&path("abilities"), occupation.abilities.len(), GAINS, report);
            if occupation.abilities.iter().any(|name| !(1..=limits::NAME).contains(&name.chars().count())) {
                report.add(&path("abilities"), format_args!("A name has 1 to {} characters.", limits::NAME));
            }
        }
    }

    fn check_tests(&self, report: &mut Report) {
        at_most(&["bonuses"], self.bonuses.len(), limits::ITEMS / 2, report);
        at_most(&["tests"], self.tests.len(), limits::ITEMS / 2, report);
        let reserved = reserved(self);
        for bonus in self.bonuses.iter() {
            if Attribute::named(bonus.name).is_some() || reserved.contains(&Key::of(bonus.name)) {
                report.add(
                    &["bonuses", bonus.name],
                    "A sheet already has something of this name. Choose another.",
                );
            }
            if bonus.attribute.is_some() == bonus.by_score.is_empty() {
                report.add(&["bonuses", bonus.name], "Give both `attribute` and `by_score`, or neither.");
            }
        }
        for test in self.tests.iter() {
            let least = u32::from(!test.style.takes_combat_dice() && test.more_dice.is_none());
            report.within(&["tests", test.name, "dice"], test.dice, least..=MOST_DICE);
            if let Some(name) = &test.against {
                report.refers(&["tests", test.name, "against"], "test", name, &self.tests);
            }
            if let Some(name) = &test.more_dice {
                report.refers(&["tests", test.name, "more_dice"], "bonus", name, &self.bonuses);
            }
        }
    }
}

//! Checks a rules file and works out what follows from it. A file that passes can't make creation stall.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::careers::table_by_shares;
use super::{Career, Catalogue, Class, FORCED_CHANGE, Grant, MUTATIONS, Rules, SpeciesTables};
use crate::dice::Formula;
use crate::limits;
use crate::rules::ManoeuvreKind;
use crate::rules::file::{Entries, Named, Report, RollTable, RulesFile};
use crate::rules::games::imperium::character::{ADVANCES, SCORES};
use crate::rules::games::imperium::stats::{Profile, Stat};
use crate::text::{self, Key};

// These keep the longest creation well inside `limits::STEPS`, `limits::ITEMS` and the dice budget.
const DICE: usize = 20;
const ROLLS: RangeInclusive<i64> = 0..=20;
const ABILITIES: usize = 50;
const EQUIPMENT: usize = 15;
const PICKS: RangeInclusive<usize> = 1..=3;
const CLASSES: usize = 12;
const SPECIES: usize = 100;
// These keep a sheet and its offers quick to list.
const TAUGHT: usize = 500;
const EXITS: usize = 100;
const KIT: usize = 100;
const POWERS: usize = 300;

impl RulesFile for Rules {
    fn prepare(&mut self, report: &mut Report) {
        let sizes = [
            ("species", self.species.len(), SPECIES),
            ("classes", self.classes.len(), CLASSES),
            ("ability_tables", self.ability_tables.len(), CLASSES),
        ];
        if let Some((section, _, most)) =
            sizes.into_iter().find(|(_, size, most)| !(1..=*most).contains(size))
        {
            return report.add(&[section], format_args!("This section needs from 1 to {most} entries."));
        }
        let Some(catalogue) = Catalogue::new(&self.abilities, &self.disciplines, report) else { return };
        self.catalogue = catalogue;
        for (class, chart) in self.ability_tables.iter_mut() {
            chart.prepare(class, &self.catalogue, report);
        }
        self.check_figures(report);
        self.prepare_species(report);
        self.prepare_mutations(report);
        self.prepare_goods(report);
        self.prepare_careers(report);
        self.link_careers(report);
        self.prepare_classes(report);
        if report.is_full() {
            return;
        }
        self.check_ways_in(report);
        report.exceeds(&["powers"], self.powers.len(), POWERS, "powers");
        for (name, power) in self.powers.iter_mut() {
            report.respell_one(
                &["powers", name, "discipline"],
                "discipline",
                &mut power.discipline,
                &self.disciplines,
            );
            report.within(&["powers", name, "difficulty"], power.difficulty, 0..=*SCORES.end());
            let action = power.action.get_or_insert_default();
            action.kind = ManoeuvreKind::Power;
            action.actions.get_or_insert(self.play.power_actions);
            action.test.get_or_insert_with(|| Stat::Willpower.short().into());
            action.difficulty.get_or_insert_with(|| Formula::number(power.difficulty));
            action.fumble.extend(
                self.play
                    .perils
                    .iter()
                    .filter(|(track, _)| self.tracks.get(track).is_some())
                    .map(|(track, amount)| (track.clone(), *amount)),
            );
        }
    }
}

impl Rules {
    /// The most that one roll for money may give, in the largest coin.
    fn fortune(&self) -> RangeInclusive<i64> {
        0..=(limits::AMOUNT / 2 / self.terms.coins.unit()).min(limits::FIGURE)
    }

    fn check_figures(&self, report: &mut Report) {
        let Self { creation, age, costs, play, .. } = self;
        dice(report, &["creation", "characteristic"], &creation.characteristic, -999..=999);
        dice(report, &["creation", "random_abilities"], &creation.random_abilities, ROLLS);
        dice(report, &["creation", "chosen_abilities"], &creation.chosen_abilities, ROLLS);
        dice(report, &["play", "advance"], &play.advance, 0..=100);
        report.within(&["creation", "willpower_per_power"], creation.willpower_per_power, SCORES);
        report.within(&["creation", "clips"], creation.clips, 0..=100);
        report.within(&["age", "adult"], age.adult, 1..=20);
        report.within(&["age", "penalty"], age.penalty, 0..=100);
        for (key, _, cost) in costs.listed() {
            report.within(&["costs", key], cost, 0..=limits::FIGURE);
        }
    }

    fn prepare_species(&mut self, report: &mut Report) {
        for (name, species) in self.species.iter_mut() {
            let at = |key| ["species", name, key];
            profile(report, &at("statline"), &species.statline, SCORES);
            for roll in species.rolls.values() {
                dice(report, &at("rolls"), roll, 0..=*SCORES.end());
            }
            for (stat, base) in species.statline.iter() {
                match format!("{base} + {}", self.creation.characteristic).parse() {
                    Ok(roll) => _ = species.rolls.entry(stat).or_insert(roll),
                    Err(error) => report.add(&at("statline"), error),
                }
            }
            resolve(report, &at("abilities"), &self.catalogue, &mut species.abilities);
            dice(report, &at("fate"), &species.fate, 0..=100);
            report.within(&at("age_dice"), species.age_dice, 2..=20);
            report.within(&at("carries"), species.carries, 1..=100);
            for degree in species.mutations.iter() {
                dice(report, &at("mutations"), &degree, ROLLS);
                report.refers(&at("mutations"), "table", MUTATIONS, &self.tables);
            }
            if species.column.is_empty() {
                species.column = name.into();
            }
            species.heading = Key::of(&species.column);
            if !self.ability_tables.iter().any(|chart| chart.has_heading(&species.heading)) {
                let problem = format!("No ability table has a column for {}.", species.column);
                report.add_about(
                    &at("column"),
                    &species.column,
                    format_args!("{problem} Borrow one, as in column = \"Human\"."),
                );
            }
        }
        self.species_tables = SpeciesTables::new(&self.species, report).into();
    }

    /// Only the first table may lead to another, so a roll can't go round in a circle.
    fn prepare_mutations(&mut self, report: &mut Report) {
        for table in self.tables.iter() {
            let path = ["tables", table.name, "rows"];
            check_table(report, &path, &table);
            let is_first = text::same(table.name, MUTATIONS);
            for row in &table.rows {
                let leads_on =
                    is_first && self.tables.get(&row.result).is_some_and(|next| next.name != table.name);
                if !leads_on {
                    report.refers(&path, "mutation", &row.result, &self.mutations);
                }
            }
        }
        for (name, mutation) in self.mutations.iter_mut() {
            let path = ["mutations", name, "abilities"];
            report.within(&path, mutation.abilities.len(), 0..=*PICKS.end());
            resolve(report, &path, &self.catalogue, &mut mutation.abilities);
            profile(report, &["mutations", name, "modifiers"], &mutation.modifiers, -100..=100);
        }
        let listed = self.mutations.index();
        for (name, mutation) in self.mutations.iter_mut() {
            report.respell(&["mutations", name, "clashes"], "mutation", &mut mutation.clashes, &listed);
        }
    }

    fn prepare_goods(&mut self, report: &mut Report) {
        for (name, goods) in self.goods.iter_mut() {
            match self.terms.coins.read(&goods.written_price.to_string()) {
                Ok(price @ 0..) => goods.price = price,
                Ok(_) => report.add(&["goods", name, "price"], "A price can't be negative."),
                Err(refusal) => report.add(&["goods", name, "price"], refusal),
            }
            report.within(&["goods", name, "weight"], goods.weight, 0.0..=100_000.0);
            if let Some(weapon) = &mut goods.weapon {
                weapon.ammunition = weapon.ammunition.take().or_else(|| goods.ammunition.clone());
            }
        }
        for goods in self.goods.iter() {
            refer_all(report, &["goods", goods.name, "ammunition"], "item", &goods.ammunition, &self.goods);
        }
        for (name, kit) in self.kits.iter_mut() {
            report.respell(&["kits", name, "from"], "item", &mut kit.from, &self.goods);
            report.exceeds(&["kits", name, "from"], kit.from.len(), KIT, "things to pick from");
            report.within(&["kits", name, "picks"], kit.picks, PICKS);
        }
    }

    fn prepare_careers(&mut self, report: &mut Report) {
        let fortune = self.fortune();
        for (name, career) in self.careers.iter_mut() {
            let at = |key| ["careers", name, key];
            report.respell_one(&at("class"), "class", &mut career.class, &self.classes);
            profile(report, &at("scheme"), &career.scheme, ADVANCES);
            report.respell(&at("barred"), "species", &mut career.barred, &self.species);
            resolve(report, &at("abilities"), &self.catalogue, &mut career.abilities);
            resolve(report, &at("chances"), &self.catalogue, career.chances.values_mut().flatten());
            for (title, route) in career.routes.iter_mut() {
                let path = ["careers", name, "routes", title];
                report.respell(&path, "species", &mut route.barred, &self.species);
                let grants = route.abilities.iter_mut().chain(&mut route.from);
                resolve(report, &path, &self.catalogue, grants.chain(route.chances.values_mut().flatten()));
                report.within(&path, route.pick, 0..=ABILITIES);
            }
            let taught =
                career.teaches("").map(|grant| grant.options.len()).sum::<usize>() + career.routes.len();
            report.exceeds(&["careers", name], taught, TAUGHT, "routes, abilities and kinds of ability");
            let goods = career.equipment.iter().filter(|name| self.kits.get(name).is_none());
            refer_all(report, &at("equipment"), "item or kit", goods, &self.goods);
            if career.equipment.len().max(career.trappings.len()) > EQUIPMENT {
                report.add(&at("equipment"), format_args!("List at most {EQUIPMENT} things."));
            }
            for count in career.trappings.iter() {
                dice(report, &at("trappings"), &count, 0..=10_000);
            }
            if let Some(money) = &career.money {
                dice(report, &at("money"), money, fortune.clone());
            }
        }
    }

    fn link_careers(&mut self, report: &mut Report) {
        let (listed, mut leads_to) = (self.careers.index(), HashMap::<String, Vec<String>>::new());
        for (name, career) in self.careers.iter_mut() {
            report.respell(&["careers", name, "entered_from"], "career", &mut career.entered_from, &listed);
            for from in career.entered_from.drain(..) {
                leads_to.entry(from).or_default().push(name.into());
            }
        }
        for (name, career) in self.careers.iter_mut() {
            let path = ["careers", name, "exits"];
            career.exits.extend(leads_to.remove(name).unwrap_or_default());
            report.respell(&path, "career", &mut career.exits, &listed);
            report.exceeds(&path, career.exits.len(), EXITS, "exits");
        }
    }

    fn prepare_classes(&mut self, report: &mut Report) {
        let fortune = self.fortune();
        for (name, class) in self.classes.iter_mut() {
            let path = ["classes", name, "table"];
            dice(report, &["classes", name, "money"], &class.money, fortune.clone());
            report.refers(&["classes", name], "ability table", name, &self.ability_tables);
            let is_basic = |career: &Named<Career>| !career.advanced && career.class == name;
            let Some(table) = &mut class.table else {
                let shares = self.careers.iter().filter(is_basic).map(|career| (career.name, career.share));
                let shares = shares.chain([(FORCED_CHANGE, class.forced_change)]);
                let shares: Vec<_> = shares.filter(|(_, share)| *share > 0).collect();
                if shares.len() > 100 {
                    report.add(&path, "A D100 has room for 100 results. Give some careers share = 0.");
                }
                class.table = Some(table_by_shares(&shares));
                continue;
            };
            check_table(report, &path, table);
            for row in &mut table.rows {
                if text::same(&row.result, FORCED_CHANGE) {
                    row.result = FORCED_CHANGE.into();
                    continue;
                }
                report.respell_one(&path, "career", &mut row.result, &self.careers);
                if self.careers.get(&row.result).is_some_and(|career| !is_basic(&career)) {
                    report.add_about(
                        &path,
                        &row.result,
                        format_args!("\"{}\" is not a basic {name} career.", row.result),
                    );
                }
            }
        }
    }

    /// Proves that rolling again ends: every table has a career for each species allowed on it, and each
    /// species has a class whatever its scores.
    fn check_ways_in<'r>(&'r self, report: &mut Report) {
        let careers_of = |class: Named<'r, Class>| {
            let results: HashSet<_> = class.entry.results().collect();
            (class, results.into_iter().filter_map(|name| self.careers.get(name)).collect::<Vec<_>>())
        };
        let classes: Vec<_> = self.classes.iter().map(careers_of).collect();
        for species in self.species.iter() {
            let open: Vec<_> =
                classes.iter().filter(|(class, _)| !self.class_bars(class.name, species.name)).collect();
            for (class, careers) in &open {
                if careers.iter().all(|career| career.bars(species.name)) {
                    let problem =
                        format!("No career on this class's table is open to the species {}.", species.name);
                    report.add(&["classes", class.name], problem);
                }
            }
            if !open.iter().any(|(class, _)| class.requirement().is_empty()) {
                let problem = "It needs a class with no requirements, or a poor roll would leave it none.";
                report.add(&["species", species.name], problem);
            }
        }
    }
}

fn profile(report: &mut Report, path: &[&str], numbers: &Profile, range: RangeInclusive<i64>) {
    for (stat, number) in numbers.iter() {
        report.within(&[path, &[stat.short()]].concat(), number, range.clone());
    }
}

fn dice(report: &mut Report, path: &[&str], formula: &Formula, allowed: RangeInclusive<i64>) {
    if !report.is_full() && !report.is_plain(path, formula, DICE, &allowed) {
        let (least, most) = allowed.into_inner();
        report.add(
            path,
            format_args!("{formula} must be at most {DICE} plain dice that give {least} to {most}."),
        );
    }
}

fn check_table(report: &mut Report, path: &[&str], table: &RollTable) {
    dice(report, path, &table.dice, 0..=limits::FIGURE);
    if !report.is_full() {
        report.table(path, table);
    }
}

fn resolve<'g>(
    report: &mut Report,
    path: &[&str],
    catalogue: &Catalogue,
    grants: impl IntoIterator<Item = &'g mut Grant>,
) {
    for (index, grant) in grants.into_iter().enumerate() {
        if index == ABILITIES {
            report.add(path, format_args!("List at most {ABILITIES} abilities."));
        }
        catalogue.resolve(grant, path, report);
    }
}

fn refer_all<'n, T>(
    report: &mut Report,
    path: &[&str],
    kind: &str,
    names: impl IntoIterator<Item = &'n String>,
    entries: &Entries<T>,
) {
    for name in names {
        report.refers(path, kind, name, entries);
    }
}

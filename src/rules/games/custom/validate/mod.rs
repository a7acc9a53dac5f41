//! What a game's file must get right.
//!
//! Creation goes through the file once, from the top, and no value follows from itself, so nothing can loop. The
//! limits keep the unluckiest character within the dice budget, and every sheet quick to open.

mod allowed;
mod formulas;
mod gains;
mod play;

use std::collections::HashSet;

use super::index::{Index, Kind, LEVEL, Stat, Target};
use super::properties::RESERVED;
use super::rules::{Costs, Rules, SCORE};
use super::values::{Values, is_rollable};
use crate::dice::{Formula, NameKey};
use crate::limits;
use crate::limits::rules::{self as most, CHOICES, SHEET_LIST};
use crate::rules::file::{Entries, Report, RulesFile};
use crate::rules::{Audience, FATE, search};
use crate::text::Key;

/// Letters in the formulas that are worked out each time that a sheet is opened.
const DERIVED_LETTERS: usize = 50_000;
/// Terms in the formulas that are worked out each time that a character's advances are listed.
const OFFER_TERMS: usize = 50_000;
/// Derived values that stand for dice, and the terms of each with all that it names spelt out.
const DICE_VALUES: usize = 20;
const DICE_TERMS: usize = 100;
/// Terms in one row of a look-up.
const ROW_TERMS: usize = 12;

impl RulesFile for Rules {
    fn prepare(&mut self, report: &mut Report) {
        let sizes = [
            ("attributes", self.attributes.len(), SHEET_LIST / 2),
            ("derived", self.derived.len(), SHEET_LIST / 2),
            ("skills", self.skills.len(), SHEET_LIST / 2),
            ("choices", self.choices.len(), CHOICES),
            ("abilities", self.abilities.len(), limits::ITEMS),
            ("traits", self.traits.len(), limits::ITEMS),
            ("tests", self.tests.len(), most::DECLARED),
            ("groups", self.groups.len(), most::KINDS),
            ("texts", self.texts.len(), most::KINDS),
            ("advances", self.advances.len(), most::KINDS),
            ("lookups", self.lookups.len(), most::KINDS),
            ("tables", self.tables.len(), most::KINDS),
            ("help", self.help.len(), most::KINDS),
        ];
        if let Some((section, _, most)) = sizes.into_iter().find(|(_, size, most)| size > most) {
            return report.add(&[section], format_args!("This section holds at most {most} entries."));
        }
        self.goods.validate("goods", report);
        self.tests.iter_mut().for_each(|(_, test)| test.prepare());
        self.index = self.indexed(report).into();
        self.combat.dodge = self.combat.dodge.take().map(|name| self.index.spelt(name));
        self.prepare_gains(report);

        self.check_names(report);
        self.check_order(report);
        let facts = formulas::weapon_facts(self);
        for written in formulas::all(self) {
            written.check(self, &facts, report);
        }
        self.check_groups(report);
        self.check_work(report);
        self.check_gains(report);
        self.check_play(&facts, report);
    }
}

impl Rules {
    fn indexed(&self, report: &mut Report) -> Index {
        let written = formulas::all(self);
        let all = written
            .iter()
            .map(|one| one.formula)
            .chain(self.tests.iter().flat_map(|one| one.entry.roll.formulas()));
        let additions = self
            .traits
            .iter()
            .map(|one| &one.entry.add)
            .chain(self.abilities.iter().map(|one| &one.entry.add));
        let names = all.flat_map(|one| [one.names(), one.things(), one.look_ups()]).flatten();
        let mut index = Index::new(self, names.chain(additions.flat_map(Entries::names)));
        for stat in index.stats.values_mut().filter(|stat| stat.kind == Kind::Attribute) {
            let totals =
                stat.base.as_ref().and_then(|dice| report.range(&["attributes", &stat.name, "dice"], dice));
            stat.middling = totals.map_or(stat.middling, |totals| totals.start().midpoint(*totals.end()));
        }
        index
    }

    /// Stats, tests, texts and choices are all fields of one sheet, so no two may share a name.
    fn check_names(&self, report: &mut Report) {
        let level = (!self.levels.xp.is_empty() && self.attributes.get(LEVEL).is_none()).then_some(LEVEL);
        let mut taken: Values =
            RESERVED.into_iter().chain([SCORE]).chain(level).map(|name| (name, 0)).collect();
        let standalone = self.tests.iter().filter(|test| test.score.is_some()).map(|test| test.name);
        let listed =
            self.choices.iter().filter(|choice| choice.outcomes().next().is_some()).map(|one| one.name);
        let sections: [(_, Vec<_>, _); 6] = [
            ("attributes", self.attributes.names().collect(), true),
            ("derived", self.derived.names().collect(), true),
            ("skills", self.skills.names().collect(), true),
            ("tests", standalone.collect(), false),
            ("texts", self.texts.names().collect(), false),
            ("choices", listed.collect(), false),
        ];
        for (section, names, is_rolled) in sections {
            for name in names {
                if let Some((other, _)) = taken.named(&NameKey::of(name)) {
                    report.add(&[section, name], format_args!("The name {other} is taken. Choose another."));
                } else if is_rolled && !is_rollable(name) {
                    report.add(
                        &[section, name],
                        "A roll couldn't name this. Start with a letter, and don't write dice.",
                    );
                }
                taken.set(name, 0);
            }
        }
        report.exceeds(
            &["skills"],
            self.index.stats.len(),
            SHEET_LIST,
            "attributes, derived values and skills",
        );
    }

    /// An attribute's dice name no later attribute, and nothing follows from itself.
    fn check_order(&self, report: &mut Report) {
        let index = &self.index;
        let ordered: HashSet<_> = index.order.iter().copied().collect();
        let is_stuck = |place: usize| index.stats[place].kind != Kind::Attribute && !ordered.contains(&place);
        for (place, stat) in index.stats.values().enumerate() {
            let is_late = |other: usize| match stat.kind {
                Kind::Attribute => other >= place && index.stats[other].kind == Kind::Attribute,
                Kind::Derived | Kind::Skill => is_stuck(other),
            };
            let late = stat.base.iter().chain(&stat.formula).find_map(|formula| {
                Some((
                    formula,
                    formula.names().into_iter().find(|name| index.place(name).is_some_and(is_late))?,
                ))
            });
            let Some((formula, name)) = late else { continue };
            let (key, cause) = match stat.kind {
                Kind::Attribute => ("dice", "Dice can name only the attributes above them."),
                Kind::Derived => ("formula", "These values follow from each other in a ring."),
                Kind::Skill => ("base", "These values follow from each other in a ring."),
            };
            report.add(
                &[stat.kind.section(), &stat.name, key],
                format_args!("{formula} can't use {name} here. {cause}"),
            );
        }
        for stat in index.stats.values() {
            if stat
                .least
                .zip(stat.most.as_ref().and_then(Formula::as_number))
                .is_some_and(|(least, most)| most < least)
            {
                report.add(&[stat.kind.section(), &stat.name, "most"], "This must not be below least.");
            }
        }
    }

    fn check_groups(&self, report: &mut Report) {
        let used = || self.index.groups.values().map(|group| group.name.as_str());
        for group in self.groups.iter() {
            if !self.index.groups.contains_key(&Key::of(group.name)) {
                let hint = search::hint(group.name, used());
                report.add(
                    &["groups", group.name],
                    format_args!("Nothing says group = \"{}\".{hint}", group.name),
                );
            }
            self.check_costs(report, &["groups", group.name, "costs"], &group.costs, true);
        }
        let own = self.index.stats.values().map(|stat| (stat.kind.section(), &*stat.name, Some(&stat.group)));
        let own =
            own.chain(self.abilities.iter().map(|one| ("abilities", one.name, one.entry.group.as_ref())));
        for (section, name, group) in
            own.chain(self.texts.iter().map(|one| ("texts", one.name, one.entry.group.as_ref())))
        {
            check_list(report, &[section, name, "group"], group.cloned().as_slice());
        }
    }

    /// What is worked out for every sheet, or for every list of advances.
    fn check_work(&self, report: &mut Report) {
        let stats = || self.index.stats.values();
        let worked = stats()
            .filter(|stat| stat.kind != Kind::Attribute)
            .flat_map(|stat| stat.base.iter().chain(&stat.formula));
        let letters = worked.map(|formula| formula.to_string().chars().count()).sum();
        report.exceeds(&["derived"], letters, DERIVED_LETTERS, "characters of formulas");

        let sales: Vec<_> = self.abilities.iter().map(|ability| self.sale(&ability)).collect();
        let sales = stats().map(|stat| &stat.sale).chain(&sales);
        let offered = sales.flat_map(|sale| sale.price.iter().chain(&sale.needs).chain(sale.costs.values()));
        let advances = self
            .advances
            .iter()
            .flat_map(|one| one.entry.price.iter().chain(&one.entry.needs).chain(one.entry.costs.values()));
        let bounds =
            stats().flat_map(|stat| &stat.most).chain(self.texts.iter().flat_map(|one| &one.entry.most));
        let terms = offered.chain(advances).chain(bounds).map(Formula::size).sum();
        report.exceeds(&["advancement"], terms, OFFER_TERMS, "terms in prices, needs and bounds");

        let rolled: Vec<&Stat> = stats().filter(|stat| stat.is_dice).collect();
        report.exceeds(&["derived"], rolled.len(), DICE_VALUES, "values that are dice");
        for stat in rolled {
            report.exceeds(
                &["derived", &stat.name],
                stat.size,
                DICE_TERMS,
                "terms, with the dice that it names",
            );
        }
        let bonus = self.combat.damage_bonus.as_ref().map_or(0, |bonus| self.index.size(bonus));
        report.exceeds(&["combat", "damage_bonus"], bonus, DICE_TERMS, "terms, with the dice that it names");
        for table in self.lookups.iter() {
            let longest = table.rows().map(|(_, row)| row.size()).max().unwrap_or(0);
            report.exceeds(&["lookups", table.name], longest, ROW_TERMS, "terms in a row");
        }
    }

    /// Checks the name of an attribute, a derived value or a skill that is a number.
    fn check_value(&self, report: &mut Report, path: &[&str], name: &str) {
        if !report.is_full() && self.index.stat(name).is_none_or(|stat| stat.is_dice) {
            let hint = search::hint(name, self.index.stats.values().map(|stat| stat.name.as_str()));
            report.add_about(
                path,
                name,
                format_args!("There is no attribute, derived value or skill called \"{name}\".{hint}"),
            );
        }
    }

    /// What is bought can't move a track that the rules don't see.
    fn check_costs(&self, report: &mut Report, path: &[&str], costs: &Costs, must_be_seen: bool) {
        report.exceeds(path, costs.len(), most::EFFECTS, "tracks");
        for (name, amount) in costs.iter().filter(|(name, _)| *name != FATE) {
            report.refers(path, "track", name, &self.tracks);
            let Some(track) = self.tracks.get(name).filter(|track| track.seen_by != Audience::Table) else {
                continue;
            };
            if must_be_seen {
                report.add_about(path, name, "An advance can move only a track that the table sees.");
            } else if track.boxes || self.index.rolls(amount) {
                let fix = "For a track that the table doesn't see, a test can't roll a cost or tick a box. Give a number.";
                report.add_about(path, name, fix);
            }
        }
    }

    /// The names of all that a list can hold.
    fn listable(&self) -> impl Iterator<Item = &str> {
        let index = &self.index;
        let stats = (0..index.stats.len()).map(|place| index.name(Target::Stat(place)));
        index
            .groups
            .values()
            .map(|group| group.name.as_str())
            .chain(stats)
            .chain(self.abilities.names())
            .chain(self.goods.names())
    }
}

fn check_list(report: &mut Report, path: &[&str], names: &[String]) {
    let mut seen = HashSet::new();
    for name in names {
        if name.trim().is_empty() || name.chars().count() > limits::NAME || name.contains(char::is_control) {
            report.add(path, format_args!("A name is one line of 1 to {} characters.", limits::NAME));
        } else if !seen.insert(Key::of(name)) {
            report.add_about(path, name, format_args!("\"{name}\" is listed twice."));
        }
    }
}

//! What a custom game's file must get right.
//!
//! Creation goes through the file once, from the top, and a formula names only what comes before it, so
//! nothing can loop. The limits on rolls keep the unluckiest character within the dice budget.

use std::collections::HashSet;

use super::properties::RESERVED;
use super::rules::{Choice, Direction, Rules, SCORE, Trait};
use super::values::{Values, is_rollable};
use crate::dice::{Formula, NameKey, Names, NoNames};
use crate::limits;
use crate::limits::rules::{CHOICES, SHEET_LIST};
use crate::rules::file::{Report, RollTable, RulesFile, Source};
use crate::rules::search;
use crate::text::Key;

/// Values that one trait changes.
const ADDITIONS: usize = 12;
/// Rolls in one creation.
const ROLLS: usize = 100;
const DICE_IN_ROLL: usize = limits::dice::DRAWN / ROLLS;
/// Letters in the formulas that are worked out each time that a sheet is opened.
const DERIVED_LETTERS: usize = 50_000;
/// Things that one creation can give, counted as often as they are given.
const GIFTS: usize = 1_000;

impl RulesFile for Rules {
    fn prepare(&mut self, report: &mut Report) {
        let sizes = [
            ("attributes", self.attributes.len(), SHEET_LIST / 2),
            ("derived", self.derived.len(), SHEET_LIST / 2),
            ("choices", self.choices.len(), CHOICES),
            ("abilities", self.abilities.len(), limits::ITEMS),
            ("traits", self.traits.len(), limits::ITEMS),
        ];
        if let Some((section, _, most)) = sizes.into_iter().find(|(_, size, most)| size > most) {
            return report.add(&[section], format_args!("This section holds at most {most} entries."));
        }
        self.goods.validate("goods", report);
        report.within(&["combat", "actions"], self.combat.actions, 1..=limits::STRIKES);
        for (name, choice) in self.choices.iter_mut() {
            prepare_choice(name, choice, report);
        }
        for (name, attribute) in self.attributes.iter_mut() {
            let totals = report.range(&["attributes", name, "dice"], &attribute.dice);
            attribute.middling = totals.map_or(10, |totals| totals.start().midpoint(*totals.end()));
        }
        for (_, gift) in self.traits.iter_mut() {
            self.abilities.respell(&mut gift.abilities);
        }
        self.keys = self.written_names().into_iter().map(|name| (name.into(), NameKey::of(name))).collect();
        self.check_names(report);
        self.check_values(report);
        self.check_traits(report);
        self.check_start(report);
        self.check_play(report);
    }
}

impl Rules {
    fn value_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.names().chain(self.derived.names())
    }

    fn known_values(&self) -> Values {
        self.value_names().map(|name| (name, 0)).collect()
    }

    fn written_names(&self) -> HashSet<&str> {
        let dice = self.attributes.iter().map(|attribute| &attribute.entry.dice);
        let formulas = dice.chain(self.derived.iter().map(|derived| &derived.entry.formula));
        formulas.chain([&self.combat.initiative]).flat_map(Formula::names).chain(self.value_names()).collect()
    }

    /// Attributes, derived values and choices are all fields of one sheet.
    fn check_names(&self, report: &mut Report) {
        let mut taken: Values = RESERVED.into_iter().chain([SCORE]).map(|name| (name, 0)).collect();
        let attributes = self.attributes.names().map(|name| ("attributes", name));
        let derived = self.derived.names().map(|name| ("derived", name));
        for (section, name) in
            attributes.chain(derived).chain(self.choices.names().map(|name| ("choices", name)))
        {
            if let Some((other, _)) = taken.named(&NameKey::of(name)) {
                report.add(&[section, name], format_args!("The name {other} is taken. Choose another."));
            } else if section != "choices" && !is_rollable(name) {
                report.add(
                    &[section, name],
                    "A roll couldn't name this. Start with a letter, and don't write dice.",
                );
            }
            taken.set(name, 0);
        }
    }

    fn check_values(&self, report: &mut Report) {
        let mut earlier = Values::default();
        for attribute in self.attributes.iter() {
            let at = |key| ["attributes", attribute.name, key];
            check_roll(report, &at("dice"), &attribute.dice, &earlier);
            check_sum(report, &at("price"), attribute.price.as_ref(), &vec![(SCORE, 0)]);
            attribute.step.iter().for_each(|step| check_roll(report, &at("step"), step, &NoNames));
            if attribute.range().is_empty() {
                report.add(&at("most"), "This must not be below least.");
            }
            earlier.set(attribute.name, 0);
        }
        for derived in self.derived.iter() {
            check_sum(report, &["derived", derived.name, "formula"], Some(&derived.formula), &earlier);
            earlier.set(derived.name, 0);
        }
        let letters = self.derived.iter().map(|derived| derived.formula.to_string().chars().count()).sum();
        report.exceeds(&["derived"], letters, DERIVED_LETTERS, "characters of formulas");
    }

    fn check_traits(&self, report: &mut Report) {
        let outcomes: Vec<_> = self.choices.iter().flat_map(|choice| choice.entry.outcomes()).collect();
        let given: HashSet<_> = outcomes.iter().map(|name| Key::of(name)).collect();
        for gift in self.traits.iter() {
            // An outcome with no trait is plain description, so a slip shows as a trait that nothing gives.
            if !report.is_full() && !given.contains(&Key::of(gift.name)) {
                let hint = search::hint(gift.name, outcomes.iter().copied());
                report
                    .add(&["traits", gift.name], format_args!("No choice or table gives this trait.{hint}"));
            }
            if gift.add.len() > ADDITIONS {
                report.add(
                    &["traits", gift.name, "add"],
                    format_args!("A trait adds to at most {ADDITIONS} values."),
                );
            }
            for added in gift.add.iter().take(ADDITIONS) {
                let path = ["traits", gift.name, "add", added.name];
                self.check_value(report, &path, added.name);
                check_roll(report, &path, &added, &NoNames);
            }
            for ability in &gift.abilities {
                report.refers(&["traits", gift.name, "abilities"], "ability", ability, &self.abilities);
            }
            check_list(report, &["traits", gift.name, "gear"], &gift.gear);
        }
    }

    fn check_value(&self, report: &mut Report, path: &[&str], name: &str) {
        if !report.is_full() && self.attributes.get(name).is_none() && self.derived.get(name).is_none() {
            let hint = search::hint(name, self.value_names());
            report.add_about(
                path,
                name,
                format_args!("There is no attribute or derived value called \"{name}\".{hint}"),
            );
        }
    }

    fn check_start(&self, report: &mut Report) {
        let start = &self.start;
        start.fate.iter().for_each(|fate| check_roll(report, &["start", "fate"], fate, &NoNames));
        start
            .money
            .iter()
            .for_each(|money| check_roll(report, &["start", "money"], money, &self.known_values()));
        check_amount(report, &["start", "xp"], start.xp);
        check_list(report, &["start", "gear"], &start.gear);
        let gear = self.traits.iter().flat_map(|gift| &gift.entry.gear).chain(&start.gear);
        if gear.collect::<HashSet<_>>().len() > limits::ITEMS {
            report.add(
                &["traits"],
                format_args!("A game can give out at most {} kinds of gear.", limits::ITEMS),
            );
        }
        let (mut rolls, mut gifts) = (start.fate.iter().chain(&start.money).count(), 0);
        rolls += self.attributes.iter().filter(|attribute| attribute.dice.has_dice()).count();
        for choice in self.choices.iter() {
            let traits: Vec<_> = choice.outcomes().filter_map(|name| self.traits.get(name)).collect();
            let most = |count: fn(&Trait) -> usize| traits.iter().map(|gift| count(gift)).max().unwrap_or(0);
            let dice = most(|gift| gift.add.iter().filter(|added| added.has_dice()).count());
            rolls += choice.count().min(CHOICES) * (dice + usize::from(choice.table.is_some()));
            gifts += choice.count().min(CHOICES)
                * most(|gift| gift.add.len() + gift.abilities.len() + gift.gear.len());
        }
        report.exceeds(&["choices"], gifts, GIFTS, "things that one character's traits could give");
        if rolls > ROLLS {
            report.add(
                &["choices"],
                format_args!("A character could take {rolls} rolls. The limit is {ROLLS}."),
            );
        }
    }

    fn check_play(&self, report: &mut Report) {
        let test = &self.test;
        check_roll(report, &["test", "dice"], &test.dice, &NoNames);
        check_sum(report, &["test", "value"], test.value.as_ref(), &vec![(SCORE, 0)]);
        if test.value.is_none() && test.value_for.is_some() {
            report
                .add(&["test", "value_for"], "This lists the scores that `value` is for. Give `value` too.");
        }
        for name in test.value_for.iter().flatten().filter(|_| !self.is_free_form()) {
            self.check_value(report, &["test", "value_for"], name);
        }
        if test.roll == Direction::Under && test.difficulty.is_some() {
            report.add(
                &["test", "difficulty"],
                "A test that rolls under a value has no difficulty. Delete this.",
            );
        }
        for (key, span) in [("critical", test.critical), ("fumble", test.fumble)] {
            let beyond = span
                .zip(report.range(&["test", "dice"], &test.dice))
                .filter(|(span, all)| !(all.contains(&span.low) && all.contains(&span.high)));
            if let Some((span, _)) = beyond {
                report.add(&["test", key], format_args!("{} can't roll all of {span}.", test.dice));
            }
        }
        if test
            .critical
            .zip(test.fumble)
            .is_some_and(|(one, other)| one.low <= other.high && other.low <= one.high)
        {
            report.add(&["test", "fumble"], "One roll can't be both a critical and a fumble.");
        }
        // On a free-form sheet these may name whatever the players have agreed to type.
        let known = if self.is_free_form() {
            self.combat.initiative.names().into_iter().map(|name| (name, 0)).collect()
        } else {
            self.known_values()
        };
        check_roll(report, &["combat", "initiative"], &self.combat.initiative, &known);
        if let Some(health) = self.combat.health.as_ref().filter(|_| !self.is_free_form()) {
            self.check_value(report, &["combat", "health"], health);
        }
        if !self.is_free_form() {
            check_sum(report, &["combat", "defence"], self.combat.defence.as_ref(), &known);
            self.combat.dodge.iter().for_each(|value| self.check_value(report, &["combat", "dodge"], value));
        }
        check_sum(report, &["advancement", "price"], self.advancement.price.as_ref(), &vec![(SCORE, 0)]);
        self.advancement
            .step
            .iter()
            .for_each(|step| check_roll(report, &["advancement", "step"], step, &NoNames));
        for ability in self.abilities.iter() {
            check_amount(report, &["abilities", ability.name, "price"], ability.price.unwrap_or(0));
        }
    }
}

fn prepare_choice(name: &str, choice: &mut Choice, report: &mut Report) {
    let at = |key| ["choices", name, key];
    match (&choice.dice, choice.from.is_empty(), choice.rows.is_empty()) {
        (None, false, true) => check_list(report, &at("from"), &choice.from),
        (Some(dice), true, false) => {
            let table = RollTable { source: Source::House, dice: dice.clone(), rows: choice.rows.clone() };
            check_roll(report, &at("dice"), dice, &NoNames);
            report.table(&at("rows"), &table);
            choice.outcomes().for_each(|result| check_list(report, &at("rows"), &[result.into()]));
            choice.table = Some(table);
        }
        _ => {
            return report
                .add(&["choices", name], "A choice has either a list to pick from, or dice and rows.");
        }
    }
    if choice.outcomes().count() > limits::ITEMS {
        report.add(&["choices", name], format_args!("A choice has at most {} outcomes.", limits::ITEMS));
    }
    let most = if choice.table.is_some() { CHOICES } else { choice.from.len().min(CHOICES) };
    if !(1..=most).contains(&choice.count()) {
        report.add(&at("pick"), format_args!("This must be from 1 to {most}."));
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

fn check_amount(report: &mut Report, path: &[&str], amount: i64) {
    if amount < 0 {
        report.add(path, "This can't be negative.");
    }
}

/// A formula that must give the same answer every time.
fn check_sum(report: &mut Report, path: &[&str], formula: Option<&Formula>, known: &dyn Names) {
    match formula {
        Some(formula) if formula.has_dice() => {
            report.add(path, "This is worked out afresh each time, so it can't have dice.");
        }
        Some(formula) => check_roll(report, path, formula, known),
        None => {}
    }
}

fn check_roll(report: &mut Report, path: &[&str], formula: &Formula, known: &dyn Names) {
    if report.is_full() {
        return;
    }
    report.formula(path, formula, known);
    // Each name gets a value of its own, so that `a / (a - b)` isn't taken for a division by zero.
    let names = formula.names().into_iter().collect::<indexmap::IndexSet<_>>();
    let values: Values = names.into_iter().zip(13..).collect();
    let Some(rolled) = report.try_out(path, formula, &values) else { return };
    match rolled {
        Ok(rolled) if rolled.drawn() > DICE_IN_ROLL => {
            report.add(path, format_args!("One roll can have at most {DICE_IN_ROLL} dice."));
        }
        Ok(rolled) => {
            let ends =
                report.range(path, formula).map_or([rolled.total(); 2], |all| [*all.start(), *all.end()]);
            if ends.iter().any(|end| !(-limits::FIGURE..=limits::FIGURE).contains(end)) {
                report.add(path, format_args!("This can pass {}, the limit either way.", limits::FIGURE));
            }
        }
        Err(error) => report.add(path, error),
    }
}

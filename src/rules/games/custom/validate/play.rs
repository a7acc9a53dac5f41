//! The checks on tests, tables and fights.

use std::collections::HashSet;

use super::allowed::Allowed;
use super::formulas::Place;
use crate::dice::Formula;
use crate::limits;
use crate::rules::file::{Named, Report, RollTable, Source, Span};
use crate::rules::games::custom::rules::{Direction, PlayTable, Rules, TestRule};
use crate::rules::games::custom::values::{Values, is_rollable};
use crate::text::{self, Key};

/// Terms in all the formulas of one test.
const TEST_TERMS: usize = 1_000;
/// See [`letters_to_compare`]. This many take a few milliseconds.
const TEST_LETTERS: usize = 100_000;
/// Buttons that one result can have.
const AFTERWARDS: usize = 4;

impl Rules {
    pub(super) fn check_play(&self, facts: &HashSet<Key>, report: &mut Report) {
        self.check_plain_test(report);
        self.tests.iter().for_each(|test| self.check_test(report, facts, test));
        self.tables.iter().for_each(|table| check_table(report, table));
        for test in self.general_tests().skip(1) {
            report.add(
                &["tests", test.name],
                "An earlier test is for everything already. Give this one for, or score.",
            );
        }
        let combat = &self.combat;
        report.within(&["combat", "actions"], combat.actions, 1..=limits::STRIKES);
        for (key, name) in [("health", &combat.health), ("dodge", &combat.dodge)] {
            name.iter()
                .filter(|_| !self.is_free_form())
                .for_each(|name| self.check_value(report, &["combat", key], name));
        }
    }

    fn check_plain_test(&self, report: &mut Report) {
        let test = &self.test;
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
    }

    fn check_test(&self, report: &mut Report, facts: &HashSet<Key>, test: Named<TestRule>) {
        let at = |key| ["tests", test.name, key];
        let options = test.options.iter().flat_map(|one| one.entry.needs.iter().chain(&one.entry.add));
        let after = test.after.iter().flat_map(|one| one.entry.when.iter().chain(&one.entry.add));
        let costs = test
            .options
            .iter()
            .map(|one| &one.entry.costs)
            .chain(test.after.iter().map(|one| &one.entry.costs));
        let costs: Vec<_> =
            costs.chain(test.outcomes.iter().map(|one| &one.costs)).chain([&test.costs]).collect();
        let all = test
            .roll
            .formulas()
            .chain(options)
            .chain(after)
            .chain(costs.iter().flat_map(|costs| costs.values()));
        let all =
            all.chain(&test.score).chain(&test.marks).chain(test.outcomes.iter().flat_map(|one| &one.damage));
        let all: Vec<_> = all.collect();
        let (whole, terms) = (&at("")[..2], all.iter().map(|one| self.index.size(one)).sum());
        let is_too_large = report.exceeds(whole, terms, TEST_TERMS, "terms in one test")
            || report.exceeds(
                whole,
                letters_to_compare(&test, &all),
                TEST_LETTERS,
                "letters of names, counted again for each step",
            )
            || report.exceeds(&at("options"), test.options.len(), limits::USING, "options")
            || report.exceeds(&at("after"), test.after.len(), AFTERWARDS, "buttons");
        if is_too_large || report.is_full() {
            return;
        }
        let allowed = Allowed { rules: self, facts, place: Place::in_test(&test), trial: Values::default() };
        for mistake in test.roll.check(&allowed) {
            // The dice count a list's items from 0, and a file from 1.
            let place = |key: &String| {
                key.parse::<usize>().map_or_else(|_| key.clone(), |place| (place + 1).to_string())
            };
            let below: Vec<_> = mistake.path.iter().map(place).collect();
            let path: Vec<_> =
                ["tests", test.name].into_iter().chain(below.iter().map(String::as_str)).collect();
            report.add(&path, mistake.message.replace("the inputs or ", "").replace("an input, ", ""));
        }
        self.list(report, &at("for"), &test.covers);
        for costs in costs {
            self.check_costs(report, &at("")[..2], costs, false);
        }
        for name in test.options.names().filter(|name| name.contains([',', ';'])) {
            report.add(
                &["tests", test.name, "options", name],
                "using: takes a list, so an option's name can't have a comma.",
            );
        }
        for condition in test.outcomes.iter().flat_map(|outcome| outcome.inflicts.values()) {
            report.refers(&at("outcomes"), "condition", condition, &self.conditions);
        }
        if test.difficulty.is_some() && !test.takes_difficulty {
            report.add(
                &at("difficulty"),
                "No formula of this test names difficulty. Use it in an outcome, or delete this.",
            );
        }
        if test.marks.is_some() && self.advances.iter().all(|advance| advance.improves.is_none()) {
            report.add(&at("marks"), "Nothing would clear these marks. Add an advance that has improves.");
        }
    }
}

/// Each name in a test is compared with each step's, which is slow unless both are ASCII.
fn letters_to_compare(test: &TestRule, formulas: &[&Formula]) -> usize {
    let are_plain = test.steps.keys().all(|step| step.is_ascii());
    let own: usize = test.steps.keys().map(|step| text::fold(step).len()).sum();
    let slow =
        formulas.iter().flat_map(|formula| formula.names()).filter(|name| !(are_plain && name.is_ascii()));
    slow.map(|name| own + text::fold(name).len() * (test.steps.len() + 1)).sum()
}

/// The rows must leave no gap. Where the dice name nothing, they must also cover just what can be rolled.
fn check_table(report: &mut Report, table: Named<PlayTable>) {
    let path = ["tables", table.name, "rows"];
    if !is_rollable(table.name) {
        report.add(&path[..2], "A roll couldn't name this. Start with a letter, and don't write dice.");
    }
    let ends =
        table.rows.iter().map(|row| row.span.low).min().zip(table.rows.iter().map(|row| row.span.high).max());
    let Some((low, high)) = ends else {
        return report.add(&path, "A table needs rows, as in { \"1-3\" = \"Rain\" }.");
    };
    let is_plain =
        table.dice.names().is_empty() && table.dice.things().is_empty() && table.dice.look_ups().is_empty();
    let spanning = || Span { low, high }.die();
    let dice = Some(&table.dice).filter(|dice| is_plain && report.range(&path, dice).is_some()).cloned();
    report.table(
        &path,
        &RollTable { source: Source::House, dice: dice.unwrap_or_else(spanning), rows: table.rows.clone() },
    );
}

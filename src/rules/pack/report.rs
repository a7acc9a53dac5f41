//! What is wrong with a rules file.

use std::fmt::{self, Display};

use super::keys;
use super::{Entries, Span, Table};
use crate::dice::{Formula, is_name};
use crate::limits::rules::PROBLEMS;
use crate::text;

/// A problem may quote a long text, and must still fit in a message.
const LONGEST: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The keys that lead to it, such as `careers`, `Trooper`, `exits`.
    pub path: Vec<String>,
    pub text: String,
    /// Counted from 1. A problem that house rules cause elsewhere in the rules has none.
    pub line: Option<usize>,
}

impl Problem {
    pub fn new(path: Vec<String>, text: impl Into<String>) -> Self {
        Self { path, text: text.into(), line: None }
    }
}

/// `Line 4, careers.Pilot.exits: There is no career called "Troper". Did you mean Trooper?`
impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("Line {line}"));
        let path = (!self.path.is_empty()).then(|| keys::dotted(&self.path));
        let place = text::list(line.into_iter().chain(path), ", ");
        write!(out, "{place}{}{}", if place.is_empty() { "" } else { ": " }, self.text)
    }
}

/// Collects problems up to a limit, each under the path of keys that leads to it.
#[derive(Debug, Default)]
pub struct Report(Vec<Problem>);

impl Report {
    pub fn add(&mut self, path: &[&str], text: impl Display) {
        if !self.is_full() {
            let text = text::shorten(&text.to_string(), LONGEST).into_owned();
            self.push(Problem::new(path.iter().map(|&key| key.into()).collect(), text));
        }
    }

    /// Nothing more will be listed, so a slow check can be skipped.
    pub fn is_full(&self) -> bool {
        self.0.len() >= PROBLEMS
    }

    pub(super) fn push(&mut self, problem: Problem) {
        if !self.is_full() {
            self.0.push(problem);
        }
    }

    /// Checks that `name` is one of `entries`, which are each a `kind`.
    pub fn refers<T>(&mut self, path: &[&str], kind: &str, name: &str, entries: &Entries<T>) {
        if !self.is_full()
            && let Err(refusal) = entries.find(kind, name)
        {
            self.add(path, refusal);
        }
    }

    /// Checks that a formula names nothing but `known`.
    pub fn formula(&mut self, path: &[&str], formula: &Formula, known: &[&str]) {
        for name in formula.names() {
            if !self.is_full() && !known.iter().any(|known| is_name(name, known)) {
                let hint = text::did_you_mean(name, known.iter().copied());
                self.add(path, format_args!("{formula} can't use {name} here.{hint}"));
            }
        }
    }

    /// Checks that a table has exactly one row for each total of its dice.
    pub fn table(&mut self, path: &[&str], table: &Table) {
        let Some(totals) = table.dice.range() else {
            return self
                .add(path, format_args!("A table needs plain dice, such as d100, not {}.", table.dice));
        };
        let mut spans: Vec<_> = table.rows.iter().map(|row| row.span).collect();
        spans.sort_unstable();
        let mut next = *totals.start();
        for span in spans {
            if !(totals.contains(&span.low) && totals.contains(&span.high)) {
                self.add(path, format_args!("{} can't roll all of {span}.", table.dice));
            } else if span.low < next {
                let twice = Span { low: span.low, high: span.high.min(next - 1) };
                self.add(path, format_args!("Two rows overlap on {twice}."));
            }
            if span.low > next && next <= *totals.end() {
                let gap = Span { low: next, high: (span.low - 1).min(*totals.end()) };
                self.add(path, format_args!("There is a gap: no row has {gap}."));
            }
            next = next.max(span.high + 1);
        }
        if next <= *totals.end() {
            self.add(
                path,
                format_args!("There is a gap: no row has {}.", Span { low: next, high: *totals.end() }),
            );
        }
    }

    pub(super) fn into_problems(mut self) -> Vec<Problem> {
        self.0.dedup();
        self.0
    }

    pub(super) fn finish(self) -> Result<(), Vec<Problem>> {
        if self.0.is_empty() { Ok(()) } else { Err(self.into_problems()) }
    }
}

//! What is wrong with a rules file.

use std::fmt::Display;

use super::{Entries, Span, Table};
use crate::dice::Formula;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The keys that lead to it, such as `careers`, `Trooper`, `exits`.
    pub path: Vec<String>,
    pub text: String,
}

/// Collects every problem, each under the path of keys that leads to it.
#[derive(Debug, Default)]
pub struct Report(Vec<Problem>);

impl Report {
    pub fn add(&mut self, path: &[&str], text: impl Display) {
        self.0.push(Problem { path: path.iter().map(|&key| key.into()).collect(), text: text.to_string() });
    }

    /// Checks that `name` is one of `entries`, which are each a `kind`.
    pub fn refers<T>(&mut self, path: &[&str], kind: &str, name: &str, entries: &Entries<T>) {
        if let Err(refusal) = entries.find(kind, name) {
            self.add(path, refusal);
        }
    }

    /// Checks that a formula names nothing but `known`.
    pub fn formula(&mut self, path: &[&str], formula: &Formula, known: &[&str]) {
        for name in formula.names() {
            let values: Vec<_> = known.iter().map(|&known| (known.to_owned(), 0)).collect();
            if crate::dice::Names::value(&values, name).is_none() {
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

    pub(super) fn finish(self) -> Result<(), Vec<Problem>> {
        if self.0.is_empty() { Ok(()) } else { Err(self.0) }
    }
}

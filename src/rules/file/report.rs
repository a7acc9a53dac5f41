//! What is wrong with a rules file.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use itertools::join;

use super::{Entries, RollTable, Span, keys};
use crate::dice::{self, Fair, Formula, Names, NoNames, Rolled};
use crate::limits::rules::{PROBLEMS, WORK};
use crate::rules::search;
use crate::{limits, text};

/// A problem may quote a long text, and must still fit in a message.
const LONGEST: usize = 400;
/// The most that the range of one formula can take, in steps of [`WORK`].
const RANGE_WORK: usize = 10_000;
/// Dice that are rolled in one step of [`WORK`].
const DICE_A_STEP: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The keys that lead to it, such as `careers`, `Trooper`, `exits`.
    pub path: Vec<String>,
    pub text: String,
    pub kind: ProblemKind,
    /// Counted from 1. A problem that house rules cause elsewhere in the rules has none.
    pub line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The file uses this name where it can't, most often because no entry has it.
    Name(String),
    /// The rules would be too much work to check or to play.
    OverLimit,
    Other,
}

impl Problem {
    pub fn new(path: Vec<String>, text: impl Into<String>) -> Self {
        Self { path, text: text.into(), kind: ProblemKind::Other, line: None }
    }

    /// The name that it is about.
    pub fn name(&self) -> Option<&str> {
        if let ProblemKind::Name(name) = &self.kind { Some(name) } else { None }
    }
}

/// `Line 4, careers.Pilot.exits: There is no career called "Troper". Did you mean Trooper?`
impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("Line {line}"));
        let path = (!self.path.is_empty()).then(|| keys::dotted(&self.path));
        let place = join(line.into_iter().chain(path), ", ");
        write!(out, "{place}{}{}", if place.is_empty() { "" } else { ": " }, self.text)
    }
}

/// Collects problems up to a limit, each under the path of keys that leads to it.
#[derive(Debug, Default)]
pub struct Report {
    problems: Vec<Problem>,
    origin: FileOrigin,
    /// Towards [`WORK`].
    work: usize,
    /// By the formula as it is written.
    ranges: HashMap<String, Option<RangeInclusive<i64>>>,
}

/// Where a file comes from. Rules that a campaign already plays by must load, however much work they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileOrigin {
    #[default]
    Member,
    Stored,
}

impl Report {
    pub(super) fn new(origin: FileOrigin) -> Self {
        Self { origin, ..Self::default() }
    }

    /// Checks a limit that is there only to keep play quick, and says whether `count` of `what` breaks it.
    pub fn exceeds(&mut self, path: &[&str], count: usize, most: usize, what: &str) -> bool {
        let exceeds = count > most && self.origin == FileOrigin::Member;
        if exceeds {
            self.add_kind(
                path,
                ProblemKind::OverLimit,
                format_args!("That makes {count} {what}, and the limit is {most}."),
            );
        }
        exceeds
    }

    /// Counts work whose size the file decides. Past the limit, the report is full.
    pub fn spend(&mut self, path: &[&str], work: usize) {
        if self.work + work > WORK && self.origin == FileOrigin::Member {
            self.add_kind(path, ProblemKind::OverLimit, "By here the rules have passed the limit on the work of checking them. Use plainer dice or shorter lists.");
        }
        self.work += work;
    }

    /// [`Formula::range`], which is slow for all but sums of plain dice.
    pub fn range(&mut self, path: &[&str], formula: &Formula) -> Option<RangeInclusive<i64>> {
        let written = formula.to_string();
        if !formula.has_dice()
            || written.chars().all(|letter| letter.is_ascii_digit() || "dD+-* ".contains(letter))
        {
            return formula.range();
        }
        if !self.ranges.contains_key(&written) {
            self.spend(path, RANGE_WORK);
        }
        let affordable = !self.is_full();
        self.ranges.entry(written).or_insert_with(|| affordable.then(|| formula.range()).flatten()).clone()
    }

    /// Rolls a formula to see what it takes. `None` once the report is full.
    pub fn try_out(
        &mut self,
        path: &[&str],
        formula: &Formula,
        names: &dyn Names,
    ) -> Option<Result<Rolled, dice::Error>> {
        let rolled = (!self.is_full()).then(|| formula.roll(&mut Fair::seeded(0, 0), names))?;
        self.spend(path, rolled.as_ref().map_or(limits::dice::DRAWN, Rolled::drawn) / DICE_A_STEP);
        Some(rolled)
    }

    /// Whether a formula names nothing, takes at most `dice` dice, and gives only totals that are `allowed`.
    pub fn is_plain(
        &mut self,
        path: &[&str],
        formula: &Formula,
        dice: usize,
        allowed: &RangeInclusive<i64>,
    ) -> bool {
        self.range(path, formula)
            .is_some_and(|totals| allowed.contains(totals.start()) && allowed.contains(totals.end()))
            && self
                .try_out(path, formula, &NoNames)
                .is_some_and(|rolled| rolled.is_ok_and(|rolled| rolled.drawn() <= dice))
    }

    pub fn add(&mut self, path: &[&str], text: impl Display) {
        self.add_kind(path, ProblemKind::Other, text);
    }

    /// Adds a problem with a `name` that the file uses under `path`.
    pub fn add_about(&mut self, path: &[&str], name: &str, text: impl Display) {
        self.add_kind(path, ProblemKind::Name(name.into()), text);
    }

    fn add_kind(&mut self, path: &[&str], kind: ProblemKind, text: impl Display) {
        if !self.is_full() {
            let text = text::shorten(&text.to_string(), LONGEST).into_owned();
            self.push(Problem { kind, ..Problem::new(path.iter().map(|&key| key.into()).collect(), text) });
        }
    }

    /// Nothing more will be listed, so a slow check can be skipped.
    pub fn is_full(&self) -> bool {
        self.problems.len() >= PROBLEMS || (self.work > WORK && self.origin == FileOrigin::Member)
    }

    pub(super) fn push(&mut self, problem: Problem) {
        if !self.is_full() {
            self.problems.push(problem);
        }
    }

    /// Checks that `name` is one of `entries`, which are each a `kind`.
    pub fn refers<T>(&mut self, path: &[&str], kind: &str, name: &str, entries: &Entries<T>) {
        if !self.is_full()
            && let Err(refusal) = entries.find(kind, name)
        {
            self.add_about(path, name, refusal);
        }
    }

    /// Checks that a figure is in its range, and says whether it is.
    pub fn within<N: Copy + PartialOrd + Display>(
        &mut self,
        path: &[&str],
        figure: N,
        range: RangeInclusive<N>,
    ) -> bool {
        let is_within = range.contains(&figure);
        if !is_within {
            let (least, most) = range.into_inner();
            self.add(path, format_args!("This is {figure}, and it must be from {least} to {most}."));
        }
        is_within
    }

    /// Checks a name, and spells it as its entry is. Says whether it has one.
    pub fn respell_one<T>(
        &mut self,
        path: &[&str],
        kind: &str,
        name: &mut String,
        entries: &Entries<T>,
    ) -> bool {
        let entry = entries.get(name);
        match entry {
            Some(entry) => entry.name.clone_into(name),
            None => self.refers(path, kind, name, entries),
        }
        entry.is_some()
    }

    /// Checks a list of names, and leaves each once, spelt as its entry is.
    pub fn respell<T>(&mut self, path: &[&str], kind: &str, names: &mut Vec<String>, entries: &Entries<T>) {
        names.retain_mut(|name| self.respell_one(path, kind, name, entries));
        *names = names.drain(..).collect::<IndexSet<_>>().into_iter().collect();
    }

    /// Checks that a formula names nothing but `known`.
    pub fn formula(&mut self, path: &[&str], formula: &Formula, known: &dyn Names) {
        for name in formula.names().into_iter().collect::<IndexSet<_>>() {
            if !self.is_full() && known.value(name).is_none() && known.formula(name).is_none() {
                let hint = search::hint(name, known.known());
                self.add_about(path, name, format_args!("{formula} can't use {name} here.{hint}"));
            }
        }
    }

    /// Checks that a table has exactly one row for each total of its dice.
    pub fn table(&mut self, path: &[&str], table: &RollTable) {
        let Some(totals) = self.range(path, &table.dice) else {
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

    pub(super) fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    pub(super) fn work(&self) -> usize {
        self.work
    }

    pub(super) fn into_problems(mut self) -> Vec<Problem> {
        self.problems.dedup();
        self.problems
    }

    pub(super) fn finish(self) -> Result<(), Vec<Problem>> {
        if self.problems.is_empty() { Ok(()) } else { Err(self.into_problems()) }
    }
}

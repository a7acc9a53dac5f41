//! The odds of a named test's outcomes. They are worked out step by step, and estimated only where that would take
//! too long.

use std::collections::BTreeMap;

use serde::Serialize;

use super::CUT;
use super::calculator::OddsCalculator;
use super::steps::{Cases, FILING, Interest, Key, ROLLING, StepOdds};
use crate::dice::logic::{Asks, DiceQuestion};
use crate::dice::named::{Known, Scope, TOTAL};
use crate::dice::roll::Roller;
use crate::dice::settle::unenclosed;
use crate::dice::tree::Expr;
use crate::dice::{Error, ErrorKind, Fair, Formula, Given, Limit, NamedTest, Names, is_name};
use crate::limits::dice::{ODDS_MEMORY, ROLLING_WORK, SAMPLE};

/// Fewer rolls than this say too little.
const LEAST_SAMPLE: u32 = 10_000;

/// For how many settled forms of one step the cases are remembered.
const REMEMBERED: usize = 32;

/// What is left to roll of a step, and what will be asked of it.
type Settled = (Expr, Interest);

/// How a named test is likely to come out.
#[derive(Clone, Debug, PartialEq)]
pub struct TestOdds {
    /// One for each of the test's outcomes, in its order.
    pub outcomes: Vec<Chance>,
    /// The same for its notes.
    pub notes: Vec<Chance>,
    /// In rising order.
    pub totals: Vec<(i64, f64)>,
    /// The number of rolls that the chances were estimated from, unless they are exact.
    pub sampled: Option<u32>,
    /// Whether dice explode without end, so that the least likely totals are left out.
    pub is_endless: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chance {
    pub name: String,
    pub success: bool,
    pub chance: f64,
}

impl NamedTest {
    /// The odds, on `work` multiplications. They are estimated if working them out would pass the limits. With less
    /// than the full `memory`, running out of it is refused, so that the caller can try again with more.
    pub(in crate::dice) fn odds_within(
        &self,
        given: &Given,
        names: &dyn Names,
        work: usize,
        memory: usize,
    ) -> Result<TestOdds, Error> {
        let inputs = self.complete(given, names)?;
        let step_names: Vec<_> = self.each_step().map(|(name, _)| name).collect();
        let scope = Scope::new(&inputs, &step_names, names);
        let calculator = OddsCalculator::new(work / 2, memory / 4, CUT);
        let exact =
            Exact { test: self, scope, step_names: &step_names, calculator, memory: memory / 4 }.odds();
        match exact.as_ref().map_err(Error::kind) {
            Err(ErrorKind::Limit(Limit::OddsMemory)) if memory < ODDS_MEMORY => exact,
            Err(ErrorKind::Limit(Limit::Odds | Limit::OddsMemory)) => self.sample(&inputs, names, work / 2),
            _ => exact,
        }
    }

    fn sample(&self, inputs: &Given, names: &dyn Names, mut budget: usize) -> Result<TestOdds, Error> {
        let (mut sums, mut dice, mut rolls) = (Sums::of(self), Fair::seeded(0, 0), 0);
        while rolls < SAMPLE && budget > 0 {
            let mut work = ROLLING_WORK;
            let roll = self.roll_within(inputs.clone(), names, &mut dice, &mut work)?;
            let notes = self.noted(&mut Roller::without_dice(&roll.names(names)))?;
            sums.add(roll.total, roll.outcome.as_ref().map(|outcome| outcome.index), &notes, 1.0);
            budget = budget.saturating_sub((ROLLING_WORK - work) * ROLLING + FILING * (1 + roll.steps.len()));
            rolls += 1;
        }
        if rolls < LEAST_SAMPLE {
            return Err(ErrorKind::Limit(Limit::Odds).into());
        }
        Ok(TestOdds { sampled: Some(rolls), ..sums.odds(self) })
    }
}

/// The weight of each outcome, note and total so far.
struct Sums {
    outcomes: Vec<f64>,
    notes: Vec<f64>,
    totals: BTreeMap<i64, f64>,
    all: f64,
}

impl Sums {
    fn of(test: &NamedTest) -> Self {
        let (outcomes, notes) = (vec![0.0; test.outcomes.len()], vec![0.0; test.notes.len()]);
        Self { outcomes, notes, totals: BTreeMap::new(), all: 0.0 }
    }

    fn add(&mut self, total: i64, outcome: Option<usize>, notes: &[usize], weight: f64) {
        self.all += weight;
        *self.totals.entry(total).or_default() += weight;
        if let Some(sum) = outcome.and_then(|index| self.outcomes.get_mut(index)) {
            *sum += weight;
        }
        for index in notes {
            self.notes.get_mut(*index).into_iter().for_each(|sum| *sum += weight);
        }
    }

    fn odds(self, test: &NamedTest) -> TestOdds {
        let chance =
            |name: &String, success, sum: f64| Chance { name: name.clone(), success, chance: sum / self.all };
        let outcomes =
            test.outcomes.iter().zip(self.outcomes).map(|(band, sum)| chance(&band.name, band.success, sum));
        TestOdds {
            outcomes: outcomes.collect(),
            notes: test
                .notes
                .iter()
                .zip(self.notes)
                .map(|(note, sum)| chance(&note.name, false, sum))
                .collect(),
            totals: self.totals.into_iter().map(|(total, sum)| (total, sum / self.all)).collect(),
            sampled: None,
            is_endless: false,
        }
    }
}

/// One way that the steps so far can fall, with the key that tells each step's case from its others.
#[derive(Clone, Default)]
struct Path {
    steps: Vec<Known>,
    keys: Vec<Key>,
}

/// How the formulas after a step use it.
#[derive(Default)]
struct Uses<'a> {
    value: bool,
    questions: Vec<&'a DiceQuestion<Expr>>,
    /// The index of the last step that uses it. A condition counts as coming after them all.
    until: usize,
}

/// Works out a test's odds exactly, by following every case of each step in turn.
struct Exact<'a> {
    test: &'a NamedTest,
    scope: Scope<'a>,
    step_names: &'a [&'a str],
    calculator: OddsCalculator,
    /// The bytes that one set of cases may take.
    memory: usize,
}

impl<'a> Exact<'a> {
    fn odds(mut self) -> Result<TestOdds, Error> {
        let (uses, mut sums) = (self.uses(), Sums::of(self.test));
        let memory = self.memory;
        let empty = |steps: usize| Cases::<Path>::new(memory, (steps + 2) * size_of::<(Key, Known)>());
        let mut paths = empty(0);
        paths.add(Key::new(), 1.0, Path::default)?;
        for (index, ((_, formula), own)) in self.test.each_step().zip(&uses).enumerate() {
            let mut next = empty(index);
            let mut seen = Vec::new();
            for (_, path, chance) in paths.iter() {
                let asked = self.settle(formula, own, &path.steps)?;
                let cases = self.cases(asked, &mut seen)?;
                let mut path = path.clone();
                for (key, step, its_chance) in cases.iter() {
                    self.calculator.budget.spend(1, FILING)?;
                    path.steps.push(step.clone());
                    path.keys.push(key.clone());
                    if index + 1 == uses.len() {
                        self.judge(&path.steps, chance * its_chance, &mut sums)?;
                    } else {
                        next.add(path.key(&uses, index), chance * its_chance, || path.clone())?;
                    }
                    path.steps.pop();
                    path.keys.pop();
                }
            }
            paths = next;
        }
        if sums.totals.is_empty() {
            return Err(ErrorKind::MissingValue.into());
        }
        Ok(TestOdds { is_endless: self.calculator.was_cut, ..sums.odds(self.test) })
    }

    /// The cases of a step. Most steps take few forms whatever came before them, so the latest are kept in `seen`.
    fn cases<'s>(
        &mut self,
        asked: Settled,
        seen: &'s mut Vec<(Settled, Cases<Known>)>,
    ) -> Result<&'s Cases<Known>, Error> {
        let place = seen.iter().position(|(earlier, _)| *earlier == asked);
        if place.is_none() {
            if seen.len() >= REMEMBERED || seen.iter().any(|(_, cases)| cases.fills(REMEMBERED)) {
                seen.clear();
            }
            let cases =
                StepOdds { calculator: &mut self.calculator, interest: &asked.1, memory: self.memory }
                    .cases(&asked.0)?;
            seen.push((asked, cases));
        }
        let found = seen.get(place.unwrap_or(seen.len() - 1));
        Ok(&found.ok_or(ErrorKind::MissingValue)?.1)
    }

    /// The step that `name` means to a formula that comes after `done` steps.
    fn place(&self, name: &str, done: usize) -> Option<usize> {
        let total =
            || (done == self.step_names.len() && is_name(name, TOTAL)).then(|| done.checked_sub(1))?;
        self.step_names.iter().take(done).position(|step| is_name(name, step)).or_else(total)
    }

    fn uses(&self) -> Vec<Uses<'a>> {
        let count = self.step_names.len();
        let mut uses: Vec<_> =
            (1..=count).map(|place| Uses { value: place == count, ..Uses::default() }).collect();
        let steps = self.test.each_step().map(|(_, formula)| formula).enumerate();
        for (done, formula) in steps.chain(self.test.conditions().map(|formula| (count, formula))) {
            formula.expr().walk(&mut |expr| {
                let Some((name, question)) = mention(expr) else { return };
                if let Some(step) = self.place(name, done).and_then(|place| uses.get_mut(place)) {
                    step.value |= question.is_none();
                    step.questions.extend(question.filter(|question| !step.questions.contains(question)));
                    step.until = done;
                }
            });
        }
        uses
    }

    /// Settles the step that comes after `earlier`, and works out what later formulas will ask of it.
    fn settle(&mut self, formula: &Formula, uses: &Uses, earlier: &[Known]) -> Result<Settled, Error> {
        let mut work = ROLLING_WORK;
        let scope = self.scope.after(earlier);
        let expr = unenclosed(scope.working(&mut work, |roller| roller.settle(formula.expr()))?);
        let mut interest = Interest { value: uses.value, ..Interest::default() };
        for question in &uses.questions {
            let known = question.with(|against| {
                let mut is_later = false;
                against.walk(&mut |expr| {
                    let place = mention(expr).and_then(|(name, _)| self.place(name, self.step_names.len()));
                    is_later |= place >= Some(earlier.len());
                });
                scope.working(&mut work, |roller| roller.value(against)).ok().filter(|_| !is_later).ok_or(())
            });
            match known {
                Ok(DiceQuestion::Matches | DiceQuestion::Doubles) | Err(()) => interest.faces = true,
                Ok(question) => interest.questions.push(question),
            }
        }
        self.calculator.budget.spend(ROLLING_WORK - work, ROLLING)?;
        Ok((expr, interest))
    }

    fn judge(&mut self, steps: &[Known], chance: f64, sums: &mut Sums) -> Result<(), Error> {
        let mut work = ROLLING_WORK;
        let test = self.test;
        let (outcome, notes) = self
            .scope
            .after(steps)
            .working(&mut work, |roller| Ok((test.judge(roller)?, test.noted(roller)?)))?;
        sums.add(steps.last().map_or(0, |step| step.value), outcome, &notes, chance);
        if sums.totals.len() * size_of::<Key>() > self.memory {
            return Err(ErrorKind::Limit(Limit::OddsMemory).into());
        }
        Ok(self.calculator.budget.spend(ROLLING_WORK - work, ROLLING)?)
    }
}

/// The name that `expr` is, or the step that it asks a question of.
fn mention(expr: &Expr) -> Option<(&str, Option<&DiceQuestion<Expr>>)> {
    match expr {
        Expr::Name(name, _) => Some((name, None)),
        Expr::Query(query) => match &query.asks {
            Asks::Dice(question) => Some((&query.name, Some(question))),
            Asks::Has | Asks::LookUp(_) => None,
        },
        _ => None,
    }
}

impl Path {
    /// What tells it apart to the formulas after step `index`.
    fn key(&self, uses: &[Uses], index: usize) -> Key {
        let mut all = Key::new();
        for (key, _) in self.keys.iter().zip(uses).filter(|(_, uses)| uses.until > index) {
            all.push(key.len().try_into().unwrap_or_default());
            all.extend_from_slice(key);
        }
        all
    }
}

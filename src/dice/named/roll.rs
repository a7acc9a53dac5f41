//! Rolling a named test, and how it came out.

use serde::Serialize;
use smallvec::SmallVec;

use super::{Given, NamedTest, TOTAL};
use crate::dice::ratio::Ratio;
use crate::dice::roll::Roller;
use crate::dice::settle::unenclosed;
use crate::dice::tree::Expr;
use crate::dice::{Dice, Error, Formula, Names, Rolled, is_name};
use crate::limits;

/// A named test once it is rolled.
#[derive(Clone, Debug)]
pub struct TestRoll {
    pub total: i64,
    /// `None` if the test has no outcomes, or its `judged_when` doesn't hold.
    pub outcome: Option<Judgement>,
    pub notes: Vec<String>,
    /// Every input, the defaults included.
    pub inputs: Given,
    /// The total is the last.
    pub steps: Vec<RolledStep>,

    known: Vec<Known>,
}

/// The outcome that a roll had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Judgement {
    /// Its place among the test's outcomes.
    #[serde(skip)]
    pub index: usize,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
    pub success: bool,
}

#[derive(Clone, Debug)]
pub struct RolledStep {
    pub name: String,
    pub value: i64,
    /// `None` if it rolled no dice.
    pub dice: Option<Rolled>,
}

/// What later formulas can learn of a step.
#[derive(Clone, Debug, Default)]
pub struct Known {
    pub value: i64,
    /// In rising order.
    pub kept: SmallVec<[i64; 8]>,
}

/// The names that a test's formulas see: its steps so far, its inputs, and then its caller's.
pub struct Scope<'a, S = &'a str> {
    inputs: &'a [(String, i64)],
    steps: &'a [Known],
    /// The names of all the test's steps, those still to come included. The last step is also called `total`.
    step_names: &'a [S],
    outer: &'a dyn Names,
}

impl<'a> Scope<'a> {
    pub fn new(inputs: &'a [(String, i64)], step_names: &'a [&'a str], outer: &'a dyn Names) -> Self {
        Self { inputs, steps: &[], step_names, outer }
    }
}

impl<'a, S: AsRef<str>> Scope<'a, S> {
    /// The same once these steps are done.
    pub fn after<'s>(&self, steps: &'s [Known]) -> Scope<'s, S>
    where
        'a: 's,
    {
        Scope { steps, ..*self }
    }

    /// Runs `task` on a roller without dice, and takes what it spends from `work`.
    pub fn working<T>(
        &self,
        work: &mut usize,
        task: impl FnOnce(&mut Roller) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut roller = Roller::without_dice(self);
        roller.work = *work;
        let result = task(&mut roller);
        *work = roller.work;
        result
    }

    fn step(&self, same: impl Fn(&str) -> bool) -> Option<&Known> {
        let last =
            || (self.steps.len() == self.step_names.len() && same(TOTAL)).then(|| self.steps.last())?;
        let mut steps = self.step_names.iter().zip(self.steps);
        steps.find(|(name, _)| same(name.as_ref())).map(|(_, known)| known).or_else(last)
    }

    fn own(&self, same: impl Fn(&str) -> bool) -> Option<i64> {
        let input = || self.inputs.iter().find(|(name, _)| same(name)).map(|(_, value)| *value);
        self.step(&same).map(|known| known.value).or_else(input)
    }
}

/// Most names are spelt as they were declared, which is much the quicker to compare.
impl<S: AsRef<str>> Names for Scope<'_, S> {
    fn value(&self, typed: &str) -> Option<i64> {
        (self.own(|name| name == typed))
            .or_else(|| self.own(|name| is_name(typed, name)))
            .or_else(|| self.outer.value(typed))
    }

    fn kept(&self, typed: &str) -> Option<&[i64]> {
        let step = self.step(|name| name == typed).or_else(|| self.step(|name| is_name(typed, name)));
        step.map(|known| known.kept.as_slice())
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        self.outer.formula(name).filter(|_| self.own(|own| is_name(name, own)).is_none())
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        self.outer.look_up(table, key)
    }

    fn has(&self, name: &str) -> Option<i64> {
        self.outer.has(name)
    }

    fn underneath(&self) -> Option<&dyn Names> {
        Some(self.outer)
    }

    fn known(&self) -> Vec<&str> {
        let own =
            self.step_names.iter().map(S::as_ref).chain(self.inputs.iter().map(|(name, _)| name.as_str()));
        own.chain(self.outer.known()).collect()
    }
}

impl NamedTest {
    pub fn roll(&self, given: &Given, names: &dyn Names, dice: &mut dyn Dice) -> Result<TestRoll, Error> {
        let mut work = limits::dice::ROLLING_WORK;
        self.roll_within(self.complete(given, names)?, names, dice, &mut work)
    }

    /// Rolls with all its inputs, and takes what it spends from `work`.
    pub(in crate::dice) fn roll_within(
        &self,
        inputs: Given,
        names: &dyn Names,

        dice: &mut dyn Dice,
        work: &mut usize,
    ) -> Result<TestRoll, Error> {
        let step_names: SmallVec<[&str; 8]> = self.each_step().map(|(name, _)| name).collect();
        let scope = Scope::new(&inputs, &step_names, names);
        let count = step_names.len();
        let (mut steps, mut known) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut drawn = 0;
        for (name, formula) in self.each_step() {
            let scope = scope.after(&known);

            let (step, result) = match scope.working(work, |roller| roller.settle(formula.expr()))? {
                Expr::Number(value) => {
                    (Known { value: Ratio::from(value).total()?, ..Known::default() }, None)
                }
                expr => {
                    let mut roller = Roller::new(dice, &scope);
                    (roller.work, roller.drawn) = (*work, drawn);
                    let dice = Rolled::of(Formula::unwritten(unenclosed(expr)), &mut roller)?;
                    (*work, drawn) = (roller.work, roller.drawn);
                    let (expr, record) = dice.parts();
                    (Known { value: dice.total(), kept: record.kept(expr) }, Some(dice))
                }
            };
            let dice = result.filter(|rolled| rolled.drawn() > 0);
            steps.push(RolledStep { name: name.into(), value: step.value, dice });
            known.push(step);
        }
        let (outcome, notes) = scope.after(&known).working(work, |roller| self.in_words(roller))?;
        drop(step_names);
        let total = known.last().map_or(0, |step| step.value);
        Ok(TestRoll { total, outcome, notes, inputs, steps, known })
    }

    /// The index of the outcome, once every step is done.
    pub(in crate::dice) fn judge(&self, roller: &mut Roller) -> Result<Option<usize>, Error> {
        if holds(self.judged_when.as_ref(), roller)? {
            for (index, band) in self.outcomes.iter().enumerate() {
                if holds(band.when.as_ref(), roller)? {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    /// The indexes of the notes that hold, once every step is done.
    pub(in crate::dice) fn noted(&self, roller: &mut Roller) -> Result<SmallVec<[usize; 4]>, Error> {
        let mut noted = SmallVec::new();
        for (index, note) in self.notes.iter().enumerate() {
            noted.extend(holds(note.when.as_ref(), roller)?.then_some(index));
        }
        Ok(noted)
    }

    fn in_words(&self, roller: &mut Roller) -> Result<(Option<Judgement>, Vec<String>), Error> {
        let band = self.judge(roller)?.and_then(|index| Some((index, self.outcomes.get(index)?)));
        let outcome = band.map(|(index, band)| -> Result<_, Error> {
            let says = band.says.as_ref().map(|says| says.told(roller)).transpose()?;
            Ok(Judgement { index, name: band.name.clone(), says, success: band.success })
        });
        let outcome = outcome.transpose()?;
        let holding = self.noted(roller)?.into_iter().filter_map(|index| self.notes.get(index));
        let notes = holding
            .map(|note| note.says.as_ref().map_or_else(|| Ok(note.name.clone()), |says| says.told(roller)));
        Ok((outcome, notes.collect::<Result<_, _>>()?))
    }
}

fn holds(condition: Option<&Formula>, roller: &mut Roller) -> Result<bool, Error> {
    condition.map_or(Ok(true), |condition| Ok(roller.value(condition.expr())?.holds()))
}

impl AsRef<str> for RolledStep {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl TestRoll {
    /// What a formula sees after the roll: the total, the steps and their dice, the inputs, and then `outer`.
    pub fn names<'a>(&'a self, outer: &'a dyn Names) -> impl Names + 'a {
        Scope { inputs: &self.inputs, steps: &self.known, step_names: &self.steps, outer }
    }

    /// Dice drawn, rerolls and explosions included.
    pub fn drawn(&self) -> usize {
        self.rolled().map(|(_, rolled)| rolled.drawn()).sum()
    }

    /// The steps that rolled dice.
    pub fn rolled(&self) -> impl Iterator<Item = (&str, &Rolled)> + Clone {
        self.steps.iter().filter_map(|step| Some((step.name.as_str(), step.dice.as_ref()?)))
    }
}

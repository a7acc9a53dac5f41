//! The ways that one step of a named test can fall. Ways that no later formula can tell apart are one case.

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::budget::WorkBudget;
use super::calculator::OddsCalculator;
use crate::dice::logic::DiceQuestion;
use crate::dice::modifier::PoolStep;
use crate::dice::named::Known;
use crate::dice::ratio::Ratio;
use crate::dice::roll::Roller;
use crate::dice::tree::{Expr, Members, Pool};
use crate::dice::{Dice, Error, ErrorKind, Fair, Formula, Limit, NoNames, Scripted};
use crate::limits;

/// A run of faces is followed until it is this unlikely.
const CUT: f64 = 1e-16;
/// The price of a unit of a roller's work, and of filing one case.
pub const ROLLING: usize = 6;
pub const FILING: usize = 300;

pub type Key = SmallVec<[i64; 8]>;

/// What later formulas use of a step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interest {
    pub value: bool,
    pub questions: Vec<DiceQuestion<Ratio>>,
    /// Every face, for a question whose answer can't be built up die by die.
    pub faces: bool,
}

/// Cases by what tells them apart. Each has one example and the chance of them all.
pub struct Cases<T> {
    all: IndexMap<Key, (T, f64)>,
    room: usize,
}

impl<T> Cases<T> {
    /// With room for as many as fit in `memory`, at about `size` bytes each.
    pub fn new(memory: usize, size: usize) -> Self {
        Self { all: IndexMap::new(), room: memory / size }
    }

    pub fn add(&mut self, key: Key, chance: f64, example: impl FnOnce() -> T) -> Result<(), ErrorKind> {
        self.all.entry(key).or_insert_with(|| (example(), 0.0)).1 += chance;
        if self.all.len() > self.room { Err(ErrorKind::Limit(Limit::OddsMemory)) } else { Ok(()) }
    }

    /// Whether they take more than their share, if their room were divided into `parts`.
    pub fn fills(&self, parts: usize) -> bool {
        self.all.len() > self.room / parts
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Key, &T, f64)> {
        self.all.iter().map(|(key, (example, chance))| (key, example, *chance))
    }
}

impl Interest {
    fn key(&self, step: &Known) -> Key {
        let mut key = Key::new();
        key.extend(self.value.then_some(step.value));
        if self.faces {
            key.extend_from_slice(&step.kept);
        } else {
            // With no dice the highest is 0, which a die may also show.
            key.push(step.kept.is_empty().into());
            key.extend(self.questions.iter().map(|question| question.answer(&step.kept)));
        }
        key
    }
}

/// Works out the cases of settled steps.
pub struct StepOdds<'a> {
    pub calculator: &'a mut OddsCalculator,
    pub interest: &'a Interest,
    /// The bytes that one set of cases may take.
    pub memory: usize,
}

impl StepOdds<'_> {
    pub fn cases(&mut self, expr: &Expr) -> Result<Cases<Known>, Error> {
        if self.interest.questions.is_empty() && !self.interest.faces {
            match self.calculator.whole(expr) {
                Ok(totals) => {
                    let mut cases = self.empty();
                    for (value, chance) in &totals.rows {
                        self.file(&mut cases, Known { value: value.total()?, ..Known::default() }, *chance)?;
                    }
                    return Ok(cases);
                }
                Err(ErrorKind::TangledOdds) => {}
                Err(kind) => return Err(kind.into()),
            }
        }
        if let Some((die, count)) = one_die(expr) {
            return self.die_by_die(&die, count);
        }
        match only_ranked(expr) {
            Some((sides, count)) => self.hand_by_hand(expr, sides, count),
            None => self.every_way(expr),
        }
    }

    fn empty(&self) -> Cases<Known> {
        Cases::new(self.memory, 2 * size_of::<(Key, Known)>())
    }

    fn file(&mut self, cases: &mut Cases<Known>, step: Known, chance: f64) -> Result<(), ErrorKind> {
        self.calculator.budget.spend(1, FILING + step.kept.len() * WorkBudget::ENTRY)?;
        cases.add(self.interest.key(&step), chance, || step)
    }

    fn die_by_die(&mut self, die: &Expr, count: usize) -> Result<Cases<Known>, Error> {
        let one = self.every_way(die)?;
        let mut cases = self.empty();
        self.file(&mut cases, Known::default(), 1.0)?;
        for _ in 0..count {
            let mut next = self.empty();
            for (_, so_far, chance) in cases.iter() {
                for (_, die, its_chance) in one.iter() {
                    let kept = itertools::merge(&so_far.kept, &die.kept).copied().collect();
                    self.file(
                        &mut next,
                        Known { value: so_far.value + die.value, kept },
                        chance * its_chance,
                    )?;
                }
            }
            cases = next;
        }
        Ok(cases)
    }

    fn roll(&mut self, expr: &Expr, dice: &mut dyn Dice) -> Result<Known, Error> {
        let mut roller = Roller::new(dice, &NoNames);
        let step = Known { value: roller.total(expr)?, kept: roller.record.kept(expr) };
        self.calculator.budget.spend(limits::dice::ROLLING_WORK - roller.work, ROLLING)?;
        Ok(step)
    }

    /// Rolls `expr` once with each hand that its dice can show, since their order makes no difference to it.
    fn hand_by_hand(&mut self, expr: &Expr, sides: u32, count: usize) -> Result<Cases<Known>, Error> {
        let interest = &Interest { faces: true, ..Interest::default() };
        let mut plain = StepOdds { calculator: self.calculator, interest, memory: self.memory };
        let hands = plain.die_by_die(Formula::dice(1, sides, 0).expr(), count)?;
        let mut cases = self.empty();
        for (_, hand, chance) in hands.iter() {
            let step = self.roll(
                expr,
                &mut Scripted::new(hand.kept.iter().filter_map(|face| (*face).try_into().ok())),
            )?;
            self.file(&mut cases, step, chance)?;
        }
        Ok(cases)
    }

    /// Rolls `expr` with every run of faces that it can draw.
    fn every_way(&mut self, expr: &Expr) -> Result<Cases<Known>, Error> {
        let mut cases = self.empty();
        let mut dice = Odometer { wheels: Vec::new(), at: 0, chance: 1.0, beyond: Fair::seeded(0, 0) };
        loop {
            let step = self.roll(expr, &mut dice)?;
            self.calculator.was_cut |= dice.at > dice.wheels.len();
            self.file(&mut cases, step, dice.chance)?;
            if !dice.advance() {
                return Ok(cases);
            }
        }
    }
}

/// One of a pool's dice and their number, if each falls without regard to the others.
fn one_die(expr: &Expr) -> Option<(Expr, usize)> {
    let Expr::Pool(pool) = expr.untagged() else { return None };
    let is_joint = |step: &PoolStep| step.is_ranked() || matches!(step, PoolStep::RollOver);
    let Members::Dice { sides, .. } = &pool.members else { return None };
    let count = pool.size().filter(|_| pool.faces().is_some())?;
    let members = Members::Dice { count: Expr::Number(1), sides: sides.clone() };
    (pool.extras.cap.is_none() && !pool.steps.iter().any(is_joint))
        .then(|| (Expr::Pool(Pool { members, ..Pool::clone(pool) }.into()), count))
}

/// A pool's sides and its number of dice, if all that it does is keep and drop them.
fn only_ranked(expr: &Expr) -> Option<(u32, usize)> {
    let Expr::Pool(pool) = expr.untagged() else { return None };
    pool.steps.iter().all(PoolStep::is_selection).then_some((pool.faces()?.sides, pool.size()?))
}

/// Dice that go through every run of faces in turn.
struct Odometer {
    /// Each die's face and sides.
    wheels: Vec<(u32, u32)>,
    at: usize,
    chance: f64,
    /// The dice that finish a run once it is too unlikely to follow.
    beyond: Fair,
}

impl Odometer {
    /// Moves to the next run, unless that was the last.
    fn advance(&mut self) -> bool {
        while self.wheels.pop_if(|(face, sides)| face == sides).is_some() {}
        (self.at, self.chance) = (0, 1.0);
        self.wheels.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

impl Dice for Odometer {
    fn roll(&mut self, sides: u32) -> u32 {
        self.at += 1;
        if self.chance < CUT {
            return self.beyond.roll(sides);
        }
        self.chance /= f64::from(sides);
        if self.wheels.len() < self.at {
            self.wheels.push((1, sides));
        }
        self.wheels.get(self.at - 1).map_or(1, |(face, _)| *face)
    }
}

//! Rolls a tree, and records every die for the description.

use smallvec::SmallVec;

use super::modifier::{Condition, Explosion, Faces, Step};
use super::ratio::Ratio;
use super::tree::{Expr, Members, Pool, Sides, dice_count};
use super::{Dice, Error, ErrorKind, Limit, Names, error};
use crate::limits;

/// What a roll showed: a list for each pool and each name, in the order written.
#[derive(Clone, Debug, Default)]
pub struct Record {
    dice: Vec<Die>,
    lengths: SmallVec<[usize; 4]>,
}

/// A face that was shown, or a group member's value.
#[derive(Clone, Copy, Debug)]
pub struct Die {
    pub value: Ratio,
    pub fate: Fate,
    pub exploded: bool,
}

/// A die ends up kept or dropped. With any other fate it led to the next entry in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Kept,
    Dropped,
    Rerolled,
    Raised,
    Lowered,
    /// Part of a compounded die.
    Compounded,
}

impl Die {
    fn showing(value: impl Into<Ratio>) -> Self {
        Self { value: value.into(), fate: Fate::Kept, exploded: false }
    }

    pub fn is_final(&self) -> bool {
        matches!(self.fate, Fate::Kept | Fate::Dropped)
    }
}

impl Record {
    pub fn lists(&self) -> Lists<'_> {
        Lists { dice: &self.dice, lengths: &self.lengths }
    }

    /// The number of entries in all its lists.
    pub fn size(&self) -> usize {
        self.dice.len()
    }
}

pub struct Lists<'a> {
    dice: &'a [Die],
    lengths: &'a [usize],
}

impl<'a> Iterator for Lists<'a> {
    type Item = &'a [Die];

    fn next(&mut self) -> Option<Self::Item> {
        self.dice.split_off(..*self.lengths.split_off_first()?)
    }
}

/// Rolls expressions against one limit on the dice drawn.
pub struct Roller<'a> {
    dice: &'a mut dyn Dice,
    names: &'a dyn Names,
    pub drawn: usize,
    pub record: Record,
}

impl<'a> Roller<'a> {
    pub fn new(dice: &'a mut dyn Dice, names: &'a dyn Names) -> Self {
        Self { dice, names, drawn: 0, record: Record::default() }
    }

    pub fn total(&mut self, expr: &Expr) -> Result<i64, Error> {
        Ok(self.value(expr)?.total()?)
    }

    fn value(&mut self, expr: &Expr) -> Result<Ratio, Error> {
        Ok(match expr {
            Expr::Number(number) => (*number).into(),
            Expr::Decimal(number, _) => *number,
            Expr::Name(name, known) => {
                let value = known.or_else(|| self.names.value(name));
                let value = value.ok_or_else(|| error::unknown_name(name, self.names))?;
                self.record.dice.push(Die::showing(value));
                self.record.lengths.push(1);
                value.into()
            }
            Expr::Pool(pool) => self.pool(pool)?,
            Expr::Negative(inner) => self.value(inner)?.negated()?,
            Expr::Bracket(inner) | Expr::Tagged(inner, _) => self.value(inner)?,
            Expr::Chain(terms) => {
                let mut value = Ratio::ZERO;
                for (operator, term) in terms {
                    value = operator.apply(value, self.value(term)?)?;
                }
                value
            }
            Expr::Call(function, arguments) => {
                let mut so_far = None;
                for argument in arguments {
                    so_far = Some(function.apply(so_far, self.value(argument)?)?);
                }
                so_far.unwrap_or(Ratio::ZERO)
            }
        })
    }

    fn pool(&mut self, pool: &Pool) -> Result<Ratio, Error> {
        let start = match &pool.members {
            Members::Dice { count, sides } => self.dice(pool, count, sides)?,
            Members::Group(members) => self.group(pool, members)?,
        };
        let list = self.record.dice.get(start..).unwrap_or_default();
        self.record.lengths.push(list.len());
        let mut kept = list.iter().filter(|die| die.fate == Fate::Kept).map(|die| die.value);
        if pool.counts.is_empty() {
            Ok(kept.try_fold(Ratio::ZERO, Ratio::plus)?)
        } else {
            Ok(kept.map(|value| pool.successes(value)).sum::<i64>().into())
        }
    }

    /// Records a pool of dice, and returns where its list starts.
    fn dice(&mut self, pool: &Pool, count: &Expr, sides: &Sides) -> Result<usize, Error> {
        let count = dice_count(self.value(count)?.floor())?;
        let faces = match sides {
            Sides::Numbered(sides) => Faces::numbered(self.value(sides)?.floor())?,
            Sides::Fudge => Faces::FUDGE,
        };
        // Faces that were written out were checked when they were parsed.
        if pool.faces().is_none() {
            faces.check(pool)?;
        }
        self.allow(count)?;
        let start = self.record.dice.len();
        self.record.dice.reserve(count + 4);
        // Each die is finished before the next is drawn, so that the list is in the order rolled.
        let (each, together) =
            pool.steps.split_at(pool.steps.iter().take_while(|step| !step.is_selection()).count());
        for _ in 0..count {
            let (from, face) = (self.record.dice.len(), self.face(faces));
            self.record.dice.push(Die::showing(face));
            for step in each {
                self.apply(*step, from, Some(faces))?;
            }
        }
        self.apply_to_all(together, start, Some(faces))?;
        Ok(start)
    }

    fn group(&mut self, pool: &Pool, members: &[Expr]) -> Result<usize, Error> {
        let values: Vec<_> = members.iter().map(|member| self.value(member)).collect::<Result<_, _>>()?;
        let start = self.record.dice.len();
        self.record.dice.extend(values.into_iter().map(Die::showing));
        self.apply_to_all(&pool.steps, start, None)?;
        Ok(start)
    }

    fn allow(&mut self, dice: usize) -> Result<(), Error> {
        self.drawn += dice;
        if self.drawn > limits::dice::DRAWN { Err(ErrorKind::Limit(Limit::Drawn).into()) } else { Ok(()) }
    }

    fn face(&mut self, faces: Faces) -> i64 {
        faces.lowest - 1 + i64::from(self.dice.roll(faces.sides))
    }

    /// Applies steps to the list that begins at `start`. A group has no faces to roll again.
    fn apply_to_all(&mut self, steps: &[Step], start: usize, faces: Option<Faces>) -> Result<(), Error> {
        for step in steps {
            if step.is_selection() {
                select(*step, self.record.dice.get_mut(start..).unwrap_or_default());
                continue;
            }
            // Putting the dice back one at a time means that new ones always go in at the end.
            for die in self.record.dice.split_off(start) {
                self.record.dice.push(die);
                self.apply(*step, self.record.dice.len() - 1, faces)?;
            }
        }
        Ok(())
    }

    /// Applies a step that treats each die alone to the kept dice from `from` on.
    #[inline]
    fn apply(&mut self, step: Step, from: usize, faces: Option<Faces>) -> Result<(), Error> {
        let mut at = from;
        while let Some(die) = self.record.dice.get_mut(at) {
            let value = die.value;
            match (step, faces) {
                _ if die.fate != Fate::Kept => {}
                (Step::Filter { keep, when }, _) if when.holds(value) != keep => die.fate = Fate::Dropped,
                (Step::Raise(least), _) if value < least.into() => self.follow(&mut at, Fate::Raised, least),
                (Step::Lower(most), _) if value > most.into() => self.follow(&mut at, Fate::Lowered, most),
                (Step::Reroll { once, when }, Some(faces)) if when.holds(value) => {
                    self.reroll(&mut at, faces, (!once).then_some(when))?;
                }
                (Step::Explode(explosion, when), Some(faces)) if faces.trigger(when).holds(value) => {
                    self.explode(&mut at, value.floor(), faces, explosion, faces.trigger(when))?;
                }
                _ => {}
            }
            at += 1;
        }
        Ok(())
    }

    /// Gives the die at `at` its fate, puts a new one after it, and moves on to that.
    fn follow(&mut self, at: &mut usize, fate: Fate, value: i64) {
        if let Some(die) = self.record.dice.get_mut(*at) {
            die.fate = fate;
            *at += 1;
            self.record.dice.insert(*at, Die::showing(value));
        }
    }

    fn reroll(&mut self, at: &mut usize, faces: Faces, again: Option<Condition>) -> Result<(), Error> {
        loop {
            self.allow(1)?;
            let face = self.face(faces);
            self.follow(at, Fate::Rerolled, face);
            if !again.is_some_and(|again| again.holds(face.into())) {
                return Ok(());
            }
        }
    }

    fn explode(
        &mut self,
        at: &mut usize,
        first: i64,
        faces: Faces,
        explosion: Explosion,
        when: Condition,
    ) -> Result<(), Error> {
        let becomes = if explosion == Explosion::Compounding { Fate::Compounded } else { Fate::Kept };
        let mut sum = first;
        loop {
            self.allow(1)?;
            if let Some(die) = self.record.dice.get_mut(*at) {
                die.exploded = true;
            }
            let face = self.face(faces);
            self.follow(at, becomes, face - explosion.penalty());
            sum += face;
            if explosion == Explosion::Once || !when.holds(face.into()) {
                break;
            }
        }
        if becomes == Fate::Compounded {
            self.follow(at, becomes, sum);
        }
        Ok(())
    }
}

/// Drops the dice that a selection leaves out.
fn select(step: Step, dice: &mut [Die]) {
    let mut ranked: SmallVec<[&mut Die; 16]> = dice.iter_mut().filter(|die| die.fate == Fate::Kept).collect();
    ranked.sort_by_key(|die| die.value);
    let kept = step.narrow(0..ranked.len());
    for (rank, die) in ranked.iter_mut().enumerate() {
        if !kept.contains(&rank) {
            die.fate = Fate::Dropped;
        }
    }
}

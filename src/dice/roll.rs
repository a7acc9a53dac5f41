//! Rolls a tree, and records every die for the description.

use super::condition::Condition;
use super::modifier::{Explosion, Faces, PoolStep};
use super::ratio::Ratio;
use super::record::{Die, DieStatus, Record};
use super::tree::{Expr, Members, Pool, Sides, dice_count};
use super::{Dice, Error, ErrorKind, FormulaFault, Limit, Names};
use crate::limits;

/// The work of ranking one die, of visiting one term, and of an operator that reduces a fraction.
const RANKING: usize = 3;
const TERM: usize = 4;
const SCALING: usize = 12;
/// A list of up to this many dice is quicker to search and to shift than to sort or to build again.
const SHORT_LIST: usize = 16;

/// Rolls expressions against one limit on the dice drawn, and one on work.
pub struct Roller<'a> {
    /// `None` where an expression must come to a number without rolling.
    dice: Option<&'a mut dyn Dice>,
    pub names: &'a dyn Names,
    pub drawn: usize,
    pub record: Record,
    /// What is left of [`limits::dice::ROLLING_WORK`].
    pub work: usize,
    /// How many look-ups are open.
    pub depth: usize,
    /// How many more dice explosions may add to the pool that is being rolled.
    extras_left: usize,
    /// The reroll that those dice meet.
    standing_reroll: Option<PoolStep>,
}

impl<'a> Roller<'a> {
    pub fn new(dice: &'a mut dyn Dice, names: &'a dyn Names) -> Self {
        Self { dice: Some(dice), ..Self::without_dice(names) }
    }

    /// For working out and settling formulas.
    pub fn without_dice(names: &'a dyn Names) -> Self {
        Self {
            dice: None,
            depth: 0,
            names,
            drawn: 0,
            record: Record::default(),
            work: limits::dice::ROLLING_WORK,
            extras_left: 0,
            standing_reroll: None,
        }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Error> {
        spend(&mut self.work, work)
    }

    /// Lets `roll` use its dice, and counts those that it `drew` against the limit.
    pub fn lending<T>(
        &mut self,
        roll: impl FnOnce(&mut dyn Dice) -> Result<T, Error>,
        drew: fn(&T) -> usize,
    ) -> Result<T, Error> {
        let rolled = roll(self.dice.as_deref_mut().ok_or(FormulaFault::DiceHere)?)?;
        self.allow(drew(&rolled)).map(|()| rolled)
    }

    pub fn total(&mut self, expr: &Expr) -> Result<i64, Error> {
        Ok(self.value(expr)?.total()?)
    }

    /// Most terms are plain numbers, which aren't worth a call.
    #[inline]
    pub fn value(&mut self, expr: &Expr) -> Result<Ratio, Error> {
        spend(&mut self.work, TERM)?;
        if let Expr::Number(number) = expr { Ok((*number).into()) } else { self.work_out(expr) }
    }

    fn work_out(&mut self, expr: &Expr) -> Result<Ratio, Error> {
        Ok(match expr {
            Expr::Number(number) => (*number).into(),
            Expr::Decimal(number, _) => *number,
            Expr::Name(name, known) => {
                let Some(value) = known.or_else(|| self.names.value(name)) else {
                    return self.inside_name(name, Self::value);
                };
                if self.dice.is_some() {
                    self.record.dice.push(Die::showing(value));
                    self.record.lengths.push(1);
                }
                value.into()
            }
            Expr::Choice(_) | Expr::Query(_) | Expr::Deferred(_) | Expr::Game(_) => self.answer(expr)?,
            Expr::Pool(pool) => self.pool(pool)?,
            Expr::Negative(inner) => self.value(inner)?.negated()?,
            Expr::Bracket(inner) | Expr::Tagged(inner, _) => self.value(inner)?,
            Expr::Chain(terms) => {
                let mut value = Ratio::ZERO;
                for (operator, term) in terms {
                    if !(operator.is_sign() && value.is_whole()) {
                        spend(&mut self.work, SCALING)?;
                    }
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
        spend(&mut self.work, list.len() * (1 + pool.counts.len() + pool.highlights.len()))?;
        let counted = |die: &&Die| matches!(die.status, DieStatus::Kept | DieStatus::Penalty);
        let mut kept = list.iter().filter(counted).map(|die| die.value);
        if pool.counts.is_empty() {
            Ok(kept.try_fold(Ratio::ZERO, Ratio::plus)?)
        } else {
            Ok(kept.map(|value| pool.successes(value)).sum::<i64>().into())
        }
    }

    /// Records a pool of dice, and returns where its list starts.
    fn dice(&mut self, pool: &Pool, count: &Expr, sides: &Sides) -> Result<usize, Error> {
        if self.dice.is_none() {
            return Err(FormulaFault::DiceHere.into());
        }
        let count = dice_count(self.value(count)?.floor())?;
        let faces = match sides {
            Sides::Numbered(sides) => Faces::numbered(self.value(sides)?.floor())?,
            Sides::Fudge => Faces::FUDGE,
            Sides::Coin => Faces::COIN,
        };
        // Faces that were written out were checked when they were parsed.
        if pool.faces().is_none() {
            faces.check(pool)?;
        }
        self.allow(count)?;
        let start = self.record.dice.len();
        self.record.dice.reserve(count + 4);
        if matches!(pool.steps.first(), Some(PoolStep::RollOver)) {
            return self.roll_over(count, faces).map(|()| start);
        }
        (self.extras_left, self.standing_reroll) =
            (pool.extras.cap.unwrap_or(usize::MAX), pool.standing_reroll());
        // Each die is finished before the next is drawn, so that the list is in the order rolled.
        let (each, together) =
            pool.steps.split_at(pool.steps.iter().take_while(|step| !step.is_ranked()).count());
        // Most dice meet no condition, and can be left as they land.
        let only_on = if let [step] = each { step.trigger(faces) } else { None };
        for _ in 0..count {
            let (from, face) = (self.record.dice.len(), self.face(faces));
            self.record.dice.push(Die::showing(face));
            if only_on.is_some_and(|when| !when.holds(face.into())) {
                continue;
            }
            for step in each {
                self.apply(*step, from, Some(faces))?;
            }
        }
        together.iter().try_for_each(|step| self.apply(*step, start, Some(faces)))?;
        Ok(start)
    }

    fn group(&mut self, pool: &Pool, members: &[Expr]) -> Result<usize, Error> {
        let values: Vec<_> = members.iter().map(|member| self.value(member)).collect::<Result<_, _>>()?;
        let start = self.record.dice.len();
        self.record.dice.extend(values.into_iter().map(Die::showing));
        spend(&mut self.work, members.len() * SCALING)?;
        pool.steps.iter().try_for_each(|step| self.apply(*step, start, None))?;
        Ok(start)
    }

    /// Counts so many more dice against the limit.
    fn allow(&mut self, dice: usize) -> Result<(), Error> {
        self.drawn += dice;
        if self.drawn > limits::dice::DRAWN { Err(ErrorKind::Limit(Limit::Drawn).into()) } else { Ok(()) }
    }

    /// Draws a face. [`Self::dice`] has made sure that there are dice to draw it from.
    fn face(&mut self, faces: Faces) -> i64 {
        faces.lowest - 1 + i64::from(self.dice.as_mut().map_or(1, |dice| dice.roll(faces.sides)))
    }

    /// Rolls `count` dice, and as many again for as long as they all match.
    fn roll_over(&mut self, count: usize, faces: Faces) -> Result<(), Error> {
        loop {
            let mut set: Vec<_> = (0..count).map(|_| Die::showing(self.face(faces))).collect();
            let matched = set.chunk_by(|one, next| one.value == next.value).count() == 1;
            for die in &mut set {
                die.exploded = matched;
            }
            self.record.dice.extend(set);
            if !matched {
                return Ok(());
            }
            self.allow(count)?;
        }
    }

    /// Applies a step to the list that begins at `start`. A group has no faces to roll again.
    #[inline]
    fn apply(&mut self, step: PoolStep, start: usize, faces: Option<Faces>) -> Result<(), Error> {
        let list = self.record.dice.get_mut(start..).unwrap_or_default();
        let length = list.len();
        spend(&mut self.work, length * if step.is_ranked() { RANKING } else { 1 })?;
        match (step, faces) {
            (PoolStep::Select(..), _) => drop_by_rank(step, list),
            (PoolStep::RerollRanks(selection, number), Some(faces)) => {
                let mut ranked = list.to_vec();
                drop_by_rank(PoolStep::Select(selection, number), &mut ranked);
                for (die, ranked) in self.record.dice.split_off(start).into_iter().zip(ranked) {
                    self.record.dice.push(die);
                    if ranked.status != die.status {
                        self.reroll(&mut (self.record.dice.len() - 1), faces, None, 0)?;
                    }
                }
            }
            _ if length <= SHORT_LIST => self.apply_to_each(step, start, faces)?,
            // Putting the dice back one at a time means that new ones always go in at the end.
            _ => {
                for die in self.record.dice.split_off(start) {
                    self.record.dice.push(die);
                    self.apply_to_each(step, self.record.dice.len() - 1, faces)?;
                }
            }
        }
        Ok(())
    }

    /// Applies a step that treats each die alone to the kept dice from `from` on.
    #[inline]
    fn apply_to_each(&mut self, step: PoolStep, from: usize, faces: Option<Faces>) -> Result<(), Error> {
        let mut at = from;
        while let Some(die) = self.record.dice.get_mut(at) {
            let value = die.value;
            match (step, faces) {
                _ if die.status != DieStatus::Kept => {}
                (PoolStep::Filter { keep, when }, _) if when.holds(value) != keep => {
                    die.status = DieStatus::Dropped;
                }
                (PoolStep::Raise(least), _) if value < least.into() => {
                    self.follow(&mut at, DieStatus::Raised, least);
                }
                (PoolStep::Lower(most), _) if value > most.into() => {
                    self.follow(&mut at, DieStatus::Lowered, most);
                }
                (PoolStep::Shift(by), _) => self.follow(&mut at, DieStatus::Changed, value.floor() + by),
                (PoolStep::Negate(when), _) if when.holds(value) => {
                    self.follow(&mut at, DieStatus::Changed, -value.floor());
                }
                (PoolStep::Reroll { once, when }, Some(faces)) if when.holds(value) => {
                    self.reroll(&mut at, faces, (!once).then_some(when), 0)?;
                }
                (PoolStep::Explode(explosion, when), Some(faces)) if faces.trigger(when).holds(value) => {
                    self.explode(&mut at, value.floor(), faces, explosion, faces.trigger(when))?;
                }
                (PoolStep::Implode(when), Some(faces)) if when.holds(value) => {
                    self.allow(1)?;
                    let penalty = Die { status: DieStatus::Penalty, ..Die::showing(-self.face(faces)) };
                    at += 1;
                    self.record.dice.insert(at, penalty);
                }
                _ => {}
            }
            at += 1;
        }
        Ok(())
    }

    /// Gives the die at `at` its status, puts a new one after it, and moves on to that.
    fn follow(&mut self, at: &mut usize, status: DieStatus, value: i64) {
        if let Some(die) = self.record.dice.get_mut(*at) {
            die.status = status;
            *at += 1;
            self.record.dice.insert(*at, Die::showing(value));
        }
    }

    /// Rerolls the die at `at`, and does so `again` while that holds. Returns the face that stands.
    ///
    /// Each new die counts `penalty` less than it shows.
    fn reroll(
        &mut self,
        at: &mut usize,
        faces: Faces,
        again: Option<Condition>,
        penalty: i64,
    ) -> Result<i64, Error> {
        loop {
            self.allow(1)?;
            let face = self.face(faces);
            self.follow(at, DieStatus::Rerolled, face - penalty);
            if !again.is_some_and(|again| again.holds(face.into())) {
                return Ok(face);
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
        let becomes =
            if explosion == Explosion::Compounding { DieStatus::Compounded } else { DieStatus::Kept };
        let mut sum = first;
        while self.extras_left > 0 {
            self.extras_left -= 1;
            self.allow(1)?;
            if let Some(die) = self.record.dice.get_mut(*at) {
                die.exploded = true;
            }
            let mut face = self.face(faces);
            self.follow(at, becomes, face - explosion.penalty());
            if let Some(PoolStep::Reroll { once, when }) = self.standing_reroll
                && when.holds(face.into())
            {
                face = self.reroll(at, faces, (!once).then_some(when), explosion.penalty())?;
            }
            sum += face;
            if explosion == Explosion::Once || !when.holds(face.into()) {
                break;
            }
        }
        if becomes == DieStatus::Compounded {
            self.follow(at, becomes, sum);
        }
        Ok(())
    }
}

fn spend(work: &mut usize, amount: usize) -> Result<(), Error> {
    *work = work.checked_sub(amount).ok_or_else(Error::overworked)?;
    Ok(())
}

/// Drops the kept dice that a selection leaves out. Of equal dice, the earlier ranks lower.
fn drop_by_rank(step: PoolStep, dice: &mut [Die]) {
    let is_kept = |die: &&mut Die| die.status == DieStatus::Kept;
    let (length, count) = (dice.len(), dice.iter_mut().filter(is_kept).count());
    let kept = step.narrow(0..count);
    if length <= SHORT_LIST {
        for rank in (0..kept.start).chain(kept.end..count) {
            let left = dice.iter_mut().filter(is_kept);
            let end = if rank < kept.start {
                left.min_by_key(|die| die.value)
            } else {
                left.max_by_key(|die| die.value)
            };
            if let Some(die) = end {
                die.status = DieStatus::Dropped;
            }
        }
        return;
    }
    let mut ranked: Vec<_> = dice.iter_mut().filter(is_kept).enumerate().collect();
    let mut unparted = ranked.as_mut_slice();
    for rank in [kept.end, kept.start] {
        if (1..unparted.len()).contains(&rank) {
            unparted = unparted.select_nth_unstable_by_key(rank, |(at, die)| (die.value, *at)).0;
        }
    }
    for (rank, (_, die)) in ranked.into_iter().enumerate() {
        if !kept.contains(&rank) {
            die.status = DieStatus::Dropped;
        }
    }
}

//! The distribution of a pool: what its steps do to one die, and how its dice then add up.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::ranked::{Kind, binomial, ranked};
use super::real;
use super::spread::Reckoner;
use super::table::{FAINT, Table, faintest};
use crate::dice::ErrorKind;
use crate::dice::modifier::{Condition, Explosion, Faces, Step};
use crate::dice::ratio::Ratio;
use crate::dice::tree::Pool;

pub struct Model<'a> {
    pool: &'a Pool,
    /// A newly drawn die. A group has none.
    fresh: Table,
    faces: Option<Faces>,
    /// Values are counted in this many parts of one.
    parts: i64,
    reckoner: &'a mut Reckoner,
}

/// A pool's steps around its choice by rank.
struct Stages<'a> {
    before: &'a [Step],
    selections: &'a [Step],
    after: &'a [Step],
}

impl<'a> Stages<'a> {
    fn of(steps: &'a [Step]) -> Result<Self, ErrorKind> {
        let (before, rest) = steps.split_at(steps.iter().take_while(|step| !step.is_selection()).count());
        let (selections, after) = rest.split_at(rest.iter().take_while(|step| step.is_selection()).count());
        let filtered = before.iter().any(|step| matches!(step, Step::Filter { .. }));
        if after.iter().any(Step::is_selection) || (filtered && !selections.is_empty()) {
            return Err(ErrorKind::TangledOdds);
        }
        Ok(Self { before, selections, after })
    }
}

impl<'a> Model<'a> {
    pub fn of_dice(pool: &'a Pool, faces: Faces, reckoner: &'a mut Reckoner) -> Result<Self, ErrorKind> {
        Ok(Self {
            pool,
            fresh: Table::fair(faces, &mut reckoner.budget)?,
            faces: Some(faces),
            parts: 1,
            reckoner,
        })
    }

    pub fn of_group(pool: &'a Pool, parts: i64, reckoner: &'a mut Reckoner) -> Self {
        Self { pool, fresh: Table::default(), faces: None, parts, reckoner }
    }

    /// The total of `count` dice.
    pub fn dice(&mut self, count: usize) -> Result<Table, ErrorKind> {
        let stages = Stages::of(&self.pool.steps)?;
        if stages.selections.is_empty() {
            return self.worth(self.fresh.clone(), stages.before)?.times(count, self.budget());
        }
        let (before, rest) =
            stages.before.split_at(stages.before.iter().take_while(|step| !step.adds_dice()).count());
        let &[Step::Explode(explosion, when), ref after @ ..] = rest else {
            let faces = self.changed(self.fresh.clone(), stages.before)?;
            return self.choose(&[Kind { count, faces: &faces }], &stages);
        };
        // Given how many dice explode, the pool is four kinds of independent dice: first dice that stop or
        // explode, and extra dice that explode or stop.
        let first = self.changed(self.fresh.clone(), before)?;
        let (first_hits, first_stops) = self.split(&first, self.trigger(when))?;
        let (hits, stops) = self.extra_die(explosion, when)?;
        let hands = self.hands(count, (first_hits.mass(), first_stops.mass()), hits.mass())?;
        let mut kinds = Vec::new();
        for part in [first_stops, first_hits, hits, stops] {
            kinds.push(self.changed(part.normalised(), after)?);
        }
        let firsts = firsts(&kinds);
        let mut alike = BTreeMap::<Vec<usize>, f64>::new();
        for (counts, chance) in hands {
            *alike.entry(merge(&firsts, &counts)).or_default() += chance;
        }
        let mut total = Table::default();
        for (counts, chance) in alike.into_iter().rev() {
            let hand: Vec<_> =
                counts.into_iter().zip(&kinds).map(|(count, faces)| Kind { count, faces }).collect();
            total.add(&self.choose(&hand, &stages)?, chance, self.budget())?;
        }
        Ok(total)
    }

    /// The total of a group with these members.
    pub fn group(&mut self, members: Vec<Table>) -> Result<Table, ErrorKind> {
        let stages = Stages::of(&self.pool.steps)?;
        if stages.selections.is_empty() {
            let add = |sum: Table, member| self.worth(member, stages.before)?.plus(&sum, self.budget());
            return members.into_iter().try_fold(Table::certain(0), add);
        }
        let kinds: Vec<_> = members
            .into_iter()
            .map(|member| self.changed(member, stages.before))
            .collect::<Result<_, _>>()?;
        let counts = merge(&firsts(&kinds), &vec![1; kinds.len()]);
        let hand: Vec<_> =
            counts.into_iter().zip(&kinds).map(|(count, faces)| Kind { count, faces }).collect();
        self.choose(&hand, &stages)
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.reckoner.budget
    }

    fn trigger(&self, when: Option<Condition>) -> Option<Condition> {
        self.faces.map(|faces| faces.trigger(when))
    }

    /// The part of `die` that meets the condition, and the rest.
    fn split(&mut self, die: &Table, when: Option<Condition>) -> Result<(Table, Table), ErrorKind> {
        let parts = i128::from(self.parts);
        let holds = |value: i64| {
            when.is_some_and(|when| when.comparison.holds(i128::from(value), i128::from(when.number) * parts))
        };
        die.split(holds, self.budget())
    }

    /// The values of an extra die that explodes again, and of one that doesn't.
    fn extra_die(
        &mut self,
        explosion: Explosion,
        when: Option<Condition>,
    ) -> Result<(Table, Table), ErrorKind> {
        let again = self.trigger(when).filter(|_| explosion != Explosion::Once);
        let (hits, stops) = self.split(&self.fresh.clone(), again)?;
        let penalised = |face| face - explosion.penalty();
        Ok((hits.map(penalised, self.budget())?, stops.map(penalised, self.budget())?))
    }

    /// The sum of any number of `hits` and then one of `stops`.
    fn chain(&mut self, hits: &Table, stops: Table) -> Result<Table, ErrorKind> {
        let again = hits.mass();
        let (mut sum, mut link, mut left) = (stops.clone(), stops, again);
        self.reckoner.was_cut |= again > 0.0;
        while left >= self.reckoner.cut {
            link = link.plus(hits, self.budget())?;
            sum.add(&link, 1.0, self.budget())?;
            left *= again;
        }
        Ok(sum.scaled(1.0))
    }

    /// A die after steps that leave it one die.
    fn changed(&mut self, die: Table, steps: &[Step]) -> Result<Table, ErrorKind> {
        steps.iter().try_fold(die, |die, step| {
            let parts = self.parts;
            Ok(match *step {
                Step::Raise(least) => {
                    die.map(|value| value.max(least.saturating_mul(parts)), self.budget())?
                }
                Step::Lower(most) => die.map(|value| value.min(most.saturating_mul(parts)), self.budget())?,
                Step::Reroll { once, when } => {
                    let (rerolled, mut stays) = self.split(&die, Some(when))?;
                    let (_, new) = self.split(&self.fresh.clone(), (!once).then_some(when))?;
                    stays.add(&new.normalised(), rerolled.mass(), self.budget())?;
                    stays.scaled(1.0)
                }
                Step::Explode(explosion, when) => self.exploded(&die, explosion, when, |_, part| Ok(part))?,
                Step::Select(..) | Step::Filter { .. } => return Err(ErrorKind::TangledOdds),
            })
        })
    }

    /// The sum of `each` over a die and all the extra dice that it brings.
    fn exploded(
        &mut self,
        die: &Table,
        explosion: Explosion,
        when: Option<Condition>,
        each: impl Fn(&mut Self, Table) -> Result<Table, ErrorKind>,
    ) -> Result<Table, ErrorKind> {
        let (first_hits, first_stops) = self.split(die, self.trigger(when))?;
        let mut sum = each(self, first_stops)?;
        if !first_hits.is_empty() {
            let (hits, stops) = self.extra_die(explosion, when)?;
            let (first_hits, hits, stops) = (each(self, first_hits)?, each(self, hits)?, each(self, stops)?);
            let extras = self.chain(&hits, stops)?;
            sum.add_sum(&first_hits, &extras, 1.0, self.budget())?;
        }
        Ok(sum.scaled(1.0))
    }

    /// What `die` adds to the total after `steps`, with any dice that it brings.
    fn worth(&mut self, mut die: Table, mut steps: &[Step]) -> Result<Table, ErrorKind> {
        let mut dropped = 0.0;
        let mut worth = loop {
            match steps.split_off_first() {
                None => break self.scored(die)?,
                Some(&Step::Filter { keep, when }) => {
                    let (meets, others) = self.split(&die, Some(when))?;
                    let (kept, lost) = if keep { (meets, others) } else { (others, meets) };
                    dropped += lost.mass();
                    die = kept;
                }
                Some(step @ &Step::Explode(explosion, when)) if step.adds_dice() => {
                    break self.exploded(&die, explosion, when, |model, part| model.worth(part, steps))?;
                }
                Some(step) => die = self.changed(die, std::slice::from_ref(step))?,
            }
        };
        worth.add(&Table::certain(0), dropped, self.budget())?;
        Ok(worth)
    }

    fn scored(&mut self, die: Table) -> Result<Table, ErrorKind> {
        let (pool, parts) = (self.pool, self.parts);
        if pool.counts.is_empty() {
            return Ok(die);
        }
        self.budget().spend(die.len(), Budget::ITEM + pool.counts.len() * Budget::ENTRY)?;
        let successes =
            |value: i64| Ratio::new(value.into(), parts.into()).map_or(0, |value| pool.successes(value));
        die.map(successes, self.budget())
    }

    /// The total of the dice that the selections keep from `hand`.
    fn choose(&mut self, hand: &[Kind], stages: &Stages) -> Result<Table, ErrorKind> {
        let size = hand.iter().map(|kind| kind.count).sum();
        let kept = stages.selections.iter().fold(0..size, |ranks, step| step.narrow(ranks));
        ranked(hand, kept, self, Self::budget, |model, face| model.worth(Table::certain(face), stages.after))
    }

    /// The chance of each number of the four kinds of dice, when a first die explodes or stops with the chances
    /// `first`, and an extra die explodes with the chance `again`.
    fn hands(
        &mut self,
        count: usize,
        first: (f64, f64),
        again: f64,
    ) -> Result<Vec<(Vec<usize>, f64)>, ErrorKind> {
        let mut hands = Vec::new();
        self.reckoner.was_cut |= again > 0.0;
        for (exploded, chance) in binomial(count, first.0, first.1).into_iter().enumerate() {
            // The extra dice that explode before each chain has stopped follow a negative binomial distribution.
            let mut logarithm = real(exploded) * (1.0 - again).ln();
            for extra in (0..).take_while(|_| chance > 0.0) {
                self.budget().spend(4, Budget::ITEM)?;
                let joint = faintest(chance * logarithm.exp().max(FAINT));
                hands.push((vec![count - exploded, exploded, extra, exploded], joint));
                let ratio = again * real(exploded + extra) / real(extra + 1);
                if ratio < 1.0 && joint * ratio / (1.0 - ratio) < self.reckoner.cut {
                    break;
                }
                logarithm += ratio.ln();
            }
        }
        Ok(hands)
    }
}

/// For each kind, the index of the first that has the same distribution.
fn firsts(kinds: &[Table]) -> Vec<usize> {
    kinds.iter().map(|kind| kinds.iter().take_while(|other| *other != kind).count()).collect()
}

/// `counts`, with each moved to the first of its kind.
fn merge(firsts: &[usize], counts: &[usize]) -> Vec<usize> {
    let moved_to = |index| firsts.iter().zip(counts).filter(move |(first, _)| **first == index);
    (0..counts.len()).map(|index| moved_to(index).map(|(_, count)| count).sum()).collect()
}

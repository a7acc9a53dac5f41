//! The distribution of a pool: what its steps do to one die, and how its dice then add up.

use std::collections::BTreeMap;

use super::budget::{TOO_LARGE, WorkBudget};
use super::calculator::OddsCalculator;
use super::hands::hands;
use super::ranked::{DieKind, Ranking};
use super::real;
use super::table::{ChanceTable, FAINT};
use crate::dice::ErrorKind;
use crate::dice::condition::Condition;
use crate::dice::modifier::{Explosion, Faces, PoolStep};
use crate::dice::ratio::Ratio;
use crate::dice::tree::Pool;

/// Works out the total of one pool.
pub struct PoolOdds<'a> {
    pool: &'a Pool,
    /// A newly drawn die. A group has none.
    fresh: ChanceTable,
    faces: Option<Faces>,
    /// Tables count in fractions with this denominator, which is 1 unless a group's members can be fractions.
    parts: i64,
    calculator: &'a mut OddsCalculator,
}

/// A pool's steps around its choice by rank.
struct Stages<'a> {
    before: &'a [PoolStep],
    selections: &'a [PoolStep],
    after: &'a [PoolStep],
}

impl<'a> Stages<'a> {
    fn of(steps: &'a [PoolStep]) -> Result<Self, ErrorKind> {
        let (before, rest) = steps.split_at(steps.iter().take_while(|step| !step.is_selection()).count());
        let (selections, after) = rest.split_at(rest.iter().take_while(|step| step.is_selection()).count());
        Self { before, selections, after }.untangled()
    }

    fn untangled(self) -> Result<Self, ErrorKind> {
        if self.after.iter().any(PoolStep::is_ranked) { Err(ErrorKind::TangledOdds) } else { Ok(self) }
    }
}

impl<'a> PoolOdds<'a> {
    pub fn of_dice(
        pool: &'a Pool,
        faces: Faces,
        calculator: &'a mut OddsCalculator,
    ) -> Result<Self, ErrorKind> {
        Ok(Self {
            pool,
            fresh: ChanceTable::fair(faces, &mut calculator.budget)?,
            faces: Some(faces),
            parts: 1,
            calculator,
        })
    }

    pub fn of_group(pool: &'a Pool, parts: i64, calculator: &'a mut OddsCalculator) -> Self {
        Self { pool, fresh: ChanceTable::default(), faces: None, parts, calculator }
    }

    /// The total of `count` dice.
    pub fn dice(&mut self, count: usize) -> Result<ChanceTable, ErrorKind> {
        let steps = self.pool.steps.as_slice();
        let (before, rest) = steps.split_at(steps.iter().take_while(|step| !step.is_ranked()).count());
        match (before, rest) {
            ([PoolStep::RollOver], _) => self.rolled_over(count),
            // The dice that stand, and then new ones in place of the others.
            (_, &[PoolStep::RerollRanks(selection, number), ref after @ ..]) => {
                if before.iter().any(PoolStep::adds_dice) && number > count {
                    return Err(ErrorKind::TangledOdds);
                }
                let selections = &[PoolStep::Select(selection, number)];
                let standing = self.staged(count, &Stages { before, selections, after }.untangled()?)?;
                let new = self.worth(self.fresh.clone(), after)?.times(number.min(count), self.budget())?;
                standing.plus(&new, self.budget())
            }
            _ => self.staged(count, &Stages::of(steps)?),
        }
    }

    fn staged(&mut self, count: usize, stages: &Stages) -> Result<ChanceTable, ErrorKind> {
        let cap = self.pool.extras.cap;
        if stages.selections.is_empty() && cap.is_none() {
            return self.worth(self.fresh.clone(), stages.before)?.times(count, self.budget());
        }
        let (before, rest) =
            stages.before.split_at(stages.before.iter().take_while(|step| !step.adds_dice()).count());
        let first = self.changed(self.fresh.clone(), before)?;
        let (explosion, when, after) = match rest {
            [] if cap.is_none() => return self.choose(&[DieKind { count, faces: &first }], stages),
            &[PoolStep::Explode(explosion, when), ref after @ ..] => (explosion, when, after),
            _ => return Err(ErrorKind::TangledOdds),
        };
        let (first_hits, first_stops) = self.split(&first, self.trigger(when))?;
        let (hits, stops) = self.extra_die(explosion, when)?;
        let parts = [first_stops, first_hits, hits, stops];
        let hands = hands(count, parts.each_ref().map(ChanceTable::mass), cap, self.calculator)?;
        let finish = if stages.selections.is_empty() { Self::worth } else { Self::changed };
        let mut kinds = Vec::new();
        for part in parts {
            kinds.push(finish(self, part.normalised(), after)?);
        }
        let firsts = firsts(&kinds);
        let mut alike = BTreeMap::<Vec<usize>, f64>::new();
        for (counts, chance) in hands {
            *alike.entry(merge(&firsts, &counts)).or_default() += chance;
        }
        let mut total = ChanceTable::default();
        for (counts, chance) in alike.into_iter().rev() {
            let hand: Vec<_> =
                counts.into_iter().zip(&kinds).map(|(count, faces)| DieKind { count, faces }).collect();
            let sum =
                if stages.selections.is_empty() { self.sum(&hand)? } else { self.choose(&hand, stages)? };
            total.add(&sum, chance, self.budget())?;
        }
        Ok(total)
    }

    fn sum(&mut self, hand: &[DieKind]) -> Result<ChanceTable, ErrorKind> {
        hand.iter().try_fold(ChanceTable::certain(0), |sum, kind| {
            kind.faces.times(kind.count, self.budget())?.plus(&sum, self.budget())
        })
    }

    /// The sum of any number of sets whose dice all match, and then one set whose dice don't.
    fn rolled_over(&mut self, count: usize) -> Result<ChanceTable, ErrorKind> {
        let sums = self.fresh.clone().times(count, self.budget())?;
        let dice = i64::try_from(count).map_err(|_| TOO_LARGE)?;
        let each = real(self.fresh.len()).powf(-real(count)).max(FAINT);
        let matches = ChanceTable::gather(
            self.fresh.rows().map(|(face, _)| (face * dice, each)),
            &mut self.calculator.budget,
        )?;
        // Only matching dice make the least and the greatest sum.
        let others = sums.rows().filter(|(sum, _)| ![sums.least(), sums.greatest()].contains(sum));
        let others = others
            .map(|(sum, chance)| (sum, if sum % dice == 0 { (chance - each).max(FAINT) } else { chance }));
        let others = ChanceTable::gather(others, self.budget())?;
        self.chain(&matches, others)
    }

    /// The total of a group with these members.
    pub fn group(&mut self, members: Vec<ChanceTable>) -> Result<ChanceTable, ErrorKind> {
        let stages = Stages::of(&self.pool.steps)?;
        if stages.selections.is_empty() {
            let add = |sum: ChanceTable, member| self.worth(member, stages.before)?.plus(&sum, self.budget());
            return members.into_iter().try_fold(ChanceTable::certain(0), add);
        }
        let kinds: Vec<_> = members
            .into_iter()
            .map(|member| self.changed(member, stages.before))
            .collect::<Result<_, _>>()?;
        let counts = merge(&firsts(&kinds), &vec![1; kinds.len()]);
        let hand: Vec<_> =
            counts.into_iter().zip(&kinds).map(|(count, faces)| DieKind { count, faces }).collect();
        self.choose(&hand, &stages)
    }

    fn budget(&mut self) -> &mut WorkBudget {
        &mut self.calculator.budget
    }

    fn trigger(&self, when: Option<Condition>) -> Option<Condition> {
        self.faces.map(|faces| faces.trigger(when))
    }

    /// The part of `die` that meets the condition, and the rest.
    fn split(
        &mut self,
        die: &ChanceTable,
        when: Option<Condition>,
    ) -> Result<(ChanceTable, ChanceTable), ErrorKind> {
        let parts = self.parts;
        if parts > 1 {
            self.budget().spend(die.len(), WorkBudget::ITEM)?;
        }
        let holds = |value| when.is_some_and(|when| when.holds(in_parts(value, parts)));
        die.split(holds, self.budget())
    }

    /// The values of an extra die that explodes again, and of one that doesn't.
    fn extra_die(
        &mut self,
        explosion: Explosion,
        when: Option<Condition>,
    ) -> Result<(ChanceTable, ChanceTable), ErrorKind> {
        let again = self.trigger(when).filter(|_| explosion != Explosion::Once);
        let landed = self.changed(self.fresh.clone(), self.pool.standing_reroll().as_slice())?;
        let (hits, stops) = self.split(&landed, again)?;
        let penalised = |face| face - explosion.penalty();
        Ok((hits.map(penalised, self.budget())?, stops.map(penalised, self.budget())?))
    }

    /// The sum of any number of `hits` and then one of `stops`.
    fn chain(&mut self, hits: &ChanceTable, stops: ChanceTable) -> Result<ChanceTable, ErrorKind> {
        let again = hits.mass();
        if stops.is_empty() {
            return Err(ErrorKind::Endless);
        }
        let (mut sum, mut link, mut left) = (stops.clone(), stops, again);
        self.calculator.was_cut |= again > 0.0;
        while left >= self.calculator.cut {
            link = link.plus(hits, self.budget())?;
            sum.add(&link, 1.0, self.budget())?;
            left *= again;
        }
        Ok(sum.tidied())
    }

    /// A die after steps that leave it one die.
    fn changed(&mut self, die: ChanceTable, steps: &[PoolStep]) -> Result<ChanceTable, ErrorKind> {
        steps.iter().try_fold(die, |die, step| {
            let parts = self.parts;
            Ok(match *step {
                PoolStep::Raise(least) => {
                    die.map(|value| value.max(least.saturating_mul(parts)), self.budget())?
                }
                PoolStep::Lower(most) => {
                    die.map(|value| value.min(most.saturating_mul(parts)), self.budget())?
                }
                PoolStep::Reroll { once, when } => {
                    let (rerolled, mut stays) = self.split(&die, Some(when))?;
                    let (_, new) = self.split(&self.fresh.clone(), (!once).then_some(when))?;
                    stays.add(&new.normalised(), rerolled.mass(), self.budget())?;
                    stays.tidied()
                }
                PoolStep::Shift(by) => die.map(|value| value + by, self.budget())?,
                PoolStep::Negate(when) => {
                    die.map(|value| if when.holds(value.into()) { -value } else { value }, self.budget())?
                }
                PoolStep::Explode(explosion @ Explosion::Compounding, when) => {
                    self.exploded(&die, explosion, when, |_, part| Ok(part))?
                }
                _ => return Err(ErrorKind::TangledOdds),
            })
        })
    }

    /// The sum of `each` over a die and all the extra dice that it brings.
    fn exploded(
        &mut self,
        die: &ChanceTable,
        explosion: Explosion,
        when: Option<Condition>,
        each: impl Fn(&mut Self, ChanceTable) -> Result<ChanceTable, ErrorKind>,
    ) -> Result<ChanceTable, ErrorKind> {
        let (first_hits, first_stops) = self.split(die, self.trigger(when))?;
        let mut sum = each(self, first_stops)?;
        if !first_hits.is_empty() {
            let (hits, stops) = self.extra_die(explosion, when)?;
            let (first_hits, hits, stops) = (each(self, first_hits)?, each(self, hits)?, each(self, stops)?);
            let extras = self.chain(&hits, stops)?;
            sum.add_sum(&first_hits, &extras, 1.0, self.budget())?;
        }
        Ok(sum.tidied())
    }

    /// What `die` adds to the total after `steps`, with any dice that it brings.
    fn worth(&mut self, mut die: ChanceTable, mut steps: &[PoolStep]) -> Result<ChanceTable, ErrorKind> {
        let mut dropped = 0.0;
        let mut worth = loop {
            match steps.split_off_first() {
                None => break self.scored(die)?,
                Some(&PoolStep::Filter { keep, when }) => {
                    let (meets, others) = self.split(&die, Some(when))?;
                    let (kept, lost) = if keep { (meets, others) } else { (others, meets) };
                    dropped += lost.mass();
                    die = kept;
                }
                Some(step @ &PoolStep::Explode(explosion, when)) if step.adds_dice() => {
                    break self.exploded(&die, explosion, when, |odds, part| odds.worth(part, steps))?;
                }
                Some(&PoolStep::Implode(when)) => {
                    let (hits, others) = self.split(&die, Some(when))?;
                    let (hits, mut sum) = (self.worth(hits, steps)?, self.worth(others, steps)?);
                    let penalty = self.fresh.map(|face| -face, &mut self.calculator.budget)?;
                    sum.add_sum(&hits, &penalty, 1.0, self.budget())?;
                    break sum.tidied();
                }
                Some(step) => die = self.changed(die, std::slice::from_ref(step))?,
            }
        };
        if dropped > 0.0 {
            worth.add(&ChanceTable::certain(0), dropped, self.budget())?;
        }
        Ok(worth)
    }

    fn scored(&mut self, die: ChanceTable) -> Result<ChanceTable, ErrorKind> {
        let (pool, parts) = (self.pool, self.parts);
        if pool.counts.is_empty() {
            return Ok(die);
        }
        self.budget().spend(die.len(), WorkBudget::ITEM + pool.counts.len() * WorkBudget::ENTRY)?;
        die.map(|value| pool.successes(in_parts(value, parts)), self.budget())
    }

    /// The total of the dice that the selections keep from `hand`.
    fn choose(&mut self, hand: &[DieKind], stages: &Stages) -> Result<ChanceTable, ErrorKind> {
        let size = hand.iter().map(|kind| kind.count).sum();
        let kept = stages.selections.iter().fold(0..size, |ranks, step| step.narrow(ranks));
        if kept.is_empty() {
            return Ok(ChanceTable::certain(0));
        }
        let ranking = Ranking::new(hand, kept, self.budget())?;
        let worths = ranking.faces().map(|face| self.worth(ChanceTable::certain(face), stages.after));
        ranking.total(&worths.collect::<Result<Vec<_>, _>>()?, self.budget())
    }
}

/// The fraction `value / parts`. That can't fail, since `parts` is positive.
fn in_parts(value: i64, parts: i64) -> Ratio {
    if parts == 1 { value.into() } else { Ratio::new(value.into(), parts.into()).unwrap_or(Ratio::ZERO) }
}

/// For each kind, the index of the first that has the same distribution.
fn firsts(kinds: &[ChanceTable]) -> Vec<usize> {
    kinds.iter().map(|kind| kinds.iter().take_while(|other| *other != kind).count()).collect()
}

/// `counts`, with each moved to the first of its kind.
fn merge(firsts: &[usize], counts: &[usize]) -> Vec<usize> {
    let moved_to = |index| firsts.iter().zip(counts).filter(move |(first, _)| **first == index);
    (0..counts.len()).map(|index| moved_to(index).map(|(_, count)| count).sum()).collect()
}

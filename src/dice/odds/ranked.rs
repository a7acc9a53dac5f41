//! The total of the dice that are kept by rank, by dynamic programming over order statistics.
//!
//! Faces are visited from one end. At each, a binomial distribution says how many of the dice not yet placed show
//! it. Those dice take the next ranks, so the ones in the kept ranks add to the sum. A state is how many dice of
//! each kind are placed, and it is finished as soon as the last kept rank is filled.

use std::collections::BTreeMap;
use std::ops::Range;

use super::budget::{TOO_LARGE, WorkBudget};
use super::real;
use super::table::{ChanceTable, FAINT};
use crate::dice::ErrorKind;

/// Independent dice with one distribution.
pub struct DieKind<'a> {
    pub count: usize,
    pub faces: &'a ChanceTable,
}

/// One face of one kind, in the order visited.
struct Visit {
    face: i64,
    count: usize,
    /// The kind's place value in a state's number.
    stride: usize,
    chance: f64,
    /// The chance of the kind's faces that are visited later.
    later: f64,
}

/// For each number of dice placed and each state's number, the distribution of the sum so far.
type States = BTreeMap<(usize, usize), ChanceTable>;

/// The chance of each number of hits in `trials`, where a hit and a miss are as likely as `hit` is to `miss`.
pub fn binomial(trials: usize, hit: f64, miss: f64) -> Vec<f64> {
    if hit <= 0.0 || miss <= 0.0 {
        let certain = if hit <= 0.0 { 0 } else { trials };
        return (0..=trials).map(|hits| f64::from(hits == certain)).collect();
    }
    // Working outwards from the likeliest number avoids both factorials and underflow.
    let rise = |hits: usize| real(trials - hits) / real(hits + 1) * (hit / miss);
    let likeliest = (0..trials).find(|hits| rise(*hits) < 1.0).unwrap_or(trials);
    let step = |chance: &mut f64, ratio: f64| {
        *chance = (*chance * ratio).max(FAINT);
        Some(*chance)
    };
    let mut chances = Vec::with_capacity(trials + 1);
    chances.extend((0..likeliest).rev().map(|hits| rise(hits).recip()).scan(1.0, step));
    chances.reverse();
    chances.push(1.0);
    chances.extend((likeliest..trials).map(rise).scan(1.0, step));
    let sum: f64 = chances.iter().sum();
    chances.into_iter().map(|chance| chance / sum).collect()
}

/// The total of the dice in `hand` whose ranks, counted from the lowest, are `kept`. A kept die adds the `worth`
/// of its face.
pub fn ranked<M>(
    hand: &[DieKind],
    kept: Range<usize>,
    model: &mut M,
    budget: impl Fn(&mut M) -> &mut WorkBudget,
    worth: impl Fn(&mut M, i64) -> Result<ChanceTable, ErrorKind>,
) -> Result<ChanceTable, ErrorKind> {
    if kept.is_empty() {
        return Ok(ChanceTable::certain(0));
    }
    let size: usize = hand.iter().map(|kind| kind.count).sum();
    let descending = size - kept.start < kept.end;
    let kept = if descending { size - kept.end..size - kept.start } else { kept };
    let faces = hand.iter().filter(|kind| kind.count > 0).map(|kind| kind.faces.len()).sum();
    budget(model).spend(faces, 2 * WorkBudget::ITEM)?;
    let _visits = budget(model).memory.lease::<(Visit, ChanceTable)>(faces)?;
    let visits = visits(hand, descending)?;
    let worths: Vec<_> = visits.iter().map(|visit| worth(model, visit.face)).collect::<Result<_, _>>()?;
    let budget = budget(model);

    let least = worths.iter().map(ChanceTable::least).min().unwrap_or(0);
    let greatest = worths.iter().map(ChanceTable::greatest).max().unwrap_or(0);
    let times_kept = |worth: i64| i64::try_from(kept.len()).ok().and_then(|kept| worth.checked_mul(kept));
    let mut total = ChanceTable::default();
    total.cover(times_kept(least).ok_or(TOO_LARGE)?, times_kept(greatest).ok_or(TOO_LARGE)?, budget)?;
    // Every pair of states meets at every face, with sums that average a sixth of the final width.
    let meetings = (visits.len().saturating_sub(2)).saturating_mul(kept.end * (kept.end - 1) / 2);
    budget
        .foresee(meetings.saturating_mul(WorkBudget::ITEM / 2 + total.len() / 6 * kept.len() / kept.end))?;

    let mut states = States::from([((0, 0), ChanceTable::certain(0))]);
    for (visit, worth) in visits.iter().zip(&worths) {
        // A state's place in the map can take far more than its sums do.
        let _states = budget.memory.lease::<((usize, usize), ChanceTable)>(4 * states.len())?;
        states = place(&states, visit, worth, &kept, &mut total, budget)?;
    }
    Ok(total.scaled(1.0))
}

fn visits(hand: &[DieKind], descending: bool) -> Result<Vec<Visit>, ErrorKind> {
    let (mut visits, mut stride) = (Vec::new(), 1_usize);
    for DieKind { count, faces } in hand.iter().filter(|kind| kind.count > 0) {
        let mut last_first: Vec<_> = faces.rows().collect();
        if !descending {
            last_first.reverse();
        }
        let mut later = 0.0;
        for (face, chance) in last_first {
            visits.push(Visit { face, count: *count, stride, chance, later });
            later += chance;
        }
        stride = stride.checked_mul(count + 1).ok_or(TOO_LARGE)?;
    }
    visits.sort_by_key(|visit| if descending { -visit.face } else { visit.face });
    Ok(visits)
}

/// The states after one visit. Those that finish are added to `total`.
fn place(
    states: &States,
    visit: &Visit,
    worth: &ChanceTable,
    kept: &Range<usize>,
    total: &mut ChanceTable,
    budget: &mut WorkBudget,
) -> Result<States, ErrorKind> {
    let mut multiples = vec![ChanceTable::certain(0)];
    while let Some(last) = multiples.last().filter(|_| multiples.len() <= kept.len().min(visit.count)) {
        multiples.push(last.plus(worth, budget)?);
    }
    let mut next = States::new();
    for (&(placed, state), sum) in states {
        let unplaced = visit.count - state / visit.stride % (visit.count + 1);
        budget.spend(1, WorkBudget::ITEM + unplaced * 2 * WorkBudget::ENTRY)?;
        let chances = binomial(unplaced, visit.chance, visit.later);
        let (going_on, finishing) = chances.split_at(chances.len().min(kept.end - placed));
        let added = |showing: usize| multiples.get((placed + showing).saturating_sub(placed.max(kept.start)));
        for (showing, chance) in going_on.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            budget.spend(1, WorkBudget::ITEM / 2)?;
            let target = next.entry((placed + showing, state + showing * visit.stride)).or_default();
            target.add_sum(sum, added(showing).ok_or(TOO_LARGE)?, *chance, budget)?;
        }
        if let Some(added) = added(kept.end - placed) {
            total.add_sum(sum, added, finishing.iter().sum(), budget)?;
        }
    }
    Ok(next.into_iter().map(|(state, sum)| (state, sum.scaled(1.0))).collect())
}

//! The total of the dice that are kept by rank, by dynamic programming over order statistics.
//!
//! Faces are visited from one end. At each, a binomial distribution says how many of the dice not yet placed show
//! it. Those dice take the next ranks, so the ones in the kept ranks add to the sum. A state is how many dice of
//! each kind are placed, and it is finished as soon as the last kept rank is filled.

use std::cmp::Reverse;
use std::ops::Range;

use super::binomial::Binomials;
use super::budget::{TOO_LARGE, WorkBudget};
use super::memory::Lease;
use super::table::ChanceTable;
use crate::dice::ErrorKind;

/// Independent dice with one distribution.
pub struct DieKind<'a> {
    pub count: usize,
    pub faces: &'a ChanceTable,
}

/// Dice of several kinds, and which ranks among them are kept.
pub struct Ranking {
    visits: Vec<Visit>,
    /// Counted from the end that is visited first.
    kept: Range<usize>,
    _lease: Lease,
}

/// One face of one kind of dice.
struct Visit {
    face: i64,
    /// How many dice there are of the kind.
    count: usize,
    /// The kind's place value in a state's number.
    stride: usize,
    chance: f64,
    /// The chance of the kind's faces that are visited later.
    later: f64,
}

struct State {
    /// It has a digit for each kind, which counts the dice of that kind that are placed.
    number: usize,
    /// The dice of all kinds that are placed.
    placed: usize,
    /// The distribution of what the kept ones among them add up to.
    sum: ChanceTable,
}

/// What each number of kept dice adds to a sum, when they all show one face.
enum Multiples {
    /// A die is worth just this, as it is unless it is rolled again after it is kept.
    Certain(i64),
    Uncertain(Vec<ChanceTable>),
}

impl Ranking {
    /// The ranks in `kept` are counted from the lowest die. There must be at least one.
    pub fn new(hand: &[DieKind], kept: Range<usize>, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        let size: usize = hand.iter().map(|kind| kind.count).sum();
        let descending = size - kept.start < kept.end;
        let kept = if descending { size - kept.end..size - kept.start } else { kept };

        let kinds = hand.iter().filter(|kind| kind.count > 0);
        let faces = kinds.clone().map(|kind| kind.faces.len()).sum();
        budget.spend(faces, 2 * WorkBudget::ITEM)?;
        let lease = budget.memory.lease::<(Visit, ChanceTable)>(faces)?;
        let (mut visits, mut stride) = (Vec::with_capacity(faces), 1_usize);
        for &DieKind { count, faces } in kinds {
            let mut last_first: Vec<_> = faces.rows().collect();
            if !descending {
                last_first.reverse();
            }
            let mut later = 0.0;
            for (face, chance) in last_first {
                visits.push(Visit { face, count, stride, chance, later });
                later += chance;
            }
            stride = stride.checked_mul(count + 1).ok_or(TOO_LARGE)?;
        }
        visits.sort_by_key(|visit| if descending { -visit.face } else { visit.face });
        Ok(Self { visits, kept, _lease: lease })
    }

    /// The faces, in the order that [`Self::total`] takes their worths.
    pub fn faces(&self) -> impl Iterator<Item = i64> {
        self.visits.iter().map(|visit| visit.face)
    }

    /// The total of the kept dice, each of which adds the worth of its face.
    pub fn total(&self, worths: &[ChanceTable], budget: &mut WorkBudget) -> Result<ChanceTable, ErrorKind> {
        let kept = &self.kept;
        let least = worths.iter().map(ChanceTable::least).min().unwrap_or(0);
        let greatest = worths.iter().map(ChanceTable::greatest).max().unwrap_or(0);
        let mut total = ChanceTable::default();
        total.cover(multiple(least, kept.len())?, multiple(greatest, kept.len())?, budget)?;
        // Every pair of states meets at every face, with sums that average a sixth of the final width.
        let meetings = self.visits.len().saturating_sub(2).saturating_mul(kept.end * (kept.end - 1) / 2);
        let price = WorkBudget::ITEM / 2 + total.len() / 6 * kept.len() / kept.end;
        budget.foresee(meetings.saturating_mul(price))?;

        let mut states = vec![State { number: 0, placed: 0, sum: ChanceTable::certain(0) }];
        for (visit, worth) in self.visits.iter().zip(worths) {
            // The states themselves can take far more room than their sums do.
            let _states = budget.memory.lease::<State>(4 * states.len())?;
            states = self.place(states, visit, worth, &mut total, budget)?;
        }
        Ok(total.tidied())
    }

    /// The states after one visit. Those that finish are added to `total`.
    ///
    /// States are in falling order of their numbers. Each leads only to itself and to higher ones, which have had
    /// their turn by then, so its own sum can be used again.
    fn place(
        &self,
        states: Vec<State>,
        visit: &Visit,
        worth: &ChanceTable,
        total: &mut ChanceTable,
        budget: &mut WorkBudget,
    ) -> Result<Vec<State>, ErrorKind> {
        let multiples = Multiples::of(worth, self.kept.len().min(visit.count), budget)?;
        let mut binomials = (visit.later > 0.0).then(|| Binomials::new(visit.chance, visit.later));
        let mut next = Vec::with_capacity(states.len());
        for State { number, placed, sum } in states {
            let sum = sum.tidied();
            let unplaced = visit.count - number / visit.stride % (visit.count + 1);
            budget.spend(1, WorkBudget::ITEM + unplaced * 2 * WorkBudget::ENTRY)?;
            let to_finish = self.kept.end - placed;
            // The fewest dice that can show the face, and the chances from there. At a kind's last face, all do.
            let (fewest, chances) = match &mut binomials {
                Some(binomials) => (0, binomials.of(unplaced)),
                None => (unplaced, &[1.0][..]),
            };
            let (going_on, finishing) = chances.split_at(chances.len().min(to_finish.saturating_sub(fewest)));
            let kept_of = |showing: usize| (placed + showing).saturating_sub(placed.max(self.kept.start));

            if !finishing.is_empty() {
                multiples.add(total, &sum, kept_of(to_finish), finishing.iter().sum(), budget)?;
            }
            budget.spend(going_on.len(), WorkBudget::ITEM / 2)?;
            let mut none_show = None;
            for (showing, &chance) in (fewest..).zip(going_on) {
                if showing == 0 {
                    none_show = Some(chance);
                } else {
                    let target = sum_of(&mut next, number + showing * visit.stride, placed + showing);
                    multiples.add(target, &sum, kept_of(showing), chance, budget)?;
                }
            }
            if let Some(chance) = none_show {
                let mut sum = sum.scaled(chance);
                // If they are of one kind, all its dice could show this face. Making room now saves growing by steps.
                if placed + unplaced == visit.count {
                    let count = placed.saturating_sub(self.kept.start);
                    sum.cover(multiple(worth.least(), count)?, multiple(worth.greatest(), count)?, budget)?;
                }
                next.push(State { number, placed, sum });
            }
        }
        Ok(next)
    }
}

/// The sum of the state with this number, which is added to `states` if it is new.
fn sum_of(states: &mut Vec<State>, number: usize, placed: usize) -> &mut ChanceTable {
    let found = states.binary_search_by_key(&Reverse(number), |state| Reverse(state.number));
    let at = found.unwrap_or_else(|at| {
        states.insert(at, State { number, placed, sum: ChanceTable::default() });
        at
    });
    &mut states[at].sum
}

fn multiple(worth: i64, count: usize) -> Result<i64, ErrorKind> {
    i64::try_from(count).ok().and_then(|count| worth.checked_mul(count)).ok_or(TOO_LARGE)
}

impl Multiples {
    /// For up to `most` dice.
    fn of(worth: &ChanceTable, most: usize, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        if worth.len() == 1 {
            return Ok(Self::Certain(worth.least()));
        }
        let mut tables = vec![ChanceTable::certain(0)];
        while let Some(last) = tables.last().filter(|_| tables.len() <= most) {
            tables.push(last.plus(worth, budget)?);
        }
        Ok(Self::Uncertain(tables))
    }

    /// Mixes `sum` and `count` more dice into `target`, with this chance.
    fn add(
        &self,
        target: &mut ChanceTable,
        sum: &ChanceTable,
        count: usize,
        chance: f64,
        budget: &mut WorkBudget,
    ) -> Result<(), ErrorKind> {
        match self {
            Self::Certain(worth) => target.add_shifted(sum, multiple(*worth, count)?, chance, budget),
            Self::Uncertain(tables) => {
                target.add_sum(sum, tables.get(count).ok_or(TOO_LARGE)?, chance, budget)
            }
        }
    }
}

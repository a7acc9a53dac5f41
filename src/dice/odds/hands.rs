//! How many dice of each kind a pool ends with, once its explosions are over.
//!
//! Given how many dice explode, a pool is four kinds of independent dice: first dice that stop, first dice that
//! could explode, extra dice that could explode, and extra dice that stop.

use super::binomial::binomial;
use super::budget::WorkBudget;
use super::calculator::OddsCalculator;
use super::real;
use super::table::{FAINT, faintest};
use crate::dice::ErrorKind;

/// The number of dice of each kind, and its chance.
type Hand = ([usize; 4], f64);

/// Every hand that `count` dice can make with at most `cap` extra ones. `chances` are those of the four kinds.
pub fn hands(
    count: usize,
    chances: [f64; 4],
    cap: Option<usize>,
    calculator: &mut OddsCalculator,
) -> Result<Vec<Hand>, ErrorKind> {
    let [first_stops, first_hits, again, stops] = chances;
    let mut hands = Vec::new();
    for (exploded, chance) in binomial(count, first_hits, first_stops).into_iter().enumerate() {
        let add = |hits, stops, chance| hands.push(([count - exploded, exploded, hits, stops], chance));
        match cap {
            _ if chance <= 0.0 => {}
            Some(cap) => capped(exploded, chance, (again, stops), cap, &mut calculator.budget, add)?,
            None if stops <= 0.0 => return Err(ErrorKind::Endless),
            None => uncapped(exploded, chance, again, calculator, add)?,
        }
    }
    Ok(hands)
}

/// With no cap, extra dice are drawn until each of the `chains` has stopped. The number of them that explode has a
/// negative binomial distribution.
fn uncapped(
    chains: usize,
    chance: f64,
    again: f64,
    calculator: &mut OddsCalculator,
    mut add: impl FnMut(usize, usize, f64),
) -> Result<(), ErrorKind> {
    calculator.was_cut |= again > 0.0;
    let mut logarithm = real(chains) * (1.0 - again).ln();
    for hits in 0.. {
        calculator.budget.spend(4, WorkBudget::ITEM)?;
        let joint = faintest(chance * logarithm.exp().max(FAINT));
        add(hits, chains, joint);
        let ratio = again * real(chains + hits) / real(hits + 1);
        if ratio < 1.0 && joint * ratio / (1.0 - ratio) < calculator.cut {
            break;
        }
        logarithm += ratio.ln();
    }
    Ok(())
}

/// Extra dice are drawn one at a time, until every explosion has had its die or the cap is met.
fn capped(
    chains: usize,
    chance: f64,
    (again, stops): (f64, f64),
    cap: usize,
    budget: &mut WorkBudget,
    mut add: impl FnMut(usize, usize, f64),
) -> Result<(), ErrorKind> {
    // The chance of each number of hits among the dice drawn so far, with more to draw.
    let mut open = vec![chance];
    for drawn in 0..=cap {
        budget.spend(open.len(), 4 * WorkBudget::ITEM)?;
        let mut next = vec![0.0; open.len() + 1];
        for (hits, chance) in open.into_iter().map(faintest).enumerate().filter(|(_, chance)| *chance > 0.0) {
            if drawn == cap.min(chains + hits) {
                add(hits, drawn - hits, chance);
            } else {
                next[hits] += chance * stops;
                next[hits + 1] += chance * again;
            }
        }
        if next.iter().all(|chance| *chance <= 0.0) {
            break;
        }
        open = next;
    }
    Ok(())
}

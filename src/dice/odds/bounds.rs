//! The least and greatest value of an expression, by interval arithmetic wherever that is exact.

use super::CUT;
use super::calculator::OddsCalculator;
use crate::dice::ratio::Ratio;
use crate::dice::tree::{Expr, Operator, dice_count};
use crate::limits::dice::ODDS_MEMORY;

/// The work allowed for the parts that need their whole distribution: about a millisecond.
const WORK: usize = 3_000_000;
/// The same while a roll is being read.
const QUICK_WORK: usize = 100_000;

type Bounds = (Ratio, Ratio);

/// `None` with unknown names or endless explosions, if a roll can fail, or if the work allowed isn't enough.
pub fn bounds(expr: &Expr) -> Option<Bounds> {
    within(expr, &mut OddsCalculator::new(WORK, ODDS_MEMORY, CUT))
}

/// As [`bounds`] with far less work allowed, and the work that was used.
pub fn quick_bounds(expr: &Expr) -> (Option<Bounds>, usize) {
    let mut calculator = OddsCalculator::new(QUICK_WORK, ODDS_MEMORY, CUT);
    (within(expr, &mut calculator), QUICK_WORK - calculator.budget.left())
}

fn within(expr: &Expr, calculator: &mut OddsCalculator) -> Option<Bounds> {
    match expr {
        Expr::Bracket(inner) | Expr::Tagged(inner, _) => within(inner, calculator),
        Expr::Negative(inner) => {
            corners((Ratio::ZERO, Ratio::ZERO), Operator::Subtract, within(inner, calculator)?)
        }
        Expr::Chain(terms) if terms.iter().all(|(operator, _)| operator.is_monotonic()) => {
            let mut so_far = (Ratio::ZERO, Ratio::ZERO);
            for (operator, term) in terms {
                let right = within(term, calculator)?;
                let divides = matches!(operator, Operator::Divide | Operator::DivideDown);
                if divides && (right.0..=right.1).contains(&Ratio::ZERO) {
                    return by_distribution(expr, calculator);
                }
                so_far = corners(so_far, *operator, right)?;
            }
            Some(so_far)
        }
        Expr::Call(function, arguments) if function.is_monotonic() => {
            arguments.iter().try_fold(None, |so_far: Option<Bounds>, argument| {
                let ((low, high), (least, greatest)) = (so_far.unzip(), within(argument, calculator)?);
                Some(Some((function.apply(low, least).ok()?, function.apply(high, greatest).ok()?)))
            })?
        }
        Expr::Pool(pool) if !pool.has_modifiers() && pool.faces().is_some() && pool.size().is_some() => {
            let (count, faces) = (i64::try_from(pool.size()?).ok()?, pool.faces()?);
            dice_count(count).ok().map(|_| ((count * faces.lowest).into(), (count * faces.highest()).into()))
        }
        _ => by_distribution(expr, calculator),
    }
}

fn corners(left: Bounds, operator: Operator, right: Bounds) -> Option<Bounds> {
    let corners = [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)];
    let values = corners.map(|(left, right)| operator.apply(left, right).ok());
    Some((values.into_iter().min()??, values.into_iter().max()??))
}

fn by_distribution(expr: &Expr, calculator: &mut OddsCalculator) -> Option<Bounds> {
    calculator.distribution(expr).ok()?.ends().filter(|_| !calculator.was_cut)
}

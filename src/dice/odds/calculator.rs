//! Works out the distribution of any expression, term by term.

use super::budget::WorkBudget;
use super::distribution::Distribution;
use super::pool::PoolOdds;
use super::table::ChanceTable;
use crate::dice::error::unknown_name;
use crate::dice::modifier::Faces;
use crate::dice::ratio::Ratio;
use crate::dice::roll::Roller;
use crate::dice::tree::{Expr, Members, Operator, Pool, Sides, dice_count};
use crate::dice::{ErrorKind, NoNames};

/// Works out distributions on one budget.
pub struct OddsCalculator {
    pub budget: WorkBudget,
    /// A chain of explosions is followed until less than this chance is left.
    pub cut: f64,
    /// Whether any chain was cut.
    pub was_cut: bool,
}

impl OddsCalculator {
    pub fn new(work: usize, memory: usize, cut: f64) -> Self {
        Self { budget: WorkBudget::new(work, memory), cut, was_cut: false }
    }

    /// The distribution of `expr` rounded down.
    pub fn whole(&mut self, expr: &Expr) -> Result<Distribution, ErrorKind> {
        let distribution = self.distribution(expr)?;
        if distribution.is_whole() {
            Ok(distribution)
        } else {
            distribution.map(|value| Ok(value.floor().into()), &mut self.budget)
        }
    }

    pub fn distribution(&mut self, expr: &Expr) -> Result<Distribution, ErrorKind> {
        match expr {
            Expr::Number(number) | Expr::Name(_, Some(number)) => Ok(Distribution::certain((*number).into())),
            Expr::Decimal(number, _) => Ok(Distribution::certain(*number)),
            Expr::Name(name, None) => Err(unknown_name(name, &NoNames)),
            Expr::Choice(_) | Expr::Query(_) | Expr::Deferred(_) | Expr::Game(_) => {
                let settled = Roller::without_dice(&NoNames).settle(expr);
                self.distribution(&settled.map_err(|error| error.kind().clone())?)
            }
            Expr::Negative(inner) => self.distribution(inner)?.map(Ratio::negated, &mut self.budget),
            Expr::Bracket(inner) | Expr::Tagged(inner, _) => self.distribution(inner),
            Expr::Chain(terms) => self.chain(terms.iter().map(|(operator, term)| (*operator, term))),
            Expr::Call(function, arguments) => {
                let mut so_far: Option<Distribution> = None;
                for argument in arguments {
                    let (next, budget) = (self.distribution(argument)?, &mut self.budget);
                    so_far = Some(match so_far {
                        None => next.map(|value| function.apply(None, value), budget)?,
                        Some(so_far) => {
                            so_far.pairs(&next, |one, next| function.apply(Some(one), next), budget)?
                        }
                    });
                }
                so_far.ok_or(ErrorKind::MissingValue)
            }
            Expr::Pool(pool) => match &pool.members {
                Members::Dice { count, sides } => self.dice(pool, count, sides),
                Members::Group(members) if pool.has_modifiers() => self.group(pool, members),
                Members::Group(members) => self.chain(members.iter().map(|member| (Operator::Add, member))),
            },
        }
    }

    fn chain<'a>(
        &mut self,
        mut terms: impl Iterator<Item = (Operator, &'a Expr)>,
    ) -> Result<Distribution, ErrorKind> {
        let first = self.distribution(terms.next().ok_or(ErrorKind::MissingValue)?.1)?;
        terms.try_fold(first, |left, (operator, term)| {
            left.apply(operator, &self.distribution(term)?, &mut self.budget)
        })
    }

    /// A mixture over every count and size that the dice may have.
    fn dice(&mut self, pool: &Pool, count: &Expr, sides: &Sides) -> Result<Distribution, ErrorKind> {
        let counts = self.whole(count)?;
        let dice = match sides {
            Sides::Fudge => vec![(Faces::FUDGE, 1.0)],
            Sides::Coin => vec![(Faces::COIN, 1.0)],
            Sides::Numbered(sides) => self
                .whole(sides)?
                .rows
                .into_iter()
                .map(|(sides, chance)| Ok((Faces::numbered(sides.floor())?, chance)))
                .collect::<Result<_, ErrorKind>>()?,
        };
        let _dice = self.budget.memory.lease::<(Faces, f64)>(dice.capacity())?;
        let mut mixture = ChanceTable::default();
        for (faces, size_chance) in dice {
            faces.check(pool)?;
            // The largest count comes first, as the likeliest to be refused.
            for (count, chance) in counts.rows.iter().rev() {
                let total = PoolOdds::of_dice(pool, faces, self)?.dice(dice_count(count.floor())?)?;
                mixture.add(&total, size_chance * chance, &mut self.budget)?;
            }
        }
        Distribution::of(&mixture, 1, &mut self.budget)
    }

    /// Fractions are counted in parts of their common denominator, so that they fit tables.
    fn group(&mut self, pool: &Pool, members: &[Expr]) -> Result<Distribution, ErrorKind> {
        let members: Vec<_> =
            members.iter().map(|member| self.distribution(member)).collect::<Result<_, _>>()?;
        let mut parts = Ratio::from(1);
        for (value, _) in
            members.iter().flat_map(|member| &member.rows).filter(|(value, _)| !value.is_whole())
        {
            parts = parts.times(value.times(parts)?.parts().1.into())?;
        }
        let budget = &mut self.budget;
        let tables =
            members.iter().map(|member| member.map(|value| value.times(parts), budget)?.table(budget));
        let tables = tables.collect::<Result<_, _>>()?;
        let total = PoolOdds::of_group(pool, parts.floor(), self).group(tables)?;
        Distribution::of(&total, if pool.counts.is_empty() { parts.floor() } else { 1 }, &mut self.budget)
    }
}

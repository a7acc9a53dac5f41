//! The distribution of any expression, whose values may be fractions or lie far apart.

use super::budget::WorkBudget;
use super::memory::Lease;
use super::pool::Model;
use super::table::{ChanceTable, faintest, sum};
use crate::dice::error::unknown_name;
use crate::dice::modifier::Faces;
use crate::dice::ratio::Ratio;
use crate::dice::roll::Roller;
use crate::dice::tree::{Expr, Members, Operator, Pool, Sides, dice_count};
use crate::dice::{ErrorKind, NoNames};

/// Every possible value in rising order, with its chance.
#[derive(Clone, Debug)]
pub struct Distribution(pub Vec<(Ratio, f64)>, #[expect(dead_code, reason = "it is only held")] Lease);

/// Works out distributions on one budget.
pub struct OddsCalculator {
    pub budget: WorkBudget,
    /// A chain of explosions is followed until less than this chance is left.
    pub cut: f64,
    /// Whether any chain was cut.
    pub was_cut: bool,
}

impl Distribution {
    fn certain(value: Ratio) -> Self {
        Self(vec![(value, 1.0)], Lease::default())
    }

    /// Takes `count` rows as they come.
    fn collect(
        count: usize,
        rows: impl Iterator<Item = Result<(Ratio, f64), ErrorKind>>,
        budget: &WorkBudget,
    ) -> Result<Self, ErrorKind> {
        let lease = budget.memory.lease::<(Ratio, f64)>(count)?;
        let mut all = Vec::with_capacity(count);
        for row in rows {
            all.push(row?);
        }
        Ok(Self(all, lease))
    }

    /// Puts its rows in order, and adds up those of one value.
    fn merged(mut self, budget: &WorkBudget) -> Result<Self, ErrorKind> {
        let sorting = budget.memory.lease::<(Ratio, f64)>(self.0.len() / 2)?;
        self.0.sort_by_key(|(value, _)| *value);
        drop(sorting);
        let values = self.0.chunk_by(|one, other| one.0 == other.0);
        let merge =
            |same: &[(Ratio, f64)]| Some((same.first()?.0, faintest(sum(same.iter().map(|row| row.1)))));
        Self::collect(values.clone().count(), values.filter_map(merge).map(Ok), budget)
    }

    /// A table of whole numbers, read as so many `parts` of one.
    fn of(table: &ChanceTable, parts: i64, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        budget.spend(table.len(), if parts == 1 { 4 * WorkBudget::ENTRY } else { WorkBudget::ITEM })?;
        let value =
            |total: i64| if parts == 1 { Ok(total.into()) } else { Ratio::new(total.into(), parts.into()) };
        let rows = table.rows().map(|(total, chance)| Ok((value(total)?, faintest(chance))));
        Self::collect(table.rows().count(), rows, budget)
    }

    /// The table of its values, which are whole.
    fn table(&self, budget: &mut WorkBudget) -> Result<ChanceTable, ErrorKind> {
        ChanceTable::gather(self.0.iter().map(|(value, chance)| (value.floor(), *chance)), budget)
    }

    pub fn ends(&self) -> Option<(Ratio, Ratio)> {
        Some((self.0.first()?.0, self.0.last()?.0))
    }

    fn is_whole(&self) -> bool {
        self.0.iter().all(|(value, _)| value.is_whole())
    }

    /// Whether its values are whole, and close enough together for a table to be the cheaper form.
    fn suits_a_table(&self) -> bool {
        let span = self.ends().map_or(0, |(least, greatest)| greatest.floor().abs_diff(least.floor()));
        self.is_whole() && span < 32 * self.0.len() as u64
    }

    fn map(
        &self,
        change: impl Fn(Ratio) -> Result<Ratio, ErrorKind>,
        budget: &mut WorkBudget,
    ) -> Result<Self, ErrorKind> {
        budget.spend(self.0.len(), WorkBudget::ITEM / 2)?;
        let rows = self.0.iter().map(|(value, chance)| Ok((change(*value)?, *chance)));
        Self::collect(self.0.len(), rows, budget)?.merged(budget)
    }

    /// `combine` applied to every pair of values.
    fn pairs(
        &self,
        other: &Self,
        combine: impl Fn(Ratio, Ratio) -> Result<Ratio, ErrorKind>,
        budget: &mut WorkBudget,
    ) -> Result<Self, ErrorKind> {
        let count = self.0.len().saturating_mul(other.0.len());
        budget.spend(count, 2 * WorkBudget::ITEM)?;
        let pairs = self.0.iter().flat_map(|left| other.0.iter().map(move |right| (left, right)));
        let rows = pairs.map(|(left, right)| Ok((combine(left.0, right.0)?, left.1 * right.1)));
        Self::collect(count, rows, budget)?.merged(budget)
    }

    fn apply(&self, operator: Operator, right: &Self, budget: &mut WorkBudget) -> Result<Self, ErrorKind> {
        match operator {
            Operator::Add | Operator::Subtract if self.suits_a_table() && right.suits_a_table() => {
                let mut right = right.table(budget)?;
                if operator == Operator::Subtract {
                    right = right.map(|total| -total, budget)?;
                }
                Self::of(&self.table(budget)?.plus(&right, budget)?, 1, budget)
            }
            _ => self.pairs(right, |left, right| operator.apply(left, right), budget),
        }
    }
}

impl OddsCalculator {
    pub fn new(work: usize, memory: usize, cut: f64) -> Self {
        Self { budget: WorkBudget::new(work, memory), cut, was_cut: false }
    }

    /// The distribution of `expr` rounded down.
    pub fn whole(&mut self, expr: &Expr) -> Result<Distribution, ErrorKind> {
        let spread = self.spread(expr)?;
        if spread.is_whole() {
            Ok(spread)
        } else {
            spread.map(|value| Ok(value.floor().into()), &mut self.budget)
        }
    }

    pub fn spread(&mut self, expr: &Expr) -> Result<Distribution, ErrorKind> {
        match expr {
            Expr::Number(number) | Expr::Name(_, Some(number)) => Ok(Distribution::certain((*number).into())),
            Expr::Decimal(number, _) => Ok(Distribution::certain(*number)),
            Expr::Name(name, None) => Err(unknown_name(name, &NoNames)),
            Expr::Choice(_) | Expr::Query(_) | Expr::Deferred(_) | Expr::Game(_) => {
                let settled = Roller::without_dice(&NoNames).settle(expr);
                self.spread(&settled.map_err(|error| error.kind().clone())?)
            }
            Expr::Negative(inner) => self.spread(inner)?.map(Ratio::negated, &mut self.budget),
            Expr::Bracket(inner) | Expr::Tagged(inner, _) => self.spread(inner),
            Expr::Chain(terms) => self.chain(terms.iter().map(|(operator, term)| (*operator, term))),
            Expr::Call(function, arguments) => {
                let mut so_far: Option<Distribution> = None;
                for argument in arguments {
                    let (next, budget) = (self.spread(argument)?, &mut self.budget);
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
        let first = self.spread(terms.next().ok_or(ErrorKind::MissingValue)?.1)?;
        terms.try_fold(first, |left, (operator, term)| {
            left.apply(operator, &self.spread(term)?, &mut self.budget)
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
                .0
                .into_iter()
                .map(|(sides, chance)| Ok((Faces::numbered(sides.floor())?, chance)))
                .collect::<Result<_, ErrorKind>>()?,
        };
        let _dice = self.budget.memory.lease::<(Faces, f64)>(dice.capacity())?;
        let mut mixture = ChanceTable::default();
        for (faces, size_chance) in dice {
            faces.check(pool)?;
            // The largest count comes first, as the likeliest to be refused.
            for (count, chance) in counts.0.iter().rev() {
                let total = Model::of_dice(pool, faces, self)?.dice(dice_count(count.floor())?)?;
                mixture.add(&total, size_chance * chance, &mut self.budget)?;
            }
        }
        Distribution::of(&mixture, 1, &mut self.budget)
    }

    /// Fractions are counted in parts of their common denominator, so that they fit tables.
    fn group(&mut self, pool: &Pool, members: &[Expr]) -> Result<Distribution, ErrorKind> {
        let members: Vec<_> = members.iter().map(|member| self.spread(member)).collect::<Result<_, _>>()?;
        let mut parts = Ratio::from(1);
        for (value, _) in members.iter().flat_map(|member| &member.0).filter(|(value, _)| !value.is_whole()) {
            parts = parts.times(value.times(parts)?.parts().1.into())?;
        }
        let budget = &mut self.budget;
        let tables =
            members.iter().map(|member| member.map(|value| value.times(parts), budget)?.table(budget));
        let tables = tables.collect::<Result<_, _>>()?;
        let total = Model::of_group(pool, parts.floor(), self).group(tables)?;
        Distribution::of(&total, if pool.counts.is_empty() { parts.floor() } else { 1 }, &mut self.budget)
    }
}

//! Settling a formula: making its choices, answering its questions and working out all that isn't dice. What is left
//! is a tree that a member could have typed.

use std::fmt::Write;

use super::error::{quote, unknown_name};
use super::logic::{Asks, Choice, Deferred, Query};
use super::ratio::Ratio;
use super::roll::Roller;
use super::tree::{Expr, Members, Operator, Pool, Sides, dice_count};
use super::{Error, ErrorKind, Formula, FormulaFault, describe, parse};
use crate::limits;

/// The work of copying one term, of opening a look-up, and of reading one byte of notation.
const COPYING: usize = 6;
const OPENING: usize = 40;
const READING: usize = 4;

/// What is done with the formula that a name or a look-up stands for.
type Task<'a, T> = fn(&mut Roller<'a>, &Expr) -> Result<T, Error>;

impl<'a> Roller<'a> {
    /// The value of a part that only a formula has.
    #[inline(never)]
    pub(super) fn answer(&mut self, expr: &Expr) -> Result<Ratio, Error> {
        let Expr::Query(query) = expr else {
            return match expr {
                Expr::Choice(choice) => self.chosen(choice).and_then(|value| self.value(value)),
                _ => self.settle(expr).and_then(|settled| self.value(&settled)),
            };
        };
        let (name, names) = (&*query.name, self.names);
        match &query.asks {
            Asks::Has => Ok(names.has(name).ok_or_else(|| FormulaFault::UnknownThing(quote(name)))?.into()),
            Asks::LookUp(key) => self.inside_look_up(name, key, Self::value),
            Asks::Dice(question) => {
                let dice = names.kept(name).ok_or_else(|| FormulaFault::UnknownStep(quote(name)))?;
                self.spend(dice.len())?;
                Ok(question.with(|against| self.value(against))?.answer(dice).into())
            }
        }
    }

    fn chosen<'e>(&mut self, choice: &'e Choice) -> Result<&'e Expr, Error> {
        let key = choice.key.as_ref().map(|key| self.value(key)).transpose()?;
        for (when, value) in &choice.rows {
            let when = self.value(when)?;
            if key.map_or(when.holds(), |key| key <= when) {
                return Ok(value);
            }
        }
        Ok(&choice.otherwise)
    }

    #[inline(never)]
    pub(super) fn inside_name<T>(&mut self, name: &str, task: Task<'a, T>) -> Result<T, Error> {
        let formula = self.names.formula(name).ok_or_else(|| unknown_name(name, self.names))?;
        self.inside(name, &formula, task)
    }

    fn inside_look_up<T>(&mut self, name: &str, key: &Expr, task: Task<'a, T>) -> Result<T, Error> {
        let key = self.total(key)?;
        let formula =
            self.names.look_up(name, key).ok_or_else(|| FormulaFault::UnknownLookUp(quote(name)))?;
        self.inside(name, &formula, task)
    }

    /// Does `task` with the formula that `name` stands for, among the names that it was written for.
    fn inside<T>(&mut self, name: &str, formula: &Formula, task: Task<'a, T>) -> Result<T, Error> {
        if self.depth >= limits::dice::LOOK_UPS {
            return Err(FormulaFault::Circular(quote(name)).into());
        }
        self.spend(OPENING)?;
        let names = self.names;
        (self.names, self.depth) = (names.underneath().unwrap_or(names), self.depth + 1);
        let result = task(self, formula.expr());
        (self.names, self.depth) = (names, self.depth - 1);
        result
    }

    /// `expr` with nothing left to look up. Call it on a roller that has no dice.
    pub fn settle(&mut self, expr: &Expr) -> Result<Expr, Error> {
        self.spend(COPYING)?;
        Ok(match expr {
            Expr::Number(_) | Expr::Decimal(..) => expr.clone(),
            Expr::Name(name, known) => match known.or_else(|| self.names.value(name)) {
                Some(value) => Expr::Number(value),
                None => enclosed(self.inside_name(name, Self::settle)?),
            },
            Expr::Query(query) => match &**query {
                Query { name, asks: Asks::LookUp(key) } => {
                    enclosed(self.inside_look_up(name, key, Self::settle)?)
                }
                _ => number(self.value(expr)?),
            },
            Expr::Choice(choice) => {
                let value = self.chosen(choice)?;
                enclosed(self.settle(value)?)
            }
            Expr::Bracket(inner) => enclosed(self.settle(inner)?),
            Expr::Tagged(inner, tag) => match self.settle(inner)? {
                inner if is_number(&inner) => inner,
                inner => Expr::Tagged(inner.into(), tag.clone()),
            },
            Expr::Negative(inner) => match self.settle(inner)? {
                inner if is_number(&inner) => number(self.value(&inner)?.negated()?),
                inner => Expr::Negative(inner.into()),
            },
            Expr::Chain(terms) => self.settle_chain(terms)?,
            Expr::Call(function, arguments) => {
                let arguments = self.settle_each(arguments)?;
                let is_known = arguments.iter().all(is_number);
                let call = Expr::Call(*function, arguments);
                if is_known { number(self.value(&call)?) } else { call }
            }
            Expr::Pool(pool) => match self.settle_members(&pool.members)? {
                Members::Dice { count: Expr::Number(0), .. } => Expr::Number(0),
                members => {
                    let (steps, counts, highlights) =
                        (pool.steps.clone(), pool.counts.clone(), pool.highlights.clone());
                    let settled = Pool { members, steps, counts, highlights, extras: pool.extras };
                    // Faces that were written out were checked when they were parsed.
                    if let (None, Some(faces)) = (pool.faces(), settled.faces()) {
                        faces.check(&settled)?;
                    }
                    Expr::Pool(settled.into())
                }
            },
            Expr::Deferred(deferred) => self.settle_deferred(deferred)?,
            Expr::Game(call) => return Err(ErrorKind::GameInSum(call.roll.name.clone()).into()),
        })
    }

    fn settle_each(&mut self, exprs: &[Expr]) -> Result<Vec<Expr>, Error> {
        exprs.iter().map(|expr| self.settle(expr).map(unenclosed)).collect()
    }

    /// A sum loses its zeroes, and `+ -2` becomes `- 2`.
    fn settle_chain(&mut self, terms: &[(Operator, Expr)]) -> Result<Expr, Error> {
        let is_sum = terms.iter().all(|(operator, _)| operator.is_sign());
        let mut settled = Vec::with_capacity(terms.len());
        for (operator, term) in terms {
            let turned = if *operator == Operator::Add { Operator::Subtract } else { Operator::Add };
            let follows = is_sum && !settled.is_empty();
            settled.push(match self.settle(term)? {
                Expr::Number(0) if is_sum => continue,
                Expr::Number(number) if follows && (-limits::dice::TOTAL..0).contains(&number) => {
                    (turned, Expr::Number(-number))
                }
                Expr::Negative(inner) if follows => (turned, *inner),
                term if is_sum && !follows && *operator == Operator::Subtract => {
                    (Operator::Add, self.settle(&Expr::Negative(enclosed(term).into()))?)
                }
                term => (*operator, term),
            });
        }
        if settled.iter().all(|(_, term)| is_number(term)) {
            return self.value(&Expr::Chain(settled)).map(number);
        }
        Ok(match <[_; 1]>::try_from(settled) {
            Ok([(_, only)]) => only,
            Err(settled) => Expr::Chain(settled),
        })
    }

    fn settle_members(&mut self, members: &Members) -> Result<Members, Error> {
        let mut whole = |expr: &Expr| -> Result<Expr, Error> {
            Ok(match unenclosed(self.settle(expr)?) {
                expr if is_number(&expr) => Expr::Number(self.total(&expr)?),
                expr => expr.bracketed(),
            })
        };
        Ok(match members {
            Members::Dice { count, sides: Sides::Numbered(sides) } => {
                Members::Dice { count: whole(count)?, sides: Sides::Numbered(whole(sides)?) }
            }
            Members::Dice { count, sides } => Members::Dice { count: whole(count)?, sides: sides.clone() },
            Members::Group(members) => Members::Group(self.settle_each(members)?),
        })
    }

    fn settle_deferred(&mut self, deferred: &Deferred) -> Result<Expr, Error> {
        let members = self.settle_members(&deferred.members)?;
        if let Members::Dice { count: Expr::Number(count), .. } = members
            && dice_count(count)? == 0
        {
            return Ok(Expr::Number(0));
        }
        let mut written = describe::expression(&Expr::Pool(Pool::of(members).into()), None);
        for (text, number) in &deferred.gaps {
            _ = write!(written, "{text}{}", self.total(number)?);
        }
        written.push_str(&deferred.rest);
        self.spend(written.len() * READING)?;
        parse::formula(&written)
    }
}

fn is_number(expr: &Expr) -> bool {
    matches!(expr, Expr::Number(_) | Expr::Decimal(..))
}

fn number(value: Ratio) -> Expr {
    match value.parts() {
        (whole, 1) => Expr::Number(whole),
        (top, bottom) => Expr::Decimal(value, format!("({top}/{bottom})").into()),
    }
}

/// `expr`, fit to be an operand.
fn enclosed(expr: Expr) -> Expr {
    if matches!(expr, Expr::Chain(_)) { expr.bracketed() } else { expr }
}

/// `expr`, where it stands alone.
pub fn unenclosed(expr: Expr) -> Expr {
    if let Expr::Bracket(inner) = expr { *inner } else { expr }
}

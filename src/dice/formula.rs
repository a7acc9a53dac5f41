//! One expression with no label or repeat, as rules files write them.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::logic::Asks;
use super::record::Record;
use super::roll::Roller;
use super::settle::unenclosed;
use super::tree::{Expr, Members, Operator, Pool, Sides};
use super::{Dice, Error, Names, describe, odds, parse};

/// An expression such as `2d10+39`, `(STR-10)//2` or `if Agility >= 40 then 1d4 else 0`. Its names are looked up each
/// time it is rolled.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(Arc<Parsed>);

#[derive(Debug, PartialEq)]
struct Parsed {
    source: String,
    expr: Expr,
    plain: Option<Plain>,
    /// Whether it has a choice, a question or a modifier that waits for a value.
    is_unsettled: bool,
    has_dice: bool,
}

/// A formula that is only dice of one size and a number, such as `2d6+3` or just `3`. It can be rolled without its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plain {
    pub count: u32,
    pub sides: u32,
    pub plus: i64,
}

impl Plain {
    fn of(expr: &Expr) -> Option<Self> {
        let number = |plus| Some(Self { count: 0, sides: 1, plus });
        let small = |number: i64| u32::try_from(number).ok().filter(|number| (1..=1_000).contains(number));
        match expr {
            Expr::Number(plus) => number(*plus),
            Expr::Negative(inner) => number(-Self::of(inner).filter(|inner| inner.count == 0)?.plus),
            Expr::Pool(pool) => match pool.members {
                Members::Dice { count: Expr::Number(count), sides: Sides::Numbered(Expr::Number(sides)) }
                    if **pool == Pool::of(pool.members.clone()) =>
                {
                    Some(Self { count: small(count)?, sides: small(sides)?, plus: 0 })
                }
                _ => None,
            },
            Expr::Chain(terms) => match &terms[..] {
                [
                    (Operator::Add, dice),
                    (sign @ (Operator::Add | Operator::Subtract), Expr::Number(plus)),
                ] => {
                    let plus = if *sign == Operator::Add { *plus } else { plus.checked_neg()? };
                    Self::of(dice).filter(|dice| dice.plus == 0).map(|dice| Self { plus, ..dice })
                }
                _ => None,
            },
            _ => None,
        }
    }
}

/// A formula once it is rolled.
#[derive(Clone, Debug)]
pub struct Rolled {
    /// What was rolled. If the formula needed settling, this is the settled copy.
    formula: Formula,
    record: Record,
    total: i64,
    drawn: usize,
}

impl Formula {
    /// `count` dice of `sides` sides, and `plus`. Numbers past the limits are refused when it is rolled.
    pub fn dice(count: u32, sides: u32, plus: i64) -> Self {
        let sides = Sides::Numbered(Expr::Number(sides.into()));
        let mut expr =
            Expr::Pool(Pool::of(Members::Dice { count: Expr::Number(count.into()), sides }).into());
        if plus != 0 {
            let operator = if plus < 0 { Operator::Subtract } else { Operator::Add };
            expr = Expr::of_two(expr, operator, Expr::Number(plus.saturating_abs()));
        }
        Self::new(describe::expression(&expr, None), expr)
    }

    pub fn number(number: i64) -> Self {
        Self::new(number.to_string(), Expr::Number(number))
    }

    fn new(source: String, expr: Expr) -> Self {
        let mut is_unsettled = false;
        expr.walk(&mut |part| {
            is_unsettled |= matches!(part, Expr::Choice(_) | Expr::Query(_) | Expr::Deferred(_));
        });
        Self(Arc::new(Parsed {
            source,
            plain: Plain::of(&expr),
            is_unsettled,
            has_dice: expr.has_dice(),
            expr,
        }))
    }

    pub(super) fn expr(&self) -> &Expr {
        &self.0.expr
    }

    pub fn as_plain(&self) -> Option<Plain> {
        self.0.plain
    }

    /// The number that it is, if it is nothing more.
    pub fn as_number(&self) -> Option<i64> {
        self.0.plain.filter(|plain| plain.count == 0).map(|plain| plain.plus)
    }

    pub fn roll(&self, dice: &mut dyn Dice, names: &dyn Names) -> Result<Rolled, Error> {
        let mut needs_settling = self.0.is_unsettled;
        self.0.expr.walk(&mut |expr| {
            needs_settling |= matches!(expr, Expr::Name(name, _) if names.formula(name).is_some());
        });
        let formula = if needs_settling { self.settled(names)? } else { self.clone() };
        Rolled::of(formula, &mut Roller::new(dice, names))
    }

    /// Its total, where no dice may be rolled.
    pub fn work_out(&self, names: &dyn Names) -> Result<i64, Error> {
        Roller::without_dice(names).total(&self.0.expr)
    }

    /// Whether it holds as a condition, in which no dice may be rolled.
    pub fn holds(&self, names: &dyn Names) -> Result<bool, Error> {
        Ok(Roller::without_dice(names).value(&self.0.expr)?.holds())
    }

    /// What is left to roll once its choices are made and its names looked up, such as `1d8+1d4`.
    pub fn settled(&self, names: &dyn Names) -> Result<Self, Error> {
        let expr = unenclosed(Roller::without_dice(names).settle(&self.0.expr)?);
        Ok(Self::new(describe::expression(&expr, None), expr))
    }

    /// A formula with no text, for a tree that is rolled and never displayed.
    pub(super) fn unwritten(expr: Expr) -> Self {
        Self::new(String::new(), expr)
    }

    /// The names that it uses as values, in the order written.
    pub fn names(&self) -> Vec<&str> {
        self.gather(|expr| if let Expr::Name(name, _) = expr { Some(name) } else { None })
    }

    /// The names in its `has(…)`.
    pub fn things(&self) -> Vec<&str> {
        self.queried(|asks| matches!(asks, Asks::Has))
    }

    /// The look-ups that it needs from its names.
    pub fn look_ups(&self) -> Vec<&str> {
        self.queried(|asks| matches!(asks, Asks::LookUp(_)))
    }

    /// The steps whose dice it asks about.
    pub fn asked(&self) -> Vec<&str> {
        self.queried(|asks| matches!(asks, Asks::Dice(_)))
    }

    fn queried(&self, wanted: fn(&Asks) -> bool) -> Vec<&str> {
        self.gather(|expr| match expr {
            Expr::Query(query) if wanted(&query.asks) => Some(&query.name),
            _ => None,
        })
    }

    fn gather<'a>(&'a self, name: impl Fn(&'a Expr) -> Option<&'a str>) -> Vec<&'a str> {
        let mut names = Vec::new();
        self.0.expr.walk(&mut |expr| names.extend(name(expr)));
        names
    }

    /// The number of its terms.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.0.expr.walk(&mut |_| size += 1);
        size
    }

    /// Whether dice are written in it. A name or a look-up may stand for more.
    pub fn has_dice(&self) -> bool {
        self.0.has_dice
    }

    /// The least and greatest total. `None` if it has names or endless explosions, if rolling it can fail, or
    /// if it is too intricate to tell at once.
    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        let (least, greatest) = odds::bounds(&self.0.expr)?;
        Some(least.total().ok()?..=greatest.total().ok()?)
    }
}

impl Rolled {
    /// Rolls a formula that needs no settling.
    pub(super) fn of(formula: Formula, roller: &mut Roller) -> Result<Self, Error> {
        let before = roller.drawn;
        let total = roller.total(formula.expr())?;
        Ok(Self { formula, record: std::mem::take(&mut roller.record), total, drawn: roller.drawn - before })
    }

    pub(super) fn parts(&self) -> (&Expr, &Record) {
        (self.formula.expr(), &self.record)
    }
    pub fn total(&self) -> i64 {
        self.total
    }

    /// Dice drawn, rerolls and explosions included.
    pub fn drawn(&self) -> usize {
        self.drawn
    }

    /// The working, without Markdown or the total: `2d10 (6, 7) + 39`.
    pub fn plain(&self) -> String {
        describe::expression(&self.formula.0.expr, Some(&self.record))
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        Ok(Self::new(source.trim().into(), parse::formula(source)?))
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0.source)
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.source)
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a whole number, or dice in quotes such as \"2d10+3\"")]
        enum Written {
            Number(i64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => number.to_string().parse(),
            Written::Text(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}

//! One expression with no label, repeat or test, as rules files write them.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::roll::{Record, Roller};
use super::tree::{Expr, Members, Operator, Pool, Sides};
use super::{Dice, Error, Names, describe, odds, parse};

/// An expression such as `2d10+39` or `(STR-10)//2`. Its names are looked up each time it is rolled.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(Arc<Parsed>);

#[derive(Debug, PartialEq)]
struct Parsed {
    source: String,
    expr: Expr,
    plain: Option<Plain>,
}

/// Like dice and a number, which can be rolled without the tree: `2d6+3`, or just `3`.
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
                    let plus = if *sign == Operator::Add { *plus } else { -*plus };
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
        Self(Arc::new(Parsed { source, plain: Plain::of(&expr), expr }))
    }

    pub fn as_plain(&self) -> Option<Plain> {
        self.0.plain
    }

    /// The number that it is, if it is nothing more.
    pub fn as_number(&self) -> Option<i64> {
        self.0.plain.filter(|plain| plain.count == 0).map(|plain| plain.plus)
    }

    pub fn roll(&self, dice: &mut dyn Dice, names: &dyn Names) -> Result<Rolled, Error> {
        let mut roller = Roller::new(dice, names);
        let total = roller.total(&self.0.expr)?;
        Ok(Rolled { formula: self.clone(), record: roller.record, total, drawn: roller.drawn })
    }

    /// The names that it uses, in the order written.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.0.expr.walk(&mut |expr| {
            if let Expr::Name(name, _) = expr {
                names.push(&**name);
            }
        });
        names
    }

    pub fn has_dice(&self) -> bool {
        let mut found = false;
        self.0.expr.walk(&mut |expr| found |= matches!(expr, Expr::Pool(pool) if !pool.is_group()));
        found
    }

    /// The least and greatest total. `None` if it has names or endless explosions, if rolling it can fail, or
    /// if it is too intricate to tell at once.
    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        let (least, greatest) = odds::bounds(&self.0.expr)?;
        Some(least.total().ok()?..=greatest.total().ok()?)
    }
}

impl Rolled {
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

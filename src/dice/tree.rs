//! The parsed form of a roll, and what its arithmetic means.

use super::condition::Comparison;
use super::games::GameCall;
use super::logic::{Choice, Deferred, Query};
use super::modifier::{Counting, Extras, Faces, Highlight, PoolStep};
use super::ratio::Ratio;
use super::{ErrorKind, Limit};
use crate::limits;

/// One of the rolls between a throw's semicolons.
#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    pub times: usize,
    pub expr: Expr,
    pub test: Option<Box<Test>>,
    pub order: Order,
}

/// What a total is held against.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub comparison: Comparison,
    pub target: Expr,
}

/// The order in which dice are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    #[default]
    AsRolled,
    Ascending,
    Descending,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i64),
    /// A number with a decimal point, and how it was written.
    Decimal(Ratio, Box<str>),
    /// A name, with its value if that was known when it was parsed.
    Name(Box<str>, Option<i64>),
    Pool(Box<Pool>),
    Negative(Box<Expr>),
    Bracket(Box<Expr>),
    Tagged(Box<Expr>, Box<str>),
    /// Operands of one precedence, each applied in turn to a value that starts at zero, so the first operator is
    /// always `Add`. It is flat so that a long sum can't make a deep tree.
    Chain(Vec<(Operator, Expr)>),
    Call(Function, Vec<Expr>),
    Choice(Box<Choice>),
    Query(Box<Query>),
    Deferred(Box<Deferred>),
    /// Only ever the whole of a roll.
    Game(Box<GameCall>),
}

/// Dice or a group, with their modifiers.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    pub members: Members,
    /// Applied in the order written.
    pub steps: Vec<PoolStep>,
    /// Applied last. With any of these, the pool is worth its successes and not its sum.
    pub counts: Vec<Counting>,
    pub highlights: Vec<Highlight>,
    pub extras: Extras,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Members {
    Dice { count: Expr, sides: Sides },
    Group(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sides {
    Numbered(Expr),
    Fudge,
    /// Heads is 1, and tails 0.
    Coin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideDown,
    Remainder,
    Power,
    /// This and those below are worth 1 or 0, and only a formula has them.
    Compare(Comparison),
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Floor,
    Ceil,
    Round,
    Trunc,
    Abs,
    Min,
    Max,
    Not,
    Tens,
    Units,
    DoubleDigits,
}

impl Expr {
    pub fn of_two(left: Self, operator: Operator, right: Self) -> Self {
        Self::Chain(vec![(Operator::Add, left), (operator, right)])
    }

    pub fn bracketed(self) -> Self {
        Self::Bracket(self.into())
    }

    pub fn as_game(&self) -> Option<&GameCall> {
        if let Self::Game(call) = self { Some(call) } else { None }
    }

    /// What is under its tag, if it has one.
    pub fn untagged(&self) -> &Self {
        if let Self::Tagged(inner, _) = self { inner } else { self }
    }

    /// Whether it might come to a fraction.
    pub fn has_fractions(&self) -> bool {
        match self {
            Self::Number(_) | Self::Name(..) | Self::Game(_) => false,
            Self::Decimal(..) | Self::Choice(_) | Self::Query(_) | Self::Deferred(_) => true,
            Self::Negative(inner) | Self::Bracket(inner) | Self::Tagged(inner, _) => inner.has_fractions(),
            Self::Chain(terms) => {
                terms.iter().any(|(operator, term)| *operator == Operator::Divide || term.has_fractions())
            }
            Self::Call(function, arguments) => {
                !function.rounds() && arguments.iter().any(Self::has_fractions)
            }
            Self::Pool(pool) => match &pool.members {
                Members::Group(members) => pool.counts.is_empty() && members.iter().any(Self::has_fractions),
                Members::Dice { .. } => false,
            },
        }
    }

    /// Calls `visit` on this expression and every one inside it, in the order written.
    #[inline]
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        if !matches!(self, Self::Number(_)) {
            self.walk_inside(visit);
        }
    }

    fn walk_inside<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Number(_) | Self::Decimal(..) | Self::Name(..) | Self::Game(_) => {}
            Self::Negative(inner) | Self::Bracket(inner) | Self::Tagged(inner, _) => inner.walk(visit),
            Self::Chain(terms) => terms.iter().for_each(|(_, term)| term.walk(visit)),
            Self::Call(_, arguments) => arguments.iter().for_each(|argument| argument.walk(visit)),
            Self::Pool(pool) => pool.members.walk(visit),
            Self::Choice(_) | Self::Query(_) | Self::Deferred(_) => self.walk_logic(visit),
        }
    }

    /// Only formulas have these. Keeping them out of line makes the walk of a member's roll quicker.
    #[inline(never)]
    fn walk_logic<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Choice(choice) => choice.parts().for_each(|part| part.walk(visit)),
            Self::Query(query) => query.asks.argument().into_iter().for_each(|argument| argument.walk(visit)),
            Self::Deferred(deferred) => {
                deferred.members.walk(visit);
                deferred.gaps.iter().for_each(|(_, number)| number.walk(visit));
            }
            _ => {}
        }
    }

    /// Whether dice are written in it.
    pub fn has_dice(&self) -> bool {
        let mut found = false;
        self.walk(&mut |expr| {
            found |= match expr {
                Self::Pool(pool) => !pool.is_group(),
                Self::Deferred(deferred) => matches!(deferred.members, Members::Dice { .. }),
                _ => false,
            };
        });
        found
    }

    /// The first pool that is `wanted`, not looking inside other pools.
    pub fn find_pool(&mut self, wanted: &impl Fn(&Pool) -> bool) -> Option<&mut Pool> {
        match self {
            Self::Number(_)
            | Self::Decimal(..)
            | Self::Name(..)
            | Self::Game(_)
            | Self::Choice(_)
            | Self::Query(_)
            | Self::Deferred(_) => None,
            Self::Negative(inner) | Self::Bracket(inner) | Self::Tagged(inner, _) => inner.find_pool(wanted),
            Self::Chain(terms) => terms.iter_mut().find_map(|(_, term)| term.find_pool(wanted)),
            Self::Call(_, arguments) => arguments.iter_mut().find_map(|argument| argument.find_pool(wanted)),
            Self::Pool(pool) => wanted(pool).then_some(pool),
        }
    }
}

impl Members {
    #[inline]
    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Group(members) => members.iter().for_each(|member| member.walk(visit)),
            Self::Dice { count, sides } => {
                count.walk(visit);
                if let Sides::Numbered(sides) = sides {
                    sides.walk(visit);
                }
            }
        }
    }
}

impl Roll {
    /// Calls `visit` on every expression, the target's included.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.expr.walk(visit);
        if let Some(test) = &self.test {
            test.target.walk(visit);
        }
    }

    pub fn each_pool<'a>(&'a self, mut visit: impl FnMut(&'a Pool)) {
        self.walk(&mut |expr| {
            if let Expr::Pool(pool) = expr {
                visit(pool);
            }
        });
    }
}

impl Pool {
    pub fn of(members: Members) -> Self {
        Self {
            members,
            steps: Vec::new(),
            counts: Vec::new(),
            highlights: Vec::new(),
            extras: Extras::default(),
        }
    }

    /// How many members it starts with, unless that is computed.
    pub fn size(&self) -> Option<usize> {
        match &self.members {
            Members::Dice { count: Expr::Number(count), .. } => usize::try_from(*count).ok(),
            Members::Dice { .. } => None,
            Members::Group(members) => Some(members.len()),
        }
    }

    /// Its dice's faces, unless they are computed or it is a group.
    #[inline]
    pub fn faces(&self) -> Option<Faces> {
        match self.members {
            Members::Dice { sides: Sides::Fudge, .. } => Some(Faces::FUDGE),
            Members::Dice { sides: Sides::Coin, .. } => Some(Faces::COIN),
            Members::Dice { sides: Sides::Numbered(Expr::Number(sides)), .. } => Faces::up_to(sides),
            _ => None,
        }
    }

    /// Its faces, if no step can take a die beyond them.
    pub fn plain_faces(&self) -> Option<Faces> {
        self.faces().filter(|faces| !self.steps.iter().any(|step| step.leaves(*faces)))
    }

    /// Whether more than one member can be left after its choices by rank.
    pub fn keeps_several(&self) -> bool {
        self.steps.iter().fold(0..self.size().unwrap_or(usize::MAX), |ranks, step| step.narrow(ranks)).len()
            > 1
    }

    /// The reroll that the dice added by an explosion meet as they land.
    pub fn standing_reroll(&self) -> Option<PoolStep> {
        self.steps.iter().copied().find(|step| self.extras.rerolled && step.is_reroll())
    }

    pub fn is_group(&self) -> bool {
        matches!(self.members, Members::Group(_))
    }

    pub fn has_modifiers(&self) -> bool {
        !(self.steps.is_empty() && self.counts.is_empty() && self.highlights.is_empty())
    }

    /// The successes, less the failures, that a member showing `value` is worth.
    pub fn successes(&self, value: Ratio) -> i64 {
        self.counts.iter().filter(|count| count.when.holds(value)).map(|count| count.worth()).sum()
    }
}

/// `count` as a number of dice to roll.
pub fn dice_count(count: i64) -> Result<usize, ErrorKind> {
    match usize::try_from(count) {
        Ok(count) if count <= limits::dice::DRAWN => Ok(count),
        _ if count < 0 => Err(ErrorKind::NegativeDice),
        _ => Err(ErrorKind::Limit(Limit::Drawn)),
    }
}

impl Operator {
    /// Most operators are a plus, which isn't worth a call.
    #[inline]
    pub fn apply(self, left: Ratio, right: Ratio) -> Result<Ratio, ErrorKind> {
        if self == Self::Add { left.plus(right) } else { self.work_out(left, right) }
    }

    fn work_out(self, left: Ratio, right: Ratio) -> Result<Ratio, ErrorKind> {
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.plus(right.negated()?),
            Self::Multiply => left.times(right),
            Self::Divide => left.over(right),
            Self::DivideDown => Ok(left.over(right)?.floor().into()),
            Self::Remainder => Self::Subtract.apply(left, Self::DivideDown.apply(left, right)?.times(right)?),
            Self::Power => left.to_power(right),
            Self::Compare(comparison) => Ok(comparison.holds(left, right).into()),
            Self::And => Ok((left.holds() && right.holds()).into()),
            Self::Or => Ok((left.holds() || right.holds()).into()),
        }
    }

    /// Whether its result only rises, or only falls, as either operand rises.
    pub fn is_monotonic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::DivideDown)
    }

    pub fn is_sign(self) -> bool {
        matches!(self, Self::Add | Self::Subtract)
    }
}

impl Function {
    /// Those that both a member's roll and a formula can call.
    pub const EVERYWHERE: [Self; 7] =
        [Self::Floor, Self::Ceil, Self::Round, Self::Trunc, Self::Abs, Self::Min, Self::Max];
    /// Those that only a formula can call. In a member's roll their names are free for macros.
    pub const IN_FORMULAS: [Self; 3] = [Self::Tens, Self::Units, Self::DoubleDigits];

    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::Trunc => "trunc",
            Self::Abs => "abs",
            Self::Min => "min",
            Self::Max => "max",
            Self::Not => "not",
            Self::Tens => "tens",
            Self::Units => "units",
            Self::DoubleDigits => "double_digits",
        }
    }

    fn rounds(self) -> bool {
        matches!(self, Self::Floor | Self::Ceil | Self::Round | Self::Trunc)
    }

    /// Whether its result never falls as an argument rises.
    pub fn is_monotonic(self) -> bool {
        self.rounds() || self.takes_several()
    }

    pub fn takes_several(self) -> bool {
        matches!(self, Self::Min | Self::Max)
    }

    /// The result after one more argument. `so_far` is `None` at the first.
    pub fn apply(self, so_far: Option<Ratio>, next: Ratio) -> Result<Ratio, ErrorKind> {
        Ok(match self {
            Self::Floor => next.floor().into(),
            Self::Ceil => next.ceil().into(),
            Self::Round => next.round().into(),
            Self::Trunc => next.trunc().into(),
            Self::Abs => next.max(next.negated()?),
            Self::Min => next.min(so_far.unwrap_or(next)),
            Self::Max => next.max(so_far.unwrap_or(next)),
            Self::Not => (!next.holds()).into(),
            Self::Tens => (next.trunc() / 10).into(),
            Self::Units => (next.trunc() % 10).into(),
            // A d100's 100 shows as 00.
            Self::DoubleDigits => (next.trunc() != 0 && next.trunc() % 100 % 11 == 0).into(),
        })
    }
}

//! The parts of the tree that only a formula has: choices, questions, and modifiers that wait for a value.

use super::condition::Comparison;
use super::ratio::Ratio;
use super::tree::{Expr, Members};
use super::{Error, ErrorKind};

/// `if … then … else …`, or `lookup(…)`. Only the values hold dice.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// With a key, a row applies if the key is at most its first part. Without, if its first part holds.
    pub key: Option<Expr>,
    pub rows: Vec<(Expr, Expr)>,
    pub otherwise: Expr,
}

/// A question for the formula's [`Names`](super::Names), about the thing, table or step called `name`.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub name: Box<str>,
    pub asks: Asks,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Asks {
    Has,
    LookUp(Expr),
    Dice(DiceQuestion<Expr>),
}

/// What can be asked of the dice that a step kept. `T` is what a count compares them with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiceQuestion<T> {
    Highest,
    Lowest,
    Size,
    Count(Comparison, T),
    /// The most dice that show one face.
    Matches,
    Doubles,
}

/// Dice with a modifier whose number is a formula, as in `5d10kh(keep)`. They are read once the numbers are known.
#[derive(Clone, Debug, PartialEq)]
pub struct Deferred {
    pub members: Members,
    /// Each number, after the modifiers' text that leads to it.
    pub gaps: Vec<(Box<str>, Expr)>,
    pub rest: Box<str>,
}

/// A mistake that only a formula can make.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormulaFault {
    #[error("{0} doesn't belong here. Join values with a sign such as + or >=, or with the word and or or.")]
    Stray(String),
    #[error("An if needs then and else, as in: if score > 0 then 2 else 1.")]
    UnfinishedIf,
    #[error("Compare two values at a time, as in: 1 <= score and score <= 5.")]
    ChainedComparison,
    #[error(
        "A lookup is a value, rows in rising order, and the result for anything higher, as in \
         lookup(STR, 8: -1, 12: 0, 1d4)."
    )]
    BadLookup,
    #[error("Dice can't be rolled here. Use a number or, in a test, roll them in a step and use its name.")]
    DiceHere,
    #[error("{0} takes the name of a step that rolls dice, as in {0}(pool).")]
    NeedsStep(&'static str),
    #[error("has takes a name, as in has(Night Vision).")]
    NeedsThing,
    #[error("{0} is not a step that has been rolled, so its dice can't be asked about.")]
    UnknownStep(String),
    #[error("There is nothing called {0} for a character to have. Check its spelling.")]
    UnknownThing(String),
    #[error("{0} is neither a function nor a look-up. To multiply, put * before the bracket.")]
    UnknownLookUp(String),
    #[error("{0} depends on itself, or on too long a chain of look-ups. Shorten the chain.")]
    Circular(String),
}

impl From<FormulaFault> for ErrorKind {
    fn from(fault: FormulaFault) -> Self {
        Self::Formula(fault)
    }
}

impl From<FormulaFault> for Error {
    fn from(fault: FormulaFault) -> Self {
        ErrorKind::from(fault).into()
    }
}

impl Choice {
    /// In the order written.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let rows = self.rows.iter().flat_map(|(when, value)| [when, value]);
        self.key.iter().chain(rows).chain([&self.otherwise])
    }
}

impl Asks {
    pub fn argument(&self) -> Option<&Expr> {
        match self {
            Self::LookUp(argument) | Self::Dice(DiceQuestion::Count(_, argument)) => Some(argument),
            Self::Has | Self::Dice(_) => None,
        }
    }
}

impl<T> DiceQuestion<T> {
    /// Those that a function's name alone stands for.
    pub const PLAIN: [Self; 5] = [Self::Highest, Self::Lowest, Self::Size, Self::Matches, Self::Doubles];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Highest => "highest",
            Self::Lowest => "lowest",
            Self::Size | Self::Count(..) => "count",
            Self::Matches => "matches",
            Self::Doubles => "doubles",
        }
    }

    /// The same question, with what a count compares with worked out.
    pub fn with<U, E>(&self, work_out: impl FnOnce(&T) -> Result<U, E>) -> Result<DiceQuestion<U>, E> {
        Ok(match self {
            Self::Highest => DiceQuestion::Highest,
            Self::Lowest => DiceQuestion::Lowest,
            Self::Size => DiceQuestion::Size,
            Self::Count(comparison, against) => DiceQuestion::Count(*comparison, work_out(against)?),
            Self::Matches => DiceQuestion::Matches,
            Self::Doubles => DiceQuestion::Doubles,
        })
    }
}

impl DiceQuestion<Ratio> {
    /// `dice` are in rising order. With none, every answer is 0.
    pub fn answer(self, dice: &[i64]) -> i64 {
        let matches = || dice.chunk_by(i64::eq).map(<[i64]>::len).max().unwrap_or(0);
        let count = match self {
            Self::Highest => return dice.last().copied().unwrap_or(0),
            Self::Lowest => return dice.first().copied().unwrap_or(0),
            Self::Size => dice.len(),
            Self::Count(comparison, against) => {
                dice.iter().filter(|face| comparison.holds((**face).into(), against)).count()
            }
            Self::Matches => matches(),
            Self::Doubles => usize::from(matches() > 1),
        };
        i64::try_from(count).unwrap_or(i64::MAX)
    }
}

//! Every reason to refuse a roll, with the words that name its cause and its fix.

use std::fmt::{self, Display};

use itertools::join;

use super::did_you_mean;
use crate::dice::{FormulaFault, InputFault, Reading, Secrecy, StyleReading};
use crate::limits::dice as limits;

/// What is wrong with a roll.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ErrorKind {
    #[error("A number, dice or a name is missing. A roll looks like 1d20+5.")]
    MissingValue,
    #[error("A die needs one side or more, as in d6, d% or dF.")]
    NoSides,
    /// Dice with no sides written, which only some games allow.
    #[error("A die needs one side or more, as in d6, d% or dF.")]
    BareDice,
    #[error("The number of dice is below zero. Use max(0, …) to stop it at none.")]
    NegativeDice,
    #[error("This bracket is never closed. Add {0} where it ends.")]
    Unclosed(&'static str),
    #[error("{0} doesn't belong here. Remove it or, if it starts a label, put # before it.")]
    Unexpected(String),
    #[error(
        "Nothing joins {next} to the roll. Write {before} + {next} to add, {before}; {next} to roll apart, \
         or # to start a label."
    )]
    Unjoined { before: String, next: String },
    #[error("{typed} isn't a modifier.{} To start a label, put # before it.", did_you_mean(.nearest.as_deref()))]
    UnknownModifier { typed: String, nearest: Option<String> },
    #[error("{0} needs a number straight after it, as in {0}3.")]
    MissingNumber(String),
    #[error(
        "{0} has no dice to act on. Put it straight after them, as in 4d6kh3+2, or put # before a label."
    )]
    MisplacedModifier(String),
    #[error("{typed} counts dice, and follows none. To test the total, write {fix}")]
    CountOfTotal { typed: String, fix: String },
    #[error(
        "{0} looks like part of the roll, but can't be read there. Write it as notation beside its dice, or put \
         # before a label."
    )]
    NotALabel(String),
    #[error(
        "{0} makes a game's roll, which can't be joined to other dice. Roll it by itself, as in sw8 or cpr +5, or \
         put # before a label."
    )]
    GameRoll(String),
    #[error("{0} is a game's roll, so it can't be part of a sum. Roll it alone.")]
    GameInSum(String),
    #[error("k keeps dice, so they come first, as in 5d10k3. If k is your letter for a die, write {0}")]
    KeepOrDie(String),
    #[error("{0}")]
    Misfit(Misfit),
    #[error("{0}")]
    Formula(FormulaFault),
    #[error("{0}")]
    Input(Box<InputFault>),
    #[error("A power must be a whole number.")]
    FractionalPower,
    #[error("A group can't be rerolled or exploded. Put the modifier on the dice inside it.")]
    GroupRolledAgain,
    #[error("These dice explode already. Use one condition, as in 3d6!>=5.")]
    SecondExplosion,
    #[error("That leaves no dice. Keep at least one or, to add another die, put + before it.")]
    NothingKept,
    #[error("No face of this die is {condition}.{}", did_you_mean(.fix.as_deref()))]
    NoSuchFace { condition: String, fix: Option<String> },
    #[error("Every face would be rolled again, for ever. Use a condition that some face doesn't meet.")]
    Endless,
    #[error("{0} takes one value. For several, use min or max.")]
    OneArgument(&'static str),
    #[error("A roll has one test, at its end and outside any brackets, as in (1d20+5)>=15.")]
    MisplacedTest,
    #[error("adv and dis need a single plain die, such as 1d20. For others write a group: {{2d6,2d6}}kh1.")]
    NoSingleDie,
    #[error("{0} is a word of its own. Put a space before it.")]
    AttachedFlag(String),
    /// The roll can be read in several ways, which give different kinds of answer.
    #[error("That can be read in more than one way. {}.", join(.0, ". "))]
    Ambiguous(Vec<Reading>),
    /// The member has no style, and the styles would give different odds.
    #[error("That can be read in more than one way, as dice bots differ. {}.", join(.0, ". "))]
    StylesDiffer(Vec<StyleReading>),
    #[error("{0}")]
    Secrecy(Box<Secrecy>),
    #[error("{name} isn't dice, a sheet value or a macro.{} To start a label, put # before it.", did_you_mean(.nearest.as_deref()))]
    UnknownName { name: String, nearest: Option<String> },
    #[error("The macro {0} uses itself. Save it again without the loop.")]
    MacroLoop(String),
    #[error(
        "The macro {0} has a repeat, a test or several rolls, so it can't be part of a sum. Roll it alone."
    )]
    MacroNotAValue(String),
    #[error("In the macro {name}: {cause}")]
    InMacro { name: String, cause: Box<ErrorKind> },
    #[error("This divides by zero. Use a divisor that can't be zero, such as max(1, …).")]
    DivisionByZero,
    #[error("{0}")]
    Limit(Limit),
    #[error("Odds are for one roll at a time. Leave out the semicolon and what follows it.")]
    SeveralOdds,
    #[error(
        "Odds can't be worked out for these modifiers together. They can where rerolls and one explosion come \
         first, and every keep and drop by rank follows, as in 4d6r1!kh3dh1."
    )]
    TangledOdds,
}

/// Notation that is known, in a place where it can't be given its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error("That modifier needs a fixed whole number, with no dice in it.")]
    Unfixed,
    #[error("That modifier is for dice, and not for a group. Put it on the dice inside.")]
    Group,
    #[error("adv and dis with a number need a plain number of dice, as in 2d6 adv1.")]
    Edge,
    #[error("cap follows one explosion that adds dice, as in 6d10!cap2.")]
    Cap,
    #[error("A limit on the number of rerolls can't be rolled here.")]
    CappedReroll,
    #[error("Extra dice can be rerolled only with one reroll and then one explosion, as in 8d10rr1!rx.")]
    RerolledExtras,
    #[error("aro needs two dice or more and no other modifier, as in 2d6aro.")]
    RollOver,
    #[error("ds follows a count of successes, and doubles some of them, as in 5d10t7ds10.")]
    Double,
    #[error("df follows a count of successes, and takes other faces than it does, as in 5d10cs>=6df1.")]
    Deduction,
    #[error("sf changes a sum, so it can't go with a count of successes. To take successes away, use df.")]
    Subtraction,
    #[error("In your style those two modifiers act as one, in a way that can't be rolled here.")]
    Joined,
    #[error(
        "Braces around one roll take its dice one by one, as in {{4d6+3d8}}k4 or {{3d20+5}}t21. These can't be."
    )]
    Braces,
    #[error(
        "++, -- and >> follow dice and take one plain number, as in 4d6--2. Put brackets around that part."
    )]
    PerDie,
    #[error("In your style a remainder can be below zero, and here it can't. Use abs(…) before the %.")]
    Remainder,
}

/// A limit that a roll went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Length,
    Depth,
    Repeats,
    Sides,
    Modifiers,
    Drawn,
    Total,
    Work,
    Odds,
    OddsMemory,
}

impl From<Misfit> for ErrorKind {
    fn from(misfit: Misfit) -> Self {
        Self::Misfit(misfit)
    }
}

impl Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, limit, after) = match self {
            Self::Length => (
                "A roll can have",
                limits::LENGTH.to_string(),
                " characters, its macros included. Shorten it",
            ),
            Self::Depth => ("Brackets and macros can nest", limits::DEPTH.to_string(), " deep. Remove some"),
            Self::Repeats => (
                "A roll is made at least once and",
                limits::REPEATS.to_string(),
                " times in all. Change the repeat",
            ),
            Self::Sides => ("A die can have", limits::SIDES.to_string(), " sides. Use a smaller one"),
            Self::Modifiers => ("Dice can take", limits::MODIFIERS.to_string(), " modifiers. Remove some"),
            Self::Drawn => (
                "A roll can draw",
                limits::DRAWN.to_string(),
                " dice, rerolls and explosions included. Use fewer",
            ),
            Self::Total => {
                ("A number can be", limits::TOTAL.to_string(), ". Use smaller numbers or simpler fractions")
            }
            Self::Work => {
                return out.write_str(
                    "That is past the limit on work for one roll. Use fewer macros, names, repeats or \
                     modifiers on many dice.",
                );
            }
            Self::Odds | Self::OddsMemory => {
                return out.write_str(
                    "Those odds are past the limit: they would take too much time or memory to work out. Use \
                     fewer or smaller dice.",
                );
            }
        };
        let thousands = limit.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        write!(out, "That is past a limit. {before} at most {}{after}.", join(thousands, ","))
    }
}

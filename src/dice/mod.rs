//! Dice notation: parse, roll, describe and work out the odds. One tree serves all four.
//!
//! A [`Throw`] is what a member types; a [`Formula`] is what a rules file holds, and a [`NamedTest`] is formulas
//! with outcomes in words.
//!
//! ```
//! use fatekeeper::dice::{NoNames, Scripted, Throw};
//!
//! let throw = Throw::parse("1d20+6 dex save", &NoNames)?;
//! let outcome = throw.roll(&mut Scripted::new([14]))?;
//! assert_eq!(outcome.markdown(2_000), "**dex save**\n1d20 (14) + 6 = **20**");
//! assert_eq!(throw.odds()?.greatest(), Some(26));
//! # Ok::<(), fatekeeper::dice::Error>(())
//! ```

mod condition;
mod describe;
mod error;
mod formula;
mod games;
mod logic;
mod luck;
mod modifier;
mod named;
mod names;
mod odds;
mod parse;
mod question;
mod ratio;
mod record;
mod roll;
mod settle;
mod source;
mod style;
#[cfg(test)]
mod tests;
mod throw;
mod tree;

pub use error::{Error, ErrorKind, Limit, Misfit};
pub use formula::{Formula, Plain, Rolled};
pub use games::{GameRoll, game_rolls, game_suggestions};
pub use logic::FormulaFault;
pub use luck::{Luck, Tally};
pub use named::{
    Band, Given, Input, InputFault, Judgement, Mistake, NamedTest, Note, Objection, RolledStep, TestRoll,
    Wording,
};
pub use names::{Glossary, Macro, NameKey, Names, NoNames, is_name};
pub use odds::{Chance, GameOdds, Odds, Row, percent};
pub use parse::{is_macro_name, is_private};
pub use question::{Audience, Reading, Secrecy, StyleReading};
pub use source::{Dice, Fair, Middling, Replay, Scripted};
pub use style::Style;
pub use throw::{Outcome, Throw, Total, Verdict};

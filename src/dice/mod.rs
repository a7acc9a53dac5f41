//! Dice notation: parse, roll, describe and work out the odds.

mod formula;
mod names;
mod source;

pub use formula::{Error, Formula, Rolled};
pub use names::{Glossary, Names, NoNames, is_name};
pub use source::{Dice, Fair, Scripted};

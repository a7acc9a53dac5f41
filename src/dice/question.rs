//! What a member is asked before a roll that could mean several things.

use std::fmt::{self, Display};

use itertools::join;

use super::Style;
use super::error::quote;

/// One way to read an ambiguous roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// A few plain words, short enough for a button.
    pub label: String,
    /// The whole roll, rewritten to mean only this.
    pub text: String,
}

/// What some of the styles make of a roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StyleReading {
    /// What sets it apart from the other readings, short enough for a button.
    pub label: String,
    /// At least one. The first is the one that changes least else.
    pub styles: Vec<Style>,
}

/// A word beside a roll that may ask for it to be hidden, as in `1d100 blind` or `/gmroll 1d20`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secrecy {
    pub word: String,
    /// Whom it would show the roll to. A word such as `secret` doesn't say.
    pub audience: Option<Audience>,
    /// The roll without any such word.
    pub without: String,
    /// The roll with its words marked as a label. A pasted command can't be one.
    pub labelled: Option<String>,
}

/// Who sees a hidden roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// The roller alone.
    Me,
    /// The roller and the GMs.
    Gm,
    /// Only the GMs.
    Blind,
}

impl Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.label, quote(&self.text))
    }
}

impl Display for StyleReading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", join(self.styles.iter().map(|style| style.title()), ", "), self.label)
    }
}

impl Display for Secrecy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} doesn't hide a roll, so nothing was rolled. To hide one, use visibility:.",
            self.word
        )?;
        self.labelled.as_ref().map_or(Ok(()), |roll| write!(out, " As a label, write {}", quote(roll)))
    }
}

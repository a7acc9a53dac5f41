//! Why a roll is refused: the cause, the fix and the place.

mod kind;
mod slips;

use std::ops::Range;

pub use self::kind::{ErrorKind, Limit, Misfit};
pub(super) use self::slips::{did_you_mean, nearest, unknown_name};
use super::{InputFault, Reading, Secrecy, StyleReading};
use crate::refusal::Refusal;
use crate::text::{self, Markdown, md};

/// A refused roll. It displays as plain text, without the pointer at the place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", .0.kind)]
pub struct Error(Box<Fault>);

#[derive(Clone, Debug, PartialEq)]
struct Fault {
    kind: ErrorKind,
    /// The text around the mistake, and a line of carets under it.
    pointer: Option<String>,
}

/// Characters shown on each side of a mistake's start, so that the pointer doesn't wrap on a phone.
const CONTEXT: usize = 16;
/// The most of a member's roll that a message quotes in one piece.
const QUOTE: usize = 60;

/// `typed`, fit to appear in a message.
pub(super) fn quote(typed: &str) -> String {
    text::shorten(&text::one_line(typed), QUOTE).into_owned()
}

impl Error {
    /// An error that points at the bytes `place` of `source`.
    #[cold]
    pub(super) fn at(kind: ErrorKind, source: &str, place: Range<usize>) -> Self {
        let (before, after) = source.split_at_checked(place.start).unwrap_or((source, ""));
        let hidden = before.chars().count().saturating_sub(CONTEXT);
        let before: String =
            (hidden > 0).then_some('…').into_iter().chain(before.chars().skip(hidden)).collect();
        let line = before.clone() + &text::shorten(after, CONTEXT);
        let visible = |letter: char| text::one_line(letter.encode_utf8(&mut [0; 4])).pop().unwrap_or(' ');
        let line: String = line.chars().map(visible).collect();
        let carets = source.get(place).map_or(0, |mistake| mistake.chars().count()).clamp(1, CONTEXT);
        let pointer = format!("{line}\n{}{}", " ".repeat(before.chars().count()), "^".repeat(carets));
        Self(Box::new(Fault { kind, pointer: (!source.trim().is_empty()).then_some(pointer) }))
    }

    #[cold]
    pub(super) fn overworked() -> Self {
        ErrorKind::Limit(Limit::Work).into()
    }

    /// The same, with an example of the game roll if it is about its inputs.
    pub(super) fn in_game_roll(mut self, example: &'static str) -> Self {
        if let ErrorKind::Input(fault) = &self.0.kind
            && matches!(**fault, InputFault::Missing { .. } | InputFault::Dice(_))
        {
            self.0.kind = InputFault::InGameRoll { fault: fault.clone(), example }.into();
        }
        self
    }

    /// Whether a game roll was given a word that might be a value on some other sheet.
    pub fn is_unknown_input(&self) -> bool {
        matches!(self.kind(), ErrorKind::Input(fault) if matches!(**fault, InputFault::NoSuchValue { .. }))
    }

    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The ways to read an ambiguous roll. Empty for any other error.
    pub fn readings(&self) -> &[Reading] {
        if let ErrorKind::Ambiguous(readings) = self.kind() { readings } else { &[] }
    }

    /// The readings of a roll that the styles disagree on. Empty for any other error.
    pub fn style_readings(&self) -> &[StyleReading] {
        if let ErrorKind::StylesDiffer(readings) = self.kind() { readings } else { &[] }
    }

    /// The word that may ask for a hidden roll, if that is why nothing was rolled.
    pub fn secrecy(&self) -> Option<&Secrecy> {
        if let ErrorKind::Secrecy(secrecy) = self.kind() { Some(secrecy) } else { None }
    }

    /// Whether the roll might parse given more names.
    pub fn is_unknown_name(&self) -> bool {
        matches!(self.kind(), ErrorKind::UnknownName { .. } | ErrorKind::BareDice | ErrorKind::GameRoll(_))
    }

    /// The message and the pointer, for a terminal.
    pub fn plain(&self) -> String {
        self.0.pointer.as_ref().map_or_else(|| self.to_string(), |pointer| format!("{self}\n{pointer}"))
    }

    /// The message and the pointer, well within the length of a Discord message.
    pub fn markdown(&self) -> Markdown {
        let pointer =
            self.0.pointer.as_ref().map(|pointer| md!("\n{}", Markdown::block(&pointer.replace('@', "＠"))));
        md!("{}{}", self.to_string(), pointer)
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Fault { kind, pointer: None }))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

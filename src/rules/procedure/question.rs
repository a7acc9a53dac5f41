//! Questions as a procedure puts them, as a member is shown them, and the answers that come back.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text;

/// Who answers a question. A GM may also answer a player's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seat {
    #[default]
    Player,
    Gm,
}

/// What to take when nobody chooses.
#[derive(Clone, Debug)]
pub(super) enum Fallback<'a> {
    Random,
    /// For the default button. Quick characters still choose at random.
    Preferred(Cow<'a, str>),
    Always(Cow<'a, str>),
    Nothing,
}

/// The words of a question.
#[derive(Clone, Debug)]
pub struct Ask<'a> {
    pub(super) key: Cow<'static, str>,
    pub(super) title: Cow<'a, str>,
    pub(super) help: Cow<'a, str>,
    pub(super) seat: Seat,
    pub(super) default: Fallback<'a>,
    pub(super) logged: bool,
}

impl<'a> Ask<'a> {
    /// `key` is stored, so it never changes. `title` also labels the answer in the log: `Species`.
    pub fn new(key: impl Into<Cow<'static, str>>, title: impl Into<Cow<'a, str>>) -> Self {
        let (key, title) = (key.into(), title.into());
        Self { key, title, help: "".into(), seat: Seat::Player, default: Fallback::Random, logged: true }
    }

    /// What a player with no rulebook needs in order to answer.
    pub fn help(self, help: impl Into<Cow<'a, str>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Offers this choice as the default, and has quick characters take it.
    pub fn suggest(self, name: impl Into<Cow<'a, str>>) -> Self {
        Self { default: Fallback::Always(name.into()), ..self }
    }

    /// Offers this choice as the default, while quick characters choose at random.
    pub fn prefer(self, name: impl Into<Cow<'a, str>>) -> Self {
        Self { default: Fallback::Preferred(name.into()), ..self }
    }

    /// Where picking none is allowed, makes that the default.
    pub fn suggest_nothing(self) -> Self {
        Self { default: Fallback::Nothing, ..self }
    }

    /// Only a GM can answer, and it waits in their inbox.
    pub fn for_gm(self) -> Self {
        Self { seat: Seat::Gm, ..self }
    }

    /// Keeps the answer out of the log.
    pub fn unlogged(self) -> Self {
        Self { logged: false, ..self }
    }
}

/// The question at which a run stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub title: String,
    pub help: String,
    pub seat: Seat,
    /// What was wrong with the last answer.
    pub problem: Option<String>,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Pick {
        options: Vec<PickOption>,
        /// How many can still be picked.
        most: usize,
        /// [`StepAnswer::Done`] is allowed.
        may_stop: bool,
        /// What [`StepAnswer::Suggested`] takes, where it isn't left to chance.
        suggested: Option<String>,
    },
    Write {
        inputs: Vec<TextBox>,
        /// The inputs' values are a legal answer as they stand.
        acceptable: bool,
    },
    Allot(Spread),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PickOption {
    pub name: String,
    pub detail: String,
}

/// Stands for a choice's name in a button or menu, where the name might not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token(pub u32);

impl Token {
    pub fn of(name: &str) -> Self {
        Self(text::hash(name))
    }
}

/// One box of a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextBox {
    pub label: String,
    /// A legal answer, shown while the box is empty.
    pub example: String,
    /// What the box starts with, which is also what a quick character takes.
    pub value: String,
    /// A paragraph rather than a line.
    pub long: bool,
}

impl TextBox {
    pub fn line(label: impl Into<String>, example: impl Into<String>) -> Self {
        Self { label: label.into(), example: example.into(), value: String::new(), long: false }
    }

    pub fn paragraph(label: impl Into<String>, example: impl Into<String>) -> Self {
        Self { long: true, ..Self::line(label, example) }
    }

    pub fn filled(self, value: impl Into<String>) -> Self {
        Self { value: value.into(), ..self }
    }
}

/// Points being shared out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spread {
    /// Each slot's name, value and range in words.
    pub slots: Vec<(String, i64, String)>,
    /// What each slot began at.
    pub start: Vec<i64>,
    pub focus: usize,
    /// The larger of the plus and minus buttons' steps.
    pub stride: i64,
    /// `7 points left`.
    pub left: String,
    pub legal: bool,
    pub suggested: String,
    pub input: TextBox,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepAnswer {
    Pick(Vec<Token>),
    /// A form's boxes; for a pick, names to look for; for a spread, its line.
    Typed(Vec<String>),
    Suggested,
    /// No more picks, or the spread as it stands.
    Done,
    Focus(usize),
    Nudge(i64),
    /// Leaves this question and all the player's later ones to the dice.
    Rest,
}

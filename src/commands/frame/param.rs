//! The options that a command takes.

use crate::dice::Style;
use crate::limits;
use crate::rules::{Editor, Role, SYSTEMS};

pub struct Param {
    pub name: &'static str,
    pub about: &'static str,
    pub kind: ParamKind,
    pub required: bool,
}

#[derive(Clone, Copy)]
pub enum ParamKind {
    Text {
        most: usize,
    },
    /// Text with autocomplete.
    Suggested {
        most: usize,
        source: Suggestions,
    },
    OneOf(Choices),
    Integer {
        least: i64,
        most: i64,
    },
    Flag,
    Member,
    Channel,
    /// Of at most this many bytes.
    File {
        most: usize,
    },
}

#[derive(Clone, Copy)]
pub enum Choices {
    Words(&'static [&'static str]),
    Systems,
    Styles,
}

impl Param {
    pub const CHARACTER: Self =
        Self::suggested("character", "Yours, unless you name one", Suggestions::Characters);
    pub const OWN_CHARACTER: Self =
        Self::suggested("character", "Yours, unless you name one", Suggestions::Own);
    pub const TARGET: Self =
        Self::suggested("character", "Which character", Suggestions::Characters).required();
    pub const TARGETS: Self =
        Self::suggested("character", "A character, or party", Suggestions::Party).required();

    pub const SHOW: Self = Self::new("show", "Post it for everyone to see", ParamKind::Flag);

    pub const fn new(name: &'static str, about: &'static str, kind: ParamKind) -> Self {
        Self { name, about, kind, required: false }
    }

    pub const fn text(name: &'static str, about: &'static str, most: usize) -> Self {
        Self::new(name, about, ParamKind::Text { most })
    }

    /// Takes as much text as one of Discord's suggestions can hold.
    pub const fn suggested(name: &'static str, about: &'static str, source: Suggestions) -> Self {
        Self::new(name, about, ParamKind::Suggested { most: limits::discord::CHOICE_TEXT, source })
    }

    pub const fn dice(about: &'static str) -> Self {
        Self::new(
            "dice",
            about,
            ParamKind::Suggested { most: limits::dice::LENGTH, source: Suggestions::Dice },
        )
    }

    /// `about` says who reads it.
    pub const fn reason(about: &'static str) -> Self {
        Self::text("reason", about, limits::REASON)
    }

    pub const fn one_of(name: &'static str, about: &'static str, words: &'static [&'static str]) -> Self {
        Self::new(name, about, ParamKind::OneOf(Choices::Words(words)))
    }

    pub const fn integer(name: &'static str, about: &'static str, least: i64, most: i64) -> Self {
        Self::new(name, about, ParamKind::Integer { least, most })
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Each choice's label and value.
    pub fn choices(&self) -> Vec<(&'static str, &'static str)> {
        match self.kind {
            ParamKind::OneOf(Choices::Words(words)) => words.iter().map(|&word| (word, word)).collect(),
            ParamKind::OneOf(Choices::Systems) => {
                SYSTEMS.iter().map(|system| (system.title, system.id)).collect()
            }
            ParamKind::OneOf(Choices::Styles) => Style::ALL.map(|style| (style.title(), style.into())).into(),
            _ => Vec::new(),
        }
    }
}

/// What an option suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suggestions {
    Characters,
    /// Characters that the member may act for.
    Own,
    /// Characters, and `party`.
    Party,
    Drafts,
    RunCampaigns,
    /// For a server manager, the server's campaigns.
    ServerCampaigns,
    Stats,
    /// The scores of the character in the `against` option.
    Opposing,
    Fields(Editor),
    Gear,
    Topics(Role),
    Help,
    Dice,
    Macros,
    Combatants,
    Changes,
}

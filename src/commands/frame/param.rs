//! How an option is declared to Discord, and what it accepts.

use itertools::join;

use crate::chat::Arg;
use crate::dice::Style;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Editor, ManoeuvreKind, Role, SYSTEMS};

#[derive(Clone, Copy)]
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
    Properties(Editor),
    Gear,
    Topics(Role),
    Help,
    Dice,
    Macros,
    Combatants,
    Changes,
    /// Whoever is on the board, and then the other characters.
    Targets,
    Weapons,
    Ranges,
    Locations,
    Manoeuvres(ManoeuvreKind),
    /// What could help in this check or attack.
    Using,
    Conditions,
    HeldConditions,
    /// Stat blocks and NPCs.
    Foes,
    Tracks,
    /// Characters, `party` and `campaign`.
    Holders,
}

impl Param {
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

    pub(super) fn check(&self, arg: &Arg) -> Result<(), Refusal> {
        let name = self.name;
        match (self.kind, arg) {
            (ParamKind::Text { most } | ParamKind::Suggested { most, .. }, Arg::Text(text))
                if text.chars().count() > most =>
            {
                refuse!("The option {name} takes at most {most} characters. Shorten it.")
            }
            (ParamKind::OneOf(_), Arg::Text(text))
                if !self.choices().iter().any(|(_, value)| value == text) =>
            {
                refuse!(
                    "The option {name} is one of: {}.",
                    join(self.choices().iter().map(|(_, value)| value), ", ")
                )
            }
            (ParamKind::Integer { least, most }, Arg::Integer(number))
                if !(least..=most).contains(number) =>
            {
                refuse!("The option {name} is a whole number from {least} to {most}.")
            }
            (ParamKind::File { most }, Arg::File(upload)) if upload.bytes.len() > most => {
                refuse!("That file is over the limit of {} MiB.", most >> 20)
            }
            (ParamKind::Text { .. } | ParamKind::Suggested { .. } | ParamKind::OneOf(_), Arg::Text(_))
            | (ParamKind::Integer { .. }, Arg::Integer(_))
            | (ParamKind::Flag, Arg::Flag(_))
            | (ParamKind::Member, Arg::Member(_))
            | (ParamKind::Channel, Arg::Channel(_))
            | (ParamKind::File { .. }, Arg::File(_)) => Ok(()),
            _ => refuse!(
                "The option {name} has the wrong kind of value. Restart Discord to refresh its commands."
            ),
        }
    }
}

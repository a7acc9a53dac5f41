//! Conditions, and the rest of how a character stands between one roll and the next.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::feature::playable;
use super::modifier::Modifier;
use crate::dice::Formula;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::fight::{Grave, HeldWound};
use crate::rules::file::{NameList, Source};
use crate::text;

/// An entry of `[conditions]`.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ConditionRule {
    pub source: Source,
    pub text: String,
    pub effects: Vec<Modifier>,
    /// What it keeps its holder from.
    pub leaves: Option<Impairment>,
    /// How long it lasts, unless whatever gives it says.
    pub rounds: Option<Formula>,
    pub until: Ending,
    /// It can be held several times over.
    pub stacks: bool,
    /// What its holder can't do: `charge`, or another manoeuvre.
    pub forbids: NameList,
    /// What each turn of attacking takes from the holder's life.
    pub strain: i64,
    pub each_turn: Option<Upkeep>,
}

playable!(ConditionRule: text, source, effects);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Impairment {
    /// Slow to get out of the way.
    Unready,
    /// Loses each turn, but defends as ever.
    Idle,
    /// Both.
    Helpless,
    /// Out of the fight.
    Down,
}

/// What ends a condition, besides time and a member's word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// The end of the fight, or a rest.
    #[default]
    Calm,
    Rest,
    /// The holder's next attack.
    Attack,
    /// The holder's next power.
    Power,
    /// Whatever the holder does next.
    Action,
    /// Any healing.
    Healed,
    /// The next wound, or healing.
    Wounded,
    Never,
}

/// What a condition does at the start of each of its holder's turns.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Upkeep {
    /// Passing it spares the holder the loss.
    pub test: Option<String>,
    pub difficulty: Option<i64>,
    /// Passing it also ends the condition.
    pub ends: bool,
    /// The condition that a pass gives.
    pub becomes: Option<String>,
    /// Taken from life itself, past any armour.
    pub drain: Option<Formula>,
}

/// A condition that a character has been given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub name: SmolStr,
    /// More than 1 only for one that stacks.
    pub count: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasts: Option<Duration>,
    /// At death's door, the wounds that wait for a decision. They come and go with it, in an undo too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<HeldWound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Duration {
    /// Given outside a fight. The rounds start to run when one begins.
    Rounds(u32),
    Until(Moment),
}

/// The start or the end of one combatant's turn in a given round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moment {
    pub round: u32,
    pub seat: SeatId,
    pub edge: Edge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    Start,
    End,
}

/// Names a combatant within one fight, wherever they stand in its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SeatId(pub u32);

/// How a character avoids a blow when they have the choice.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Defence {
    #[default]
    Best,
    Parry,
    Dodge,
    None,
}

/// What play has made of a character, besides their tracks. The table sees all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stance {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The weapon in hand, unless it is simply their best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weapon: Option<SmolStr>,
    #[serde(skip_serializing_if = "Defence::is_best")]
    pub defence: Defence,
}

impl Defence {
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    fn is_best(&self) -> bool {
        *self == Self::Best
    }
}

impl Stance {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    pub fn has(&self, condition: &str) -> bool {
        self.conditions.iter().any(|held| held.name.eq_ignore_ascii_case(condition))
    }

    pub fn held_wounds(&self) -> impl Iterator<Item = &HeldWound> {
        self.conditions.iter().flat_map(|condition| &condition.held)
    }

    /// The worst that a decision at death's door could come to. With no wound on record, that is death.
    pub fn worst_held(&self) -> &Grave {
        let graves = self.held_wounds().map(|held| &held.grave);
        graves.min_by_key(|grave| **grave != Grave::Death).unwrap_or(&Grave::Death)
    }

    /// For a character's own file, since how far a wound went tells of its dice.
    pub fn without_held_wounds(mut self) -> Self {
        self.conditions.iter_mut().for_each(|condition| condition.held.clear());
        self
    }

    /// Checks one that has come from a file.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.conditions.len() > limits::CONDITIONS {
            refuse!("A character can have at most {} conditions.", limits::CONDITIONS);
        }
        self.conditions.iter().try_for_each(Condition::check)?;
        self.weapon.iter().try_for_each(|name| text::check_name("A weapon", name))
    }
}

impl Condition {
    pub fn check(&self) -> Result<(), Refusal> {
        if !(1..=limits::STACKS).contains(&self.count) {
            refuse!("A condition is held from 1 to {} times.", limits::STACKS);
        }
        if self.held.len() > limits::CONDITIONS {
            refuse!("At most {} wounds can wait for a decision.", limits::CONDITIONS);
        }
        self.held.iter().try_for_each(HeldWound::check)?;
        text::check_name("A condition", &self.name)
    }
}

//! What play has done to a character besides their tracks: conditions, the weapon in hand and the choice of defence.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::refusal::{Refusal, refuse};
use crate::rules::fight::{Grave, HeldWound};
use crate::{limits, text};

/// A condition that a character has been given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub name: SmolStr,
    /// More than 1 only for one that stacks.
    pub count: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasts: Option<Duration>,
    /// At death's door, the wounds that wait for a decision. They are kept here so that an undo restores both together.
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

/// A character's conditions, weapon in hand and choice of defence. The table sees all of it.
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

    /// For a player's export, since the size of a held wound would reveal its hidden dice.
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

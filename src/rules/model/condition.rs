//! Conditions as the rules describe them.

use serde::Deserialize;

use super::feature::playable;
use super::modifier::Modifier;
use crate::dice::Formula;
use crate::rules::file::{NameList, Source};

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

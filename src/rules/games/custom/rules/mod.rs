//! The rules file of a game that has no code of its own. Every section is optional.

mod gains;
mod rolls;
mod stats;

use serde::Deserialize;

pub use self::gains::{Ability, Advance, Choice, Improvement, Levels, Stage, Trait};
pub use self::rolls::{DIFFICULTY, Lookup, Opposition, Outcome, PlayTable, TestOption, TestRule};
pub use self::stats::{Attribute, Costs, Derived, Group, OnCard, Skill, Text};
use super::index::Index;
use crate::dice::Formula;
use crate::rules::fight::StatBlock;
use crate::rules::file::{Entries, SharedValue, Source, Span, Ware, share_fields};
use crate::rules::{CommonManoeuvre, ConditionRule, DeclaredTrack, Location, RangeBand, Terms};

/// What a test or a price calls the value that it is about.
pub const SCORE: &str = "score";

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub about: About,
    pub terms: SharedValue<Terms>,
    pub start: Starting,
    pub groups: Entries<Group>,
    pub attributes: Entries<Attribute>,
    pub derived: Entries<Derived>,
    pub skills: Entries<Skill>,
    pub texts: Entries<Text>,
    pub lookups: Entries<Lookup>,
    pub choices: Entries<Choice>,
    pub traits: Entries<Trait>,
    pub abilities: Entries<Ability>,
    pub goods: Entries<Ware>,
    pub test: Test,
    pub tests: Entries<TestRule>,
    pub tables: Entries<PlayTable>,
    pub combat: Combat,
    pub advancement: Advancement,
    pub levels: Levels,
    pub advances: Entries<Advance>,
    pub tracks: Entries<DeclaredTrack>,
    pub conditions: Entries<ConditionRule>,
    pub manoeuvres: Entries<CommonManoeuvre>,
    pub ranges: Entries<RangeBand>,
    pub locations: Entries<Location>,
    pub foes: Entries<StatBlock>,
    /// Pages for `/help`, each a name and its text.
    pub help: Entries<String>,
    #[serde(skip)]
    pub index: SharedValue<Index>,
}

share_fields!(Rules {
    shared: [
        terms, groups, attributes, derived, skills, texts, lookups, choices, traits, abilities, goods, tests,
        tables, advances, tracks, conditions, manoeuvres, ranges, locations, foes, help, index,
    ],
    own: [about, start, test, combat, advancement, levels],
});

impl Rules {
    /// Without attributes or skills, players name their own values.
    pub fn is_free_form(&self) -> bool {
        self.attributes.is_empty() && self.skills.is_empty()
    }
}

/// Where the game comes from.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct About {
    /// The notice that its licence asks for, which `/help` shows.
    pub credit: String,
    /// Whose the figures are, in the sections that have no `source` of their own.
    pub figures: Source,
}

/// What every new character has.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Starting {
    /// It can name values.
    pub fate: Option<Formula>,
    /// What open fate is raised to after each session.
    pub refresh: Option<Formula>,
    /// In the largest coin.
    pub money: Option<Formula>,
    pub xp: i64,
    pub gear: Vec<String>,
}

/// The one test of a game that has no `tests`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    pub dice: Formula,
    pub roll: Direction,
    /// What a score is worth in a test. The score itself by default.
    pub value: Option<Formula>,
    /// The scores that `value` is for, unless it is for all. Any other is its own bonus.
    pub value_for: Option<Vec<String>>,
    pub difficulty: Option<i64>,
    /// What the dice must show to succeed whatever the total.
    pub critical: Option<Span>,
    pub fumble: Option<Span>,
    /// What spending a fate point on the roll is worth.
    pub fate: Option<i64>,
}

impl Default for Test {
    fn default() -> Self {
        let (dice, roll) = (Formula::dice(1, 20, 0), Direction::Over);
        let (value, value_for, difficulty, critical, fumble, fate) = Default::default();
        Self { dice, roll, value, value_for, difficulty, critical, fumble, fate }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// The dice plus the value must reach a difficulty.
    Over,
    /// The dice must not pass the value.
    Under,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Combat {
    pub initiative: Formula,
    /// The value that damage counts against.
    pub health: Option<String>,
    /// What is left of it when a character is out of the fight.
    pub down_at: i64,
    /// What is left of it at death. Without this, only a GM says who dies.
    pub dead_at: Option<i64>,
    /// What an attack must reach, if the test has a difficulty. It can name the target's values.
    pub defence: Option<Formula>,
    /// The value that a target tests to avoid a hit.
    pub dodge: Option<String>,
    /// Whether a shot can be dodged.
    pub dodge_shots: bool,
    /// What each dodge or parry adds to the later ones of its round.
    pub further_defences: i64,
    /// Added to a weapon's damage. It can ask `has(melee)`, `has(ranged)` or for a weapon's trait.
    pub damage_bonus: Option<Formula>,
    /// The health that a rest of so many `days` restores.
    pub recovery: Option<Formula>,
    /// In each turn.
    pub actions: i64,
}

impl Default for Combat {
    fn default() -> Self {
        Self {
            initiative: Formula::dice(1, 20, 0),
            health: None,
            down_at: 0,
            dead_at: None,
            defence: None,
            dodge: None,
            dodge_shots: true,
            further_defences: 0,
            damage_bonus: None,
            recovery: None,
            actions: 1,
        }
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Advancement {
    /// Of raising an attribute that has no price of its own.
    pub price: Option<Formula>,
    pub step: Option<Formula>,
    /// A player may ask the GM for anything, at a price that they name.
    pub requests: bool,
}

impl Default for Advancement {
    fn default() -> Self {
        Self { price: None, step: None, requests: true }
    }
}

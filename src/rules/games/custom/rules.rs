//! A custom game's rules file. Every section is optional.

use std::collections::HashMap;

use serde::Deserialize;

use crate::dice::{Formula, NameKey};
use crate::limits::FIGURE;
use crate::rules::fight::StatBlock;
use crate::rules::file::Ware;
use crate::rules::file::{Entries, RollTable, Row, Span, share_fields};
use crate::rules::{Armour, Manoeuvre, Modifier, Weapon, playable};
use crate::rules::{CommonManoeuvre, ConditionRule, DeclaredTrack, Location, RangeBand};
use crate::rules::{Role, Terms};

/// What a test or a price calls the value that it is about.
pub const SCORE: &str = "score";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub terms: Terms,
    pub start: Starting,
    pub attributes: Entries<Attribute>,
    pub derived: Entries<Derived>,
    pub choices: Entries<Choice>,
    pub traits: Entries<Trait>,
    pub abilities: Entries<Ability>,
    pub goods: Entries<Ware>,
    pub test: Test,
    pub combat: Combat,
    pub advancement: Advancement,
    pub tracks: Entries<DeclaredTrack>,
    pub conditions: Entries<ConditionRule>,
    pub manoeuvres: Entries<CommonManoeuvre>,
    pub ranges: Entries<RangeBand>,
    pub locations: Entries<Location>,
    pub foes: Entries<StatBlock>,
    /// Each derived value's name, and each name in a formula, as it is written. They are normalised only here.
    #[serde(skip)]
    pub keys: HashMap<String, NameKey>,
}

share_fields!(Rules {
    shared: [
        attributes, derived, choices, traits, abilities, goods, tracks, conditions, manoeuvres, ranges,
        locations, foes,
    ],
    own: [terms, start, test, combat, advancement, keys],
});

impl Rules {
    /// Without attributes, players name their own values.
    pub fn is_free_form(&self) -> bool {
        self.attributes.is_empty()
    }
}

/// What every new character has.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Starting {
    pub fate: Option<Formula>,
    /// In the largest coin.
    pub money: Option<Formula>,
    pub xp: i64,
    pub gear: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attribute {
    pub dice: Formula,
    pub least: Option<i64>,
    pub most: Option<i64>,
    pub price: Option<Formula>,
    pub step: Option<Formula>,
    #[serde(default)]
    pub text: String,
    /// The middle of what its dice give, as an example.
    #[serde(skip)]
    pub middling: i64,
}

impl Attribute {
    pub fn range(&self) -> std::ops::RangeInclusive<i64> {
        self.least.unwrap_or(-FIGURE)..=self.most.unwrap_or(FIGURE)
    }

    pub fn within(&self, score: i64) -> i64 {
        score.max(*self.range().start()).min(*self.range().end())
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Derived {
    pub formula: Formula,
    #[serde(default)]
    pub text: String,
}

/// A step of creation: a list to pick `from`, or `dice` and `rows` to roll on.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    pub text: String,
    pub role: Option<NpcRole>,
    pub from: Vec<String>,
    pub pick: Option<usize>,
    pub dice: Option<Formula>,
    #[serde(deserialize_with = "RollTable::read_rows")]
    pub rows: Vec<Row>,
    #[serde(skip)]
    pub table: Option<RollTable>,
}

impl Choice {
    /// How many picks or rolls it takes.
    pub fn count(&self) -> usize {
        self.pick.unwrap_or(1)
    }

    /// Everything that it can give, once each.
    pub fn outcomes(&self) -> impl Iterator<Item = &str> {
        let all = self.from.iter().chain(self.rows.iter().map(|row| &row.result));
        all.map(String::as_str).collect::<indexmap::IndexSet<_>>().into_iter()
    }
}

/// The option of `/gm npc` that asks for a choice's outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NpcRole {
    Species,
    Class,
    Career,
}

impl From<NpcRole> for Role {
    fn from(role: NpcRole) -> Self {
        match role {
            NpcRole::Species => Self::Species,
            NpcRole::Class => Self::Class,
            NpcRole::Career => Self::Career,
        }
    }
}

/// What an outcome of a choice does to a character.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trait {
    pub text: String,
    /// To attributes and derived values.
    pub add: Entries<Formula>,
    pub abilities: Vec<String>,
    pub gear: Vec<String>,
    pub effects: Vec<Modifier>,
}

playable!(Trait: text, effects);

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ability {
    pub text: String,
    /// Without one it can't be bought.
    pub price: Option<i64>,
    pub test: Option<String>,
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<Weapon>>,
    pub armour: Option<Armour>,
}

playable!(Ability: text, test, effects, action, weapon, armour);

#[derive(Clone, Debug, Deserialize)]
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
        Self {
            dice,
            roll,
            value: None,
            value_for: None,
            difficulty: None,
            critical: None,
            fumble: None,
            fate: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// The dice plus the value must reach a difficulty.
    Over,
    /// The dice must not pass the value.
    Under,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Combat {
    pub initiative: Formula,
    /// The value that damage counts against.
    pub health: Option<String>,
    /// What is left of it at death. Without this, only a GM says who dies.
    pub dead_at: Option<i64>,
    /// What an attack must reach, in a game that rolls over. It can name the target's values.
    pub defence: Option<Formula>,
    /// The value that a target tests to avoid a hit.
    pub dodge: Option<String>,
    /// In each turn.
    pub actions: i64,
}

impl Default for Combat {
    fn default() -> Self {
        Self {
            initiative: Formula::dice(1, 20, 0),
            health: None,
            dead_at: None,
            defence: None,
            dodge: None,
            actions: 1,
        }
    }
}

#[derive(Debug, Deserialize)]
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

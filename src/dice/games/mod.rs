//! The rolls of other games, which a member asks for by name: `blades 3`. Each is a named test in `data/rolls.toml`.

mod form;
mod suggest;

use std::fmt::{self, Display};
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

pub(super) use self::form::{Form, Piece};
pub use self::suggest::game_suggestions;
use super::{Dice, Error, Given, Input, NamedTest, NoNames, TestRoll};
use crate::limits;

pub(super) const FILE: &str = include_str!("../../../data/rolls.toml");

/// The input that takes a signed number after a short form, in a roll that has no modifier.
pub(super) const EXTRA: &str = "extra";

/// The file is read when it is first needed. A test makes sure that it has no mistakes.
static ALL: LazyLock<Vec<GameRoll>> = LazyLock::new(|| read(FILE).unwrap_or_default());

/// One game's roll.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameRoll {
    /// What a member types, such as `cthulhu`.
    #[serde(skip)]
    pub name: String,
    /// Its other names.
    #[serde(default)]
    pub also: Vec<String>,
    pub title: String,
    /// A sentence or two.
    pub about: String,
    pub example: String,
    /// Its short forms and, once it is read, its names.
    #[serde(default, rename = "short")]
    pub(super) forms: Vec<Form>,
    /// What its total counts.
    pub(super) unit: Option<String>,
    /// How many times it is rolled, if more than once.
    pub(super) times: Option<usize>,
    #[serde(flatten)]
    pub(super) test: NamedTest,
}

/// A game roll with all its inputs.
#[derive(Clone, Debug)]
pub struct GameCall {
    pub roll: &'static GameRoll,
    pub inputs: Given,
}

/// Every game roll, with the most played first.
pub fn game_rolls() -> &'static [GameRoll] {
    &ALL
}

pub(super) fn read(file: &str) -> Result<Vec<GameRoll>, toml::de::Error> {
    let named = |(name, mut roll): (String, GameRoll)| {
        roll.forms.extend([&name].into_iter().chain(&roll.also).map(|name| Form::of_name(name)));
        GameRoll { name, ..roll }
    };
    Ok(toml::from_str::<IndexMap<_, _>>(file)?.into_iter().map(named).collect())
}

impl GameRoll {
    /// Its name and how its inputs are typed: `vampire dice [hunger N] [difficulty N]`.
    pub fn usage(&self) -> String {
        if self.test.inputs.is_empty() {
            self.name.clone()
        } else {
            format!("{} {}", self.name, self.test.usage())
        }
    }

    /// Its short forms, with `N` for each number: `Ncod`.
    pub fn short_forms(&self) -> impl Iterator<Item = String> {
        self.forms.iter().filter(|form| form.is_short).map(Form::to_string)
    }
}

impl GameCall {
    #[inline(never)]
    pub fn roll(&self, dice: &mut dyn Dice) -> Result<TestRoll, Error> {
        let mut work = limits::dice::ROLLING_WORK;
        self.roll.test.roll_within(self.inputs.clone(), &NoNames, dice, &mut work)
    }

    /// Each input with its name and value.
    pub fn each_input(&self) -> impl Iterator<Item = (&str, &Input, i64)> {
        let declared = self.roll.test.inputs.values();
        self.inputs.iter().zip(declared).map(|((name, value), input)| (name.as_str(), input, *value))
    }

    /// The inputs that aren't at their defaults.
    pub fn stated(&self) -> impl Iterator<Item = (&str, &Input, i64)> {
        self.each_input().filter(|(_, input, value)| !input.is_default(*value))
    }
}

impl PartialEq for GameCall {
    fn eq(&self, other: &Self) -> bool {
        self.roll.name == other.roll.name && self.inputs == other.inputs
    }
}

/// As a member would type it.
impl Display for GameCall {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.roll.name)?;
        let first = self.roll.test.inputs.keys().next();
        self.stated().try_for_each(|(name, input, value)| match value {
            _ if input.signed => write!(out, " {value:+}"),
            0.. if input.is_number() && first.is_some_and(|first| first == name) => write!(out, " {value}"),
            _ => write!(out, " {}", input.stating(name, value)),
        })
    }
}

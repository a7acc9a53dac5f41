//! What a named test is told before it is rolled.

use std::fmt;

use indexmap::IndexMap;
use itertools::join;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{NamedTest, Scope};
use crate::dice::error::did_you_mean;
use crate::dice::roll::Roller;
use crate::dice::{Error, ErrorKind, Formula, Names, is_name};
use crate::limits;

/// Inputs by name. Of two with the same name, the last stands.
pub type Given = Vec<(String, i64)>;

/// A number that a test takes. In a file, a number or a formula alone is its default, and `false` makes it a flag.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields)]
pub struct Input {
    /// Without one, it must be given. It need not lie within the bounds.
    pub default: Option<Formula>,
    /// What its name stands for with no number after it.
    pub alone: Option<i64>,
    /// Whether it is only on or off. A flag gets its default, its bounds and `alone` when the file is read.
    pub flag: bool,
    pub least: Option<i64>,
    pub most: Option<i64>,
    /// Whether it takes every number that is typed with a sign, as a modifier does.
    pub signed: bool,
    /// Words that stand for its values.
    pub words: IndexMap<String, i64>,
    /// Its other names.
    pub also: Vec<String>,
}

/// What is wrong with the inputs that a test was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputFault {
    #[error("This roll needs a number for {name}. It takes: {usage}.")]
    Missing { name: String, usage: String },
    #[error("{name} can't be {value}. Use {range}.")]
    OutOfRange { name: String, value: i64, range: String },
    #[error("{0} needs a number after it, as in {0} 2.")]
    NoNumber(String),
    #[error("{0} is given twice. Leave one out.")]
    Twice(String),
    #[error(
        "{typed} is nothing that this roll takes.{} It takes: {usage}. To start a label, put # before it.",
        did_you_mean(.nearest.as_deref())
    )]
    Unknown { typed: String, nearest: Option<String>, usage: String },
    #[error("This roll has its own dice, so {0} can't go here. Use a number, or roll those dice apart.")]
    Dice(String),
    #[error("This roll takes only whole numbers.")]
    Fraction,
    #[error(
        "{typed} is neither a number for {input} nor a sheet value.{} To start a label, put # before it.",
        did_you_mean(.nearest.as_deref())
    )]
    NoSuchValue { typed: String, input: String, nearest: Option<String> },
    #[error(
        "{0} comes after other words. Put it before them or, if it is part of a label, put # before that."
    )]
    AfterLabel(String),
    #[error("adv and dis aren't read there in a game's roll. Write it as: {0}.")]
    Edge(String),
    #[error("{fault} For example: {example}")]
    InGameRoll { fault: Box<Self>, example: &'static str },
    /// In the test's own words.
    #[error("{0}")]
    Refused(String),
}

impl From<InputFault> for ErrorKind {
    fn from(fault: InputFault) -> Self {
        Self::Input(fault.into())
    }
}

impl From<InputFault> for Error {
    fn from(fault: InputFault) -> Self {
        ErrorKind::from(fault).into()
    }
}

impl Input {
    fn into_flag(self) -> Self {
        let default = self.default.or_else(|| Some(Formula::number(0)));
        Self { default, flag: true, alone: Some(1), least: Some(0), most: Some(1), ..self }
    }

    pub fn is_default(&self, value: i64) -> bool {
        self.default.as_ref().and_then(Formula::as_number) == Some(value)
    }

    /// What a member types to give `value` to this input, which is called `name`: `hard`, `bonus` or `bonus 2`.
    pub fn stating(&self, name: &str, value: i64) -> String {
        let word = self.words.iter().find(|(_, stands_for)| **stands_for == value);
        let name = word.map_or(name, |(word, _)| word).replace('_', "-");
        match value {
            _ if word.is_some() || self.alone == Some(value) => name,
            _ if self.signed => format!("{name} {value:+}"),
            _ if self.flag => format!("{name}={value}"),
            _ => format!("{name} {value}"),
        }
    }

    /// Whether a number with no name before it can be meant for it.
    pub fn is_number(&self) -> bool {
        self.alone.is_none() && (self.words.is_empty() || self.default.is_none())
    }

    /// The range that `value` lies outside, in words.
    fn excludes(&self, value: i64) -> Option<String> {
        match (self.least, self.most) {
            _ if self.is_default(value) => None,
            (Some(least), Some(most)) if !(least..=most).contains(&value) => {
                Some(format!("{least} to {most}"))
            }
            (Some(least), None) if value < least => Some(format!("{least} or more")),
            (None, Some(most)) if value > most => Some(format!("{most} or less")),
            _ => None,
        }
    }

    fn usage(&self, name: &str) -> String {
        let name = name.replace('_', "-");
        let typed = match (self.words.is_empty(), self.alone) {
            (false, _) => join(self.words.keys(), "|"),
            (true, _) if self.default.is_none() => name,
            (true, _) if self.signed => format!("+{name}"),
            (true, Some(_)) if self.flag => name,
            (true, Some(_)) => format!("{name} [N]"),
            (true, None) => format!("{name} N"),
        };
        if self.default.is_some() { format!("[{typed}]") } else { typed }
    }
}

impl NamedTest {
    /// How its inputs are typed: `skill [bonus [N]] [hard|extreme]`.
    pub fn usage(&self) -> String {
        let usage = join(self.inputs.iter().map(|(name, input)| input.usage(name)), " ");
        if usage.is_empty() { "nothing".into() } else { usage }
    }

    /// Every word that means something among its inputs.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let inputs = self.inputs.iter();
        let words =
            inputs.flat_map(|(name, input)| [name].into_iter().chain(&input.also).chain(input.words.keys()));
        words.map(String::as_str)
    }

    /// The input that `word` names, and the value if the word stands for one.
    pub(in crate::dice) fn input_called(&self, word: &str) -> Option<(&str, &Input, Option<i64>)> {
        self.inputs.iter().filter(|_| !word.is_empty()).find_map(|(name, input)| {
            let value = input.words.iter().find(|(known, _)| is_name(word, known)).map(|(_, value)| *value);
            let is_named = || is_name(word, name) || input.also.iter().any(|other| is_name(word, other));
            (value.is_some() || is_named()).then_some((name.as_str(), input, value))
        })
    }

    /// Every input with its value, unless one is missing or refused. Anything else in `given` is ignored.
    pub fn complete(&self, given: &Given, names: &dyn Names) -> Result<Given, Error> {
        let mut inputs = Given::with_capacity(self.inputs.len());
        let mut work = limits::dice::ROLLING_WORK;
        for (name, input) in &self.inputs {
            let value = match (
                given.iter().rfind(|(typed, _)| typed == name || is_name(typed, name)),
                &input.default,
            ) {
                (Some(&(_, value)), _) => match input.excludes(value) {
                    Some(range) => {
                        return Err(InputFault::OutOfRange { name: name.clone(), value, range }.into());
                    }
                    None => value,
                },
                (None, Some(default)) => Scope::new(&inputs, &[], names)
                    .working(&mut work, |roller| roller.total(default.expr()))?,
                (None, None) => {
                    return Err(InputFault::Missing { name: name.clone(), usage: self.usage() }.into());
                }
            };
            inputs.push((name.clone(), value));
        }
        let refuse = |roller: &mut Roller| {
            for objection in &self.refusals {
                if roller.value(objection.when.expr())?.holds() {
                    return Err(InputFault::Refused(objection.says.told(roller)?).into());
                }
            }
            Ok(())
        };
        Scope::new(&inputs, &[], names).working(&mut work, refuse)?;
        Ok(inputs)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(InputVisitor)
    }
}

struct InputVisitor;

impl<'de> Visitor<'de> for InputVisitor {
    type Value = Input;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a default such as 0, false for a flag, or a table such as { least = 1, most = 10 }")
    }

    fn visit_bool<E: de::Error>(self, default: bool) -> Result<Input, E> {
        self.visit_i64(default.into()).map(Input::into_flag)
    }

    fn visit_i64<E: de::Error>(self, default: i64) -> Result<Input, E> {
        Ok(Input { default: Some(Formula::number(default)), ..Input::default() })
    }

    fn visit_u64<E: de::Error>(self, default: u64) -> Result<Input, E> {
        self.visit_str(&default.to_string())
    }

    fn visit_str<E: de::Error>(self, default: &str) -> Result<Input, E> {
        Ok(Input { default: Some(default.parse().map_err(E::custom)?), ..Input::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Input, A::Error> {
        let input = Input::deserialize(MapAccessDeserializer::new(map))?;
        Ok(if input.flag { input.into_flag() } else { input })
    }
}

//! A campaign's optional rules: what can be set, and what has been.

use std::collections::BTreeMap;

use itertools::join;
use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, refusal, refuse};
use crate::{limits, text};

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Stored, so it never changes.
    pub key: &'static str,
    pub title: &'static str,
    /// One line, of at most 100 characters.
    pub help: &'static str,
    pub kind: SettingKind,
}

#[derive(Clone, Copy, Debug)]
pub enum SettingKind {
    /// Off until a GM turns it on.
    Toggle,
    Number {
        least: i64,
        most: i64,
        default: i64,
    },
    /// The first is the default.
    OneOf(&'static [&'static str]),
    /// Names with commas between them, none by default.
    Names,
}

impl Setting {
    pub const fn new(key: &'static str, title: &'static str, help: &'static str, kind: SettingKind) -> Self {
        Self { key, title, help, kind }
    }

    /// The stored form of what a GM typed.
    fn read(&self, typed: &str) -> Result<String, Refusal> {
        let one_of = |choices: &[&str]| {
            let choice = choices.iter().find(|choice| text::same(choice, typed)).map(|&choice| choice.into());
            choice.ok_or_else(|| refusal!("{} can be {}.", self.title, choices.join(" or ")))
        };
        match self.kind {
            SettingKind::Toggle => one_of(&["off", "on"]),
            SettingKind::OneOf(choices) => one_of(choices),
            SettingKind::Number { least, most, .. } => match typed.trim().parse::<i64>() {
                Ok(number) if (least..=most).contains(&number) => Ok(number.to_string()),
                _ => refuse!("{} is a whole number from {least} to {most}.", self.title),
            },
            SettingKind::Names if typed.chars().count() > limits::LONG_TEXT => {
                refuse!("{} can be at most {} characters.", self.title, limits::LONG_TEXT)
            }
            SettingKind::Names => Ok(join(text::items(typed), ", ")),
        }
    }
}

/// The settings that a campaign's GMs have changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Options(BTreeMap<String, String>);

impl Options {
    pub fn set(&mut self, setting: &Setting, typed: &str) -> Result<(), Refusal> {
        self.0.insert(setting.key.into(), setting.read(typed)?);
        Ok(())
    }

    /// The value in force, as text.
    pub fn get(&self, setting: &Setting) -> String {
        let stored = self.0.get(setting.key).and_then(|value| setting.read(value).ok());
        stored.unwrap_or_else(|| match setting.kind {
            SettingKind::Toggle => "off".into(),
            SettingKind::Number { default, .. } => default.to_string(),
            SettingKind::OneOf(choices) => choices.first().copied().unwrap_or_default().into(),
            SettingKind::Names => String::new(),
        })
    }

    pub fn on(&self, setting: &Setting) -> bool {
        self.0.get(setting.key).is_some_and(|value| value == "on")
    }

    pub fn number(&self, setting: &Setting) -> i64 {
        self.get(setting).parse().unwrap_or_default()
    }

    pub fn names(&self, setting: &Setting) -> Vec<String> {
        text::items(&self.get(setting)).map(String::from).collect()
    }
}

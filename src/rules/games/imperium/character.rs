//! The sheet as it is stored. Its field names never change.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::rules::{Career, Rules};
use super::settings;
use super::stats::{Profile, Stat};
use crate::refusal::{Refusal, refuse};
use crate::rules::Options;
use crate::rules::file::Named;
use crate::text;

/// What a characteristic or an age can be set to. Scores over 100 are rare, but legal.
pub const SCORES: RangeInclusive<i64> = 1..=999;
/// How many advances a scheme can allow, or a character have taken, in one characteristic.
pub const ADVANCES: RangeInclusive<i64> = 0..=99;

pub const AMBIDEXTROUS: &str = "Ambidextrous";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub species: String,
    pub class: String,
    pub career: String,
    pub age: i64,
    pub characteristics: Profile,
    /// How far each score would be below 1, where it stops. Gains make this up first.
    #[serde(default, skip_serializing_if = "Profile::is_zero")]
    pub shortfall: Profile,
    pub abilities: Vec<String>,
    /// Copied from the career, so that it outlasts a change of house rules.
    #[serde(default)]
    pub scheme: Profile,
    /// Every advance ever taken, in any career.
    #[serde(default)]
    pub advances: Profile,
    /// Oldest first.
    #[serde(default)]
    pub past_careers: Vec<String>,
    #[serde(default)]
    pub added_exits: Vec<String>,
    #[serde(default)]
    pub barred_exits: Vec<String>,
    #[serde(default)]
    pub mutations: Vec<String>,
    #[serde(default)]
    pub powers: Vec<String>,
    /// Powers paid for and not learnt, each with the number of awards of XP that stood at the last try.
    #[serde(default, rename = "private_studying")]
    pub studying: IndexMap<String, i64>,
    #[serde(default)]
    pub disorders: Vec<String>,
    /// Where a GM has moved the start of old age for this character alone.
    #[serde(default)]
    pub old_age: Option<i64>,
    #[serde(default)]
    pub hand: Hand,
    #[serde(default)]
    pub sex: String,
    #[serde(default)]
    pub height: String,
    #[serde(default)]
    pub languages: String,
    #[serde(default)]
    pub alignment: String,
    /// Answers to the background questions, by the question's name.
    #[serde(default)]
    pub background: IndexMap<String, String>,
}

impl Character {
    /// Takes the spelling that the rules now have for each name.
    pub fn respell(&mut self, rules: &Rules) {
        rules.species.respell([&mut self.species]);
        rules.classes.respell([&mut self.class]);
        rules
            .careers
            .respell(self.added_exits.iter_mut().chain(&mut self.barred_exits).chain([&mut self.career]));
        rules.catalogue.respell(&mut self.abilities);
        rules.powers.respell(&mut self.powers);
        rules.powers.respell_keys(&mut self.studying);
    }

    /// Moves a score. It shows as at least 1, but the whole of a loss counts.
    pub fn shift(&mut self, stat: Stat, by: i64) {
        let in_full = self.characteristics[stat] - self.shortfall[stat] + by;
        self.characteristics[stat] = in_full.max(1);
        self.shortfall[stat] = self.characteristics[stat] - in_full;
    }

    /// A score that is set by hand has no shortfall to make up.
    pub fn set_score(&mut self, stat: Stat, score: i64) {
        if score != self.characteristics[stat] {
            (self.characteristics[stat], self.shortfall[stat]) = (score, 0);
        }
    }

    /// `52`, or `1 (-10)` with a shortfall.
    pub fn score_in_words(&self, stat: Stat) -> String {
        match (self.characteristics[stat], self.shortfall[stat]) {
            (score, 0) => score.to_string(),
            (score, shortfall) => format!("{score} ({})", score - shortfall),
        }
    }

    pub fn is_ambidextrous(&self) -> bool {
        self.abilities.iter().any(|held| held.eq_ignore_ascii_case(AMBIDEXTROUS))
    }

    /// The scheme caps the total ever taken, so an earlier career's advances count against it.
    pub fn advances_left(&self, stat: Stat) -> i64 {
        (self.scheme[stat] - self.advances[stat]).max(0)
    }

    /// The age past which each full ten years takes its toll.
    pub fn old_age(&self, options: &Options) -> i64 {
        self.old_age.unwrap_or_else(|| options.number(&settings::OLD_AGE))
    }

    /// An empty answer takes the question off the sheet.
    pub fn answer(&mut self, question: &str, answer: String) {
        if answer.is_empty() {
            self.background.shift_remove(question);
        } else {
            self.background.insert(question.into(), answer);
        }
    }

    /// Writes in a career, its class and its scheme.
    pub fn take_up(&mut self, career: Named<Career>) {
        self.career = career.name.into();
        self.class.clone_from(&career.class);
        self.scheme = career.scheme;
    }
}

/// Both the rules and a sheet are respelt as they are read, so names are compared exactly.
pub fn holds(names: &[String], name: &str) -> bool {
    names.iter().any(|held| held == name)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Hand {
    #[default]
    Right,
    Left,
}

impl Hand {
    /// Reads `left`, `R` or `Right-handed`.
    pub fn read(typed: &str) -> Result<Self, Refusal> {
        match text::fold(typed).split(' ').next() {
            Some("r" | "right") => Ok(Self::Right),
            Some("l" | "left") => Ok(Self::Left),
            _ => refuse!("Handedness is right or left. Ambidextrous is an ability."),
        }
    }
}

//! Prerequisites, written as a rulebook would: `["DEX 13", "Dodge", "Drive 6 or Pilot 6"]`.

use std::fmt;

use serde::Deserialize;

use super::character::Character;
use super::stats::{Ability, Stat};
use super::validate::SHORT_LIST;
use crate::rules::file::{Entries, Report};
use crate::rules::reading::numbered;
use crate::text;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "Vec<String>")]
#[cfg_attr(test, schemars(with = "Vec<String>"))]
pub struct Needs {
    written: Vec<String>,
    /// Every line must have one alternative that holds.
    lines: Vec<Vec<Need>>,
}

#[derive(Debug, PartialEq)]
enum Need {
    Perk(String),
    Score(Ability, i64),
    Attack(i64),
    Ranks(String, i64),
}

impl From<Vec<String>> for Needs {
    fn from(written: Vec<String>) -> Self {
        Self { written, lines: Vec::new() }
    }
}

impl Needs {
    /// Reads the lines, now that the names in the file are known.
    pub fn resolve(&mut self, report: &mut Report, path: &[&str], perks: &Entries<()>, skills: &Entries<()>) {
        let count = self.written.iter().map(|line| line.split(" or ").count()).sum();
        if report.exceeds(path, count, SHORT_LIST, "prerequisites") {
            return;
        }
        let mut read = |written: &str| {
            let need = Need::read(written.trim(), perks, skills);
            match (&need, numbered(written)) {
                (Some(_), _) => {}
                (None, Some((name, _))) => report.refers(path, "score or skill", name, skills),
                (None, None) => report.refers(path, "feat or talent", written, perks),
            }
            need
        };
        let mut alternatives = |line: &String| match perks.get(line) {
            Some(perk) => vec![Need::Perk(perk.name.into())],
            None => line.split(" or ").filter_map(&mut read).collect(),
        };
        self.lines = self.written.iter().map(&mut alternatives).collect();
    }

    pub fn met_by(&self, character: &Character) -> bool {
        self.lines.iter().all(|line| line.iter().any(|need| need.met_by(character)))
    }
}

impl Need {
    fn read(written: &str, perks: &Entries<()>, skills: &Entries<()>) -> Option<Self> {
        // A talent's name can end in a number, so names come first.
        if let Some(perk) = perks.get(written) {
            return Some(Self::Perk(perk.name.into()));
        }
        let (name, least) = numbered(written)?;
        if text::same(name, Stat::BaseAttack.name()) {
            return Some(Self::Attack(least));
        }
        let score = name.parse().ok().map(|ability| Self::Score(ability, least));
        score.or_else(|| skills.get(name).map(|skill| Self::Ranks(skill.name.into(), least)))
    }

    fn met_by(&self, character: &Character) -> bool {
        match self {
            Self::Perk(name) => character.has(name),
            Self::Score(ability, least) => character.score(*ability) >= *least,
            Self::Attack(least) => character.bonus(Stat::BaseAttack.name()) >= *least,
            Self::Ranks(skill, least) => character.ranks.to(skill) >= *least,
        }
    }
}

impl fmt::Display for Needs {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written.join(", "))
    }
}

//! A character as it is stored, and the values of its skills.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::attribute::{Attribute, Scores};
use super::rules::{Rules, Skill};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    pub species: String,
    /// Empty for a plain member of the species.
    #[serde(default)]
    pub race: String,
    pub age: i64,
    /// What age added to the starting skills. It is part of their training already.
    #[serde(default)]
    pub age_bonus: i64,
    /// As chosen at creation, after which they have no effect. An entered character has none.
    #[serde(default)]
    pub ranks: Option<Scores>,
    pub attributes: Scores,
    #[serde(default)]
    pub demeanours: Vec<String>,
    #[serde(default)]
    pub affinities: Vec<String>,
    #[serde(default)]
    pub aversions: Vec<String>,
    /// Each learnt skill's value without its governing value, which follows the character's traits.
    #[serde(default)]
    pub training: IndexMap<String, i64>,
    /// Bought with fate points at creation.
    #[serde(default)]
    pub advantages: Vec<String>,
    #[serde(default)]
    pub ambidextrous: bool,
}

impl Character {
    /// Takes the spelling that the rules now have for each name, so that they can be compared exactly.
    pub fn respell(&mut self, rules: &Rules) {
        rules.demeanours.respell(&mut self.demeanours);
        rules.concepts.respell(self.affinities.iter_mut().chain(&mut self.aversions));
        rules.skills.respell_keys(&mut self.training);
    }

    pub fn training_in(&self, skill: &str) -> Option<i64> {
        self.training.get(skill).copied()
    }

    pub fn train(&mut self, skill: &str, training: i64) {
        self.forget(skill);
        self.training.insert_sorted(skill.into(), training);
    }

    pub fn forget(&mut self, skill: &str) {
        self.training.shift_remove(skill);
    }
}

impl Rules {
    /// Section 3.11. A skill that the rules no longer list is governed by nothing.
    pub fn governing_value(&self, character: &Character, skill: &str) -> i64 {
        self.skills.get_exactly(skill).map_or(0, |skill| self.govern(character, &skill))
    }

    fn govern(&self, character: &Character, skill: &Skill) -> i64 {
        let worth = &self.governing;
        let attribute =
            |&attribute: &Attribute| *self.governing_attribute.at(character.attributes.of(attribute));
        let demeanour = |name: &String| {
            let opposites = self.demeanours.get_exactly(name).map_or(&[][..], |listed| &listed.entry.opposes);
            let opposed = opposites.iter().any(|opposite| character.demeanours.contains(opposite));
            i64::from(character.demeanours.contains(name)) * worth.demeanour
                + i64::from(opposed) * worth.opposite
        };
        let concept = |name: &String| {
            i64::from(character.affinities.contains(name)) * worth.affinity
                + i64::from(character.aversions.contains(name)) * worth.aversion
        };
        let factors = (skill.attributes.iter().map(attribute))
            .chain(skill.demeanours.iter().map(demeanour))
            .chain(skill.concepts.iter().map(concept));
        factors.sum::<i64>().max(worth.least).min(worth.most)
    }

    pub fn skill_value(&self, character: &Character, skill: &str) -> i64 {
        character.training_in(skill).unwrap_or_default() + self.governing_value(character, skill)
    }

    /// The character's own skills, then all the others.
    pub fn skill_names<'a>(&'a self, character: &'a Character) -> impl Iterator<Item = &'a str> {
        let untrained = self.skills.names().filter(|name| character.training_in(name).is_none());
        character.training.keys().map(String::as_str).chain(untrained)
    }
}

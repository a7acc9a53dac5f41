//! A character as it is stored, and the values of its skills.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::attribute::Scores;
use super::rules::{Rules, Skill};
use crate::rules::Sum;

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
        let attributes =
            skill.attributes.iter().map(|&one| *self.governing_attribute.at(character.attributes.of(one)));
        let traits = self.governing_traits(character, skill).map(|(_, worth)| worth);
        attributes.chain(traits).sum::<i64>().max(self.governing.least).min(self.governing.most)
    }

    /// Each of the character's traits that governs a skill, with what it is worth.
    fn governing_traits<'a>(
        &'a self,
        character: &'a Character,
        skill: &'a Skill,
    ) -> impl Iterator<Item = (&'a str, i64)> {
        let worth = &self.governing;
        let held = |list: &'a [String], name: &String, worth| {
            list.iter().find(|held| *held == name).map(|held| (held.as_str(), worth))
        };
        let demeanours = skill.demeanours.iter().flat_map(move |name| {
            let opposites = self.demeanours.get_exactly(name).map_or(&[][..], |listed| &listed.entry.opposes);
            let opposed =
                opposites.iter().find_map(|opposite| held(&character.demeanours, opposite, worth.opposite));
            [held(&character.demeanours, name, worth.demeanour), opposed]
        });
        let concepts = skill.concepts.iter().flat_map(move |name| {
            [
                held(&character.affinities, name, worth.affinity),
                held(&character.aversions, name, worth.aversion),
            ]
        });
        demeanours.chain(concepts).flatten()
    }

    /// A skill's value, with each trait that governs it under its own name.
    pub fn itemised(&self, character: &Character, skill: &str) -> Sum {
        let traits = self
            .skills
            .get_exactly(skill)
            .into_iter()
            .flat_map(|skill| self.governing_traits(character, skill.entry));
        let named = traits.fold(Sum::default(), |sum, (name, worth)| sum.plus_any(worth, name));
        Sum::of(skill, self.skill_value(character, skill) - named.total()).and(&named)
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

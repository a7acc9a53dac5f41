//! A character as it is stored.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use itertools::join;
use serde::{Deserialize, Serialize};

use super::attribute::Attribute;
use super::rules::{Rules, Species};
use super::settings::SKILL_ADJUSTMENT;
use crate::limits;
use crate::rules::Options;
use crate::rules::file::Named;
use crate::text::Key;

pub const STAMINA: &str = "Stamina";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    pub species: String,
    /// What force rests on, in kilograms: see [`Species::mass_for_force`].
    pub average_mass: i64,
    #[serde(default)]
    pub skill_adjustment: i64,
    #[serde(default)]
    pub mass: i64,
    #[serde(default)]
    pub height: String,
    #[serde(default)]
    pub looks: String,
    pub attributes: BTreeMap<Attribute, i64>,
    /// From occupations, without what an attribute adds.
    #[serde(default)]
    pub bonuses: IndexMap<String, i64>,
    #[serde(default)]
    pub abilities: Vec<String>,
    #[serde(default)]
    pub stages: Vec<Stage>,
    /// When unhurt.
    pub stamina: i64,
    /// The balance of the damage track, which the ledger keeps.
    #[serde(skip)]
    pub stamina_lost: i64,
    #[serde(default)]
    pub armour: i64,
    /// Hand-to-hand damage that has been swapped for dice.
    #[serde(default)]
    pub damage_dice: i64,
    /// What an overload takes from first.
    #[serde(default)]
    pub burdened: Option<Attribute>,
    /// A GM's order for the next stage.
    #[serde(default)]
    pub next_occupation: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    pub occupation: String,
    /// How far each roll fell short of its best, which a stage as Leader can make up.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub shortfall: IndexMap<String, i64>,
}

impl Character {
    /// Copies what a sheet needs of its species, so that it outlives a change of the rules.
    pub fn become_one_of(&mut self, species: Named<Species>) {
        self.species = species.name.into();
        self.average_mass = species.mass_for_force(self.mass);
        self.skill_adjustment = species.skill_adjustment;
        self.armour = species.armour;
    }

    /// The species, if force goes by the character's own mass in it.
    pub fn sized_species<'r>(&self, rules: &'r Rules) -> Option<Named<'r, Species>> {
        rules.species.get(&self.species).filter(|species| species.comes_in_all_sizes())
    }

    /// Sets a `new` mass. Without one, it only corrects a sheet that was stored with its species' average mass.
    pub fn reweigh(&mut self, rules: &Rules, new: Option<i64>) {
        let changed = new.is_some_and(|new| new != self.mass);
        self.mass = new.unwrap_or(self.mass);
        if let Some(species) = self.sized_species(rules)
            && (changed || self.average_mass == species.average_mass())
        {
            self.average_mass = species.mass_for_force(self.mass);
        }
    }

    pub fn attribute(&self, attribute: Attribute) -> i64 {
        self.attributes.get(&attribute).copied().unwrap_or_default()
    }

    pub fn bonus(&self, name: &str) -> i64 {
        self.bonuses.get(name).copied().unwrap_or_default()
    }

    /// Adds to stamina, an attribute or a bonus.
    pub fn gain(&mut self, name: &str, amount: i64) {
        let figure = match Attribute::spelt(name) {
            Some(attribute) => self.attributes.entry(attribute).or_default(),
            None if name == STAMINA => &mut self.stamina,
            None => self.bonuses.entry(name.into()).or_default(),
        };
        *figure = (*figure + amount).clamp(-limits::FIGURE, limits::FIGURE);
        self.bonuses.retain(|_, amount| *amount != 0);
    }

    pub fn learn<'a>(&mut self, abilities: impl IntoIterator<Item = &'a String>) {
        let mut held: HashSet<_> = self.abilities.iter().map(|name| Key::of(name)).collect();
        self.abilities.extend(abilities.into_iter().filter(|name| held.insert(Key::of(name))).cloned());
    }

    /// Takes the spelling that the rules now have for each name, so that they can be compared exactly.
    pub fn respell(&mut self, rules: &Rules) {
        rules.bonuses.respell_keys(&mut self.bonuses);
        for stage in &mut self.stages {
            rules.occupations.respell([&mut stage.occupation]);
            rules.bonuses.respell_keys(&mut stage.shortfall);
        }
    }

    pub fn stamina_left(&self) -> i64 {
        self.stamina - self.stamina_lost
    }

    pub fn occupations(&self) -> Vec<&str> {
        self.stages.iter().map(|stage| stage.occupation.as_str()).collect()
    }

    /// `Scout 2, Medic`.
    pub fn career(&self) -> String {
        join(self.stages_by_occupation().map(|(_, counted)| counted), ", ")
    }

    /// Each occupation, alone and with its count of stages.
    pub fn stages_by_occupation(&self) -> impl Iterator<Item = (&str, String)> {
        let mut counts = IndexMap::<&str, usize>::new();
        for occupation in self.occupations() {
            *counts.entry(occupation).or_default() += 1;
        }
        counts
            .into_iter()
            .map(|(name, count)| (name, if count == 1 { name.into() } else { format!("{name} {count}") }))
    }

    pub fn skill_per_stage(&self, rules: &Rules, options: &Options) -> i64 {
        let adjustment = if options.on(&SKILL_ADJUSTMENT) { self.skill_adjustment } else { 0 };
        (rules.stages.skill + adjustment).max(1)
    }

    /// The skill that this character's stages rest on.
    pub fn skill_in_use(&self, rules: &Rules, options: &Options) -> i64 {
        self.skill_per_stage(rules, options).saturating_mul(self.stages.len().try_into().unwrap_or(i64::MAX))
    }
}

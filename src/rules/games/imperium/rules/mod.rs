//! The rules file: what each section holds.

mod abilities;
mod careers;
mod chart;
mod goods;
mod prepare;
mod species;

use indexmap::IndexMap;
use serde::Deserialize;

pub use self::abilities::{Ability, Catalogue, Grant, Learnable};
pub use self::careers::{Career, Chances, Class, FORCED_CHANGE, Training};
pub use self::chart::Chart;
pub use self::goods::{Goods, Kit, item};
pub use self::species::{Mutation, SECOND_ROLL, Species, SpeciesTables};
use super::character::Character;
use crate::dice::Formula;
use crate::rules::fight::StatBlock;
use crate::rules::file::{Describe, Entries, Named, RollTable, SharedValue, Source, share_fields};
use crate::rules::{
    CommonManoeuvre, ConditionRule, DeclaredTrack, Location, Manoeuvre, RangeBand, Terms, playable,
};

/// How often a result that can't stand is rolled again, before it is chosen instead or dropped.
pub const REROLLS: usize = 10;
/// The table that every mutation starts on.
pub const MUTATIONS: &str = "Mutations";

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub terms: SharedValue<Terms>,
    pub creation: SharedValue<Creation>,
    pub age: Age,
    pub costs: Costs,
    pub play: SharedValue<Play>,
    pub species: Entries<Species>,
    pub classes: Entries<Class>,
    pub careers: Entries<Career>,
    pub abilities: Entries<Ability>,
    pub ability_tables: Entries<Chart>,
    #[serde(default)]
    pub tables: Entries<RollTable>,
    #[serde(default)]
    pub mutations: Entries<Mutation>,
    #[serde(default)]
    pub disciplines: Entries<Note>,
    #[serde(default)]
    pub powers: Entries<Power>,
    #[serde(default)]
    pub goods: Entries<Goods>,
    #[serde(default)]
    pub kits: Entries<Kit>,
    #[serde(default)]
    pub questions: Entries<Note>,
    #[serde(default)]
    pub tracks: Entries<DeclaredTrack>,
    #[serde(default)]
    pub conditions: Entries<ConditionRule>,
    #[serde(default)]
    pub manoeuvres: Entries<CommonManoeuvre>,
    #[serde(default)]
    pub ranges: Entries<RangeBand>,
    #[serde(default)]
    pub locations: Entries<Location>,
    #[serde(default)]
    pub foes: Entries<StatBlock>,
    #[serde(skip)]
    pub catalogue: Catalogue,
    /// `None` when no species can be rolled.
    #[serde(skip)]
    pub species_tables: SharedValue<Option<SpeciesTables>>,
}

share_fields!(Rules {
    shared: [
        terms,
        creation,
        play,
        species,
        classes,
        careers,
        abilities,
        ability_tables,
        tables,
        mutations,
        disciplines,
        powers,
        goods,
        kits,
        questions,
        catalogue,
        species_tables,
        tracks,
        conditions,
        manoeuvres,
        ranges,
        locations,
        foes,
    ],
    own: [age, costs],
});

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Creation {
    #[serde(default)]
    pub source: Source,
    /// Added to each base score.
    pub characteristic: Formula,
    #[serde(default)]
    pub characteristic_source: Source,
    pub random_abilities: Formula,
    pub chosen_abilities: Formula,
    /// Each full `willpower_per_power` above this gives one more starting power.
    pub psychic_willpower: i64,
    pub willpower_per_power: i64,
    /// Of ammunition, with each gun that a career gives.
    pub clips: u32,
    pub language: String,
}

impl Creation {
    /// How many powers a new psyker has beyond one of each discipline.
    pub fn further_powers(&self, willpower: i64) -> usize {
        usize::try_from((willpower - self.psychic_willpower) / self.willpower_per_power).unwrap_or(0)
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Age {
    #[serde(default)]
    pub source: Source,
    pub adult: i64,
    /// Lost for each year short of `adult`, and each ten years of old age.
    pub penalty: i64,
}

/// In XP.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Costs {
    #[serde(default)]
    pub source: Source,
    pub characteristic: i64,
    pub career_ability: i64,
    pub other_ability: i64,
    pub power_per_difficulty: i64,
    pub easy_power: i64,
    pub variable_power: i64,
    pub career_exit: i64,
    pub breaking_career: i64,
    pub changing_class: i64,
}

impl Costs {
    /// Each one's key, what it buys, and its price.
    pub fn listed(&self) -> [(&'static str, &'static str, i64); 9] {
        [
            ("characteristic", "Characteristic advance (house)", self.characteristic),
            ("career_ability", "Career ability", self.career_ability),
            ("other_ability", "Other ability, if a GM agrees", self.other_ability),
            (
                "power_per_difficulty",
                "Psychic power, for each point of Difficulty",
                self.power_per_difficulty,
            ),
            ("easy_power", "Psychic power of Difficulty 0", self.easy_power),
            ("variable_power", "Psychic power of variable Difficulty", self.variable_power),
            ("career_exit", "Career exit", self.career_exit),
            ("breaking_career", "Breaking a career", self.breaking_career),
            ("changing_class", "Changing class", self.changing_class),
        ]
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Play {
    #[serde(default)]
    pub source: Source,
    /// What one advance adds to a characteristic.
    pub advance: Formula,
    pub off_hand: i64,
    /// To Initiative, for each step of encumbrance.
    pub encumbrance: i64,
    /// To hit, with a weapon that needs training.
    pub untrained: i64,
    /// Each full 10 of Strength over this adds 1 to damage in close combat.
    pub mighty_over: i64,
    /// The chance, in per cent, that a parry between a power weapon and another destroys the other.
    pub power_parry: i64,
    /// The actions that a psychic power takes.
    pub power_actions: i64,
    /// What a matched failure with one adds to each of these tracks.
    pub perils: IndexMap<String, i64>,
}

/// An entry that is only its words.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Note {
    #[serde(default)]
    pub source: Source,
    pub text: String,
}

impl Describe for Note {
    fn detail(&self) -> String {
        self.text.clone()
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Power {
    #[serde(default)]
    pub source: Source,
    pub discipline: String,
    #[serde(default)]
    pub difficulty: i64,
    /// Its Difficulty depends on the target.
    #[serde(default)]
    pub variable: bool,
    #[serde(default)]
    pub forbidden: bool,
    #[serde(default)]
    pub text: String,
    /// What it does. Its test, and whatever else all powers share, are filled in on loading.
    pub action: Option<Box<Manoeuvre>>,
}

playable!(Power: text, source, action);

impl Power {
    pub fn price(&self, costs: &Costs) -> i64 {
        match self.difficulty {
            _ if self.variable => costs.variable_power,
            0 => costs.easy_power,
            difficulty => difficulty * costs.power_per_difficulty,
        }
    }

    /// `Telepathy, Difficulty 10`.
    pub fn rating(&self) -> String {
        let forbidden = if self.forbidden { ", forbidden" } else { "" };
        if self.variable {
            format!("{}, variable Difficulty{forbidden}", self.discipline)
        } else {
            format!("{}, Difficulty {}{forbidden}", self.discipline, self.difficulty)
        }
    }
}

impl Describe for Power {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        format!("{}. {}", self.rating(), self.text)
    }
}

impl Rules {
    /// The basic careers of a class.
    pub fn basic_careers<'r>(&'r self, class: &str) -> impl Iterator<Item = Named<'r, Career>> {
        self.careers.iter().filter(move |career| !career.advanced && career.class == class)
    }

    /// The table that a species rolls its random abilities on. A species with none is barred from the class.
    pub fn column(&self, class: &str, species: &str) -> Option<(&Chart, &RollTable)> {
        let chart = self.ability_tables.get(class)?.entry;
        Some((chart, chart.column(&self.species.get(species)?.heading)?))
    }

    pub fn class_bars(&self, class: &str, species: &str) -> bool {
        self.species.get(species).is_some() && self.column(class, species).is_none()
    }

    /// Why a character can't enter a class. One who is in it already, however they came there, is not asked again.
    pub fn shut_out_of_class(&self, class: Named<Class>, character: &Character) -> Option<String> {
        if class.name == character.class {
            return None;
        }
        if self.class_bars(class.name, &character.species) {
            return Some(format!("{} takes no {}", class.name, character.species));
        }
        (!class.admits(&character.characteristics))
            .then(|| format!("{} needs {}", class.name, class.requirement()))
    }

    /// Why a character can't enter a career.
    pub fn shut_out_of(&self, career: Named<Career>, character: &Character) -> Option<String> {
        if career.bars(&character.species) {
            return Some(format!("takes no {}", character.species));
        }
        self.shut_out_of_class(self.classes.get(&career.class)?, character)
    }

    /// The disciplines that these abilities open, each once.
    pub fn disciplines_of(&self, abilities: &[String]) -> Vec<&str> {
        let mut disciplines = Vec::new();
        for discipline in abilities.iter().filter_map(|name| self.catalogue.get(name)?.discipline.as_deref())
        {
            if !disciplines.contains(&discipline) {
                disciplines.push(discipline);
            }
        }
        disciplines
    }
}

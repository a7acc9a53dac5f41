//! What a character is made of: races, classes, backgrounds, skills, talents and feats.

use serde::Deserialize;

use super::row;
use crate::rules::file::{House, Source};
use crate::rules::games::d20_40k::needs::Needs;
use crate::rules::games::d20_40k::stats::{Ability, Bonus, Scores, Stat};
use crate::rules::{self, Manoeuvre, Modifier};

/// The speed that armour's figures assume, and a race's unless it says otherwise.
pub const USUAL_SPEED: i64 = 30;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Size {
    pub source: Source,
    pub bonus: Bonus,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Race {
    pub source: Source,
    pub house: House,
    pub text: String,
    pub scores: Scores,
    pub size: String,
    pub speed: i64,
    /// In heavy armour, where that differs.
    pub heavy_speed: Option<i64>,
    pub skill_points: i64,
    pub feats: usize,
    /// One of its starting feats must be from these.
    pub first_feat: Vec<String>,
    pub level_adjustment: i64,
    /// The sides of each hit die that it has before any class.
    pub hit_dice: Vec<u32>,
    pub bonus: Bonus,
    pub class_skills: Vec<String>,
    pub talents: Vec<String>,
    /// Weapons and armour that it needs no feat for.
    pub proficient: Vec<String>,
    pub never_psychic: bool,
    pub traits: Vec<String>,
    pub titles: Vec<String>,
    /// The backgrounds that the dice pick from, unless all suit it.
    pub backgrounds: Vec<String>,
    /// These three replace the lists that `levels` and `credit` have for everyone.
    pub suggested_feats: Option<Vec<String>>,
    pub kit_weapons: Option<Vec<String>>,
    pub kit_armour: Option<Vec<String>>,
    pub effects: Vec<Modifier>,
}

impl Default for Race {
    fn default() -> Self {
        Self {
            source: Source::default(),
            house: House::default(),
            text: String::new(),
            scores: Scores::new(),
            size: "Medium".into(),
            speed: USUAL_SPEED,
            heavy_speed: None,
            skill_points: 0,
            feats: 2,
            first_feat: Vec::new(),
            level_adjustment: 0,
            hit_dice: Vec::new(),
            bonus: Bonus::default(),
            class_skills: Vec::new(),
            talents: Vec::new(),
            proficient: Vec::new(),
            never_psychic: false,
            traits: Vec::new(),
            titles: Vec::new(),
            backgrounds: Vec::new(),
            suggested_feats: None,
            kit_weapons: None,
            kit_armour: None,
            effects: Vec::new(),
        }
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Class {
    pub source: Source,
    pub house: House,
    pub text: String,
    pub hit_die: u32,
    pub skill_points: i64,
    pub attack: Vec<i64>,
    pub fortitude: Vec<i64>,
    pub reflex: Vec<i64>,
    pub will: Vec<i64>,
    pub defense: Vec<i64>,
    pub leadership: Vec<i64>,
    pub skills: Vec<String>,
    pub talents: Vec<String>,
    pub bonus_feats: Vec<String>,
    pub priorities: Vec<Ability>,
    pub suggested_skills: Vec<String>,
    /// Talents and feats, the best first.
    pub suggested_picks: Vec<String>,
    /// Those of its talents and bonus feats that grow with the levels in it.
    #[serde(skip)]
    pub perks_by_level: Vec<String>,
}

impl Class {
    /// Each column of the level table, with its key in the file.
    pub fn columns(&self) -> [(&'static str, Stat, &[i64]); 6] {
        [
            ("attack", Stat::BaseAttack, &self.attack),
            ("fortitude", Stat::Fortitude, &self.fortitude),
            ("reflex", Stat::Reflex, &self.reflex),
            ("will", Stat::Will, &self.will),
            ("defense", Stat::Defense, &self.defense),
            ("leadership", Stat::Leadership, &self.leadership),
        ]
    }

    pub fn bonus_at(&self, level: i64) -> Bonus {
        self.columns().into_iter().map(|(_, stat, column)| (stat.name(), row(column, level))).collect()
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Background {
    pub source: Source,
    pub house: House,
    pub text: String,
    /// The youngest that it allows.
    pub age: i64,
    pub needs: Needs,
    pub bonus: Bonus,
    pub picks: usize,
    pub skills: Vec<String>,
    pub feats: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Skill {
    pub source: Source,
    pub house: House,
    pub text: String,
    pub ability: Option<Ability>,
    pub trained: bool,
    pub hampered: bool,
    /// What an opponent rolls, unless it is the same.
    pub against: Option<String>,
}

/// A talent or a feat.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Perk {
    pub source: Source,
    pub house: House,
    pub text: String,
    pub needs: Needs,
    pub bonus: Bonus,
    pub choose: Option<Subjects>,
    pub times: Option<Times>,
    pub special: Option<Special>,
    pub repeatable: bool,
    pub psychic: bool,
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<rules::Weapon>>,
}

/// The skills or weapons that a perk is taken for.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Subjects {
    pub weapon: bool,
    pub from: Vec<String>,
    pub usable: bool,
    pub count: usize,
    pub bonus: i64,
}

impl Default for Subjects {
    fn default() -> Self {
        Self { weapon: false, from: Vec::new(), usable: false, count: 1, bonus: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Times {
    #[serde(rename = "class level")]
    ClassLevel,
    #[serde(rename = "wisdom")]
    Wisdom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Special {
    #[serde(rename = "finesse")]
    Finesse,
    #[serde(rename = "any skill")]
    AnySkill,
    #[serde(rename = "stays conscious")]
    StaysConscious,
}

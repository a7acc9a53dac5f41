//! The rules file's shape. The file's own comments say what each figure means.

use serde::Deserialize;

use super::needs::Needs;
use super::stats::{Ability, Bonus, Scores, Stat};
use crate::dice::Formula;
use crate::rules::fight::StatBlock;
use crate::rules::file::{Entries, House, SharedMap, SharedValue, Source, share_fields};
use crate::rules::{
    self, CommonManoeuvre, ConditionRule, DeclaredTrack, Location, Manoeuvre, Modifier, RangeBand, Terms,
    playable,
};
use crate::text::Key;

/// The speed that armour's figures assume, and a race's unless it says otherwise.
pub const USUAL_SPEED: i64 = 30;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub terms: SharedValue<Terms>,
    pub scores: SharedValue<ScoreRules>,
    pub levels: SharedValue<Levels>,
    pub action_points: ActionPoints,
    pub combat: Combat,
    pub credit: SharedValue<Credit>,
    pub sizes: Entries<Size>,
    pub races: Entries<Race>,
    pub classes: Entries<Class>,
    #[serde(default)]
    pub backgrounds: Entries<Background>,
    pub skills: Entries<Skill>,
    #[serde(default)]
    pub talents: Entries<Perk>,
    #[serde(default)]
    pub feats: Entries<Perk>,
    #[serde(default)]
    pub armour: Entries<Armour>,
    #[serde(default)]
    pub weapons: Entries<Weapon>,
    #[serde(default)]
    pub goods: Entries<Goods>,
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
    /// Of the weapons, armour and goods together.
    #[serde(skip)]
    pub ware_names: Entries<()>,
    /// The skills and arms that each name, or field such as `art`, can mean after a perk.
    #[serde(skip)]
    pub subjects: SharedMap<Key, Vec<String>>,
    /// The skills of each family, such as `Knowledge`.
    #[serde(skip)]
    pub families: SharedMap<Key, Vec<String>>,
}

share_fields!(Rules {
    shared: [
        terms,
        scores,
        levels,
        credit,
        sizes,
        races,
        classes,
        backgrounds,
        skills,
        talents,
        feats,
        armour,
        weapons,
        goods,
        ware_names,
        subjects,
        families,
        tracks,
        conditions,
        manoeuvres,
        ranges,
        locations,
        foes,
    ],
    own: [action_points, combat],
});

/// What is suggested to a character of some race.
pub struct Staples<'r> {
    pub feats: &'r [String],
    pub weapons: &'r [String],
    pub armour: &'r [String],
}

impl Rules {
    pub fn staples(&self, race: &str) -> Staples<'_> {
        let race = self.races.get(race).map(|race| race.entry);
        Staples {
            feats: race
                .and_then(|race| race.suggested_feats.as_ref())
                .unwrap_or(&self.levels.suggested_feats),
            weapons: race.and_then(|race| race.kit_weapons.as_ref()).unwrap_or(&self.credit.kit_weapons),
            armour: race.and_then(|race| race.kit_armour.as_ref()).unwrap_or(&self.credit.kit_armour),
        }
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ScoreRules {
    #[serde(default)]
    pub source: Source,
    pub budget: i64,
    pub base: i64,
    pub costs: Vec<i64>,
    pub suggested: [i64; 6],
    pub dice: Formula,
    pub least: i64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Levels {
    pub top: i64,
    pub xp: Vec<i64>,
    pub feat_every: i64,
    pub score_every: i64,
    pub free_feats: Vec<String>,
    pub suggested_feats: Vec<String>,
}

impl Levels {
    /// The XP at which a level opens. Past the table's end its last row holds.
    pub fn threshold(&self, level: i64) -> i64 {
        row(&self.xp, level)
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ActionPoints {
    #[serde(default)]
    pub source: Source,
    pub each_level: i64,
    pub die: u32,
    pub dice_from: Vec<i64>,
    pub secret: Formula,
}

impl ActionPoints {
    pub fn gained_at(&self, level: i64) -> i64 {
        self.each_level + level / 2
    }

    pub fn dice_at(&self, level: i64) -> usize {
        self.dice_from.iter().filter(|&&from| from <= level).count().max(1)
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Combat {
    #[serde(default)]
    pub source: Source,
    pub unskilled: i64,
    pub off_hand: i64,
    pub massive_damage_dc: i64,
    pub dead_at: i64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Credit {
    #[serde(default)]
    pub source: Source,
    pub dice: Formula,
    pub earned_by: Vec<String>,
    pub dear: i64,
    pub losses: Vec<Loss>,
    pub broke: i64,
    #[serde(default = "Credit::beyond_the_die")]
    pub restricted: i64,
    pub doubling: i64,
    pub purchases: usize,
    pub kit_goods: Vec<String>,
    pub kit_weapons: Vec<String>,
    pub kit_armour: Vec<String>,
}

impl Credit {
    fn beyond_the_die() -> i64 {
        21
    }
}

/// The Credit lost when a purchase DC is at least `above` over the buyer's.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Loss {
    pub above: i64,
    pub lose: Formula,
}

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

playable!(Race: text, source, effects);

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

fn row(column: &[i64], level: i64) -> i64 {
    column.iter().take(usize::try_from(level).unwrap_or_default()).next_back().copied().unwrap_or_default()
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

playable!(Perk: detail, source, effects, action, weapon);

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

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Armour {
    pub source: Source,
    pub house: House,
    pub kind: String,
    pub heavy: bool,
    pub feats: Vec<String>,
    pub reduction: i64,
    pub grade: i64,
    pub pierced: [i64; 4],
    pub unskilled: i64,
    pub check: i64,
    pub max_dex: Option<i64>,
    pub speed: Option<i64>,
    pub dc: i64,
    pub weight: f64,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[expect(clippy::struct_field_names, reason = "`weapon` is the key that every game's file has")]
pub struct Weapon {
    #[serde(default)]
    pub source: Source,
    pub damage: Formula,
    pub range: Option<i64>,
    #[serde(default)]
    pub feats: Vec<String>,
    pub dc: i64,
    #[serde(default)]
    pub weight: f64,
    #[serde(default)]
    pub effects: Vec<Modifier>,
    /// The rest of its figures. Its damage and range are filled in on loading.
    pub weapon: Option<Box<rules::Weapon>>,
}

playable!(Weapon: source, effects, weapon);

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Goods {
    #[serde(default)]
    pub source: Source,
    pub dc: i64,
    #[serde(default)]
    pub weight: f64,
    #[serde(default)]
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
}

playable!(Goods: source, effects, action);

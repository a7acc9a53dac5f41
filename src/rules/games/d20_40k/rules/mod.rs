//! The rules file's shape. The file's own comments say what each figure means.

mod entries;
mod wares;

use serde::Deserialize;

pub use self::entries::{Background, Class, Perk, Race, Size, Skill, Special, Subjects, Times, USUAL_SPEED};
pub use self::wares::{Armour, Credit, Goods, Weapon};
use crate::dice::Formula;
use crate::rules::fight::StatBlock;
use crate::rules::file::{Entries, SharedMap, SharedValue, Source, share_fields};
use crate::rules::{CommonManoeuvre, ConditionRule, DeclaredTrack, Location, RangeBand, Terms, playable};
use crate::text::Key;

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

playable!(Race: text, source, effects);

playable!(Perk: detail, source, effects, action, weapon);

playable!(Weapon: source, effects, weapon);

playable!(Goods: source, effects, action);

fn row(column: &[i64], level: i64) -> i64 {
    column.iter().take(usize::try_from(level).unwrap_or_default()).next_back().copied().unwrap_or_default()
}

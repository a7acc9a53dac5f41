//! Weapons and armour, in terms that fit every game.

use serde::Deserialize;
use smol_str::SmolStr;

use super::feature::Feature;
use super::sum::Sum;
use super::track_id::TrackId;
use crate::dice::Formula;
use crate::rules::file::NameList;

pub const MELEE: &str = "melee";
pub const RANGED: &str = "ranged";
/// The trait of what needs nothing in the hand.
pub const UNARMED: &str = "unarmed";

/// True of the first attack of a turn.
pub const FIRST_ATTACK: &str = "first attack";
/// True of an attack by the foe whom its target last attacked.
pub const CHOSEN_FOE: &str = "chosen foe";

/// An entry's `weapon`. A game ignores the figures that its rules have no use for.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Weapon {
    pub damage: Formula,
    /// Added to the roll to hit.
    pub hit: i64,
    /// What it is worth in a parry. Without this it can't parry.
    pub parry: Option<i64>,
    /// With a range it is fired or thrown, and without one swung.
    pub range: Option<i64>,
    /// Shots before it must be reloaded.
    pub magazine: Option<i64>,
    /// The actions that reloading takes.
    pub reload: i64,
    /// The gear that reloading uses up.
    pub ammunition: Option<String>,
    /// The actions that one attack takes.
    pub actions: i64,
    pub piercing: i64,
    /// How many of the die's top faces threaten a critical hit.
    pub threat: i64,
    /// How many times a critical hit's damage counts.
    pub critical: i64,
    /// How many foes besides its target it catches.
    pub area: i64,
    /// What it can be used with. The character's best counts.
    pub skills: NameList,
    /// The training that it takes to use it without a penalty.
    pub needs: NameList,
    /// Words that effects and manoeuvres can ask for, such as `pistol`.
    pub traits: NameList,
    /// A condition that a wound from it gives.
    pub inflicts: Option<String>,
}

impl Default for Weapon {
    fn default() -> Self {
        Self {
            damage: Formula::number(0),
            hit: 0,
            parry: None,
            range: None,
            magazine: None,
            reload: 1,
            ammunition: None,
            actions: 1,
            piercing: 0,
            threat: 1,
            critical: 2,
            area: 0,
            skills: NameList::default(),
            needs: NameList::default(),
            traits: NameList::default(),
            inflicts: None,
        }
    }
}

impl Weapon {
    pub fn is_ranged(&self) -> bool {
        self.range.is_some()
    }

    pub fn is_unarmed(&self) -> bool {
        self.traits.has(UNARMED)
    }
}

/// An entry's `armour`. Where pieces overlap, the best counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Armour {
    pub stops: i64,
    /// The locations that it covers, unless it covers all.
    pub covers: NameList,
}

/// How a character fights with one weapon, by their sheet alone.
#[derive(Clone, Debug, Default)]
pub struct Wielding {
    /// What is tested, such as `WS`.
    pub stat: SmolStr,
    /// That score, and whatever the sheet and the weapon add.
    pub skill: Sum,
    /// What the character adds to its damage.
    pub might: i64,
    /// Six-sided dice that they add to it.
    pub might_dice: u32,
    /// Any other dice that they add to it.
    pub might_roll: Option<Formula>,
}

/// A weapon that a character has.
#[derive(Clone)]
pub struct Armed<'a> {
    pub feature: Feature<'a>,
    pub weapon: &'a Weapon,
    pub wielding: Wielding,
}

impl Armed<'_> {
    pub fn name(&self) -> &str {
        &self.feature.name
    }

    /// The track that counts the shots gone from its magazine.
    pub fn fired(&self) -> TrackId {
        TrackId::fired(self.name())
    }

    /// What is true of any attack with it.
    pub fn facts(&self) -> impl Iterator<Item = &str> {
        let reach = if self.weapon.is_ranged() { RANGED } else { MELEE };
        [reach, self.name()].into_iter().chain(self.weapon.traits.iter())
    }
}

/// The figures of a sheet that a fight goes by. A game leaves alone those that it has no use for.
#[derive(Clone, Debug, Default)]
pub struct Prowess {
    /// In each turn.
    pub actions: i64,
    /// In a turn that is spent on nothing else.
    pub attacks: i64,
    /// A number to reach, or what is added to a parry.
    pub guard: i64,
    /// The score or bonus for getting out of the way. Whoever is caught off guard loses it.
    pub evasion: i64,
    /// What a blow is measured against: the tens of Toughness, or the threshold of massive damage.
    pub hardiness: i64,
    /// Taken off every blow, whatever it pierces.
    pub hide: i64,
    /// What is left of worn armour against piercing 0, 1 and so on, in a game that has its own.
    pub plate: Vec<i64>,
}

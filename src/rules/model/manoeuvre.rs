//! Manoeuvres: what a character can do besides a plain attack, from aiming to a psychic power.

use indexmap::IndexMap;
use serde::Deserialize;

use super::feature::playable;
use super::modifier::Modifier;
use super::weapon::Weapon;
use crate::dice::Formula;
use crate::rules::file::{NameList, Source};

/// An entry's `action`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Manoeuvre {
    #[serde(rename = "is")]
    pub kind: ManoeuvreKind,
    /// What it takes of a turn.
    pub actions: Option<i64>,
    #[serde(rename = "on")]
    pub aim: Aim,
    /// What must all be true of the weapon in hand.
    pub only: NameList,
    /// The least that each of these values of the sheet must be.
    pub needs: IndexMap<String, i64>,
    /// Gear that it uses up.
    pub uses: Option<String>,
    /// They apply to its own rolls alone.
    pub effects: Vec<Modifier>,

    /// The attacks that it gives. Without this it changes the turn's usual ones.
    pub strikes: Option<i64>,
    /// What each of them takes from the magazine.
    pub shots: Option<i64>,
    /// The margin that lands each further shot.
    pub hits_every: Option<i64>,
    /// The dice to attack with, in a game that pools them.
    pub pool: Option<i64>,
    /// What an attack must win by for anything to be given.
    pub margin: i64,
    /// How many foes besides its target it catches.
    pub area: i64,

    pub test: Option<String>,
    /// It can name the target's values.
    pub difficulty: Option<Formula>,
    /// What a player can be `using` to have no difficulty at all.
    pub waived_by: Option<String>,
    /// What the target tests to be spared.
    pub resist: Option<String>,
    pub resist_difficulty: Option<i64>,

    /// For an attack, in place of the weapon's.
    pub damage: Option<Formula>,
    /// Words for that damage, such as `fire`, which an effect on armour can ask for.
    pub deals: NameList,
    pub heals: Option<Formula>,
    /// A condition for the target.
    pub gives: Option<String>,
    /// A condition for whoever does it.
    pub takes: Option<String>,
    /// How long those last, or whatever else it does.
    pub rounds: Option<Formula>,
    /// The target's conditions that it ends.
    pub ends: NameList,
    /// What it adds to each of these tracks.
    pub costs: IndexMap<String, i64>,
    /// The same, when its test is fumbled.
    pub fumble: IndexMap<String, i64>,
    /// A rule that its game has in code.
    pub special: Option<Special>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ManoeuvreKind {
    #[default]
    Action,
    /// A way of attacking.
    Attack,
    /// Used with `/cast`.
    Power,
}

/// Whom it is done to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    #[default]
    #[serde(rename = "self")]
    Oneself,
    /// Oneself, unless someone is named.
    Ally,
    /// Everyone else on the same side.
    Allies,
    Foe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Special {
    /// A run at a foe, which can't be made again on the one who is engaged already.
    Charge,
    /// The hit does no damage.
    Harmless,
    /// d20: fired at an area, and not at anyone's Defense.
    Autofire,
    /// Imperium: wounds or expels a daemon, or stuns a psyker.
    Banishment,
    /// AIF: a round spent lining up an assassination.
    Acquire,
    /// AIF: a hit to the vitals gives a mortal wound in place of double damage.
    Mortal,
}

impl Manoeuvre {
    pub fn is_attack(&self) -> bool {
        self.kind == ManoeuvreKind::Attack
    }

    pub fn is_power(&self) -> bool {
        self.kind == ManoeuvreKind::Power
    }

    /// The actions that it takes.
    pub fn cost(&self) -> i64 {
        self.actions.unwrap_or((!self.is_attack()).into())
    }

    pub fn is(&self, special: Special) -> bool {
        self.special == Some(special)
    }
}

/// An entry of `[manoeuvres]`, which every character has.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CommonManoeuvre {
    pub source: Source,
    pub text: String,
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<Weapon>>,
}

playable!(CommonManoeuvre: text, source, effects, action, weapon);

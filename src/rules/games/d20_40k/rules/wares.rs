//! What a character can buy, and the rules of Credit.

use serde::Deserialize;

use crate::dice::Formula;
use crate::rules::file::{House, Source};
use crate::rules::{self, Manoeuvre, Modifier};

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

//! The price list, and the choices of equipment that careers give.

use serde::Deserialize;

use crate::rules::file::{House, Named, Source};
use crate::rules::{Armour, Item, Listing, Manoeuvre, Modifier, Price, Shelf, Weapon, playable};

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Goods {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub house: House,
    #[serde(default)]
    pub kind: Kind,
    /// In the largest coin, as the file has it.
    #[serde(rename = "price")]
    pub(super) written_price: f64,
    /// In the smallest coin.
    #[serde(skip)]
    pub price: i64,
    #[serde(default)]
    pub weight: f64,
    #[serde(default)]
    pub availability: Availability,
    /// The goods that it fires.
    pub ammunition: Option<String>,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<Weapon>>,
    pub armour: Option<Armour>,
}

playable!(Goods: text, source, effects, action, weapon, armour);

impl Goods {
    /// A new character may buy only Common goods, and no weapons, ammunition or armour.
    pub fn is_sold_at_creation(&self) -> bool {
        let warlike = matches!(self.kind, Kind::Weapon | Kind::Ammunition | Kind::Armour);
        self.availability == Availability::Common && !warlike
    }

    pub fn listing(&self) -> Listing {
        let shelf = match self.kind {
            Kind::Gear => Shelf::Gear,
            Kind::Weapon => Shelf::Weapons,
            Kind::Ammunition => Shelf::Ammunition,
            Kind::Armour => Shelf::Armour,
            Kind::Bionic | Kind::AdvancedBionic => Shelf::Bionics,
        };
        Listing { shelf, price: Price::Coins(self.price) }
    }

    /// No shop has it.
    pub fn is_rare(&self) -> bool {
        self.availability == Availability::Rare
    }

    /// What a GM may add to a points-based character: bionics are average at best.
    pub fn can_be_granted(&self) -> bool {
        self.kind != Kind::AdvancedBionic
    }
}

pub fn item(goods: Named<Goods>) -> Item {
    Item::new(goods.name, goods.weight)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::Display)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    #[default]
    Gear,
    Weapon,
    Ammunition,
    Armour,
    Bionic,
    #[serde(rename = "advanced bionic")]
    #[strum(serialize = "advanced bionic")]
    AdvancedBionic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::Display)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Availability {
    #[default]
    Common,
    /// Sold in play only.
    Scarce,
    /// Only a GM hands it out.
    Rare,
}

/// A choice of equipment. The first of `from` is what a career issues in play.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Kit {
    #[serde(default)]
    pub source: Source,
    pub from: Vec<String>,
    /// Where this is more than one, the player may repeat a pick or stop early.
    #[serde(default = "Kit::one")]
    pub picks: usize,
}

impl Kit {
    fn one() -> usize {
        1
    }
}

impl super::Rules {
    /// The kit that a line of a career's equipment names, unless goods have that name.
    pub fn kit(&self, name: &str) -> Option<Named<'_, Kit>> {
        self.goods.get(name).map_or_else(|| self.kits.get(name), |_| None)
    }

    /// The goods that a line of a career's equipment stands for: one, or a kit's.
    pub fn goods_in(&self, name: &str) -> Vec<Named<'_, Goods>> {
        match self.kit(name) {
            Some(kit) => kit.entry.from.iter().filter_map(|name| self.goods.get(name)).collect(),
            None => self.goods.get(name).into_iter().collect(),
        }
    }

    /// Goods as a career hands them over: a gun comes with its clips.
    pub fn issue(&self, goods: Named<Goods>) -> impl Iterator<Item = Item> + use<> {
        let clips = goods.ammunition.as_deref().and_then(|name| self.goods.get(name));
        std::iter::once(item(goods)).chain(clips.map(|clips| item(clips).times(self.creation.clips)))
    }
}

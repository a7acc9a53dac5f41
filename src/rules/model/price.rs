//! What goods cost, and how a shop lists them.

use super::feature::Playable;
use super::terms::Terms;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Price {
    /// In the smallest coin.
    Coins(i64),
    /// The number that a check to buy it must reach.
    Difficulty(i64),
}

impl Price {
    pub fn show(self, terms: &Terms) -> String {
        match self {
            Self::Coins(amount) => terms.coins.show(amount),
            Self::Difficulty(number) => format!("DC {number}"),
        }
    }
}

/// A part of the price list.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Shelf {
    Weapons,
    Ammunition,
    Armour,
    Bionics,
    Gear,
}

impl Shelf {
    pub fn title(self) -> &'static str {
        match self {
            Self::Weapons => "Weapons",
            Self::Ammunition => "Ammunition",
            Self::Armour => "Armour",
            Self::Bionics => "Bionics",
            Self::Gear => "Gear",
        }
    }
}

/// One line of a price list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    pub shelf: Shelf,
    pub price: Price,
}

impl Listing {
    /// On the shelf that its figures suggest.
    pub fn of(goods: &dyn Playable, price: Price) -> Self {
        let shelf = match (goods.weapon(), goods.armour()) {
            (Some(_), _) => Shelf::Weapons,
            (None, Some(_)) => Shelf::Armour,
            (None, None) => Shelf::Gear,
        };
        Self { shelf, price }
    }
}

//! A plain price list, and buying from any list.

use serde::Deserialize;

use super::{Entries, Named, Report, Source};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::{
    Armour, Item, Listing, Manoeuvre, Modifier, OwnerBalances, Posting, Price, Section, SheetChange, Terms,
    Topic, TrackId, Weapon, playable,
};

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ware {
    #[serde(default)]
    pub source: Source,
    /// In the smallest coin.
    pub price: i64,
    #[serde(default)]
    pub weight: f64,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<Weapon>>,
    pub armour: Option<Armour>,
}

playable!(Ware: text, source, effects, action, weapon, armour);

impl Named<'_, Ware> {
    pub fn item(self) -> Item {
        Item::new(self.name, self.weight)
    }

    /// The entry that pays for `quantity` of these.
    pub fn payment(self, quantity: u32) -> Posting {
        payment(self.item(), self.price, quantity)
    }

    pub fn buy(self, quantity: u32, balances: &OwnerBalances, terms: &Terms) -> Result<SheetChange, Refusal> {
        purchase(self.item(), self.price, quantity, balances, terms)
    }

    pub fn topic(self, terms: &Terms) -> Topic {
        let facts = [
            ("Price", terms.coins.show(self.price)),
            ("Weight", format!("{} {}", self.weight, terms.weight)),
        ];
        Topic::new("Item", self.name, self.source, &self.text)
            .listed(Listing::of(self.entry, Price::Coins(self.price)))
            .with(Section::facts("Each", facts))
    }
}

fn payment(item: Item, price: i64, quantity: u32) -> Posting {
    let cost = price.saturating_mul(quantity.into());
    Posting::new(TrackId::Money, -cost, format!("Bought {}", item.times(quantity)))
}

/// Buys `quantity` of an item whose `price` is in the smallest coin.
pub fn purchase(
    item: Item,
    price: i64,
    quantity: u32,
    balances: &OwnerBalances,
    terms: &Terms,
) -> Result<SheetChange, Refusal> {
    let (bought, payment) = (item.clone().times(quantity), payment(item, price, quantity));
    let (cost, coins) = (-payment.amount, &terms.coins);
    if quantity == 0 {
        refuse!("Buy at least one.");
    }
    if cost > limits::AMOUNT {
        refuse!("One purchase can come to at most {}.", coins.show(limits::AMOUNT));
    }
    if cost > balances.money {
        let [cost, held] = [cost, balances.money].map(|amount| coins.show(amount));
        refuse!(
            "{bought} costs {cost}, and the character has {held}. Another character can lend the rest with /pay."
        );
    }
    let postings = (cost != 0).then_some(payment).into_iter().collect();
    Ok(SheetChange { summary: format!("Bought {bought}"), postings, gear: vec![bought], missed: None })
}

impl Entries<Ware> {
    /// Checks the price list that the file has under `section`.
    pub fn validate(&self, section: &str, report: &mut Report) {
        for ware in self.iter() {
            if ware.price < 0 {
                report.add(&[section, ware.name, "price"], "A price can't be negative.");
            }
            if !ware.weight.is_finite() || ware.weight < 0.0 {
                let fix = format_args!("A weight is a number from 0 to {}.", limits::FIGURE);
                report.add(&[section, ware.name, "weight"], fix);
            }
        }
    }
}

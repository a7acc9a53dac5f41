//! A plain price list.

use serde::Deserialize;

use super::{Entries, Named, Report, Source};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Item, OwnerBalances, Posting, Role, Section, SheetChange, Terms, Topic, TrackId};

#[derive(Debug, Deserialize)]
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
}

impl Named<'_, Ware> {
    pub fn item(self) -> Item {
        Item::new(self.name, self.weight)
    }

    /// The entry that pays for `quantity` of these.
    pub fn payment(self, quantity: u32) -> Posting {
        let cost = self.price.saturating_mul(quantity.into());
        Posting::new(TrackId::Money, -cost, format!("Bought {}", self.item().times(quantity)))
    }

    pub fn buy(self, quantity: u32, balances: &OwnerBalances, terms: &Terms) -> Result<SheetChange, Refusal> {
        let (item, payment) = (self.item().times(quantity), self.payment(quantity));
        if quantity == 0 {
            refuse!("Buy at least one.");
        }
        if balances.money < -payment.amount {
            let [cost, held] = [-payment.amount, balances.money].map(|amount| terms.coins.show(amount));
            refuse!("{item} costs {cost}, and the character has {held}.");
        }
        let postings = (payment.amount != 0).then_some(payment).into_iter().collect();
        Ok(SheetChange { summary: format!("Bought {item}"), postings, gear: vec![item], missed: None })
    }

    pub fn topic(self, terms: &Terms) -> Topic {
        let facts = [
            ("Price", terms.coins.show(self.price)),
            ("Weight", format!("{} {}", self.weight, terms.weight)),
        ];
        Topic::new("Item", self.name, self.source, &self.text)
            .role(Role::Item)
            .with(Section::facts("Each", facts))
    }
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

//! What a character carries.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub quantity: u32,
    /// Of one, in the game's own unit.
    pub weight: f64,
}

impl Item {
    pub fn new(name: impl Into<String>, weight: f64) -> Self {
        Self { name: name.into(), quantity: 1, weight }
    }

    pub fn times(self, quantity: u32) -> Self {
        Self { quantity, ..self }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.quantity {
            1 => out.write_str(&self.name),
            quantity => write!(out, "{} ×{quantity}", self.name),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Gear(Vec<Item>);

impl Gear {
    pub fn items(&self) -> &[Item] {
        &self.0
    }

    pub fn find(&self, name: &str) -> Option<&Item> {
        self.0.iter().find(|item| text::same(&item.name, name))
    }

    /// Rounded to thousandths, so that a load exactly at a limit compares as equal to it.
    pub fn weight(&self) -> f64 {
        let total = self.0.iter().fold(0.0, |total, item| total + item.weight * f64::from(item.quantity));
        (total * 1000.0).round() / 1000.0
    }

    pub fn add(&mut self, item: Item) -> Result<(), Refusal> {
        let full = self.0.len() >= limits::ITEMS;
        match self.0.iter_mut().find(|held| text::same(&held.name, &item.name)) {
            Some(held) if i64::from(held.quantity) + i64::from(item.quantity) > limits::FIGURE => {
                refuse!("A character can carry at most {} of one thing.", limits::FIGURE)
            }
            Some(held) => held.quantity += item.quantity,
            None if item.quantity == 0 => {}
            None if full => refuse!("A character can carry at most {} kinds of thing.", limits::ITEMS),
            None => self.0.push(item),
        }
        Ok(())
    }

    /// Takes out `quantity` of something, and returns what was taken.
    pub fn remove(&mut self, name: &str, quantity: u32) -> Result<Item, Refusal> {
        let hint = text::did_you_mean(name, self.0.iter().map(|item| item.name.as_str()));
        let held = self.0.iter_mut().find(|item| text::same(&item.name, name));
        let held = held.ok_or_else(|| refusal!("There is no {name} in the gear.{hint}"))?;
        let taken = held.clone().times(quantity);
        let left = held.quantity.checked_sub(taken.quantity);
        held.quantity =
            left.ok_or_else(|| refusal!("The gear has only {} of {}.", held.quantity, held.name))?;
        self.0.retain(|item| item.quantity > 0);
        Ok(taken)
    }
}

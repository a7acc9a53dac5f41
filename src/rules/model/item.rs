//! What a character carries.

use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::search;
use crate::text::Key;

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Gear {
    items: Vec<Item>,
    /// Where each item is. Worked out at the first look-up, since most gear is loaded only to be listed.
    #[serde(skip)]
    places: OnceLock<HashMap<Key, usize>>,
}

impl PartialEq for Gear {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl Gear {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn find(&self, name: &str) -> Option<&Item> {
        self.items.get(self.place(&Key::of(name))?)
    }

    fn place(&self, key: &Key) -> Option<usize> {
        let index = || {
            self.items.iter().enumerate().rev().map(|(place, item)| (Key::of(&item.name), place)).collect()
        };
        self.places.get_or_init(index).get(key).copied()
    }

    /// Rounded to thousandths, so that a load exactly at a limit compares as equal to it.
    pub fn weight(&self) -> f64 {
        let total = self.items.iter().fold(0.0, |total, item| total + item.weight * f64::from(item.quantity));
        (total * 1000.0).round() / 1000.0
    }

    pub fn add(&mut self, item: Item) -> Result<(), Refusal> {
        let (key, count) = (Key::of(&item.name), self.items.len());
        match self.place(&key).and_then(|place| self.items.get_mut(place)) {
            Some(held) if i64::from(held.quantity) + i64::from(item.quantity) > limits::FIGURE => {
                refuse!("A character can carry at most {} of one thing.", limits::FIGURE)
            }
            Some(held) => held.quantity += item.quantity,
            None if item.quantity == 0 => {}
            None if count >= limits::ITEMS => {
                refuse!("A character can carry at most {} kinds of thing.", limits::ITEMS)
            }
            None => {
                self.places.get_mut().and_then(|places| places.insert(key, count));
                self.items.push(item);
            }
        }
        Ok(())
    }

    /// Adds an item whose weight is now also that of any that are carried already.
    pub fn add_reweighing(&mut self, item: Item) -> Result<(), Refusal> {
        if let Some(held) = self.place(&Key::of(&item.name)).and_then(|place| self.items.get_mut(place)) {
            held.weight = item.weight;
        }
        self.add(item)
    }

    /// Takes out `quantity` of something, and returns what was taken.
    pub fn remove(&mut self, name: &str, quantity: u32) -> Result<Item, Refusal> {
        let Some(held) = self.place(&Key::of(name)).and_then(|place| self.items.get_mut(place)) else {
            let hint = search::hint(name, self.items.iter().map(|item| item.name.as_str()));
            refuse!("There is no {name} in the gear.{hint}");
        };
        let taken = held.clone().times(quantity);
        let left = held.quantity.checked_sub(taken.quantity);
        held.quantity = left.ok_or_else(|| refusal!("There is only {held} in the gear."))?;
        self.items.retain(|item| item.quantity > 0);
        self.places.take();
        Ok(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn things_are_found_however_they_are_typed_as_others_come_and_go() {
        let mut gear = Gear::default();
        for name in ["Rope", "Lho-sticks", "Knife", "lho sticks"] {
            gear.add(Item::new(name, 1.0)).unwrap();
        }
        gear.remove("ROPE", 1).unwrap();
        let found = ["rope", "LHO STICKS", "knife"].map(|name| gear.find(name).map(ToString::to_string));
        assert_eq!(found, [None, Some("Lho-sticks ×2".into()), Some("Knife".into())]);
    }
}

//! Random choices that a seed repeats.

use fatekeeper::dice::{Dice, Fair};

pub struct Picker(Fair);

impl Picker {
    pub fn seeded(seed: u64) -> Self {
        Self(Fair::seeded(seed, 0))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.roll(count.try_into().unwrap()) as usize - 1
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())].clone())
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.any(items).unwrap()
    }
}

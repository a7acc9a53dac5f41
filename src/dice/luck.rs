//! Setting the dice that were rolled beside what fair dice give.

use std::ops::AddAssign;

use super::Dice;

/// A summary of some dice, of any sizes. Summaries add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Luck {
    pub dice: u32,
    /// The sum of each face's distance from its die's mean, in that die's standard deviations.
    pub deviation: f64,
    /// Dice that showed their top face.
    pub highest: u32,
    /// Dice that showed their bottom face.
    pub lowest: u32,
    /// How many top faces fair dice would average, and so how many bottom faces too.
    pub expected: f64,
}

impl Luck {
    /// How far the dice ran above fair ones, in standard deviations: within 2 either way 95 times in 100.
    pub fn score(&self) -> f64 {
        self.deviation / f64::from(self.dice.max(1)).sqrt()
    }
}

impl AddAssign for Luck {
    fn add_assign(&mut self, other: Self) {
        self.dice = self.dice.saturating_add(other.dice);
        self.deviation += other.deviation;
        self.highest = self.highest.saturating_add(other.highest);
        self.lowest = self.lowest.saturating_add(other.lowest);
        self.expected += other.expected;
    }
}

/// Dice that keep a summary of every face drawn through them, dropped and rerolled ones included.
pub struct Tally<D> {
    dice: D,
    luck: Luck,
}

impl<D: Dice> Tally<D> {
    pub fn new(dice: D) -> Self {
        Self { dice, luck: Luck::default() }
    }

    pub fn luck(&self) -> Luck {
        self.luck
    }

    pub fn into_inner(self) -> D {
        self.dice
    }
}

impl<D: Dice> Dice for Tally<D> {
    fn roll(&mut self, sides: u32) -> u32 {
        let face = self.dice.roll(sides);
        // A die with one side has no luck.
        if sides > 1 {
            let size = f64::from(sides);
            self.luck += Luck {
                dice: 1,
                deviation: (f64::from(face) - f64::midpoint(1.0, size)) / ((size * size - 1.0) / 12.0).sqrt(),
                highest: u32::from(face == sides),
                lowest: u32::from(face == 1),
                expected: size.recip(),
            };
        }
        face
    }
}

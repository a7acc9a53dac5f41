//! A sum of dice and named numbers, kept term by term so that a result can show its working.

use super::modifier::Modifier;
use super::test::Check;
use crate::dice::{Dice, Rolled};

#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub value: TermValue,
    /// Where it comes from. It may be empty.
    pub source: String,
}

#[derive(Clone, Debug)]
pub enum TermValue {
    Number(i64),
    Dice(DiceRoll),
    /// A modifier that applied and came to nothing, as Ambidextrous makes of the off hand.
    Nothing,
}

#[derive(Clone, Debug)]
pub enum DiceRoll {
    /// Every face counts.
    All { sides: u32, faces: Vec<u32> },
    /// Only the highest face counts.
    Best { sides: u32, faces: Vec<u32> },
    /// From a rules file.
    Formula(Rolled),
}

impl DiceRoll {
    pub fn all(count: u32, sides: u32, dice: &mut dyn Dice) -> Self {
        Self::All { sides, faces: (0..count).map(|_| dice.roll(sides)).collect() }
    }

    pub fn best_of(count: u32, sides: u32, dice: &mut dyn Dice) -> Self {
        Self::Best { sides, faces: (0..count).map(|_| dice.roll(sides)).collect() }
    }

    pub fn total(&self) -> i64 {
        match self {
            Self::All { faces, .. } => faces.iter().copied().map(i64::from).sum(),
            Self::Best { faces, .. } => faces.iter().max().map_or(0, |&face| face.into()),
            Self::Formula(rolled) => rolled.total(),
        }
    }

    /// Whether there are at least two dice, and all show this face.
    pub fn is_double(&self, face: u32) -> bool {
        matches!(self, Self::All { faces, .. } if faces.len() > 1 && faces.iter().all(|&rolled| rolled == face))
    }
}

impl Sum {
    pub fn of(stat: &str, score: i64) -> Self {
        Self::default().plus(score, stat)
    }

    pub fn of_dice(roll: DiceRoll) -> Self {
        Self::default().plus_dice(roll, "")
    }

    pub fn plus(self, amount: i64, source: &str) -> Self {
        self.with(TermValue::Number(amount), source)
    }

    pub fn plus_dice(self, roll: DiceRoll, source: &str) -> Self {
        self.with(TermValue::Dice(roll), source)
    }

    /// Adds those of a sheet's modifiers that apply to this check of `stat`, and then the one that was typed.
    pub fn modified(mut self, modifiers: &[Modifier], stat: &str, check: &Check) -> Self {
        for Modifier { source, amount, .. } in modifiers.iter().filter(|one| one.applies(stat, check)) {
            self =
                self.with(if *amount == 0 { TermValue::Nothing } else { TermValue::Number(*amount) }, source);
        }
        if check.modifier == 0 { self } else { self.plus(check.modifier, "") }
    }

    fn with(mut self, value: TermValue, source: &str) -> Self {
        self.terms.push(Term { value, source: source.into() });
        self
    }

    pub fn total(&self) -> i64 {
        let value = |term: &Term| match &term.value {
            TermValue::Number(amount) => *amount,
            TermValue::Dice(roll) => roll.total(),
            TermValue::Nothing => 0,
        };
        self.terms.iter().map(value).fold(0, i64::saturating_add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::When;

    #[test]
    fn a_modifier_counts_only_for_its_stat_and_its_occasion() {
        let modifiers = [Modifier::off_hand(-20), Modifier::new("load", -10, When::Always).only_to("I")];
        let total = |stat, off_hand| {
            let check = Check { stat, off_hand, modifier: 5, ..Check::default() };
            Sum::of(stat, 50).modified(&modifiers, stat, &check).total()
        };
        assert_eq!(
            [total("WS", false), total("WS", true), total("I", false), total("I", true)],
            [55, 35, 45, 25]
        );
    }
}

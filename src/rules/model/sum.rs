//! A sum of dice and named numbers, kept term by term so that a result can show its working.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::test::Check;
use crate::dice::{self, Dice, Formula, Names, Rolled};

#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub terms: SmallVec<[Term; 3]>,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub value: TermValue,
    /// Where it comes from. It may be empty.
    pub source: SmolStr,
}

#[derive(Clone, Debug)]
pub enum TermValue {
    Number(i64),
    Dice(DiceRoll),
    /// A modifier that applied and came to nothing, as Ambidextrous makes of the off hand.
    Nothing,
}

pub type Faces = SmallVec<[u32; 4]>;

#[derive(Clone, Debug)]
pub enum DiceRoll {
    /// Every face counts.
    All { sides: u32, faces: Faces },
    /// Only the highest face counts.
    Best { sides: u32, faces: Faces },
    /// From a rules file.
    Formula(Box<Rolled>),
}

impl DiceRoll {
    pub fn all(count: u32, sides: u32, dice: &mut dyn Dice) -> Self {
        Self::All { sides, faces: (0..count).map(|_| dice.roll(sides)).collect() }
    }

    pub fn best_of(count: u32, sides: u32, dice: &mut dyn Dice) -> Self {
        Self::Best { sides, faces: (0..count).map(|_| dice.roll(sides)).collect() }
    }

    pub fn of(formula: &Formula, dice: &mut dyn Dice, names: &dyn Names) -> Result<Self, dice::Error> {
        formula.roll(dice, names).map(|rolled| Self::Formula(rolled.into()))
    }

    /// Like [`DiceRoll::of`], but shown with numbers in place of names: `2d6 + 1` for `(1 + Heal)d6 + Lore`.
    pub fn settled(formula: &Formula, dice: &mut dyn Dice, names: &dyn Names) -> Result<Self, dice::Error> {
        let settled = (!formula.names().is_empty()).then(|| formula.settled(names).ok()).flatten();
        Self::of(settled.as_ref().unwrap_or(formula), dice, names)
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

impl Term {
    /// An amount of 0 is kept as [`TermValue::Nothing`], so that its source is still shown.
    pub fn new(amount: i64, source: &str) -> Self {
        Self {
            value: if amount == 0 { TermValue::Nothing } else { TermValue::Number(amount) },
            source: source.into(),
        }
    }

    pub fn total(&self) -> i64 {
        match &self.value {
            TermValue::Number(amount) => *amount,
            TermValue::Dice(roll) => roll.total(),
            TermValue::Nothing => 0,
        }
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

    /// Like [`Sum::plus`], but an amount of 0 adds no term.
    pub fn plus_any(self, amount: i64, source: &str) -> Self {
        if amount == 0 { self } else { self.plus(amount, source) }
    }

    pub fn plus_dice(self, roll: DiceRoll, source: &str) -> Self {
        self.with(TermValue::Dice(roll), source)
    }

    pub fn and(mut self, more: &Self) -> Self {
        self.terms.extend(more.terms.iter().cloned());
        self
    }

    /// Adds what the off hand costs, if the check is made with it.
    pub fn off_hand(mut self, check: &Check, penalty: Term) -> Self {
        self.terms.extend(check.off_hand.then_some(penalty));
        self
    }

    /// Adds the character's modifiers to a check, and then the one that was typed.
    pub fn modified(self, check: &Check) -> Self {
        self.and(&check.effects).plus_any(check.modifier, "")
    }

    fn with(mut self, value: TermValue, source: &str) -> Self {
        self.terms.push(Term { value, source: source.into() });
        self
    }

    pub fn total(&self) -> i64 {
        self.terms.iter().map(Term::total).fold(0, i64::saturating_add)
    }
}

//! Tests, in terms that fit every game.

use super::graded::{Aftermath, Graded, NamedRoll};
use super::sum::{DiceRoll, Sum};

/// What a member asked to test.
#[derive(Clone, Debug, Default)]
pub struct Check<'a> {
    /// Exactly one of [`crate::rules::Properties::stats`].
    pub stat: &'a str,
    /// In place of the sheet's, for a track that the rules can't see.
    pub score: Option<i64>,
    /// The labels of what is being used.
    pub using: &'a [String],
    /// The names of the character's conditions.
    pub conditions: &'a [&'a str],
    /// What the character's features and conditions add.
    pub effects: Sum,
    pub modifier: i64,
    /// The number to reach.
    pub difficulty: Option<i64>,
    pub off_hand: bool,
    /// One open fate point is spent on the roll. The caller takes it from the ledger.
    pub spend_fate: bool,
    pub against: Option<Opponent<'a>>,
}

/// The other side of an opposed test.
#[derive(Clone, Debug)]
pub struct Opponent<'a> {
    pub name: &'a str,
    pub stat: &'a str,
    /// From the opponent's [`crate::rules::Properties::values`].
    pub score: i64,
    pub effects: Sum,
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub attempt: Attempt,
    pub against: Against,
    pub outcome: TestOutcome,
    /// Set for an attack, which hits or misses.
    pub attack: Option<Attack>,
    /// Set for a test that a rules file names.
    pub aftermath: Option<Box<Aftermath>>,
}

/// One side's roll.
#[derive(Clone, Debug)]
pub enum Attempt {
    /// Dice and numbers add up, and more is better.
    Over(Sum),
    Under(RollUnder),
    /// Whatever a rules file says.
    Named(Box<NamedRoll>),
}

/// Dice that must stay within a target.
#[derive(Clone, Debug)]
pub struct RollUnder {
    pub target: Sum,
    pub roll: DiceRoll,
    /// Rolling exactly the target fails.
    pub is_strict: bool,
    /// The roll's two digits are alike, in a game where that matters.
    pub is_matched: bool,
}

#[derive(Clone, Debug)]
pub enum Against {
    /// Nothing, or only the character's own score.
    Nothing,
    /// A total to reach. The game may have a word that goes before it (`DC`), or a grade for it (`Hard`).
    Number {
        number: i64,
        name: &'static str,
        grade: Option<String>,
    },
    Opponent {
        name: String,
        attempt: Attempt,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestOutcome {
    Passed(Decider),
    Failed(Decider),
    Tied(TieRule),
    /// One that a rules file names.
    Graded(Box<Graded>),
    /// There was nothing to beat. The game may have a grade of difficulty that the total is enough for.
    Total {
        enough_for: Option<String>,
    },
}

/// Why a test passed or failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decider {
    Margin(u64),
    /// The die's own face, whatever was added to it.
    Natural(u32),
    /// Every die showed this face.
    Double(u32),
    OpponentsDouble(u32),
    /// A critical success, or a fumble.
    Critical,
    /// The score was enough without a roll.
    Automatic,
    /// The totals were equal, and the modifiers were not.
    Modifiers,
    /// The totals were equal, and the test needed a higher one.
    Equalled,
}

/// What a game makes of a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieRule {
    Stands,
    Uncertain,
    HalfDamage,
    RollAgain,
    /// The GM may have both sides add a die of this many sides.
    AnotherDie(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attack {
    /// The dice to roll on a hit.
    pub damage: Option<String>,
}

impl TestResult {
    pub fn new(attempt: Attempt, against: Against, outcome: TestOutcome) -> Self {
        Self { attempt, against, outcome, attack: None, aftermath: None }
    }

    /// A test that is judged on its margin alone. A tie with an opponent follows `tie`.
    pub fn by_margin(attempt: Attempt, against: Against, tie: TieRule) -> Self {
        let outcome = match (&attempt, &against) {
            (_, Against::Opponent { attempt: theirs, .. }) => {
                match attempt.result().saturating_sub(theirs.result()) {
                    0 => TestOutcome::Tied(tie),
                    lead => TestOutcome::by_margin(lead),
                }
            }
            (_, Against::Number { number, .. }) => {
                TestOutcome::by_margin(attempt.result().saturating_sub(*number))
            }
            (Attempt::Under(under), Against::Nothing) => TestOutcome::by_margin(under.margin()),
            (Attempt::Over(_) | Attempt::Named(_), Against::Nothing) => {
                TestOutcome::Total { enough_for: None }
            }
        };
        Self::new(attempt, against, outcome)
    }

    /// Replaces the outcome, if one of the game's own rules has `decided` it.
    pub fn unless(self, decided: Option<TestOutcome>) -> Self {
        Self { outcome: decided.unwrap_or(self.outcome), ..self }
    }

    /// `None` for a tie, or with nothing to beat.
    pub fn passed(&self) -> Option<bool> {
        match &self.outcome {
            TestOutcome::Graded(graded) => graded.passed,
            TestOutcome::Passed(_) => Some(true),
            TestOutcome::Failed(_) => Some(false),
            TestOutcome::Tied(_) | TestOutcome::Total { .. } => None,
        }
    }

    /// Whether it went badly enough to have a price: a failure that is matched, natural or a fumble.
    pub fn is_fumble(&self) -> bool {
        let is_matched = matches!(&self.attempt, Attempt::Under(under) if under.is_matched);
        match &self.outcome {
            TestOutcome::Graded(graded) => graded.is_fumble,
            TestOutcome::Failed(by) => is_matched || matches!(by, Decider::Natural(_) | Decider::Critical),
            _ => false,
        }
    }

    /// 0 for a failure, 1 for the least success, and so on up. With no outcomes, reaching the number is a success.
    pub fn degree(&self) -> usize {
        match (&self.outcome, &self.against) {
            (TestOutcome::Graded(graded), _) => graded.degree,
            (TestOutcome::Total { .. }, Against::Number { .. }) => (self.margin() >= 0).into(),
            _ => (self.passed() == Some(true)).into(),
        }
    }

    /// By how much it passed. Below zero for a failure.
    pub fn margin(&self) -> i64 {
        if let (Attempt::Named(roll), Against::Nothing) = (&self.attempt, &self.against) {
            let gap = roll.score.total().saturating_sub(roll.total).saturating_abs();
            return if self.passed() == Some(false) { -gap.max(1) } else { gap };
        }
        let theirs = match &self.against {
            Against::Nothing => 0,
            Against::Number { number, .. } => *number,
            Against::Opponent { attempt, .. } => attempt.result(),
        };
        self.attempt.result().saturating_sub(theirs)
    }

    pub fn is_tied(&self) -> bool {
        matches!(self.outcome, TestOutcome::Tied(_))
    }
}

impl TestOutcome {
    /// A margin of 0 passes.
    pub fn by_margin(margin: i64) -> Self {
        Self::decided(margin >= 0, Decider::Margin(margin.unsigned_abs()))
    }

    pub fn decided(passed: bool, by: Decider) -> Self {
        if passed { Self::Passed(by) } else { Self::Failed(by) }
    }
}

impl Attempt {
    /// The total when rolling over, and the margin when rolling under. More is better.
    pub fn result(&self) -> i64 {
        match self {
            Self::Over(sum) => sum.total(),
            Self::Under(under) => under.margin(),
            Self::Named(roll) => roll.total,
        }
    }
}

impl RollUnder {
    pub fn new(target: Sum, roll: DiceRoll) -> Self {
        Self { target, roll, is_strict: false, is_matched: false }
    }

    pub fn margin(&self) -> i64 {
        self.target.total().saturating_sub(self.roll.total() + i64::from(self.is_strict))
    }
}

impl Against {
    pub fn number(number: i64) -> Self {
        Self::Number { number, name: "", grade: None }
    }
}

impl<'a> Opponent<'a> {
    pub fn new(name: &'a str, stat: &'a str, score: i64) -> Self {
        Self { name, stat, score, effects: Sum::default() }
    }

    pub fn sum(&self) -> Sum {
        Sum::of(self.stat, self.score).and(&self.effects)
    }

    pub fn making(&self, attempt: Attempt) -> Against {
        Against::Opponent { name: self.name.into(), attempt }
    }
}

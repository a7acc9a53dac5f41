//! Tests and initiative, in terms that fit every game.

/// What a member asked to test.
#[derive(Clone, Debug, Default)]
pub struct Check<'a> {
    /// Exactly one of [`super::Sheet::stats`].
    pub stat: &'a str,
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
    /// From the opponent's [`super::Sheet::values`].
    pub score: i64,
}

/// A test's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tested {
    /// The target and every die: `WS 52 − 20 off hand = 32, rolled d100 (44)`.
    pub working: String,
    /// `Failure by 12, matched`, or just the total when there was nothing to beat.
    pub verdict: String,
    pub passed: Option<bool>,
}

/// A place in the order of a fight. The highest acts first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Initiative {
    pub total: i64,
    pub tiebreak: i64,
    pub working: String,
}

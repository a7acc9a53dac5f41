//! Tests and initiative, in terms that fit every game.

/// What a member asked to test.
#[derive(Clone, Debug, Default)]
pub struct Check<'a> {
    /// Exactly one of [`crate::rules::Sheet::stats`].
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
    /// From the opponent's [`crate::rules::Sheet::values`].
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

/// One more part of a sum, with the space before it: ` − 5 off hand`. The reason may be empty.
pub fn term(amount: i64, reason: &str) -> String {
    let sign = if amount < 0 { '−' } else { '+' };
    format!(" {sign} {} {reason}", amount.unsigned_abs()).trim_end().into()
}

/// `Success by 3`, `Failure by 1`, or `Success, exactly`.
pub fn by_margin(passed: bool, margin: u64) -> String {
    match (passed, margin) {
        (true, 0) => "Success, exactly".into(),
        (true, _) => format!("Success by {margin}"),
        (false, _) => format!("Failure by {margin}"),
    }
}

/// The verdict of an opposed test, and whether it was won. Each game has its own rule for a tie.
pub fn outscored(ours: i64, theirs: i64) -> Option<(String, Option<bool>)> {
    let (won, margin) = (ours > theirs, ours.abs_diff(theirs));
    (margin > 0).then(|| (format!("{} by {margin}", if won { "Wins" } else { "Loses" }), Some(won)))
}

//! Modifiers: what changes a test, by how much, and when.

use super::test::Check;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Modifier {
    /// What a result names it as, such as `off hand`.
    pub source: String,
    /// The stat whose tests it changes. `None` for every test.
    pub to: Option<String>,
    pub amount: i64,
    pub when: When,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    OffHand,
    /// A fate point is spent on the roll.
    Fate,
}

impl Modifier {
    pub fn new(source: &str, amount: i64, when: When) -> Self {
        Self { source: source.into(), to: None, amount, when }
    }

    pub fn off_hand(amount: i64) -> Self {
        Self::new("off hand", amount, When::OffHand)
    }

    pub fn only_to(self, stat: &str) -> Self {
        Self { to: Some(stat.into()), ..self }
    }

    /// `stat` is the check's, in the spelling that modifiers use.
    pub fn applies(&self, stat: &str, check: &Check) -> bool {
        let is_due = match self.when {
            When::Always => true,
            When::OffHand => check.off_hand,
            When::Fate => check.spend_fate,
        };
        is_due && self.to.as_ref().is_none_or(|to| to == stat)
    }
}

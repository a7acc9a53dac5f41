//! What is saved of a procedure: its answers and rolls, in order.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steps {
    pub(super) taken: Vec<Taken>,
    /// The player has left the rest to the dice.
    pub(super) automatic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Taken {
    pub key: Cow<'static, str>,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Value {
    Picked(Vec<String>),
    /// Kept even when it is not a legal answer, so that it can be corrected.
    Wrote(Vec<String>),
    Allotted(Working),
    Rolled(SavedRoll),
}

/// A roll as it was shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SavedRoll {
    pub total: i64,
    pub working: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
}

/// A spread of points, finished or not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Working {
    pub values: Vec<i64>,
    /// The slot that the plus and minus buttons move.
    pub focus: usize,
    /// A line that could not be read.
    pub typed: Option<String>,
    pub done: bool,
}

impl Working {
    pub fn finished(values: Vec<i64>) -> Self {
        Self { values, done: true, ..Self::default() }
    }
}

impl Steps {
    /// Steps that leave every choice to the dice.
    pub fn automatic() -> Self {
        Self { taken: Vec::new(), automatic: true }
    }

    pub fn has_rolled(&self) -> bool {
        self.taken.iter().any(|step| matches!(step.value, Value::Rolled(_)))
    }

    /// A choice can be taken back until a die has been rolled after it.
    pub fn can_go_back(&self) -> bool {
        self.taken.last().is_some_and(|step| !matches!(step.value, Value::Rolled(_)))
    }

    pub fn go_back(&mut self) {
        if self.can_go_back() {
            self.taken.pop();
            self.automatic = false;
        }
    }
}

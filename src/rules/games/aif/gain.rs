//! What a stage in an occupation adds to a character.

use indexmap::IndexMap;
use itertools::join;
use serde::Deserialize;

use crate::dice::Formula;
use crate::refusal::refusal;
use crate::rules::file::{RollTable, Row, Source, Span};
use crate::rules::procedure::{Step, Transcript};

/// An amount for each total of some dice, as the book prints a bonus: `{ "1-3" = 1, "4-6" = 2 }`.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Amounts(IndexMap<Span, i64>);

impl Amounts {
    pub fn table(&self, dice: Option<&Formula>, source: Source) -> RollTable {
        let rows = self.0.iter().map(|(&span, amount)| Row { span, result: format!("{amount:+}") }).collect();
        RollTable { source, dice: dice.cloned().unwrap_or_else(|| Formula::dice(1, 6, 0)), rows }
    }

    fn ends(&self) -> (i64, i64) {
        let amounts = || self.0.values().copied();
        (amounts().min().unwrap_or_default(), amounts().max().unwrap_or_default())
    }
}

/// Rolls on a table made by [`Amounts::table`].
pub fn roll_amount(t: &mut Transcript, key: &'static str, label: &str, table: &RollTable) -> Step<i64> {
    let amount = t.roll_on(key, label, table)?;
    Ok(amount.parse().map_err(|_| refusal!("The table for {label} gives {amount}, which is no number."))?)
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Gain {
    /// Attributes or bonuses. Once the rules are prepared, they are spelt as a sheet has them.
    pub to: Vec<String>,
    pub plus: Option<i64>,
    pub roll: Option<Amounts>,
    pub dice: Option<Formula>,
    #[serde(default)]
    pub split: bool,
    /// Where it differs from its occupation's.
    pub source: Option<Source>,
}

impl Gain {
    pub fn table(&self, source: Source) -> Option<RollTable> {
        self.roll.as_ref().map(|amounts| amounts.table(self.dice.as_ref(), self.source.unwrap_or(source)))
    }

    /// The least and the most that it can give.
    pub fn ends(&self) -> (i64, i64) {
        let fixed = self.plus.unwrap_or_default();
        self.roll.as_ref().map_or((fixed, fixed), Amounts::ends)
    }

    /// `Duck or Parry`, or `Hide/Sneak` where it is shared.
    pub fn targets(&self) -> String {
        join(&self.to, if self.split { "/" } else { " or " })
    }
}

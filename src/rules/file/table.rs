//! Random tables.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};

use super::Source;
use crate::dice::Formula;
use crate::rules::Section;

/// The totals that a row covers, written `7`, `01-05` or `96–00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub fn read(typed: &str) -> Option<Self> {
        // Every key of a file is tried as a span, and nearly all are words.
        if !typed.trim_end().ends_with(|last: char| last.is_ascii_digit()) {
            return None;
        }
        let number = |digits: &str| match digits.trim() {
            "00" => Some(100),
            digits => digits.parse::<u32>().ok().map(i64::from),
        };
        let (low, high) = typed.split_once(['-', '–', '—', '−']).unwrap_or((typed, typed));
        let (low, high) = (number(low)?, number(high)?);
        (low <= high).then_some(Self { low, high })
    }

    /// One die that has a face for each of its totals.
    pub fn die(self) -> Formula {
        Formula::dice(1, u32::try_from(self.high - self.low + 1).unwrap_or(1), self.low - 1)
    }

    pub fn contains(self, total: i64) -> bool {
        (self.low..=self.high).contains(&total)
    }
}

impl TryFrom<String> for Span {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        Self::read(&typed).ok_or_else(|| {
            format!("\"{typed}\" is not a range of rolls, such as \"7\", \"01-05\" or \"96-00\"")
        })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.low == self.high {
            write!(out, "{}", self.low)
        } else {
            write!(out, "{}–{}", self.low, self.high)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub span: Span,
    pub result: String,
}

/// Dice, and what each total gives: `rows = { "1-8" = "Human", "9-10" = "Squat" }`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RollTable {
    #[serde(default)]
    pub source: Source,
    pub dice: Formula,
    #[serde(deserialize_with = "RollTable::read_rows")]
    #[cfg_attr(test, schemars(with = "IndexMap<String, String>"))]
    pub rows: Vec<Row>,
}

impl RollTable {
    /// A table with one face of its die for each result.
    pub fn even<'r>(source: Source, results: impl Iterator<Item = &'r str>) -> Self {
        let row =
            |(face, result): (i64, &str)| Row { span: Span { low: face, high: face }, result: result.into() };
        let rows: Vec<_> = (1..).zip(results).map(row).collect();
        let dice = Span { low: 1, high: rows.last().map_or(1, |last| last.span.high) }.die();
        Self { source, dice, rows }
    }

    /// Reads a table's rows, for `deserialize_with`.
    pub fn read_rows<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Row>, D::Error> {
        let rows = IndexMap::<Written, String>::deserialize(from)?.into_iter();
        Ok(rows.map(|(Written(span, _), result)| Row { span, result }).collect())
    }

    pub fn row(&self, total: i64) -> Option<&Row> {
        self.rows.iter().find(|row| row.span.contains(total))
    }

    /// The table for a look-up.
    pub fn section(&self, title: &str) -> Section {
        let rows = self.rows.iter().map(|row| (row.span.to_string(), row.result.clone()));
        Section::facts(&format!("{title} ({})", self.dice), rows)
    }
}

/// A span with its spelling, so that `1-5` and `01-05` stay two rows and are reported as an overlap.
#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
struct Written(Span, String);

impl TryFrom<String> for Written {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        Ok(Self(typed.clone().try_into()?, typed))
    }
}

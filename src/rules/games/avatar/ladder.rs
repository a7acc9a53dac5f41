//! Tables that are read by a score rather than rolled on.

use std::fmt::Display;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::rules::Section;
use crate::rules::file::Source;

/// Each rung holds from its own number up to the next one's. The lowest also holds below its number.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ladder<T> {
    #[serde(default)]
    pub source: Source,
    rows: Rungs<T>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "IndexMap<String, T>")]
struct Rungs<T> {
    lowest: (i64, T),
    higher: Vec<(i64, T)>,
}

impl<T> TryFrom<IndexMap<String, T>> for Rungs<T> {
    type Error = String;

    fn try_from(written: IndexMap<String, T>) -> Result<Self, String> {
        let rung = |(from, result): (String, T)| match from.trim().parse::<i32>() {
            Ok(from) => Ok((i64::from(from), result)),
            Err(_) => Err(format!("\"{from}\" should be one whole number: the lowest that its row covers")),
        };
        let mut rungs = written.into_iter().map(rung).collect::<Result<Vec<_>, _>>()?;
        rungs.sort_by_key(|(from, _)| *from);
        let mut rungs = rungs.into_iter();
        Ok(Self { lowest: rungs.next().ok_or("the table needs at least one row")?, higher: rungs.collect() })
    }
}

impl<T> Ladder<T> {
    pub fn at(&self, score: i64) -> &T {
        self.reached_by(score).unwrap_or(&self.rows.lowest.1)
    }

    /// The highest rung that `score` reaches, if any.
    pub fn reached_by(&self, score: i64) -> Option<&T> {
        let Rungs { lowest, higher } = &self.rows;
        let reached = higher.partition_point(|(from, _)| *from <= score).checked_sub(1);
        let (from, result) = reached.and_then(|place| higher.get(place)).unwrap_or(lowest);
        (*from <= score).then_some(result)
    }

    pub fn rungs(&self) -> impl Iterator<Item = &(i64, T)> {
        std::iter::once(&self.rows.lowest).chain(&self.rows.higher)
    }

    /// The numbers of the lowest and the highest rung.
    pub fn ends(&self) -> (i64, i64) {
        (self.rows.lowest.0, self.rows.higher.last().unwrap_or(&self.rows.lowest).0)
    }
}

impl<T: Display> Ladder<T> {
    pub fn section(&self, title: &str) -> Section {
        Section::facts(title, self.rungs().map(|(from, result)| (format!("From {from}"), result.to_string())))
    }
}

//! A class's table of random abilities, written as the book prints it: a column of ranges for each species.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Catalogue, Grant};
use crate::dice::Formula;
use crate::rules::file::{Report, RollTable, Row, Source, Span};
use crate::text::Key;

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Chart {
    #[serde(default)]
    pub source: Source,
    /// The headings, with `|` between them.
    columns: String,
    /// For each ability, its range in each column, or a dash.
    rows: IndexMap<String, String>,
    #[serde(skip)]
    tables: Vec<(String, RollTable)>,
    #[serde(skip)]
    places: HashMap<Key, usize>,
    #[serde(skip)]
    grants: IndexMap<String, Grant>,
}

impl Chart {
    /// A column, unless it is empty.
    pub fn column(&self, heading: &Key) -> Option<&RollTable> {
        self.tables
            .get(*self.places.get(heading)?)
            .map(|(_, table)| table)
            .filter(|table| !table.rows.is_empty())
    }

    pub fn has_heading(&self, heading: &Key) -> bool {
        self.places.contains_key(heading)
    }

    pub fn filled(&self) -> impl Iterator<Item = (&str, &RollTable)> {
        self.tables.iter().filter(|(_, table)| !table.rows.is_empty()).map(|(name, table)| (&**name, table))
    }

    /// What a row's result gives.
    pub fn grant(&self, result: &str) -> Option<&Grant> {
        self.grants.get(result)
    }

    pub(super) fn prepare(&mut self, class: &str, catalogue: &Catalogue, report: &mut Report) {
        let empty = RollTable { source: self.source, dice: Formula::dice(1, 100, 0), rows: Vec::new() };
        self.tables = self.columns.split('|').map(|heading| (heading.trim().into(), empty.clone())).collect();
        for (ability, cells) in &self.rows {
            if report.is_full() {
                return;
            }
            let path = ["ability_tables", class, "rows", ability];
            let mut grant = Grant::from(ability.clone());
            catalogue.resolve(&mut grant, &path, report);
            if cells.split('|').count() != self.tables.len() {
                report.add(&path, format_args!("Give {} ranges with | between them.", self.tables.len()));
            }
            for (cell, (_, table)) in cells.split('|').map(str::trim).zip(&mut self.tables) {
                if matches!(cell, "" | "-" | "–" | "—") {
                    continue;
                }
                match Span::try_from(cell.to_owned()) {
                    Ok(span) => table.rows.push(Row { span, result: grant.label.clone() }),
                    Err(problem) => report.add(&path, problem),
                }
            }
            self.grants.insert(grant.label.clone(), grant);
        }
        // Of two columns with one heading, the first that is filled stands.
        for (place, (heading, _)) in self.tables.iter().enumerate() {
            let heading = Key::of(heading);
            if self.column(&heading).is_none() {
                self.places.insert(heading, place);
            }
        }
        for (heading, table) in self.filled() {
            report.table(&["ability_tables", class, "rows", heading], table);
        }
    }
}

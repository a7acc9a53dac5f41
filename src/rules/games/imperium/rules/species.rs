//! Species, the two rolls that pick one at random, and mutations.

use indexmap::IndexMap;
use serde::Deserialize;

use super::Grant;
use crate::dice::Formula;
use crate::rules::file::{Describe, Entries, Report, RollTable, Row, Source, Span};
use crate::rules::games::imperium::stats::{Profile, Stat};
use crate::rules::{Armour, Manoeuvre, Modifier, Weapon, playable};
use crate::text::Key;

/// The first D10's result wherever no species has the number.
pub const SECOND_ROLL: &str = "Sub-species";
const NOBODY: &str = "Roll again";

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Species {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub text: String,
    pub statline: Profile,
    /// Dice that replace "base and the usual roll" for a characteristic. Filled in for the rest on loading.
    #[serde(default)]
    pub rolls: IndexMap<Stat, Formula>,
    #[serde(default)]
    pub abilities: Vec<Grant>,
    /// How many mutations, for each degree that a player can choose. The first is the default.
    #[serde(default)]
    pub mutations: Entries<Formula>,
    /// Its column in the ability tables, which is its own name unless another is given.
    #[serde(default)]
    pub column: String,
    /// `column` in the form in which it is looked up.
    #[serde(skip)]
    pub(super) heading: Key,
    first_roll: Option<Span>,
    second_roll: Option<Span>,
    #[serde(default = "Species::usual_fate")]
    pub fate: Formula,
    #[serde(default = "Species::usual_age_dice")]
    pub age_dice: u32,
    /// Times Strength, the load that it carries freely.
    #[serde(default = "Species::usual_carries")]
    pub carries: i64,
}

impl Species {
    pub fn usual_fate() -> Formula {
        Formula::dice(1, 3, 0)
    }

    fn usual_age_dice() -> u32 {
        6
    }

    pub fn usual_carries() -> i64 {
        2
    }
}

impl Describe for Species {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        self.text.clone()
    }
}

#[derive(Debug, PartialEq)]
pub struct SpeciesTables {
    pub first: RollTable,
    pub second: RollTable,
}

impl SpeciesTables {
    /// Built from each species' own ranges, so that removing one leaves no hole.
    pub(super) fn new(species: &Entries<Species>, report: &mut Report) -> Option<Self> {
        let mut table = |key: &str, range: fn(&Species) -> Option<Span>, otherwise: &str| {
            let row = |(name, span): (&str, Option<Span>)| Some(Row { span: span?, result: name.into() });
            let mut rows: Vec<_> =
                species.iter().map(|one| (one.name, range(&one))).filter_map(row).collect();
            for face in 1..=10 {
                if rows.iter().any(|row| row.span.contains(face)) {
                    continue;
                }
                match rows.last_mut().filter(|last| last.result == otherwise && last.span.high == face - 1) {
                    Some(last) => last.span.high = face,
                    None => rows.push(Row { span: Span { low: face, high: face }, result: otherwise.into() }),
                }
            }
            rows.sort_by_key(|row| row.span);
            let table = RollTable { source: Source::Book, dice: Formula::dice(1, 10, 0), rows };
            report.table(&["species", key], &table);
            table
        };
        let first = table("first_roll", |species| species.first_roll, SECOND_ROLL);
        let second = table("second_roll", |species| species.second_roll, NOBODY);
        let rolled = species.iter().any(|one| one.first_roll.or(one.second_roll).is_some());
        rolled.then_some(Self { first, second })
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Mutation {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub modifiers: Profile,
    #[serde(default)]
    pub abilities: Vec<Grant>,
    /// Mutations that can't share a body with it.
    #[serde(default)]
    pub clashes: Vec<String>,
    #[serde(default)]
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<Weapon>>,
    pub armour: Option<Armour>,
}

playable!(Mutation: text, source, effects, action, weapon, armour);

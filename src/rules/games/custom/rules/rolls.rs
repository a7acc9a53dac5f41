//! A game's named tests, its look-ups and its tables.

use indexmap::IndexMap;
use serde::Deserialize;

use super::Costs;
use crate::dice::{Band, Formula, NamedTest, Note, Wording, is_name};
use crate::rules::file::{Entries, NameList, RollTable, Row, Span};

/// What a test calls the number that it is up against.
pub const DIFFICULTY: &str = "difficulty";

/// A kind of roll that `/check` makes.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TestRule {
    pub text: String,
    /// The stats and groups that it tests. Without this or `score`, all that no other test is for.
    #[serde(rename = "for")]
    pub covers: NameList,
    /// What it tests, which makes it something to `/check` under its own name.
    pub score: Option<Formula>,
    /// The usual one.
    pub difficulty: Option<i64>,
    /// Dice and numbers, in order. Each can name those above it.
    pub steps: IndexMap<String, Formula>,
    /// The result. The last step by default.
    pub total: Option<Formula>,
    /// The first that holds is the outcome. List the successes from the best down.
    pub outcomes: Vec<Outcome>,
    /// Every one that holds is shown.
    pub notes: Vec<Note>,
    /// What a player can be `using`. A formula asks with `has(Name)`.
    pub options: Entries<TestOption>,
    /// Buttons on the result.
    pub after: Entries<Afterwards>,
    /// What every roll adds to tracks.
    pub costs: Costs,
    /// When a success marks the stat for an improvement roll.
    pub marks: Option<Formula>,
    /// What an opponent meets it with.
    pub opposed: Option<Opposition>,
    #[serde(skip)]
    pub roll: NamedTest,
    /// Whether its roll or an outcome names the difficulty.
    #[serde(skip)]
    pub takes_difficulty: bool,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file")]
pub struct Outcome {
    pub name: String,
    /// The last outcome has none.
    pub when: Option<Formula>,
    pub success: bool,
    /// Words after the name, with any `{formula}` worked out.
    pub says: Option<Wording>,
    /// An attack with this outcome is a critical hit.
    pub critical: bool,
    /// A manoeuvre with this outcome pays its `fumble`.
    pub fumble: bool,
    /// What it adds to tracks.
    pub costs: Costs,
    /// An attack's damage, from `weapon`, its `most`, and the `bonus`.
    pub damage: Option<Formula>,
    /// That damage ignores armour.
    pub past_armour: bool,
    /// The condition that a wound gives, under each trait of a weapon that gives one.
    pub inflicts: IndexMap<String, String>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TestOption {
    pub text: String,
    /// It is on offer only if this is true.
    pub needs: Option<Formula>,
    /// To the score.
    pub add: Option<Formula>,
    /// What it adds to tracks.
    pub costs: Costs,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Afterwards {
    pub text: String,
    /// The button is there only if this is true of the roll.
    pub when: Option<Formula>,
    /// To the score, with the same dice.
    pub add: Option<Formula>,
    /// The dice are rolled afresh.
    pub reroll: bool,
    /// What it adds to tracks.
    pub costs: Costs,
    /// It can be pressed more than once for one roll.
    pub repeats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Opposition {
    /// They roll, and their total is the difficulty.
    Total,
    /// Their score is the difficulty.
    Score,
    /// They roll, and the better outcome wins, or else the higher total.
    Outcome,
}

impl TestRule {
    /// The part that the dice know of.
    fn named_test(&self) -> NamedTest {
        let band = |Outcome { name, when, success, says, .. }: &Outcome| Band {
            name: name.clone(),
            when: when.clone(),
            success: *success,
            says: says.clone(),
        };
        NamedTest {
            steps: self.steps.clone(),
            total: self.total.clone(),
            outcomes: self.outcomes.iter().map(band).collect(),
            notes: self.notes.clone(),
            ..NamedTest::default()
        }
    }

    /// Whether it can't even be rolled without a difficulty.
    pub fn rolls_with_difficulty(&self) -> bool {
        self.steps.values().chain(&self.total).any(names_difficulty)
    }

    /// Fills in what follows from the file's keys.
    pub fn prepare(&mut self) {
        self.roll = self.named_test();
        self.takes_difficulty = self.rolls_with_difficulty()
            || self.outcomes.iter().flat_map(|one| &one.when).any(names_difficulty);
    }

    pub fn opposition(&self) -> Opposition {
        self.opposed.unwrap_or(if self.takes_difficulty { Opposition::Total } else { Opposition::Outcome })
    }

    /// The places of the successes, from the least up.
    pub fn successes(&self) -> impl Iterator<Item = usize> {
        self.outcomes.iter().enumerate().rev().filter(|(_, one)| one.success).map(|(place, _)| place)
    }

    /// 0 for any failure, 1 for the least success, and so on up.
    pub fn degree(&self, outcome: Option<usize>) -> usize {
        self.successes().position(|place| Some(place) == outcome).map_or(0, |below| below + 1)
    }
}

fn names_difficulty(formula: &Formula) -> bool {
    formula.names().into_iter().any(|name| name.is_ascii() && is_name(name, DIFFICULTY))
}

/// Numbers or dice by a number. A row holds from its own number up to the next row's.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "IndexMap<String, Formula>")]
pub struct Lookup(Vec<(i64, Formula)>);

impl TryFrom<IndexMap<String, Formula>> for Lookup {
    type Error = String;

    fn try_from(written: IndexMap<String, Formula>) -> Result<Self, String> {
        let row = |(key, value): (String, Formula)| {
            let from = key.trim().trim_end_matches('+').parse().ok();
            Ok((from.map_or_else(|| Span::try_from(key).map(|span| span.low), Ok)?, value))
        };
        let mut rows = written.into_iter().map(row).collect::<Result<Vec<_>, String>>()?;
        rows.sort_by_key(|(from, _)| *from);
        match rows.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(format!("two rows start at {}. Keep one of them", pair[0].0)),
            None if rows.is_empty() => Err("a look-up needs rows, as in { 1 = 2, 5 = 3 }".into()),
            None => Ok(Self(rows)),
        }
    }
}

impl Lookup {
    /// A number below every row has the first.
    pub fn row(&self, number: i64) -> Option<&Formula> {
        let place = self.0.partition_point(|(from, _)| *from <= number).saturating_sub(1);
        self.0.get(place).map(|(_, value)| value)
    }

    pub fn rows(&self) -> impl Iterator<Item = (i64, &Formula)> {
        self.0.iter().map(|(from, value)| (*from, value))
    }
}

/// What `/roll` rolls on when it is given this name.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PlayTable {
    #[serde(default)]
    pub text: String,
    /// They can name the roller's values, and `score`, a number that is typed after the table's name.
    pub dice: Formula,
    #[serde(deserialize_with = "RollTable::read_rows")]
    #[cfg_attr(test, schemars(with = "IndexMap<String, String>"))]
    pub rows: Vec<Row>,
}

impl PlayTable {
    /// A total past either end has the row at that end.
    pub fn row(&self, total: i64) -> Option<&Row> {
        self.rows.iter().min_by_key(|row| (row.span.low - total).max(total - row.span.high).max(0))
    }
}

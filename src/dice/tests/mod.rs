//! The dice, tested through their public interface.

mod errors;
mod fairness;
mod formulas;
mod games;
mod invariants;
mod keyboards;
mod labels;
mod limits;
mod logic;
mod named;
mod notation;
mod odds;
mod properties;
mod styles;

use itertools::join;
use proptest::sample::select;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed};

use super::{Error, Style, Throw};

fn parse(text: &str) -> Result<Throw, Error> {
    Throw::parse(text, &invariants::glossary())
}

/// A roll's canonical text, or what it is asked or refused with.
fn reading(typed: &str, style: Option<Style>) -> String {
    match Throw::parse_in(typed, style, &invariants::glossary()) {
        Ok(throw) => throw.to_string(),
        Err(error) if !error.readings().is_empty() => join(error.readings(), " | "),
        Err(error) if !error.style_readings().is_empty() => join(error.style_readings(), " | "),
        Err(error) => format!("refused: {error}"),
    }
}

/// Each roll has the reading beside it. Of a refusal, only the start is given.
#[track_caller]
fn reads(style: impl Into<Option<Style>>, cases: &[(&str, &str)]) {
    let style = style.into();
    for (typed, expected) in cases {
        let reading = reading(typed, style);
        let agrees = if expected.starts_with("refused") {
            reading.starts_with(expected)
        } else {
            reading == *expected
        };
        assert!(agrees, "{typed} reads as {reading}, not {expected}");
    }
}

/// Any of the texts between `|`.
fn one_of(choices: &'static str) -> impl Strategy<Value = &'static str> + Clone {
    select(choices.split('|').collect::<Vec<_>>())
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

//! The dice, tested through their public interface.

mod errors;
mod fairness;
mod formulas;
mod invariants;
mod notation;
mod odds;
mod properties;

use proptest::sample::select;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed};

use super::{Error, Throw};

fn parse(text: &str) -> Result<Throw, Error> {
    Throw::parse(text, &invariants::glossary())
}

/// Any of the texts between `|`.
fn one_of(choices: &'static str) -> impl Strategy<Value = &'static str> + Clone {
    select(choices.split('|').collect::<Vec<_>>())
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

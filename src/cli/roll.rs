//! `fatekeeper roll`.

use std::io::Write;

use serde::Serialize;

use super::arguments::Roll;
use super::{Error, json_line};
use crate::dice::Total;

#[derive(Serialize)]
struct Rolled<'a> {
    totals: Vec<i64>,
    notation: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    results: &'a [Total],
    text: String,
}

pub fn run(roll: &Roll, out: &mut impl Write) -> Result<(), Error> {
    let throw = roll.expression.parse()?;
    let (notation, label, mut dice) = (&throw.notation(), throw.label(), roll.luck.dice());
    for _ in 0..roll.times {
        let outcome = throw.roll(&mut dice)?;
        let text = outcome.plain();
        if roll.json {
            json_line(
                out,
                &Rolled { totals: outcome.totals(), notation, label, results: outcome.results(), text },
            )?;
        } else {
            writeln!(out, "{text}")?;
        }
    }
    Ok(())
}

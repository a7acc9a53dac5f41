//! `fatekeeper roll`.

use std::io::Write;

use serde::Serialize;

use super::arguments::Roll;
use super::{Error, json_line};
use crate::dice::{Judgement, Total};

#[derive(Serialize)]
struct Rolled<'a> {
    totals: Vec<i64>,
    notation: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    results: Vec<Judged<'a>>,
    text: String,
}

/// A result and, if it is a game roll's, its outcome and notes.
#[derive(Serialize)]
struct Judged<'a> {
    #[serde(flatten)]
    total: &'a Total,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'a Judgement>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
}

pub fn run(roll: &Roll, out: &mut impl Write) -> Result<(), Error> {
    let throw = roll.expression.parse()?;
    let (notation, label, mut dice) = (&throw.notation(), throw.label(), roll.seeding.dice());
    for _ in 0..roll.times {
        let outcome = throw.roll(&mut dice)?;
        let text = outcome.plain();
        if roll.json {
            let results = outcome.judged().map(|(total, game)| Judged {
                total,
                outcome: game.and_then(|game| game.outcome.as_ref()),
                notes: game.map_or(&[], |game| &game.notes),
            });
            json_line(
                out,
                &Rolled { totals: outcome.totals(), notation, label, results: results.collect(), text },
            )?;
        } else {
            writeln!(out, "{text}")?;
        }
    }
    Ok(())
}

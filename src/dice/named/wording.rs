//! Words with numbers in them: `{hits} hit(s) on {pool} (die|dice)`.

use std::fmt::{self, Display, Write};

use serde::Deserialize;

use crate::dice::roll::Roller;
use crate::dice::{Error, Formula};

/// Text in which each `{formula}` becomes its value, and each `(s)`, `(es)` or `(one|many)` agrees with the last.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Wording {
    start: String,
    /// Each number, and the text after it.
    numbers: Vec<(Formula, String)>,
}

impl Wording {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.numbers.iter().map(|(formula, _)| formula)
    }

    pub(super) fn told(&self, roller: &mut Roller) -> Result<String, Error> {
        let mut told = self.start.clone();
        for (formula, text) in &self.numbers {
            let number = roller.total(formula.expr())?;
            _ = write!(told, "{number}");
            told.extend(agreeing(text, number));
        }
        Ok(told)
    }
}

/// The pieces of `text`, with each `(s)`, `(es)` or `(one|many)` made to agree with `number`.
pub fn agreeing(text: &str, number: i64) -> impl Iterator<Item = &str> {
    text.split_inclusive(')').flat_map(move |piece| {
        let ending = piece.strip_suffix(')').and_then(|piece| piece.rsplit_once('('));
        let forms = ending.and_then(|(before, inside)| match inside {
            "s" | "es" => Some((before, ("", inside))),
            _ => Some((before, inside.split_once('|')?)),
        });
        match forms {
            Some((before, (one, many))) => [before, if number.abs() == 1 { one } else { many }],
            None => [piece, ""],
        }
    })
}

impl TryFrom<String> for Wording {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut pieces = text.split('{');
        let start = pieces.next().unwrap_or_default().into();
        let number = |piece: &str| {
            let (formula, after) = piece
                .split_once('}')
                .ok_or("A { is never closed. Put } after its formula, as in {total}.")?;
            Ok((formula.parse().map_err(|error| format!("In {{{formula}}}: {error}"))?, after.into()))
        };
        Ok(Self { start, numbers: pieces.map(number).collect::<Result<_, String>>()? })
    }
}

/// As it was written.
impl Display for Wording {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.start)?;
        self.numbers.iter().try_for_each(|(formula, text)| write!(out, "{{{formula}}}{text}"))
    }
}

//! The ways that a game roll can start: its names, and short forms such as `{dice}codr = rote`.

use std::fmt::{self, Display};

use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct Form {
    pub pieces: Vec<Piece>,
    /// The flags that it sets.
    pub flags: Vec<String>,
    /// A short form, and not a name.
    pub is_short: bool,
}

#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// A space or a hyphen, for which either or nothing may be typed.
    Gap,
    /// The value of this input.
    Number(String),
}

impl Form {
    pub fn of_name(name: &str) -> Self {
        let words = name.split('-').map(|word| Piece::Text(word.into()));
        let pieces = words.flat_map(|word| [Piece::Gap, word]).skip(1).collect();
        Self { pieces, flags: Vec::new(), is_short: false }
    }
}

impl From<String> for Form {
    fn from(written: String) -> Self {
        let (pattern, flags) = written.split_once(" = ").unwrap_or((&written, ""));
        let mut pieces = Vec::new();
        // A hyphen that comes first is a minus.
        let is_gap = |(at, letter): (usize, char)| letter == ' ' || (letter == '-' && at > 0);
        let spaced: String =
            pattern.char_indices().map(|one| if is_gap(one) { ' ' } else { one.1 }).collect();
        for word in spaced.split(' ') {
            pieces.extend((!pieces.is_empty()).then_some(Piece::Gap));
            for (at, part) in word.split(['{', '}']).enumerate().filter(|(_, part)| !part.is_empty()) {
                pieces.push(if at % 2 == 0 { Piece::Text(part.into()) } else { Piece::Number(part.into()) });
            }
        }
        Self { pieces, flags: flags.split_whitespace().map(String::from).collect(), is_short: true }
    }
}

impl Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| {
            out.write_str(match piece {
                Piece::Text(text) => text,
                Piece::Gap => " ",
                Piece::Number(_) => "N",
            })
        })
    }
}

//! Why a value doesn't fit its place in a game's rules, in a GM's words rather than Rust's.

use std::fmt::Display;

use serde::de::{self, Expected, Unexpected};

use super::keys::quoted;
use crate::text;

#[derive(Debug, thiserror::Error)]
#[error("{text}")]
pub struct Fault {
    pub path: Vec<String>,
    pub text: String,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The path ends in a key that is needed and absent.
    Missing,
    /// The path ends in a key that has no place there.
    Unknown {
        meant: Option<&'static str>,
    },
    Unfit,
}

impl Fault {
    pub fn unfit(text: impl Into<String>) -> Self {
        Self { path: Vec::new(), text: text.into(), kind: FaultKind::Unfit }
    }

    pub fn under(mut self, key: impl Into<String>) -> Self {
        self.path.insert(0, key.into());
        self
    }
}

impl de::Error for Fault {
    /// Makes a sentence of it.
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        let mut letters = message.chars();
        let first = letters.next().map(|first| first.to_ascii_uppercase());
        let stop = (!message.ends_with(['.', '?'])).then_some('.');
        Self::unfit(first.into_iter().chain(letters).chain(stop).collect::<String>())
    }

    fn invalid_type(found: Unexpected, wanted: &dyn Expected) -> Self {
        Self::unfit(format!("This must be {}, not {}.", wanted_in_words(wanted), found_in_words(found)))
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn invalid_length(length: usize, wanted: &dyn Expected) -> Self {
        Self::unfit(format!("This must be {}, not a list of {length}.", wanted_in_words(wanted)))
    }

    fn unknown_variant(word: &str, words: &'static [&'static str]) -> Self {
        Self::unfit(format!("{} is not allowed here.{}", quoted(word), hint(word, words)))
    }

    fn unknown_field(key: &str, keys: &'static [&'static str]) -> Self {
        let text = if key == "remove" {
            "Only a file without whole = true has remove = true. Here, delete what you don't want.".into()
        } else {
            format!("There is no key called {} here.{}", quoted(key), hint(key, keys))
        };
        Self {
            path: Vec::new(),
            text,
            kind: FaultKind::Unknown { meant: text::nearest(key, keys.iter().copied()) },
        }
    }

    fn missing_field(key: &'static str) -> Self {
        Self { path: vec![key.into()], text: "This is missing. Add it.".into(), kind: FaultKind::Missing }
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::unfit(format!("{} is given twice.", quoted(key)))
    }
}

fn hint(typed: &str, allowed: &[&str]) -> String {
    let nearest = text::did_you_mean(typed, allowed.iter().copied());
    if nearest.is_empty() { format!(" Use one of: {}.", allowed.join(", ")) } else { nearest }
}

fn wanted_in_words(wanted: &dyn Expected) -> String {
    let wanted = wanted.to_string();
    let length = wanted.rsplit(' ').next().and_then(|last| last.parse::<usize>().ok());
    let words = match wanted.as_str() {
        "i32" | "i64" => "a whole number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "usize" => "a whole number from 0 up",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in [square brackets]",
        other if other == "a map" || other.starts_with("struct ") => "a set of keys, as in { key = value }",
        other if other.starts_with("enum ") => "a word in quotes",
        _ => return length.map_or(wanted, |length| format!("a list of {length}")),
    };
    words.into()
}

fn found_in_words(found: Unexpected) -> String {
    match found {
        Unexpected::Bool(truth) => truth.to_string(),
        Unexpected::Signed(number) => format!("the number {number}"),
        Unexpected::Float(number) => format!("the decimal {number:?}"),
        Unexpected::Str(words) => format!("the text {}", quoted(words)),
        Unexpected::Seq => "a list".into(),
        Unexpected::Map => "a set of keys".into(),
        other => other.to_string(),
    }
}

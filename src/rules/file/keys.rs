//! Finding one's way in a rules file, whose keys match however they are typed.

use itertools::join;
use toml::{Table, Value};

use super::Span;
use crate::{limits, text};

/// The form in which keys are compared. `01-05` is `1–5`, but `-1` is not `1`.
pub fn plain(key: &str) -> String {
    // A longer key is refused anyway.
    let longest = 2 * limits::NAME;
    let cut = (key.len() > longest).then(|| key.char_indices().nth(longest)).flatten();
    let key = cut.map_or(key, |(end, _)| &key[..end]);
    roll(key).unwrap_or_else(|| text::fold(&key.replace('_', " ")))
}

/// The plain form of a key that is a score or a range of rolls.
fn roll(key: &str) -> Option<String> {
    Span::read(key).map(|span| span.to_string()).or_else(|| Some(key.parse::<i64>().ok()?.to_string()))
}

/// Whichever of `keys` is `key` in some spelling.
pub fn among<'k>(key: &str, keys: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    keys.clone().find(|&other| other == key).or_else(|| {
        let key = plain(key);
        keys.into_iter().find(|other| plain(other) == key)
    })
}

pub fn get<'t>(table: &'t Table, key: &str) -> Option<&'t Value> {
    table.get(key).or_else(|| {
        let key = plain(key);
        table.iter().find(|(other, _)| plain(other) == key).map(|(_, value)| value)
    })
}

pub fn follow<'t>(table: &'t Table, path: &[String]) -> Option<&'t Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(get(table, first)?, |value, key| get(value.as_table()?, key))
}

/// Whether one path leads to the other, or through it.
pub fn overlap(one: &[String], other: &[String]) -> bool {
    one.iter().zip(other).all(|(one, other)| one == other || plain(one) == plain(other))
}

/// Whether a key is a score or a range of rolls, and so heads a table's row.
pub fn is_roll(key: &str) -> bool {
    roll(key).is_some()
}

/// A list's items are keyed by their place, from 1.
pub fn place(key: &str) -> Option<usize> {
    key.parse::<usize>().ok()?.checked_sub(1)
}

/// `careers."Noble – Knight".exits`, as the file would spell it.
pub fn dotted(path: &[String]) -> String {
    let spelt = |key: &String| {
        let bare = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
        if bare && (1..=limits::NAME).contains(&key.len()) { key.clone() } else { quoted(key) }
    };
    join(path.iter().map(spelt), ".")
}

/// Something from the file, fit to be shown in a message.
pub fn quoted(typed: &str) -> String {
    format!("\"{}\"", text::one_line(&text::shorten(typed, limits::NAME)))
}

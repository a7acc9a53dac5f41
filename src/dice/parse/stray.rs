//! Text that follows a complete roll: telling a label from a mistake, and naming the mistake.

use super::cursor::Cursor;
use super::flags::Flags;
use super::lexicon;
use crate::dice::error::quote;
use crate::dice::{Error, ErrorKind};
use crate::text;

/// The modifiers that a slip is compared with.
const COMMON: [&str; 12] = ["kh", "kl", "km", "dl", "dh", "ro", "rr", "eo", "min", "max", "cs", "tl"];

/// The error for the text after `end`, where the notation stopped making sense.
pub fn error(end: Cursor) -> Error {
    let (start, word) = word(end);
    let kind = mistake(end).unwrap_or_else(|| {
        let attached = start.at == end.at && word.starts_with(|first: char| first.is_ascii_alphabetic());
        if attached { bad_modifier(word) } else { ErrorKind::Unexpected(quote(word)) }
    });
    start.ahead(word.len()).error(start.at, kind)
}

/// What is wrong, if the word after `end` looks like notation and so mustn't become a label.
pub fn mistake(end: Cursor) -> Option<ErrorKind> {
    let (start, word) = word(end);
    let mut inside = start;
    inside.take_while(|letter| "({,".contains(letter) || letter.is_whitespace());
    if inside.at_dice() || word.bytes().all(|byte| byte.is_ascii_digit()) {
        let next = self::word(if start.byte() == b',' { start.ahead(1) } else { start }).1;
        return Some(ErrorKind::Unjoined { before: quote(end.since(0)), next: quote(next) });
    }
    if lexicon::is_modifier_word(start) {
        return Some(ErrorKind::MisplacedModifier(quote(word)));
    }
    if { start }.comparison().is_some() {
        return Some(ErrorKind::MisplacedTest);
    }
    if matches!(start.byte(), b')' | b'}' | b']') {
        return Some(ErrorKind::Unexpected(quote(word)));
    }
    let mut after = start;
    let letters = after.take_while(|letter| letter.is_ascii_alphabetic()).to_ascii_lowercase();
    let numbered = after.number().is_some() || after.comparison().is_some();
    let slip = matches!(letters.as_bytes(), [b'k', _] | [b'k', _, _])
        || lexicon::is_modifier_name(&single(&letters));
    (numbered && slip).then(|| bad_modifier(word))
}

/// Where the word after `end` starts, and the word.
fn word(end: Cursor<'_>) -> (Cursor<'_>, &str) {
    let start = end.after_space();
    let mut cursor = start.ahead(start.peek().map_or(0, char::len_utf8));
    cursor.take_while(|letter| !letter.is_whitespace() && letter != ';');
    (start, cursor.since(start.at))
}

/// `letters` without any that are doubled.
fn single(letters: &str) -> String {
    let mut letters: Vec<char> = letters.chars().collect();
    letters.dedup();
    letters.into_iter().collect()
}

fn bad_modifier(word: &str) -> ErrorKind {
    let mut cursor = Cursor::new(word);
    let letters = cursor.take_while(|letter| letter.is_ascii_alphabetic()).to_ascii_lowercase();
    let number = cursor.take_while(|letter| letter.is_ascii_digit());
    if Flags::default().set(word) {
        return ErrorKind::AttachedFlag(word.into());
    }
    let nearest = if lexicon::is_modifier_name(&letters) {
        if number.is_empty() {
            return ErrorKind::MissingNumber(letters);
        }
        Some(letters)
    } else {
        let undoubled = Some(single(&letters)).filter(|name| lexicon::is_modifier_name(name));
        undoubled.or_else(|| text::nearest(&letters, COMMON).filter(|_| letters.len() <= 3).map(String::from))
    };
    ErrorKind::UnknownModifier { typed: quote(word), nearest: nearest.map(|name| quote(&(name + number))) }
}

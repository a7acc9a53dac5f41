//! A roll as it was typed, and as it is read, with other keyboards' signs, digits and spaces turned into ASCII.

use std::borrow::Cow;
use std::ops::Range;

use icu_properties::props::{Dash, DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};
use unicode_normalization::char::decompose_compatible;

use crate::text;

/// Bytes of the text that is read, and what replaces them.
pub type Rewrite = (Range<usize>, String);

pub struct TypedText<'a> {
    typed: &'a str,
    text: Cow<'a, str>,
    /// For each byte of `text`, where its letter starts in `typed`. Empty if the two are the same.
    origins: Vec<usize>,
}

/// The signs that Unicode relates to no ASCII one, by a decomposition or by a class.
const SIGNS: [(&str, &str); 10] = [
    ("➕", "+"),
    ("➖", "-"),
    ("×✕✖⨯∗⋅∙", "*"),
    ("÷➗∕⁄", "/"),
    ("≤≦⩽", "<="),
    ("≥≧⩾", ">="),
    ("≠", " != "),
    ("«≪", "<<"),
    ("»≫", ">>"),
    ("ー\u{FF70}", "-"),
];

impl<'a> TypedText<'a> {
    pub fn new(typed: &'a str) -> Self {
        if typed.is_ascii() {
            return Self { typed, text: typed.into(), origins: Vec::new() };
        }
        let (mut text, mut origins) = (String::with_capacity(typed.len()), Vec::with_capacity(typed.len()));
        for (origin, letter) in typed.char_indices() {
            push_plain(letter, &mut text);
            origins.resize(text.len(), origin);
        }
        Self { typed, text: text.into(), origins }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What was typed at these bytes of the text, so that a label keeps its own letters.
    pub fn typed(&self, place: Range<usize>) -> &'a str {
        let origin = |at: usize| match self.origins.get(at) {
            Some(origin) => *origin,
            None if at < self.text.len() => at,
            None => self.typed.len(),
        };
        self.typed.get(origin(place.start)..origin(place.end)).unwrap_or_default()
    }

    /// What was typed, with these edits made.
    pub fn rewritten<'e>(&self, edits: impl IntoIterator<Item = &'e Rewrite>) -> String {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|(place, _)| (place.start, place.end));
        let (mut rewritten, mut copied) = (String::new(), 0);
        for (place, replacement) in edits {
            rewritten.extend([self.typed(copied..place.start), replacement]);
            copied = place.end;
        }
        rewritten.push_str(self.typed(copied..self.text.len()));
        rewritten.trim().into()
    }
}

/// What was typed as a tag, without anything that would open or close another.
pub fn tag_text(typed: &str) -> String {
    text::one_line(&typed.replace(|letter| matches!(ascii_form(letter), Some('[' | ']')), ""))
}

pub fn category(letter: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(letter)
}

/// Adds what `letter` stands for to `text`.
fn push_plain(letter: char, text: &mut String) {
    match category(letter) {
        _ if letter.is_ascii() => text.push(letter),
        GeneralCategory::LowercaseLetter | GeneralCategory::UppercaseLetter => {
            text.push(ascii_form(letter).unwrap_or(letter));
        }
        _ if letter.is_whitespace() => text.push(' '),
        GeneralCategory::DecimalNumber => text.push(digit(letter)),
        // These decompose into digits, but `1d6²` is no d62, and `1½` isn't eleven halves.
        GeneralCategory::OtherNumber | GeneralCategory::LetterNumber => text.push(letter),
        // The frame of a keycap.
        GeneralCategory::EnclosingMark => {}
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(letter) => {}
        _ if CodePointSetData::new::<Dash>().contains(letter) => text.push('-'),
        // A Japanese keyboard's minus key gives the mark for a long vowel. After a Japanese letter it is that mark.
        GeneralCategory::ModifierLetter
            if text.ends_with(|last: char| last.is_alphabetic() && !last.is_ascii()) =>
        {
            text.push(letter);
        }
        _ => match SIGNS.iter().find(|(signs, _)| signs.contains(letter)) {
            Some((_, plain)) => text.push_str(plain),
            None => text.push(ascii_form(letter).unwrap_or(letter)),
        },
    }
}

/// Unicode keeps each script's digits in a run from zero to nine.
fn digit(letter: char) -> char {
    let earlier =
        ('\0'..letter).rev().take_while(|earlier| category(*earlier) == GeneralCategory::DecimalNumber);
    ('0'..='9').cycle().nth(earlier.count() % 10).unwrap_or(letter)
}

/// The one ASCII letter or sign that this is a wide, small or styled form of.
fn ascii_form(letter: char) -> Option<char> {
    let (mut last, mut parts) = (letter, 0);
    decompose_compatible(letter, |part| (last, parts) = (part, parts + 1));
    (parts == 1 && last.is_ascii()).then_some(last)
}

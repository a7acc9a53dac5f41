//! Comparing names as a reader would, whatever their case, spacing or invisible letters.

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{one_line, shorten};
use crate::limits;
use crate::refusal::{Refusal, refuse};

/// A name as it is compared, worked out once so that it can be found by hash.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(String);

impl Key {
    pub fn of(name: &str) -> Self {
        Self(fold(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The form in which names are compared. Case, spacing, invisible letters and the kind of dash or apostrophe
/// don't count.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        spaced(name.chars().map(|letter| letter.to_ascii_lowercase())).collect()
    } else {
        folded(name).collect()
    }
}

/// The form in which names are searched, where accents don't count either.
pub fn unaccented(name: &str) -> String {
    let key = fold(name);
    if key.is_ascii() { key } else { key.nfd().filter(|&letter| !is_combining_mark(letter)).nfc().collect() }
}

/// A letter that takes no ink, and so can't tell one name from another.
fn is_invisible(letter: char) -> bool {
    !letter.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(letter)
}

/// Whether a reader would see nothing of `name`.
pub fn is_blank(name: &str) -> bool {
    folded(name).next().is_none()
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    spaced(name.chars().filter(|&letter| !is_invisible(letter)).nfkc().flat_map(char::to_lowercase))
}

/// Leaves one space for each run of spaces and dashes, and none at either end.
fn spaced(letters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    const BLANK_BRAILLE: char = '\u{2800}';
    let (mut started, mut gap) = (false, false);
    let letters = letters.filter_map(move |letter| {
        if letter.is_whitespace()
            || matches!(letter, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | BLANK_BRAILLE)
        {
            gap = started;
            return None;
        }
        started = true;
        let letter = if matches!(letter, '\u{2018}' | '\u{2019}') { '\'' } else { letter };
        Some(std::mem::take(&mut gap).then_some(' ').into_iter().chain([letter]))
    });
    letters.flatten()
}

/// A name's FNV-1a hash. It is the same in every build, so what is stored under it outlives an upgrade.
pub fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Refuses a name that is blank, too long or not on one line. `what` is the thing named, such as `A track`.
pub fn check_name(what: &str, name: &str) -> Result<(), Refusal> {
    if is_blank(name) || name.chars().count() > limits::NAME || one_line(name) != name {
        refuse!("{what} needs a name of 1 to {} characters, on one line.", limits::NAME);
    }
    Ok(())
}

/// Whether two names are the same to a reader.
pub fn same(one: &str, other: &str) -> bool {
    // Most names differ within their first word, which can be seen without folding them.
    let plain = |name: &str, place: usize| {
        let bytes = name.as_bytes();
        // What follows a letter could be its accent.
        let is_bare = bytes.get(place + 1).is_none_or(u8::is_ascii);
        bytes
            .get(place)
            .filter(|letter| is_bare && letter.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
    };
    let mut place = 0;
    loop {
        match (plain(one, place), plain(other, place)) {
            (Some(letter), Some(others)) if letter == others => place += 1,
            (Some(_), Some(_)) => return false,
            (Some(_), None) if other.len() == place => return false,
            (None, Some(_)) if one.len() == place => return false,
            _ => return one.eq_ignore_ascii_case(other) || folded(one).eq(folded(other)),
        }
    }
}

/// `name`, then `name 2`, `name 3` and so on, each cut to fit `most`.
pub fn numbered(name: &str, most: usize) -> impl Iterator<Item = String> {
    let numbered = (2_u32..).map(move |number| format!("{} {number}", shorten(name, most.saturating_sub(6))));
    std::iter::once(name.to_owned()).chain(numbered)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_the_same_exactly_when_they_fold_alike() {
        let names = [
            "",
            " ",
            "e",
            "E",
            "e ",
            "e\u{301}",
            "é",
            "e\u{200b}",
            "ea",
            "e a",
            "e-A",
            "e\u{200b}a",
            "ｅa",
            "eb",
            "fi",
            "ﬁ",
        ];
        for (one, other) in itertools::iproduct!(names, names) {
            assert_eq!(same(one, other), fold(one) == fold(other), "{one:?} {other:?}");
        }
    }

    #[test]
    fn names_match_however_they_are_typed() {
        assert!(same("Literacy – Basic", " literacy-BASIC "));
        assert!(same("Ka’el Du\u{302}n", "ka'el dûn"));
        assert!(!same("Dun", "Dûn"));
    }

    #[test]
    fn invisible_letters_make_no_name_and_no_difference() {
        assert_eq!(Key::of("An\u{200B}n\u{3164}\u{2800}"), Key::of("Ann"));
        assert_eq!(["\u{3164}", "\u{2800} \u{FFA0}", "🎲"].map(is_blank), [true, true, false]);
    }
}

//! Lists, counts and numbers as members type them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use crate::refusal::{Refusal, refusal, refuse};
use crate::{limits, text};

const NONE: &str = "none";
const DASHES: [char; 3] = ['-', '−', '–'];
const TIMES: [char; 3] = ['x', 'X', '×'];

pub fn is_none(typed: &str) -> bool {
    typed.trim().is_empty() || text::same(typed, NONE)
}

/// Whether `text` stays within `most` letters once it is normalised, which makes eighteen of some ligatures.
pub fn unfolds_within(text: &str, most: usize) -> bool {
    // None of those ligatures is shorter than three bytes.
    text.len() <= most / 6 || text.is_ascii() || text.nfkd().nth(most).is_none()
}

/// What to show, and to type, for a value that may be empty.
pub fn or_none(value: impl Into<String>) -> String {
    Some(value.into()).filter(|value| !value.is_empty()).unwrap_or_else(|| NONE.into())
}

/// The items of a list, where `none` is an empty one.
pub fn items(typed: &str) -> impl Iterator<Item = &str> {
    text::items(typed).filter(|item| !is_none(item))
}

/// A whole number, with or without commas between its thousands.
pub fn number(label: &str, typed: &str, range: RangeInclusive<i64>) -> Result<i64, Refusal> {
    let grouped = typed.trim().split(',').skip(1).all(|group| group.len() == 3);
    let number =
        typed.trim().replace(',', "").parse().ok().filter(|number| grouped && range.contains(number));
    number.ok_or_else(|| refusal!("{label} is a whole number from {} to {}.", range.start(), range.end()))
}

/// A member's own words on one line, of at most `most` characters. `none` is no words.
pub fn words(label: impl Display, typed: &str, most: usize) -> Result<String, Refusal> {
    let words = text::one_line(typed);
    if words.chars().count() > most {
        refuse!("{label} can be at most {most} characters.");
    }
    Ok(if is_none(&words) { String::new() } else { words })
}

/// Reads `Hide 4, Spot: +2, Heal +2D`. `known` gives the proper spelling of a name, or refuses it.
pub fn scores<'n>(
    typed: &str,
    range: &RangeInclusive<i64>,
    example: &str,
    known: impl Fn(&str) -> Result<&'n str, Refusal>,
) -> Result<IndexMap<&'n str, i64>, Refusal> {
    let mut scores = IndexMap::new();
    for item in items(typed) {
        let Some((name, score)) =
            numbered(item.trim_end_matches(['d', 'D'])).filter(|(_, score)| range.contains(score))
        else {
            let (item, least, most) = (text::shorten(item, limits::NAME), range.start(), range.end());
            refuse!("\"{item}\" needs a whole number from {least} to {most} after it, as in \"{example}\".");
        };
        let name = known(name)?;
        if scores.insert(name, score).is_some() {
            refuse!("{name} is given twice.");
        }
    }
    Ok(scores)
}

/// Parts `Hide 4`, `Hide: +4` or `Swim -1` into a name and a number.
pub fn numbered(typed: &str) -> Option<(&str, i64)> {
    let typed = typed.trim();
    let name = typed.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: i64 = typed.strip_prefix(name)?.parse().ok()?;
    let (name, sign) = name.strip_suffix(DASHES).map_or((name, 1), |name| (name, -1));
    let name = name.trim_end_matches([' ', ':', '=', '+']);
    // The dash of `Hide - 4` may be a minus or may not.
    (!name.is_empty() && !name.ends_with(DASHES)).then_some((name, sign * number))
}

/// Parts `Knife x2`, `Knife×2`, `2 Knife` or `2x Knife` into a name and a count, which is 1 if none is given.
pub fn counted(typed: &str) -> (&str, u32) {
    let typed = typed.trim();
    let after = || {
        let before = typed.trim_end_matches(|c: char| c.is_ascii_digit());
        let sign = before.trim_end();
        let name = sign.strip_suffix('×').or_else(|| sign.strip_suffix(TIMES)?.strip_suffix(' '))?;
        Some((name.trim_end(), typed.strip_prefix(before)?.parse().ok()?))
    };
    let before = || {
        let (count, name) = typed.split_once(' ')?;
        let name = name.strip_prefix(TIMES).and_then(|name| name.strip_prefix(' ')).unwrap_or(name);
        Some((name, count.trim_end_matches(TIMES).parse().ok()?))
    };
    after().or_else(before).unwrap_or((typed, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_goes_before_or_after_its_name() {
        for typed in ["Knife x2", "Knife X 2", "Knife×2", "Knife ×2", "2 Knife", "2x Knife", "2 x Knife"] {
            assert_eq!(counted(typed), ("Knife", 2), "{typed}");
        }
        assert_eq!(["Box 2", "Mark 4"].map(counted), [("Box 2", 1), ("Mark 4", 1)]);
    }

    #[test]
    fn a_number_follows_its_name() {
        let read = ["Hide 4", "Hide: +4", "Hide –4", "Hide", "4", "Hide - 4"].map(numbered);
        assert_eq!(read, [Some(("Hide", 4)), Some(("Hide", 4)), Some(("Hide", -4)), None, None, None]);
    }
}

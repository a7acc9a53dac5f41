//! Edits as members type them: `+5` for a number, and `+Swim, -Cook` for a list.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::reading;
use crate::text::Key;

/// The number after an edit: `57` replaces it, `+5` and `-5` move it, `=-5` makes it negative.
pub fn adjust(current: i64, typed: &str, allowed: RangeInclusive<i64>) -> Result<i64, Refusal> {
    let typed = typed.replace(['−', '–'], "-");
    let typed = typed.trim();
    let number = |digits: &str| {
        let joined = digits.replacen("+ ", "+", 1).replacen("- ", "-", 1);
        joined.trim().parse::<i64>().map_err(|_| refusal!("Write a whole number, or +5 or -5 for a change."))
    };
    let value = match typed.strip_prefix('=') {
        Some(absolute) => number(absolute)?,
        None if typed.starts_with(['+', '-']) => current.saturating_add(number(typed)?),
        None => number(typed)?,
    };
    if !allowed.contains(&value) {
        refuse!("That makes {value}, and it must be from {} to {}.", allowed.start(), allowed.end());
    }
    Ok(value)
}

/// Edits a list of names: `+Swim, -Cook` adds and removes, `A, B` replaces it, and `none` empties it.
///
/// `known` gives the proper spelling of a new name, or refuses it.
pub fn amend_list(
    list: &mut Vec<String>,
    typed: &str,
    known: impl Fn(&str) -> Result<String, Refusal>,
) -> Result<(), Refusal> {
    amend_with_repeats(list, typed, &known, &|_| false)
}

/// Like [`amend_list`], except that a name which `repeats` is held once for each time that it is added.
pub fn amend_with_repeats(
    list: &mut Vec<String>,
    typed: &str,
    known: &dyn Fn(&str) -> Result<String, Refusal>,
    repeats: &dyn Fn(&str) -> bool,
) -> Result<(), Refusal> {
    let mut keyed: Vec<_> = list.iter().map(|name| (Key::of(name), name.clone())).collect();
    // A name that is held already stands, even if house rules have since removed it.
    let held: HashMap<_, _> = keyed.iter().cloned().collect();
    let mut names = reading::items(typed).peekable();
    if !names.peek().is_some_and(|first| first.starts_with(['+', '-'])) {
        keyed.clear();
    }
    for name in names {
        if let Some(name) = name.strip_prefix('-') {
            let key = Key::of(name);
            let index = keyed.iter().position(|(other, _)| *other == key);
            keyed.remove(index.ok_or_else(|| refusal!("The sheet has no {} to remove.", name.trim()))?);
            continue;
        }
        let name = name.trim_start_matches('+').trim();
        if name.is_empty() || name.chars().count() > limits::NAME || keyed.len() >= limits::ITEMS {
            refuse!("A list holds up to {} names of 1 to {} characters.", limits::ITEMS, limits::NAME);
        }
        let name = held.get(&Key::of(name)).cloned().map_or_else(|| known(name), Ok)?;
        let key = Key::of(&name);
        if repeats(&name) || keyed.iter().all(|(other, _)| *other != key) {
            keyed.push((key, name));
        }
    }
    *list = keyed.into_iter().map(|(_, name)| name).collect();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_moves_a_number_and_no_sign_replaces_it() {
        let edits = ["57", "+5", "− 5", "=-5"].map(|typed| adjust(50, typed, -10..=100));
        assert_eq!(edits, [Ok(57), Ok(55), Ok(45), Ok(-5)]);
        assert!(adjust(50, "+51", 0..=100).is_err());
        assert!(adjust(50, "5 7", 0..=100).is_err());
    }

    #[test]
    fn a_list_is_amended_or_replaced() {
        let amended = |typed| {
            let mut list = vec!["Cook".to_owned(), "Law".to_owned()];
            amend_list(&mut list, typed, |name| Ok(name.to_uppercase())).map(|()| list.join("/"))
        };
        assert_eq!(amended("+swim, -cook").unwrap(), "Law/SWIM");
        assert_eq!(amended("law; art").unwrap(), "Law/ART");
        assert_eq!(amended("None").unwrap(), "");
        assert!(amended("-Swim").is_err());
    }
}

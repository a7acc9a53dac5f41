//! Named values as players type them: `Strength 12, Luck 3`.

use indexmap::IndexMap;

use super::fields::RESERVED;
use crate::dice::{Formula, is_name};
use crate::limits::rules::SHEET_VALUES;
use crate::limits::{FIGURE, NAME};
use crate::refusal::{Refusal, refuse};
use crate::rules::reading;
use crate::text;

pub const EXAMPLE: &str = "Strength 12, Luck 3";

pub type Values = IndexMap<String, i64>;

pub fn get(values: &Values, name: &str) -> Option<i64> {
    values.iter().find(|(held, _)| is_name(name, held)).map(|(_, &value)| value)
}

/// Sets a value under the spelling that it already has.
pub fn set(values: &mut Values, name: &str, value: i64) {
    let held = values.keys().find(|held| is_name(name, held)).cloned();
    values.insert(held.unwrap_or_else(|| name.into()), value.clamp(-FIGURE, FIGURE));
}

pub fn show(values: &Values) -> String {
    text::list(values.iter().map(|(name, value)| format!("{name} {value}")), ", ")
}

/// Whether a roll could name it, written without its spaces and punctuation.
pub fn is_rollable(name: &str) -> bool {
    let word = name.replace(|letter: char| !letter.is_alphanumeric(), "");
    name.starts_with(char::is_alphabetic) && !word.parse::<Formula>().is_ok_and(|formula| formula.has_dice())
}

/// Sets the values that are typed, and removes each one typed as `-Name`.
pub fn amend(values: &mut Values, typed: &str) -> Result<(), Refusal> {
    let mut given = Values::new();
    for item in reading::items(&typed.replace(['−', '–'], "-")) {
        if let Some(name) = item.strip_prefix('-').filter(|name| !name.contains(|c: char| c.is_ascii_digit()))
        {
            if get(values, name).is_none() {
                let hint = text::did_you_mean(name, values.keys().map(String::as_str));
                refuse!("There is no \"{}\" to remove.{hint}", text::shorten(name.trim(), NAME));
            }
            values.retain(|held, _| !is_name(name, held));
            continue;
        }
        for (name, value) in pairs(item.trim_start_matches(['-', '+', '•']))? {
            if get(&given, &name).is_some() {
                refuse!("{name} is given twice.");
            }
            set(values, &name, value);
            given.insert(name, value);
            if values.len().max(given.len()) > SHEET_VALUES {
                refuse!("A sheet holds at most {SHEET_VALUES} values.");
            }
        }
    }
    Ok(())
}

/// Reads `Move Silently: 45%`, `DEX+2` or `Str 12 Dex 14`.
fn pairs(item: &str) -> Result<Vec<(String, i64)>, Refusal> {
    let shown = text::shorten(item, NAME);
    let mut rest = item;
    let mut found = Vec::new();
    while !rest.trim_matches([' ', '%', '.']).is_empty() {
        let (before, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let (digits, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
        let name = text::one_line(before.trim_matches(|c: char| c.is_whitespace() || ":=+-%./|".contains(c)));
        let is_die = before.split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case("d"));
        if digits.is_empty() || !is_rollable(&name) || (is_die && !before.ends_with(' ')) {
            refuse!("\"{shown}\" should be a name and then a whole number, as in {EXAMPLE}.");
        }
        if before.ends_with("- ")
            || before.strip_suffix('-').is_some_and(|name| name.ends_with(char::is_alphabetic))
        {
            refuse!(
                "The dash in \"{shown}\" is unclear. Write {name} {digits}, or {name} -{digits} if it is negative."
            );
        }
        if name.chars().count() > NAME || RESERVED.iter().any(|field| is_name(&name, field)) {
            refuse!(
                "\"{shown}\" needs another name: at most {NAME} characters, and not {}.",
                RESERVED.join(" or ")
            );
        }
        let Some(size) = digits.parse::<i64>().ok().filter(|size| *size <= FIGURE) else {
            refuse!("{name} can be at most {FIGURE} either way.");
        };
        found.push((name, if before.ends_with('-') { -size } else { size }));
        rest = after;
    }
    Ok(found)
}

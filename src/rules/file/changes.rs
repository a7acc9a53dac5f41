//! What differs between two rules files, for a GM to confirm and the table to be told.

use std::collections::{HashMap, HashSet};
use std::fmt;

use indexmap::IndexMap;
use toml::{Table, Value};

use super::{House, keys, source};
use crate::text;

/// The longest value that is shown.
const SMALL: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Amendment {
    /// The section, then the entry's name, then its field, as far as they apply.
    pub path: Vec<String>,
    pub effect: AmendmentKind,
}

/// Values are given where they are short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AmendmentKind {
    Added(Option<String>),
    /// The old value and the new.
    Replaced(Option<(String, String)>),
    Removed,
    /// This name left the list, because its entry was removed.
    Unlisted(String),
}

impl fmt::Display for Amendment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.path.join(" › ");
        match &self.effect {
            AmendmentKind::Added(None) => write!(out, "Added {place}"),
            AmendmentKind::Added(Some(value)) => write!(out, "Added {place}: {value}"),
            AmendmentKind::Replaced(None) => write!(out, "Replaced {place}"),
            AmendmentKind::Replaced(Some((old, new))) => write!(out, "Changed {place}: {old} → {new}"),
            AmendmentKind::Removed => write!(out, "Removed {place}"),
            AmendmentKind::Unlisted(name) => write!(out, "Took {name} out of {place}"),
        }
    }
}

pub fn between(old: &Table, new: &Table) -> Vec<Amendment> {
    let mut found = Vec::new();
    compare(old, new, &[], &mut found);
    found
}

fn compare(old: &Table, new: &Table, above: &[String], found: &mut Vec<Amendment>) {
    let (nothing, mut old) = (Value::Table(Table::new()), by_plain_key(old));
    let mut pairs = Vec::new();
    for (key, value) in new {
        pairs.push((
            key,
            old.get_mut(&keys::plain(key)).and_then(Option::take).map(|(_, old)| old),
            Some(value),
        ));
    }
    pairs.extend(old.into_values().flatten().map(|(key, old)| (key, Some(old), None)));
    for (key, old, new) in pairs.into_iter().filter(|(_, old, new)| old != new) {
        let path = [above, std::slice::from_ref(key)].concat();
        // A section that comes or goes is listed entry by entry.
        let absent = above.is_empty().then_some(&nothing);
        let effect = match (old.or(absent), new.or(absent)) {
            (Some(Value::Table(old)), Some(Value::Table(new))) if path.len() <= 2 => {
                compare(old, new, &path, found);
                continue;
            }
            (Some(old), Some(new)) if same(old, new) => continue,
            (Some(old), Some(new)) => AmendmentKind::Replaced(small(old).zip(small(new))),
            (None, new) => {
                AmendmentKind::Added(new.filter(|new| path.len() > 2 || !new.is_table()).and_then(small))
            }
            (_, None) => AmendmentKind::Removed,
        };
        found.push(Amendment { path, effect });
    }
}

fn by_plain_key(table: &Table) -> IndexMap<String, Option<(&String, &Value)>> {
    table.iter().map(|entry| (keys::plain(entry.0), Some(entry))).collect()
}

fn small(value: &Value) -> Option<String> {
    let shown = text::one_line(&value.as_str().map_or_else(|| value.to_string(), String::from));
    (1..=SMALL).contains(&text::width(&shown)).then_some(shown)
}

/// Whether two values differ only in how their keys are spelt and ordered.
pub fn same(one: &Value, other: &Value) -> bool {
    one == other || alike(one, other, str::eq)
}

fn alike(one: &Value, other: &Value, same: fn(&str, &str) -> bool) -> bool {
    match (one, other) {
        (Value::String(one), Value::String(other)) => same(one, other),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| alike(one, other, same))
        }
        (Value::Table(one), Value::Table(other)) => {
            let (one, other) = (fields(one), fields(other));
            let matched =
                |(key, one): (_, &&Value)| other.get(key).is_some_and(|other| alike(one, other, same));
            one.len() == other.len() && one.iter().all(matched)
        }
        _ => one == other,
    }
}

pub fn fields(table: &Table) -> HashMap<String, &Value> {
    table.iter().map(|(key, value)| (keys::plain(key), value)).collect()
}

/// A part of an entry, such as a career's route, can have its own list of house keys.
fn unmark(part: &mut Value) {
    if let Value::Table(part) = part {
        part.retain(|key, value| !(key == House::KEY && value.is_array()));
        part.iter_mut().for_each(|(_, value)| unmark(value));
    }
}

/// Whether two versions of an entry differ in more than wording, spelling, source and what is marked as house.
pub fn figures_differ(old: &Table, new: &Table) -> bool {
    if old == new {
        return false;
    }
    let held = fields(new);
    let dropped = source::listed(old).map(keys::plain).filter(|key| !held.contains_key(key));
    let ours = ["source", "text", "note", House::KEY].into_iter().chain(source::listed(new)).map(keys::plain);
    let ours: HashSet<_> = ours.chain(dropped).collect();
    let figures = |entry: &Table| {
        let mut figures = entry.clone();
        figures.retain(|key, _| !ours.contains(&keys::plain(key)));
        figures.iter_mut().for_each(|(_, value)| unmark(value));
        Value::Table(figures)
    };
    // Folding would lose the sign of "-5".
    let same =
        |one: &str, other: &str| one.starts_with('-') == other.starts_with('-') && text::same(one, other);
    !alike(&figures(old), &figures(new), same)
}

//! Brings a whole rules file of format 1 up to date: what its GM changed stays, and the rest becomes today's.
//!
//! `fingerprints.bin` tells the two apart. It has eight bytes for each section, entry and field of the first
//! release's built-in files, in their order: a hash of its path, then a hash of its value. It never changes.

use indexmap::IndexMap;
use itertools::Itertools;
use toml::{Table, Value};
use toml_edit::DocumentMut;

use super::house_rules::HouseRules;
use super::patch::{self, Removed};
use super::syntax::{self, File};
use super::{Problem, changes, keys, source};
use crate::rules::System;

#[cfg(test)]
mod tests;

const FINGERPRINTS: &[u8] = include_bytes!("fingerprints.bin");
/// In place of the hash of a section or an entry, whose keys have fingerprints of their own.
const HAS_KEYS: u32 = 0;
/// In place of a value of the first release that the GM has changed or removed. It equals nothing.
const UNKNOWN: Value = Value::Float(f64::NAN);

/// The house rules to store in place of the whole file that format 1 stored.
pub fn upgrade_format_1(system: &System, whole: &str) -> Result<String, Vec<Problem>> {
    syntax::check_size(whole)?;
    let rules = syntax::editable(&upgrade(system, &File::parse_for(system.id, whole)?)?.to_string())?;
    let sections = syntax::sections(rules.clone())?;
    Ok(system.built_in_file()?.house_rules(system.id, rules, &sections, true).to_string())
}

/// The whole file as its GM would have it today.
pub(super) fn upgrade(system: &System, file: &File) -> Result<DocumentMut, Vec<Problem>> {
    let (built_in, written) = (system.built_in_file()?, syntax::editable(&file.text)?);
    if built_in.is_template() {
        return Ok(written);
    }
    let (hashes, _) = FINGERPRINTS.as_chunks::<4>();
    let fingerprints = hashes.iter().map(|hash| u32::from_le_bytes(*hash)).tuples().collect();
    let first_release = recall(&fingerprints, system.id, Some(&file.sections), Some(&built_in.sections));
    let mut rules = HouseRules::between(&first_release, &file.sections, &written).document(built_in);

    // Sections have gained a source since, which a changed one must not claim.
    let mut sections = syntax::sections(rules.clone())?;
    source::mark_house(rules.as_item_mut(), &built_in.sections, &mut sections, Some(&file.sections));
    // Lists that the GM never saw may name what they removed.
    let is_new = |list: &[String]| keys::follow(&file.sections, list) != keys::follow(&sections, list);
    patch::unlist(&mut rules, &built_in.sections, &removed(&built_in.sections, &sections), &is_new);
    Ok(rules)
}

/// The first release's table at `path`, as far as the GM's file and today's rules have its keys.
fn recall(
    fingerprints: &IndexMap<u32, u32>,
    path: &str,
    own: Option<&Table>,
    today: Option<&Table>,
) -> Table {
    let names = own.into_iter().chain(today).flat_map(Table::keys).unique_by(|name| keys::plain(name));
    let [own, today] = [own, today].map(|table| table.map(changes::fields).unwrap_or_default());
    let known = names.filter_map(|name| {
        let (key, path) = (keys::plain(name), below(path, name));
        let (place, _, &fingerprint) = fingerprints.get_full(&hash(path.bytes()))?;
        let [own, today] = [&own, &today].map(|fields| fields.get(&key).copied());
        let value = if fingerprint == HAS_KEYS {
            recall(fingerprints, &path, own.and_then(Value::as_table), today.and_then(Value::as_table)).into()
        } else {
            own.filter(|own| hash_value(own) == fingerprint).cloned().unwrap_or(UNKNOWN)
        };
        Some((place, name.clone(), value))
    });
    known.sorted_by_key(|(place, ..)| *place).map(|(_, name, value)| (name, value)).collect()
}

fn removed(built_in: &Table, rules: &Table) -> Vec<Removed> {
    let mut removed = Vec::new();
    for (section, entries) in built_in {
        let kept =
            keys::get(rules, section).and_then(Value::as_table).map(changes::fields).unwrap_or_default();
        let gone = entries.as_table().into_iter().flatten();
        let gone = gone.filter(|(name, entry)| entry.is_table() && !kept.contains_key(&keys::plain(name)));
        removed.extend(gone.map(|(name, _)| Removed { section: keys::plain(section), name: name.clone() }));
    }
    removed
}

fn below(path: &str, key: &str) -> String {
    format!("{path}\n{}", keys::plain(key))
}

/// Two values have the same hash if [`changes::same`] holds for them.
fn hash_value(value: &Value) -> u32 {
    let parts = match value {
        Value::String(text) => vec![hash(text.bytes())],
        Value::Integer(number) => vec![hash(number.to_le_bytes())],
        Value::Float(number) => vec![hash(number.to_le_bytes())],
        Value::Boolean(truth) => vec![u32::from(*truth)],
        Value::Datetime(_) => Vec::new(),
        Value::Array(items) => items.iter().map(hash_value).collect(),
        Value::Table(table) => {
            let field = |(key, value): (&String, _)| [hash(keys::plain(key).bytes()), hash_value(value)];
            table.iter().map(field).sorted().flatten().collect()
        }
    };
    hash(value.type_str().bytes().chain(parts.into_iter().flat_map(u32::to_le_bytes)))
}

/// FNV-1a, since the standard library's hash may change between releases.
fn hash(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

//! A character as named parts, so that an edit can be reversed without disturbing later, unrelated ones.

use indexmap::IndexMap;
use itertools::join;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Result;
use super::characters::{Character, CharacterSummary};
use crate::rules::{Audience, Stance};

/// One part's JSON before and after a change. `None` where the part didn't exist.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// `name`, `status`, `sheet.abilities`, `gear.Knife`.
    pub part: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

type Parts = IndexMap<String, String>;
type Object = IndexMap<String, Box<RawValue>>;

fn parts(character: &Character) -> Result<Parts> {
    let CharacterSummary { owner, name, status, summary, .. } = &character.listed;
    let mut parts = Parts::from([
        ("owner".into(), serde_json::to_string(owner)?),
        ("name".into(), serde_json::to_string(name)?),
        ("status".into(), serde_json::to_string(status)?),
        (SUMMARY.into(), serde_json::to_string(summary)?),
    ]);
    for (prefix, json) in
        [("sheet", character.sheet.json()), ("profile", &serde_json::to_string(&character.profile)?)]
    {
        let fields = serde_json::from_str::<Object>(json)?.into_iter();
        parts.extend(fields.map(|(key, value)| (format!("{prefix}.{key}"), value.get().into())));
    }
    for item in character.gear.items() {
        parts.insert(format!("gear.{}", item.name), serde_json::to_string(item)?);
    }
    let Stance { conditions, weapon, defence } = &character.stance;
    for condition in conditions {
        parts.insert(format!("{CONDITION}{}", condition.name), serde_json::to_string(condition)?);
    }
    parts.insert(WEAPON.into(), serde_json::to_string(weapon)?);
    parts.insert(DEFENCE.into(), serde_json::to_string(defence)?);
    for counter in character.counters.up_to(Audience::Gm) {
        parts.insert(format!("{TRACK}{}", counter.id), serde_json::to_string(counter)?);
    }
    Ok(parts)
}

pub const CONDITION: &str = "stance.condition.";
pub const WEAPON: &str = "stance.weapon";
pub const DEFENCE: &str = "stance.defence";
pub const TRACK: &str = "track.";

/// A stance changes by itself as turns go by. So a part of it that has changed again is left as it is now.
fn is_fleeting(part: &str) -> bool {
    part.starts_with("stance.")
}

fn list<T: DeserializeOwned>(parts: &Parts, prefix: &str) -> serde_json::Result<T> {
    serde_json::from_str(&format!("[{}]", join(under(parts, prefix).map(|(_, json)| json), ",")))
}

fn under<'a>(parts: &'a Parts, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    parts.iter().filter_map(move |(part, json)| Some((part.strip_prefix(prefix)?, json.as_str())))
}

fn object<T: DeserializeOwned>(parts: &Parts, prefix: &str) -> serde_json::Result<T> {
    let fields = under(parts, prefix).map(|(key, json)| Ok((key.into(), serde_json::from_str(json)?)));
    serde_json::from_str(&serde_json::to_string(&fields.collect::<serde_json::Result<Object>>()?)?)
}

fn assemble(parts: &Parts, like: &Character) -> serde_json::Result<Character> {
    let part = |name: &str| parts.get(name).map_or("null", String::as_str);
    let listed = CharacterSummary {
        id: like.id,
        owner: serde_json::from_str(part("owner"))?,
        name: serde_json::from_str(part("name"))?,
        status: serde_json::from_str(part("status"))?,
        summary: serde_json::from_str(part(SUMMARY))?,
    };
    let (weapon, defence) = (serde_json::from_str(part(WEAPON))?, serde_json::from_str(part(DEFENCE))?);
    Ok(Character {
        listed,
        sheet: object(parts, "sheet.")?,
        profile: object(parts, "profile.")?,
        gear: list(parts, "gear.")?,
        stance: Stance { conditions: list(parts, CONDITION)?, weapon, defence },
        counters: list(parts, TRACK)?,
        tracks: like.tracks.clone(),
        ..*like
    })
}

/// What differs between two states of a character.
pub(super) fn between(before: &Character, after: &Character) -> Result<Vec<Edit>> {
    if *before == (Character { tracks: before.tracks.clone(), ..after.clone() }) {
        return Ok(Vec::new());
    }
    let (before, after) = (parts(before)?, parts(after)?);
    let names = before.keys().chain(after.keys().filter(|part| !before.contains_key(*part)));
    let edit = |part: &String| Edit {
        part: part.clone(),
        before: before.get(part).cloned(),
        after: after.get(part).cloned(),
    };
    Ok(names.filter(|part| before.get(*part) != after.get(*part)).map(edit).collect())
}

/// The character without these edits, or `None` if a value that they changed has been changed again since.
///
/// The summary follows from the sheet, so it is left for the caller to work out again.
pub fn reverse(character: &Character, edits: &[Edit]) -> Result<Option<Character>> {
    let mut parts = parts(character)?;
    for edit in edits.iter().filter(|edit| edit.part != SUMMARY) {
        match edit.taken_from(parts.get(&edit.part)) {
            Ok(Some(restored)) => parts.insert(edit.part.clone(), restored.to_string()),
            Ok(None) => parts.shift_remove(&edit.part),
            Err(ChangedAgain) if is_fleeting(&edit.part) => None,
            Err(ChangedAgain) => return Ok(None),
        };
    }
    Ok(assemble(&parts, character).ok())
}

/// Whether `later` is what keeps `edit` from being reversed.
pub fn breaks(later: &Edit, edit: &Edit) -> bool {
    let fits = |side: &Option<String>| edit.taken_from(side.as_ref()).is_ok();
    later.part == edit.part
        && edit.part != SUMMARY
        && !is_fleeting(&edit.part)
        && fits(&later.before)
        && !fits(&later.after)
}

const SUMMARY: &str = "summary";

struct ChangedAgain;

impl Edit {
    /// The part as it would be now, had this edit never been made.
    fn taken_from(&self, now: Option<&String>) -> Result<Option<Value>, ChangedAgain> {
        let read = |side: Option<&String>| {
            side.map(|json| serde_json::from_str(json)).transpose().map_err(|_| ChangedAgain)
        };
        let (before, after) = (read(self.before.as_ref())?, read(self.after.as_ref())?);
        take_back(before.as_ref(), after.as_ref(), read(now)?)
    }
}

/// Takes the step from `before` to `after` out of `now`, key by key and item by item.
fn take_back(
    before: Option<&Value>,
    after: Option<&Value>,
    now: Option<Value>,
) -> Result<Option<Value>, ChangedAgain> {
    if now.as_ref() == after {
        return Ok(before.cloned());
    }
    match (before, after, now) {
        (Some(Value::Object(before)), Some(Value::Object(after)), Some(Value::Object(mut now))) => {
            let keys = before.keys().chain(after.keys().filter(|key| !before.contains_key(*key)));
            for key in keys.filter(|key| before.get(*key) != after.get(*key)) {
                match take_back(before.get(key), after.get(key), now.get(key).cloned())? {
                    Some(restored) => now.insert(key.clone(), restored),
                    None => now.shift_remove(key),
                };
            }
            Ok(Some(now.into()))
        }
        // Numbers in a list mean something only by their place.
        (Some(Value::Array(before)), Some(Value::Array(after)), Some(Value::Array(mut now)))
            if !now.iter().any(Value::is_number) =>
        {
            let (mut added, mut removed) = (after.iter().collect::<Vec<_>>(), Vec::new());
            for (place, item) in before.iter().enumerate() {
                match added.iter().position(|kept| *kept == item) {
                    Some(kept) => _ = added.remove(kept),
                    None => removed.push((place, item)),
                }
            }
            for item in added {
                now.remove(now.iter().rposition(|held| held == item).ok_or(ChangedAgain)?);
            }
            for (place, item) in removed {
                if now.contains(item) && !after.contains(item) {
                    return Err(ChangedAgain);
                }
                now.insert(place.min(now.len()), item.clone());
            }
            Ok(Some(now.into()))
        }
        _ => Err(ChangedAgain),
    }
}

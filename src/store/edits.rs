//! A character as named parts, so that an edit can be reversed without disturbing later, unrelated ones.

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Result;
use super::characters::{Character, Listed};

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
    let Listed { owner, name, status, summary, .. } = &character.listed;
    let mut parts = Parts::from([
        ("owner".into(), serde_json::to_string(owner)?),
        ("name".into(), serde_json::to_string(name)?),
        ("status".into(), serde_json::to_string(status)?),
        ("summary".into(), serde_json::to_string(summary)?),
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
    Ok(parts)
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
    let listed = Listed {
        id: like.id,
        owner: serde_json::from_str(part("owner"))?,
        name: serde_json::from_str(part("name"))?,
        status: serde_json::from_str(part("status"))?,
        summary: serde_json::from_str(part("summary"))?,
    };
    let items = crate::text::list(under(parts, "gear.").map(|(_, json)| json), ",");
    Ok(Character {
        listed,
        sheet: object(parts, "sheet.")?,
        profile: object(parts, "profile.")?,
        gear: serde_json::from_str(&format!("[{items}]"))?,
        ..*like
    })
}

/// What differs between two states of a character.
pub(super) fn between(before: &Character, after: &Character) -> Result<Vec<Edit>> {
    let (before, after) = (parts(before)?, parts(after)?);
    let names = before.keys().chain(after.keys().filter(|part| !before.contains_key(*part)));
    let edit = |part: &String| Edit {
        part: part.clone(),
        before: before.get(part).cloned(),
        after: after.get(part).cloned(),
    };
    Ok(names.filter(|part| before.get(*part) != after.get(*part)).map(edit).collect())
}

/// The character without these edits, or `None` if one of their parts has been changed again since.
pub fn reverse(character: &Character, edits: &[Edit]) -> Result<Option<Character>> {
    let mut parts = parts(character)?;
    for Edit { part, before, after } in edits {
        if parts.get(part) != after.as_ref() {
            return Ok(None);
        }
        match before {
            Some(before) => parts.insert(part.clone(), before.clone()),
            None => parts.shift_remove(part),
        };
    }
    Ok(assemble(&parts, character).ok())
}

//! Discord's limits, written out again here so that the bot's own constants are checked, not trusted.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde_json::Value;

pub const SUPPRESS_EMBEDS: u64 = 1 << 2;
pub const EPHEMERAL: u64 = 1 << 6;

/// The first rule that something breaks.
pub type Verdict = Result<(), String>;

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn controls(body: &Value) -> impl Iterator<Item = &Value> {
    list(&body["components"]).iter().flat_map(|row| list(&row["components"]))
}

pub fn card_texts(body: &Value) -> impl Iterator<Item = &str> {
    list(&body["embeds"]).iter().flat_map(|card| {
        let fields = list(&card["fields"]).iter().flat_map(|field| [&field["name"], &field["value"]]);
        let parts = [&card["title"], &card["description"]].into_iter().chain(fields);
        parts.chain([&card["footer"]["text"]]).filter_map(Value::as_str)
    })
}

pub fn has_flag(body: &Value, flag: u64) -> bool {
    body["flags"].as_u64().unwrap_or_default() & flag != 0
}

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

/// The characters in a text, or the items in a list.
fn size(value: &Value) -> usize {
    value.as_str().map_or_else(|| list(value).len(), |text| text.chars().count())
}

fn sizes(object: &Value, limits: &[(&str, RangeInclusive<usize>)]) -> Verdict {
    match limits.iter().find(|(key, allowed)| !allowed.contains(&size(&object[key]))) {
        Some((key, allowed)) => Err(format!("{key} must have a size in {allowed:?}: {}", object[key])),
        None => Ok(()),
    }
}

fn distinct<'a>(items: impl IntoIterator<Item = &'a Value>, key: &str) -> Verdict {
    let mut seen = HashSet::new();
    require(items.into_iter().all(|item| seen.insert(&item[key])), &format!("a {key} is used twice"))
}

/// Whether a type of interaction may have this type of callback.
pub fn callback(interaction: u64, has_message: bool, callback: u64) -> Verdict {
    let allowed = match callback {
        4 | 5 => interaction != 4,
        6 | 7 => has_message,
        8 => interaction == 4,
        9 => matches!(interaction, 2 | 3),
        _ => false,
    };
    require(allowed, &format!("callback {callback} to an interaction of type {interaction}"))
}

pub fn message(body: &Value, files: &[(String, Vec<u8>)]) -> Verdict {
    let cards = list(&body["embeds"]);
    sizes(body, &[("content", 0..=2000), ("embeds", 0..=10), ("nonce", 0..=25)])?;
    require(size(&body["content"]) + cards.len() + files.len() > 0, "an empty message")?;
    require(card_texts(body).map(|text| text.chars().count()).sum::<usize>() <= 6000, "embeds over 6000")?;
    for card in cards {
        sizes(card, &[("title", 0..=256), ("description", 0..=4096), ("fields", 0..=25)])?;
        sizes(&card["footer"], &[("text", 0..=2048)])?;
        list(&card["fields"])
            .iter()
            .try_for_each(|field| sizes(field, &[("name", 1..=256), ("value", 1..=1024)]))?;
        for url in [&card["image"]["url"], &card["thumbnail"]["url"]].into_iter().filter_map(Value::as_str) {
            let attached = files.iter().any(|(name, _)| url.strip_prefix("attachment://") == Some(name));
            require(attached, "a card shows a file that isn't attached")?;
        }
    }
    require(size(&body["attachments"]) == files.len(), "attachments don't match the files")?;
    require(files.iter().all(|(_, bytes)| bytes.len() <= 10 << 20), "a file over 10 MiB")?;
    // Discord would take these, and members would wish that it hadn't.
    let mentions = &body["allowed_mentions"];
    let pings_only_named_members = mentions["parse"] == serde_json::json!([]) && mentions["roles"].is_null();
    require(pings_only_named_members, "mentions may ping")?;
    require(has_flag(body, SUPPRESS_EMBEDS) == cards.is_empty(), "links unfurl, or a card is hidden")?;
    rows(body)
}

pub fn form(data: &Value) -> Verdict {
    sizes(data, &[("custom_id", 1..=100), ("title", 1..=45), ("components", 1..=5)])?;
    require(controls(data).all(|input| input["type"] == 4), "a form holds more than text inputs")?;
    rows(data)
}

pub fn choices(parent: &Value) -> Verdict {
    sizes(parent, &[("choices", 0..=25)])?;
    list(&parent["choices"])
        .iter()
        .try_for_each(|choice| sizes(choice, &[("name", 1..=100), ("value", 0..=100)]))
}

fn rows(body: &Value) -> Verdict {
    sizes(body, &[("components", 0..=5)])?;
    for row in list(&body["components"]) {
        let buttons = list(&row["components"]).iter().all(|control| control["type"] == 2);
        sizes(row, &[("components", 1..=if buttons { 5 } else { 1 })])?;
    }
    distinct(controls(body), "custom_id")?;
    controls(body).try_for_each(|control| {
        sizes(control, &[("custom_id", 1..=100)])?;
        match control["type"].as_u64() {
            Some(2) => sizes(control, &[("label", 1..=80)]),
            Some(3) => menu(control),
            _ => sizes(control, &[("label", 1..=45), ("placeholder", 0..=100), ("value", 0..=4000)]),
        }
    })
}

fn menu(menu: &Value) -> Verdict {
    let options = list(&menu["options"]);
    sizes(menu, &[("options", 1..=25), ("placeholder", 0..=150)])?;
    require(menu["max_values"].as_u64() <= Some(options.len() as u64), "more picks than options")?;
    distinct(options, "value")?;
    let limits = [("label", 1..=100), ("value", 1..=100), ("description", 0..=100)];
    options.iter().try_for_each(|option| sizes(option, &limits))
}

pub fn commands(commands: &[Value]) -> Verdict {
    require(commands.len() <= 100, "over 100 commands")?;
    distinct(commands, "name")?;
    commands
        .iter()
        .try_for_each(|command| require(node(command, 0)? <= 8000, "a command over 8000 characters"))
}

/// Checks a command or an option, and returns how much it adds to its command's size.
fn node(it: &Value, depth: usize) -> Result<usize, String> {
    let (name, options) = (it["name"].as_str().unwrap_or_default(), list(&it["options"]));
    sizes(it, &[("name", 1..=32), ("description", 1..=100), ("options", 0..=25)])?;
    require(name.chars().all(|c| c.is_lowercase() || c.is_numeric() || "-_'".contains(c)), "a bad name")?;
    require(it["type"] != 2 || depth == 1, "a group within a group")?;
    require(options.is_sorted_by_key(|option| option["required"] != true), "a required option comes late")?;
    require(it["autocomplete"] != true || it["choices"].is_null(), "both choices and autocomplete")?;
    require(it["max_length"].as_u64().is_none_or(|most| (1..=6000).contains(&most)), "a bad max_length")?;
    distinct(options, "name")?;
    choices(it)?;
    let choices: usize =
        list(&it["choices"]).iter().map(|row| size(&row["name"]) + size(&row["value"])).sum();
    let below = options.iter().map(|option| node(option, depth + 1)).sum::<Result<usize, _>>()?;
    Ok(size(&it["name"]) + size(&it["description"]) + choices + below)
}

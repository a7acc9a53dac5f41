//! Reading a file that anyone could have written.

use std::io::Read;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Gear, SavedSheet};
use crate::store::characters::Profile;
use crate::text;
use crate::views::export::FORMAT;

const GZIP: [u8; 2] = [0x1f, 0x8b];
/// Bytes of JSON in one sheet.
const SHEET: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Holds {
    Character,
    Campaign,
}

/// What tells one kind of file from another.
#[derive(Deserialize)]
struct Label {
    format: Option<u32>,
    sheet: Option<IgnoredAny>,
    changes: Option<IgnoredAny>,
}

/// Reads an export, or says what the file is instead and where it goes wrong.
pub fn read<T: DeserializeOwned>(bytes: &[u8], expected: Holds) -> Result<T, Refusal> {
    let mut unpacked = Vec::new();
    if bytes.starts_with(&GZIP) {
        let mut capped = GzDecoder::new(bytes).take(limits::CAMPAIGN_UNPACKED as u64 + 1);
        capped
            .read_to_end(&mut unpacked)
            .map_err(|_| refusal!("That gzip file is cut short or damaged. Download it again."))?;
        if unpacked.len() > limits::CAMPAIGN_UNPACKED {
            refuse!("That file unpacks to over {} MiB, which is the limit.", limits::CAMPAIGN_UNPACKED >> 20);
        }
    }
    let wanted = format!("Use the JSON file from /{expected} export.");
    let json = text::decode(if bytes.starts_with(&GZIP) { &unpacked } else { bytes });
    let json = json.ok_or_else(|| refusal!("That file is not UTF-8 text. {wanted}"))?;
    let label: Label = serde_json::from_str(&json).map_err(|error| match error.classify() {
        _ if json.trim().is_empty() => refusal!("That file is empty. {wanted}"),
        serde_json::error::Category::Eof => {
            refusal!("That file is cut short at line {}. Download it again.", error.line())
        }
        _ => refusal!("That file is not an export: {}. {wanted}", text::shorten(&error.to_string(), 200)),
    })?;
    let holds = label.changes.map(|_| Holds::Campaign).or(label.sheet.map(|_| Holds::Character));
    match (label.format, holds) {
        (Some(format), _) if format > FORMAT => {
            refuse!(
                "That file is in format {format}, from a newer Fatekeeper. This one reads format {FORMAT}, so its host must upgrade."
            )
        }
        (Some(_), Some(holds)) if holds != expected => {
            refuse!("That file holds a {holds}. Use /{holds} import for it.")
        }
        (Some(_), Some(_)) => {}
        _ => refuse!("That file is JSON, but not a {expected}'s export. {wanted}"),
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&json)).map_err(|error| {
        refusal!("That file has a mistake at {}. Nothing changed.", text::shorten(&error.to_string(), 300))
    })
}

pub fn text(what: &str, words: &str, most: usize) -> Result<(), Refusal> {
    if words.chars().count() > most {
        refuse!("In that file, {what} is longer than the limit of {most} characters.");
    }
    Ok(())
}

/// The sheet without its file's spacing, if everything in it is of a size that the rules can safely work with.
pub fn sheet(sheet: &SavedSheet) -> Result<SavedSheet, Refusal> {
    let value: Value = sheet.read()?;
    if !value.is_object() {
        refuse!("In that file, a sheet is not a JSON object.");
    }
    within_limits(&value)?;
    let compact = SavedSheet::of(&value)?;
    if compact.json().len() > SHEET {
        refuse!("In that file, a sheet is larger than the limit of {} KiB.", SHEET >> 10);
    }
    Ok(compact)
}

fn within_limits(value: &Value) -> Result<(), Refusal> {
    match value {
        Value::Number(number) if number.as_f64().is_none_or(|number| !is_figure(number.abs())) => {
            refuse!("In that file, a sheet holds {number}, and the limit is {} either way.", limits::FIGURE)
        }
        Value::Array(items) if items.len() > limits::rules::ENTRIES => {
            refuse!("In that file, a list on a sheet is longer than the limit of {}.", limits::rules::ENTRIES)
        }
        Value::String(words) => text("a text on a sheet", words, limits::LONG_TEXT),
        Value::Array(items) => items.iter().try_for_each(within_limits),
        Value::Object(fields) => fields.iter().try_for_each(|(key, value)| {
            text("a name on a sheet", key, limits::REASON)?;
            within_limits(value)
        }),
        Value::Null | Value::Bool(_) | Value::Number(_) => Ok(()),
    }
}

#[expect(clippy::cast_precision_loss, reason = "the limit is far below 2^53")]
fn is_figure(number: f64) -> bool {
    (0.0..=limits::FIGURE as f64).contains(&number)
}

/// The gear as if each item had been added by hand.
pub fn gear(gear: &Gear) -> Result<Gear, Refusal> {
    let mut checked = Gear::default();
    for item in gear.items() {
        text("an item's name", &item.name, limits::REASON)?;
        if text::fold(&item.name).is_empty() || !is_figure(item.weight) || !is_figure(item.quantity.into()) {
            refuse!(
                "In that file, the item \"{}\" needs a name, and a weight and quantity from 0 to {}.",
                item.name,
                limits::FIGURE
            );
        }
        checked.add(item.clone())?;
    }
    Ok(checked)
}

pub fn profile(Profile { description, background, injuries, conditions }: &Profile) -> Result<(), Refusal> {
    [description, background, injuries, conditions]
        .into_iter()
        .try_for_each(|words| text("a profile's text", words, limits::LONG_TEXT))
}

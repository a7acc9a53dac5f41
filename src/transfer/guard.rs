//! Checks on the values in a file that anyone could have written.

use std::io::Cursor;

use itertools::join;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::limits::import as most;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::names::legal_name;
use crate::rules::{Audience, Gear, Item, SavedSheet};
use crate::store::characters::Profile;
use crate::store::inbox_items::ImportedCharacter;
use crate::{limits, text};

pub fn text(what: &str, words: &str, most: usize) -> Result<(), Refusal> {
    if words.chars().count() > most {
        refuse!("In that file, {what} is longer than the limit of {most} characters.");
    }
    Ok(())
}

pub fn count(what: &str, count: usize, most: usize) -> Result<(), Refusal> {
    if count > most {
        refuse!("That file has more {what} than the limit of {most}.");
    }
    Ok(())
}

pub fn figure(what: &str, figure: impl Into<i64>) -> Result<(), Refusal> {
    if !(-limits::FIGURE..=limits::FIGURE).contains(&figure.into()) {
        refuse!("In that file, {what} is past the limit of {}.", limits::FIGURE);
    }
    Ok(())
}

/// Makes a text one line of at most `most` characters. The rules can write longer ones, so it is cut and not refused.
pub fn fit_line(line: &mut String, most: usize) {
    if line.contains(text::is_hidden) {
        *line = text::one_line(line);
    }
    if line.len() > most && line.chars().count() > most {
        *line = text::shorten(line, most).into();
    }
}

pub fn typed<T: DeserializeOwned>(json: &RawValue) -> Result<T, Refusal> {
    serde_json::from_str(json.get()).map_err(|error| {
        refusal!("In that file, a value is of the wrong kind: {}.", text::shorten(&error.to_string(), 200))
    })
}

/// JSON without its file's spacing, if everything in it is of a size that the rules can safely work with.
pub fn json(json: &str, longest_list: usize) -> Result<Box<RawValue>, Refusal> {
    let too_large = || {
        refusal!("In that file, a sheet or a draft is larger than the limit of {} KiB.", most::SHEET >> 10)
    };
    let unreadable = |error| refusal!("In that file, a sheet or a draft can't be read: {error}.");
    // Each value takes hundreds of bytes once it is parsed, so their number is bounded first, by their punctuation.
    let punctuation = json.bytes().filter(|byte| b"[]{},".contains(byte)).count();
    if json.len() > limits::SMALL_FILE || punctuation > most::SHEET {
        return Err(too_large());
    }
    let value: Value = serde_json::from_str(json).map_err(unreadable)?;
    within_limits(&value, longest_list)?;
    let compact = serde_json::value::to_raw_value(&value).map_err(unreadable)?;
    if compact.get().len() > most::SHEET { Err(too_large()) } else { Ok(compact) }
}

pub fn sheet(sheet: &SavedSheet) -> Result<SavedSheet, Refusal> {
    if !sheet.json().starts_with('{') {
        refuse!("In that file, a sheet is not a JSON object.");
    }
    SavedSheet::of(&json(sheet.json(), limits::rules::ENTRIES)?)
}

fn within_limits(value: &Value, longest_list: usize) -> Result<(), Refusal> {
    match value {
        Value::Number(number) if number.as_f64().is_none_or(|number| !is_figure(number.abs())) => {
            refuse!("In that file, a sheet holds {number}, and the limit is {} either way.", limits::FIGURE)
        }
        Value::String(words) => text("a text on a sheet", words, limits::LONG_TEXT),
        Value::Array(items) => {
            count("items in one list", items.len(), longest_list)?;
            items.iter().try_for_each(|item| within_limits(item, longest_list))
        }
        Value::Object(fields) => {
            count("named values in one place", fields.len(), longest_list)?;
            fields.iter().try_for_each(|(key, value)| {
                text("a name on a sheet", key, limits::REASON)?;
                within_limits(value, longest_list)
            })
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => Ok(()),
    }
}

#[expect(clippy::cast_precision_loss, reason = "the limit is far below 2^53")]
fn is_figure(number: f64) -> bool {
    (0.0..=limits::FIGURE as f64).contains(&number)
}

pub fn item(mut item: Item) -> Result<Item, Refusal> {
    text("an item's name", &item.name, limits::REASON)?;
    fit_line(&mut item.name, limits::REASON);
    if item.name.trim().is_empty() || !is_figure(item.weight) || !is_figure(item.quantity.into()) {
        refuse!(
            "In that file, the item \"{}\" needs a name, and a weight and quantity from 0 to {}.",
            item.name,
            limits::FIGURE
        );
    }
    Ok(item)
}

/// The gear as if each item had been added by hand.
pub fn gear(gear: &Gear) -> Result<Gear, Refusal> {
    count("kinds of item on a character", gear.items().len(), limits::ITEMS)?;
    let mut checked = Gear::default();
    gear.items().iter().try_for_each(|one| checked.add(item(one.clone())?))?;
    Ok(checked)
}

/// A long text as a form would have stored it.
pub fn prose(words: &str) -> Result<String, Refusal> {
    text("a profile's text", words, limits::LONG_TEXT)?;
    Ok(join(words.lines().map(text::one_line), "\n"))
}

pub fn profile(
    Profile { description, background, injuries, conditions }: &mut Profile,
) -> Result<(), Refusal> {
    for words in [description, background, injuries, conditions] {
        *words = prose(words)?;
    }
    Ok(())
}

/// A picture is kept byte for byte, so that moving it never blurs it. It must be one that we could have stored.
pub fn picture(what: &str, jpeg: &[u8], side: u32) -> Result<(), Refusal> {
    let mut reader = image::ImageReader::with_format(Cursor::new(jpeg), image::ImageFormat::Jpeg);
    let mut small = image::Limits::default();
    (small.max_image_width, small.max_image_height) = (Some(side), Some(side));
    reader.limits(small);
    if jpeg.len() > most::BYTES_A_PIXEL * (side as usize).pow(2) || reader.decode().is_err() {
        refuse!("In that file, {what} is not a JPEG of up to {side} pixels a side.");
    }
    Ok(())
}

/// Checks a character that asks to join, from its own file or from a campaign's inbox.
pub fn imported(imported: &mut ImportedCharacter) -> Result<(), Refusal> {
    if imported.balances().iter().any(|(_, balance)| !(0..=limits::AMOUNT).contains(&balance)) {
        refuse!("In that file, each balance must be from 0 to {}.", limits::AMOUNT);
    }
    figure("its damage", imported.damage)?;
    count("tracks for one character", imported.tracks.iter().count(), limits::import::TRACKS)?;
    imported.stance.check()?;
    imported.counters = std::mem::take(&mut imported.counters).checked()?;
    imported.keep_for(Audience::Gm);
    imported.name = legal_name(&imported.name)?;
    imported.sheet = sheet(&imported.sheet)?;
    imported.gear = gear(&imported.gear)?;
    profile(&mut imported.profile)
}

//! Reads a character's file.

use serde::Deserialize;

use super::document::{Document, Holds};
use super::guard;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Gear, SavedSheet, System};
use crate::store::characters::Profile;
use crate::store::format_1;
use crate::store::inbox_items::ImportedCharacter;
use crate::transfer::Result;

/// What is read of a character's file. Its ledger stays behind, and secret fate is always rolled afresh.
#[derive(Deserialize)]
struct Incoming {
    format: u32,
    name: String,
    system: String,
    sheet: SavedSheet,
    #[serde(default)]
    gear: Gear,
    #[serde(default)]
    profile: Profile,
    #[serde(default)]
    balances: Claimed,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Claimed {
    xp: i64,
    money: i64,
    fate: i64,
    damage: i64,
}

pub fn read(bytes: &[u8], system: &System, name: Option<String>) -> Result<ImportedCharacter, Refusal> {
    let file: Incoming = Document::open(bytes, Holds::Character)?.fields()?;
    let theirs = System::find(&file.system)?;
    if theirs.id != system.id {
        refuse!("That character is for {}, and this campaign plays {}.", theirs.title, system.title);
    }
    let Incoming { sheet, gear, profile, balances: Claimed { xp, money, fate, damage }, .. } = file;
    let mut imported =
        ImportedCharacter { name: name.unwrap_or(file.name), sheet, gear, profile, xp, money, fate, damage };
    if file.format == 1 {
        format_1::damage::imported(&mut imported);
    }
    guard::imported(&mut imported)?;
    Ok(imported)
}

//! Reads a character's file.

use indexmap::IndexMap;
use serde::Deserialize;

use super::document::{Document, Holds};
use super::guard;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::{AWAITING_FATE, Balances, Counters, Gear, SavedSheet, Stance, System, TrackId};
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
    balances: IndexMap<String, i64>,
    #[serde(default)]
    stance: Stance,
    #[serde(default)]
    tracks: Counters,
}

pub fn read(bytes: &[u8], system: &System, name: Option<String>) -> Result<ImportedCharacter, Refusal> {
    let file: Incoming = Document::open(bytes, Holds::Character)?.fields()?;
    let theirs = System::find(&file.system)?;
    if theirs.id != system.id {
        refuse!("That character is for {}, and this campaign plays {}.", theirs.title, system.title);
    }
    let Incoming { sheet, gear, profile, balances, mut stance, tracks: counters, .. } = file;
    guard::count("tracks for one character", balances.len(), limits::import::TRACKS)?;
    let tracks: Balances =
        balances.into_iter().filter_map(|(track, balance)| Some((track.parse().ok()?, balance))).collect();
    let [xp, money, fate, damage] =
        [TrackId::Xp, TrackId::Money, TrackId::Fate, TrackId::Damage].map(|track| tracks.of(track));
    // A timed condition belongs to a fight, and one that awaits fate to a GM's inbox. Neither comes with the file.
    stance.conditions.retain(|condition| condition.lasts.is_none() && condition.name != AWAITING_FATE);
    let name = name.unwrap_or(file.name);
    let mut imported =
        ImportedCharacter { name, sheet, gear, profile, xp, money, fate, damage, tracks, counters, stance };
    if file.format == 1 {
        format_1::damage::imported(&mut imported);
    }
    guard::imported(&mut imported)?;
    Ok(imported)
}

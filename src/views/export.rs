//! A character as a file. It holds what its [`Balances`] and entries were read for, and no more.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::Private;
use crate::chat::{Attachment, Message};
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Gear, SavedSheet, System};
use crate::store::characters::{Character, Origin, Profile, Status};
use crate::store::ledger::{Balances, Entry};

/// The version of every JSON file that this release writes.
pub const FORMAT: u32 = 1;

#[derive(Debug, Serialize)]
pub struct CharacterFile {
    format: u32,
    name: String,
    system: &'static str,
    status: Status,
    origin: Origin,
    sheet: SavedSheet,
    gear: Gear,
    profile: Profile,
    balances: Balances,
    /// Oldest first.
    ledger: Vec<Entry>,
}

impl CharacterFile {
    pub fn new(
        system: &System,
        character: Character,
        balances: Balances,
        mut newest_first: Vec<Entry>,
    ) -> Self {
        let Character { listed, origin, sheet, gear, profile, .. } = character;
        newest_first.reverse();
        let (name, status, ledger) = (listed.name, listed.status, newest_first);
        Self {
            format: FORMAT,
            name,
            system: system.id,
            status,
            origin,
            sheet,
            gear,
            profile,
            balances,
            ledger,
        }
    }
}

/// A JSON file, gzipped if it would be too large to send.
pub fn json_download(note: &str, title: &str, value: &impl Serialize) -> Result<Private, Refusal> {
    let write = || -> std::io::Result<_> {
        let json = serde_json::to_vec_pretty(value)?;
        if json.len() <= limits::discord::FILE {
            return Ok(("json", json));
        }
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&serde_json::to_vec(value)?)?;
        Ok(("json.gz", packed.finish()?))
    };
    let (extension, bytes) = write().map_err(|error| refusal!("The file could not be written: {error}."))?;
    download(note, title, extension, bytes)
}

/// A file named after `title`, of which only letters and digits are kept.
pub fn download(note: &str, title: &str, extension: &str, bytes: Vec<u8>) -> Result<Private, Refusal> {
    if bytes.len() > limits::discord::FILE {
        refuse!("That file would be over {} MiB, which is Discord's limit.", limits::discord::FILE >> 20);
    }
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = crate::text::list(words, "-").to_lowercase().chars().take(60).collect();
    let name = format!("{}.{extension}", if stem.is_empty() { "fatekeeper" } else { &stem });
    Ok(Private::new(Message { file: Some(Attachment::Download { name, bytes }), ..Message::text(note) }))
}

//! Characters and campaigns as files. A character's holds what its [`Balances`] and entries were read for.

use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use itertools::join;
use serde::{Serialize, Serializer};

use super::markdown::{bold, mention};
use super::{Private, Public};
use crate::chat::{Attachment, Message};
use crate::ids::MemberId;
use crate::refusal::{Refusal, refusal};
use crate::rules::{Balances, Counters, Gear, SavedSheet, Stance, System};
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::archive::{Contents, Exporter};
use crate::store::campaigns::Campaign;
use crate::store::characters::{Character, CharacterSummary, Origin, Profile, Status};
use crate::text::{Markdown, md};
use crate::{limits, store, text};

/// The version of a character's file, and of a member's.
pub const FORMAT: u32 = 2;

#[derive(Serialize)]
pub struct CharacterFile<L: Serialize> {
    format: u32,
    name: String,
    system: &'static str,
    status: Status,
    origin: Origin,
    sheet: SavedSheet,
    gear: Gear,
    profile: Profile,
    #[serde(skip_serializing_if = "Stance::is_plain")]
    stance: Stance,
    #[serde(serialize_with = "into_file")]
    tracks: Secret<Counters>,
    #[serde(serialize_with = "into_file")]
    balances: Secret<Balances>,
    /// Oldest first.
    #[serde(serialize_with = "into_file")]
    ledger: Secret<L>,
}

#[expect(clippy::disallowed_methods, reason = "only a private reply can carry a file")]
fn into_file<T: Serialize, S: Serializer>(secret: &Secret<T>, out: S) -> Result<S::Ok, S::Error> {
    secret.as_ref().expose().serialize(out)
}

impl<L: Serialize> CharacterFile<L> {
    pub fn new(system: &System, character: Character, balances: Secret<Balances>, ledger: Secret<L>) -> Self {
        let Character {
            listed: CharacterSummary { name, status, .. },
            origin,
            sheet,
            gear,
            profile,
            stance,
            counters,
            ..
        } = character;
        Self {
            format: FORMAT,
            name,
            system: system.id,
            status,
            origin,
            sheet,
            gear,
            profile,
            stance: stance.without_held_wounds(),
            tracks: balances.as_ref().map(|balances| counters.seen_by(balances.audience())).flatten(),
            balances,
            ledger,
        }
    }
}

/// Fails as soon as more is written than there is room for.
struct Capped<W> {
    out: W,
    room: usize,
}

impl<W: Write> Write for Capped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(bytes.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Why there is no file.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    TooLarge(#[from] Refusal),
    /// Its rows are read as it is written.
    #[error("an export could not be read: {0}")]
    Unread(String),
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        Self::Unread(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        if error.is_io() { too_large().into() } else { Self::Unread(error.to_string()) }
    }
}

fn gzipped(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    let packer =
        GzEncoder::new(Capped { out: Vec::new(), room: limits::discord::FILE }, Compression::default());
    let mut json = BufWriter::new(Capped { out: packer, room: limits::EXPORT_UNPACKED });
    serde_json::to_writer(&mut json, value)?;
    let packer = json.into_inner().map_err(|_| too_large())?.out;
    Ok(packer.finish().map_err(|_| too_large())?.out)
}

/// A JSON file, gzipped if it would be too large to send.
pub fn json_download(note: &'static str, title: &str, value: &impl Serialize) -> Result<Private, Error> {
    let mut plain = Capped { out: Vec::new(), room: limits::discord::FILE };
    if serde_json::to_writer_pretty(&mut plain, value).is_ok() {
        return Ok(download(note, title, "json", plain.out)?);
    }
    drop(plain);
    Ok(download(note, title, "json.gz", gzipped(value)?)?)
}

fn too_large() -> Refusal {
    refusal!(
        "That file would be over {} MiB, which is Discord's limit. Whoever hosts the bot can copy \
         everything with fatekeeper backup.",
        limits::discord::FILE >> 20
    )
}

/// A campaign's file. One too large to send goes without its pictures, and then without its rolls too.
pub fn campaign(campaign: &Campaign, reading: &Exporter) -> Result<Private, Error> {
    const NOTE: &str = "⚠️ This is the whole campaign, **with every secret**. Don't pass it to a player. \
                        `/campaign import` opens it in any channel that has no campaign.";
    let tries = [
        (Contents::Everything, ""),
        (Contents::NoPictures, "To fit Discord's limit, it goes **without pictures**."),
        (Contents::NoPicturesOrRolls, "To fit Discord's limit, it goes **without pictures and rolls**."),
    ];
    for (contents, warning) in tries {
        let Some(archive) = reading.archive(contents)? else { continue };
        match json_download(NOTE, &campaign.name, &archive) {
            Err(Error::TooLarge(_)) => {}
            file => return Ok(file?.noting([warning.into()])),
        }
    }
    Err(too_large().into())
}

/// What an imported file held. It counts NPCs and secret changes.
pub struct ImportCounts {
    pub characters: usize,
    pub npcs: usize,
    /// Those of either kind that were past the limit in play.
    pub retired: usize,
    pub changes: usize,
    pub rolls: usize,
}

impl ImportCounts {
    pub fn receipt(&self, gm: Gm) -> Private {
        let counts = [
            (self.characters, "character"),
            (self.npcs, "NPC"),
            (self.changes, "change"),
            (self.rolls, "roll"),
        ];
        let receipt = Private::text(md!(
            "{} is here: {}. You are its only GM, and `/campaign add-gm` adds others.\n\
             -# Players get direct messages again once they have used a command here.",
            bold(&gm.campaign.name),
            join(counts.map(|(count, noun)| text::plural(count, noun)), ", "),
        ));
        receipt.noting((self.retired > 0).then(|| md!(
            "Only {} characters and as many NPCs can be in play, so the newest {} arrived retired, with their \
             sheets and ledgers. `/gm status` brings one back when there is room.",
            limits::import::IN_PLAY,
            self.retired
        )))
    }
}

pub fn arrived(campaign: &Campaign, gm: MemberId) -> Public {
    Public::text(md!(
        "{} has brought {} here from a file, and is its GM. `/sheet` shows your character.",
        mention(gm),
        bold(&campaign.name)
    ))
}

/// What to say of a character's file, by whether it is a GM who asked and whether it has the secrets.
pub fn whose_copy(is_gm: bool, with_secrets: bool) -> &'static str {
    match (is_gm, with_secrets) {
        (true, true) => "⚠️ This is a GM's copy, with the secret fate. Don't pass it to a player.",
        (true, false) => "This is its player's copy, with their XP and money. `secrets:true` prints a GM's.",
        (false, _) => "",
    }
}

/// For the GMs.
pub fn import_request(name: &str) -> Markdown {
    md!("**{}** would join from a file.", name)
}

pub fn import_requested(name: &str) -> Private {
    Private::text(md!("**{}** waits for a GM's approval. You will get a message either way.", name))
}

pub fn imported_npc(name: &str) -> Markdown {
    md!("**{}** is here as an NPC. `/gm give` hands them to a player.", name)
}

pub fn imported(name: &str, player: MemberId) -> Public {
    Public::text(md!("**{}** joins the campaign from a file, played by {}.", name, mention(player)))
}

/// A file named after `title`, of which only letters and digits are kept.
pub fn download(
    note: &'static str,
    title: &str,
    extension: &str,
    bytes: Vec<u8>,
) -> Result<Private, Refusal> {
    if bytes.len() > limits::discord::FILE {
        return Err(too_large());
    }
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = join(words, "-").to_lowercase().chars().take(60).collect();
    let name = format!("{}.{extension}", if stem.is_empty() { "fatekeeper" } else { &stem });
    Ok(Private::new(Message { file: Some(Attachment::Download { name, bytes }), ..Message::text(note) }))
}

//! A whole campaign as a GM may see it: the format of its file, and the way out of the database and back in.
//!
//! The types here are a published format, described in `docs/files.md`. A change to one needs a new [`FORMAT`].

mod numbering;
mod reading;
mod writing;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use numbering::{IdRange, Ids, Renaming, by_sight};
pub use reading::{Contents, Exporter};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
pub use writing::{Batch, Piece};

use super::Rows;
use super::changes::{ChangeKind, NewEntry, Told};
use super::characters::{Origin, Profile, Status};
use super::drafts::Plan;
use super::inbox_items::InboxKind;
use super::rolls::{Recipe, Visibility};
use super::takeovers::Takeover;
use crate::ids::{ChangeNumber, CharacterId, MemberId, RequestId, RulesId};
use crate::rules::{Balances, Counters, FateMode, Gear, SavedSheet, Stance};
use crate::store::journal::Matter;
use crate::time::Time;

/// The version of the campaign files that this release writes.
pub const FORMAT: u32 = 2;

/// A whole file, on its way out.
#[derive(Serialize)]
pub struct Archive<'a> {
    #[serde(flatten)]
    pub header: Header,
    pub members: Rows<'a, MemberRecord>,
    pub characters: Rows<'a, CharacterRecord>,
    pub changes: Rows<'a, ChangeRecord>,
    pub drafts: Rows<'a, DraftRecord>,
    #[serde(rename = "petitions")]
    pub inbox: Rows<'a, InboxRecord>,
    pub takeovers: Vec<Takeover>,
    pub rolls: Rows<'a, RollRecord>,
    pub rules: Rows<'a, RulesRecord>,
    pub journal: Rows<'a, JournalRecord>,
}

/// All of a file but its lists.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    pub format: u32,
    pub name: String,
    pub system: String,
    pub fate: FateMode,
    pub created_at: Time,
    pub settings: BTreeMap<String, String>,
    /// `None` for the built-in rules.
    pub rules_in_force: Option<RulesId>,
}

/// Someone who has begun or chosen a character. Who is a GM stays behind.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemberRecord {
    pub id: MemberId,
    pub started: u32,
    pub active: Option<CharacterId>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CharacterRecord {
    pub id: CharacterId,
    pub name: String,
    pub owner: Option<MemberId>,
    pub status: Status,
    pub summary: String,
    pub origin: Origin,
    pub attempt: u32,
    pub awards: i64,
    /// For whoever reads the file. The entries are what counts.
    pub balances: Option<Balances>,
    pub sheet: SavedSheet,
    pub gear: Gear,
    pub profile: Profile,
    #[serde(default, skip_serializing_if = "Stance::is_plain")]
    pub stance: Stance,
    #[serde(default, rename = "tracks", skip_serializing_if = "Counters::is_empty")]
    pub counters: Counters,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub portrait: Option<Jpeg>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChangeRecord {
    pub number: ChangeNumber,
    pub kind: ChangeKind,
    pub author: Option<MemberId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approver: Option<MemberId>,
    pub at: Time,
    pub told: Told,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reverses: Option<ChangeNumber>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub summary: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<NewEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<EditRecord>,
}

/// One part of a character before and after a change. A side is left out where the part didn't exist.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditRecord {
    pub character: CharacterId,
    pub part: String,
    #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
    pub before: Option<Box<RawValue>>,
    #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
    pub after: Option<Box<RawValue>>,
}

/// It names no channel or message: those belong to the server that it leaves.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DraftRecord {
    pub owner: MemberId,
    pub rules: Option<RulesId>,
    pub asked_gm: bool,
    pub waiting: Option<String>,
    pub plan: Plan,
    pub steps: Box<RawValue>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InboxRecord {
    pub member: MemberId,
    pub at: Time,
    #[serde(rename = "matter")]
    pub kind: InboxKind,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RollRecord {
    pub id: RequestId,
    pub number: Option<u32>,
    pub member: MemberId,
    pub character: Option<CharacterId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub visibility: Visibility,
    pub revealed: bool,
    pub at: Time,
    pub recipe: Recipe,
    pub summary: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brief: Option<String>,
    #[serde(with = "Luck")]
    pub luck: crate::dice::Luck,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::dice::Luck", deny_unknown_fields)]
struct Luck {
    dice: u32,
    #[serde(serialize_with = "nine_places")]
    deviation: f64,
    highest: u32,
    lowest: u32,
    #[serde(serialize_with = "nine_places")]
    expected: f64,
}

/// The house rules, as one upload left them.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RulesRecord {
    pub id: RulesId,
    pub previous: Option<RulesId>,
    pub summary: String,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JournalRecord {
    pub at: Time,
    /// The latest change at the time, or 0.
    pub after: ChangeNumber,
    pub matter: Matter,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Jpeg>,
}

/// In base64.
#[derive(Debug)]
pub struct Jpeg(pub Vec<u8>);

impl Serialize for Jpeg {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Jpeg {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(from)?).map(Self).map_err(|_| Error::custom("not base64"))
    }
}

/// An NPC's owner is `null`, which is not the same as no value.
fn even_null<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Deserialize::deserialize(from).map(Some)
}

/// So few digits are read back exactly, by any JSON parser.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn nine_places<S: Serializer>(number: &f64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64((number * 1e9).round() / 1e9)
}

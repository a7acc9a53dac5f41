//! What members have put before the GMs, apart from the questions in drafts.

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::access::Gm;
use super::characters::Profile;
use super::db::{Count, Json, json};
use super::{Db, Result};
use crate::ids::{CampaignId, CharacterId, InboxItemId, MemberId, RequestId};
use crate::limits;
use crate::rules::{Audience, Balances, Counters, Gear, Item, SavedSheet, Stance, TrackId};
use crate::time::Time;

#[derive(Clone, Debug)]
pub struct InboxItem {
    pub id: InboxItemId,
    pub member: MemberId,
    pub at: Time,
    pub kind: InboxKind,
}

#[derive(Clone, Debug, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum InboxKind {
    Fate {
        character: CharacterId,
        reason: String,
    },
    Payment {
        from: CharacterId,
        to: CharacterId,
        amount: i64,
        reason: String,
    },
    Roll(RequestId),
    Import(Box<ImportedCharacter>),
    /// Something that the rules list but don't sell.
    Gear {
        character: CharacterId,
        item: Item,
    },
    Sale {
        character: CharacterId,
        item: Item,
        /// `None` where the game's own dice decide what it fetches.
        money: Option<i64>,
    },
    /// A wound that would kill or maim, and that waits for a GM's decision.
    Wound {
        character: CharacterId,
    },
}

/// A character from a file, with the balances that the file claims.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImportedCharacter {
    pub name: String,
    pub sheet: SavedSheet,
    pub gear: Gear,
    pub profile: Profile,
    pub xp: i64,
    pub money: i64,
    pub fate: i64,
    #[serde(default)]
    pub damage: i64,
    /// The balances of wounds, magazines and counters.
    #[serde(default)]
    pub tracks: Balances,
    #[serde(default)]
    pub counters: Counters,
    #[serde(default)]
    pub stance: Stance,
}

impl ImportedCharacter {
    pub fn balances(&self) -> Balances {
        let Self { xp, money, fate, damage, .. } = *self;
        let fixed =
            [(TrackId::Xp, xp), (TrackId::Money, money), (TrackId::Fate, fate), (TrackId::Damage, damage)];
        let mut balances = Balances::empty(Audience::Owner);
        fixed.into_iter().chain(self.tracks.iter()).for_each(|(track, balance)| balances.set(track, balance));
        balances
    }

    /// Leaves out the tracks that `audience` doesn't see, and the balances of counters that it doesn't have.
    pub fn keep_for(&mut self, audience: Audience) {
        self.counters.keep_for(audience);
        let is_defined = |track| self.counters.up_to(audience).any(|counter| counter.id == track);
        let is_kept = |&(track, _): &(TrackId, i64)| match track {
            TrackId::Counter(..) => is_defined(track),
            _ => !TrackId::FIXED.contains(&track) && track.audience() <= audience,
        };
        self.tracks = self.tracks.iter().filter(is_kept).collect();
    }
}

fn read(row: &Row) -> rusqlite::Result<InboxItem> {
    Ok(InboxItem { id: row.get(0)?, member: row.get(1)?, at: row.get(2)?, kind: json(row, 3)? })
}

/// Past [`limits::INBOX_ITEMS`] of a kind the member's oldest drops out. A refusal would tell them how many the
/// GMs have dealt with.
pub fn insert(db: &Db, campaign: CampaignId, member: MemberId, at: Time, kind: &InboxKind) -> Result<()> {
    let name = <&str>::from(kind);
    let sql = "INSERT INTO inbox_items (campaign, member, kind, at, request) VALUES (?, ?, ?, ?, ?)";
    db.run(sql, (campaign, member, name, at, Json(kind)))?;
    let sql = "DELETE FROM inbox_items WHERE id IN (
                   SELECT id FROM inbox_items WHERE campaign = ? AND member = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?
               )";
    db.run(sql, (campaign, member, name, Count(limits::INBOX_ITEMS))).map(drop)
}

/// Withdraws what a character has offered of one thing, and says whether there was any such offer.
pub fn remove_sales(db: &Db, campaign: CampaignId, character: CharacterId, item: &str) -> Result<bool> {
    let sql = "DELETE FROM inbox_items WHERE campaign = ? AND kind = 'sale'
               AND request ->> '$.sale.character' = ? AND request ->> '$.sale.item.name' = ?";
    Ok(db.run(sql, (campaign, character, item))? > 0)
}

pub fn get(db: &Db, gm: Gm, id: InboxItemId) -> Result<Option<InboxItem>> {
    db.one(
        "SELECT id, member, at, request FROM inbox_items WHERE campaign = ? AND id = ?",
        (gm.campaign.id, id),
        read,
    )
}

pub fn remove(db: &Db, gm: Gm, id: InboxItemId) -> Result<()> {
    db.run("DELETE FROM inbox_items WHERE campaign = ? AND id = ?", (gm.campaign.id, id)).map(drop)
}

pub fn remove_wounds(db: &Db, campaign: CampaignId, character: CharacterId) -> Result<()> {
    let sql = "DELETE FROM inbox_items WHERE campaign = ? AND kind = 'wound' AND request ->> '$.wound.character' = ?";
    db.run(sql, (campaign, character)).map(drop)
}

/// Takes a hidden roll out of the inbox. It stays in the history.
pub fn remove_roll(db: &Db, campaign: CampaignId, roller: MemberId, roll: RequestId) -> Result<()> {
    let sql = "DELETE FROM inbox_items WHERE campaign = ? AND member = ? AND kind = 'roll' AND request ->> 'roll' = ?";
    db.run(sql, (campaign, roller, roll)).map(drop)
}

/// Takes out as many hidden rolls as one transaction should, and says whether that was all of them.
pub fn remove_rolls(db: &Db, gm: Gm) -> Result<bool> {
    const AT_ONCE: usize = 1_000;
    let sql = "DELETE FROM inbox_items WHERE id IN (SELECT id FROM inbox_items WHERE campaign = ? AND kind = 'roll' LIMIT ?)";
    Ok(db.run(sql, (gm.campaign.id, Count(AT_ONCE)))? < AT_ONCE)
}

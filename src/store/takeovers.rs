//! Server managers' claims on campaigns. Every claim stays on record.

use serde::{Deserialize, Serialize};

use super::db::{Count, stored_by_name};
use super::{Db, Result};
use crate::ids::{CampaignId, MemberId};
use crate::time::Time;

/// How long the GMs have to refuse.
pub const DAYS: i64 = 7;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Takeover {
    /// `None` once they have erased their data.
    pub claimant: Option<MemberId>,
    pub asked_at: Time,
    pub outcome: TakeoverState,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum TakeoverState {
    Pending,
    Refused,
    Taken,
    Lapsed,
}

stored_by_name!(TakeoverState);

impl Takeover {
    pub fn due(self) -> Time {
        self.asked_at.plus_days(DAYS)
    }

    /// A claim can't be sat on, or made again at once: either would let a manager wait for the GMs to look away.
    pub fn lapses(self) -> Time {
        self.due().plus_days(DAYS)
    }
}

pub fn insert(db: &Db, campaign: CampaignId, takeover: Takeover) -> Result<()> {
    let sql = "INSERT INTO takeovers (campaign, claimant, asked_at, outcome) VALUES (?, ?, ?, ?)";
    db.run(sql, (campaign, takeover.claimant, takeover.asked_at, takeover.outcome)).map(drop)
}

/// Oldest first.
pub fn all(db: &Db, campaign: CampaignId) -> Result<Vec<Takeover>> {
    latest(db, campaign, usize::MAX)
}

fn latest(db: &Db, campaign: CampaignId, take: usize) -> Result<Vec<Takeover>> {
    let sql = "SELECT claimant, asked_at, outcome FROM takeovers WHERE campaign = ? ORDER BY id DESC LIMIT ?";
    let mut claims = db.all(sql, (campaign, Count(take)), |row| {
        Ok(Takeover { claimant: row.get(0)?, asked_at: row.get(1)?, outcome: row.get(2)? })
    })?;
    claims.reverse();
    Ok(claims)
}

pub fn pending(db: &Db, campaign: CampaignId, now: Time) -> Result<Option<Takeover>> {
    Ok(latest(db, campaign, 1)?
        .pop()
        .filter(|claim| claim.outcome == TakeoverState::Pending && now < claim.lapses()))
}

/// Oldest first, with a claim that has been left too long shown as lapsed.
pub fn as_of(db: &Db, campaign: CampaignId, now: Time) -> Result<Vec<Takeover>> {
    let mut claims = all(db, campaign)?;
    for claim in
        claims.iter_mut().filter(|claim| claim.outcome == TakeoverState::Pending && claim.lapses() <= now)
    {
        claim.outcome = TakeoverState::Lapsed;
    }
    Ok(claims)
}

pub fn settle(db: &Db, campaign: CampaignId, outcome: TakeoverState) -> Result<()> {
    db.run("UPDATE takeovers SET outcome = ? WHERE campaign = ? AND outcome = 'pending'", (outcome, campaign))
        .map(drop)
}

//! Who belongs to a campaign, and the proofs that private reads ask for.
//!
//! A [`Viewer`] is read from the database on every request, and is the only source of the two proofs:
//! [`Gm`] for the secret pool and NPCs, and [`Owned`] for a character's XP and money. So a handler that forgets
//! to check has nothing to pass:
//!
//! ```compile_fail,E0308
//! use fatekeeper::store::{Db, access::Viewer, characters::CharacterSummary, ledger};
//! fn peek(db: &Db, player: &Viewer, character: &CharacterSummary) {
//!     ledger::secret_start(db, player, character);
//! }
//! ```
//!
//! ```
//! use fatekeeper::store::{Db, access::Viewer, characters::CharacterSummary, ledger};
//! fn look(db: &Db, viewer: &Viewer, character: &CharacterSummary) {
//!     viewer.gm().map(|gm| ledger::secret_start(db, gm, character));
//! }
//! ```

use std::ops::Deref;

use super::campaigns::Campaign;
use super::characters::CharacterSummary;
use super::{Db, Result};
use crate::ids::{CampaignId, CharacterId, MemberId};
use crate::rules::Audience;

/// A member looking at a campaign.
pub struct Viewer {
    pub campaign: Campaign,
    member: MemberId,
    gm: bool,
    present: bool,
    /// A GM who is looking as a character's own player would.
    as_owner: bool,
    /// The character that their commands default to.
    pub active: Option<CharacterId>,
}

/// Proof that the viewer is one of the campaign's GMs at this moment.
#[derive(Clone, Copy)]
pub struct Gm<'a>(&'a Viewer);

/// Proof that the viewer owns this character, or is a GM.
#[derive(Clone, Copy)]
pub struct Owned<'a>(&'a CharacterSummary);

impl Viewer {
    /// A member who has come to the campaign. One whom only an imported file named is now known to be here.
    pub fn arrive(db: &Db, campaign: Campaign, member: MemberId) -> Result<Self> {
        let viewer = Self::from_afar(db, campaign, member)?;
        if !viewer.present {
            enrol(db, viewer.campaign.id, member)?;
        }
        Ok(viewer)
    }

    /// A member who may never have been near the campaign.
    pub fn from_afar(db: &Db, campaign: Campaign, member: MemberId) -> Result<Self> {
        let sql = "SELECT gm, present, active FROM members WHERE campaign = ? AND member = ?";
        let found = db.one(sql, (campaign.id, member), |row| row.try_into())?;
        let (gm, present, active) = found.unwrap_or((false, true, None));
        Ok(Self { campaign, member, gm, present, as_owner: false, active })
    }

    pub fn member(&self) -> MemberId {
        self.member
    }

    pub fn gm(&self) -> Option<Gm<'_>> {
        self.gm.then_some(Gm(self))
    }

    pub fn is_gm(&self) -> bool {
        self.gm
    }

    pub fn audience_of(&self, character: &CharacterSummary) -> Audience {
        match self.owned(character) {
            _ if self.gm => Audience::Gm,
            Some(_) => Audience::Owner,
            None => Audience::Table,
        }
    }

    pub fn owned<'a>(&self, character: &'a CharacterSummary) -> Option<Owned<'a>> {
        (self.gm || self.as_owner || character.owner == Some(self.member)).then_some(Owned(character))
    }
}

impl Gm<'_> {
    /// The view that a character's own player has, for what a GM means to hand to them.
    pub fn as_owner(self) -> Viewer {
        Viewer { campaign: self.campaign.clone(), gm: false, as_owner: true, ..*self.0 }
    }

    pub fn owned(self, character: &CharacterSummary) -> Owned<'_> {
        Owned(character)
    }
}

impl Deref for Gm<'_> {
    type Target = Viewer;

    fn deref(&self) -> &Viewer {
        self.0
    }
}

impl Deref for Owned<'_> {
    type Target = CharacterSummary;

    fn deref(&self) -> &CharacterSummary {
        self.0
    }
}

pub fn enrol(db: &Db, campaign: CampaignId, member: MemberId) -> Result<()> {
    let sql = "INSERT INTO members (campaign, member) VALUES (?, ?) ON CONFLICT DO UPDATE SET present = 1";
    db.run(sql, (campaign, member)).map(drop)
}

/// Whether the member has had to do with this campaign here. Nobody else is sent a direct message.
pub fn is_present(db: &Db, campaign: CampaignId, member: MemberId) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM members WHERE campaign = ? AND member = ? AND present)";
    db.value(sql, (campaign, member))
}

pub fn gms(db: &Db, campaign: CampaignId) -> Result<Vec<MemberId>> {
    db.column("SELECT member FROM members WHERE campaign = ? AND gm", [campaign])
}

pub fn is_gm(db: &Db, campaign: CampaignId, member: MemberId) -> Result<bool> {
    db.value(
        "SELECT EXISTS (SELECT 1 FROM members WHERE campaign = ? AND member = ? AND gm)",
        (campaign, member),
    )
}

/// Whether no other GM has served longer.
pub fn is_senior(db: &Db, gm: Gm) -> Result<bool> {
    let sql = "SELECT seniority = (SELECT min(seniority) FROM members WHERE campaign = ?1 AND gm)
               FROM members WHERE campaign = ?1 AND member = ?2";
    db.value(sql, (gm.campaign.id, gm.member))
}

pub fn set_gm(db: &Db, campaign: CampaignId, member: MemberId, gm: bool) -> Result<()> {
    enrol(db, campaign, member)?;
    let sql =
        "UPDATE members SET gm = ?3, seniority = (SELECT max(seniority) + 1 FROM members WHERE campaign = ?1)
               WHERE campaign = ?1 AND member = ?2";
    db.run(sql, (campaign, member, gm)).map(drop)
}

pub fn set_active(db: &Db, campaign: CampaignId, member: MemberId, character: CharacterId) -> Result<()> {
    let sql = "UPDATE members SET active = ? WHERE campaign = ? AND member = ?";
    db.run(sql, (character, campaign, member)).map(drop)
}

/// Counts one more character begun, and returns how many that makes.
pub fn start_character(db: &Db, campaign: CampaignId, member: MemberId) -> Result<u32> {
    enrol(db, campaign, member)?;
    db.run("UPDATE members SET started = started + 1 WHERE campaign = ? AND member = ?", (campaign, member))?;
    started(db, campaign, member)
}

pub fn started(db: &Db, campaign: CampaignId, member: MemberId) -> Result<u32> {
    let sql = "SELECT coalesce(max(started), 0) FROM members WHERE campaign = ? AND member = ?";
    db.value(sql, (campaign, member))
}

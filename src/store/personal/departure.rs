//! What an erasure leaves in each campaign: a line in the log, and the characters that the member only borrowed.
//!
//! The line says how much went, since a member who erases can start their count of characters again.

use crate::ids::{CampaignId, CharacterId, MemberId};
use crate::store::campaigns::{self, Campaign};
use crate::store::changes::{ChangeHeader, ChangeKind, Recording, Told};
use crate::store::characters::{self, Status};
use crate::store::db::Count;
use crate::store::{Db, Result, Store, access, drafts};
use crate::time::Time;
use crate::{limits, text};

/// Characters that one transaction gives back.
const AT_ONCE: usize = 8;

/// What a campaign's GMs are told.
pub struct ErasureNotice {
    pub campaign: Campaign,
    pub summary: String,
    /// The names of the characters that are now NPCs.
    pub returned: Vec<String>,
}

/// What a member has in one campaign.
pub(super) struct Holding {
    member: MemberId,
    campaign: Campaign,
    /// Characters that they made and still play.
    characters: usize,
    /// Characters that they began and never finished, the discarded ones among them.
    drafts: usize,
    /// Characters that they play and that someone else made.
    borrowed: Vec<CharacterId>,
}

/// In the order of their campaigns, from the one after `logged`.
pub(super) fn holdings(db: &Db, member: MemberId, logged: CampaignId) -> Result<Vec<Holding>> {
    let campaigns = campaigns::with_member(db, member)?.into_iter().filter(|campaign| campaign.id > logged);
    campaigns.map(|campaign| Holding::of(db, member, campaign)).collect()
}

impl Holding {
    fn of(db: &Db, member: MemberId, campaign: Campaign) -> Result<Self> {
        let sql = "SELECT id FROM characters WHERE campaign = ?1 AND owner = ?2 AND EXISTS (
                       SELECT 1 FROM changes WHERE id = (SELECT min(change) FROM edits WHERE character = characters.id)
                       AND kind = 'creation' AND author IS NOT ?2) ORDER BY key";
        let borrowed = db.column(sql, (campaign.id, member))?;
        let sql = "SELECT count(*) FROM changes JOIN edits ON change = changes.id JOIN characters ON characters.id = character
                   WHERE author = ? AND changes.campaign = ? AND kind = 'creation' AND attempt > 0";
        let Count(finished) = db.value(sql, (member, campaign.id))?;
        let started = usize::try_from(access::started(db, campaign.id, member)?).unwrap_or(usize::MAX);
        let characters = characters::owned_by(db, campaign.id, member)?.len().saturating_sub(borrowed.len());
        Ok(Self { member, campaign, characters, drafts: started.saturating_sub(finished), borrowed })
    }

    /// `None` if there was nothing to give up.
    pub(super) fn give_up(self, store: &Store, at: Time) -> Result<Option<ErasureNotice>> {
        let Self { member, campaign, characters, drafts, mut borrowed } = self;
        if characters + drafts + borrowed.len() == 0 {
            return Ok(None);
        }
        let (characters, drafts) = (text::plural(characters, "character"), text::plural(drafts, "draft"));
        let summary = format!("A member erased their data, with {characters} and {drafts}.");
        let (id, mut returned) = (campaign.id, Vec::new());
        loop {
            let some: Vec<_> = borrowed.drain(..AT_ONCE.min(borrowed.len())).collect();
            let is_last = borrowed.is_empty();
            let header = ChangeHeader {
                kind: ChangeKind::Erasure,
                author: None,
                approver: None,
                at,
                told: Told::Nobody,
                reverses: None,
                summary: if is_last { summary.clone() } else { "Returned to the GMs by an erasure.".into() },
            };
            returned.extend(store.run_blocking(move |db| {
                db.run("UPDATE erasures SET logged = ? WHERE member = ? AND ?", (id, member, is_last))?;
                give_back(db, id, member, &header, &some)
            })?);
            if is_last {
                return Ok(Some(ErasureNotice { campaign, summary, returned }));
            }
        }
    }
}

/// Makes NPCs of these characters in one change, and returns their names.
fn give_back(
    db: &Db,
    campaign: CampaignId,
    member: MemberId,
    header: &ChangeHeader,
    borrowed: &[CharacterId],
) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if campaigns::get(db, campaign)?.is_none() {
        return Ok(names);
    }
    let (recording, npcs) = (Recording::begin(db, campaign, header)?, characters::count(db, campaign, true)?);
    for &id in borrowed {
        let Some(before) = characters::whole(db, campaign, id)?.filter(|one| one.owner == Some(member))
        else {
            continue;
        };
        let mut npc = before.clone();
        (npc.owner, npc.name) = (None, characters::free_npc_name(db, campaign, &before.name)?);
        if npcs.in_play + names.len() >= limits::CHARACTERS {
            npc.status = Status::Retired;
        }
        recording.edit(&before, &npc)?;
        drafts::remove_advances(db, campaign, id)?;
        names.push(npc.listed.name);
    }
    Ok(names)
}

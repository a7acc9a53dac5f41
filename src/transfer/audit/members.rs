//! The members whom a file names and who could be sent a message. Each is recorded, so that the bot can hold back
//! their messages until they first play in the new campaign.

use std::collections::BTreeSet;

use crate::ids::MemberId;
use crate::limits::import as most;
use crate::refusal::{Refusal, refuse};
use crate::store::archive::MemberRecord;
use crate::transfer::guard;

#[derive(Default)]
pub struct Members {
    named: BTreeSet<MemberId>,
    listed: BTreeSet<MemberId>,
}

impl Members {
    /// Notes a member whom some part of the file refers to.
    pub fn name(&mut self, id: MemberId) -> Result<(), Refusal> {
        ensure_possible(id)?;
        self.named.insert(id);
        guard::count("members", self.named.len(), most::LIST)
    }

    /// Checks an item of the file's own list of members.
    pub fn list(&mut self, member: &MemberRecord) -> Result<(), Refusal> {
        ensure_possible(member.id)?;
        if !self.listed.insert(member.id) {
            refuse!("That file lists member {} twice.", member.id);
        }
        guard::figure("a member's count of characters begun", member.started)
    }

    /// Those who are named somewhere in the file, but are missing from its list of members.
    pub fn unlisted(&self) -> impl Iterator<Item = MemberRecord> {
        self.named.difference(&self.listed).map(|&id| MemberRecord { id, started: 0, active: None })
    }
}

pub fn ensure_possible(id: MemberId) -> Result<(), Refusal> {
    if id.0.cast_signed() <= 0 {
        refuse!("In that file, {id} is not the id of any Discord member.");
    }
    Ok(())
}

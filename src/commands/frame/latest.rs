//! The change that each GM's very last command made, which is all that a bare `/gm undo` takes back unasked.
//!
//! It is kept in memory, because a command that was refused must count too, and that writes nothing. After a
//! restart the undo asks.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::ids::{CampaignId, ChangeNumber, MemberId};
use crate::time::Time;

const RECENT_SECONDS: i64 = 10 * 60;

#[derive(Clone, Copy, Debug)]
pub struct Latest {
    pub campaign: CampaignId,
    pub number: ChangeNumber,
    pub at: Time,
}

impl Latest {
    pub fn is_recent(self, now: Time) -> bool {
        now.0 - self.at.0 <= RECENT_SECONDS
    }
}

#[derive(Default)]
pub struct LatestChanges(Mutex<HashMap<MemberId, Latest>>);

impl LatestChanges {
    /// Every command and control calls this first, so that each is forgotten by the next.
    pub fn take(&self, member: MemberId) -> Option<Latest> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&member)
    }

    pub fn keep(&self, member: MemberId, latest: Latest) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() == all.capacity() {
            all.retain(|_, other| other.is_recent(latest.at));
        }
        all.insert(member, latest);
    }
}

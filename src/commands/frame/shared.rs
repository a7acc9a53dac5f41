//! What all requests share.

use std::collections::HashSet;
use std::sync::{PoisonError, RwLock};

use super::dice_source::DiceSource;
use super::latest::LatestChanges;
use super::rules_cache::RulesCache;
use crate::chat::Place;
use crate::ids::ChannelId;
use crate::store::{Cleaner, Quota};
use crate::time::Clock;

/// What every request shares.
pub struct Shared {
    pub dice: DiceSource,
    pub clock: Clock,
    pub quota: Quota,
    pub cleaner: Cleaner,
    pub rules_cache: RulesCache,
    pub latest: LatestChanges,
    /// Every channel that may have a campaign, so that a roll anywhere else needn't ask the database.
    pub linked: RwLock<HashSet<ChannelId>>,
}

impl Shared {
    pub fn note_link(&self, channel: ChannelId) {
        self.linked.write().unwrap_or_else(PoisonError::into_inner).insert(channel);
    }

    pub fn may_have_campaign(&self, place: Place) -> bool {
        let linked = self.linked.read().unwrap_or_else(PoisonError::into_inner);
        linked.contains(&place.channel) || place.parent.is_some_and(|parent| linked.contains(&parent))
    }
}

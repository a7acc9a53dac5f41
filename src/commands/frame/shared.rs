//! What all requests share.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use super::dice_source::DiceSource;
use super::latest::LatestChanges;
use super::rules_cache::RulesCache;
use crate::chat::Place;
use crate::ids::{ChannelId, MemberId};
use crate::store::{Cleaner, Quota};
use crate::time::Clock;

pub struct Shared {
    pub dice: DiceSource,
    pub clock: Clock,
    pub quota: Quota,
    pub cleaner: Cleaner,
    pub rules_cache: RulesCache,
    pub latest: LatestChanges,
    /// Every channel that may have a campaign, and every member who may have a style. A roll that concerns neither
    /// needn't ask the database.
    pub linked: Superset<ChannelId>,
    pub styled: Superset<MemberId>,
}

impl Shared {
    pub fn may_have_campaign(&self, place: Place) -> bool {
        self.linked.may_have(&place.channel)
            || place.parent.is_some_and(|parent| self.linked.may_have(&parent))
    }
}

/// Holds all that a table of the database does. It never forgets, so a rollback or a deletion can't make it wrong.
pub struct Superset<T>(RwLock<HashSet<T>>);

impl<T: Eq + Hash> Superset<T> {
    pub fn of(stored: HashSet<T>) -> Self {
        Self(RwLock::new(stored))
    }

    pub fn note(&self, added: T) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(added);
    }

    pub fn may_have(&self, wanted: &T) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).contains(wanted)
    }
}

//! The thread that finishes what a crash or a fault cut short, and prunes the database every hour.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::{Db, Error, Result, Store, personal, prune, purge};
use crate::ids::{CampaignId, MemberId};
use crate::time::Clock;

const RETRY_AFTER: Duration = Duration::from_secs(30);
const FIRST_PRUNE: Duration = Duration::from_mins(10);
const PRUNE_EVERY: Duration = Duration::from_hours(1);

/// Work of many steps that the database shows as begun, and that must be finished whatever happens.
#[derive(Clone, Copy, Debug)]
pub enum Removal {
    /// A campaign that nothing finds: one that is being purged, or an import that never became whole.
    Campaign(CampaignId),
    Member(MemberId),
}

impl Removal {
    /// Those that are begun. Once requests are being served, a campaign among them may be a live import.
    pub fn unfinished(db: &Db) -> Result<Vec<Self>> {
        let campaigns = db.column("SELECT id FROM campaigns WHERE state = 'incomplete'", [])?.into_iter();
        let members = db.column("SELECT member FROM erasures", [])?.into_iter();
        Ok(members.map(Self::Member).chain(campaigns.map(Self::Campaign)).collect())
    }

    /// Blocks until it is done. If it is not under way, this does nothing.
    pub fn finish(self, store: &Store) -> Result<()> {
        match self {
            Self::Campaign(campaign) => purge::purge(store, campaign),
            Self::Member(member) => personal::erase(store, member, &mut Vec::new()),
        }
    }
}

/// The thread ends when the last handle is dropped, or the store is closed.
#[derive(Clone)]
pub struct Cleaner(Sender<Removal>);

impl Cleaner {
    pub fn start(store: Store, clock: Clock, unfinished: Vec<Removal>) -> Result<Self> {
        let (handle, queue) = channel();
        let work = move || clean(&store, &clock, unfinished, &queue);
        std::thread::Builder::new().name("cleanup".into()).spawn(work).map_err(Error::thread)?;
        Ok(Self(handle))
    }

    /// Carries out a removal on this thread, and says whether it is done. If not, the cleaner takes it over.
    pub fn finish(&self, store: &Store, removal: Removal) -> bool {
        self.take_over_if_failed(removal, removal.finish(store))
    }

    /// Says whether the removal is done.
    pub fn take_over_if_failed(&self, removal: Removal, outcome: Result<()>) -> bool {
        outcome
            .map_err(|error| {
                tracing::error!("{error}");
                drop(self.guard(removal));
            })
            .is_ok()
    }

    pub fn guard(&self, removal: Removal) -> RemovalGuard {
        RemovalGuard { removal, cleaner: self.clone() }
    }
}

/// Hands a removal to the cleaner when it is dropped.
pub struct RemovalGuard {
    removal: Removal,
    cleaner: Cleaner,
}

impl Drop for RemovalGuard {
    fn drop(&mut self) {
        // With no cleaner left, the next start finds it.
        let _ = self.cleaner.0.send(self.removal);
    }
}

fn clean(store: &Store, clock: &Clock, mut unfinished: Vec<Removal>, queue: &Receiver<Removal>) {
    let mut next_prune = Instant::now() + FIRST_PRUNE;
    loop {
        for removal in std::mem::take(&mut unfinished) {
            match removal.finish(store) {
                Ok(()) => {}
                Err(Error::Closed) => return,
                Err(error) => {
                    tracing::warn!("a purge or an erasure is unfinished, and will be tried again: {error}");
                    unfinished.push(removal);
                }
            }
        }
        if Instant::now() >= next_prune {
            next_prune = Instant::now() + PRUNE_EVERY;
            if let Err(error) = prune(store, clock.now()) {
                tracing::warn!("could not prune the database: {error}");
            }
        }
        let until_prune = next_prune.saturating_duration_since(Instant::now());
        match queue.recv_timeout(if unfinished.is_empty() { until_prune } else { RETRY_AFTER }) {
            Ok(removal) => unfinished.push(removal),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

//! Removing what has gone stale and is no part of any campaign's record.

use super::sweep::{self, Sweep};
use super::{Result, Store, handled};
use crate::limits;
use crate::time::Time;

/// `?1` is the moment before which things are stale, and `?2` how many failed messages a campaign keeps.
const WITH: &str = "WITH given AS (SELECT ?1, ?2)";

const STALE: &[Sweep] = &[
    handled::STALE,
    Sweep {
        find: "SELECT id, at FROM rolls WHERE campaign IS NULL AND at < ?1",
        apply: "DELETE FROM rolls WHERE id = ? AND at = ?",
    },
    // A campaign's fight and its loot wait for as long as its group does, and a creation's dice are on record.
    Sweep {
        find: "SELECT id, saved_at FROM panels WHERE saved_at < ?1 AND (campaign IS NULL OR kind NOT IN ('fight', 'loot', 'log'))",
        apply: "DELETE FROM panels WHERE id = ? AND saved_at = ?",
    },
    Sweep {
        find: "SELECT id, failed_at FROM (
                   SELECT id, failed_at, row_number() OVER (PARTITION BY campaign ORDER BY position DESC) AS age
                   FROM outbox WHERE failed
               ) WHERE failed_at < ?1 OR age > ?2",
        apply: "DELETE FROM outbox WHERE id = ? AND failed_at = ?",
    },
    Sweep {
        find: "SELECT id, campaign FROM rules WHERE NOT adopted AND proposed_at < ?1",
        apply: "DELETE FROM rules WHERE id = ? AND campaign = ? AND NOT adopted",
    },
];

/// Blocks until it is done.
pub fn prune(store: &Store, now: Time) -> Result<()> {
    sweep::run(store, (WITH, STALE), &(now.plus_days(-limits::STALE_DAYS), limits::FAILED_MESSAGES), |_| {
        Ok(())
    })
}

//! Removing what has gone stale and is no part of any campaign's record.

use super::sweep::{self, Sweep};
use super::{Result, Store, handled};
use crate::limits;
use crate::time::Time;

/// `?1` is the moment before which things are stale, `?2` how many failed messages a campaign keeps, and `?3` the oldest
/// request to remember. They are fixed at the start, so that a busy bot can't keep the sweep going.
const WITH: &str = "WITH given AS (SELECT ?1, ?2, ?3)";

const STALE: &[Sweep] = &[
    Sweep { find: "SELECT id, id FROM handled WHERE id < ?3", apply: "DELETE FROM handled WHERE id IN (?, ?)" },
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
    let given = (now.plus_days(-limits::STALE_DAYS), limits::FAILED_MESSAGES, store.read(handled::horizon)?);
    sweep::run(store, (WITH, STALE), &given, |_| Ok(()))
}

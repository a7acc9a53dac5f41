//! Remembers recent interactions, which the gateway may send again after a reconnect.

use std::collections::HashSet;
use std::mem;

use crate::ids::RequestId;

/// At least this many are remembered, and at most twice as many. The store catches any older change.
const RECENT: usize = 3_500;

#[derive(Default)]
pub struct Seen {
    newer: HashSet<RequestId>,
    older: HashSet<RequestId>,
}

impl Seen {
    pub fn is_new(&mut self, id: RequestId) -> bool {
        if self.newer.len() >= RECENT {
            mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        !self.older.contains(&id) && self.newer.insert(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recent_ids_are_known_and_old_ones_take_no_room() {
        let (mut seen, recent) = (Seen::default(), RECENT as u64);
        for id in 0..10 * recent {
            assert!(seen.is_new(RequestId(id)));
            assert!(!seen.is_new(RequestId(id.saturating_sub(recent - 1))));
        }
        assert!(seen.newer.len() + seen.older.len() <= 2 * RECENT);
    }
}

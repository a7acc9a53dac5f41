//! Queues by key: those who share a key take turns in the order they joined, and nobody else waits.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::convert::Infallible;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

/// Resolves when its ticket is dropped.
type Done = oneshot::Receiver<Infallible>;

pub struct Lanes<K>(Arc<Mutex<HashMap<K, Lane>>>);

/// A lane exists only while someone is in it.
#[derive(Default)]
struct Lane {
    tickets: usize,
    last: Option<Done>,
}

/// A place in a lane. Dropping it lets the next one go.
pub struct Ticket<K: Copy + Eq + Hash> {
    lanes: Lanes<K>,
    key: K,
    ahead: Option<Done>,
    _done: oneshot::Sender<Infallible>,
}

impl<K: Copy + Eq + Hash> Lanes<K> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn waiting(&self, key: K) -> usize {
        self.lock().get(&key).map_or(0, |lane| lane.tickets)
    }

    pub fn join(&self, key: K) -> Ticket<K> {
        let (done, last) = oneshot::channel();
        let mut lanes = self.lock();
        let lane = lanes.entry(key).or_default();
        lane.tickets += 1;
        Ticket { lanes: Self(Arc::clone(&self.0)), key, ahead: lane.last.replace(last), _done: done }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<K, Lane>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Copy + Eq + Hash> Ticket<K> {
    pub async fn turn(&mut self) {
        if let Some(ahead) = &mut self.ahead {
            let Err(_dropped) = ahead.await;
            self.ahead = None;
        }
    }
}

impl<K: Copy + Eq + Hash> Drop for Ticket<K> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut lane) = self.lanes.lock().entry(self.key) {
            lane.get_mut().tickets -= 1;
            if lane.get().tickets == 0 {
                lane.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serenity::FutureExt;

    use super::*;

    fn goes(ticket: &mut Ticket<&str>) -> bool {
        ticket.turn().now_or_never().is_some()
    }

    #[test]
    fn a_lane_goes_in_order_holds_up_no_other_and_leaves_nothing_behind() {
        let lanes = Lanes::new();
        let [mut first, mut second, mut third, mut other] =
            ["ann", "ann", "ann", "bob"].map(|key| lanes.join(key));
        assert_eq!([&mut first, &mut second, &mut third, &mut other].map(goes), [true, false, false, true]);
        assert_eq!(lanes.waiting("ann"), 3);
        drop(first);
        assert_eq!([&mut second, &mut third].map(goes), [true, false]);
        drop((second, third, other));
        assert!(lanes.lock().is_empty());
    }
}

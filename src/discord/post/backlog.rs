//! The addresses that Discord could not take a message for, and when each is tried again.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use tokio::time::Instant;
use tracing::warn;

use super::IN_HAND;
use super::deliverer::{Occasion, Parcel};
use crate::chat::{Address, OutboxMessage};
use crate::discord::failure::HttpFailure;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// Well within the few minutes for which Discord remembers a nonce.
pub const LONGEST_PAUSE: Duration = Duration::from_mins(1);
/// Tries of one message that may end in a server error. With the pauses between them, they take over two hours.
const SERVER_ERRORS: u32 = 130;
/// Addresses that are being tried at once.
const AT_ONCE: usize = 64;
/// Notices that are kept, for all members together.
const NOTICES: usize = 1_000;

#[derive(Default)]
pub struct Backlog {
    waits: HashMap<Address, Wait>,
    notices: Vec<Parcel>,
}

struct Wait {
    due: Instant,
    pause: Duration,
    /// It is being tried now.
    taken: bool,
    /// It has had a message that the latest reading of the outbox may have missed.
    grown: bool,
    /// What has been dealt with. A full disk leaves those messages in the outbox, and they must not go twice.
    done: HashSet<Occasion>,
    /// The latest message to meet a server error, and how many it has met.
    failing: Option<(Occasion, u32)>,
}

impl Backlog {
    pub fn add(&mut self, to: Address, least_wait: Duration) {
        let due = Instant::now() + least_wait;
        let new = Wait {
            due,
            pause: Duration::ZERO,
            taken: false,
            grown: true,
            done: HashSet::new(),
            failing: None,
        };
        let wait = self.waits.entry(to).or_insert(new);
        (wait.due, wait.grown) = (wait.due.max(due), true);
    }

    /// Holds a message that is not in the outbox, for an address that has been added.
    pub fn keep(&mut self, notice: Parcel) {
        if self.notices.len() < NOTICES {
            self.notices.push(notice);
        } else {
            warn!("too many members are waiting for word of a lost reply, so one will not get it");
        }
    }

    /// Whether the address is waiting. If so, its new message will be read from the outbox in its turn.
    pub fn takes_over(&mut self, to: Address) -> bool {
        self.waits.get_mut(&to).map(|wait| wait.grown = true).is_some()
    }

    /// The addresses to try now, of those with no message still on its first way out. Read the outbox next.
    pub fn take_due(&mut self, is_idle: impl Fn(Address) -> bool) -> Vec<Address> {
        let (now, taken) = (Instant::now(), self.waits.values().filter(|wait| wait.taken).count());
        let waits = self.waits.iter_mut();
        let mut due: Vec<_> =
            waits.filter(|(to, wait)| !wait.taken && wait.due <= now && is_idle(**to)).collect();
        due.sort_by_key(|(_, wait)| wait.due);
        let take = |(to, wait): (&Address, &mut Wait)| {
            (wait.taken, wait.grown) = (true, false);
            *to
        };
        due.into_iter().take(AT_ONCE.saturating_sub(taken)).map(take).collect()
    }

    /// What to send next to each address that was taken. One that has nothing left leaves the backlog.
    ///
    /// `unsent` need hold only each address's oldest messages, since an address is read again until it has none.
    pub fn sort(&mut self, taken: Vec<Address>, unsent: Vec<OutboxMessage>) -> HashMap<Address, Vec<Parcel>> {
        let mut rounds: HashMap<_, _> = taken.into_iter().map(|to| (to, Vec::new())).collect();
        for parcel in unsent.into_iter().map(Parcel::from).chain(self.notices.iter().cloned()) {
            if let Some(parcels) = rounds.get_mut(&parcel.to) {
                parcels.push(parcel);
            }
        }
        rounds.retain(|to, parcels| {
            let Some(wait) = self.waits.get_mut(to) else { return false };
            let done = parcels.extract_if(.., |parcel| wait.done.contains(&parcel.occasion));
            wait.done = done.map(|parcel| parcel.occasion).collect();
            parcels.truncate(IN_HAND);
            parcels.shrink_to_fit();
            wait.taken = !parcels.is_empty();
            if parcels.is_empty() && !wait.grown {
                self.waits.remove(to);
            }
            !parcels.is_empty()
        });
        rounds
    }

    /// Notes that a message was sent, or refused for good.
    pub fn strike_off(&mut self, to: Address, occasion: Occasion) {
        self.notices.retain(|notice| notice.occasion != occasion);
        if let Some(wait) = self.waits.get_mut(&to) {
            wait.done.insert(occasion);
            wait.pause = Duration::ZERO;
        }
    }

    /// Notes a failed try, and says whether the message must make way for those behind it. Only a server error can
    /// be the message's own doing, so a Discord that is out of reach is waited for however long it takes.
    pub fn gives_up(&mut self, to: Address, occasion: Occasion, failure: &HttpFailure) -> bool {
        let (Some(wait), HttpFailure::Server(_)) = (self.waits.get_mut(&to), failure) else { return false };
        let errors =
            1 + wait.failing.filter(|(failing, _)| *failing == occasion).map_or(0, |(_, errors)| errors);
        wait.failing = Some((occasion, errors));
        errors >= SERVER_ERRORS
    }

    /// Ends a try. `held_up` is the least that it must wait, if it failed.
    pub fn give_back(&mut self, to: Address, held_up: Option<Duration>) {
        let Some(wait) = self.waits.get_mut(&to) else { return };
        if held_up.is_some() {
            wait.pause = (wait.pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        }
        (wait.taken, wait.due) = (false, Instant::now() + wait.pause.max(held_up.unwrap_or_default()));
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;
    use crate::chat::Message;
    use crate::ids::{MemberId, OutboxId, RequestId};

    const ANN: Address = Address::Member(MemberId(1));

    fn messages(ids: impl IntoIterator<Item = u64>) -> Vec<OutboxMessage> {
        ids.into_iter()
            .map(|id| OutboxMessage { id: OutboxId(id), to: ANN, message: Message::default() })
            .collect()
    }

    /// What Ann is to be sent now, if the outbox holds these.
    fn round(backlog: &mut Backlog, outbox: impl IntoIterator<Item = u64>) -> Vec<Occasion> {
        let due = backlog.take_due(|_| true);
        let parcels = backlog.sort(due, messages(outbox)).remove(&ANN).unwrap_or_default();
        parcels.iter().map(|parcel| parcel.occasion).collect()
    }

    fn waiting() -> Backlog {
        let mut backlog = Backlog::default();
        backlog.add(ANN, Duration::ZERO);
        backlog
    }

    #[tokio::test(start_paused = true)]
    async fn a_letter_is_tried_about_once_a_minute_for_days() {
        let (mut backlog, mut tries) = (waiting(), 0);
        for _ in 0..2 * 24 * 60 * 6 {
            if !round(&mut backlog, [1]).is_empty() {
                backlog.give_back(ANN, Some(Duration::ZERO));
                tries += 1;
            }
            advance(Duration::from_secs(10)).await;
        }
        assert!((2 * 24 * 60..2 * 24 * 60 + 10).contains(&tries), "{tries}");
    }

    /// How long Ann's first message is tried for, within a day, if it always meets this.
    async fn patience(backlog: &mut Backlog, failure: &HttpFailure) -> Option<Duration> {
        let start = Instant::now();
        while start.elapsed() < Duration::from_hours(24) {
            if let Some(&first) = round(backlog, [1, 2]).first() {
                if backlog.gives_up(ANN, first, failure) {
                    backlog.strike_off(ANN, first);
                    backlog.give_back(ANN, None);
                    return Some(start.elapsed());
                }
                backlog.give_back(ANN, Some(Duration::ZERO));
            }
            advance(Duration::from_secs(1)).await;
        }
        None
    }

    #[tokio::test(start_paused = true)]
    async fn a_letter_that_always_meets_a_server_error_makes_way_after_two_hours() {
        let (mut backlog, error) =
            (waiting(), HttpFailure::Server(reqwest::StatusCode::INTERNAL_SERVER_ERROR));
        assert_eq!(patience(&mut backlog, &HttpFailure::Uncertain("timed out".into())).await, None);
        for outgoing in [1, 2] {
            let waited = patience(&mut backlog, &error).await.unwrap();
            assert!((120..135).contains(&(waited.as_secs() / 60)), "message {outgoing}: {waited:?}");
        }
        assert_eq!(round(&mut backlog, [1, 2, 3]), [Occasion::Outbox(OutboxId(3))]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_rate_limit_is_waited_out() {
        let mut backlog = waiting();
        round(&mut backlog, [1]);
        backlog.give_back(ANN, Some(Duration::from_mins(10)));
        advance(Duration::from_mins(9)).await;
        assert!(round(&mut backlog, [1]).is_empty());
        advance(Duration::from_mins(1)).await;
        assert_eq!(round(&mut backlog, [1]).len(), 1);
    }

    #[test]
    fn a_letter_that_could_not_be_settled_is_not_sent_again() {
        let mut backlog = waiting();
        let sent = round(&mut backlog, [1]);
        backlog.strike_off(ANN, sent[0]);
        backlog.give_back(ANN, None);
        assert_eq!(round(&mut backlog, [1, 2]), [Occasion::Outbox(OutboxId(2))]);
    }

    #[test]
    fn an_address_leaves_only_once_a_reading_has_missed_nothing() {
        let mut backlog = waiting();
        assert!(backlog.take_due(|_| false).is_empty());
        let due = backlog.take_due(|_| true);
        assert!(backlog.takes_over(ANN));
        assert!(backlog.sort(due, Vec::new()).is_empty());
        assert_eq!(backlog.waits.len(), 1);
        round(&mut backlog, []);
        assert!(!backlog.takes_over(ANN));
    }

    #[test]
    fn what_is_held_is_bounded() {
        let mut backlog = waiting();
        for id in 0..2 * NOTICES as u64 {
            let occasion = Occasion::LostReply(RequestId(id));
            backlog.keep(Parcel { to: ANN, message: Message::default(), occasion });
        }
        assert_eq!((round(&mut backlog, 0..500).len(), backlog.notices.len()), (IN_HAND, NOTICES));
        (2..500).for_each(|id| backlog.add(Address::Member(MemberId(id)), Duration::ZERO));
        assert_eq!(backlog.take_due(|_| true).len(), AT_ONCE - 1);
    }
}

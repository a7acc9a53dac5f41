//! Rations new sessions. Discord allows 1,000 a day, and resets the token of a bot that takes more.

use std::time::Duration;

use serenity::all::BotGateway;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};
use tracing::warn;

use crate::discord::Error;
use crate::discord::rest::Rest;
use crate::discord::route::Route;

/// Discord's least time between two sessions.
const SPACING: Duration = Duration::from_secs(5);
/// Sessions that are never used, in case Discord's count lags.
const RESERVE: u64 = 10;

pub struct Gate(Mutex<Queue>);

struct Queue {
    /// What Discord has just said, until a session makes it stale.
    advice: Option<BotGateway>,
    next: Instant,
}

#[derive(Debug, PartialEq)]
enum Ration {
    Now,
    After(Duration),
    /// Ask again after this long.
    Spent(Duration),
}

impl Gate {
    pub fn new(advice: BotGateway) -> Self {
        Self(Mutex::new(Queue { advice: Some(advice), next: Instant::now() }))
    }

    /// Waits until a session may start, and returns the gateway's address. The count is Discord's own, so it
    /// holds across restarts.
    pub async fn admit(&self, rest: &Rest) -> Result<String, Error> {
        let mut queue = self.0.lock().await;
        loop {
            let advice = if let Some(advice) = queue.advice.take() {
                advice
            } else {
                sleep_until(queue.next).await;
                rest.get(Route::Gateway).await?
            };
            let limit = &advice.session_start_limit;
            let ration = ration(limit.remaining, limit.total, Duration::from_millis(limit.reset_after));
            if let Ration::After(wait) | Ration::Spent(wait) = ration {
                let (left, seconds) = (limit.remaining, wait.as_secs());
                warn!(
                    "Discord allows only {left} more connections today; waiting {seconds} s before the next"
                );
                sleep(wait).await;
            }
            if !matches!(ration, Ration::Spent(_)) {
                queue.next = Instant::now() + SPACING;
                return Ok(advice.url);
            }
        }
    }
}

/// Half of the day's sessions are free, and the other half are spread over what is left of the day.
fn ration(remaining: u64, total: u64, until_reset: Duration) -> Ration {
    match u32::try_from(remaining.saturating_sub(RESERVE)).unwrap_or(u32::MAX) {
        0 => Ration::Spent(until_reset.max(Duration::from_secs(1))),
        _ if remaining > total / 2 => Ration::Now,
        usable => Ration::After(until_reset / usable),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Duration = Duration::from_hours(24);

    #[test]
    fn a_day_of_crashes_stays_within_the_allowance_and_is_never_locked_out_for_long() {
        let (mut remaining, mut left, mut longest) = (1_000, DAY, Duration::ZERO);
        while !left.is_zero() {
            let wait = match ration(remaining, 1_000, left) {
                Ration::Now => Duration::ZERO,
                Ration::After(wait) => wait,
                Ration::Spent(_) => break,
            };
            (remaining, left, longest) = (remaining - 1, left.saturating_sub(wait), longest.max(wait));
        }
        assert_eq!((remaining, left), (RESERVE, Duration::ZERO));
        assert!(longest < Duration::from_mins(3), "{longest:?}");
    }

    #[test]
    fn the_reserve_is_never_touched() {
        assert_eq!(ration(RESERVE, 1_000, DAY), Ration::Spent(DAY));
        assert_eq!(ration(0, 1_000, Duration::ZERO), Ration::Spent(Duration::from_secs(1)));
    }
}

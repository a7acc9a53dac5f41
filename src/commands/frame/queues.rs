//! Slow work, done on other threads so that it delays nobody's roll.
//!
//! Each kind has a queue of its own, so that a long job never stands before a short one. A member's requests run one
//! at a time, so no member can take both places of a queue. The places are few because they bound memory too.

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use tokio::sync::{Semaphore, oneshot};

use super::args::Args;
use super::shared::Shared;
use crate::chat::Request;
use crate::store;
use crate::store::Store;

#[derive(Clone, Copy, Debug)]
pub enum Queue {
    /// Work with a budget of its own, and so short and small: most odds, a PDF, NPCs, loading rules.
    Compute,
    /// Reads from a snapshot, such as exports, for as long as they are brief.
    Read,
    /// Those that proved not to be.
    LongRead,
    /// What takes the most memory: reading a member's file, and large odds. It has one thread, so the bot needs the
    /// memory of the largest such job and not of their sum.
    Large,
    /// Purges and erasures.
    Removal,
}

/// What a slow job works with.
pub struct JobContext<'a> {
    pub store: &'a Store,
    pub shared: &'a Shared,
    pub request: &'a Request,
}

impl<'a> JobContext<'a> {
    /// The command's options. An upload is read from here, and so is never copied.
    pub fn args(&self) -> Args<'a> {
        Args::of(self.request)
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// A queue's threads. They serve no other queue, because the allocator keeps for each thread the most that it has
/// ever needed: shared threads would each come to hold the memory of the largest job.
struct Workers {
    places: Arc<Semaphore>,
    idle: Arc<Mutex<Vec<mpsc::Sender<Job>>>>,
}

impl Workers {
    fn of(places: usize) -> Self {
        Self { places: Arc::new(Semaphore::new(places)), idle: Arc::default() }
    }

    /// An idle thread, or a new one. It ends when nothing can send to it any more.
    fn thread(&self) -> std::io::Result<mpsc::Sender<Job>> {
        if let Some(idle) = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop() {
            return Ok(idle);
        }
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::Builder::new()
            .name("slow work".into())
            .spawn(move || jobs.into_iter().for_each(|job| job()))?;
        Ok(sender)
    }
}

pub struct Queues {
    compute: Workers,
    read: Workers,
    long_read: Workers,
    large: Workers,
    removal: Workers,
}

impl Queues {
    pub fn new() -> Self {
        Self {
            compute: Workers::of(2),
            read: Workers::of(2),
            long_read: Workers::of(2),
            large: Workers::of(1),
            removal: Workers::of(2),
        }
    }

    /// Waits for a place, in the order of asking, then does `work` on a thread that may block.
    pub async fn run<T, E>(
        &self,
        queue: Queue,
        work: impl FnOnce() -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<store::Error> + Send + 'static,
    {
        let pool = match queue {
            Queue::Compute => &self.compute,
            Queue::Read => &self.read,
            Queue::LongRead => &self.long_read,
            Queue::Large => &self.large,
            Queue::Removal => &self.removal,
        };
        // The place is held until the work ends, whatever has become of its request by then.
        let place = pool.places.clone().acquire_owned().await;
        let thread = pool.thread().map_err(|_| store::Error::Crashed)?;
        let ((done, outcome), idle, same_thread) = (oneshot::channel(), pool.idle.clone(), thread.clone());
        let job = move || {
            let result = work();
            idle.lock().unwrap_or_else(PoisonError::into_inner).push(same_thread);
            drop((place, done.send(result)));
        };
        thread.send(Box::new(job)).map_err(|_| store::Error::Crashed)?;
        drop(thread);
        outcome.await.map_err(|_| store::Error::Crashed)?
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[tokio::test]
    async fn a_job_that_never_ends_stands_before_nobody_elses_odds_or_export() {
        for slow in [Queue::Compute, Queue::Read, Queue::LongRead, Queue::Large, Queue::Removal] {
            let (queues, (release, stuck)) = (Queues::new(), channel());
            let bystander = async {
                for queue in [Queue::Compute, Queue::Read] {
                    queues.run(queue, || Ok::<_, store::Error>(())).await.unwrap();
                }
                release.send("served first").unwrap();
            };
            let (waited, ()) = tokio::join!(biased; queues.run(slow, move || Ok::<_, store::Error>(stuck.recv())), bystander);
            assert_eq!(waited.unwrap(), Ok("served first"));
        }
    }
}

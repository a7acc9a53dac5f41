//! The one thread that writes to SQLite, and the snapshots that long reads use instead.
//!
//! Jobs that arrive together share a commit, so a slow disk adds delay but doesn't cap the rate. Each can
//! fail by itself, and gets its result only once what it wrote or read is durable.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::file::{self, Opened};
use super::wal::{self, Checkpointer};
use super::{Db, Error, Location, Result, quota};

/// How long jobs go on joining one commit, while more are waiting: twice as long as the last commit took, within
/// these bounds.
const SHORTEST_BATCH: Duration = Duration::from_millis(10);
const LONGEST_BATCH: Duration = Duration::from_millis(25);
/// How soon a scrub that a reader blocked is tried again.
const SCRUB_AGAIN: Duration = Duration::from_millis(250);

/// Hands a job its result, given how the commit went.
type Release = Box<dyn FnOnce(Result<()>) + Send>;
type Job = Box<dyn FnOnce(&Db) -> Release + Send>;

enum Order {
    Run(Job),
    Close(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Store {
    orders: Sender<Order>,
    /// `None` if the database allows no second connection.
    shared: Option<Arc<Path>>,
}

impl Store {
    /// Opens the database and runs `first` on it before any job.
    pub fn open<T>(location: &Location, first: impl FnOnce(&Db) -> Result<T>) -> Result<(Self, T)> {
        let Opened { mut db, lock, shared } = file::open(location)?;
        let found = first(&db)?;
        let checkpointer = Checkpointer::start(&mut db, shared.as_deref())?;
        let (orders, queue) = channel();
        let work = move || {
            let closer = serve(&db, &checkpointer, &queue);
            drop((checkpointer, db, lock, queue));
            drop(closer);
        };
        std::thread::Builder::new().name("store".into()).spawn(work).map_err(Error::thread)?;
        Ok((Self { orders, shared: shared.map(Arc::from) }, found))
    }

    /// Runs `job` as one transaction, which is rolled back if it fails or panics.
    pub async fn run<T, E>(&self, job: impl FnOnce(&Db) -> Result<T, E> + Send + 'static) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        self.queue(job)?.await.map_err(|_| Error::Closed)?
    }

    /// The same, for a thread that may block.
    pub fn run_blocking<T, E>(&self, job: impl FnOnce(&Db) -> Result<T, E> + Send + 'static) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        self.queue(job)?.blocking_recv().map_err(|_| Error::Closed)?
    }

    /// Lets `job` read the database as it stands now, for as long as it likes. It runs on this thread and delays
    /// nobody, unless the database allows only the one connection.
    pub fn read<T, E>(&self, job: impl FnOnce(&Db) -> Result<T, E> + Send + 'static) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let read = |db: &Db| {
            db.is_snapshot.set(true);
            job(db)
        };
        let Some(path) = &self.shared else { return self.run_blocking(read) };
        let db = file::connect(path)?;
        if let Err(error) = wal::catch_up(&db) {
            tracing::debug!("the write-ahead log was not copied: {error}");
        }
        db.run("BEGIN", [])?;
        read(&db)
    }

    fn queue<T, E>(
        &self,
        job: impl FnOnce(&Db) -> Result<T, E> + Send + 'static,
    ) -> Result<oneshot::Receiver<Result<T, E>>>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (result, awaited) = oneshot::channel();
        let job: Job = Box::new(move |db| {
            let outcome = isolated(db, job);
            Box::new(move |commit| drop(result.send(commit.map_err(E::from).and(outcome))))
        });
        self.orders.send(Order::Run(job)).map_err(|_| Error::Closed)?;
        Ok(awaited)
    }

    /// Finishes the jobs already queued, then closes the database and frees its lock.
    pub async fn close(&self) {
        let (closer, finished) = oneshot::channel();
        if self.orders.send(Order::Close(closer)).is_ok() {
            let _ = finished.await;
        }
    }
}

fn isolated<T, E: From<Error>>(db: &Db, job: impl FnOnce(&Db) -> Result<T, E>) -> Result<T, E> {
    // A savepoint copies each page that is written, and the first job has nobody else's work to protect.
    let is_first = db.connection.is_autocommit();
    if is_first { begin(db) } else { db.run("SAVEPOINT job", []).map(drop) }?;
    quota::reset(db);
    let outcome = catch_unwind(AssertUnwindSafe(|| job(db))).unwrap_or_else(|_| Err(Error::Crashed.into()));
    db.lift_budget();
    db.is_snapshot.set(false);
    let ended = match (is_first, &outcome) {
        (true, Ok(_)) => ensure_open(db),
        (true, Err(_)) => db.run("ROLLBACK", []).and_then(|_| begin(db)),
        (false, Ok(_)) => db.run("RELEASE job", []).map(drop),
        (false, Err(_)) => db.run("ROLLBACK TO job", []).and_then(|_| db.run("RELEASE job", [])).map(drop),
    };
    match ended {
        Ok(()) => outcome,
        Err(error) => {
            // Nothing in this transaction can be trusted to be whole.
            let _ = db.run("ROLLBACK", []);
            outcome.and(Err(error.into()))
        }
    }
}

fn serve(db: &Db, checkpointer: &Checkpointer, queue: &Receiver<Order>) -> Option<oneshot::Sender<()>> {
    let tend = || {
        if let Err(error) = checkpointer.tend(db) {
            tracing::debug!("the write-ahead log was not copied: {error}");
        }
    };
    let (mut closer, mut batch) = (None, SHORTEST_BATCH);
    while closer.is_none() {
        let first = match queue.recv_timeout(if db.scrub.get() { SCRUB_AGAIN } else { Duration::MAX }) {
            Ok(order) => order,
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => {
                tend();
                continue;
            }
        };
        let (clean, started) = (db.writes(), Instant::now());
        let mut held = Vec::new();
        for order in std::iter::once(first).chain(queue.try_iter()) {
            let release = match order {
                Order::Run(job) => job(db),
                Order::Close(asker) => {
                    closer = Some(asker);
                    break;
                }
            };
            if db.writes() == clean {
                release(Ok(()));
            } else {
                held.push(release);
            }
            // After a full disk SQLite rolls everything back by itself, and the commit below fails.
            if db.connection.is_autocommit() || started.elapsed() >= batch {
                break;
            }
        }
        let committing = Instant::now();
        let commit = commit(db);
        batch = (2 * committing.elapsed()).clamp(SHORTEST_BATCH, LONGEST_BATCH);
        if db.scrub.get() || !held.is_empty() {
            tend();
        }
        for release in held {
            release(commit.clone());
        }
    }
    closer
}

/// Only an immediate transaction waits for another program's lock. If that lock stays, reads go on.
fn begin(db: &Db) -> Result<()> {
    db.run("BEGIN IMMEDIATE", []).or_else(|_| db.run("BEGIN", [])).map(drop)
}

fn ensure_open(db: &Db) -> Result<()> {
    if db.connection.is_autocommit() { Err(Error::RolledBack) } else { Ok(()) }
}

fn commit(db: &Db) -> Result<()> {
    ensure_open(db)?;
    db.run("COMMIT", []).map(drop).inspect_err(|_| drop(db.run("ROLLBACK", [])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn note(db: &Db, id: i64) -> Result<usize> {
        db.run("INSERT INTO handled VALUES (?)", [id])
    }

    #[tokio::test]
    async fn a_job_that_fails_or_panics_leaves_nothing_and_spares_its_neighbours() {
        let (store, ()) = Store::open(&Location::Memory, |_| Ok(())).unwrap();
        let (first, failed, crashed, last) = tokio::join!(
            store.run(|db| note(db, 1)),
            store.run(|db| note(db, 2).and_then(|_| note(db, 1))),
            store.run(|db| note(db, 3).map(|_| panic!("a bug"))),
            store.run(|db| note(db, 4)),
        );
        assert!(first.is_ok() && last.is_ok());
        assert!(matches!((failed, crashed), (Err(Error::Sqlite(_)), Err(Error::Crashed))));
        assert_eq!(store.run(|db| db.column::<i64>("SELECT id FROM handled", [])).await.unwrap(), [1, 4]);
    }

    #[tokio::test]
    async fn the_first_job_of_a_batch_can_fail_by_itself_too() {
        let (store, ()) = Store::open(&Location::Memory, |_| Ok(())).unwrap();
        let (gate, opened) = channel();
        let (failed, next, ()) = tokio::join!(
            biased;
            store.run(move |db| note(db, opened.recv().unwrap()).and_then(|_| note(db, 1))),
            store.run(|db| note(db, 2)),
            async { gate.send(1).unwrap() },
        );
        assert!(matches!((failed, next), (Err(Error::Sqlite(_)), Ok(1))));
        assert_eq!(store.run(|db| db.column::<i64>("SELECT id FROM handled", [])).await.unwrap(), [2]);
    }

    #[tokio::test]
    async fn nothing_is_acknowledged_from_a_transaction_that_was_lost() {
        let (store, ()) = Store::open(&Location::Memory, |_| Ok(())).unwrap();
        let (gate, opened) = channel();
        let (first, lost, after, ()) = tokio::join!(
            biased;
            store.run(move |db| note(db, opened.recv().unwrap())),
            store.run(|db| db.run("ROLLBACK", [])),
            store.run(|db| note(db, 2)),
            async { gate.send(1).unwrap() },
        );
        assert!(first.is_err() && lost.is_err() && after.is_ok());
        assert_eq!(store.run(|db| db.column::<i64>("SELECT id FROM handled", [])).await.unwrap(), [2]);
    }
}

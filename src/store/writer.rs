//! The one thread that talks to SQLite.
//!
//! Jobs that arrive together share a commit, so a slow disk adds delay but doesn't cap the rate. Each runs in
//! its own savepoint, and gets its result only once what it wrote or read is durable.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};

use tokio::sync::oneshot;

use super::{Db, Error, Location, Result, file};

/// The most jobs that wait on one commit.
const BATCH: usize = 512;

/// Hands a job its result, given how the commit went.
type Release = Box<dyn FnOnce(Result<()>) + Send>;
type Job = Box<dyn FnOnce(&Db) -> Release + Send>;

enum Order {
    Run(Job),
    Close(oneshot::Sender<()>),
}

pub struct Store(Sender<Order>);

impl Store {
    /// Opens the database and runs `first` on it before any job.
    pub fn open<T>(location: &Location, first: impl FnOnce(&Db) -> Result<T>) -> Result<(Self, T)> {
        let (db, lock) = file::open(location)?;
        let found = first(&db)?;
        let (orders, queue) = channel();
        let work = move || {
            let closer = serve(&db, &queue);
            drop((db, lock, queue));
            drop(closer);
        };
        std::thread::Builder::new().name("store".into()).spawn(work).map_err(Error::file("a new thread"))?;
        Ok((Self(orders), found))
    }

    /// Runs `job` as one transaction, which is rolled back if it fails or panics.
    pub async fn run<T, E>(&self, job: impl FnOnce(&Db) -> Result<T, E> + Send + 'static) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (result, awaited) = oneshot::channel();
        let job: Job = Box::new(move |db| {
            let outcome = isolated(db, job);
            Box::new(move |commit| drop(result.send(commit.map_err(E::from).and(outcome))))
        });
        self.0.send(Order::Run(job)).map_err(|_| Error::Closed)?;
        awaited.await.map_err(|_| Error::Closed)?
    }

    /// Finishes the jobs already queued, then closes the database and frees its lock.
    pub async fn close(&self) {
        let (closer, finished) = oneshot::channel();
        if self.0.send(Order::Close(closer)).is_ok() {
            let _ = finished.await;
        }
    }
}

fn isolated<T, E: From<Error>>(db: &Db, job: impl FnOnce(&Db) -> Result<T, E>) -> Result<T, E> {
    if db.connection.is_autocommit() {
        // Only an immediate transaction waits for another program's lock. If that lock stays, reads go on.
        db.run("BEGIN IMMEDIATE", []).or_else(|_| db.run("BEGIN", []))?;
    }
    db.run("SAVEPOINT job", [])?;
    let outcome = catch_unwind(AssertUnwindSafe(|| job(db))).unwrap_or_else(|_| Err(Error::Crashed.into()));
    let undone = if outcome.is_ok() { Ok(0) } else { db.run("ROLLBACK TO job", []) };
    match undone.and_then(|_| db.run("RELEASE job", [])) {
        Ok(_) => outcome,
        Err(error) => {
            // The savepoint is lost, so nothing in this transaction can be trusted to be whole.
            let _ = db.run("ROLLBACK", []);
            outcome.and(Err(error.into()))
        }
    }
}

fn serve(db: &Db, queue: &Receiver<Order>) -> Option<oneshot::Sender<()>> {
    let mut closer = None;
    while closer.is_none() {
        let first = queue.recv().ok()?;
        let clean = db.writes();
        let mut held = Vec::new();
        for order in std::iter::once(first).chain(queue.try_iter()).take(BATCH) {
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
            if db.connection.is_autocommit() {
                break;
            }
        }
        let commit = commit(db);
        if db.scrub.take()
            && let Err(error) = db.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        {
            tracing::warn!("erased data stays in the write-ahead log for now: {error}");
        }
        for release in held {
            release(commit.clone());
        }
    }
    closer
}

fn commit(db: &Db) -> Result<()> {
    if db.connection.is_autocommit() {
        return Err(Error::RolledBack);
    }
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

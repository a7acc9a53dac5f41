//! Keeping the write-ahead log short, and empty of erased text, without holding up the thread that writes.
//!
//! A second thread copies the bulk of the log into the database. The writer copies only the last few pages, which
//! it alone can do without falling behind new commits.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use rusqlite::hooks::Wal;

use super::db::Count;
use super::{Db, Error, Result, file};

/// Pages that the writer may copy itself.
const FEW: usize = 500;
/// Pages at which the log should start again.
const LONG: usize = 2_000;
/// Pages by which a short log grows between two looks at it.
const GLANCE: usize = 100;

struct Progress {
    /// A reader or another checkpoint was in the way.
    blocked: bool,
    pages: usize,
    uncopied: usize,
}

fn checkpoint(db: &Db, mode: &str) -> Result<Progress> {
    let sql = format!("PRAGMA wal_checkpoint({mode})");
    let (blocked, pages, copied): (bool, i64, i64) =
        db.connection.query_row(&sql, [], |row| row.try_into())?;
    // Both are -1 where there is no log.
    let [pages, uncopied] = [pages, pages - copied].map(|count| usize::try_from(count).unwrap_or(0));
    Ok(Progress { blocked, pages, uncopied })
}

/// Empties the log unless a reader is using it, and says whether it did.
pub(super) fn empty(db: &Db) -> Result<bool> {
    let Count(patience) = db.value("PRAGMA busy_timeout", [])?;
    db.connection.busy_timeout(Duration::ZERO)?;
    let emptied = checkpoint(db, "TRUNCATE");
    db.connection.busy_timeout(Duration::from_millis(patience as u64))?;
    Ok(!emptied?.blocked)
}

/// Lets a long log start again before a new snapshot pins it. Otherwise one snapshot after another would make it
/// grow without end.
pub(super) fn catch_up(db: &Db) -> Result<()> {
    // The second round copies what was committed during the first.
    for _ in 0..2 {
        if checkpoint(db, "NOOP")?.pages >= LONG {
            checkpoint(db, "PASSIVE")?;
        }
    }
    Ok(())
}

/// With no second thread, the writer copies everything.
pub(super) struct Checkpointer {
    copier: Option<(SyncSender<()>, JoinHandle<()>)>,
    /// The log's length after the writer's last commit.
    pages: Arc<AtomicUsize>,
    /// Its length when it was last looked at.
    seen: Cell<usize>,
}

impl Checkpointer {
    /// `shared` is where a second connection can be made, if one can.
    pub fn start(writer: &mut Db, shared: Option<&Path>) -> Result<Self> {
        let pages = Arc::new(AtomicUsize::new(0));
        let noted = Arc::clone(&pages);
        writer.connection.wal_hook(Some(move |_: &mut Wal, length| {
            noted.store(usize::try_from(length).unwrap_or(0), Relaxed);
            Ok(())
        }))?;
        Ok(Self { copier: shared.map(Self::copier).transpose()?, pages, seen: Cell::new(0) })
    }

    fn copier(path: &Path) -> Result<(SyncSender<()>, JoinHandle<()>)> {
        let (db, (wake, woken)) = (file::connect(path)?, sync_channel(0));
        let work = move || {
            for () in woken {
                if let Err(error) = checkpoint(&db, "PASSIVE") {
                    tracing::debug!("the write-ahead log was not copied: {error}");
                }
            }
        };
        let thread = Builder::new().name("checkpoints".into()).spawn(work).map_err(Error::thread)?;
        Ok((wake, thread))
    }

    /// To be called between transactions. A scrub that can't be done yet stays due.
    pub fn tend(&self, db: &Db) -> Result<()> {
        let length = self.pages.load(Relaxed);
        if length < LONG && length.abs_diff(self.seen.get()) < GLANCE && !db.scrub.get() {
            return Ok(());
        }
        self.seen.set(length);
        let Progress { pages, uncopied, .. } = checkpoint(db, "NOOP")?;
        match &self.copier {
            // On a slow disk the other thread never comes within a few pages, so the margin widens with the log.
            Some((wake, _)) if uncopied > FEW.max(pages / 16) => _ = wake.try_send(()),
            _ if db.scrub.get() => db.scrub.set(!empty(db)?),
            _ if pages >= LONG => _ = checkpoint(db, "PASSIVE")?,
            _ => {}
        }
        Ok(())
    }
}

impl Drop for Checkpointer {
    fn drop(&mut self) {
        if let Some((wake, thread)) = self.copier.take() {
            drop(wake);
            let _ = thread.join();
        }
    }
}

//! Erasing a member: their id, their characters and their own words go. Others' records and every amount stay.
//!
//! It takes as many steps as their data needs. Each step can be taken twice, so one that is cut short starts again.

mod departure;
mod opponents;

pub use departure::ErasureNotice;

use super::db::Json;
use super::sweep::{self, Sweep};
use super::{Db, Error, Result, Store, fights, quota};
use crate::ids::{CharacterId, MemberId};
use crate::time::Time;

/// `?1` is the member. They play `theirs`, and play or once played `ever_theirs`. What they wrote about any other
/// character, they wrote as a GM.
const WITH: &str =
    "WITH theirs AS (SELECT value FROM json_each(?2)), ever_theirs AS (SELECT value FROM json_each(?3))";

/// In order, since the earlier ones find their rows by what the later ones remove.
const ERASURE: &[Sweep] = &[
    Sweep {
        find: "SELECT entries.id, character FROM changes JOIN entries ON change = changes.id
               WHERE author = ?1 AND reason <> '' AND (+character IN ever_theirs OR other IN ever_theirs)",
        apply: "UPDATE entries SET reason = '' WHERE id = ? AND character = ?",
    },
    // A GM's correction, or its undoing, can quote the name or text that it replaced.
    Sweep {
        find: "SELECT id, campaign FROM edits CROSS JOIN changes ON id = change
               WHERE character IN ever_theirs AND summary <> '' AND (+character IN theirs OR author = ?1)",
        apply: "UPDATE changes SET summary = '' WHERE id = ? AND campaign = ?",
    },
    Sweep {
        find: "SELECT changes.id, campaign FROM entries CROSS JOIN changes ON changes.id = change
               WHERE character IN ever_theirs AND (track = 'damage' OR instr(track, ':')) AND summary <> '' AND (+character IN theirs OR author = ?1)",
        apply: "UPDATE changes SET summary = '' WHERE id = ? AND campaign = ?",
    },
    Sweep {
        find: "SELECT edits.rowid, character FROM edits CROSS JOIN changes ON id = change WHERE character IN ever_theirs
               AND (+character IN theirs OR author = ?1 AND (part = 'name' OR part LIKE 'profile.%' OR part LIKE 'track.%'))",
        apply: "DELETE FROM edits WHERE rowid = ? AND character = ?",
    },
    // The log keeps that a character changed hands, but not whose they were.
    Sweep {
        find: "SELECT rowid, ?1 FROM edits INDEXED BY edits_of_owners
               WHERE part = 'owner' AND CAST(?1 AS TEXT) IN (before, after)",
        apply: "UPDATE edits SET before = iif(before = CAST(?2 AS TEXT), 'null', before),
                after = iif(after = CAST(?2 AS TEXT), 'null', after) WHERE rowid = ?1 AND part = 'owner'",
    },
    Sweep {
        find: "SELECT id, author FROM changes WHERE author = ?1",
        apply: "UPDATE changes SET author = NULL WHERE id = ? AND author = ?",
    },
    Sweep {
        find: "SELECT id, approver FROM changes WHERE approver = ?1",
        apply: "UPDATE changes SET approver = NULL WHERE id = ? AND approver = ?",
    },
    Sweep {
        find: "SELECT character, character FROM portraits WHERE character IN theirs",
        apply: "DELETE FROM portraits WHERE character IN (?, ?)",
    },
    Sweep {
        find: "SELECT id, owner FROM drafts WHERE owner = ?1 OR plan ->> '$.advance.character' IN theirs",
        apply: "DELETE FROM drafts WHERE id = ? AND owner = ?",
    },
    Sweep {
        find: "SELECT id, author FROM outbox WHERE ?1 IN (author, member) OR instr(body, '<@' || ?1 || '>')",
        apply: "DELETE FROM outbox WHERE id = ? AND author = ?",
    },
    Sweep {
        find: "SELECT id, author FROM journal WHERE author = ?1",
        apply: "DELETE FROM journal WHERE id = ? AND author = ?",
    },
    Sweep {
        find: "SELECT id, member FROM rolls WHERE member = ?1",
        apply: "DELETE FROM rolls WHERE id = ? AND member = ?",
    },
    Sweep {
        find: "SELECT id, character FROM rolls WHERE campaign IN (SELECT campaign FROM characters WHERE id IN theirs)
               AND character IN theirs AND name IS NOT NULL",
        apply: "UPDATE rolls SET name = NULL WHERE id = ? AND character = ?",
    },
    Sweep {
        find: "SELECT id, owner FROM characters WHERE owner = ?1 AND id IN theirs",
        apply: "UPDATE characters SET owner = NULL, name = 'Erased character', key = '', words = '', status = 'erased',
                summary = '', sheet = '{}', gear = '[]', profile = '{}', stance = '{}', counters = '[]' WHERE id = ? AND owner = ?",
    },
    Sweep {
        find: "SELECT id, member FROM inbox_items WHERE member = ?1",
        apply: "DELETE FROM inbox_items WHERE id = ? AND member = ?",
    },
    Sweep {
        find: "SELECT id, author FROM panels WHERE author = ?1 AND kind IN ('fight', 'call', 'loot')",
        apply: "UPDATE panels SET author = NULL WHERE id = ? AND author = ?",
    },
    // A fight's earlier steps hold the names and ids of all who were in it.
    Sweep {
        find: "SELECT id, campaign FROM panels
               WHERE campaign IN (SELECT campaign FROM members WHERE member = ?1) AND kind IN ('step', 'ruling')",
        apply: "DELETE FROM panels WHERE id = ? AND campaign = ?",
    },
    Sweep {
        find: "SELECT id, author FROM panels WHERE author = ?1",
        apply: "DELETE FROM panels WHERE id = ? AND author = ?",
    },
    Sweep {
        find: "SELECT id, claimant FROM takeovers WHERE claimant = ?1",
        apply: "UPDATE takeovers SET claimant = NULL, outcome = replace(outcome, 'pending', 'lapsed')
                WHERE id = ? AND claimant = ?",
    },
    Sweep {
        find: "SELECT id, founder FROM campaigns WHERE founder = ?1",
        apply: "UPDATE campaigns SET founder = NULL WHERE id = ? AND founder = ?",
    },
    // They are a GM only of what they have begun since, and that must keep one.
    Sweep {
        find: "SELECT campaign, member FROM members WHERE member = ?1 AND NOT gm",
        apply: "DELETE FROM members WHERE campaign = ? AND member = ? AND NOT gm",
    },
];

/// Commits a member to their erasure, which [`erase`] then carries out. They are no longer a GM of anything.
pub fn begin(db: &Db, member: MemberId, at: Time) -> Result<()> {
    db.run("INSERT OR IGNORE INTO erasures (member, at) VALUES (?, ?)", (member, at))?;
    db.run("UPDATE members SET gm = 0 WHERE member = ? AND gm", [member]).map(drop)
}

/// Finishes an erasure that has begun, and blocks until then. `notices` gains what each campaign's GMs should hear.
pub fn erase(store: &Store, member: MemberId, notices: &mut Vec<ErasureNotice>) -> Result<()> {
    let begun = move |db: &Db| {
        db.one("SELECT logged, at FROM erasures WHERE member = ?", [member], |row| row.try_into())
    };
    let Some((logged, at)) = store.run_blocking(begun)? else { return Ok(()) };
    for holding in store.read(move |db| departure::holdings(db, member, logged))? {
        notices.extend(holding.give_up(store, at)?);
    }
    let (theirs, ever_theirs, mentions, fights) = store.read(move |db| {
        let theirs: Vec<CharacterId> = db.column("SELECT id FROM characters WHERE owner = ?", [member])?;
        let sql = "SELECT id FROM characters WHERE owner = ?1 UNION SELECT character FROM edits INDEXED BY edits_of_owners
                   WHERE part = 'owner' AND CAST(?1 AS TEXT) IN (before, after)";
        let ever_theirs: Vec<CharacterId> = db.column(sql, [member])?;
        Ok::<_, Error>((theirs, ever_theirs, opponents::mentions(db, member)?, fights::of_member(db, member)?))
    })?;
    let refund = move |db: &Db| quota::refund(db, member);
    sweep::each(store, mentions, opponents::unname, refund)?;
    sweep::each(store, fights, move |db, fight| fights::withdraw(db, fight, member), refund)?;
    sweep::run(store, (WITH, ERASURE), &(member, Json(theirs), Json(ever_theirs)), refund)?;
    store.run_blocking(move |db| {
        db.scrub_after_commit();
        quota::disown(db, member)?;
        let mut tables = ["macros", "styles", "quiet_members", "erasures"].into_iter();
        tables.try_for_each(|table| {
            db.run(&format!("DELETE FROM {table} WHERE member = ?"), [member]).map(drop)
        })
    })
}

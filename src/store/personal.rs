//! Erasing a member: their id and their own words go, and every amount stays.

use super::{Db, Result, panels};
use crate::ids::MemberId;

/// In order. `?1` is the member.
const ERASURE: &[&str] = &[
    // What they wrote about a character that has since changed hands.
    "DELETE FROM edits WHERE (part = 'name' OR part LIKE 'profile.%')
         AND change IN (SELECT id FROM changes WHERE author = ?1)",
    "UPDATE changes SET approver = NULL WHERE approver = ?1",
    // Others' opposed tests name their characters.
    "UPDATE rolls SET text = 'A test against an erased character', summary = 'A test against an erased character'
     WHERE campaign IN (SELECT campaign FROM characters WHERE owner = ?1)
         AND recipe ->> '$.check.against[0]' IN (SELECT id FROM characters WHERE owner = ?1)",
    "UPDATE entries SET reason = '' WHERE change IN (SELECT id FROM changes WHERE author = ?1)",
    "UPDATE changes SET author = NULL, summary = '' WHERE author = ?1",
    // A GM's correction, or its undoing, can quote the name or text that it replaced.
    "UPDATE changes SET summary = '' WHERE id IN (
         SELECT change FROM edits WHERE character IN (SELECT id FROM characters WHERE owner = ?1))",
    "DELETE FROM edits WHERE character IN (SELECT id FROM characters WHERE owner = ?1)",
    "DELETE FROM edits WHERE part = 'owner' AND CAST(?1 AS TEXT) IN (before, after) AND character IN (
         SELECT id FROM characters WHERE campaign IN (SELECT campaign FROM members WHERE member = ?1))",
    "DELETE FROM portraits WHERE character IN (SELECT id FROM characters WHERE owner = ?1)",
    "DELETE FROM drafts WHERE owner = ?1 OR plan ->> '$.advance.character' IN (SELECT id FROM characters WHERE owner = ?1)",
    "DELETE FROM outbox WHERE ?1 IN (author, member) OR instr(body, '<@' || ?1 || '>')",
    "UPDATE characters SET owner = NULL, name = 'Erased character', key = '', status = 'erased', summary = '',
         sheet = '{}', gear = '[]', profile = '{}' WHERE owner = ?1",
    "DELETE FROM petitions WHERE member = ?1",
    "UPDATE panels SET author = NULL WHERE author = ?1 AND kind = 'fight'",
    "DELETE FROM panels WHERE author = ?1",
    "DELETE FROM rolls WHERE member = ?1",
    "DELETE FROM macros WHERE member = ?1",
    "UPDATE takeovers SET claimant = NULL, outcome = replace(outcome, 'pending', 'lapsed') WHERE claimant = ?1",
    "DELETE FROM members WHERE member = ?1",
];

pub fn erase(db: &Db, member: MemberId) -> Result<()> {
    for mut fight in panels::fights_with(db, member)? {
        fight.state.remove(|combatant| combatant.member == Some(member));
        panels::save(db, &fight)?;
    }
    db.scrub_after_commit();
    ERASURE.iter().try_for_each(|sql| db.run(sql, [member]).map(drop))
}

//! The rows of a journal.

use super::members::ensure_possible;
use crate::refusal::{Refusal, refuse};
use crate::store::archive::JournalRecord;
use crate::store::journal::notes::{Note, NoteKind, SeenBy};
use crate::store::journal::{FightRecord, Matter};
use crate::transfer::guard;
use crate::{limits, text};

/// What the rows so far have come to.
#[derive(Default)]
pub struct Journal {
    after: u64,
    sessions: usize,
}

impl Journal {
    /// Checks the next row. `changes` is how many changes the file holds.
    pub fn add(&mut self, row: &mut JournalRecord, changes: usize) -> Result<(), Refusal> {
        if !(self.after..=changes as u64).contains(&row.after.0) {
            refuse!("Its \"after\" must be a change's number, and no lower than that of the row before.");
        }
        self.after = row.after.0;
        match (&row.matter, &row.picture) {
            (_, None) => {}
            (Matter::Note(Note { kind: NoteKind::Handout, .. }), Some(jpeg)) => {
                guard::picture("a handout's picture", &jpeg.0, limits::PICTURE_PIXELS)?;
            }
            (_, Some(_)) => refuse!("Only a handout has a picture."),
        }
        match &mut row.matter {
            Matter::Note(note) => check_note(note),
            Matter::Fight(fight) => check_fight(fight),
            Matter::Session(title) => {
                guard::fit_line(title, limits::NAME);
                self.sessions += 1;
                guard::count("sessions", self.sessions, limits::SESSIONS)
            }
        }
    }
}

fn check_note(Note { kind, seen_by, author, holder, title, text }: &mut Note) -> Result<(), Refusal> {
    match (kind, seen_by, *author, holder) {
        (_, SeenBy::Me, ..) => {
            refuse!("A note that a member kept to themselves is never exported, so it can't be imported.")
        }
        (NoteKind::Note, _, Some(author), None) => ensure_possible(author)?,
        (NoteKind::Handout, _, None, _) => {}
        _ => refuse!("A note has an author and no holder, and a handout has no author."),
    }
    guard::fit_line(title, limits::NAME);
    guard::text("a note's text", text, limits::LONG_TEXT)?;
    *text = text::paragraphs(text);
    Ok(())
}

fn check_fight(FightRecord { foes, rounds, fallen, .. }: &mut FightRecord) -> Result<(), Refusal> {
    let heads =
        foes.iter().fold(fallen.len(), |heads, foes| heads.saturating_add(foes.count.unwrap_or(1).max(1)));
    guard::count("combatants in one fight", heads, limits::GROUP)?;
    for group in foes {
        guard::fit_line(&mut group.name, limits::NAME);
    }
    guard::figure("a fight's length", *rounds)
}

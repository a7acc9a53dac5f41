//! The ledger's promises: numbers without gaps, no overdraft, and undos that really undo.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;

use super::within;
use crate::ids::CharacterId;
use crate::limits;
use crate::limits::import as most;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Balances, TrackId};
use crate::store::archive::{ChangeRecord, CharacterRecord};
use crate::store::changes::ChangeKind;
use crate::transfer::guard;

#[derive(Default)]
pub struct Ledger {
    totals: HashMap<CharacterId, Balances>,
    /// The balances that the file gives for a character, with its name.
    claims: Vec<(CharacterId, String, Balances)>,
    /// For each change that still stands, the fingerprint of what would undo it.
    undoable: Vec<Option<NonZeroU64>>,
    /// Its key is random, so no file can be made to collide.
    hasher: RandomState,
}

impl Ledger {
    pub fn note_claim(&mut self, character: &CharacterRecord) {
        self.claims.extend(
            character.balances.clone().map(|claimed| (character.id, character.name.clone(), claimed)),
        );
    }

    pub fn add(&mut self, change: &mut ChangeRecord) -> Result<(), Refusal> {
        let number = self.undoable.len() as u64 + 1;
        if change.number.0 != number {
            refuse!(
                "In that file, change #{} stands where #{number} should. None can be left out.",
                change.number
            );
        }
        post(change, &mut self.totals).map_err(within(format_args!("Change #{number}")))?;
        // A change that undoes an undo is not of the kind `Undo`: it has the kind of the change that it brings back.
        let is_undo = change.kind == ChangeKind::Undo;
        if is_undo || change.reverses.is_some() {
            let place = change.reverses.and_then(|number| usize::try_from(number.0).ok()?.checked_sub(1));
            let expected = place.and_then(|place| self.undoable.get_mut(place)?.take());
            if expected != Some(self.fingerprint(change, is_undo, 1)) {
                refuse!(
                    "In that file, change #{number} is not the exact undoing of an earlier one that stood."
                );
            }
        }
        self.undoable.push(Some(self.fingerprint(change, !is_undo, -1)));
        Ok(())
    }

    /// A hash of a change's amounts, each multiplied by `sign`, and of whether it is an undo.
    fn fingerprint(&self, change: &ChangeRecord, is_undo: bool, sign: i64) -> NonZeroU64 {
        // Two tracks are left out, because an undo need not mirror them. Format 1 undid a wounded NPC's import without
        // touching its damage, and a gun may have been reloaded since the shots were fired.
        let entries =
            change.entries.iter().filter(|entry| !matches!(entry.track, TrackId::Damage | TrackId::Fired(_)));
        let mut amounts: Vec<_> =
            entries.map(|entry| (entry.character, entry.track, sign * entry.amount)).collect();
        amounts.sort_unstable();
        NonZeroU64::MIN | self.hasher.hash_one((is_undo, amounts))
    }

    /// Refuses a file in which a character's balances differ from the sums of their entries.
    pub fn close(self) -> Result<(), Refusal> {
        for (id, name, claimed) in self.claims {
            let sums = self.totals.get(&id).unwrap_or(Balances::NONE);
            if TrackId::FIXED
                .into_iter()
                .chain(claimed.iter().map(|(track, _)| track))
                .any(|track| claimed.of(track) != sums.of(track))
            {
                let problem =
                    Refusal("In that file, their balances are not the sums of their entries.".into());
                return Err(within(name)(problem));
            }
        }
        Ok(())
    }
}

/// Checks a change's entries, and adds them to the running `totals`.
fn post(change: &mut ChangeRecord, totals: &mut HashMap<CharacterId, Balances>) -> Result<(), Refusal> {
    guard::count(
        "entries and edits in one change",
        change.entries.len() + change.edits.len(),
        most::EFFECTS,
    )?;
    guard::fit_line(&mut change.summary, most::SUMMARY);
    for entry in &mut change.entries {
        if !(-limits::AMOUNT..=limits::AMOUNT).contains(&entry.amount) {
            refuse!("One entry can be at most {} either way.", limits::AMOUNT);
        }
        let balances = totals.entry(entry.character).or_default();
        if balances.add(entry.track, entry.amount) < 0 {
            refuse!("It takes a balance of {} below zero.", entry.track);
        }
        // Any number of counters may have been removed over time. Those are empty, and don't count towards the limit.
        if matches!(entry.track, TrackId::Counter(..)) {
            balances.forget_if_empty(entry.track);
        }
        guard::count("tracks for one character", balances.iter().count(), most::TRACKS)?;
        guard::fit_line(&mut entry.reason, limits::REASON);
    }
    Ok(())
}

//! Writing a change: its ledger entries, each checked for an overdraft, and its edits to sheets.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Failure, Result};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Health, Posting, Sheet, SheetChange, Terms, TrackId};
use crate::secret::Secret;
use crate::store::access::{Gm, Owned, Viewer};
use crate::store::changes::{ChangeHeader, ChangeKind, NewEntry, Recording, Told};
use crate::store::characters::{Character, CharacterSummary};
use crate::store::{Db, ledger};
use crate::views::changes::Receipt;
use crate::{limits, text};

/// One change, which a GM can undo whole.
pub struct ChangeWriter<'a> {
    db: &'a Db,
    told: Told,
    pub recording: Recording<'a>,
}

/// The header of a change that the caller makes now.
pub fn header(ctx: &Context, kind: ChangeKind, told: Told, summary: &str) -> ChangeHeader {
    let summary = text::shorten(summary, limits::REASON * 2).into();
    ChangeHeader { kind, author: Some(ctx.me), approver: None, at: ctx.now, told, reverses: None, summary }
}

/// A character with its sheet as it now stands.
pub fn with_sheet(character: &Character, sheet: &dyn Sheet) -> Result<Character, Refusal> {
    let mut after = Character { sheet: sheet.save()?, ..character.clone() };
    after.summary = sheet.summary();
    if let Some(track) = sheet.damage_track() {
        after.tracks.set(track.id, track.lost);
    }
    Ok(after)
}

pub fn stays_dead(character: &CharacterSummary) -> Refusal {
    refusal!("{} is dead by their sheet, and only a GM can bring them back. Nothing changed.", character.name)
}

/// Refuses a player's change that would bring their character back, by healing or by any other way.
fn ensure_the_dead_stay(ctx: &Context, viewer: &Viewer, before: &Character, after: &Character) -> Result<()> {
    if viewer.is_gm() || (&before.sheet, &before.tracks) == (&after.sheet, &after.tracks) {
        return Ok(());
    }
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let is_dead =
        |character| rulebook.actor(&viewer.campaign, character).map(|actor| actor.health() == Health::Dead);
    if is_dead(before)? && !is_dead(after)? {
        return Err(stays_dead(before).into());
    }
    Ok(())
}

/// Records a change to one character that spends nothing.
pub fn record_edit<'a>(
    ctx: &Context<'a>,
    viewer: &Viewer,
    told: Told,
    summary: &str,
    before: &Character,
    after: &Character,
) -> Result<ChangeWriter<'a>> {
    if before == after {
        refuse!("{} is like that already, so nothing changed.", before.name);
    }
    ensure_the_dead_stay(ctx, viewer, before, after)?;
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Edit, told, summary)?;
    writer.recording.edit(before, after)?;
    Ok(writer)
}

impl<'a> ChangeWriter<'a> {
    /// Begins a change that the caller makes now.
    pub fn begin(
        ctx: &Context<'a>,
        viewer: &Viewer,
        kind: ChangeKind,
        told: Told,
        summary: &str,
    ) -> Result<Self> {
        Self::under(ctx, viewer, &header(ctx, kind, told, summary))
    }

    pub fn under(ctx: &Context<'a>, viewer: &Viewer, header: &ChangeHeader) -> Result<Self> {
        let recording = Recording::begin(ctx.db, viewer.campaign.id, header)?;
        if let Some(gm) = viewer.gm() {
            ctx.note_change(gm.campaign.id, recording.number(gm));
        }
        Ok(Self { db: ctx.db, told: header.told, recording })
    }

    pub fn receipt<'g>(&self, gm: Gm<'g>) -> Receipt<'g> {
        Receipt { gm, number: self.recording.number(gm), told: self.told }
    }

    /// Moves a track that the character's owner can see, and returns its new balance.
    pub fn post(&self, terms: &Terms, character: Owned, posting: &Posting) -> Result<i64> {
        self.post_entry(
            terms,
            character,
            &NewEntry::new(&character, posting.track, posting.amount, &posting.reason),
        )
    }

    /// Moves any track, and returns its new balance.
    pub fn post_as_gm(
        &self,
        terms: &Terms,
        gm: Gm,
        character: &CharacterSummary,
        entry: Secret<NewEntry>,
    ) -> Result<Secret<i64>> {
        entry
            .try_map(|entry| {
                ledger::balance(self.db, gm, character, entry.track)?
                    .try_map(|held| self.checked(terms, character, held, &entry))
            })
            .map(Secret::flatten)
    }

    /// Moves money from one character to another.
    pub fn transfer(
        &self,
        terms: &Terms,
        from: Owned,
        to: &CharacterSummary,
        money: i64,
        reason: &str,
    ) -> Result<()> {
        // A player's ledger must not name an NPC.
        let entry = |own: &CharacterSummary, other: &CharacterSummary, amount| NewEntry {
            other: (!other.is_npc()).then_some(other.id),
            ..NewEntry::new(own, TrackId::Money, amount, reason)
        };
        self.post_entry(terms, from, &entry(&from, to, -money))?;
        Ok(self.recording.post(&entry(to, &from, money))?)
    }

    pub fn post_all(&self, terms: &Terms, character: Owned, postings: &[Posting]) -> Result<()> {
        let mut postings = postings.iter().filter(|posting| posting.amount != 0);
        postings.try_for_each(|posting| self.post(terms, character, posting).map(drop))
    }

    /// Records what the rules made of an advance or a purchase: price, gear and sheet together.
    pub fn apply(
        &self,
        terms: &Terms,
        owned: Owned,
        before: &Character,
        mut after: Character,
        change: SheetChange,
    ) -> Result<()> {
        self.post_all(terms, owned, &change.postings)?;
        change.gear.into_iter().try_for_each(|item| after.gear.add_reweighing(item))?;
        Ok(self.recording.edit(before, &after)?)
    }

    fn post_entry(&self, terms: &Terms, character: Owned, entry: &NewEntry) -> Result<i64> {
        let held = ledger::owner_balance(self.db, character, entry.track)?;
        let held = held.ok_or_else(|| Failure::Fault("only a GM can move a secret track".into()))?;
        self.checked(terms, &character, held, entry)
    }

    fn checked(
        &self,
        terms: &Terms,
        character: &CharacterSummary,
        held: i64,
        entry: &NewEntry,
    ) -> Result<i64> {
        if entry.amount.unsigned_abs() > limits::AMOUNT.unsigned_abs() {
            refuse!("One entry can be at most {}.", terms.amount(entry.track, limits::AMOUNT));
        }
        ensure_covered(terms, character, entry.track, held, -entry.amount)?;
        self.recording.post(entry)?;
        Ok(held + entry.amount)
    }
}

/// Refuses a cost that is more than is held.
pub fn ensure_covered(
    terms: &Terms,
    character: &CharacterSummary,
    track: TrackId,
    held: i64,
    cost: i64,
) -> Result<(), Refusal> {
    if cost > held {
        let (held, cost) = (terms.amount(track, held), terms.amount(track, cost));
        refuse!(
            "{} has {held}, and that takes {cost}. No balance goes below zero, so nothing changed.",
            character.name
        );
    }
    Ok(())
}

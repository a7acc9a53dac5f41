//! The reversal of what a change did to one character.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Failure, Result, stale};
use crate::commands::frame::rules_cache::Rulebook;
use crate::commands::ops::awards::ensure_xp_unused;
use crate::commands::ops::changes::ChangeWriter;
use crate::commands::ops::{roster, wounds};
use crate::refusal::refuse;
use crate::rules::{SheetContext, TrackId};
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::changes::{Change, ChangeKind, Effect, NewEntry};
use crate::store::characters::{Character, Status};
use crate::store::{changes, characters, drafts, ledger};
use crate::text::Markdown;
use crate::views::Private;
use crate::views::undo::Obstacle;
use crate::{limits, views};

pub struct Reversal<'a> {
    pub ctx: &'a Context<'a>,
    pub gm: Gm<'a>,
    pub rulebook: &'a Rulebook,
    pub writer: &'a ChangeWriter<'a>,
    pub change: &'a Change,
    /// The change's own kind or, if it is an undo, the kind of what it undid.
    pub kind: ChangeKind,
    pub effect: &'a Effect,
}

impl Reversal<'_> {
    fn is_redo(&self) -> bool {
        self.change.header.kind == ChangeKind::Undo
    }

    pub fn edits(&self) -> Result<()> {
        let (db, Effect { character, edits, .. }) = (self.ctx.db, self.effect);
        if edits.is_empty() {
            return Ok(());
        }
        let later = self.later()?;
        let advanced = later.iter().find(|later| later.header.kind == ChangeKind::Advance);
        if self.kind == ChangeKind::Advance && advanced.is_some() {
            return Err(Failure::refused(self.blocked(&Obstacle::LaterAdvance, advanced)));
        }
        let current = characters::get_even_erased(db, self.gm, character.id)?.ok_or_else(stale)?;
        // A value can have been changed again and come back to what it was.
        let overlaps = |other: &Effect| {
            other.edits.iter().any(|later| edits.iter().any(|own| changes::breaks(later, own)))
        };
        let culprit = later.iter().find(|later| self.own(later).any(overlaps));
        let Some(restored) = changes::reverse(&current, edits)?.filter(|_| culprit.is_none()) else {
            return Err(Failure::refused(self.blocked(&Obstacle::ChangedAgain, culprit)));
        };
        if current.is_npc() && !restored.is_npc() {
            refuse!(
                "That would hand the NPC {} to a player. Use /gm give, which shows you their sheet first.",
                current.name
            );
        }
        if current.status == Status::Campaign {
            return Ok(self.writer.recording.edit(&current, &restored)?);
        }
        wounds::follow(self.ctx, &self.gm, &current, &restored)?;
        let restored = self.checked(restored)?;
        roster::ensure_place(db, &self.gm, &current, &restored)?;
        if restored.owner != current.owner || restored.status == Status::Erased {
            drafts::remove_advances(db, self.gm.campaign.id, character.id)?;
        }
        Ok(self.writer.recording.edit(&current, &restored)?)
    }

    /// Parts from different times, which an imported history could have forged, must still make a character that
    /// can be played and exported. It comes back with its summary worked out again.
    fn checked(&self, mut restored: Character) -> Result<Character> {
        if restored.gear.items().len() > limits::ITEMS {
            refuse!(
                "That would give {} over {} kinds of thing, which is the limit.",
                restored.name,
                limits::ITEMS
            );
        }
        if restored.sheet.json().len() > limits::import::SHEET {
            refuse!(
                "That would make {}'s sheet larger than the limit of {} KiB.",
                restored.name,
                limits::import::SHEET >> 10
            );
        }
        let context = SheetContext::new(&self.gm.campaign.options, &restored.gear);
        let summary = self.rulebook.game.load(&restored.sheet, context)?.summary();
        restored.summary = summary;
        Ok(restored)
    }

    /// Returns a line with each track's new balance.
    pub fn entries(&self) -> Result<Vec<Secret<Markdown>>> {
        let character = &self.effect.character;
        let is_shown = character.status != Status::Erased
            && !matches!(self.kind, ChangeKind::Creation | ChangeKind::Miss);
        let mut lines = Vec::new();
        for entry in self.effect.entries.iter().rev() {
            let line = entry.as_ref().try_map(|entry| self.entry(entry))?.flatten();
            lines.extend(is_shown.then_some(line));
        }
        if self.kind == ChangeKind::Advance && self.is_redo() && character.status != Status::Erased {
            ensure_xp_unused(self.ctx, self.gm, character)?;
        }
        Ok(lines)
    }

    fn entry(&self, entry: &NewEntry) -> Result<Secret<Markdown>> {
        let (character, terms, &NewEntry { track, amount, .. }) =
            (&self.effect.character, self.rulebook.terms(), entry);
        let held = ledger::balance(self.ctx.db, self.gm, character, track)?;
        // A magazine that has been reloaded since can't be fuller than full.
        let fired = matches!(track, TrackId::Fired(_))
            .then(|| ledger::owner_balance(self.ctx.db, self.gm.owned(character), track));
        let amount = fired.transpose()?.flatten().map_or(amount, |fired| amount.min(fired));
        if held.is(|&held| held < amount) {
            let drew = |other: &Effect| {
                other.entries.iter().any(|spent| spent.is(|spent| spent.track == track && spent.amount < 0))
            };
            let later = self.later()?;
            let first = later.iter().find(|later| self.own(later).any(drew));
            return Err(Failure::refused(
                held.map(|held| self.blocked(&Obstacle::Spent { track, held, given: amount }, first)).into(),
            ));
        }
        // The reason is its author's text, and must go when they erase their data, so it isn't copied.
        let reason = if self.is_redo() { "Put back by the GM" } else { "Undone by the GM" }.into();
        let reversal = Secret::new(NewEntry { amount: -amount, reason, ..entry.clone() });
        let balance = self.writer.post_as_gm(terms, self.gm, character, reversal)?;
        let is_present = character.status != Status::Erased;
        if track == TrackId::Xp && self.kind == ChangeKind::Account && is_present {
            if (amount > 0) != self.is_redo() {
                self.writer.recording.count_award(character.id, if self.is_redo() { 1 } else { -1 })?;
            }
            if amount > 0 {
                ensure_xp_unused(self.ctx, self.gm, character)?;
            }
        }
        let full = (track == TrackId::Damage)
            .then(|| characters::get(self.ctx.db, &self.gm, character.id))
            .transpose()?
            .flatten();
        let state =
            full.map(|full| self.rulebook.sheet(&self.gm.campaign, &full).map(|sheet| sheet.damage_track()));
        Ok(match state.transpose()?.flatten() {
            Some(state) => Secret::new(views::undo::new_state(character, &state)),
            None => balance.map(|balance| views::undo::new_balance(terms, character, track, balance)),
        })
    }

    fn later(&self) -> Result<Vec<Change>> {
        Ok(changes::standing_after(self.ctx.db, self.gm, self.change.number, self.effect.character.id)?)
    }

    /// What another change did to this character.
    fn own<'c>(&self, other: &'c Change) -> impl Iterator<Item = &'c Effect> {
        let id = self.effect.character.id;
        other.effects.iter().filter(move |effect| effect.character.id == id)
    }

    fn blocked(&self, obstacle: &Obstacle, first: Option<&Change>) -> Private {
        views::undo::blocked(
            self.gm,
            self.rulebook.terms(),
            self.change.number,
            &self.effect.character,
            obstacle,
            first,
        )
    }
}

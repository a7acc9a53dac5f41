//! Deciding on a wound that has left a character at death's door.

use super::fights::{Arena, Played};
use super::lookup;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::CharacterId;
use crate::refusal::refuse;
use crate::rules::fight::{Grave, HeldWound, Play, Settlement};
use crate::rules::{AWAITING_FATE, SeatId, TrackId};
use crate::store::access::{Gm, Viewer};
use crate::store::characters::CharacterSummary;
use crate::store::inbox_items::{self, InboxKind};
use crate::store::ledger;
use crate::views::action::Verdict;
use crate::views::{self, Private};

#[derive(Clone, Copy)]
pub enum Decision {
    ByGm(Verdict),
    OpenFate,
}

/// The wound that waits. If an undo has brought the condition back without it, it is taken to be fatal.
fn held(ctx: &Context, viewer: &Viewer, character: &CharacterSummary) -> Result<HeldWound> {
    if !lookup::load(ctx.db, viewer, character.id)?.stance.has(AWAITING_FATE) {
        refuse!("That has been decided already, so nothing changed.");
    }
    Ok(match inbox_items::wound_of(ctx.db, viewer.campaign.id, character.id)?.map(|item| item.kind) {
        Some(InboxKind::Wound { held, .. }) => held,
        _ => HeldWound { victim: SeatId::default(), track: TrackId::Damage, more: 0, grave: Grave::Death },
    })
}

pub fn ask(ctx: &Context, gm: Gm, id: CharacterId) -> Result<Private> {
    let character = lookup::summary(ctx.db, &gm, id)?;
    let (held, secret) =
        (held(ctx, &gm, &character)?, ledger::balance(ctx.db, gm, &character, TrackId::SecretFate)?);
    Ok(secret.map(|points| views::fight::held_question(gm, &character, &held.grave, points)).into())
}

pub fn settle<'v>(
    ctx: &mut Context,
    viewer: &'v Viewer,
    character: &CharacterSummary,
    decision: Decision,
) -> Result<(Arena<'v>, Played)> {
    let held = held(ctx, viewer, character)?;
    let (mut arena, seats) = Arena::around(ctx, viewer, &[character])?;
    let (settlement, spender) = match decision {
        Decision::ByGm(Verdict::Stand) => (Settlement::Stands, None),
        Decision::ByGm(verdict) => (Settlement::Spared, (verdict == Verdict::Spend).then_some(character.id)),
        Decision::OpenFate => (Settlement::Cheated, None),
    };
    let play = Play::Settle { who: seats.first().copied().unwrap_or_default(), held, settlement };
    let played = arena.resolve_paid(ctx, play, spender)?;
    Ok((arena, played))
}

pub fn decide(ctx: &mut Context, gm: Gm, id: CharacterId, verdict: Verdict) -> Result<Private> {
    let character = lookup::summary(ctx.db, &gm, id)?;
    let (arena, played) = settle(ctx, &gm, &character, Decision::ByGm(verdict))?;
    arena.answer_privately(ctx, played)
}

//! Deciding on a wound that has left a character at death's door.

use super::fights::{Arena, Played};
use super::lookup;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::CharacterId;
use crate::refusal::refuse;
use crate::rules::fight::{Play, Settlement};
use crate::rules::{AWAITING_FATE, Stance, TrackId};
use crate::store::access::{Gm, Viewer};
use crate::store::characters::{Character, CharacterSummary};
use crate::store::inbox_items::{self, InboxKind};
use crate::store::ledger;
use crate::text;
use crate::views::action::{self, Verdict};
use crate::views::{self, Private};

#[derive(Clone, Copy)]
pub enum Decision {
    /// With the [`mark`] of the wounds that they were asked about.
    ByGm(Verdict, u32),
    OpenFate,
}

/// Tells one set of held wounds from another, so that a question's buttons decide only what it asked.
fn mark(stance: &Stance) -> u32 {
    text::hash(&action::encode(&stance.held_wounds().collect::<Vec<_>>()))
}

/// How someone stands who is at death's door.
fn waiting(ctx: &Context, viewer: &Viewer, character: &CharacterSummary) -> Result<Stance> {
    let stance = lookup::load(ctx.db, viewer, character.id)?.stance;
    if !stance.has(AWAITING_FATE) {
        refuse!("That has been decided already, so nothing changed.");
    }
    Ok(stance)
}

pub fn ask(ctx: &Context, gm: Gm, id: CharacterId) -> Result<Private> {
    let character = lookup::summary(ctx.db, &gm, id)?;
    let (stance, secret) =
        (waiting(ctx, &gm, &character)?, ledger::balance(ctx.db, gm, &character, TrackId::SecretFate)?);
    Ok(secret
        .map(|points| {
            views::fight::held_question(gm, &character, (stance.worst_held(), mark(&stance)), points)
        })
        .into())
}

/// Keeps the GMs' inbox in step with a change to a character. Says whether they have a new decision to make.
pub fn follow(ctx: &Context, viewer: &Viewer, before: &Character, after: &Character) -> Result<bool> {
    let [was, is] = [before, after].map(|one| one.stance.has(AWAITING_FATE).then(|| one.stance.worst_held()));
    if was != is {
        inbox_items::remove_wounds(ctx.db, viewer.campaign.id, after.id)?;
    }
    let is_new = was != is && is.is_some();
    if is_new {
        inbox_items::insert(
            ctx.db,
            viewer.campaign.id,
            ctx.me,
            ctx.now,
            &InboxKind::Wound { character: after.id },
        )?;
    }
    Ok(is_new)
}

pub fn settle<'v>(
    ctx: &mut Context,
    viewer: &'v Viewer,
    character: &CharacterSummary,
    decision: Decision,
) -> Result<(Arena<'v>, Played)> {
    let stance = waiting(ctx, viewer, character)?;
    if matches!(decision, Decision::ByGm(_, asked) if asked != mark(&stance)) {
        refuse!(
            "{}'s wounds have changed since you were asked, so nothing changed. /gm inbox asks again.",
            character.name
        );
    }
    let (mut arena, seats) = Arena::around(ctx, viewer, &[character])?;
    let (settlement, spender) = match decision {
        Decision::ByGm(Verdict::Stand, _) => (Settlement::Stands, None),
        Decision::ByGm(verdict, _) => {
            (Settlement::Spared, (verdict == Verdict::Spend).then_some(character.id))
        }
        Decision::OpenFate => (Settlement::Cheated, None),
    };
    let play = Play::Settle { who: seats.first().copied().unwrap_or_default(), settlement };
    let played = arena.resolve_paid(ctx, play, spender)?;
    Ok((arena, played))
}

pub fn decide(
    ctx: &mut Context,
    gm: Gm,
    id: CharacterId,
    (verdict, asked): (Verdict, u32),
) -> Result<Private> {
    let character = lookup::summary(ctx.db, &gm, id)?;
    let (arena, played) = settle(ctx, &gm, &character, Decision::ByGm(verdict, asked))?;
    arena.answer_privately(ctx, played)
}

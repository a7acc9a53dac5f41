//! Fate at the killing blow: a GM's ruling before anything shows, and the decision on a wound that was held.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::fights::Arena;
use crate::commands::ops::{lookup, wounds};
use crate::ids::{CharacterId, RequestId};
use crate::refusal::refusal;
use crate::rules::fight::Ruling;
use crate::store::access::{Gm, Viewer};
use crate::store::fights::{self, Pending};
use crate::store::panels;
use crate::views::Private;
use crate::views::action::Verdict;

/// The GM answers the `nth` question about an attack of theirs.
pub fn rule(ctx: &mut Context, gm: Gm, id: RequestId, nth: u32, verdict: Verdict) -> Result<Private> {
    let answered = || refusal!("That has been answered already, or the fight has moved on. Nothing changed.");
    let pending =
        panels::get::<Pending>(ctx.db, gm.campaign.id, id)?.filter(|pending| pending.revision == nth);
    let mut pending = pending.ok_or_else(answered)?;
    let mut arena = if let Some((fight, revision)) = pending.state.fight {
        let panel = fights::get(ctx.db, gm.campaign.id, fight)?.filter(|panel| panel.revision == revision);
        Arena::of(Some(&gm), panel.ok_or_else(answered)?)
    } else {
        let cast = pending
            .state
            .cast
            .iter()
            .map(|&id| lookup::summary(ctx.db, &gm, id))
            .collect::<Result<Vec<_>>>()?;
        Arena::apart(ctx, &gm, &cast.iter().collect::<Vec<_>>()).0
    };
    pending.revision += 1;
    let state = &mut pending.state;
    state.rulings.push(if verdict == Verdict::Stand { Ruling::Stand } else { Ruling::Soften });
    if verdict == Verdict::Spend {
        state.spenders.push(state.victim.ok_or_else(stale)?);
    }
    let played = arena.resume(ctx, pending)?;
    arena.answer_privately(ctx, played)
}

/// A player spends an open point to cheat a wound that was held.
pub fn cheat(ctx: &mut Context, viewer: &Viewer, id: CharacterId) -> Result<Answer> {
    let character = lookup::summary(ctx.db, viewer, id)?;
    lookup::playing(viewer, &character)?;
    let (arena, played) = wounds::settle(ctx, viewer, &character, wounds::Decision::OpenFate)?;
    arena.answer(ctx, played)
}

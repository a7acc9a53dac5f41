//! Taking an action back: its change to the sheets and, if nothing has happened since, the turn as well.

use super::{Arena, redraw_for};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Failure, Result, stale};
use crate::commands::ops::{undo, waiting};
use crate::ids::RequestId;
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::store::access::Gm;
use crate::store::changes::{self, Change, ChangeKind, Told};
use crate::store::fights::{self, Step};
use crate::store::journal;
use crate::store::panels::{self, Panel};
use crate::views::action::TurnPage;
use crate::views::{self, Private};

/// The action that a request began.
pub fn take_back(ctx: &mut Context, gm: Gm, step: RequestId) -> Result<Private> {
    if let Some(change) = changes::standing_for(ctx.db, gm, step)? {
        return undo_change(ctx, gm, &change);
    }
    if !rewind(ctx, gm, step)? {
        refuse!(
            "That has been undone already, or it changed no sheet and the fight has moved on. Back, on the board, goes a step at a time."
        );
    }
    Ok(views::fight::done())
}

/// The latest action of a fight.
pub fn step_back(ctx: &mut Context, gm: Gm, fight: RequestId, revision: u32) -> Result<Private> {
    let fight = fights::get(ctx.db, gm.campaign.id, fight)?.filter(|fight| fight.revision == revision);
    let fight = fight.ok_or_else(stale)?;
    let nothing = || {
        refusal!(
            "There is nothing to go back to: the order was changed by hand, or the fight has only begun."
        )
    };
    take_back(ctx, gm, fight.state.last.ok_or_else(nothing)?)
}

/// Undoes any change, and brings each fight that it touches up to date.
pub fn undo_change(ctx: &mut Context, gm: Gm, change: &Change) -> Result<Private> {
    let receipt = undo::reverse(ctx, gm, change)?;
    let step = changes::request_of(ctx.db, gm, changes::ChangeKind::Action, change.number)?;
    if step.map(|step| rewind(ctx, gm, step)).transpose()? == Some(true) {
        return Ok(receipt);
    }
    if change.header.kind == ChangeKind::Action && change.header.told == Told::Table {
        ctx.announce(&gm, views::fight::taken_back(&change.header.summary))?;
    }
    // One board is enough, since an action has one.
    let fighting = change.effects.iter().map(|effect| effect.character.id).take(limits::GROUP);
    let fighting = fighting
        .map(|id| Ok::<_, Failure>(fights::with(ctx.db, gm.campaign.id, id, ctx.place.channel)?.map(|_| id)));
    let is_seen = step.is_some() || change.header.told == Told::Table;
    if let Some(id) = fighting.filter(|_| is_seen).find_map(Result::transpose).transpose()? {
        redraw_for(ctx, &gm, id)?;
    }
    Ok(receipt)
}

/// Puts a fight back as it was before its latest step. Says whether `step` was that.
fn rewind(ctx: &mut Context, gm: Gm, step: RequestId) -> Result<bool> {
    let campaign = gm.campaign.id;
    let Some(stored) = panels::get::<Step>(ctx.db, campaign, step)? else { return Ok(false) };
    panels::remove(ctx.db, &stored)?;
    let Step { fight: Some(id), before, revision, ended_the_fight, .. } = stored.state else {
        return Ok(false);
    };
    let panel = match fights::at(ctx.db, Some(campaign), stored.channel)? {
        Some(now) if now.id == id && now.state.last == Some(step) => {
            Panel { revision: now.revision + 1, state: before, ..now }
        }

        None if ended_the_fight => {
            journal::remove(ctx.db, campaign, step)?;
            Panel { id, channel: stored.channel, revision: revision + 1, ..ctx.panel(Some(campaign), before) }
        }
        _ => return Ok(false),
    };
    let mut arena = Arena::of(Some(&gm), panel);
    arena.publish(ctx)?;
    // Whether the step changed any sheet can follow from a foe's figures, so the words are the same either way.
    ctx.post(&gm, stored.channel, views::fight::taken_back("the last step"))?;
    if arena.acting().is_some() {
        waiting::begin(ctx, &gm.campaign, id)?;
        let card = arena.view(ctx, |view| view.turn(TurnPage::Main, true))?;
        ctx.post(&gm, stored.channel, card)?;
    }
    Ok(true)
}

//! Working out what a member can do next, from where they are and how the campaign stands.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::drafts::advance::offers;
use crate::commands::ops::fights::Arena;
use crate::commands::ops::{lookup, waiting};
use crate::rules::{Offer, OwnerBalances};
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::CampaignState;
use crate::store::characters::{CharacterSummary, Status};
use crate::store::panels::RequestedCheck;
use crate::store::{characters, drafts, fights, inbox, ledger, panels, takeovers, waits};
use crate::views::Private;
use crate::views::next_steps::{self, NextStep};

pub fn page(ctx: &Context, viewer: Option<&Viewer>) -> Result<Private> {
    let Some(viewer) = viewer else { return Ok(next_steps::without_campaign(ctx.place.server.is_some())) };
    if viewer.campaign.state != CampaignState::Active {
        return Ok(next_steps::page(viewer, &[NextStep::Archived]));
    }
    let mut steps = awaited(ctx, viewer)?;
    if drafts::owned_by(ctx.db, viewer.campaign.id, ctx.me)?.iter().any(|draft| draft.character().is_none()) {
        steps.push(NextStep::FinishCharacter);
    }
    let own = characters::owned_by(ctx.db, viewer.campaign.id, ctx.me)?;
    match lookup::active(ctx.db, viewer)?.filter(|own| own.status == Status::Alive) {
        Some(character) => steps.extend(playing(ctx, viewer, character)?),
        None if own.iter().any(|own| own.status == Status::Alive) => steps.push(NextStep::PickCharacter),
        None if viewer.is_gm() || matches!(steps.last(), Some(NextStep::FinishCharacter)) => {}
        None => steps.push(NextStep::MakeCharacter { is_first: own.is_empty() }),
    }
    steps.extend(viewer.gm().map(|gm| running(ctx, gm)).transpose()?.into_iter().flatten());
    Ok(next_steps::page(viewer, &steps))
}

/// What this channel is waiting on the member for.
fn awaited(ctx: &Context, viewer: &Viewer) -> Result<Vec<NextStep>> {
    let (campaign, mut steps) = (&viewer.campaign, Vec::new());
    for wait in waits::in_channel(ctx.db, campaign.id, ctx.place.channel)? {
        if let Some(fight) = fights::get(ctx.db, campaign.id, wait.panel)? {
            let step = NextStep::Turn { fight: fight.id, revision: fight.revision };
            steps.extend(
                Arena::of(Some(viewer), fight)
                    .view(ctx, |view| (view.awaited() == Some(ctx.me)).then_some(step))?,
            );
        } else if let Some(request) = panels::get::<RequestedCheck>(ctx.db, campaign.id, wait.panel)?
            && !steps.iter().any(|step| matches!(step, NextStep::Roll(..)))
            && waiting::yet_to_roll(ctx, campaign, &request)?.contains(&ctx.me)
        {
            steps.push(NextStep::Roll(wait, request.message));
        }
    }
    Ok(steps)
}

fn playing(ctx: &Context, viewer: &Viewer, character: CharacterSummary) -> Result<Vec<NextStep>> {
    let (rulebook, whole) = (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, character.id)?);
    let balances = ledger::owner_balances(ctx.db, lookup::owned(viewer, &character)?)?;
    let sheet = rulebook.sheet(&viewer.campaign, &whole)?;
    let now = offers(viewer, &*sheet, &balances);
    // What is open to someone with no XP at all is no news.
    let always = offers(viewer, &*sheet, &OwnerBalances { xp: 0, ..balances });
    let is_open = |offer: &&Offer| offer.blocked.is_none();
    let can_advance = now.iter().filter(is_open).count() > always.iter().filter(is_open).count();
    Ok(can_advance.then_some(NextStep::Advance).into_iter().chain([NextStep::Play(character.name)]).collect())
}

fn running(ctx: &Context, gm: Gm) -> Result<Vec<NextStep>> {
    let is_claimed = takeovers::pending(ctx.db, gm.campaign.id, ctx.now)?.is_some();
    let has_mail = !inbox::page(ctx.db, gm, is_claimed, 0, 1)?.keys.is_empty();
    let step = if characters::party(ctx.db, gm.campaign.id)?.is_empty() {
        NextStep::GatherParty
    } else {
        NextStep::Run
    };
    Ok(has_mail.then_some(NextStep::Inbox).into_iter().chain([step]).collect())
}

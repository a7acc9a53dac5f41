//! Who a turn or a request is waiting for, and calling on them again.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::fights::Arena;
use crate::commands::ops::settings;
use crate::ids::{MemberId, RequestId};
use crate::store::access::Viewer;
use crate::store::campaigns::{self, Campaign, CampaignState};
use crate::store::panels::{Panel, RequestedCheck};
use crate::store::waits::{self, Wait};
use crate::store::{characters, fights, panels};
use crate::views::action::TurnPage;
use crate::views::request::RequestView;
use crate::views::{self, Public};

/// Notes that a panel has just notified someone.
pub fn begin(ctx: &Context, campaign: &Campaign, panel: RequestId) -> Result<()> {
    Ok(waits::begin(ctx.db, campaign.id, panel, ctx.now, campaign.options.number(&settings::REMINDER))?)
}

/// The players who have yet to roll for a request.
pub fn yet_to_roll(
    ctx: &Context,
    campaign: &Campaign,
    panel: &Panel<RequestedCheck>,
) -> Result<Vec<MemberId>> {
    let (party, rulebook) = (characters::party(ctx.db, campaign.id)?, ctx.rulebook(campaign)?);
    Ok(RequestView { campaign: campaign.id, panel, party: &party, terms: rulebook.terms() }.awaited())
}

/// A message that notifies whoever is awaited, if anyone still is.
pub fn call(ctx: &Context, viewer: &Viewer, wait: Wait, by: Option<MemberId>) -> Result<Option<Public>> {
    if let Some(fight) = fights::get(ctx.db, wait.campaign, wait.panel)? {
        let card = Arena::of(Some(viewer), fight)
            .view(ctx, |view| view.awaited().map(|_| view.turn(TurnPage::Main, true)))?;
        return Ok(card.map(|card| views::nudge::for_turn(card, wait, by)));
    }
    let Some(request) = panels::get::<RequestedCheck>(ctx.db, wait.campaign, wait.panel)? else {
        return Ok(None);
    };
    let awaited = yet_to_roll(ctx, &viewer.campaign, &request)?;
    Ok((!awaited.is_empty()).then(|| views::nudge::for_request(awaited, request.message, wait, by)))
}

/// Posts the reminder of the panel that is due, once. Nobody asked for it, so it is made for a mere onlooker.
pub fn remind(ctx: &mut Context, wait: Wait) -> Result<()> {
    let is_due = waits::mark_reminded(ctx.db, wait, ctx.now)?;
    let campaign =
        campaigns::get(ctx.db, wait.campaign)?.filter(|campaign| campaign.state == CampaignState::Active);
    let Some(campaign) = campaign.filter(|_| is_due) else { return Ok(()) };
    let viewer = Viewer::from_afar(ctx.db, campaign, ctx.me)?;
    call(ctx, &viewer, wait, None)?.map_or(Ok(()), |call| ctx.post(&viewer, wait.channel, call))
}

//! A pile of loot: showing it, and keeping it in step with an undo.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::sending::Placement;
use crate::commands::ops::changes::ChangeWriter;
use crate::ids::ChangeNumber;
use crate::refusal::{Refusal, refusal};
use crate::store::access::{Gm, Viewer};
use crate::store::changes::{self, ChangeKind};
use crate::store::characters;
use crate::store::outbox::OnFailure;
use crate::store::panels::{self, Loot, Panel, Share};
use crate::views::{self, Public};

/// Saves a pile, and returns it as the table is to see it.
pub fn save(ctx: &Context, viewer: &Viewer, panel: &Panel<Loot>) -> Result<Public> {
    panels::save(ctx.db, panel)?;
    let (campaign, rulebook) = (viewer.campaign.id, ctx.rulebook(&viewer.campaign)?);
    Ok(views::loot::pile(campaign, &*rulebook.game, panel, &characters::party(ctx.db, campaign)?))
}

/// Saves a pile that a GM has made or changed from elsewhere, and posts or rewrites its message.
pub fn post(ctx: &mut Context, gm: Gm, panel: &Panel<Loot>) -> Result<()> {
    let pile = save(ctx, &gm, panel)?;
    ctx.redraw(Placement { on_failure: OnFailure::Sender, ..panel.into() }, pile)
}

/// Puts back what change `number` took, as `writer` undoes it, or takes that again if `writer` restores it.
pub fn follow_undo(ctx: &mut Context, gm: Gm, writer: &ChangeWriter, number: ChangeNumber) -> Result<()> {
    let Some(request) = changes::request_of(ctx.db, gm, ChangeKind::Loot, number)? else { return Ok(()) };
    let Some(mut panel) = panels::loot_taken_by(ctx.db, gm.campaign.id, request)? else { return Ok(()) };
    let Loot { gear, money, taken } = &mut panel.state;
    let gone =
        || -> Refusal { refusal!("That went back on the pile and has been taken or withdrawn since.") };
    for taking in taken.iter_mut().filter(|taking| taking.request == request) {
        match (&taking.share, taking.is_back) {
            (Share::Item(_, item), false) => gear.add(item.clone())?,
            (Share::Item(_, item), true) => _ = gear.remove(&item.name, item.quantity).map_err(|_| gone())?,
            (Share::Money(share), false) => *money += share,
            (Share::Money(share), true) => {
                *money = Some(*money - share).filter(|left| *left >= 0).ok_or_else(gone)?;
            }
        }
        taking.is_back = !taking.is_back;
    }
    writer.recording.finishes(request)?;
    post(ctx, gm, &panel)
}

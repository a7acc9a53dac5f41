//! Gathering what a sheet shows.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::rules_cache::Rulebook;
use crate::store::access::{Gm, Viewer};
use crate::store::characters::Character;
use crate::store::{access, characters, ledger};
use crate::views::Private;
use crate::views::sheet::TableView;

pub fn table_view<'a>(
    ctx: &Context,
    viewer: &Viewer,
    rulebook: &'a Rulebook,
    character: &'a Character,
) -> Result<TableView<'a>> {
    let (db, campaign) = (ctx.db, &viewer.campaign);
    Ok(TableView {
        campaign: campaign.id,
        mode: campaign.fate,
        terms: rulebook.terms(),
        character,
        layout: rulebook.open(campaign, character)?.layout(),
        open_fate: ledger::open_fate(db, character)?,
        started: character.owner.map_or(Ok(0), |owner| access::started(db, campaign.id, owner))?,
        portrait: characters::portrait(db, character)?,
    })
}

/// A page of the sheet, with all that the viewer may see.
pub fn private(ctx: &Context, viewer: &Viewer, character: &Character, page: usize) -> Result<Private> {
    let balances = ledger::balances(ctx.db, viewer, character)?;
    Ok(table_view(ctx, viewer, &*ctx.rulebook(&viewer.campaign)?, character)?.private(balances, page))
}

/// An NPC's sheet as a player would see it on being given the character.
pub fn preview(ctx: &Context, gm: Gm, npc: &Character) -> Result<Private> {
    let sheet = private(ctx, &gm.as_owner(), npc, 0)?;
    let rest = if sheet.has_controls() { "-# `/sheet` shows its other pages." } else { "" };
    Ok(sheet.without_controls().noting(rest))
}

//! Gathering what a sheet shows.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::rules_cache::Rulebook;
use crate::store::access::Viewer;
use crate::store::characters::Character;
use crate::store::{access, characters, ledger};
use crate::views::Private;
use crate::views::sheet::{SheetView, TableView};

pub fn table_view<'a>(
    ctx: &Context,
    viewer: &'a Viewer,
    rulebook: &'a Rulebook,
    character: &'a Character,
) -> Result<TableView<'a>> {
    let (db, campaign) = (ctx.db, &viewer.campaign);
    Ok(TableView {
        campaign: campaign.id,
        mode: campaign.fate,
        terms: rulebook.terms(),
        character,
        actor: rulebook.actor(campaign, character)?,
        started: character.owner.map_or(Ok(0), |owner| access::started(db, campaign.id, owner))?,
        portrait: characters::portrait(db, character)?,
    })
}

/// The play card, with all that the viewer may see.
pub fn private(ctx: &Context, viewer: &Viewer, character: &Character, page: usize) -> Result<Private> {
    private_view(ctx, viewer, character, SheetView::Card, page)
}

/// A page of any of the sheet's views, with all that the viewer may see.
pub fn private_view(
    ctx: &Context,
    viewer: &Viewer,
    character: &Character,
    view: SheetView,
    page: usize,
) -> Result<Private> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let sheet = table_view(ctx, viewer, &rulebook, character)?;
    Ok(ledger::balances(ctx.db, viewer, character)?
        .map(|balances| sheet.private(&balances, view, page))
        .into())
}

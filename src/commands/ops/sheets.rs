//! Gathering what a sheet shows.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::rules_cache::Rulebook;
use crate::store::access::Viewer;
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
        layout: rulebook.sheet(campaign, character)?.layout(),
        started: character.owner.map_or(Ok(0), |owner| access::started(db, campaign.id, owner))?,
        portrait: characters::portrait(db, character)?,
    })
}

/// A page of the sheet, with all that the viewer may see.
pub fn private(ctx: &Context, viewer: &Viewer, character: &Character, page: usize) -> Result<Private> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let view = table_view(ctx, viewer, &rulebook, character)?;
    Ok(ledger::balances(ctx.db, viewer, character)?.map(|balances| view.private(&balances, page)).into())
}

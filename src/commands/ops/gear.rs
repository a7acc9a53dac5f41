//! Adding to a character's gear.

use super::changes::record_edit;
use super::{lookup, notify};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::CharacterId;
use crate::rules::{Gear, Item};
use crate::store::access::Gm;
use crate::store::changes::Told;
use crate::views;
use crate::views::Private;

/// Adds an item, and returns the change's summary.
pub fn gain(gear: &mut Gear, item: Item) -> Result<String> {
    let summary = format!("gains {item}");
    gear.add_reweighing(item)?;
    Ok(summary)
}

/// A GM lets a player's character have what they asked for.
pub fn grant(ctx: &mut Context, gm: Gm, character: CharacterId, item: Item) -> Result<Private> {
    let before = lookup::load(ctx.db, &gm, character)?;
    let mut after = before.clone();
    let summary = gain(&mut after.gear, item)?;
    let writer = record_edit(ctx, &gm, Told::about(&before), &summary, &before, &after)?;
    notify::publish(ctx, &gm, &writer, &before, views::gear::changed(&before, &summary))
}

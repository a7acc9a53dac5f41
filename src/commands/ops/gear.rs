//! Adding to a character's gear.

use super::notify::publish;
use super::{changes, lookup};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::changes::openly;
use crate::ids::CharacterId;
use crate::rules::Item;
use crate::store::access::Gm;
use crate::store::characters::Character;
use crate::text::Plain;
use crate::views::Private;
use crate::views::markdown::bold;

/// Adds an item, whose weight is also that of any that are carried already.
pub fn gain(character: &mut Character, item: Item) -> Result<String> {
    let summary = format!("gains {item}");
    let reweighed = character
        .gear
        .find(&item.name)
        .filter(|held| (held.weight - item.weight).abs() > f64::EPSILON)
        .cloned();
    if let Some(held) = reweighed {
        character.gear.remove(&held.name, held.quantity)?;
        character.gear.add(Item { weight: item.weight, ..held })?;
    }
    character.gear.add(item)?;
    Ok(summary)
}

/// A GM lets a player's character have what they asked for.
pub fn grant(ctx: &mut Context, gm: Gm, character: CharacterId, item: Item) -> Result<Private> {
    let before = lookup::load(ctx.db, &gm, character)?;
    let mut after = before.clone();
    let summary = gain(&mut after, item)?;
    let writer = changes::edit(ctx, &gm, openly(&before), &summary, &before, &after)?;
    publish(ctx, &gm, &writer, &before, format!("{} {}.", bold(&before.name), Plain(&summary)))
}

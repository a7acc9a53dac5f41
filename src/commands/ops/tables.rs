//! Rolling on one of the campaign's own tables.

use super::lookup;
use super::rolls::{NewRoll, dice_for, glossary_of};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::dice::{Names, Style};
use crate::rules::{Actor, TableCall};
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::store::rolls::{Recipe, Visibility};
use crate::views;

/// `None` unless what was typed names a table. A macro or a value of the same name comes first.
pub fn roll(
    ctx: &Context,
    viewer: Option<&Viewer>,
    character: Option<&CharacterSummary>,
    typed: &str,
    visibility: Visibility,
) -> Result<Option<NewRoll>> {
    let Some(viewer) = viewer.filter(|_| typed.starts_with(char::is_alphabetic)) else { return Ok(None) };
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let Some(call) = TableCall::read(typed, &rulebook.game.tables()) else { return Ok(None) };

    let character = character.map(|character| lookup::load(ctx.db, viewer, character.id)).transpose()?;
    let actor =
        character.as_ref().map(|character| rulebook.actor(&viewer.campaign, character)).transpose()?;
    let own = glossary_of(ctx, &rulebook, actor.as_ref().map(Actor::sheet))?;
    if own.saved(call.table).is_some() || own.value(call.table).is_some() {
        return Ok(None);
    }
    let mut dice = dice_for(ctx, visibility);
    let rolled =
        rulebook.game.roll_table(&call, actor.as_ref().map(|actor| actor as &dyn Names), &mut dice)?;
    let summary = views::check::table_summary(&rolled);
    Ok(Some(NewRoll {
        recipe: Recipe::dice(typed, Style::Fatekeeper),
        brief: character.as_ref().is_some_and(|character| character.is_npc()).then(|| summary.clone()),
        summary,
        text: views::check::table_roll(&rolled),
        luck: dice.luck(),
    }))
}

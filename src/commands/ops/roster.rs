//! Keeping a campaign's characters within its limits, each under a name of its own.

use super::changes::record_edit;
use super::{fights, notify};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::CharacterId;
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::store::characters::{Character, CharacterCount, CharacterSummary, Status};
use crate::store::{Db, characters};
use crate::views::Private;
use crate::{limits, views};

/// Whether another player character, or another NPC, has the name.
pub fn is_taken(
    db: &Db,
    viewer: &Viewer,
    name: &str,
    npc: bool,
    except: Option<CharacterId>,
) -> Result<bool> {
    Ok(characters::named(db, viewer, name, npc)?.is_some_and(|other| Some(other.id) != except))
}

pub fn taken(name: &str) -> Refusal {
    refusal!("There is already a character called {name} here. One of the two needs another name.")
}

pub fn ensure_free(db: &Db, viewer: &Viewer, character: &CharacterSummary) -> Result<()> {
    let clash = is_taken(db, viewer, &character.name, character.is_npc(), Some(character.id))?;
    if clash { Err(taken(&character.name).into()) } else { Ok(()) }
}

/// Checks that there is room for `more` new characters.
pub fn ensure_room(db: &Db, viewer: &Viewer, npc: bool, more: usize) -> Result<()> {
    ensure_room_for(db, viewer, npc, CharacterCount { in_play: more, on_record: more })
}

/// Checks the name and the place of a character whose status, owner or name is about to change.
pub fn ensure_place(
    db: &Db,
    viewer: &Viewer,
    before: &CharacterSummary,
    after: &CharacterSummary,
) -> Result<()> {
    if after.status != Status::Erased {
        ensure_free(db, viewer, after)?;
    }
    let changes_sides = before.is_npc() != after.is_npc();
    let enters_play = after.status.takes_a_place() && (changes_sides || !before.status.takes_a_place());
    if !changes_sides && !enters_play {
        return Ok(());
    }
    ensure_room_for(
        db,
        viewer,
        after.is_npc(),
        CharacterCount { in_play: enters_play.into(), on_record: changes_sides.into() },
    )
}

fn ensure_room_for(db: &Db, viewer: &Viewer, npc: bool, more: CharacterCount) -> Result<()> {
    let (held, kind) =
        (characters::count(db, viewer.campaign.id, npc)?, if npc { "NPCs" } else { "characters" });
    if more.in_play > 0 && held.in_play + more.in_play > limits::CHARACTERS {
        refuse!(
            "A campaign holds at most {} {kind}. A GM can retire some with /gm status.",
            limits::CHARACTERS
        );
    }
    if more.on_record > 0 && held.on_record + more.on_record > limits::CHARACTERS_ON_RECORD {
        refuse!(
            "A campaign keeps at most {} {kind}, the retired among them. Carry on in a new one.",
            limits::CHARACTERS_ON_RECORD
        );
    }
    Ok(())
}

pub fn set_status(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &Character,
    status: Status,
    reason: &str,
) -> Result<Private> {
    if character.status == status {
        refuse!("{} is {status} already.", character.name);
    }
    let mut after = character.clone();
    after.status = status;
    ensure_place(ctx.db, viewer, character, &after)?;
    let summary = if reason.is_empty() { status.to_string() } else { format!("{status} ({reason})") };
    let writer = record_edit(ctx, viewer, Told::about(character), &summary, character, &after)?;
    fights::redraw_for(ctx, viewer, character.id)?;
    let portrait = (status == Status::Dead).then(|| characters::portrait(ctx.db, character)).transpose()?;
    let card = portrait.map(|portrait| views::milestone::death(&after, reason, portrait));
    notify::publish_as(
        ctx,
        viewer,
        &writer,
        character,
        views::character::status_changed(&after, reason),
        card,
    )
}

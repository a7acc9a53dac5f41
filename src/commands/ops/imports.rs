//! Characters on their way into a file, or in from one.

use super::new_characters::{Identity, begin_creation, store_new};
use super::{roster, sheets};
use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::ids::{CharacterId, MemberId};
use crate::refusal::refuse;
use crate::rules::{Created, SheetContext};
use crate::store::access::{Gm, Viewer};
use crate::store::characters::{Character, Origin};
use crate::store::inbox_items::ImportedCharacter;
use crate::store::ledger::Entry;
use crate::store::{Db, Rows, access, ledger};
use crate::views::Private;
use crate::views::export::CharacterFile;
use crate::{store, views};

pub fn character_file<'a>(
    db: &'a Db,
    viewer: &'a Viewer,
    mut character: Character,
) -> store::Result<CharacterFile<Rows<'a, Entry>>> {
    if viewer.owned(&character).is_none() {
        let broken = || {
            store::Error::Inconsistent(format!("the sheet of character {} is not an object", character.id))
        };
        character.sheet = character.sheet.public().map_err(|_| broken())?;
    }
    let (balances, entries) =
        (ledger::balances(db, viewer, &character)?, ledger::whole(db, viewer, character.listed.clone()));
    Ok(CharacterFile::new(viewer.campaign.system, character, balances, entries))
}

/// The character that a file would make.
pub fn make(
    ctx: &Context,
    viewer: &Viewer,
    owner: Option<MemberId>,
    imported: &ImportedCharacter,
) -> Result<(Character, Created)> {
    let ImportedCharacter { name, sheet, gear, profile, stance, counters, .. } = imported.clone();
    let (rulebook, options) = (ctx.rulebook(&viewer.campaign)?, &viewer.campaign.options);
    // Saved afresh, so that it holds only what the game knows, in the game's own order.
    let sheet = {
        let mut loaded = rulebook.game.load(&sheet, SheetContext::new(options, &gear))?;
        loaded.begin_new_ledger();
        loaded.save()?
    };
    let created =
        Created { sheet, gear, postings: imported.balances().opening("Imported"), needs_approval: true };
    let identity = Identity {
        id: CharacterId(ctx.request.id.derive(0)),
        owner,
        name,
        origin: Origin::Imported,
        attempt: 0,
    };
    let character = identity.into_character(&*rulebook.game, options, &created)?;
    Ok((Character { profile, stance, counters, ..character }, created))
}

/// The sheet that a GM is asked to approve.
pub fn preview(ctx: &Context, gm: Gm, owner: MemberId, imported: &ImportedCharacter) -> Result<Private> {
    let (rulebook, (character, _)) = (ctx.rulebook(&gm.campaign)?, make(ctx, &gm, Some(owner), imported)?);
    Ok(sheets::table_view(ctx, &gm, &rulebook, &character)?.for_approval(&imported.balances()))
}

/// With no owner, it arrives as an NPC and nobody is told.
pub fn admit(
    ctx: &mut Context,
    gm: Gm,
    owner: Option<MemberId>,
    imported: &ImportedCharacter,
) -> Result<Private> {
    let (mut character, created) = make(ctx, &gm, owner, imported)?;
    roster::ensure_free(ctx.db, &gm, &character)?;
    roster::ensure_room(ctx.db, &gm, owner.is_none(), 1)?;
    if let Some(owner) = owner {
        // The request may have come in a campaign's file, which can name anyone.
        if !access::is_present(ctx.db, gm.campaign.id, owner)? {
            refuse!(
                "Its player hasn't played here yet. Approve it once they have used any command in this campaign."
            );
        }
        character.attempt = access::start_character(ctx.db, gm.campaign.id, owner)?;
    }
    let (rulebook, writer) = (ctx.rulebook(&gm.campaign)?, begin_creation(ctx, &gm, owner)?);
    store_new(ctx, &gm, &writer, &rulebook, (&character, &created), &mut *ctx.dice(Stream::Secret))?;

    let Some(owner) = owner else {
        return Ok(writer.receipt(gm).of([views::export::imported_npc(&character.name)]));
    };
    let news = views::export::imported(&character.name, owner);
    ctx.announce(&gm, news.clone())?;
    if owner != ctx.me {
        ctx.tell(&gm, owner, news.clone())?;
    }
    Ok(news.into())
}

//! Characters on their way into a file, or in from one.

use super::new_characters::{Identity, begin_creation, claims, enrol};
use super::{roster, sheets};
use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::ids::{CharacterId, MemberId};
use crate::refusal::refuse;
use crate::rules::{Account, Created, Posting, SheetContext};
use crate::store;
use crate::store::access::{Gm, Viewer};
use crate::store::changes::Told;
use crate::store::characters::{Character, Origin};
use crate::store::inbox_items::ImportedCharacter;
use crate::store::ledger::{Balances, Entry};
use crate::store::{Db, Rows, access, ledger};
use crate::views::changes::{audience, receipt};
use crate::views::export::CharacterFile;
use crate::views::markdown::{bold, mention};
use crate::views::sheet::TableView;
use crate::views::{Private, Public};

pub fn character_file<'a>(
    db: &'a Db,
    viewer: &'a Viewer,
    mut character: Character,
) -> store::Result<CharacterFile<Rows<'a, Entry>>> {
    if viewer.owned(&character).is_none() {
        character.sheet = character.sheet.public().map_err(|_| {
            store::Error::Inconsistent(format!("the sheet of character {} is not an object", character.id))
        })?;
    }
    let (balances, entries) =
        (ledger::balances(db, viewer, &character)?, ledger::whole(db, viewer, character.listed.clone()));
    Ok(CharacterFile::new(viewer.campaign.system, character, balances, entries))
}

pub fn embody(
    ctx: &Context,
    viewer: &Viewer,
    owner: Option<MemberId>,
    imported: &ImportedCharacter,
) -> Result<(Character, Created)> {
    let ImportedCharacter { name, sheet, gear, profile, xp, money, fate } = imported.clone();
    let postings = [(Account::Xp, xp), (Account::Money, money), (Account::Fate, fate)];
    let postings = postings.map(|(account, amount)| Posting::new(account, amount, "Imported")).into();
    let (rulebook, options) = (ctx.rulebook(&viewer.campaign)?, &viewer.campaign.options);
    // Saved afresh, so that it holds only what the game knows, in the game's own order.
    let sheet = {
        let mut opened = rulebook.game.open(&sheet, SheetContext { options, gear: &gear })?;
        opened.begin_new_ledger();
        opened.save()?
    };
    let created = Created { sheet, gear, postings, needs_approval: true };
    let id = CharacterId(ctx.request.id.derive(0));
    let identity = Identity { id, owner, name, origin: Origin::Imported, attempt: 0 };
    let character = identity.embody(&*rulebook.game, options, &created)?;
    Ok((Character { profile, ..character }, created))
}

/// The sheet that a GM is asked to approve.
pub fn preview(ctx: &Context, gm: Gm, owner: MemberId, imported: &ImportedCharacter) -> Result<Private> {
    let (rulebook, (character, created)) =
        (ctx.rulebook(&gm.campaign)?, embody(ctx, &gm, Some(owner), imported)?);
    let &ImportedCharacter { xp, money, fate, .. } = imported;
    let view = TableView { open_fate: fate, ..sheets::table_view(ctx, &gm, &rulebook, &character)? };
    // The balances come first, where no length of sheet can push them off the page.
    let claimed = claims(rulebook.terms(), gm.campaign.fate, &created);
    Ok(view.private(Balances::Owner { xp, money, fate }, 0).without_controls().noting(&claimed))
}

/// With no owner, it arrives as an NPC and nobody is told.
pub fn admit(
    ctx: &mut Context,
    gm: Gm,
    owner: Option<MemberId>,
    imported: &ImportedCharacter,
) -> Result<Private> {
    let (mut character, created) = embody(ctx, &gm, owner, imported)?;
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
    enrol(ctx, &gm, &writer, &rulebook, (&character, &created), &mut *ctx.dice(Stream::Secret))?;
    let name = bold(&character.name);
    let Some(owner) = owner else {
        let done = format!("{name} is here as an NPC. `/gm give` hands them to a player.");
        return Ok(receipt(gm, writer.number(gm), audience(Told::Nobody), [done]));
    };
    let news = Public::text(format!("{name} joins the campaign from a file, played by {}.", mention(owner)));
    ctx.announce(&gm, news.clone())?;
    if owner != ctx.me {
        ctx.tell(&gm, owner, news.clone().into())?;
    }
    Ok(news.into())
}

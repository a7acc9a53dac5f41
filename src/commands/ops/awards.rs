//! Moving one track of several characters at once, as a GM.

use super::changes::ChangeWriter;
use super::{lookup, notify};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::refusal::refuse;
use crate::rules::TrackId;
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::CharacterSummary;
use crate::store::ledger;
use crate::views::Private;
use crate::views::ledger::Movement;

pub struct Award<'a> {
    pub track: TrackId,
    pub shares: &'a [(CharacterSummary, i64)],
    pub reason: &'a str,
    pub told: Told,
}

/// Moves every share or none, and returns the GM's receipt.
pub fn award(ctx: &mut Context, gm: Gm, &Award { track, shares, reason, told }: &Award) -> Result<Private> {
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let terms = rulebook.terms();
    let for_npcs = shares.iter().all(|(character, _)| character.is_npc());
    let told = if for_npcs { Told::Nobody } else { told };
    let writer = ChangeWriter::begin(ctx, &gm, ChangeKind::Account, told, "")?;
    let (mut for_gm, mut for_others) = (Vec::new(), Vec::new());
    for &(ref character, amount) in shares {
        let entry = Secret::new(NewEntry::new(character, track, amount, reason));
        let balance = writer.post_as_gm(terms, gm, character, entry)?;
        if track == TrackId::Xp && amount > 0 {
            writer.recording.count_award(character.id, 1)?;
        } else if track == TrackId::Xp {
            ensure_xp_unused(ctx, gm, character)?;
        }
        let movement = Movement { terms, character, track, amount, reason };
        for_gm.push(balance.map(|balance| movement.news(Some(balance))));
        // The table hears no balance.
        let own = (told == Told::Player).then(|| ledger::owner_balance(ctx.db, gm.owned(character), track));
        for_others.push((character, movement.news(own.transpose()?.flatten())));
    }
    notify::tell(ctx, &gm, told, for_others)?;
    let receipt = writer.receipt(gm);
    Ok(Secret::from_iter(for_gm)
        .map(|lines| if for_npcs { receipt.of(lines) } else { receipt.of_entries(track, lines) })
        .into())
}

/// In a game of levels XP is never spent, but a level can't stand on XP that is gone.
pub fn ensure_xp_unused(ctx: &Context, gm: Gm, character: &CharacterSummary) -> Result<()> {
    let (rulebook, full) = (ctx.rulebook(&gm.campaign)?, lookup::load(ctx.db, &gm, character.id)?);
    let needed = rulebook.sheet(&gm.campaign, &full)?.xp_in_use();
    if ledger::owner_balances(ctx.db, gm.owned(character))?.xp < needed {
        refuse!(
            "{}'s sheet rests on {}, so nothing changed. Undo the advance first: /gm log has its number.",
            character.name,
            rulebook.terms().amount(TrackId::Xp, needed)
        );
    }
    Ok(())
}

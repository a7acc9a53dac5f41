//! Moving a track for several characters at once, as a GM.

use super::changes::{ChangeWriter, header};
use super::lookup;
use super::notify::tell;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::refusal::refuse;
use crate::store::access::Gm;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::CharacterSummary;
use crate::store::ledger::Pool;
use crate::text::Plain;
use crate::views::Private;
use crate::views::changes::{audience, audience_of_entry, receipt};
use crate::views::ledger::{amount, news};

pub struct Award<'a> {
    pub pool: Pool,
    pub shares: &'a [(CharacterSummary, i64)],
    pub reason: &'a str,
    pub told: Told,
}

/// Moves every share or none, and returns the GM's receipt.
pub fn award(ctx: &mut Context, gm: Gm, &Award { pool, shares, reason, told }: &Award) -> Result<Private> {
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let terms = rulebook.terms();
    let for_npcs = shares.iter().all(|(character, _)| character.is_npc());
    let told = if for_npcs { Told::Nobody } else { told };
    let writer = ChangeWriter::begin(ctx, &gm, &header(ctx, ChangeKind::Account, told, ""))?;
    let (mut lines, mut tidings) = (Vec::new(), Vec::new());
    for (character, change) in shares {
        let balance =
            writer.post_as_gm(terms, gm, character, &NewEntry::new(character, pool, *change, reason))?;
        if pool == Pool::Xp && *change > 0 {
            writer.recording.count_award(character.id, 1)?;
        } else if pool == Pool::Xp {
            ensure_xp_unused(ctx, gm, character, balance)?;
        }
        let news = news(terms, character, pool, *change, reason);
        let with_balance = format!("{news} (now {})", Plain(&amount(terms, pool, balance)));
        // Telling never gives the secret balance, and the table never hears any.
        let private = told == Told::Player && pool != Pool::SecretFate;
        tidings.push((character, if private { with_balance.clone() } else { news }));
        lines.push(with_balance);
    }
    tell(ctx, &gm, told, tidings)?;
    let audience = if for_npcs { audience(told).into() } else { audience_of_entry(told, pool) };
    Ok(receipt(gm, writer.number(gm), &audience, lines))
}

/// In a game of levels XP is never spent, but a level can't stand on XP that is gone.
pub fn ensure_xp_unused(ctx: &Context, gm: Gm, character: &CharacterSummary, balance: i64) -> Result<()> {
    let (rulebook, full) = (ctx.rulebook(&gm.campaign)?, lookup::load(ctx.db, &gm, character.id)?);
    let needed = rulebook.open(&gm.campaign, &full)?.xp_in_use();
    if balance < needed {
        let needed = amount(rulebook.terms(), Pool::Xp, needed);
        refuse!(
            "{}'s sheet rests on {needed}, so nothing changed. Undo the advance first: /gm log has its number.",
            character.name
        );
    }
    Ok(())
}

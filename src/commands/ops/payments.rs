//! Moving money between characters.

use super::changes::{ChangeWriter, header};
use super::notify::tell;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::MemberId;
use crate::store::access::{Owned, Viewer};
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::CharacterSummary;
use crate::text::Plain;
use crate::views::Private;
use crate::views::markdown::{because, bold};

/// Moves money between characters at `payer`'s wish, and tells their players.
pub fn transfer(
    ctx: &mut Context,
    viewer: &Viewer,
    payer: MemberId,
    (from, to): (Owned, &CharacterSummary),
    amount: i64,
    reason: &str,
) -> Result<Private> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let header = header(ctx, ChangeKind::Account, Told::Player, "").asked_by(payer);
    ChangeWriter::begin(ctx, viewer, &header)?.transfer(rulebook.terms(), from, to, amount, reason)?;
    let money = rulebook.terms().coins.show(amount);
    let sentence = |from: &str, to: &str| format!("{from} pays {to} {}{}", Plain(&money), because(reason));
    let known = |character: &CharacterSummary| {
        if character.is_npc() { "someone".into() } else { bold(&character.name) }
    };
    let others = [&*from, to].into_iter().filter(|character| character.owner != Some(ctx.me));
    let lines = others.map(|character| (character, sentence(&known(&from), &known(to)))).collect();
    tell(ctx, viewer, Told::Player, lines)?;
    Ok(Private::text(sentence(&bold(&from.name), &bold(&to.name))))
}

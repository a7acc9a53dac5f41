//! Moving money between characters.

use super::changes::{ChangeWriter, header};
use super::notify;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::ids::MemberId;
use crate::store::access::{Owned, Viewer};
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::CharacterSummary;
use crate::views::Private;
use crate::views::payment::Payment;

/// Moves money at `payer`'s wish, and tells the two characters' players.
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
    ChangeWriter::under(ctx, viewer, &header)?.transfer(rulebook.terms(), from, to, amount, reason)?;
    let payment = Payment { coins: &rulebook.terms().coins, from: &from, amount, reason };
    let others = [&*from, to].into_iter().filter(|character| character.owner != Some(ctx.me));
    let lines = others.map(|character| (character, payment.news(to))).collect();
    notify::tell(ctx, viewer, Told::Player, lines)?;
    Ok(payment.made(to))
}

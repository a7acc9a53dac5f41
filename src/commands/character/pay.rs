//! `/pay`: spending money, or moving it to another character.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{OWN_CHARACTER, REASON};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops;
use crate::commands::ops::changes::{ChangeWriter, ensure_covered};
use crate::commands::ops::{lookup, notify, payments};
use crate::limits;
use crate::refusal::refuse;
use crate::rules::{Posting, TrackId};
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, Told};
use crate::store::inbox_items::InboxKind;
use crate::store::ledger;
use crate::views::payment::Payment;

const AMOUNT: Required<String> = Optional::text("amount", "Such as 20 or 12.50", limits::NAME).required();
const WHY: Optional<String> = REASON.about("Why. The GMs see it, and so does the player whom you pay");
const TO: Optional<String> =
    Optional::suggested("to", "Another character. A GM approves it", Suggestions::Characters);

pub const COMMANDS: &[Command] = &[Command {
    path: "pay",
    about: "Spend money, or pay or lend it to another character",
    example: "/pay amount:2.50 reason:A room for the night",
    options: &[AMOUNT.param, WHY.param, TO.param, OWN_CHARACTER.param],
    handler: Handler::Table(pay),
}];

fn pay(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::chosen(ctx, viewer)?);
    let (owned, terms, reason) = (lookup::playing(viewer, &character)?, rulebook.terms(), ctx.args.reason());
    let amount = terms.coins.read(&ctx.args.require(&AMOUNT)?)?;
    if amount <= 0 {
        refuse!("Pay an amount above zero. Money that is gained comes from a GM, with /gm money.");
    }
    let payment = Payment { coins: &terms.coins, from: &character, amount, reason: &reason };
    let Some(to) = ctx.args.get(&TO).map(|typed| lookup::find(ctx.db, viewer, &typed)).transpose()? else {
        let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Account, Told::Player, "")?;
        return Ok(payment
            .spent(writer.post(terms, owned, &Posting::new(TrackId::Money, -amount, &reason))?)
            .into());
    };
    if to.id == character.id {
        refuse!("{} can't pay themselves. Name another character, or leave out the to option.", to.name);
    }
    if viewer.is_gm() || viewer.campaign.options.on(&ops::settings::FREE_PAYMENTS) {
        return payments::transfer(ctx, viewer, ctx.me, (owned, &to), amount, &reason).map(Answer::from);
    }
    ensure_covered(terms, &character, TrackId::Money, ledger::owner_balances(ctx.db, owned)?.money, amount)?;
    let request = InboxKind::Payment { from: character.id, to: to.id, amount, reason: reason.clone() };
    notify::ask_gms(ctx, viewer, &request, &payment.request(&to))?;
    Ok(payment.requested(&to).into())
}

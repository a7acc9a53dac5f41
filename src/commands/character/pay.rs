//! `/pay`: spending money, or moving it to another character.

use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::param::{Param, Suggestions};
use crate::commands::ops::changes::{ChangeWriter, cover, header};
use crate::commands::ops::payments::transfer;
use crate::commands::ops::{lookup, settings};
use crate::limits;
use crate::refusal::refuse;
use crate::rules::Account;
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, Told};
use crate::store::inbox_items::InboxKind;
use crate::store::ledger::Pool;
use crate::store::{inbox_items, ledger};
use crate::text::Plain;
use crate::views::markdown::{because, bold};
use crate::views::{Private, inbox};

pub const COMMANDS: &[Command] = &[Command {
    path: "pay",
    about: "Spend money, or pay or lend it to another character",
    example: "/pay amount:2.50 reason:A room for the night",
    options: &[
        Param::text("amount", "Such as 20 or 12.50", limits::NAME).required(),
        Param::reason("Why. The GMs see it, and so does the player whom you pay"),
        Param::suggested("to", "Another character. A GM approves it", Suggestions::Characters),
        Param::OWN_CHARACTER,
    ],
    handler: Handler::Table(pay),
}];

fn pay(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::chosen(ctx, viewer)?);
    let (owned, terms, reason) = (lookup::playing(viewer, &character)?, rulebook.terms(), ctx.args.reason());
    let amount = terms.coins.read(&ctx.args.required("amount")?)?;
    if amount <= 0 {
        refuse!("Pay an amount above zero. Money that is gained comes from a GM, with /gm money.");
    }
    let (name, money) = (bold(&character.name), Plain(&terms.coins.show(amount)).to_string());
    let Some(to) = ctx.args.text("to").map(|typed| lookup::find(ctx.db, viewer, &typed)).transpose()? else {
        let writer = ChangeWriter::begin(ctx, viewer, &header(ctx, ChangeKind::Account, Told::Player, ""))?;
        let left = terms.coins.show(writer.post(terms, owned, Account::Money, -amount, &reason)?);
        return Ok(Private::text(format!(
            "{name} pays {money}{}\n-# {} left.",
            because(&reason),
            Plain(&left)
        ))
        .into());
    };
    if to.id == character.id {
        refuse!("{} can't pay themselves. Name another character, or leave out the to option.", to.name);
    }
    if viewer.is_gm() || viewer.campaign.options.on(&settings::FREE_PAYMENTS) {
        return transfer(ctx, viewer, ctx.me, (owned, &to), amount, &reason).map(Answer::from);
    }
    cover(terms, &character, Pool::Money, ledger::balance(ctx.db, owned, Account::Money)?, amount)?;
    let payee = format!("{} {money}{}", bold(&to.name), because(&reason));
    inbox_items::insert(
        ctx.db,
        viewer.campaign.id,
        ctx.me,
        ctx.now,
        &InboxKind::Payment { from: character.id, to: to.id, amount, reason },
    )?;
    ctx.tell_gms(
        viewer.campaign.id,
        &inbox::notice(&viewer.campaign, ctx.me, &format!("{name} would pay {payee}")),
    )?;
    Ok(Private::text(format!(
        "You have asked for {name} to pay {payee}\n-# No money moves until a GM approves."
    ))
    .into())
}

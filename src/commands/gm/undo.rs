//! `/gm undo` and `/gm log`.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::fights::taking_back::undo_change;
use crate::commands::ops::undo::ensure_reversible;
use crate::ids::{ChangeNumber, RequestId};
use crate::refusal::refusal;
use crate::store::access::Gm;
use crate::store::changes;
use crate::views;
use crate::views::Private;

const ENTRY: Optional<String> =
    Optional::suggested("entry", "Its number in a ledger or the log", Suggestions::Changes);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm undo",
        about: "Reverse what you just did, or a chosen change",
        example: "/gm undo entry:12",
        options: &[ENTRY.param],
        handler: Handler::Gm(|ctx, gm| undo(ctx, gm).map(PrivateAnswer::from)),
    },
    Command {
        path: "gm log",
        about: "List every change to ledgers and sheets",
        example: "/gm log",
        options: &[],
        handler: Handler::Gm(|ctx, gm| log_page(ctx, gm, 0).map(PrivateAnswer::from)),
    },
];

pub fn log_page(ctx: &Context, gm: Gm, page: usize) -> Result<Private> {
    let latest =
        changes::latest(ctx.db, gm, page.saturating_mul(views::changes::PAGE), views::changes::PAGE + 1)?;
    Ok(views::changes::log(gm, ctx.rulebook(&gm.campaign)?.terms(), &latest, page))
}

fn undo(ctx: &mut Context, gm: Gm) -> Result<Private> {
    let Some(typed) = ctx.args.get(&ENTRY) else {
        let last = changes::last_by(ctx.db, gm)?;
        let last = last.ok_or_else(|| {
            refusal!("You have no change left to undo. The entry option picks someone else's.")
        })?;
        if ctx.just_made(gm.campaign.id) == Some(last.number) {
            return undo_change(ctx, gm, &last);
        }
        ensure_reversible(&last)?;
        return Ok(views::undo::question(gm, ctx.rulebook(&gm.campaign)?.terms(), &last));
    };
    // A suggestion's whole label, which starts with the number, can arrive in place of its value.
    let number = typed.trim_start_matches('#').split(' ').next().and_then(|digits| digits.parse().ok());
    numbered(
        ctx,
        gm,
        ChangeNumber(number.ok_or_else(|| refusal!("An entry is a number such as 12. /gm log lists them."))?),
    )
}

pub fn numbered(ctx: &mut Context, gm: Gm, number: ChangeNumber) -> Result<Private> {
    let change = changes::get(ctx.db, gm, number)?;
    undo_change(
        ctx,
        gm,
        &change.ok_or_else(|| refusal!("This campaign has no entry #{number}. /gm log lists them."))?,
    )
}

/// Lets a player try again for what they failed to buy.
pub fn retry(ctx: &mut Context, gm: Gm, purchase: RequestId) -> Result<Private> {
    undo_change(ctx, gm, &changes::finishing(ctx.db, gm, purchase)?.ok_or_else(stale)?)
}

//! `/gm undo` and `/gm log`. An undo adds a change that reverses another whole, and deletes nothing.

mod reversal;

use self::reversal::Reversal;
use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::changes::{ChangeWriter, header};
use crate::commands::ops::notify;
use crate::ids::{ChangeNumber, RequestId};
use crate::refusal::{refusal, refuse};
use crate::store::access::Gm;
use crate::store::changes;
use crate::store::changes::{Change, ChangeHeader, ChangeKind, Told};
use crate::views;
use crate::views::Private;
use crate::views::changes::Receipt;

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
            return reverse(ctx, gm, &last);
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
    reverse(
        ctx,
        gm,
        &change.ok_or_else(|| refusal!("This campaign has no entry #{number}. /gm log lists them."))?,
    )
}

/// Lets a player try again for what they failed to buy.
pub fn retry(ctx: &mut Context, gm: Gm, purchase: RequestId) -> Result<Private> {
    reverse(ctx, gm, &changes::finishing(ctx.db, gm, purchase)?.ok_or_else(stale)?)
}

fn reverse(ctx: &mut Context, gm: Gm, change: &Change) -> Result<Private> {
    ensure_reversible(change)?;
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let (terms, told) = (rulebook.terms(), change.header.told);
    // Undoing an undo makes the change before it again, under that one's kind and summary.
    let restored = change.header.reverses.filter(|_| change.header.kind == ChangeKind::Undo);
    let restored = restored.map(|number| changes::get(ctx.db, gm, number)).transpose()?.flatten();
    let (original, is_redo) = (restored.as_ref().unwrap_or(change), restored.is_some());
    let (kind, summary) = if is_redo {
        (original.header.kind, original.header.summary.as_str())
    } else {
        (ChangeKind::Undo, "")
    };
    let header = ChangeHeader { reverses: Some(change.number), ..header(ctx, kind, told, summary) };
    let writer = ChangeWriter::begin(ctx, &gm, &header)?;
    let (mut news, mut balances) = (Vec::new(), Vec::new());
    for effect in &change.effects {
        let reversal = Reversal {
            ctx,
            gm,
            rulebook: &rulebook,
            writer: &writer,
            change,
            kind: original.header.kind,
            effect,
        };
        reversal.edits()?;
        balances.extend(reversal.entries()?);
        news.push((&effect.character, views::undo::news(terms, &original.header, effect, is_redo)));
    }
    notify::tell(ctx, &gm, told, news)?;
    let told =
        if change.effects.iter().all(|effect| effect.character.is_npc()) { Told::Nobody } else { told };
    Ok(views::undo::done(
        &Receipt { told, ..writer.receipt(gm) },
        terms,
        original,
        is_redo,
        balances.into_iter().collect(),
    ))
}

fn ensure_reversible(change: &Change) -> Result<()> {
    let number = change.number;
    if let Some(by) = change.undone_by {
        refuse!("#{number} has been undone already, by #{by}. Undoing that one would reverse it again.");
    }
    match change.header.kind {
        ChangeKind::Erasure => {
            refuse!("#{number} notes that a member erased their data, which can't be undone.")
        }
        ChangeKind::Creation if change.effects.iter().any(|effect| !effect.character.is_npc()) => {
            refuse!("#{number} made a player's character, which is not undone. /gm status retires one.")
        }
        _ if change.effects.is_empty() => {
            refuse!("#{number} was erased with a member's data, and can't be undone.")
        }
        _ => Ok(()),
    }
}

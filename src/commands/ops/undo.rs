//! An undo adds a change that reverses another whole, and deletes nothing.

use super::changes::{ChangeWriter, header};
use super::notify;
use super::reversal::Reversal;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::loot;
use crate::refusal::refuse;
use crate::store::access::Gm;
use crate::store::changes::{self, Change, ChangeHeader, ChangeKind, Told};
use crate::views::changes::Receipt;
use crate::views::{self, Private};

pub fn reverse(ctx: &mut Context, gm: Gm, change: &Change) -> Result<Private> {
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
    let writer = ChangeWriter::under(ctx, &gm, &header)?;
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
    if told == Told::Table && original.header.kind != ChangeKind::Account {
        news = notify::once_for_all(news, |players| {
            views::undo::shared_news(players, &original.header, is_redo)
        });
    }
    loot::follow_undo(ctx, gm, &writer, original.number)?;
    match original.header.kind {
        ChangeKind::Action if is_redo && told == Told::Table => {
            ctx.announce(&gm, views::undo::put_back(summary))?;
        }
        ChangeKind::Action => {}
        _ => notify::tell(ctx, &gm, told, news)?,
    }
    let is_backstage = change.effects.iter().all(|effect| effect.character.is_npc());
    let told = if is_backstage && original.header.kind != ChangeKind::Action { Told::Nobody } else { told };
    Ok(views::undo::done(
        &Receipt { told, ..writer.receipt(gm) },
        terms,
        original,
        is_redo,
        balances.into_iter().collect(),
    ))
}

pub fn ensure_reversible(change: &Change) -> Result<()> {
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

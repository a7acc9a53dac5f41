//! Fate points as a player meets them.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{CHARACTER, OWN_CHARACTER, REASON};
use crate::commands::ops::changes::ChangeWriter;
use crate::commands::ops::{lookup, notify};
use crate::rules::{FateMode, Posting, TrackId};
use crate::store::access::{Owned, Viewer};
use crate::store::changes::{ChangeKind, Told};
use crate::store::inbox_items::InboxKind;
use crate::store::ledger;
use crate::views;
use crate::views::ledger::Movement;

const WHY: Optional<String> = REASON.about("Why. The table sees it, unless you are asking the GM");
const OPEN: Optional<bool> = Optional::flag("open", "Where fate is secret, spend one of your open points");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "fate show",
        about: "See a character's open fate points",
        example: "/fate show",
        options: &[CHARACTER.param],
        handler: Handler::Table(show),
    },
    Command {
        path: "fate spend",
        about: "Spend a fate point or, where fate is secret, ask the GM to",
        example: "/fate spend reason:Grabs the branch",
        options: &[WHY.param, OWN_CHARACTER.param, OPEN.param],
        handler: Handler::Table(spend),
    },
];

fn show(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::chosen(ctx, viewer)?);
    let balances = ledger::balances(ctx.db, viewer, &character)?;
    let view = balances
        .map(|balances| views::fate::held(rulebook.terms(), viewer.campaign.fate, &character, &balances));
    Ok(Answer::Private(view.into()))
}

fn spend(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::chosen(ctx, viewer)?);
    let (owned, reason, terms) = (lookup::playing(viewer, &character)?, ctx.args.reason(), rulebook.terms());
    if viewer.campaign.fate == FateMode::Secret && !ctx.args.is_set(&OPEN) {
        return ask_the_gm(ctx, viewer, owned, reason);
    }
    // A reason that was given away from the table stays out of the ledger that the table reads.
    let told = if character.is_npc() || viewer.campaign.is_at_home(ctx.place) {
        Told::about(&character)
    } else {
        Told::Player
    };
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Account, told, "")?;
    let left = writer.post(terms, owned, &Posting::new(TrackId::Fate, -1, &reason))?;
    let spending =
        Movement { terms, character: &character, track: TrackId::Fate, amount: -1, reason: &reason };
    Ok(Answer::concerning(&character, views::fate::spent(spending, left)))
}

/// Nothing here reads the secret points, so nothing in the reply or its timing can depend on them.
fn ask_the_gm(ctx: &mut Context, viewer: &Viewer, character: Owned, reason: String) -> Result<Answer> {
    let what = views::fate::request(&character, &reason);
    notify::ask_gms(ctx, viewer, &InboxKind::Fate { character: character.id, reason }, &what)?;
    Ok(views::fate::requested(&character, ledger::owner_balances(ctx.db, character)?.fate > 0).into())
}

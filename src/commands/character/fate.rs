//! Fate points as a player meets them, and a GM's rolling and revealing of the secret ones.

use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::param::{Param, ParamKind};
use crate::commands::ops::changes::openly;
use crate::commands::ops::changes::{ChangeWriter, header};
use crate::commands::ops::lookup;
use crate::rules::{Account, FateMode};
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::store::characters::CharacterSummary;
use crate::store::inbox_items::InboxKind;
use crate::store::ledger::Pool;
use crate::store::{changes, inbox_items, ledger};
use crate::text::Plain;
use crate::views::campaign::fate_rule;
use crate::views::ledger::{amount, news};
use crate::views::markdown::{because, bold};
use crate::views::{Private, Public, inbox};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "fate show",
        about: "See a character's open fate points",
        example: "/fate show",
        options: &[Param::CHARACTER],
        handler: Handler::Table(show),
    },
    Command {
        path: "fate spend",
        about: "Spend a fate point or, where fate is secret, ask the GM to",
        example: "/fate spend reason:Grabs the branch",
        options: &[
            Param::reason("Why. The table sees it, unless you are asking the GM"),
            Param::OWN_CHARACTER,
            Param::new("open", "Where fate is secret, spend one of your open points", ParamKind::Flag),
        ],
        handler: Handler::Table(spend),
    },
];

fn show(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::chosen(ctx, viewer)?);
    let (mode, open) = (viewer.campaign.fate, ledger::open_fate(ctx.db, &character)?);
    let has = |pool, points| {
        format!("{} has {}.", bold(&character.name), Plain(&amount(rulebook.terms(), pool, points)))
    };
    let mut reply = Private::text(if mode == FateMode::Open { "" } else { fate_rule(mode) });
    if mode == FateMode::Open || open > 0 {
        reply = reply.noting(&has(Pool::Fate, open));
    }
    if let Some(gm) = viewer.gm() {
        reply = reply.noting(&format!(
            "For GMs only: {}",
            has(Pool::SecretFate, ledger::secret_fate(ctx.db, gm, &character)?)
        ));
    }
    Ok(reply.into())
}

fn spend(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::chosen(ctx, viewer)?);
    let (owned, reason, terms) = (lookup::playing(viewer, &character)?, ctx.args.reason(), rulebook.terms());
    if viewer.campaign.fate == FateMode::Secret && !ctx.args.is_set("open") {
        return ask_the_gm(ctx, viewer, &character, reason);
    }
    // A reason that was given away from the table stays out of the ledger that the table reads.
    let told = if character.is_npc() || viewer.campaign.is_at_home(ctx.place) {
        openly(&character)
    } else {
        Told::Player
    };
    let writer = ChangeWriter::begin(ctx, viewer, &header(ctx, changes::ChangeKind::Account, told, ""))?;
    let left = writer.post(terms, owned, Account::Fate, -1, &reason)?;
    let text = format!(
        "{}\n-# {} left.",
        news(terms, &character, Pool::Fate, -1, &reason),
        Plain(&amount(terms, Pool::Fate, left))
    );
    Ok(Answer::concerning(&character, Public::text(text)))
}

/// Nothing here reads the secret pool, so nothing in the reply or its timing can depend on it.
fn ask_the_gm(ctx: &mut Context, viewer: &Viewer, character: &CharacterSummary, reason: String) -> Outcome {
    let (campaign, name) = (&viewer.campaign, bold(&character.name));
    let notice = inbox::notice(campaign, ctx.me, &format!("{name} calls on fate{}", because(&reason)));
    inbox_items::insert(
        ctx.db,
        campaign.id,
        ctx.me,
        ctx.now,
        &InboxKind::Fate { character: character.id, reason },
    )?;
    ctx.tell_gms(campaign.id, &notice)?;
    let reply =
        Private::text(format!("{name} calls on fate. The GM has been asked, and only the story will tell."));
    let has_open = ledger::open_fate(ctx.db, character)? > 0;
    Ok(if has_open {
        reply.noting("-# To spend one of your open points yourself, add `open:true`.")
    } else {
        reply
    }
    .into())
}

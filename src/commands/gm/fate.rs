//! `/gm fate roll` and `reveal`: rolling secret fate afresh, and showing its history.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::{TARGET, TARGETS};
use crate::commands::ops::changes::ChangeWriter;
use crate::commands::ops::lookup;
use crate::commands::ops::new_characters::secret_points;
use crate::ids::{CharacterId, RequestId};
use crate::refusal::refuse;
use crate::rules::TrackId;
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::CharacterSummary;
use crate::store::ledger::Window;
use crate::store::{handled, ledger};
use crate::views;
use crate::views::{Private, Public};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm fate roll",
        about: "Roll secret starting points afresh",
        example: "/gm fate roll character:party",
        options: &[TARGETS.param],
        handler: Handler::Gm(roll),
    },
    Command {
        path: "gm fate reveal",
        about: "Show the table a character's hidden history",
        example: "/gm fate reveal character:Velspere",
        options: &[TARGET.param],
        handler: Handler::Gm(preview_epitaph),
    },
];

const TRACK: TrackId = TrackId::SecretFate;

fn roll(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (rulebook, mut dice) = (ctx.rulebook(&gm.campaign)?, ctx.dice(Stream::Secret));
    let writer = ChangeWriter::begin(ctx, &gm, ChangeKind::FateRoll, Told::Nobody, "")?;
    let mut lines = Vec::new();
    for target in lookup::targets(ctx, gm)? {
        let points = secret_points(&rulebook, &gm, &lookup::load(ctx.db, &gm, target.id)?, &mut *dice)?;
        let before =
            ledger::secret_start(ctx.db, gm, &target)?.zip(ledger::balance(ctx.db, gm, &target, TRACK)?);
        // The new roll replaces the old one. What has been won and spent since stands.
        let entry = points.zip(before).map(|(points, (start, held))| {
            NewEntry::new(
                &target,
                TRACK,
                (points - start).max(-held),
                &format!("Starting fate rolled afresh: {points}"),
            )
        });
        let balance = writer.post_as_gm(rulebook.terms(), gm, &target, entry)?;
        lines.push(
            points.zip(balance).map(|(points, balance)| {
                views::fate::rolled_afresh(rulebook.terms(), &target, points, balance)
            }),
        );
    }
    Ok(Private::from(Secret::from_iter(lines).map(|lines| writer.receipt(gm).of(lines))).into())
}

/// The epitaph, and how many entries it has.
fn hidden_history(ctx: &Context, gm: Gm, character: &CharacterSummary) -> Result<(Secret<Public>, usize)> {
    let count = ledger::count(ctx.db, gm, character, TRACK)?;
    if count == 0 {
        refuse!("{} has never had secret fate, so there is nothing to reveal.", character.name);
    }
    let window = Window { only: Some(TRACK), ..Window::first(views::fate::EPITAPH_ENTRIES) };
    let read =
        ledger::earliest(ctx.db, &gm, character, window)?.zip(ledger::balance(ctx.db, gm, character, TRACK)?);
    let rulebook = ctx.rulebook(&gm.campaign)?;
    Ok((
        read.map(|(earliest, left)| {
            views::fate::epitaph(rulebook.terms(), character, (&earliest, count), left)
        }),
        count,
    ))
}

fn preview_epitaph(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let character = lookup::target(ctx, gm)?;
    let (history, length) = hidden_history(ctx, gm, &character)?;
    Ok(views::fate::ask_to_reveal(gm, &character, history, ctx.request.id, length).into())
}

pub fn publish_epitaph(
    ctx: &mut Context,
    gm: Gm,
    id: CharacterId,
    preview: RequestId,
    seen: usize,
) -> Result<Private> {
    let character = lookup::summary(ctx.db, &gm, id)?;
    let (history, length) = hidden_history(ctx, gm, &character)?;
    if length != seen || handled::contains(ctx.db, preview)? {
        return Err(stale().into());
    }
    handled::insert(ctx.db, preview)?;
    let (news, reply) = views::fate::revealed(gm, &character, history);
    ctx.announce(&gm, news).map(|()| reply)
}

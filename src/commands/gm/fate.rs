//! `/gm fate roll` and `reveal`: rolling secret fate afresh, and showing its history.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::param::Param;
use crate::commands::ops::changes::{ChangeWriter, header};
use crate::commands::ops::lookup;
use crate::commands::ops::new_characters::secret_points;
use crate::ids::{CharacterId, RequestId};
use crate::refusal::refuse;
use crate::store::access::Gm;
use crate::store::changes::{NewEntry, Told};
use crate::store::characters::CharacterSummary;
use crate::store::ledger::{Pool, Window};
use crate::store::{changes, handled, ledger};
use crate::views::action::{Action, ForGm};
use crate::views::changes::{audience, receipt};
use crate::views::ledger::{EPITAPH_ENTRIES, amount, epitaph};
use crate::views::markdown::bold;
use crate::views::{Private, Public};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm fate roll",
        about: "Roll secret starting points afresh",
        example: "/gm fate roll character:party",
        options: &[Param::TARGETS],
        handler: Handler::Gm(roll),
    },
    Command {
        path: "gm fate reveal",
        about: "Show the table a character's hidden history",
        example: "/gm fate reveal character:Velspere",
        options: &[Param::TARGET],
        handler: Handler::Gm(preview_epitaph),
    },
];

fn roll(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (rulebook, mut dice) = (ctx.rulebook(&gm.campaign)?, ctx.dice(Stream::Secret));
    let writer =
        ChangeWriter::begin(ctx, &gm, &header(ctx, changes::ChangeKind::FateRoll, Told::Nobody, ""))?;
    let mut lines = Vec::new();
    for target in lookup::targets(ctx, gm)? {
        let points = secret_points(&rulebook, &gm, &lookup::load(ctx.db, &gm, target.id)?, &mut *dice)?;
        // The new roll replaces the old one. What has been won and spent since stands.
        let change = (points - ledger::secret_start(ctx.db, gm, &target)?)
            .max(-ledger::secret_fate(ctx.db, gm, &target)?);
        let posted = NewEntry::new(
            &target,
            Pool::SecretFate,
            change,
            &format!("Starting fate rolled afresh: {points}"),
        );
        let balance = amount(
            rulebook.terms(),
            Pool::SecretFate,
            writer.post_as_gm(rulebook.terms(), gm, &target, &posted)?,
        );
        lines.push(format!("{} starts with {points}, and so has {balance}.", bold(&target.name)));
    }
    Ok(receipt(gm, writer.number(gm), audience(Told::Nobody), lines).into())
}

/// The epitaph, and how many entries it has.
fn hidden_history(ctx: &Context, gm: Gm, character: &CharacterSummary) -> Result<(Public, usize)> {
    let count = ledger::count_secret_entries(ctx.db, gm, character)?;
    if count == 0 {
        refuse!("{} has never had secret fate, so there is nothing to reveal.", character.name);
    }
    let window = Window { only: Some(Pool::SecretFate), skip: 0, take: EPITAPH_ENTRIES };
    let (earliest, left) =
        (ledger::earliest(ctx.db, &gm, character, window)?, ledger::secret_fate(ctx.db, gm, character)?);
    Ok((epitaph(gm, ctx.rulebook(&gm.campaign)?.terms(), character, (&earliest, count), left), count))
}

fn preview_epitaph(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let character = lookup::target(ctx, gm)?;
    let (history, length) = hidden_history(ctx, gm, &character)?;
    let reveal = Action::Gm(gm.campaign.id, ForGm::Epitaph(character.id, ctx.request.id, length));
    Ok(Private::from(history)
        .noting("Show this to the whole table? It can't be unseen.")
        .buttons(reveal.confirm("Reveal"))
        .into())
}

pub fn publish_epitaph(
    ctx: &mut Context,
    gm: Gm,
    id: CharacterId,
    preview: RequestId,
    seen: usize,
) -> Result<Private> {
    let character = lookup::listed(ctx.db, &gm, id)?;
    let (history, length) = hidden_history(ctx, gm, &character)?;
    if length != seen || handled::contains(ctx.db, preview)? {
        return Err(stale().into());
    }
    handled::insert(ctx.db, preview)?;
    ctx.announce(&gm, history)?;
    Ok(Private::text(format!("The hidden fate of {} is revealed.", bold(&character.name))))
}

//! Being pinged: `/notifications` and `/nudge`.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Failure, Result};
use crate::commands::ops::waiting;
use crate::ids::RequestId;
use crate::refusal::{refusal, refuse};
use crate::store::access::Viewer;
use crate::store::characters;
use crate::store::waits::{self, Wait};
use crate::time::Time;
use crate::{limits, views};

const PINGS: Optional<OneOf<String>> =
    Optional::one_of("pings", "Leave it out to see how they are set", &["on", "off"]);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "notifications",
        about: "Choose whether turns, requests and nudges ping you",
        example: "/notifications pings:off",
        options: &[PINGS.param],
        handler: Handler::Personal(set),
    },
    Command {
        path: "nudge",
        about: "Ping whoever the fight or the GM's request here is waiting for",
        example: "/nudge",
        options: &[],
        handler: Handler::Table(nudge_here),
    },
];

fn set(ctx: &mut Context) -> Result<Answer> {
    if let Some(pings) = ctx.args.get(&PINGS) {
        waits::set_quiet(ctx.db, ctx.me, pings == "off")?;
    }
    Ok(views::nudge::setting(waits::is_quiet(ctx.db, ctx.me)?).into())
}

fn nudge_here(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    for wait in waits::in_channel(ctx.db, viewer.campaign.id, ctx.place.channel)? {
        if let Some(answer) = nudge(ctx, viewer, wait)? {
            return Ok(answer);
        }
    }
    refuse!(
        "Nothing in this channel is waiting for anyone. A nudge is for a fight's turn, or a GM's request."
    )
}

pub fn pressed(ctx: &mut Context, viewer: &Viewer, panel: RequestId) -> Result<Answer> {
    let wait =
        waits::get(ctx.db, viewer.campaign.id, panel)?.filter(|wait| wait.channel == ctx.place.channel);
    let nudged = wait.map(|wait| nudge(ctx, viewer, wait)).transpose()?.flatten();
    Ok(nudged.ok_or_else(|| refusal!("That is no longer waiting for anyone."))?)
}

/// `None` if nobody is awaited.
fn nudge(ctx: &Context, viewer: &Viewer, wait: Wait) -> Result<Option<Answer>> {
    let Some(mut call) = waiting::call(ctx, viewer, wait, Some(ctx.me))? else { return Ok(None) };
    if !viewer.is_gm() && characters::owned_by(ctx.db, viewer.campaign.id, ctx.me)?.is_empty() {
        refuse!("Only a player or a GM of this campaign can nudge.");
    }
    call.notified().retain(|&member| member != ctx.me);
    if call.notified().is_empty() {
        refuse!("The table is waiting for you. /help leads to what it is.");
    }
    if wait.nudges >= limits::NUDGES {
        refuse!("They have been nudged {} times, which is the limit. A GM can act for them.", limits::NUDGES);
    }
    let minutes = if wait.nudges == 0 { limits::FIRST_NUDGE_MINUTES } else { 60 * limits::NEXT_NUDGE_HOURS };
    let allowed = Time(wait.called_at.0 + 60 * minutes);
    if ctx.now < allowed {
        return Err(Failure::refused(views::nudge::too_soon(allowed)));
    }
    waits::count_nudge(ctx.db, wait, ctx.now)?;
    Ok(Some(Answer::Public(call)))
}

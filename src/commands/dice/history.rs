//! Looking at dice without rolling them: `/odds`, `/history` and `/luck`.

use crate::chat::Member;
use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{DICE, OWN_CHARACTER, SHOW};
use crate::commands::frame::queues::Queue;
use crate::commands::ops::rolls;
use crate::dice::{ErrorKind, Limit, Luck, Odds};
use crate::limits::dice::{ODDS_WORK, SMALL_ODDS_MEMORY};
use crate::store::access::Viewer;
use crate::store::rolls::Room;
use crate::views::roll::{HISTORY_PAGE, history, luck, odds};
use crate::views::{Private, chart};
use crate::{limits, store};

const TYPED: Required<Verbatim> = DICE.about("Any roll, such as 4d6kh3, 1d100<=WS or blades 3").required();
const HIDDEN: Optional<bool> = Optional::flag("hidden", "List the hidden rolls that you may see");
const MEMBER: Optional<Member> = Optional::member("member", "You, unless you pick someone");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "odds",
        about: "Work out a roll's exact odds, with a chart",
        example: "/odds dice:2d6+1>=8",
        options: &[TYPED.param, SHOW.param, OWN_CHARACTER.param],
        handler: Handler::Anywhere(work_out_odds),
    },
    Command {
        path: "history",
        about: "List the campaign's latest rolls",
        example: "/history",
        options: &[HIDDEN.param],
        handler: Handler::Table(|ctx, viewer| {
            page(ctx, viewer, ctx.args.is_set(&HIDDEN), 0).map(Answer::from)
        }),
    },
    Command {
        path: "luck",
        about: "Set a member's public rolls beside what fair dice give",
        example: "/luck show:true",
        options: &[MEMBER.param, SHOW.param],
        handler: Handler::Table(weigh_luck),
    },
];

fn work_out_odds(ctx: &mut Context) -> Result<Answer> {
    let viewer = ctx.viewer_here()?;
    let character = rolls::roller(ctx, viewer.as_ref())?;
    let typed = ctx.args.require(&TYPED)?;
    let is_private = !ctx.args.is_set(&SHOW);
    let read =
        rolls::DiceReader { viewer: viewer.as_ref(), character: character.as_ref(), style: None, is_private }
            .of(ctx, typed)?;
    let (show, throw) = (!is_private && !read.throw.is_private() && !read.has_npc_figures, read.throw);
    let answer = move |worked: Odds| {
        let chart = chart::png(&worked).inspect_err(|error| tracing::error!("{error}")).ok();
        Ok(Answer::shown_if(show, odds(&worked, chart)))
    };
    Ok(Answer::compute(move || match throw.odds_within(ODDS_WORK, SMALL_ODDS_MEMORY) {
        Err(error) if error.kind() == &ErrorKind::Limit(Limit::OddsMemory) => {
            Ok(Answer::queued(Queue::Large, move |_| answer(throw.odds()?)))
        }
        worked => answer(worked?),
    }))
}

pub fn page(ctx: &Context, viewer: &Viewer, hidden: bool, page: usize) -> Result<Private> {
    let (campaign, skip, take) = (viewer.campaign.id, page.saturating_mul(HISTORY_PAGE), HISTORY_PAGE + 1);
    let found = if hidden {
        store::rolls::hidden(ctx.db, viewer, skip, take)
    } else {
        store::rolls::public(ctx.db, campaign, Room::of(&viewer.campaign, ctx.place), skip, take)
    }?;
    Ok(history(viewer, &found, hidden, page))
}

fn weigh_luck(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let member = ctx.args.get(&MEMBER).map_or(ctx.me, |member| member.id);
    let each = store::rolls::luck(
        ctx.db,
        viewer.campaign.id,
        Room::of(&viewer.campaign, ctx.place),
        member,
        limits::LUCK_ROLLS,
    )?;
    let mut all = Luck::default();
    for &one in &each {
        all += one;
    }
    Ok(Answer::shown_if(ctx.args.is_set(&SHOW), luck(member, each.len(), all)))
}

//! Looking at dice without rolling them: `/odds`, `/history` and `/luck`.

use super::answer::{Answer, Outcome, Result};
use super::definition::{Command, Handler, Kind, Param};
use super::queues::Queue;
use super::roll;
use super::scene::Scene;
use crate::dice::{ErrorKind, Limit, Luck, Odds};
use crate::limits;
use crate::limits::dice::{ODDS_WORK, SMALL_ODDS_MEMORY};
use crate::store::access::Viewer;
use crate::store::rolls;
use crate::store::rolls::Room;
use crate::views::roll::{HISTORY_PAGE, history, luck, odds};
use crate::views::{Private, chart};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "odds",
        about: "Work out a roll's exact odds, with a chart",
        example: "/odds dice:2d6+1>=8",
        options: &[
            Param::dice("Any roll, such as 4d6kh3 or 1d100<=WS").required(),
            Param::SHOW,
            Param::OWN_CHARACTER,
        ],
        handler: Handler::Anywhere(work_out_odds),
    },
    Command {
        path: "history",
        about: "List the campaign's latest rolls",
        example: "/history",
        options: &[Param::new("hidden", "List the hidden rolls that you may see", Kind::Flag)],
        handler: Handler::Table(|scene, viewer| {
            page(scene, viewer, scene.args.is_set("hidden"), 0).map(Answer::from)
        }),
    },
    Command {
        path: "luck",
        about: "Set a member's public rolls beside what fair dice give",
        example: "/luck show:true",
        options: &[Param::new("member", "You, unless you pick someone", Kind::Member), Param::SHOW],
        handler: Handler::Table(weigh_luck),
    },
];

fn work_out_odds(scene: &mut Scene) -> Outcome {
    let viewer = scene.viewer_here()?;
    let character = roll::roller(scene, viewer.as_ref())?;
    let typed = scene.args.raw("dice").unwrap_or_default();
    let is_private = !scene.args.is_set("show");
    let read =
        roll::Reading { viewer: viewer.as_ref(), character: character.as_ref(), style: None, is_private }
            .of(scene, typed)?;
    let (show, throw) = (!is_private && !read.throw.is_private() && !read.has_npc_figures, read.throw);
    let answer = move |worked: Odds| {
        let chart = chart::png(&worked).inspect_err(|error| tracing::error!("{error}")).ok();
        Ok(Answer::shown_if(show, odds(&worked, chart)))
    };
    Ok(Answer::aside(move || match throw.odds_within(ODDS_WORK, SMALL_ODDS_MEMORY) {
        Err(error) if error.kind() == &ErrorKind::Limit(Limit::OddsMemory) => {
            Ok(Answer::queued(Queue::Large, move |_| answer(throw.odds()?)))
        }
        worked => answer(worked?),
    }))
}

pub fn page(scene: &Scene, viewer: &Viewer, hidden: bool, page: usize) -> Result<Private> {
    let (campaign, skip, take) = (viewer.campaign.id, page.saturating_mul(HISTORY_PAGE), HISTORY_PAGE + 1);
    let found = if hidden {
        rolls::hidden(scene.db, viewer, skip, take)
    } else {
        rolls::public(scene.db, campaign, Room::of(&viewer.campaign, scene.place), skip, take)
    }?;
    Ok(history(viewer, &found, hidden, page))
}

fn weigh_luck(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let member = scene.args.member("member").map_or(scene.me, |member| member.id);
    let each = rolls::luck(
        scene.db,
        viewer.campaign.id,
        Room::of(&viewer.campaign, scene.place),
        member,
        limits::LUCK_ROLLS,
    )?;
    let mut all = Luck::default();
    for &one in &each {
        all += one;
    }
    Ok(Answer::shown_if(scene.args.is_set("show"), luck(member, each.len(), all)))
}

//! `/character create` and `resume`, and putting a finished character on the books.

use crate::commands::frame::answer::Outcome;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::param::{Param, Suggestions};
use crate::commands::ops::{drafts, roster};
use crate::ids::ServerId;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::Steps;
use crate::rules::{Method, names};
use crate::store::access;
use crate::store::access::Viewer;
use crate::store::drafts::{Draft, Plan, owned_by};
use crate::{limits, text, views};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "character create",
        about: "Roll a new character in the open, step by step",
        example: "/character create name:Velspere Colsen",
        options: &[
            Param::text("name", "The table sees it. It can also come last", limits::NAME),
            Param::one_of(
                "method",
                "guided asks, quick leaves it all to the dice, points buys, enter copies from paper",
                &["guided", "quick", "points", "enter"],
            ),
        ],
        handler: Handler::Server(create),
    },
    Command {
        path: "character resume",
        about: "Go on with a character that you began",
        example: "/character resume",
        options: &[Param::suggested("draft", "Your latest, unless you pick one", Suggestions::Drafts)],
        handler: Handler::Table(resume),
    },
];

fn create(ctx: &mut Context, _: ServerId) -> Outcome {
    let Some(viewer) = ctx.viewer_here()? else { return Ok(views::campaign::offer_to_found().into()) };
    ctx.unless_closed(&viewer.campaign, |ctx| begin(ctx, &viewer))
}

fn begin(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (db, campaign) = (ctx.db, viewer.campaign.id);
    let name = ctx.args.text("name").map(|name| names::legal_name(&name)).transpose()?;
    if let Some(name) = &name
        && roster::is_taken(db, viewer, name, false, None)?
    {
        return Err(roster::taken(name).into());
    }
    roster::ensure_room(db, viewer, false, 1)?;
    if owned_by(db, campaign, ctx.me)?.iter().filter(|draft| draft.character().is_none()).count()
        >= limits::DRAFTS
    {
        refuse!(
            "You have {} unfinished characters, which is the limit. Finish or discard one with /character \
             resume.",
            limits::DRAFTS
        );
    }
    let (method, steps) = match ctx.args.raw("method") {
        Some("quick") => (Method::Rolled, Steps::automatic()),
        Some("points") => (Method::Points, Steps::default()),
        Some("enter") => (Method::Entered, Steps::default()),
        _ => (Method::Rolled, Steps::default()),
    };
    let plan = Plan::Create { method, name, attempt: access::start_character(db, campaign, ctx.me)? };
    drafts::present(ctx, viewer, Draft { steps, ..drafts::new(ctx, viewer, plan) })
}

/// What `/character resume` calls a creation.
pub fn label(draft: &Draft) -> Option<String> {
    let Plan::Create { attempt, .. } = draft.plan else { return None };
    Some(format!("No. {attempt} {}", views::draft::title(draft)))
}

fn resume(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let own = owned_by(ctx.db, viewer.campaign.id, ctx.me)?;
    let mut own: Vec<_> = own.iter().filter_map(|draft| Some((label(draft)?, draft.id))).collect();
    let found = match ctx.args.text("draft") {
        Some(typed) => Some(text::named("unfinished character of yours", &typed, own, |(label, _)| label)?),
        None => own.pop(),
    };
    let (_, id) = found
        .ok_or_else(|| refusal!("You have no unfinished character here. /character create begins one."))?;
    drafts::resume(ctx, viewer, id)
}

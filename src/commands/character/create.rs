//! `/character create` and `resume`.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::{drafts, roster};
use crate::ids::ServerId;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::Steps;
use crate::rules::{Method, names};
use crate::store::access;
use crate::store::access::Viewer;
use crate::store::drafts::{Draft, Plan, owned_by};
use crate::{limits, text, views};

#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Way {
    Guided,
    Quick,
    Points,
    Enter,
}

const NAME: Optional<String> =
    Optional::text("name", "The table sees it. It can also come last", limits::NAME);
const METHOD: Optional<OneOf<Way>> = Optional::one_of(
    "method",
    "guided asks, quick leaves it all to the dice, points buys, enter copies from paper",
    &["guided", "quick", "points", "enter"],
);
const DRAFT: Optional<String> =
    Optional::suggested("draft", "Your latest, unless you pick one", Suggestions::Drafts);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "character create",
        about: "Roll a new character in the open, step by step",
        example: "/character create name:Velspere Colsen",
        options: &[NAME.param, METHOD.param],
        handler: Handler::Server(create),
    },
    Command {
        path: "character resume",
        about: "Go on with a character that you began",
        example: "/character resume",
        options: &[DRAFT.param],
        handler: Handler::Table(resume),
    },
];

fn create(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let Some(viewer) = ctx.viewer_here()? else { return Ok(views::campaign::offer_to_found().into()) };
    ctx.unless_closed(&viewer.campaign, |ctx| begin(ctx, &viewer))
}

fn begin(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (db, campaign) = (ctx.db, viewer.campaign.id);
    let name = ctx.args.get(&NAME).map(|name| names::legal_name(&name)).transpose()?;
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
    let (method, steps) = match ctx.args.get(&METHOD).unwrap_or(Way::Guided) {
        Way::Guided => (Method::Rolled, Steps::default()),
        Way::Quick => (Method::Rolled, Steps::automatic()),
        Way::Points => (Method::Points, Steps::default()),
        Way::Enter => (Method::Entered, Steps::default()),
    };
    let plan = Plan::Create { method, name, attempt: access::start_character(db, campaign, ctx.me)? };
    drafts::present(ctx, viewer, Draft { steps, ..drafts::new(ctx, viewer, plan) })
}

/// The welcome card's button. A second press must not count as a second character.
pub fn pressed(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let half_made =
        owned_by(ctx.db, viewer.campaign.id, ctx.me)?.into_iter().rfind(|draft| draft.character().is_none());
    match half_made {
        Some(draft) => drafts::resume(ctx, viewer, draft.id),
        None => begin(ctx, viewer),
    }
}

/// What `/character resume` calls a creation.
pub fn label(draft: &Draft) -> Option<String> {
    let Plan::Create { attempt, .. } = draft.plan else { return None };
    Some(format!("No. {attempt} {}", views::draft::title(draft)))
}

fn resume(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let own = owned_by(ctx.db, viewer.campaign.id, ctx.me)?;
    let mut own: Vec<_> = own.iter().filter_map(|draft| Some((label(draft)?, draft.id))).collect();
    let found = match ctx.args.get(&DRAFT) {
        Some(typed) => Some(text::named("unfinished character of yours", &typed, own, |(label, _)| label)?),
        None => own.pop(),
    };
    let (_, id) = found
        .ok_or_else(|| refusal!("You have no unfinished character here. /character create begins one."))?;
    drafts::resume(ctx, viewer, id)
}

//! `/gm request`: a check that is asked of the party, or of some of it.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::REASON;
use crate::commands::frame::param::Suggestions;
use crate::commands::frame::sending::Placement;
use crate::commands::ops::checks::{DIFFICULTY, MODIFIER, STAT};
use crate::commands::ops::{checks, lookup, waiting};
use crate::dice::Middling;
use crate::refusal::{Refusal, refuse};
use crate::rules::names::PARTY;
use crate::rules::{Actor, Check, Subject};
use crate::store::access::Gm;
use crate::store::characters::CharacterSummary;
use crate::store::outbox::OnFailure;
use crate::store::panels;
use crate::store::panels::{Panel, RequestedCheck};
use crate::store::rolls::Visibility;
use crate::views::request::RequestView;
use crate::{limits, text, views};

const WHO: Optional<String> = Optional::suggested(
    "who",
    "Characters, with commas between. The party, unless you say",
    Suggestions::Party,
);
const SEEN_BY: Optional<OneOf<Visibility>> =
    Optional::one_of("visibility", "Who sees the results", &["everyone", "gm", "blind"]);
const WHY: Optional<String> = REASON.about("What it is for. It is posted to the table");
const HERE: Optional<bool> =
    Optional::flag("here", "Post it here, even if this is not the home channel or a thread of it");

pub const COMMANDS: &[Command] = &[Command {
    path: "gm request",
    about: "Post a button that each player presses to make a check",
    example: "/gm request stat:I visibility:blind",
    options: &[STAT.param, WHO.param, MODIFIER.param, DIFFICULTY.param, SEEN_BY.param, WHY.param, HERE.param],
    handler: Handler::Gm(request),
}];

fn request(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (args, asked, rulebook) = (ctx.args, asked(ctx, gm)?, ctx.rulebook(&gm.campaign)?);
    let (stat, difficulty) = (checks::for_group(ctx, &gm, &asked)?, args.get(&DIFFICULTY));
    let mut has_choices = false;
    for character in asked.iter().take(limits::GROUP) {
        has_choices |= checks::with_actor(ctx, &gm, character, |actor| {
            ensure_usable(actor, &stat, difficulty)?;
            Ok(checks::usable_in_group(actor, &stat).is_ok_and(|usable| !usable.is_empty()))
        })?;
    }
    let call = RequestedCheck {
        title: rulebook.game.stat_in_words(&stat).map(String::from),
        stat,
        modifier: args.get(&MODIFIER).unwrap_or(0),
        difficulty,
        visibility: args.get(&SEEN_BY).unwrap_or(Visibility::Everyone),
        reason: args.reason(),
        asked: asked.iter().map(|character| (character.id, None)).collect(),
        passes: Vec::new(),
        has_choices,
        unfated: Vec::new(),
    };

    let here = ctx.place.server.filter(|_| args.is_set(&HERE)).map(|_| ctx.place.channel);
    let place = here.map_or_else(|| ctx.require_table_channel(&gm), Ok)?;
    let panel = Panel { channel: place, ..ctx.panel(Some(gm.campaign.id), call) };
    panels::save(ctx.db, &panel)?;
    waiting::begin(ctx, &gm.campaign, panel.id)?;
    let view =
        RequestView { campaign: gm.campaign.id, panel: &panel, party: &asked, terms: rulebook.terms() };
    ctx.redraw(Placement { on_failure: OnFailure::Sender, ..(&panel).into() }, view.first())?;
    Ok(views::request::posted(place).into())
}

/// Those in the `who` option, in the party's order.
fn asked(ctx: &Context, gm: Gm) -> Result<Vec<CharacterSummary>> {
    let mut party = lookup::party(ctx, gm)?;
    let Some(typed) = ctx.args.get(&WHO).filter(|typed| !text::same(value_of(typed), PARTY)) else {
        return Ok(party);
    };
    // A name can have a comma of its own.
    let is_one_name = party.iter().any(|character| text::same(&character.name, &typed));
    let names = if is_one_name { vec![typed.as_str()] } else { text::items(&typed).collect() };
    let mut picked = Vec::new();
    for name in names {
        let CharacterSummary { id, name, .. } = lookup::find(ctx.db, &gm, name)?;
        if !party.iter().any(|character| character.id == id) {
            refuse!("{name} is not one of the living party. Roll for them with /check.");
        }
        picked.push(id);
    }
    if picked.is_empty() {
        refuse!("Name the characters to ask, or leave out who to ask the party.");
    }
    party.retain(|character| picked.contains(&character.id));
    Ok(party)
}

/// A difficulty that the game has no use for is the GM's to correct now, not each player's to meet.
fn ensure_usable(actor: &Actor, name: &str, difficulty: Option<i64>) -> Result<(), Refusal> {
    let (Ok(Subject { stat, .. }), Some(_)) = (&checks::share_of(actor, name), difficulty) else {
        return Ok(());
    };
    let try_with =
        |difficulty| actor.sheet().check(&Check { stat, difficulty, ..Check::default() }, &mut Middling);
    if try_with(None).is_ok() {
        try_with(difficulty)?;
    }
    Ok(())
}

//! `/gm request`: a check that is asked of the whole party.

use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::REASON;
use crate::commands::frame::sending::Placement;
use crate::commands::ops::checks::{DIFFICULTY, MODIFIER, STAT};
use crate::commands::ops::{checks, lookup, rolls};
use crate::ids::RequestId;
use crate::refusal::{refusal, refuse};
use crate::rules::Check;
use crate::store::access::{Gm, Viewer};
use crate::store::outbox::OnFailure;
use crate::store::panels::{Panel, RequestedCheck};
use crate::store::rolls::{CheckRequest, Visibility};
use crate::store::{characters, panels};
use crate::{limits, views};

const SEEN_BY: Optional<OneOf<Visibility>> =
    Optional::one_of("visibility", "Who sees the results", &["everyone", "gm", "blind"]);
const WHY: Optional<String> = REASON.about("What it is for. It is posted to the table");
const HERE: Optional<bool> =
    Optional::flag("here", "Post it here, even if this is not the home channel or a thread of it");

pub const COMMANDS: &[Command] = &[Command {
    path: "gm request",
    about: "Post a button that each player presses to make a check",
    example: "/gm request stat:I visibility:blind",
    options: &[STAT.param, MODIFIER.param, DIFFICULTY.param, SEEN_BY.param, WHY.param, HERE.param],
    handler: Handler::Gm(request),
}];

fn request(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (args, party) = (ctx.args, lookup::party(ctx, gm)?);
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let (mut stats, mut sample) = (Vec::new(), None);
    for character in party.iter().take(limits::GROUP) {
        let character = lookup::load(ctx.db, &gm, character.id)?;
        let own = rulebook.sheet(&gm.campaign, &character)?.stats();
        stats.extend(own.into_iter().filter(|stat| !stats.contains(stat)).collect::<Vec<_>>());
        sample = Some(character);
    }
    let asked_for = checks::find_stat(&args.require(&STAT)?, stats.clone())?;
    let call = RequestedCheck {
        title: rulebook.game.stat_in_words(&asked_for).map(String::from),
        passes: Vec::new(),
        stat: asked_for,
        modifier: args.get(&MODIFIER).unwrap_or(0),
        difficulty: args.get(&DIFFICULTY),
        visibility: args.get(&SEEN_BY).unwrap_or(Visibility::Everyone),
        reason: args.reason(),
        asked: party.iter().map(|character| (character.id, None)).collect(),
    };
    // A difficulty that the game has no use for is the GM's to correct now, not each player's to meet.
    if let Some((sample, stat)) = sample.as_ref().zip(stats.first()).filter(|_| call.difficulty.is_some()) {
        let sheet = rulebook.sheet(&gm.campaign, sample)?;
        let mut dice = crate::dice::Fair::seeded(0, 0);
        let mut try_with =
            |difficulty| sheet.check(&Check { stat, difficulty, ..Check::default() }, &mut dice);
        if try_with(None).is_ok() {
            try_with(call.difficulty)?;
        }
    }
    let here = ctx.place.server.filter(|_| args.is_set(&HERE)).map(|_| ctx.place.channel);
    let place = here.or(ctx.table_channel(&gm)?);
    let place = place.ok_or_else(|| {
        refusal!("The campaign has no home channel to post in. Run /campaign link home:true in one.")
    })?;
    let panel = Panel { channel: place, ..ctx.panel(Some(gm.campaign.id), call) };
    panels::save(ctx.db, &panel)?;
    ctx.redraw(
        Placement { on_failure: OnFailure::Sender, ..(&panel).into() },
        views::request::panel(gm.campaign.id, &panel, &party),
    )?;
    Ok(views::request::posted(place).into())
}

/// A player presses Roll, once for each of their characters that was asked.
pub fn answer(ctx: &mut Context, viewer: &Viewer, id: RequestId) -> Result<Answer> {
    let campaign = viewer.campaign.id;
    let mut panel: Panel<RequestedCheck> = panels::get(ctx.db, campaign, id)?.ok_or_else(stale)?;
    let party = characters::party(ctx.db, campaign)?;
    let RequestedCheck { stat, modifier, difficulty, visibility, asked, passes, .. } = &mut panel.state;
    let own = |id| party.iter().find(|character| character.id == id && character.owner == Some(ctx.me));
    let open = asked
        .iter_mut()
        .filter(|(_, result)| result.is_none())
        .filter_map(|(id, result)| Some((own(*id)?, result)));
    let Some((character, shown)) = open.min_by_key(|(character, _)| Some(character.id) != viewer.active)
    else {
        refuse!("You have no character left to roll for this request. /check makes a roll of your own.");
    };
    let (check_request, visibility) = (
        CheckRequest {
            stat: stat.clone(),
            modifier: *modifier,
            difficulty: *difficulty,
            requested: true,
            ..CheckRequest::default()
        },
        *visibility,
    );
    let (made, result) = checks::make(ctx, viewer, character, check_request, visibility)?;
    let public = visibility == Visibility::Everyone;
    *shown = Some(if public { views::check::on_one_line(&result) } else { "has rolled".into() });
    passes.extend(result.passed().filter(|_| public));
    panels::save(ctx.db, &panel)?;
    let (reply, redrawn) = (
        rolls::record(ctx, Some(viewer), Some(character), visibility, made)?,
        views::request::panel(campaign, &panel, &party),
    );
    if public {
        return Ok(Answer::Redraw(redrawn));
    }
    ctx.redraw((&panel).into(), redrawn)?;
    Ok(reply)
}

//! `/check`: the game's own test, typed or picked from a sheet, and the fate that is spent on it afterwards.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::{CHARACTER, OWN_CHARACTER, VISIBILITY};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::checks::{AGAINST, DIFFICULTY, MODIFIER, PendingCheck, STAT, USING};
use crate::commands::ops::{checks, fights, lookup, rolls};
use crate::ids::{CharacterId, RequestId};
use crate::refusal::{refusal, refuse};
use crate::rules::names::PARTY;
use crate::rules::procedure::Token;
use crate::store::access::{Gm, Viewer};
use crate::store::characters::CharacterSummary;
use crate::store::rolls::{CheckRequest, Visibility};
use crate::{limits, store, text, views};

const FOR: Optional<String> =
    Optional::text("for", "What it is for. The table sees it, unless the roll is hidden", limits::NAME);
const OFF_HAND: Optional<bool> = Optional::flag("off_hand", "It is done with the off hand");
const FATE: Optional<bool> = Optional::flag("fate", "Spend an action point on it, in games that have them");
const AGAINST_STAT: Optional<String> =
    Optional::suggested("against_stat", "What they oppose with, if not the usual", Suggestions::Opposing);

pub const COMMANDS: &[Command] = &[Command {
    path: "check",
    about: "Make the game's own test from a sheet, and see the margin",
    example: "/check stat:WS modifier:-10",
    options: &[
        STAT.param,
        USING.param,
        MODIFIER.param,
        FOR.param,
        OWN_CHARACTER.about("Yours, unless you name one. A GM can give party").param,
        VISIBILITY.param,
        DIFFICULTY.param,
        OFF_HAND.param,
        FATE.param,
        AGAINST.param,
        AGAINST_STAT.param,
    ],
    handler: Handler::Table(check),
}];

fn check(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let args = ctx.args;
    let opponent = args.get(&AGAINST).map(|typed| opponent(ctx, viewer, &typed)).transpose()?;
    if opponent.is_none() && args.get(&AGAINST_STAT).is_some() {
        refuse!("Name the other character too, with the against option.");
    }
    let request = CheckRequest {
        stat: value_of(&args.require(&STAT)?).into(),
        using: args.get(&USING).iter().map(|typed| value_of(typed).into()).collect(),
        label: args.get(&FOR).unwrap_or_default(),
        against: opponent.as_ref().map(|opponent| (opponent.id, args.get(&AGAINST_STAT).unwrap_or_default())),
        modifier: args.get(&MODIFIER).unwrap_or(0),
        difficulty: args.get(&DIFFICULTY),
        off_hand: args.is_set(&OFF_HAND),
        spend_fate: args.is_set(&FATE),
        ..CheckRequest::default()
    };
    if args.get(&CHARACTER).is_some_and(|typed| text::same(value_of(&typed), PARTY)) {
        let gm = viewer.gm().ok_or_else(|| refusal!("Only a GM can make a check for the whole party."))?;
        return for_party(ctx, gm, request);
    }
    let character = lookup::chosen(ctx, viewer)?;
    for_one(ctx, viewer, &character, request, opponent.is_some_and(|opponent| opponent.is_npc()))
}

/// A player knows of the foes on the board, and so is told why they can't oppose one.
fn opponent(ctx: &Context, viewer: &Viewer, typed: &str) -> Result<CharacterSummary> {
    if viewer.is_gm() {
        return lookup::find(ctx.db, viewer, typed);
    }
    let found = fights::find(ctx, viewer, typed)?;
    if found.is_npc() {
        refuse!(
            "Only a GM can roll against {}, since the roll shows both sides' scores. Ask them to, or leave out against.",
            found.name
        );
    }
    Ok(found)
}

fn for_one(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    request: CheckRequest,
    is_against_npc: bool,
) -> Result<Answer> {
    let visibility = rolls::visibility(ctx, character.is_npc() || is_against_npc);
    let made = PendingCheck { viewer, character, request, visibility }.make(ctx)?;
    rolls::record(ctx, Some(viewer), Some(character), visibility, made.roll)
}

/// One private table. Each roll goes in the hidden history, and nobody is told.
fn for_party(ctx: &Context, gm: Gm, request: CheckRequest) -> Result<Answer> {
    let visibility = rolls::visibility(ctx, true);
    if visibility == Visibility::Everyone {
        refuse!("A check for the party is private. /gm request makes one that the table sees.");
    }
    if request.spend_fate || !request.using.is_empty() {
        refuse!(
            "The options using and fate are for one character. With /gm request each player picks their own."
        );
    }
    let mut party = lookup::party(ctx, gm)?;
    party.retain(|character| request.against.as_ref().is_none_or(|(opponent, _)| *opponent != character.id));
    let request = CheckRequest { stat: checks::for_group(ctx, &gm, &party)?, ..request };
    let (mut dice, mut rows) = (rolls::faces_for(ctx, visibility), Vec::new());
    for (place, character) in party.iter().enumerate().take(limits::GROUP) {
        let attempt = PendingCheck { viewer: &gm, character, request: request.clone(), visibility };
        let row = match attempt.make_in_group(ctx, &mut dice)? {
            Ok(made) => {
                rolls::keep(ctx, Some(&gm), Some(character), visibility, made.roll, place)?;
                Ok(made.checked)
            }
            Err(cause) => Err(cause),
        };
        rows.push((character, row));
    }
    if let Some((_, Err(cause))) = rows.first().filter(|_| rows.iter().all(|(_, row)| row.is_err())) {
        return Err(cause.clone().into());
    }
    let heading = views::check::Heading { title: &request.stat, label: &request.label };
    Ok(views::request::party_table(gm, heading, &rows, party.len()).into())
}

/// The menu on a play card.
pub fn picked(ctx: &mut Context, viewer: &Viewer, id: CharacterId) -> Result<Answer> {
    let (character, token): (_, Token) = (lookup::summary(ctx.db, viewer, id)?, ctx.picked()?);
    let stat = checks::with_actor(ctx, viewer, &character, |actor| {
        checks::names(actor).into_iter().find(|name| Token::of(name) == token).ok_or_else(stale)
    })?;
    for_one(ctx, viewer, &character, CheckRequest { stat, ..CheckRequest::default() }, false)
}

/// The button on a result. What comes of it is as private as the first roll.
pub fn spend_fate(
    ctx: &mut Context,
    viewer: &Viewer,
    roll: RequestId,
    sequel: Option<Token>,
) -> Result<Answer> {
    let roll = store::rolls::get(ctx.db, Some(viewer.campaign.id), roll)?;
    let roll = roll.filter(|roll| roll.is_seen_by(ctx.me, viewer.is_gm())).ok_or_else(stale)?;
    let character = lookup::summary(ctx.db, viewer, roll.character.ok_or_else(stale)?)?;
    let made = checks::spend_fate(ctx, viewer, &character, &roll, sequel)?;
    rolls::record(ctx, Some(viewer), Some(&character), roll.visibility, made.roll)
}

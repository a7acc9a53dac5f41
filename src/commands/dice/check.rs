//! `/check`: the game's own test.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{OWN_CHARACTER, VISIBILITY};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::checks::{AGAINST, DIFFICULTY, MODIFIER, STAT};
use crate::commands::ops::{checks, lookup, rolls};
use crate::refusal::refuse;
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::store::rolls::CheckRequest;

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
        MODIFIER.param,
        OWN_CHARACTER.param,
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
    let (args, character) = (ctx.args, lookup::chosen(ctx, viewer)?);
    let stat = args.require(&STAT)?;
    let opponent = args.get(&AGAINST).map(|typed| lookup::find(ctx.db, viewer, &typed)).transpose()?;
    if opponent.is_none() && args.get(&AGAINST_STAT).is_some() {
        refuse!("Name the other character too, with the against option.");
    }
    let visibility =
        rolls::visibility(ctx, character.is_npc() || opponent.as_ref().is_some_and(CharacterSummary::is_npc));
    let opposition = |opponent: CharacterSummary| -> Result<_> {
        Ok((
            opponent.id,
            args.get(&AGAINST_STAT).map_or_else(|| usual_opposition(ctx, viewer, &character, &stat), Ok)?,
        ))
    };
    let request = CheckRequest {
        against: opponent.map(opposition).transpose()?,
        stat,
        modifier: args.get(&MODIFIER).unwrap_or(0),
        difficulty: args.get(&DIFFICULTY),
        off_hand: args.is_set(&OFF_HAND),
        spend_fate: args.is_set(&FATE),
        requested: false,
    };
    let (roll, _) = checks::make(ctx, viewer, &character, request, visibility)?;
    rolls::record(ctx, Some(viewer), Some(&character), visibility, roll)
}

/// What the game meets this stat with, such as Defense for an attack.
fn usual_opposition(
    ctx: &Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    typed: &str,
) -> Result<String> {
    let (rulebook, character) =
        (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, character.id)?);
    let sheet = rulebook.sheet(&viewer.campaign, &character)?;
    let tested = checks::find_stat(typed, sheet.stats())?;
    Ok(sheet.opposed_by(&tested).unwrap_or(&tested).into())
}

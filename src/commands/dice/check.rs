//! The game's own test: `/check`, and `/gm request`, which asks it of the party.

use crate::commands::frame::answer::Outcome;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::{Param, ParamKind, Suggestions};
use crate::commands::ops::checks::{DIFFICULTY, MODIFIER, STAT, make, stat};
use crate::commands::ops::rolls::VISIBILITY;
use crate::commands::ops::{lookup, rolls};
use crate::refusal::refuse;
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::store::rolls::CheckRequest;

pub const COMMANDS: &[Command] = &[Command {
    path: "check",
    about: "Make the game's own test from a sheet, and see the margin",
    example: "/check stat:WS modifier:-10",
    options: &[
        STAT,
        MODIFIER,
        Param::OWN_CHARACTER,
        VISIBILITY,
        DIFFICULTY,
        Param::new("off_hand", "It is done with the off hand", ParamKind::Flag),
        Param::new("fate", "Spend an action point on it, in games that have them", ParamKind::Flag),
        Param::suggested("against", "The other character in an opposed test", Suggestions::Characters),
        Param::suggested("against_stat", "What they oppose with, if not the usual", Suggestions::Opposing),
    ],
    handler: Handler::Table(check),
}];

fn check(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (args, character) = (ctx.args, lookup::chosen(ctx, viewer)?);
    let stat = args.required("stat")?;
    let opponent = args.text("against").map(|typed| lookup::find(ctx.db, viewer, &typed)).transpose()?;
    if opponent.is_none() && args.text("against_stat").is_some() {
        refuse!("Name the other character too, with the against option.");
    }
    let visibility =
        rolls::visibility(ctx, character.is_npc() || opponent.as_ref().is_some_and(CharacterSummary::is_npc));
    let opposition = |opponent: CharacterSummary| -> Result<_> {
        let with =
            args.text("against_stat").map_or_else(|| usual_opposition(ctx, viewer, &character, &stat), Ok)?;
        Ok((opponent.id, with))
    };
    let check_request = CheckRequest {
        against: opponent.map(opposition).transpose()?,
        stat,
        modifier: args.integer("modifier").unwrap_or(0),
        difficulty: args.integer("difficulty"),
        off_hand: args.is_set("off_hand"),
        spend_fate: args.is_set("fate"),
        requested: false,
    };
    let (made, _) = make(ctx, viewer, &character, check_request, visibility)?;
    rolls::record(ctx, Some(viewer), Some(&character), visibility, made)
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
    let sheet = rulebook.open(&viewer.campaign, &character)?;
    let tested = stat(typed, sheet.stats())?;
    Ok(sheet.opposed_by(&tested).unwrap_or(&tested).into())
}

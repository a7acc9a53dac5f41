//! Rolling a game's own test from a sheet.

use super::changes::{ChangeWriter, header};
use super::lookup;
use super::rolls::NewRoll;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::Suggestions;
use crate::refusal::Refusal;
use crate::rules::{Check, Opponent, Posting, TestResult, TrackId};
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::CharacterSummary;
use crate::store::rolls::{CheckRequest, Recipe, Visibility};
use crate::{limits, text, views};

pub const STAT: Required<String> = Optional::suggested("stat", "What to test", Suggestions::Stats).required();
pub const MODIFIER: Optional<i64> =
    Optional::integer("modifier", "A bonus, or a penalty such as -20", -limits::FIGURE, limits::FIGURE);
pub const DIFFICULTY: Optional<i64> = Optional::integer(
    "difficulty",
    "The total to reach, in games that have one",
    -limits::FIGURE,
    limits::FIGURE,
);

pub const AGAINST: Optional<String> =
    Optional::suggested("against", "The other character in an opposed test", Suggestions::Characters);

/// The one of `stats` that was typed, in the sheet's own spelling.
pub fn find_stat(typed: &str, stats: Vec<String>) -> Result<String, Refusal> {
    text::named("stat to test", typed, stats, |stat| stat)
}

/// Rolls a test, and pays its fate point if it takes one.
pub fn make(
    ctx: &Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    request: CheckRequest,
    visibility: Visibility,
) -> Result<(NewRoll, TestResult)> {
    let (campaign, rulebook) = (&viewer.campaign, ctx.rulebook(&viewer.campaign)?);
    let (owned, full) = (lookup::playing(viewer, character)?, lookup::load(ctx.db, viewer, character.id)?);
    let sheet = rulebook.sheet(campaign, &full)?;
    let stat = find_stat(&request.stat, sheet.stats())?;
    let opponent = request.against.as_ref().map(|(id, typed)| -> Result<_> {
        let other = lookup::load(ctx.db, viewer, *id)?;
        let values = rulebook.sheet(campaign, &other)?.values();
        let (stat, score) = text::named("score to oppose with", typed, values, |(name, _)| name)?;
        Ok((other.listed, stat, score))
    });
    let opponent = opponent.transpose()?;
    let against =
        opponent.as_ref().map(|(other, stat, score)| Opponent { name: &other.name, stat, score: *score });
    let CheckRequest { modifier, difficulty, off_hand, spend_fate, .. } = request;
    let mut dice = super::rolls::dice_for(ctx, visibility);
    let result = sheet
        .check(&Check { stat: &stat, modifier, difficulty, off_hand, spend_fate, against }, &mut dice)?;
    if spend_fate {
        let writer =
            ChangeWriter::begin(ctx, viewer, &header(ctx, ChangeKind::Account, Told::about(character), ""))?;
        writer.post(rulebook.terms(), owned, &Posting::new(TrackId::Fate, -1, "Spent on a roll"))?;
    }

    let has_npc = character.is_npc() || opponent.as_ref().is_some_and(|(other, ..)| other.is_npc());
    let roll = NewRoll {
        recipe: Recipe::Check(request),
        summary: format!("{stat}: {}", views::check::verdict(&result)),
        text: views::check::in_full(&result),
        brief: has_npc.then(|| {
            views::check::in_brief(&stat, opponent.as_ref().map(|(other, ..)| &*other.name), &result)
        }),
        luck: dice.luck(),
    };
    Ok((roll, result))
}

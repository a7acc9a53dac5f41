//! Rolling a game's own test from a sheet.

use super::changes::{ChangeWriter, header};
use super::rolls::NewRoll;
use super::{lookup, rolls};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::{Param, Suggestions};
use crate::commands::ops::changes::openly;
use crate::refusal::Refusal;
use crate::rules::{Account, Check, Opponent, Tested};
use crate::store::access::Viewer;
use crate::store::changes;
use crate::store::characters::CharacterSummary;
use crate::store::rolls::{CheckRequest, Recipe, Visibility};
use crate::text::Plain;
use crate::views::markdown::bold;
use crate::{limits, text};

pub const STAT: Param = Param::suggested("stat", "What to test", Suggestions::Stats).required();

pub const MODIFIER: Param =
    Param::integer("modifier", "A bonus, or a penalty such as -20", -limits::FIGURE, limits::FIGURE);

pub const DIFFICULTY: Param = Param::integer(
    "difficulty",
    "The total to reach, in games that have one",
    -limits::FIGURE,
    limits::FIGURE,
);

/// The one of `stats` that was typed, in the sheet's own spelling.
pub fn stat(typed: &str, stats: Vec<String>) -> Result<String, Refusal> {
    text::named("stat to test", typed, stats, |stat| stat)
}

/// Rolls a test, and pays its fate point if it takes one.
pub fn make(
    ctx: &Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    check_request: CheckRequest,
    visibility: Visibility,
) -> Result<(NewRoll, Tested)> {
    let (campaign, rulebook) = (&viewer.campaign, ctx.rulebook(&viewer.campaign)?);
    let (owned, full) = (lookup::playing(viewer, character)?, lookup::load(ctx.db, viewer, character.id)?);
    let sheet = rulebook.open(campaign, &full)?;
    let tested = stat(&check_request.stat, sheet.stats())?;
    let opponent = check_request.against.as_ref().map(|(id, typed)| -> Result<_> {
        let other = lookup::load(ctx.db, viewer, *id)?;
        let (stat, score) = text::named(
            "score to oppose with",
            typed,
            rulebook.open(campaign, &other)?.values(),
            |(name, _)| name,
        )?;
        Ok((other.listed.clone(), stat, score))
    });
    let opponent = opponent.transpose()?;
    let against =
        opponent.as_ref().map(|(other, stat, score)| Opponent { name: &other.name, stat, score: *score });
    let CheckRequest { modifier, difficulty, off_hand, spend_fate, .. } = check_request;
    let mut dice = rolls::dice_for(ctx, visibility);
    let result = sheet
        .check(&Check { stat: &tested, modifier, difficulty, off_hand, spend_fate, against }, &mut dice)?;
    if spend_fate {
        let writer = ChangeWriter::begin(
            ctx,
            viewer,
            &header(ctx, changes::ChangeKind::Account, openly(character), ""),
        )?;
        writer.post(rulebook.terms(), owned, Account::Fate, -1, "Spent on a roll")?;
    }
    let has_npc = character.is_npc() || opponent.as_ref().is_some_and(|(other, ..)| other.is_npc());
    let against = opponent.map(|(other, ..)| format!(" against {}", other.name)).unwrap_or_default();
    let brief =
        has_npc.then(|| check_request.brief(&format!("{tested}{against}"), result.passed, &result.verdict));
    let text = format!("{}\n{}{}", Plain(&result.working), mark(&result), bold(&result.verdict));
    let summary = format!("{tested}: {}", result.verdict);
    Ok((NewRoll { recipe: Recipe::Check(check_request), summary, text, brief, luck: dice.luck() }, result))
}

pub fn mark(result: &Tested) -> &'static str {
    result.passed.map_or("", |passed| if passed { "✅ " } else { "❌ " })
}

//! Wounds and conditions by hand: `/damage`, `/heal`, `/condition` and `/rest`.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::{CHARACTER, FIGHTER};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::fights::Arena;
use crate::commands::ops::{fights, lookup, tracks};
use crate::dice::Formula;
use crate::refusal::refuse;
use crate::rules::fight::{BlowKind, Play};
use crate::rules::{AWAITING_FATE, FateMode, Reset, SeatId, names};
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::{limits, store, text, views};

const AMOUNT: Required<String> =
    Optional::text("amount", "A number, or dice such as 2d6+2. The table sees it", limits::NAME).required();
const IGNORE_ARMOUR: Optional<bool> = Optional::flag("ignore_armour", "Armour doesn't reduce it");
const LOCATION: Optional<String> =
    Optional::suggested("location", "Where, in a game that has locations", Suggestions::Locations);
const PIERCING: Optional<i64> = Optional::integer("piercing", "Its armour piercing", 0, 1_000);
const KIND: Optional<String> = Optional::text("type", "Such as fire, for what resists it", limits::NAME);
const NEW_CONDITION: Required<String> = Optional::suggested(
    "name",
    "One from the rules, or your own words. The table sees it",
    Suggestions::Conditions,
)
.required();
const HELD_CONDITION: Required<String> =
    Optional::suggested("name", "Which one", Suggestions::HeldConditions).required();
const ROUNDS: Optional<u32> =
    Optional::count("rounds", "How long it lasts in a fight", limits::ROUNDS as i64);
const DAYS: Optional<i64> = Optional::integer("days", "One night, by default", 1, 3_650);
const RESTING: Optional<String> =
    Optional::suggested("character", "Yours, unless you name one. A GM can name party", Suggestions::Party);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "damage",
        about: "Take damage, by the game's own rules for armour and wounds",
        example: "/damage amount:7",
        options: &[
            AMOUNT.param,
            LOCATION.param,
            PIERCING.param,
            IGNORE_ARMOUR.param,
            KIND.param,
            FIGHTER.param,
        ],
        handler: Handler::Table(damage),
    },
    Command {
        path: "heal",
        about: "Recover hit points, stamina or levels of a wound",
        example: "/heal amount:4",
        options: &[AMOUNT.param, LOCATION.param, FIGHTER.param],
        handler: Handler::Table(|ctx, viewer| {
            by_amount(ctx, viewer, |who, points, location| Play::Heal { who, points, location })
        }),
    },
    Command {
        path: "condition add",
        about: "Give a character a condition, whose effects then count",
        example: "/condition add name:Prone rounds:2",
        options: &[NEW_CONDITION.param, ROUNDS.param, FIGHTER.param],
        handler: Handler::Table(add_condition),
    },
    Command {
        path: "condition remove",
        about: "End a condition",
        example: "/condition remove name:Prone",
        options: &[HELD_CONDITION.param, FIGHTER.param],
        handler: Handler::Table(remove_condition),
    },
    Command {
        path: "rest",
        about: "Rest: wounds mend, conditions pass, and some tracks reset",
        example: "/rest days:7",
        options: &[DAYS.param, RESTING.param],
        handler: Handler::Table(rest),
    },
];

fn on_one<'v>(ctx: &Context, viewer: &'v Viewer) -> Result<(CharacterSummary, Arena<'v>, SeatId)> {
    let character = fights::doer(ctx, viewer)?;
    let (arena, seats) = Arena::around(ctx, viewer, &[&character])?;
    Ok((character, arena, seats.first().copied().unwrap_or_default()))
}

fn damage(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let kind = if ctx.args.is_set(&IGNORE_ARMOUR) { BlowKind::PastArmour } else { BlowKind::Plain };
    let (piercing, words) = (ctx.args.get(&PIERCING).unwrap_or(0), ctx.args.get(&KIND).into_iter().collect());
    by_amount(ctx, viewer, |who, points, location| Play::Harm {
        who,
        points,
        kind,
        piercing,
        location,
        words,
    })
}

fn by_amount(
    ctx: &mut Context,
    viewer: &Viewer,
    play: impl FnOnce(SeatId, i64, Option<usize>) -> Play,
) -> Result<Answer> {
    let ((character, mut arena, who), rulebook) = (on_one(ctx, viewer)?, ctx.rulebook(&viewer.campaign)?);
    let places = rulebook.game.common().locations;
    let location = ctx
        .args
        .get(&LOCATION)
        .map(|typed| text::named("location", &typed, places.names().enumerate(), |(_, name)| name));
    let formula: Formula = ctx.args.require(&AMOUNT)?.parse()?;
    let full = lookup::load(ctx.db, viewer, character.id)?;
    let rolled = formula.roll(&mut ctx.dice(Stream::Aside), &rulebook.actor(&viewer.campaign, &full)?)?;
    if !formula.has_dice() && !(1..=limits::FIGURE).contains(&rolled.total()) {
        refuse!("The amount is a number from 1 to {}, or dice.", limits::FIGURE);
    }
    let play =
        play(who, rolled.total().clamp(0, limits::FIGURE), location.transpose()?.map(|(place, _)| place));
    // Where fate is secret, the table never sees a GM's damage dice.
    let is_veiled = character.is_npc()
        || (viewer.is_gm() && viewer.campaign.fate == FateMode::Secret && matches!(play, Play::Harm { .. }));
    let dice = formula.has_dice().then(|| views::fight::dice_line(&rolled));
    let played = arena.resolve(ctx, play)?.with_dice(dice, is_veiled);
    arena.answer(ctx, played)
}

fn add_condition(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (_, mut arena, who) = on_one(ctx, viewer)?;
    let typed = ctx.args.require(&NEW_CONDITION)?;
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let condition =
        rulebook.game.common().conditions.get(value_of(&typed)).map_or(typed.as_str(), |listed| listed.name);
    text::check_name("A condition", condition)?;
    if text::same(condition, AWAITING_FATE) {
        refuse!("Only a wound leaves someone at death's door. /damage deals one.");
    }
    arena.play(ctx, Play::Give { who, condition: condition.into(), rounds: ctx.args.get(&ROUNDS) })
}

fn remove_condition(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let ((character, mut arena, who), typed) = (on_one(ctx, viewer)?, ctx.args.require(&HELD_CONDITION)?);
    let is_ruling = !text::fitting(&typed, [AWAITING_FATE], |name| name).is_empty();
    if is_ruling && !viewer.is_gm() {
        refuse!("Whether {} lives is for a GM to decide.", character.name);
    }
    arena.play(ctx, Play::Remove { who, condition: typed })
}

fn rest(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let resting = match (ctx.args.get(&CHARACTER), viewer.gm()) {
        (Some(typed), Some(gm)) if text::same(value_of(&typed), names::PARTY) => lookup::party(ctx, gm)?,
        _ => vec![fights::doer(ctx, viewer)?],
    };
    if resting.len() > limits::GROUP {
        refuse!("At most {} can rest at once. Name each.", limits::GROUP);
    }
    for one in &resting {
        if store::fights::with(ctx.db, viewer.campaign.id, one.id, ctx.place.channel)?.is_some() {
            refuse!("{} is in a fight. A GM ends it with /initiative end.", one.name);
        }
    }
    let holders =
        resting.iter().map(|one| lookup::load(ctx.db, viewer, one.id)).collect::<Result<Vec<_>>>()?;
    let refreshed = tracks::reset(ctx, viewer, &holders, Reset::Rest)?;
    let (mut arena, _) = Arena::apart(ctx, viewer, &resting.iter().collect::<Vec<_>>());
    let played = arena.resolve(ctx, Play::Rest { days: ctx.args.get(&DAYS).unwrap_or(1) })?.noting(refreshed);
    arena.answer(ctx, played)
}

//! `/initiative`: one message that keeps the order of a fight, with or without a campaign.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::{DICE, OWN_CHARACTER};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops;
use crate::commands::ops::fights::ActiveFight;
use crate::commands::ops::{fights, lookup};
use crate::ids::{RequestId, ServerId};
use crate::refusal::refuse;
use crate::rules::names::legal_name;
use crate::store::panels::{CombatantState, Fight};
use crate::views::action::FightMove;
use crate::{limits, text, views};

const ROLL: Optional<Verbatim> =
    DICE.about("A roll or a number, in place of the sheet's own. The table sees a player's");
const OWN_NAME: Optional<String> =
    Optional::text("name", "What the table calls you, if you have no character", limits::NAME);
const NEWCOMER: Required<String> = Optional::suggested(
    "name",
    "A character, an NPC or any name. The table sees it",
    Suggestions::Characters,
)
.required();
const LEAVER: Required<String> =
    Optional::suggested("name", "Who leaves", Suggestions::Combatants).required();

pub const COMMANDS: &[Command] = &[
    Command {
        path: "initiative start",
        about: "Start a fight in this channel, or show the one under way",
        example: "/initiative start",
        options: &[],
        handler: Handler::Server(start),
    },
    Command {
        path: "initiative join",
        about: "Join the fight, by the game's own rule",
        example: "/initiative join",
        options: &[OWN_CHARACTER.param, ROLL.param, OWN_NAME.param],
        handler: Handler::Server(join),
    },
    Command {
        path: "initiative add",
        about: "As the GM, add an NPC or anyone else to the fight",
        example: "/initiative add name:Cultist dice:1d20+2",
        options: &[NEWCOMER.param, ROLL.param],
        handler: Handler::Server(add),
    },
    Command {
        path: "initiative next",
        about: "End a turn and call the next",
        example: "/initiative next",
        options: &[],
        handler: Handler::Server(next),
    },
    Command {
        path: "initiative remove",
        about: "As the GM, take someone out of the fight",
        example: "/initiative remove name:Cultist",
        options: &[LEAVER.param],
        handler: Handler::Server(remove),
    },
    Command {
        path: "initiative end",
        about: "As the GM, end the fight",
        example: "/initiative end",
        options: &[],
        handler: Handler::Server(end),
    },
];

fn start(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let (viewer, under_way) = ActiveFight::find(ctx)?;
    let panel = under_way
        .unwrap_or_else(|| ctx.panel(viewer.as_ref().map(|viewer| viewer.campaign.id), Fight::default()));
    let fight = ActiveFight { viewer, panel };
    Ok(Answer::Panel(fight.panel.id, fight.save(ctx)?.noting(ctx.permission_warning())))
}

fn join(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let mut fight = ActiveFight::here(ctx)?;
    let character = ops::rolls::roller(ctx, fight.viewer.as_ref())?;
    let done =
        fight.join(ctx, character.as_ref(), ctx.args.get(&OWN_NAME).as_deref(), ctx.args.get(&ROLL))?;
    fight.publish(ctx)?;
    Ok(done.into())
}

fn add(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let (mut fight, typed, dice) =
        (ActiveFight::here(ctx)?, ctx.args.require(&NEWCOMER)?, ctx.args.get(&ROLL));
    fight.ensure_leader(ctx)?;
    let character =
        fight.viewer.as_ref().map(|viewer| lookup::search(ctx.db, viewer, &typed)).transpose()?.flatten();
    if character.is_none() && dice.is_none() && fight.viewer.is_some() {
        refuse!(
            "No character or NPC is called \"{typed}\". To add them anyway, give a number or a roll in the dice option."
        );
    }
    let (words, _) = lookup::unmarked(&typed);
    let name = match &character {
        // With dice, the GM may have meant a stranger, so the rest of an NPC's name stays unsaid.
        Some(known) if !(known.is_npc() && dice.is_some() && !text::same(&known.name, words)) => {
            known.name.clone()
        }
        _ => legal_name(words)?,
    };
    let done = fight.enter(
        ctx,
        &name,
        character.as_ref(),
        character.as_ref().and_then(|character| character.owner),
        dice,
    )?;
    fight.publish(ctx)?;
    Ok(done.noting(character.filter(|known| known.name != name).as_ref().map(views::fight::matched)).into())
}

fn next(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let mut fight = ActiveFight::here(ctx)?;
    let call = fight.pass(ctx)?;
    fight.publish(ctx)?;
    Ok(Answer::Public(call))
}

fn remove(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let (mut fight, typed) = (ActiveFight::here(ctx)?, ctx.args.require(&LEAVER)?);
    fight.ensure_leader(ctx)?;
    let order = &fight.panel.state.order;
    let (_, leaver) =
        text::named("fighter here", &typed, fights::labels(order).into_iter().zip(order), |(label, _)| {
            label
        })?;
    let (name, character) = (leaver.name.clone(), leaver.character);
    fight.panel.state.remove(|combatant| combatant.name == name && combatant.character == character);
    let Fight { round, turn, order } = &fight.panel.state;
    let has_fallen_to_the_dead =
        *round > 0 && order.get(*turn).is_some_and(|acting| acting.state == CombatantState::Out);
    if has_fallen_to_the_dead && order.iter().any(|combatant| combatant.state != CombatantState::Out) {
        fight.pass(ctx)?;
    }
    fight.panel.revision += 1;
    fight.publish(ctx)?;
    Ok(views::fight::left(&name).into())
}

fn end(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let fight = ActiveFight::here(ctx)?;
    ctx.redraw((&fight.panel).into(), fight.close(ctx)?)?;
    Ok(Answer::Public(views::fight::over()))
}

pub fn pressed(ctx: &mut Context, id: RequestId, step: FightMove) -> Result<Answer> {
    let mut fight = ActiveFight::here(ctx)?;
    if fight.panel.id != id {
        return Err(stale().into());
    }
    match step {
        FightMove::End => return fight.close(ctx).map(Answer::Redraw),
        FightMove::Next(revision) if revision != fight.panel.revision => return Err(stale().into()),
        FightMove::Next(_) => _ = fight.pass(ctx)?,
        FightMove::Join => {
            let Some(character) = ops::rolls::roller(ctx, fight.viewer.as_ref())? else {
                return Ok(Answer::Form(views::fight::join_form(id, fights::USUAL_DICE)));
            };
            fight.join(ctx, Some(&character), None, None)?;
        }
        FightMove::JoinAs => {
            let [name, dice] = ctx.inputs()?;
            fight.join(ctx, None, Some(name), Some(dice.as_str()).filter(|dice| !dice.trim().is_empty()))?;
        }
    }
    fight.save(ctx).map(Answer::Redraw)
}

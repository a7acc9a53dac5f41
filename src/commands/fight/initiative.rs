//! `/initiative`: one message that keeps the order of a fight, with or without a campaign.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::{DICE, OWN_CHARACTER};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::fights::{Arena, Newcomer, Played};
use crate::commands::ops::{fights, lookup, rolls};
use crate::ids::{RequestId, ServerId};
use crate::refusal::refuse;
use crate::rules::fight::{Play, State};
use crate::rules::names::legal_name;
use crate::store::fights::Fight;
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
        handler: Handler::Server(|ctx, _| in_fight(ctx, join)),
    },
    Command {
        path: "initiative add",
        about: "As the GM, add an NPC or anyone else to the fight",
        example: "/initiative add name:Cultist dice:1d20+2",
        options: &[NEWCOMER.param, ROLL.param],
        handler: Handler::Server(|ctx, _| in_fight(ctx, add)),
    },
    Command {
        path: "initiative next",
        about: "End a turn and call the next",
        example: "/initiative next",
        options: &[],
        handler: Handler::Server(|ctx, _| in_fight(ctx, next)),
    },
    Command {
        path: "initiative remove",
        about: "As the GM, take someone out of the fight",
        example: "/initiative remove name:Cultist",
        options: &[LEAVER.param],
        handler: Handler::Server(|ctx, _| in_fight(ctx, remove)),
    },
    Command {
        path: "initiative end",
        about: "As the GM, end the fight",
        example: "/initiative end",
        options: &[],
        handler: Handler::Server(|ctx, _| in_fight(ctx, end)),
    },
];

fn start(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let viewer = ctx.live_viewer()?;
    let table = viewer.as_ref().map(|viewer| ctx.table_channel(viewer)).transpose()?.flatten();
    let fight = Fight { is_at_table: table == Some(ctx.place.channel), ..Fight::default() };
    let new =
        || Arena::of(viewer.as_ref(), ctx.panel(viewer.as_ref().map(|viewer| viewer.campaign.id), fight));
    let mut arena = Arena::find(ctx, viewer.as_ref())?.unwrap_or_else(new);
    Ok(Answer::Panel(arena.panel.id, arena.save(ctx)?.noting(ctx.permission_warning())))
}

/// Does `work` in this channel's fight.
fn in_fight(ctx: &mut Context, work: impl FnOnce(&mut Context, Arena) -> Result<Answer>) -> Result<Answer> {
    let viewer = ctx.live_viewer()?;
    let mut arena = Arena::here(ctx, viewer.as_ref())?;
    // A character may have been renamed or handed over since.
    arena.cast(ctx)?;
    work(ctx, arena)
}

fn join(ctx: &mut Context, mut arena: Arena) -> Result<Answer> {
    let (character, name) = (rolls::roller(ctx, arena.viewer)?, ctx.args.get(&OWN_NAME));
    let joined = arena.join(
        ctx,
        character.as_ref(),
        (name.as_deref(), ctx.args.get(&ROLL)),
        &mut ctx.dice(Stream::Public),
    )?;
    arena.publish(ctx)?;
    Ok(views::fight::joined(&joined).into())
}

fn add(ctx: &mut Context, mut arena: Arena) -> Result<Answer> {
    let (typed, dice) = (ctx.args.require(&NEWCOMER)?, ctx.args.get(&ROLL));
    arena.ensure_leader(ctx)?;
    let character = arena.viewer.map(|viewer| lookup::search(ctx.db, viewer, &typed)).transpose()?.flatten();
    if character.is_none() && dice.is_none() && arena.viewer.is_some() {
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
    let newcomer = Newcomer { name: &name, dice, ..character.as_ref().map(Newcomer::of).unwrap_or_default() };
    let joined = arena.enter(ctx, &newcomer, &mut ctx.dice(Stream::Public))?;
    arena.publish(ctx)?;
    let hint = character.filter(|known| known.name != name).as_ref().map(views::fight::matched);
    Ok(views::fight::joined(&joined).noting(hint).into())
}

/// Passes the turn on, which the leader or whoever has it may do.
fn pass(ctx: &mut Context, arena: &mut Arena) -> Result<Played> {
    arena.ensure_turn(ctx)?;
    if arena.panel.state.order.is_empty() {
        refuse!("Nobody has joined yet. Press Join, or use /initiative add.");
    }
    if arena.view(ctx, |view| view.seats.iter().all(|seat| seat.state() == State::Dead))? {
        refuse!("Everyone is down. /initiative end ends the fight.");
    }
    arena.resolve(ctx, Play::EndTurn)
}

fn next(ctx: &mut Context, mut arena: Arena) -> Result<Answer> {
    let played = pass(ctx, &mut arena)?;
    arena.answer(ctx, played)
}

fn remove(ctx: &mut Context, mut arena: Arena) -> Result<Answer> {
    let typed = ctx.args.require(&LEAVER)?;
    arena.ensure_leader(ctx)?;
    let order = &arena.panel.state.order;
    let leaver =
        text::named("fighter here", &typed, fights::labels(order).into_iter().zip(order), |(label, _)| {
            label
        })?
        .1
        .clone();
    let had_turn = arena.acting().is_some_and(|acting| acting.seat == leaver.seat);
    arena.panel.state.remove(|combatant| combatant.seat == leaver.seat);
    if had_turn && arena.acting().is_some_and(|next| next.group.is_none() || next.group != leaver.group) {
        let played = arena.resolve(ctx, Play::TakeOverTurn)?;
        arena.answer_privately(ctx, played)?;
    } else {
        arena.publish(ctx)?;
    }
    Ok(views::fight::left(&leaver.name).into())
}

fn end(ctx: &mut Context, mut arena: Arena) -> Result<Answer> {
    arena.ensure_leader(ctx)?;
    arena.play(ctx, Play::EndFight)
}

pub fn pressed(ctx: &mut Context, id: RequestId, step: FightMove) -> Result<Answer> {
    in_fight(ctx, |ctx, mut arena| {
        let played = match step {
            _ if arena.panel.id != id => return Err(stale().into()),
            FightMove::Next(revision) if revision != arena.panel.revision => return Err(stale().into()),
            FightMove::Next(_) => pass(ctx, &mut arena)?,
            FightMove::End => arena.ensure_leader(ctx).and_then(|()| arena.resolve(ctx, Play::EndFight))?,
            FightMove::Finish => return end(ctx, arena),
            FightMove::Join => {
                let Some(character) = rolls::roller(ctx, arena.viewer)? else {
                    return Ok(Answer::Form(views::fight::join_form(id, fights::USUAL_DICE)));
                };
                arena.join(ctx, Some(&character), (None, None), &mut ctx.dice(Stream::Public))?;
                return arena.save(ctx).map(Answer::Redraw);
            }
            FightMove::JoinAs => {
                let [name, dice] = ctx.inputs()?;
                let dice = Some(dice.as_str()).filter(|dice| !dice.trim().is_empty());
                arena.join(ctx, None, (Some(name), dice), &mut ctx.dice(Stream::Public))?;
                return arena.save(ctx).map(Answer::Redraw);
            }
        };
        arena.answer_with_board(ctx, played)
    })
}

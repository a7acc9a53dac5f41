//! `/initiative`: one message that keeps the order of a fight, with or without a campaign.

use crate::chat::{Form, FormInput};
use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::stale;
use crate::commands::frame::param::{Param, Suggestions};
use crate::commands::ops::fights::{ActiveFight, USUAL_DICE, labels};
use crate::commands::ops::{lookup, rolls};
use crate::ids::{RequestId, ServerId};
use crate::refusal::refuse;
use crate::rules::names;
use crate::store::panels::{CombatantState, Fight};
use crate::views::action::{Action, Anywhere, FightMove};
use crate::views::markdown::bold;
use crate::views::{Private, Public};
use crate::{limits, text};

const DICE: Param = Param::dice("A roll or a number, in place of the sheet's own. The table sees a player's");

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
        options: &[
            Param::OWN_CHARACTER,
            DICE,
            Param::text("name", "What the table calls you, if you have no character", limits::NAME),
        ],
        handler: Handler::Server(join),
    },
    Command {
        path: "initiative add",
        about: "As the GM, add an NPC or anyone else to the fight",
        example: "/initiative add name:Cultist dice:1d20+2",
        options: &[
            Param::suggested(
                "name",
                "A character, an NPC or any name. The table sees it",
                Suggestions::Characters,
            )
            .required(),
            DICE,
        ],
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
        options: &[Param::suggested("name", "Who leaves", Suggestions::Combatants).required()],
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

fn start(ctx: &mut Context, _: ServerId) -> Outcome {
    let (viewer, under_way) = ActiveFight::find(ctx)?;
    let panel = under_way
        .unwrap_or_else(|| ctx.panel(viewer.as_ref().map(|viewer| viewer.campaign.id), Fight::default()));
    let fight = ActiveFight { viewer, panel };
    Ok(Answer::Panel(fight.panel.id, fight.save(ctx)?.noting(&ctx.permission_warning())))
}

pub fn join(ctx: &mut Context, _: ServerId) -> Outcome {
    let mut fight = ActiveFight::here(ctx)?;
    let character = rolls::roller(ctx, fight.viewer.as_ref())?;
    let done = fight.join(ctx, character.as_ref(), ctx.args.text("name").as_deref(), ctx.args.raw("dice"))?;
    fight.publish(ctx)?;
    Ok(Private::text(done).into())
}

fn add(ctx: &mut Context, _: ServerId) -> Outcome {
    let (mut fight, typed) = (ActiveFight::here(ctx)?, ctx.args.required("name")?);
    fight.ensure_leader(ctx)?;
    let character =
        fight.viewer.as_ref().map(|viewer| lookup::search(ctx.db, viewer, &typed)).transpose()?.flatten();
    let dice = ctx.args.raw("dice");
    if character.is_none() && dice.is_none() && fight.viewer.is_some() {
        refuse!(
            "No character or NPC is called \"{typed}\". To add them anyway, give a number or a roll in the \
             dice option."
        );
    }
    let (words, _) = lookup::unmarked(&typed);
    let name = match &character {
        // With dice, the GM may have meant a stranger, so the rest of an NPC's name stays unsaid.
        Some(known) if !(known.is_npc() && dice.is_some() && !text::same(&known.name, words)) => {
            known.name.clone()
        }
        _ => names::legal_name(words)?,
    };
    let done = fight.enter(
        ctx,
        &name,
        character.as_ref(),
        character.as_ref().and_then(|character| character.owner),
        dice,
    )?;
    fight.publish(ctx)?;
    let matched = character.filter(|known| known.name != name).map(|npc| {
        format!(
            "-# That is your NPC {}. For someone else, remove them and use another name.",
            bold(&npc.name)
        )
    });
    Ok(Private::text(done).noting(&matched.unwrap_or_default()).into())
}

fn next(ctx: &mut Context, _: ServerId) -> Outcome {
    let mut fight = ActiveFight::here(ctx)?;
    let call = fight.pass(ctx)?;
    fight.publish(ctx)?;
    Ok(Answer::Public(Public::text(call)))
}

fn remove(ctx: &mut Context, _: ServerId) -> Outcome {
    let (mut fight, typed) = (ActiveFight::here(ctx)?, ctx.args.required("name")?);
    fight.ensure_leader(ctx)?;
    let order = &fight.panel.state.order;
    let (_, leaver) =
        text::named("fighter here", &typed, labels(order).into_iter().zip(order), |(label, _)| label)?;
    let (name, character) = (leaver.name.clone(), leaver.character);
    fight.panel.state.remove(|combatant| combatant.name == name && combatant.character == character);
    let Fight { round, turn, order } = &fight.panel.state;
    let has_fallen_to_the_dead =
        *round > 0 && order.get(*turn).is_some_and(|acting| acting.footing == CombatantState::Out);
    if has_fallen_to_the_dead && order.iter().any(|combatant| combatant.footing != CombatantState::Out) {
        fight.pass(ctx)?;
    }
    fight.panel.revision += 1;
    fight.publish(ctx)?;
    Ok(Private::text(format!("{} is out of the fight.", bold(&name))).into())
}

fn end(ctx: &mut Context, _: ServerId) -> Outcome {
    let fight = ActiveFight::here(ctx)?;
    ctx.redraw((&fight.panel).into(), fight.close(ctx)?)?;
    Ok(Answer::Public(Public::text("The fight is over.")))
}

pub fn pressed(ctx: &mut Context, id: RequestId, step: FightMove) -> Outcome {
    let mut fight = ActiveFight::here(ctx)?;
    if fight.panel.id != id {
        return Err(stale().into());
    }
    match step {
        FightMove::End => return fight.close(ctx).map(Answer::Redraw),
        FightMove::Next(revision) if revision != fight.panel.revision => return Err(stale().into()),
        FightMove::Next(_) => fight.pass(ctx)?,
        FightMove::Join => {
            let Some(character) = rolls::roller(ctx, fight.viewer.as_ref())? else {
                return Ok(Answer::Form(join_form(id)));
            };
            fight.join(ctx, Some(&character), None, None)?
        }
        FightMove::JoinAs => {
            let dice = ctx.values.get(1).map(String::as_str).filter(|dice| !dice.trim().is_empty());
            fight.join(ctx, None, Some(ctx.value()), dice)?
        }
    };
    fight.save(ctx).map(Answer::Redraw)
}

fn join_form(id: RequestId) -> Form {
    let input = |label: &str, value: &str| FormInput {
        label: label.into(),
        placeholder: String::new(),
        value: value.into(),
        paragraph: false,
    };
    let id = Action::from(Anywhere::Fight(id, FightMove::JoinAs)).id();
    Form { id, title: "Join the fight".into(), inputs: vec![input("Name", ""), input("Roll", USUAL_DICE)] }
}

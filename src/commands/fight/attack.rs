//! Actions as they are typed: `/attack`, `/cast` and `/act`, in a fight or out of one.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::FIGHTER;
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::checks::{MODIFIER, USING};
use crate::commands::ops::fights::Arena;
use crate::commands::ops::{fights, lookup};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::fight::{AttackOrder, Deed, Doer, Play, Range};
use crate::rules::{Actor, Feature, Manoeuvre, ManoeuvreKind};
use crate::store::access::Viewer;
use crate::{text, views};

const AIMED_AT: Optional<String> =
    Optional::suggested("target", "A foe on the board, or a character", Suggestions::Targets);
const TARGET: Required<String> = AIMED_AT.required();
const WEAPON: Optional<String> =
    Optional::suggested("weapon", "The one in hand, by default", Suggestions::Weapons);
const RANGE: Optional<String> =
    Optional::suggested("range", "A band such as long, or a distance", Suggestions::Ranges);
const MODE: Optional<String> = Optional::suggested(
    "mode",
    "Such as a burst or a charge",
    Suggestions::Manoeuvres(ManoeuvreKind::Attack),
);
const POWER: Required<String> = Optional::suggested(
    "power",
    "One that the character knows",
    Suggestions::Manoeuvres(ManoeuvreKind::Power),
)
.required();
const ACTION: Required<String> = Optional::suggested(
    "action",
    "Such as Aim, First aid or Reload",
    Suggestions::Manoeuvres(ManoeuvreKind::Action),
)
.required();

pub const COMMANDS: &[Command] = &[
    Command {
        path: "attack",
        about: "Attack someone: the roll, the defence, the damage and the wound",
        example: "/attack target:Cultist 1 range:long",
        options: &[
            TARGET.param,
            WEAPON.param,
            MODIFIER.param,
            RANGE.param,
            MODE.param,
            USING.param,
            FIGHTER.param,
        ],
        handler: Handler::Table(attack),
    },
    Command {
        path: "cast",
        about: "Test a power, and apply what it does",
        example: "/cast power:Fire Bolt target:Cultist 1",
        options: &[POWER.param, AIMED_AT.param, MODIFIER.param, USING.param, FIGHTER.param],
        handler: Handler::Table(|ctx, viewer| {
            perform(ctx, viewer, &ctx.args.require(&POWER)?, ManoeuvreKind::Power)
        }),
    },
    Command {
        path: "act",
        about: "Do something besides attacking, such as aiming, reloading or first aid",
        example: "/act action:First aid target:Velspere",
        options: &[ACTION.param, AIMED_AT.param, WEAPON.param, MODIFIER.param, USING.param, FIGHTER.param],
        handler: Handler::Table(|ctx, viewer| {
            perform(ctx, viewer, &ctx.args.require(&ACTION)?, ManoeuvreKind::Action)
        }),
    },
];

fn find_manoeuvre<'s, 'a>(
    actor: &'s Actor<'a>,
    typed: &str,
    kind: ManoeuvreKind,
) -> Result<(&'s Feature<'a>, &'a Manoeuvre), Refusal> {
    let (typed, own) =
        (value_of(typed), || actor.manoeuvres().filter(|(_, manoeuvre)| manoeuvre.kind == kind));
    if let Some(listed) = actor.game().feature(typed).filter(|listed| !actor.has(&listed.name)) {
        refuse!("This character doesn't have {}.", listed.name);
    }
    let what = match kind {
        ManoeuvreKind::Power if own().next().is_none() => {
            refuse!("This character has no powers. /help powers says how to come by some.")
        }
        ManoeuvreKind::Power => "power of theirs",
        ManoeuvreKind::Attack => "way of attacking",
        ManoeuvreKind::Action => "action of theirs",
    };
    text::named(what, typed, own(), |(feature, _)| &feature.name)
}

fn attack(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (args, attacker) = (ctx.args, fights::doer(ctx, viewer)?);
    let target = fights::find(ctx, viewer, &args.require(&TARGET)?)?;
    let (mut arena, seats) = Arena::around(ctx, viewer, &[&attacker, &target])?;
    let [from, to] = seats[..] else { refuse!("Name a target.") };
    arena.ensure_within(ctx, &[&attacker, &target])?;

    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, attacker.id)?);
    let actor = rulebook.actor(&viewer.campaign, &character)?;
    let typed = args.get(&WEAPON).map(|typed| {
        text::named("weapon of theirs", value_of(&typed), actor.weapons(), |armed| armed.name())
    });
    let typed = typed.transpose()?;
    let armed = typed.or(actor.in_hand()).ok_or_else(|| {
        refusal!("There is no weapon with figures in the gear. /help weapons says how to give one some.")
    })?;
    let range = args
        .get(&RANGE)
        .map(|typed| Range::read(value_of(&typed), actor.common(), &rulebook.terms().distance));
    let using =
        args.get(&USING).map(|typed| actor.read_using(&typed, &actor.usable_with(armed), "this attack"));
    let order = AttackOrder {
        way: args
            .get(&MODE)
            .map(|typed| find_manoeuvre(&actor, &typed, ManoeuvreKind::Attack))
            .transpose()?
            .map(|(way, _)| way.name.clone()),
        range: range.transpose()?.or_else(|| arena.panel.state.range.clone()),
        modifier: args.get(&MODIFIER).unwrap_or(0),
        using: using.transpose()?.unwrap_or_default(),
    };
    let play = Play::Attack {
        from,
        to,
        weapon: typed.map(|armed| armed.name().into()),
        order,
        effort: arena.effort(ctx, from)?,
    };
    arena.play(ctx, play)
}

fn perform(ctx: &mut Context, viewer: &Viewer, typed: &str, kind: ManoeuvreKind) -> Result<Answer> {
    let (args, doer) = (ctx.args, fights::doer(ctx, viewer)?);
    let target = args.get(&AIMED_AT).map(|typed| fights::find(ctx, viewer, &typed)).transpose()?;
    let cast: Vec<_> = [&doer].into_iter().chain(&target).collect();
    let (mut arena, seats) = Arena::around(ctx, viewer, &cast)?;
    arena.ensure_within(ctx, &cast)?;
    let who = seats.first().copied().unwrap_or_default();
    let doer_on_board = Doer::One(who, arena.effort(ctx, who)?);

    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, doer.id)?);
    let actor = rulebook.actor(&viewer.campaign, &character)?;
    let is = |name| kind == ManoeuvreKind::Action && text::same(value_of(typed), name);
    let play = match args.get(&WEAPON) {
        Some(weapon) if is(views::fight::DRAW) => Play::Draw(doer_on_board, value_of(&weapon).into()),
        None if is(views::fight::DRAW) => refuse!("Name the weapon too."),
        Some(_) => {
            refuse!("The weapon option goes with {}. Other actions use the one in hand.", views::fight::DRAW)
        }
        None if is(views::fight::RELOAD) => Play::Reload(doer_on_board),
        None => {
            let (feature, manoeuvre) = find_manoeuvre(&actor, typed, kind)?;
            let using = args
                .get(&USING)
                .map(|typed| actor.read_using(&typed, &actor.usable_for(manoeuvre), &feature.name));
            let (name, using) = (feature.name.clone(), using.transpose()?.unwrap_or_default());
            Play::Perform(
                doer_on_board,
                Deed {
                    name,
                    target: seats.get(1).copied(),
                    modifier: args.get(&MODIFIER).unwrap_or(0),
                    using,
                },
            )
        }
    };
    arena.play(ctx, play)
}

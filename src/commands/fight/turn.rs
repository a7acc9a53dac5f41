//! The controls of a turn's card, and the buttons under what came of an action.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::fights::Arena;
use crate::commands::ops::lookup;
use crate::ids::RequestId;
use crate::refusal::{refusal, refuse};
use crate::rules::fight::{AttackOrder, Deed, Doer, Effort, Play, Range};
use crate::rules::procedure::Token;
use crate::rules::{Actor, Armed, SeatId};
use crate::store::access::Viewer;
use crate::store::fights::{self, Step};
use crate::store::panels;
use crate::views::action::{TurnMove, TurnPage};

/// What a press asks for.
enum Wish {
    Play(Play),
    /// The card again, with this much picked for the attack.
    Show(TurnPage, AttackOrder),
}

pub fn pressed(
    ctx: &mut Context,
    viewer: &Viewer,
    id: RequestId,
    revision: u32,
    step: TurnMove,
) -> Result<Answer> {
    let panel = fights::get(ctx.db, viewer.campaign.id, id)?.filter(|panel| panel.revision == revision);
    let over = || {
        refusal!(
            "That turn is over, so nothing changed. Use the latest card, or /initiative start to see the board."
        )
    };
    let mut arena = Arena::of(Some(viewer), panel.ok_or_else(over)?);
    arena.ensure_turn(ctx)?;
    if step == TurnMove::Recall {
        return arena.view(ctx, |view| Answer::Private(view.turn(TurnPage::Main, false).into()));
    }
    let step = if matches!(step, TurnMove::Attack | TurnMove::More) { ctx.picked()? } else { step };
    let (acting, fight) = (arena.acting().ok_or_else(stale)?.clone(), arena.panel.state.clone());

    let wish = match step {
        TurnMove::End => Wish::Play(Play::EndTurn),
        TurnMove::Hit(target) => {
            let order = AttackOrder { range: fight.picked.range.clone().or(fight.range), ..fight.picked };
            Wish::Play(match target.filter(|_| !acting.is_npc()) {
                Some(to) => Play::Attack { from: acting.seat, to, weapon: None, order, effort: Effort::Turn },
                None => Play::Together { target, order },
            })
        }
        step => arena
            .view(ctx, |view| view.leader().and_then(|actor| wish(actor, step, fight.picked.clone())))?
            .ok_or_else(stale)?,
    };
    match wish {
        Wish::Play(Play::Together { target: Some(to), .. })
            if !arena.view(ctx, |view| view.is_standing(to))? =>
        {
            refuse!("That target is down already.")
        }
        Wish::Play(play) => arena.play(ctx, play),
        Wish::Show(page, picked) => {
            if picked != arena.panel.state.picked {
                arena.panel.state.picked = picked;
                panels::save(ctx.db, &arena.panel)?;
            }
            // A foe's options say what it can do, so they are shown to the GM alone.
            arena.view(ctx, |view| match viewer.gm().filter(|_| acting.is_npc()) {
                Some(gm) if step == TurnMove::Open => Answer::Private(view.options(gm, page)),
                Some(gm) => Answer::Refresh(view.options(gm, page)),
                None => Answer::Redraw(view.turn(page, false)),
            })
        }
    }
}

fn wish(actor: &Actor, step: TurnMove, picked: AttackOrder) -> Option<Wish> {
    let is = |token: Token| move |name: &&str| Token::of(name) == token;
    let manoeuvre = |token| actor.manoeuvres().map(|(feature, _)| feature.name.as_str()).find(is(token));
    let perform = |token, target: Option<SeatId>| {
        Some(Wish::Play(Play::Perform(
            Doer::Acting,
            Deed { name: manoeuvre(token)?.into(), target, ..Deed::default() },
        )))
    };
    let show = |picked| Some(Wish::Show(TurnPage::Main, picked));
    match step {
        TurnMove::Open => show(picked),
        TurnMove::Show(page) => Some(Wish::Show(page, picked)),
        TurnMove::Way(None) => show(AttackOrder { way: None, ..picked }),
        TurnMove::Way(Some(token)) => show(AttackOrder { way: Some(manoeuvre(token)?.into()), ..picked }),
        TurnMove::Range(token) => {
            let band = actor.common().ranges.names().find(is(token))?;
            show(AttackOrder { range: Some(Range::Band(band.into())), ..picked })
        }
        TurnMove::Use(token, is_used) => {
            let label = actor
                .usable_with(actor.in_hand()?)
                .into_iter()
                .map(|one| one.label)
                .find(|label| Token::of(label) == token)?;
            let others = picked.using.iter().filter(|used| **used != label).cloned().collect::<Vec<_>>();
            show(AttackOrder {
                using: others.into_iter().chain(is_used.then_some(label)).collect(),
                ..picked
            })
        }
        TurnMove::Do(token, target) => perform(token, target),
        TurnMove::Reload => Some(Wish::Play(Play::Reload(Doer::Acting))),
        TurnMove::Draw(token) => Some(Wish::Play(Play::Draw(
            Doer::Acting,
            actor.weapons().map(Armed::name).find(is(token))?.into(),
        ))),
        TurnMove::Defend(defence) => Some(Wish::Play(Play::Defend(Doer::Acting, defence))),
        TurnMove::Attack | TurnMove::More | TurnMove::Hit(_) | TurnMove::End | TurnMove::Recall => None,
    }
}

/// A player spends an open fate point on a miss, which they can until the round is over.
pub fn turn_miss(ctx: &mut Context, viewer: &Viewer, step: RequestId) -> Result<Answer> {
    let too_late =
        || refusal!("It is too late to change that roll, or a point has been spent on it already.");
    let mut stored = panels::get::<Step>(ctx.db, viewer.campaign.id, step)?.ok_or_else(too_late)?;
    let miss = stored.state.miss.take().ok_or_else(too_late)?;
    let before = &stored.state.before;
    let character = |seat| before.combatant(seat).and_then(|one| one.character).ok_or_else(too_late);
    let attacker = lookup::summary(ctx.db, viewer, character(miss.attacker)?)?;
    lookup::playing(viewer, &attacker)?;
    let mut arena = match stored.state.fight {
        Some(id) => {
            // The last to act in a round has passed the turn into the next.
            let is_recent = |now: &fights::Fight| now.round == before.round || now.last == Some(step);
            let panel = fights::get(ctx.db, viewer.campaign.id, id)?.filter(|panel| is_recent(&panel.state));
            Arena::of(Some(viewer), panel.ok_or_else(too_late)?)
        }
        None => Arena {
            viewer: Some(viewer),
            panel: ctx.panel(Some(viewer.campaign.id), before.clone()),
            is_fight: false,
        },
    };
    panels::save(ctx.db, &stored)?;
    arena.play(ctx, Play::Fate(miss))
}

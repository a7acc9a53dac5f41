//! The board as a GM sees it, with every foe's figures, and what they can change from it.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::fights::Arena;
use crate::ids::RequestId;
use crate::limits;
use crate::rules::fight::Range;
use crate::rules::procedure::Token;
use crate::rules::read_number;
use crate::store::access::Gm;
use crate::store::fights;
use crate::views::action::{BoardMove, TurnPage};

pub fn pressed(ctx: &mut Context, gm: Gm, id: RequestId, step: BoardMove) -> Result<PrivateAnswer> {
    let mut arena = Arena::of(Some(&gm), fights::get(ctx.db, gm.campaign.id, id)?.ok_or_else(stale)?);
    match step {
        BoardMove::Open => return Ok(arena.view(ctx, |view| view.for_gm(gm))?.into()),
        BoardMove::Refresh => {}
        BoardMove::Pick => {
            let seat = ctx.picked()?;
            return Ok(PrivateAnswer::form(
                arena.view(ctx, |view| view.place_form(gm, seat))?.ok_or_else(stale)?,
            ));
        }
        BoardMove::Place(seat) => {
            let [typed] = ctx.inputs()?;
            arena
                .move_to(seat, read_number("A place in the order", typed, -limits::FIGURE..=limits::FIGURE)?);
            arena.publish(ctx)?;
        }
        BoardMove::Range => {
            let (token, rulebook): (Token, _) = (ctx.picked()?, ctx.rulebook(&gm.campaign)?);
            let band = rulebook
                .game
                .common()
                .ranges
                .names()
                .find(|name| Token::of(name) == token)
                .ok_or_else(stale)?;
            arena.panel.state.range = Some(Range::Band(band.into()));
            arena.panel.revision += 1;
            arena.publish(ctx)?;
            if arena.acting().is_some() {
                let card = arena.view(ctx, |view| view.turn(TurnPage::Main, false))?;
                ctx.post(&gm, arena.panel.channel, card)?;
            }
        }
    }
    Ok(PrivateAnswer::refresh(arena.view(ctx, |view| view.for_gm(gm))?))
}

//! The controls on a creation or an advance that is under way, and the log of a finished creation.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::drafts::run::DraftProgress;
use crate::commands::ops::drafts::{DraftMessage, abandon, load, make_move, own_action, page_of, show};
use crate::ids::RequestId;
use crate::store::access::Viewer;
use crate::store::creation_logs;
use crate::views;
use crate::views::action::Move;
use crate::views::draft::OPEN_LOG;
use crate::views::prompt::Prompt;

pub fn pressed(
    ctx: &mut Context,
    viewer: &Viewer,
    id: RequestId,
    revision: u32,
    step: Move,
) -> Result<Answer> {
    let mut draft = load(ctx, viewer, id)?;
    if step == Move::Discard {
        if draft.character().is_some() {
            return discard(ctx, viewer, id);
        }
        return Ok(views::draft::ask_to_discard(viewer.campaign.id, &draft).into());
    }
    let progress = make_move(ctx, viewer, &mut draft, revision, step)?;
    if let (Move::OpenForm, DraftProgress::Question { log, question, .. }) = (step, &progress) {
        let action = own_action(viewer, &draft);
        return Ok(Answer::Form(
            Prompt { draft: &draft, log, question, page: 0, answerable: true, action: &action }.form(),
        ));
    }
    Ok(match show(viewer, &draft, progress, page_of(step)) {
        DraftMessage::Public(message) => Answer::Redraw(message),
        DraftMessage::Private(message) => Answer::Refresh(message),
    })
}

pub fn discard(ctx: &mut Context, viewer: &Viewer, id: RequestId) -> Result<Answer> {
    abandon(ctx, viewer, &load(ctx, viewer, id)?).map(Answer::Refresh)
}

/// Anyone may read it, since it was rolled in the open.
pub fn log(ctx: &Context, viewer: &Viewer, id: RequestId, page: usize) -> Result<Answer> {
    let campaign = viewer.campaign.id;
    let message = views::draft::log(campaign, id, creation_logs::get(ctx.db, campaign, id)?.as_ref(), page);
    Ok(Answer::page(message, page != OPEN_LOG))
}

//! The controls on a creation or an advance that is under way.

use crate::commands::frame::answer::{Answer as Reply, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::ops::drafts::run::DraftProgress;
use crate::commands::ops::drafts::{DraftMessage, abandon, load, make_move, own_action, page_of, show};
use crate::ids::RequestId;
use crate::store::access::Viewer;
use crate::views::Private;
use crate::views::action::{Action, AtTable, Move};
use crate::views::draft::{Prompt, title};
use crate::views::markdown::bold;

pub fn pressed(ctx: &mut Context, viewer: &Viewer, id: RequestId, revision: u32, step: Move) -> Outcome {
    let mut draft = load(ctx, viewer, id)?;
    if step == Move::Discard {
        if draft.character().is_some() {
            return discard(ctx, viewer, id);
        }
        let question =
            format!("Discard {}? It still counts among the characters begun here.", bold(title(&draft)));
        let buttons = Action::Table(viewer.campaign.id, AtTable::Discard(id)).confirm("Discard");
        return Ok(Private::text(question).buttons(buttons).into());
    }
    let reached = make_move(ctx, viewer, &mut draft, revision, step)?;
    if let (Move::OpenForm, DraftProgress::Question { log, question, .. }) = (step, &reached) {
        let action = own_action(viewer, &draft);
        return Ok(Reply::Form(
            Prompt { draft: &draft, log, question, page: 0, answerable: true, action: &action }.form(),
        ));
    }
    Ok(match show(viewer, &draft, reached, page_of(step)) {
        DraftMessage::Public(message) => Reply::Redraw(message),
        DraftMessage::Private(message) => Reply::Refresh(message),
    })
}

pub fn discard(ctx: &mut Context, viewer: &Viewer, id: RequestId) -> Outcome {
    abandon(ctx, viewer, &load(ctx, viewer, id)?).map(Reply::Refresh)
}

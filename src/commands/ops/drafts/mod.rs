//! Taking a creation or an advance one step on, and showing where it stands.

pub mod advance;
mod creation;
pub mod run;

use self::run::{DraftProgress, drop_draft, save};
use crate::chat::ButtonStyle;
use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::sending::Placement;
use crate::ids::RequestId;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure;
use crate::rules::procedure::{Seat, StepAnswer};
use crate::store::access::Viewer;
use crate::store::changes::ChangeKind;
use crate::store::drafts::{Draft, Plan};
use crate::store::outbox::OnFailure;
use crate::store::{changes, drafts};
use crate::views::action::{Action, AtTable, Move};
use crate::views::prompt::Prompt;
use crate::views::{Private, Public, action};

pub fn new(ctx: &Context, viewer: &Viewer, plan: Plan) -> Draft {
    Draft {
        id: ctx.request.id,
        owner: ctx.me,
        channel: ctx.place.channel,
        message: None,
        rules: viewer.campaign.rules,
        revision: 0,
        asked_gm: false,
        waiting: None,
        plan,
        steps: procedure::Steps::default(),
    }
}

/// Takes a draft as far as it goes with this answer.
pub fn proceed(
    ctx: &mut Context,
    viewer: &Viewer,
    draft: &mut Draft,
    answer: Option<StepAnswer>,
) -> Result<DraftProgress> {
    match draft.plan.clone() {
        Plan::Create { method, name, attempt } => {
            creation::proceed(ctx, viewer, draft, answer, (method, name, attempt))
        }
        Plan::Advance { character, offer, .. } => {
            advance::proceed(ctx, viewer, draft, answer, (character, &offer))
        }
    }
}

/// A draft that this viewer may work on.
pub fn load(ctx: &Context, viewer: &Viewer, id: RequestId) -> Result<Draft> {
    let draft = drafts::get(ctx.db, viewer.campaign.id, id)?;
    if let Some(draft) = draft.filter(|draft| draft.owner == ctx.me || viewer.is_gm()) {
        return Ok(draft);
    }
    match changes::outcome_of(ctx.db, viewer.campaign.id, ctx.me, id)? {
        Some(bought) if bought.kind == ChangeKind::Advance => {
            refuse!("That is already bought, so nothing more was spent: {}.", bought.summary)
        }
        Some(_) => refuse!("That character is finished already. /sheet shows it."),
        // One message for both, so that it says nothing of a draft that the member can't see.
        None => refuse!("That is someone else's, or it is finished or cancelled, so nothing changed."),
    }
}

/// Makes one of the moves that take a draft on.
pub fn make_move(
    ctx: &mut Context,
    viewer: &Viewer,
    draft: &mut Draft,
    revision: u32,
    step: Move,
) -> Result<DraftProgress> {
    if draft.revision != revision {
        let again = if draft.character().is_some() { "/advance" } else { "/character resume" };
        refuse!(
            "That step has been answered already, so nothing changed. Use the latest message, or {again}."
        );
    }
    let answer = match step {
        Move::Pick(token) => Some(StepAnswer::Pick(vec![token])),
        Move::Menu => Some(StepAnswer::Pick(
            ctx.values.iter().map(|value| action::decode(value)).collect::<Option<_>>().ok_or_else(stale)?,
        )),
        Move::Focus => Some(StepAnswer::Focus(ctx.picked()?)),
        Move::Submit => Some(StepAnswer::Typed(ctx.values.to_vec())),
        Move::Suggested => Some(StepAnswer::Suggested),
        Move::Done => Some(StepAnswer::Done),
        Move::Nudge(step) => Some(StepAnswer::Nudge(step)),
        Move::Rest => Some(StepAnswer::Rest),
        Move::Back => {
            draft.steps.go_back();
            save(ctx, viewer, draft)?;
            None
        }
        Move::Page(_) | Move::OpenForm | Move::Discard => None,
    };
    proceed(ctx, viewer, draft, answer)
}

pub fn page_of(step: Move) -> usize {
    if let Move::Page(page) = step { page } else { 0 }
}

/// How the draft's own message looks now.
pub enum DraftMessage {
    Public(Public),
    Private(Private),
}

pub fn show(viewer: &Viewer, draft: &Draft, progress: DraftProgress, page: usize) -> DraftMessage {
    match progress {
        DraftProgress::Question { log, question, .. } => {
            let action = own_action(viewer, draft);
            let answerable = question.seat == Seat::Player || viewer.is_gm() || draft.character().is_none();
            let prompt = Prompt { draft, log: &log, question: &question, page, answerable, action: &action };
            prompt.creation().map_or_else(|| DraftMessage::Private(prompt.private()), DraftMessage::Public)
        }
        DraftProgress::Advanced(message) => DraftMessage::Private(message),
        DraftProgress::Dropped(message) if draft.character().is_some() => {
            DraftMessage::Private(message.into())
        }
        DraftProgress::Created(message) | DraftProgress::Dropped(message) => DraftMessage::Public(message),
    }
}

pub fn own_action(viewer: &Viewer, draft: &Draft) -> impl Fn(Move) -> Action + use<> {
    let (campaign, id, revision) = (viewer.campaign.id, draft.id, draft.revision);
    move |step| Action::Table(campaign, AtTable::Draft(id, revision, step))
}

/// Takes a draft on and shows it in a new message.
pub fn present(ctx: &mut Context, viewer: &Viewer, mut draft: Draft) -> Result<Answer> {
    let progress = proceed(ctx, viewer, &mut draft, None)?;
    let open = matches!(progress, DraftProgress::Question { .. });
    Ok(match show(viewer, &draft, progress, 0) {
        DraftMessage::Public(message) if open => Answer::Panel(draft.id, message),
        DraftMessage::Public(message) => Answer::Public(message),
        DraftMessage::Private(message) => Answer::Private(message),
    })
}

pub fn resume(ctx: &mut Context, viewer: &Viewer, id: RequestId) -> Result<Answer> {
    let mut draft = load(ctx, viewer, id)?;
    if draft.channel != ctx.place.channel {
        (draft.channel, draft.message) = (ctx.place.channel, None);
        drafts::save(ctx.db, viewer.campaign.id, &draft)?;
    }
    // One that can no longer go ahead must still be possible to clear.
    let discard =
        Action::Table(viewer.campaign.id, AtTable::Discard(id)).button("Discard it", ButtonStyle::Danger);
    present(ctx, viewer, draft).map_err(|failure| failure.offering([discard]))
}

/// Drops a draft at someone's wish, from a private message.
pub fn abandon(ctx: &mut Context, viewer: &Viewer, draft: &Draft) -> Result<Private> {
    if draft.character().is_some() && draft.steps.has_rolled() && !viewer.is_gm() {
        return Err(refusal!(
            "The dice are down for this advance, so it has to be finished. A GM can cancel it from /advance."
        )
        .into());
    }
    let news = drop_draft(ctx, viewer, draft, if draft.owner == ctx.me { Seat::Player } else { Seat::Gm })?;
    if draft.character().is_none() {
        ctx.redraw(placement(viewer, draft), news.clone())?;
    }
    Ok(news.into())
}

pub fn placement(viewer: &Viewer, draft: &Draft) -> Placement {
    let campaign = Some(viewer.campaign.id);
    Placement {
        id: draft.id,
        campaign,
        channel: draft.channel,
        message: draft.message,
        on_failure: OnFailure::Redraw,
    }
}

//! One run of a procedure over a stored draft.

use std::cell::OnceCell;

use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::rules::procedure;
use crate::rules::procedure::{
    Controller, LogLine, Question, Seat, Step, StepAnswer, Stop, Transcript, Turn,
};
use crate::store::access::Viewer;
use crate::store::drafts;
use crate::store::drafts::Draft;
use crate::text::Markdown;
use crate::views;
use crate::views::{Private, Public};

/// Where a run left a draft.
pub enum DraftProgress {
    /// `for_gm` is what a GM needs to know to answer it, and the table may not.
    Question {
        log: Vec<LogLine>,
        question: Box<Question>,
        for_gm: Option<Markdown>,
    },
    Created(Public),
    Advanced(Private),
    Dropped(Public),
}

/// Runs a procedure over a draft. One that finishes gives its result and log, and its draft is gone.
///
/// The procedure can leave in `for_gm` a line for whichever GM it asks.
pub(super) fn run<T>(
    ctx: &mut Context,
    viewer: &Viewer,
    draft: &mut Draft,
    answer: Option<StepAnswer>,
    for_gm: &OnceCell<Markdown>,
    procedure: impl FnOnce(&mut Transcript) -> Step<T>,
) -> Result<Result<(T, Vec<LogLine>), DraftProgress>> {
    let campaign = &viewer.campaign;
    let turn = Turn {
        answer,
        seat: if viewer.is_gm() { Seat::Gm } else { Seat::Player },
        controller: Controller::Player,
    };
    let progress = procedure::run(draft.steps.clone(), turn, &mut *ctx.dice(Stream::Public), procedure);
    let question = match progress.outcome {
        Ok(result) => {
            drafts::remove(ctx.db, campaign.id, draft.id)?;
            return Ok(Ok((result, progress.log)));
        }
        Err(Stop::Refused(refusal)) => return Err(refusal.into()),
        Err(Stop::Declined(seat)) => {
            return Ok(Err(DraftProgress::Dropped(drop_draft(ctx, viewer, draft, seat)?)));
        }
        Err(Stop::Waiting(question)) => question,
    };
    let asked = || if question.help.is_empty() { question.title.clone() } else { question.help.clone() };
    let waiting = (question.seat == Seat::Gm).then(asked);
    if let Some(asked) = waiting.as_ref().filter(|_| waiting != draft.waiting && !viewer.is_gm()) {
        ctx.alert_gms(campaign, draft.owner, &views::draft::request(draft, asked, for_gm.get()))?;
    }
    if draft.revision == 0 || draft.steps != progress.steps || draft.waiting != waiting {
        draft.asked_gm |= waiting.is_some();
        (draft.steps, draft.waiting) = (progress.steps, waiting);
        save(ctx, viewer, draft)?;
    }
    Ok(Err(DraftProgress::Question { log: progress.log, question, for_gm: for_gm.get().cloned() }))
}

pub(super) fn save(ctx: &Context, viewer: &Viewer, draft: &mut Draft) -> Result<()> {
    draft.revision += 1;
    Ok(drafts::save(ctx.db, viewer.campaign.id, draft)?)
}

pub(super) fn drop_draft(ctx: &mut Context, viewer: &Viewer, draft: &Draft, by: Seat) -> Result<Public> {
    drafts::remove(ctx.db, viewer.campaign.id, draft.id)?;
    let news = views::draft::dropped(draft, by);
    if draft.owner != ctx.me {
        ctx.tell(viewer, draft.owner, news.clone())?;
    }
    Ok(news)
}

//! `/gm inbox`: approvals, fate requests, hidden rolls, and messages that could not be delivered.

use crate::chat::{Address, ButtonStyle, OutboxMessage};
use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops;
use crate::commands::ops::awards::{Award, award};
use crate::commands::ops::drafts::DraftMessage;
use crate::commands::ops::drafts::run::DraftProgress;
use crate::commands::ops::{imports, lookup, payments};
use crate::ids::{CharacterId, InboxItemId, OutboxId, RequestId};
use crate::refusal::{Refusal, refusal};
use crate::rules::TrackId;
use crate::rules::procedure::Seat;
use crate::store::access::Gm;
use crate::store::changes::Told;
use crate::store::drafts::Draft;
use crate::store::inbox::{self, InboxKey};
use crate::store::inbox_items::{InboxItem, InboxKind};
use crate::store::{characters, inbox_items, ledger, outbox, rolls, takeovers};
use crate::views::Private;
use crate::views::action::{Action, ForGm, Move, Ruling, Waiting};
use crate::views::inbox::{InboxLine, OpenItem, back};
use crate::views::prompt::Prompt;
use crate::views::roll::RollView;
use crate::{store, views};

pub const COMMANDS: &[Command] = &[Command {
    path: "gm inbox",
    about: "See what waits for a GM",
    example: "/gm inbox",
    options: &[],
    handler: Handler::Gm(|ctx, gm| page(ctx, gm, 0).map(PrivateAnswer::from)),
}];

const HIDDEN_ROLL: &str = "Hidden roll";

fn dealt_with() -> Refusal {
    refusal!("That has been dealt with already, so nothing changed. /gm inbox shows what still waits.")
}

pub fn page(ctx: &Context, gm: Gm, page: usize) -> Result<Private> {
    let claim = takeovers::pending(ctx.db, gm.campaign.id, ctx.now)?;
    let page = inbox::page(ctx.db, gm, claim.is_some(), page, views::inbox::PAGE)?;
    let line = |&key| match key {
        InboxKey::Takeover => Ok(InboxLine {
            waiting: Waiting::Takeover,
            kind: "Takeover",
            from: claim.and_then(|claim| claim.claimant),
            about: "A server manager claims this campaign".into(),
        }),
        InboxKey::Draft(id) => waiting_draft(ctx, gm, id).map(|draft| InboxLine {
            waiting: Waiting::Draft(id),
            kind: "Approval",
            from: Some(draft.owner),
            about: format!(
                "{}. {}",
                views::draft::title(&draft),
                draft.waiting.as_deref().unwrap_or_default()
            ),
        }),
        InboxKey::Item(id) => {
            let item = inbox_items::get(ctx.db, gm, id)?.ok_or_else(dealt_with)?;
            let (kind, about) = summarise(ctx, gm, &item.kind)?;
            Ok(InboxLine { waiting: Waiting::Item(id), kind, from: Some(item.member), about })
        }
        InboxKey::Undelivered(id) => {
            let (from, about) = match undelivered(ctx, gm, id)?.to {
                Address::Member(member) => (Some(member), "A direct message"),
                Address::Channel(_) | Address::Message(..) => (None, "An announcement"),
            };
            Ok(InboxLine {
                waiting: Waiting::Undelivered(id),
                kind: "Not delivered",
                from,
                about: about.into(),
            })
        }
    };
    let lines = page.keys.iter().map(line).collect::<Result<Vec<_>>>()?;
    Ok(views::inbox::list(gm, &page, &lines))
}

/// A request's kind, and what it is about.
fn summarise(ctx: &Context, gm: Gm, request: &InboxKind) -> Result<(&'static str, String)> {
    let name = |id: CharacterId| {
        characters::summary(ctx.db, &gm, id).map(|found| found.map_or("Someone gone".into(), |one| one.name))
    };
    let why = |reason: &str| if reason.is_empty() { String::new() } else { format!(": {reason}") };
    Ok(match request {
        InboxKind::Fate { character, reason } => {
            ("Fate request", format!("{} calls on fate{}", name(*character)?, why(reason)))
        }
        InboxKind::Payment { from, to, amount, reason } => {
            let money = ctx.rulebook(&gm.campaign)?.terms().coins.show(*amount);
            ("Payment", format!("{} would pay {} {money}{}", name(*from)?, name(*to)?, why(reason)))
        }
        InboxKind::Gear { character, item } => ("Gear", format!("{} would gain {item}", name(*character)?)),
        InboxKind::Sale { character, item, money } => {
            let rulebook = ctx.rulebook(&gm.campaign)?;
            ("Sale", views::gear::sale(&name(*character)?, item, *money, &rulebook.terms().coins))
        }
        InboxKind::Wound { character, .. } => {
            ("Grave wound", format!("{} is at death's door", name(*character)?))
        }
        InboxKind::Import(imported) => ("Import", format!("{}, from a file", imported.name)),
        InboxKind::Roll(id) => {
            let roll = rolls::get(ctx.db, Some(gm.campaign.id), *id)?;
            (HIDDEN_ROLL, roll.map(|roll| RollView { roll: &roll }.inbox_line(gm)).unwrap_or_default())
        }
    })
}

/// A line was picked from the menu.
pub fn open(ctx: &mut Context, gm: Gm) -> Result<Private> {
    match ctx.picked()? {
        Waiting::Draft(id) => open_draft(ctx, gm, id),
        Waiting::Item(id) => open_item(ctx, gm, &inbox_items::get(ctx.db, gm, id)?.ok_or_else(dealt_with)?),
        Waiting::Takeover => Ok(views::inbox::takeover(
            gm,
            takeovers::pending(ctx.db, gm.campaign.id, ctx.now)?.ok_or_else(dealt_with)?,
        )),
        Waiting::Undelivered(id) => Ok(views::inbox::undelivered(gm, undelivered(ctx, gm, id)?)),
    }
}

fn open_item(ctx: &Context, gm: Gm, item: &InboxItem) -> Result<Private> {
    let view = OpenItem { gm, item, about: summarise(ctx, gm, &item.kind)?.1 };
    Ok(match &item.kind {
        InboxKind::Payment { .. } | InboxKind::Gear { .. } | InboxKind::Sale { .. } => {
            view.for_approval(None)
        }
        InboxKind::Wound { character, .. } => {
            let question = ops::wounds::ask(ctx, gm, *character);
            question
                .map_err(|failure| failure.offering([views::inbox::dismiss(gm, item), back(gm)]))?
                .buttons([back(gm)])
        }
        InboxKind::Import(imported) => {
            let preview = imports::preview(ctx, gm, item.member, imported);
            view.for_approval(Some(
                preview.map_err(|failure| failure.offering([views::inbox::dismiss(gm, item), back(gm)]))?,
            ))
        }
        InboxKind::Roll(id) => {
            let roll = rolls::get(ctx.db, Some(gm.campaign.id), *id)?.ok_or_else(dealt_with)?;
            view.to_dismiss(Some(
                RollView { roll: &roll }.for_gm(&gm.campaign.name).ok_or_else(dealt_with)?.into(),
            ))
        }
        InboxKind::Fate { character, .. } => {
            let Some(character) = characters::summary(ctx.db, &gm, *character)? else {
                return Ok(view.to_dismiss(None));
            };
            let (rulebook, held) =
                (ctx.rulebook(&gm.campaign)?, ledger::balance(ctx.db, gm, &character, TrackId::SecretFate)?);
            held.map(|held| view.call_on_fate(rulebook.terms(), held)).into()
        }
    })
}

pub fn rule(ctx: &mut Context, gm: Gm, id: InboxItemId, ruling: Ruling) -> Result<Private> {
    let InboxItem { member, kind, .. } = inbox_items::get(ctx.db, gm, id)?.ok_or_else(dealt_with)?;
    inbox_items::remove(ctx.db, gm, id)?;
    let receipt = match (&kind, ruling) {
        (InboxKind::Fate { character, reason }, Ruling::Spend) => {
            let shares = &[(lookup::summary(ctx.db, &gm, *character)?, -1)];
            // The player's words stay theirs, in the request. The entry is the GM's.
            let spending = Award {
                track: TrackId::SecretFate,
                shares,
                reason: "At the player's call",
                told: Told::Nobody,
            };
            award(ctx, gm, &spending)?.noting(views::inbox::asked_for(reason))
        }
        (InboxKind::Payment { from, to, amount, reason }, Ruling::Approve) => {
            let (from, to) = (lookup::summary(ctx.db, &gm, *from)?, lookup::summary(ctx.db, &gm, *to)?);
            payments::transfer(ctx, &gm, member, (gm.owned(&from), &to), *amount, reason)?
        }
        (InboxKind::Import(imported), Ruling::Approve) => imports::admit(ctx, gm, Some(member), imported)?,
        (InboxKind::Gear { character, item }, Ruling::Approve) => {
            ops::gear::grant(ctx, gm, *character, item.clone())?
        }
        (InboxKind::Sale { character, item, money }, Ruling::Approve) => {
            ops::gear::sell(ctx, &gm, member, &lookup::load(ctx.db, &gm, *character)?, item, *money)?
        }
        (
            InboxKind::Payment { .. }
            | InboxKind::Import(_)
            | InboxKind::Gear { .. }
            | InboxKind::Sale { .. },
            Ruling::Dismiss,
        ) => {
            let news = views::inbox::declined(&summarise(ctx, gm, &kind)?.1);
            ctx.tell(&gm, member, news.clone())?;
            news.into()
        }
        (_, Ruling::Dismiss) => return page(ctx, gm, 0),
        _ => return Err(stale().into()),
    };
    Ok(receipt.buttons([back(gm)]))
}

pub fn clear_rolls(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let campaign = gm.campaign.id;
    if !inbox_items::remove_rolls(ctx.db, gm)? {
        return Ok(PrivateAnswer::next_transaction(move |ctx| ctx.as_gm_of(campaign, clear_rolls)));
    }
    Ok(PrivateAnswer::refresh(page(ctx, gm, 0)?.noting([views::inbox::rolls_cleared()])))
}

fn undelivered(ctx: &Context, gm: Gm, id: OutboxId) -> Result<OutboxMessage> {
    Ok(outbox::failed(ctx.db, gm, id)?.ok_or_else(dealt_with)?)
}

/// Sends an undelivered message `again`, or drops it.
pub fn settle(ctx: &mut Context, gm: Gm, id: OutboxId, again: bool) -> Result<Private> {
    let message = undelivered(ctx, gm, id)?;
    outbox::remove(ctx.db, gm, id)?;
    if again {
        ctx.resend(gm, message)?;
    }
    page(ctx, gm, 0)
}

fn waiting_draft(ctx: &Context, gm: Gm, id: RequestId) -> Result<Draft> {
    Ok(store::drafts::get(ctx.db, gm.campaign.id, id)?
        .filter(|draft| draft.waiting.is_some())
        .ok_or_else(dealt_with)?)
}

fn decision(gm: Gm, draft: &Draft) -> impl Fn(Move) -> Action + use<> {
    let (campaign, id, revision) = (gm.campaign.id, draft.id, draft.revision);
    move |step| Action::Gm(campaign, ForGm::Decide(id, revision, step))
}

fn open_draft(ctx: &mut Context, gm: Gm, id: RequestId) -> Result<Private> {
    let mut draft = waiting_draft(ctx, gm, id)?;
    let (revision, decline) =
        (draft.revision, decision(gm, &draft)(Move::Discard).button("Decline", ButtonStyle::Danger));
    // One that can no longer go ahead, say for lack of XP, must still be possible to clear.
    let progress = ops::drafts::proceed(ctx, &gm, &mut draft, None)
        .map_err(|failure| failure.offering([decline, back(gm)]))?;
    follow_up(ctx, gm, &draft, revision, progress, 0)
}

/// A GM answers a draft's question from the inbox.
pub fn decide(ctx: &mut Context, gm: Gm, id: RequestId, revision: u32, step: Move) -> Result<PrivateAnswer> {
    let mut draft = waiting_draft(ctx, gm, id)?;
    if step == Move::Discard {
        return Ok(PrivateAnswer::refresh(ops::drafts::abandon(ctx, &gm, &draft)?.buttons([back(gm)])));
    }
    let progress = ops::drafts::make_move(ctx, &gm, &mut draft, revision, step)?;
    if let (Move::OpenForm, DraftProgress::Question { log, question, .. }) = (step, &progress) {
        let prompt =
            Prompt { draft: &draft, log, question, page: 0, answerable: true, action: &decision(gm, &draft) };
        return Ok(PrivateAnswer::form(prompt.form()));
    }
    follow_up(ctx, gm, &draft, revision, progress, ops::drafts::page_of(step)).map(PrivateAnswer::refresh)
}

/// Shows the GM their next question, if there is one, and brings the player up to date.
fn follow_up(
    ctx: &mut Context,
    gm: Gm,
    draft: &Draft,
    revision: u32,
    progress: DraftProgress,
    page: usize,
) -> Result<Private> {
    let answered = |is_finished| Some(views::draft::answered(&gm.campaign, ctx.me, draft, is_finished));
    let (next, news) = match &progress {
        DraftProgress::Question { log, question, for_gm } if question.seat == Seat::Gm => {
            let prompt =
                Prompt { draft, log, question, page, answerable: true, action: &decision(gm, draft) };
            (Some(prompt.private().noting(for_gm.clone())), None)
        }
        DraftProgress::Question { .. } => (None, answered(false)),
        DraftProgress::Created(_) | DraftProgress::Advanced(_) => (None, answered(true)),
        DraftProgress::Dropped(_) => (None, None),
    };
    let moved = next.is_none() || draft.revision != revision;
    if let DraftMessage::Public(message) = ops::drafts::show(&gm, draft, progress, 0)
        && moved
    {
        ctx.redraw(ops::drafts::placement(&gm, draft), message)?;
    }
    if let Some(news) = news.filter(|_| draft.owner != ctx.me) {
        ctx.tell(&gm, draft.owner, news)?;
    }
    next.map_or_else(
        || Ok(self::page(ctx, gm, 0)?.noting([views::inbox::answered(views::draft::title(draft))])),
        Ok,
    )
}

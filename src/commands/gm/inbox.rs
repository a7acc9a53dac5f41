//! `/gm inbox`: approvals, fate requests, hidden rolls, and messages that could not be delivered.

use crate::chat::{Address, Button, ButtonStyle, OutboxMessage};
use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::awards::{Award, award};
use crate::commands::ops::drafts::DraftMessage;
use crate::commands::ops::drafts::run::DraftProgress;
use crate::commands::ops::{drafts, gear, imports, lookup, payments};
use crate::ids::{CharacterId, InboxItemId, OutboxId, RequestId};
use crate::refusal::{Refusal, refusal};
use crate::rules::procedure::Seat;
use crate::store::access::Gm;
use crate::store::changes::Told;
use crate::store::drafts::Draft;
use crate::store::inbox::InboxKey;
use crate::store::inbox_items::{InboxItem, InboxKind};
use crate::store::ledger::Pool;
use crate::store::{characters, inbox, inbox_items, ledger, outbox, rolls, takeovers};
use crate::text::Plain;
use crate::views::action::{Action, ForGm, Move, Ruling, Waiting};
use crate::views::draft::{Prompt, title};
use crate::views::inbox::{InboxLine, PAGE, address, back, list};
use crate::views::ledger::amount;
use crate::views::markdown::{bold, mention};
use crate::views::roll::RollView;
use crate::views::{Private, action};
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

pub fn page(ctx: &mut Context, gm: Gm, page: usize) -> Result<Private> {
    let claim = takeovers::pending(ctx.db, gm.campaign.id, ctx.now)?;
    let page = inbox::page(ctx.db, gm, claim.is_some(), page, PAGE)?;
    let item = |&key| match key {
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
            about: format!("{}. {}", title(&draft), draft.waiting.as_deref().unwrap_or_default()),
        }),
        InboxKey::Petition(id) => {
            let petition = inbox_items::get(ctx.db, gm, id)?.ok_or_else(dealt_with)?;
            let (kind, about) = summarise(ctx, gm, &petition.matter)?;
            Ok(InboxLine { waiting: Waiting::Petition(id), kind, from: Some(petition.member), about })
        }
        InboxKey::Letter(id) => {
            let (from, about) = match failed(ctx, gm, id)?.to {
                Address::Member(member) => (Some(member), "A direct message"),
                Address::Channel(_) | Address::Message(..) => (None, "An announcement"),
            };
            Ok(InboxLine { waiting: Waiting::Letter(id), kind: "Not delivered", from, about: about.into() })
        }
    };
    let items = page.keys.iter().map(item).collect::<Result<Vec<_>>>()?;
    Ok(list(gm, &page, &items))
}

/// A petition's kind, and what it is about in plain text.
fn summarise(ctx: &Context, gm: Gm, matter: &InboxKind) -> Result<(&'static str, String)> {
    let name = |id: CharacterId| {
        characters::listed(ctx.db, &gm, id).map(|found| found.map_or("Someone gone".into(), |c| c.name))
    };
    let why = |reason: &str| if reason.is_empty() { String::new() } else { format!(": {reason}") };
    Ok(match matter {
        InboxKind::Fate { character, reason } => {
            ("Fate request", format!("{} calls on fate{}", name(*character)?, why(reason)))
        }
        InboxKind::Payment { from, to, amount, reason } => {
            let money = ctx.rulebook(&gm.campaign)?.terms().coins.show(*amount);
            ("Payment", format!("{} would pay {} {money}{}", name(*from)?, name(*to)?, why(reason)))
        }
        InboxKind::Gear { character, item } => ("Gear", format!("{} would gain {item}", name(*character)?)),
        InboxKind::Import(imported) => ("Import", format!("{}, from a file", imported.name)),
        InboxKind::Roll(id) => match rolls::get(ctx.db, Some(gm.campaign.id), *id)? {
            Some(roll) => (HIDDEN_ROLL, RollView { roll: &roll }.inbox_line(gm)),
            None => (HIDDEN_ROLL, String::new()),
        },
    })
}

/// An item was picked from the menu.
pub fn open(ctx: &mut Context, gm: Gm) -> Result<Private> {
    let action = |action| Action::Gm(gm.campaign.id, action);
    let (message, buttons) = match action::decode(ctx.value()).ok_or_else(stale)? {
        Waiting::Draft(id) => return open_draft(ctx, gm, id),
        Waiting::Petition(id) => {
            open_petition(ctx, gm, &inbox_items::get(ctx.db, gm, id)?.ok_or_else(dealt_with)?)?
        }
        Waiting::Takeover => {
            let claim = takeovers::pending(ctx.db, gm.campaign.id, ctx.now)?.ok_or_else(dealt_with)?;
            (
                Private::text(views::campaign::takeover(claim)),
                vec![action(ForGm::RefuseTakeover).main("Refuse")],
            )
        }
        Waiting::Letter(id) => {
            let OutboxMessage { to, mut message, .. } = failed(ctx, gm, id)?;
            message.controls.clear();
            message.text = format!("This did not reach {}:\n{}", address(to), message.text);
            (
                Private::new(message),
                vec![
                    action(ForGm::Letter(id, true)).main("Try again"),
                    action(ForGm::Letter(id, false)).plain("Dismiss"),
                ],
            )
        }
    };
    Ok(message.buttons(buttons.into_iter().chain([back(gm)])))
}

fn open_petition(ctx: &Context, gm: Gm, petition: &InboxItem) -> Result<(Private, Vec<Button>)> {
    let button = |ruling, label: &str, style| {
        Action::Gm(gm.campaign.id, ForGm::Petition(petition.id, ruling)).button(label, style)
    };
    let yes_or_no = || {
        vec![
            button(Ruling::Approve, "Approve", ButtonStyle::Main),
            button(Ruling::Dismiss, "Decline", ButtonStyle::Danger),
        ]
    };
    let dismiss = button(Ruling::Dismiss, "Dismiss", ButtonStyle::Plain);
    let about = format!("{} · {}", Plain(&summarise(ctx, gm, &petition.matter)?.1), mention(petition.member));
    Ok(match &petition.matter {
        InboxKind::Payment { .. } | InboxKind::Gear { .. } => (Private::text(about), yes_or_no()),
        InboxKind::Import(imported) => {
            let preview = imports::preview(ctx, gm, petition.member, imported);
            (preview.map_err(|failure| failure.offering([dismiss, back(gm)]))?.noting(&about), yes_or_no())
        }
        InboxKind::Roll(id) => {
            let roll = rolls::get(ctx.db, Some(gm.campaign.id), *id)?.ok_or_else(dealt_with)?;
            let view = RollView { roll: &roll }.for_gm(&gm.campaign.name);
            (view.ok_or_else(dealt_with)?, vec![dismiss])
        }
        InboxKind::Fate { character, .. } => {
            let Some(character) = characters::listed(ctx.db, &gm, *character)? else {
                return Ok((Private::text(about), vec![dismiss]));
            };
            let secret = ledger::secret_fate(ctx.db, gm, &character)?;
            let held = amount(ctx.rulebook(&gm.campaign)?.terms(), Pool::SecretFate, secret);
            let spend =
                (secret > 0).then(|| button(Ruling::Spend, "Spend a secret point", ButtonStyle::Main));
            let text =
                format!("{about}\nThey have {held}.\n-# Whichever you press, the player sees nothing.");
            (Private::text(text), spend.into_iter().chain([dismiss]).collect())
        }
    })
}

pub fn rule(ctx: &mut Context, gm: Gm, id: InboxItemId, ruling: Ruling) -> Result<Private> {
    let InboxItem { member, matter, .. } = inbox_items::get(ctx.db, gm, id)?.ok_or_else(dealt_with)?;
    inbox_items::remove(ctx.db, gm, id)?;
    let receipt = match (&matter, ruling) {
        (InboxKind::Fate { character, reason }, Ruling::Spend) => {
            let shares = &[(lookup::listed(ctx.db, &gm, *character)?, -1)];
            // The player's words stay theirs, in the request. The entry is the GM's.
            let receipt = award(
                ctx,
                gm,
                &Award { pool: Pool::SecretFate, shares, reason: "At the player's call", told: Told::Nobody },
            )?;
            if reason.is_empty() {
                receipt
            } else {
                receipt.noting(&format!("-# Asked for: {}", Plain(reason)))
            }
        }
        (InboxKind::Payment { from, to, amount, reason }, Ruling::Approve) => {
            let (from, to) = (lookup::listed(ctx.db, &gm, *from)?, lookup::listed(ctx.db, &gm, *to)?);
            payments::transfer(ctx, &gm, member, (gm.owned(&from), &to), *amount, reason)?
        }
        (InboxKind::Import(imported), Ruling::Approve) => imports::admit(ctx, gm, Some(member), imported)?,
        (InboxKind::Gear { character, item }, Ruling::Approve) => {
            gear::grant(ctx, gm, *character, item.clone())?
        }
        (InboxKind::Payment { .. } | InboxKind::Import(_) | InboxKind::Gear { .. }, Ruling::Dismiss) => {
            let news =
                Private::text(format!("A GM declined this: {}", Plain(&summarise(ctx, gm, &matter)?.1)));
            ctx.tell(&gm, member, news.clone())?;
            news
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
    Ok(PrivateAnswer::refresh(page(ctx, gm, 0)?.noting("The rolls are still in `/history hidden:true`.")))
}

fn failed(ctx: &Context, gm: Gm, id: OutboxId) -> Result<OutboxMessage> {
    Ok(outbox::failed(ctx.db, gm, id)?.ok_or_else(dealt_with)?)
}

pub fn letter(ctx: &mut Context, gm: Gm, id: OutboxId, again: bool) -> Result<Private> {
    let OutboxMessage { to, message, .. } = failed(ctx, gm, id)?;
    outbox::remove(ctx.db, gm, id)?;
    if again {
        let to = if let Address::Member(_) = to { to } else { gm.campaign.home.map_or(to, Address::Channel) };
        ctx.send(to, message, ctx.sender(&gm))?;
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
    let reached = drafts::proceed(ctx, &gm, &mut draft, None)
        .map_err(|failure| failure.offering([decline, back(gm)]))?;
    follow_up(ctx, gm, &draft, revision, reached, 0)
}

/// A GM answers a draft's question from the inbox.
pub fn decide(ctx: &mut Context, gm: Gm, id: RequestId, revision: u32, step: Move) -> Result<PrivateAnswer> {
    let mut draft = waiting_draft(ctx, gm, id)?;
    if step == Move::Discard {
        return Ok(PrivateAnswer::refresh(drafts::abandon(ctx, &gm, &draft)?.buttons([back(gm)])));
    }
    let reached = drafts::make_move(ctx, &gm, &mut draft, revision, step)?;
    if let (Move::OpenForm, DraftProgress::Question { log, question, .. }) = (step, &reached) {
        let prompt =
            Prompt { draft: &draft, log, question, page: 0, answerable: true, action: &decision(gm, &draft) };
        return Ok(PrivateAnswer::form(prompt.form()));
    }
    follow_up(ctx, gm, &draft, revision, reached, drafts::page_of(step)).map(PrivateAnswer::refresh)
}

/// Shows the GM their next question, if there is one, and brings the player up to date.
fn follow_up(
    ctx: &mut Context,
    gm: Gm,
    draft: &Draft,
    revision: u32,
    reached: DraftProgress,
    page: usize,
) -> Result<Private> {
    let (next, outcome) = match &reached {
        DraftProgress::Question { log, question, for_gm } if question.seat == Seat::Gm => {
            let prompt =
                Prompt { draft, log, question, page, answerable: true, action: &decision(gm, draft) };
            (Some(prompt.private().noting(for_gm)), None)
        }
        DraftProgress::Question { .. } if draft.character().is_some() => {
            (None, Some("has its answer. Go on with `/advance`."))
        }
        DraftProgress::Question { .. } => {
            (None, Some("has its answer. Go on in its message, or with `/character resume`."))
        }
        DraftProgress::Created(_) | DraftProgress::Advanced(_) => (None, Some("is approved.")),
        DraftProgress::Dropped(_) => (None, None),
    };
    let moved = next.is_none() || draft.revision != revision;
    if let DraftMessage::Public(message) = drafts::show(&gm, draft, reached, 0)
        && moved
    {
        ctx.redraw(drafts::placement(&gm, draft), message)?;
    }
    if let Some(outcome) = outcome.filter(|_| draft.owner != ctx.me) {
        let news = format!("{} {outcome}", bold(title(draft)));
        ctx.tell(&gm, draft.owner, views::inbox::letter(&gm.campaign, ctx.me, &news))?;
    }
    next.map_or_else(|| Ok(self::page(ctx, gm, 0)?.noting(&format!("Answered: {}.", bold(title(draft))))), Ok)
}

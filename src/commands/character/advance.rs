//! `/advance`: what a character can gain, and gaining it in one transaction.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::OWN_CHARACTER;
use crate::commands::ops::drafts::DraftMessage;
use crate::commands::ops::drafts::advance::offers;
use crate::commands::ops::{drafts, lookup};
use crate::ids::CharacterId;
use crate::limits;
use crate::refusal::refuse;
use crate::rules::procedure::Token;
use crate::store::access::Viewer;
use crate::store::drafts::{Draft, Plan, advances_of, owned_by, remove};
use crate::store::ledger;
use crate::views::Private;
use crate::views::advance::Offers;

pub const COMMANDS: &[Command] = &[Command {
    path: "advance",
    about: "See what a character can buy or gain now, and take it",
    example: "/advance",
    options: &[OWN_CHARACTER.param],
    handler: Handler::Table(list),
}];

fn list(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    page(ctx, viewer, lookup::chosen(ctx, viewer)?.id, 0).map(Answer::from)
}

/// The viewer's unfinished advances of one character.
fn begun(ctx: &Context, viewer: &Viewer, character: CharacterId) -> Result<Vec<Draft>> {
    let mut own = owned_by(ctx.db, viewer.campaign.id, ctx.me)?;
    own.retain(|draft| draft.character() == Some(character));
    Ok(own)
}

/// Whether there is more to a draft than a question that can simply be asked again.
fn is_under_way(draft: &Draft) -> bool {
    draft.asked_gm || draft.steps.has_rolled()
}

pub fn page(ctx: &mut Context, viewer: &Viewer, id: CharacterId, page: usize) -> Result<Private> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, id)?);
    let balances = ledger::owner_balances(ctx.db, lookup::playing(viewer, &character)?)?;
    let offers = &offers(viewer, &*rulebook.sheet(&viewer.campaign, &character)?, &balances);
    // A GM also sees the player's, to clear one that can no longer go ahead.
    let mut under_way =
        if viewer.is_gm() { advances_of(ctx.db, viewer.campaign.id, id)? } else { begun(ctx, viewer, id)? };
    under_way.retain(|draft| draft.character() == Some(id) && is_under_way(draft));
    under_way.truncate(limits::DRAFTS);
    let (campaign, terms) = (viewer.campaign.id, rulebook.terms());
    Ok(Offers { campaign, character: &character, terms, balances, offers, under_way: &under_way, page }
        .private())
}

/// An offer was picked from the menu.
pub fn begin(ctx: &mut Context, viewer: &Viewer, id: CharacterId) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, id)?);
    let balances = ledger::owner_balances(ctx.db, lookup::playing(viewer, &character)?)?;
    let picked: Token = ctx.picked()?;
    let offers = offers(viewer, &*rulebook.sheet(&viewer.campaign, &character)?, &balances);
    let offer = offers.into_iter().find(|offer| Token::of(&offer.id) == picked).ok_or_else(stale)?;

    let (under_way, idle): (Vec<_>, Vec<_>) = begun(ctx, viewer, id)?.into_iter().partition(is_under_way);
    if under_way.iter().any(|draft| draft.steps.has_rolled()) {
        refuse!("The dice are down for an earlier advance. Run /advance and finish that one first.");
    }
    if under_way.len() >= limits::DRAFTS {
        refuse!(
            "{} advances are waiting already, which is the limit. Finish or cancel one in /advance.",
            limits::DRAFTS
        );
    }
    idle.iter().try_for_each(|draft| remove(ctx.db, viewer.campaign.id, draft.id))?;

    let title = format!("{}: {}", character.name, offer.title);
    let mut draft = drafts::new(ctx, viewer, Plan::Advance { character: id, offer: offer.id, title });
    let reached = drafts::proceed(ctx, viewer, &mut draft, None)?;
    Ok(match drafts::show(viewer, &draft, reached, 0) {
        DraftMessage::Public(message) => Answer::Refresh(message.into()),
        DraftMessage::Private(message) => Answer::Refresh(message),
    })
}

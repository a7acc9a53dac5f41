//! An advance's procedure, and paying for it.

use std::cell::OnceCell;

use super::run;
use super::run::DraftProgress;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::changes::{ChangeWriter, header, with_sheet};
use crate::commands::ops::{lookup, milestones, settings, tracks};
use crate::ids::CharacterId;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::{Ask, Seat, Stop, Transcript};
use crate::rules::{Health, Offer, OwnerBalances, Sheet, procedure};
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, Told};
use crate::store::drafts::Draft;
use crate::store::ledger;
use crate::views;

/// The offers as this viewer has them.
pub fn offers(viewer: &Viewer, sheet: &dyn Sheet, balances: &OwnerBalances) -> Vec<Offer> {
    let bars = [
        (sheet.damage_track().is_some_and(|life| life.health() == Health::Dead), "the character is dead"),
        (viewer.campaign.options.on(&settings::LOCK), "the GM has locked advances for now"),
    ];
    let bar = bars.into_iter().find(|&(holds, _)| holds && !viewer.is_gm());
    let seen = sheet.offers(balances).into_iter().filter(|offer| viewer.is_gm() || !offer.gm_only);
    seen.map(|offer| offer.blocked_by(bar.map(|(_, reason)| reason.into()))).collect()
}

/// Every step checks the offer and the balances afresh, and the last one pays, rolls and saves together.
pub fn proceed(
    ctx: &mut Context,
    viewer: &Viewer,
    draft: &mut Draft,
    answer: Option<procedure::StepAnswer>,
    (id, offer): (CharacterId, &str),
) -> Result<DraftProgress> {
    let (db, campaign) = (ctx.db, &viewer.campaign);
    if draft.rules != campaign.rules && !draft.steps.has_rolled() {
        refuse!(
            "The rules have changed since this advance was begun. Cancel it, and pick it again in /advance."
        );
    }
    let (rulebook, character) = (ctx.rulebook_of(campaign, draft.rules)?, lookup::load(db, viewer, id)?);
    let owned = lookup::playing(viewer, &character)?;
    let (balances, mut sheet) = (ledger::owner_balances(db, owned)?, rulebook.sheet(campaign, &character)?);
    let offer = offers(viewer, &*sheet, &balances).into_iter().find(|open| open.id == offer);
    let offer = offer.ok_or_else(|| refusal!("That is no longer on offer. /advance shows what is."))?;
    if let Some(reason) = &offer.blocked {
        refuse!("{} is out of reach: {reason}.", offer.title);
    }
    let procedure = |t: &mut Transcript| {
        // A priced offer asks before it charges. Any other could go off at a slip of the thumb.
        let ask = Ask::new("begin", &offer.title)
            .help("Once a die is rolled, it stands.")
            .suggest("Go ahead")
            .unlogged();
        if offer.price.is_none() && t.choose(&ask, ["Go ahead", procedure::NOT_NOW])? != "Go ahead" {
            return Err(Stop::Declined(Seat::Player));
        }
        sheet.advance(t, &offer.id, &balances)
    };
    let (change, log) = match run::run(ctx, viewer, draft, answer, &OnceCell::new(), procedure)? {
        Ok(finished) => finished,
        Err(progress) => return Ok(progress),
    };
    let header =
        header(ctx, ChangeKind::Advance, Told::about(&character), &change.summary).asked_by(draft.owner);
    let after = with_sheet(&character, &*sheet)?;
    let news = milestones::card(ctx, (campaign, &rulebook), [&character, &after], (&change.summary, &log))?
        .unwrap_or_else(|| views::advance::news(&character, &change.summary, &log));

    tracks::open_for(ctx, viewer, &character, &change.postings)?;
    let writer = ChangeWriter::under(ctx, viewer, &header)?;
    writer.recording.finishes(draft.id)?;
    writer.apply(rulebook.terms(), owned, &character, after, change)?;
    if !character.is_npc() {
        ctx.announce(viewer, news.clone())?;
    }
    let xp = ledger::owner_balances(db, owned)?.xp;
    Ok(DraftProgress::Advanced(views::advance::taken(news, campaign.id, &character, rulebook.terms(), xp)))
}

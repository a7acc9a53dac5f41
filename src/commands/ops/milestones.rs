//! Telling an advance that is a promotion or a level from one that isn't.

use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::rules_cache::Rulebook;
use crate::limits;
use crate::rules::procedure::LogLine;
use crate::rules::{Offer, OwnerBalances, Sheet};
use crate::store::campaigns::Campaign;
use crate::store::characters::{self, Character};
use crate::views::Public;
use crate::views::milestone::Promotion;

/// The card for an advance that changed what a character is, or that took a level.
pub fn card(
    ctx: &Context,
    (campaign, rulebook): (&Campaign, &Rulebook),
    [before, after]: [&Character; 2],
    (summary, log): (&str, &[LogLine]),
) -> Result<Option<Public>> {
    let (was, is) = (rulebook.sheet(campaign, before)?, rulebook.sheet(campaign, after)?);
    if was.summary() == is.summary() && was.xp_in_use() == is.xp_in_use() {
        return Ok(None);
    }
    let earlier = for_sale(&*was);
    let is_new = |offer: &Offer| match earlier.iter().find(|old| old.id == offer.id) {
        Some(old) => old.blocked.is_some() && offer.blocked.is_none(),
        None => true,
    };
    let opened = for_sale(&*is).into_iter().filter(is_new).collect();
    let (terms, portrait) = (rulebook.terms(), characters::portrait(ctx.db, after)?);
    Ok(Some(Promotion { terms, character: after, summary, log, opened, portrait }.public()))
}

/// The table reads the card, so these are the offers of someone who could afford anything.
fn for_sale(sheet: &dyn Sheet) -> Vec<Offer> {
    let rich = OwnerBalances { xp: limits::AMOUNT, money: limits::AMOUNT, fate: 0, awards: 0 };
    let mut offers = sheet.offers(&rich);
    offers.retain(|offer| offer.price.is_some_and(|price| price > 0) && !offer.gm_only);
    offers
}

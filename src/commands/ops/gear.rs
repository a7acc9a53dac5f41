//! Gear coming and going: gained, bought, given and sold.

use itertools::join;

use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Failure, Result};
use crate::commands::frame::rules_cache::Rulebook;
use crate::commands::ops::changes::{ChangeWriter, header, record_edit};
use crate::commands::ops::{lookup, notify, settings};
use crate::ids::{CharacterId, MemberId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::procedure::{self, Steps, Stop, Turn};
use crate::rules::{Gear, Item, Listing, Posting, Price, Terms, Topic, TrackId};
use crate::store::access::{Gm, Viewer};
use crate::store::changes::{self, ChangeKind, NewEntry, Told};
use crate::store::characters::{Character, Status};
use crate::store::inbox_items::InboxKind;
use crate::store::{inbox_items, ledger};
use crate::views::gear::Miss;
use crate::views::{Private, Public};
use crate::{limits, text, views};

/// Adds an item, and returns the change's summary.
pub fn gain(gear: &mut Gear, item: Item) -> Result<String> {
    let summary = format!("gains {item}");
    gear.add_reweighing(item)?;
    Ok(summary)
}

/// A GM lets a player's character have what they asked for.
pub fn grant(ctx: &mut Context, gm: Gm, character: CharacterId, item: Item) -> Result<Private> {
    let before = lookup::load(ctx.db, &gm, character)?;
    let mut after = before.clone();
    let summary = gain(&mut after.gear, item)?;
    let writer = record_edit(ctx, &gm, Told::about(&before), &summary, &before, &after)?;
    notify::publish(ctx, &gm, &writer, &before, views::gear::changed(&before, &summary))
}

/// So many of what a member typed, from what a character carries.
pub fn carried(character: &Character, typed: &str, quantity: u32) -> Result<Item, Refusal> {
    let held = text::named("item in the gear", typed, character.gear.items(), |item| &item.name)?;
    character.gear.clone().remove(&held.name, quantity)
}

/// Everything that has a price.
pub fn price_list(rulebook: &Rulebook) -> impl Iterator<Item = (&Topic, Listing)> {
    rulebook.topics().iter().filter_map(|topic| Some((topic, topic.listing?)))
}

pub fn listed<'a>(rulebook: &'a Rulebook, name: &str) -> Option<(&'a Topic, Listing)> {
    price_list(rulebook).find(|(topic, _)| text::same(&topic.name, name))
}

/// `item` is as the rules spell it.
pub fn buy(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &Character,
    item: &str,
    quantity: u32,
) -> Result<Private> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let (owned, terms) = (lookup::playing(viewer, character)?, rulebook.terms());
    let (balances, sheet) =
        (ledger::owner_balances(ctx.db, owned)?, rulebook.sheet(&viewer.campaign, character)?);
    if !viewer.is_gm() && changes::has_missed(ctx.db, owned, &missed(item))? {
        refuse!(
            "{} has tried for {item} already. That stands until the session's XP is awarded, or a GM allows another try.",
            character.name
        );
    }
    let dice = &mut *ctx.dice(Stream::Public);
    let progress =
        procedure::run(Steps::default(), Turn::default(), dice, |t| sheet.buy(t, item, quantity, &balances));
    let change = progress.outcome.map_err(|stop| match stop {
        Stop::Refused(refusal) => Failure::from(refusal),
        Stop::Waiting(_) | Stop::Declined(_) => Failure::Fault("a purchase asked a question".into()),
    })?;
    if let Some(item) = &change.missed {
        return miss(ctx, viewer, terms, &Miss { character, summary: &missed(item), log: &progress.log });
    }
    let [news, account] =
        [&[][..], &progress.log].map(|log| views::advance::news(character, &change.summary, log));
    if !change.gear.is_empty() || !change.postings.is_empty() {
        let header = header(ctx, ChangeKind::Edit, Told::about(character), &change.summary);
        ChangeWriter::under(ctx, viewer, &header)?.apply(
            terms,
            owned,
            character,
            character.clone(),
            change,
        )?;
    }
    if !character.is_npc() {
        ctx.announce(viewer, news)?;
    }
    Ok(views::gear::bought(
        account,
        &terms.coins,
        balances.money,
        ledger::owner_balances(ctx.db, owned)?.money,
    ))
}

/// The summary of a failed purchase, by which a second try is known.
fn missed(item: &str) -> String {
    format!("Could not get {item}")
}

/// Logs a failed purchase. Undoing that is how a GM allows another try.
fn miss(ctx: &mut Context, viewer: &Viewer, terms: &Terms, miss: &Miss) -> Result<Private> {
    let told = if miss.character.is_npc() { Told::Nobody } else { Told::Player };
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Miss, told, miss.summary)?;
    let reason = format!("{}. {}", miss.summary, join(miss.log, ". "));
    writer.recording.post(&NewEntry::new(
        miss.character,
        TrackId::Money,
        0,
        &text::shorten(&reason, limits::REASON),
    ))?;
    writer.recording.finishes(ctx.request.id)?;
    if !viewer.is_gm() {
        ctx.tell_gms(viewer.campaign.id, &miss.for_gms(&viewer.campaign, ctx.me, ctx.request.id))?;
    }
    Ok(miss.for_buyer(terms))
}

/// Moves an item in one change, and returns the news, which names no NPC unless both are.
pub fn give(ctx: &Context, viewer: &Viewer, from: &Character, to: &Character, item: &Item) -> Result<Public> {
    lookup::playing(viewer, from)?;
    if from.id == to.id {
        refuse!("{} has that already. Name another character.", to.name);
    }
    if to.status != Status::Alive && !viewer.is_gm() {
        refuse!("{} is {}, and can't be given anything.", to.name, to.status);
    }
    let (mut giver, mut taker) = (from.clone(), to.clone());
    taker.gear.add(giver.gear.remove(&item.name, item.quantity)?)?;
    // A gun that changes hands is as empty as it was.
    if giver.gear.find(&item.name).is_none() && to.gear.find(&item.name).is_none() && !from.is_npc() {
        let magazine = TrackId::fired(&item.name);
        taker.tracks.set(magazine, from.tracks.of(magazine));
        giver.tracks.set(magazine, 0);
    }
    let told = if from.is_npc() { Told::about(to) } else { Told::Table };
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Edit, told, &format!("{item} changes hands"))?;
    writer.recording.edit(from, &giver)?;
    writer.recording.edit(to, &taker)?;
    Ok(views::character::news(views::gear::given(from, to, item)))
}

/// What listed goods fetch: half their price, or `None` where the game's own dice decide.
pub fn usual_price(listing: Listing, quantity: u32) -> Option<i64> {
    match listing.price {
        Price::Coins(price) => Some((price.saturating_mul(quantity.into()) / 2).min(limits::AMOUNT)),
        Price::Difficulty(_) => None,
    }
}

/// A player can add any gear to their own sheet, so by default a sale waits for a GM, as any other money does.
pub fn offer_for_sale(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &Character,
    item: Item,
    asking: Option<i64>,
) -> Result<Private> {
    lookup::playing(viewer, character)?;
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let money = match (asking, listed(&rulebook, &item.name)) {
        (Some(asking), _) => Some(asking),
        (None, Some((_, listing))) => usual_price(listing, item.quantity),
        (None, None) => {
            refuse!("{} is not on the price list. Name a price with /gear sell price:.", item.name)
        }
    };
    let replaces = inbox_items::remove_sales(ctx.db, viewer.campaign.id, character.id, &item.name)?;
    if viewer.is_gm() || (asking.is_none() && viewer.campaign.options.on(&settings::FREE_SALES)) {
        return sell(ctx, viewer, ctx.me, character, &item, money);
    }
    let sale = views::gear::sale(&character.name, &item, money, &rulebook.terms().coins);
    let request = InboxKind::Sale { character: character.id, item, money };
    notify::ask_gms(ctx, viewer, &request, &views::gear::sale_request(&sale))?;
    Ok(views::gear::sale_requested(&sale, replaces))
}

/// Sells at `seller`'s wish. The table hears what went, and only the character's player what it fetched.
pub fn sell(
    ctx: &mut Context,
    viewer: &Viewer,
    seller: MemberId,
    before: &Character,
    item: &Item,
    money: Option<i64>,
) -> Result<Private> {
    let (rulebook, owned, mut after) =
        (ctx.rulebook(&viewer.campaign)?, lookup::playing(viewer, before)?, before.clone());
    let sold = after.gear.remove(&item.name, item.quantity)?;
    let money = match (money, listed(&rulebook, &item.name).map(|(_, listing)| listing.price)) {
        (Some(money), _) => money,
        (None, Some(Price::Difficulty(difficulty))) => {
            let (held, dice) = (ledger::owner_balances(ctx.db, owned)?.money, &mut *ctx.dice(Stream::Public));
            rulebook.sheet(&viewer.campaign, before)?.sell(difficulty, item.quantity, held, dice)?
        }
        (None, _) => return Err(refusal!("The price of {} has changed. Offer it again.", item.name).into()),
    };
    let (terms, summary) = (rulebook.terms(), format!("sells {sold}"));
    let header = header(ctx, ChangeKind::Edit, Told::about(before), &summary).asked_by(seller);
    let writer = ChangeWriter::under(ctx, viewer, &header)?;
    writer.post_all(terms, owned, &[Posting::new(TrackId::Money, money, format!("Sold {sold}"))])?;
    writer.recording.edit(before, &after)?;
    if !before.is_npc() {
        ctx.announce(viewer, views::character::news(views::gear::changed(before, &summary)))?;
    }
    let line = views::gear::sold(before, &sold, &terms.coins, money);
    if before.owner != Some(ctx.me) {
        notify::tell(ctx, viewer, Told::Player, vec![(before, line.clone())])?;
    }
    Ok(viewer
        .gm()
        .map_or_else(|| views::gear::receipt(line.clone()), |gm| writer.receipt(gm).of([line.clone()])))
}

//! `/shop`: the price list by kind, with figures and a button to buy.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::rules_cache::Rulebook;
use crate::commands::ops::{gear, lookup};
use crate::ids::CharacterId;
use crate::refusal::{Refusal, refuse};
use crate::rules::procedure::Token;
use crate::rules::{Listing, Shelf, Topic};
use crate::store::access::Viewer;
use crate::store::ledger;
use crate::views::action::ShopMove;
use crate::views::shop::Shop;

const KIND: Optional<OneOf<Shelf>> = Optional::one_of(
    "kind",
    "Which part of the list to open",
    &["weapons", "ammunition", "armour", "bionics", "gear"],
);

pub const COMMANDS: &[Command] = &[Command {
    path: "shop",
    about: "Browse the price list, and buy from it",
    example: "/shop kind:weapons",
    options: &[KIND.param],
    handler: Handler::Table(|ctx, viewer| {
        let shelf = ctx.args.get(&KIND);
        visit(ctx, viewer, None, |shop| shop.page(shelf, 0)).map(Answer::from)
    }),
}];

/// Makes something of the shop as this buyer finds it. With none, that is the member's own character, if they have one.
fn visit<T>(
    ctx: &Context,
    viewer: &Viewer,
    buyer: Option<CharacterId>,
    make: impl FnOnce(&Shop) -> T,
) -> Result<T> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let buyer = buyer
        .map_or_else(|| lookup::active(ctx.db, viewer).map(|own| own.map(|own| own.id)), |id| Ok(Some(id)))?;
    let buyer = buyer.map(|id| lookup::load(ctx.db, viewer, id)).transpose()?;
    let money = buyer.as_ref().map(|buyer| -> Result<_> {
        Ok(ledger::owner_balances(ctx.db, lookup::owned(viewer, buyer)?)?.money)
    });
    let goods =
        gear::price_list(&rulebook).filter(|(topic, _)| !rulebook.game.is_restricted(&topic.name)).collect();
    let (campaign, money) = (viewer.campaign.id, money.transpose()?);
    Ok(make(&Shop { campaign, game: &*rulebook.game, goods, buyer: buyer.as_ref().zip(money) }))
}

fn find(rulebook: &Rulebook, token: Token) -> Result<(&Topic, Listing), Refusal> {
    gear::price_list(rulebook).find(|(topic, _)| Token::of(&topic.name) == token).ok_or_else(stale)
}

pub fn pressed(ctx: &mut Context, viewer: &Viewer, step: ShopMove) -> Result<Answer> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let message = match step {
        ShopMove::Shelf(shelf, page) => visit(ctx, viewer, None, |shop| shop.page(Some(shelf), page))?,
        ShopMove::Pick => {
            let (topic, listing) = find(&rulebook, ctx.picked()?)?;
            visit(ctx, viewer, None, |shop| shop.item(topic, listing))?
        }
        ShopMove::Buy(buyer, token, held) => {
            let ((topic, listing), character) =
                (find(&rulebook, token)?, lookup::load(ctx.db, viewer, buyer)?);
            if character.gear.find(&topic.name).map_or(0, |item| item.quantity) != held {
                refuse!(
                    "{}'s gear has changed since that button was made, so nothing more was bought.",
                    character.name
                );
            }
            let receipt = gear::buy(ctx, viewer, &character, &topic.name, 1)?;
            visit(ctx, viewer, Some(buyer), |shop| receipt.buttons(shop.buttons(topic, listing)))?
        }
    };
    Ok(Answer::Refresh(message))
}

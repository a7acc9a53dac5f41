//! `/gear`. What a character buys is public, and what it has left is not.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::{CHARACTER, OWN_CHARACTER};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops;
use crate::commands::ops::changes::record_edit;
use crate::commands::ops::{lookup, notify};
use crate::ids::CharacterId;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::Token;
use crate::rules::{Gear, Item, Role};
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::store::characters::Character;
use crate::store::inbox_items::InboxKind;
use crate::store::{characters, ledger};
use crate::views::action::ItemMove;
use crate::views::gear::Carried;
use crate::{limits, views};

const GOODS: Required<String> =
    Optional::suggested("item", "What it is. The table sees it", Suggestions::Topics(Role::Item)).required();
const CARRIED: Required<String> = Optional::suggested("item", "What it is", Suggestions::Gear).required();
const QUANTITY: Optional<u32> = Optional::count("quantity", "One, by default", limits::FIGURE);
const WEIGHT: Optional<String> =
    Optional::text("weight", "Of one. Only a GM can change a weight that the rules list", 20);

const TO: Required<String> = Optional::suggested("to", "Who gets it", Suggestions::Characters).required();
const PRICE: Optional<String> =
    Optional::text("price", "For them all, if not half the listed price. A GM approves it", limits::NAME);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gear list",
        about: "See what a character carries, and what it weighs",
        example: "/gear list",
        options: &[CHARACTER.param],
        handler: Handler::Table(list),
    },
    Command {
        path: "gear add",
        about: "Add something that was found or given",
        example: "/gear add item:Knife quantity:2",
        options: &[GOODS.param, QUANTITY.param, WEIGHT.param, OWN_CHARACTER.param],
        handler: Handler::Table(add),
    },
    Command {
        path: "gear remove",
        about: "Take off something that was used up or lost",
        example: "/gear remove item:Knife",
        options: &[CARRIED.param, QUANTITY.param, OWN_CHARACTER.param],
        handler: Handler::Table(remove),
    },
    Command {
        path: "gear buy",
        about: "Buy from the game's price list",
        example: "/gear buy item:Knife",
        options: &[GOODS.param, QUANTITY.param, OWN_CHARACTER.param],
        handler: Handler::Table(buy),
    },
    Command {
        path: "gear give",
        about: "Hand something to another character",
        example: "/gear give item:Knife to:Boris",
        options: &[CARRIED.param, TO.param, QUANTITY.param, OWN_CHARACTER.param],
        handler: Handler::Table(give),
    },
    Command {
        path: "gear sell",
        about: "Sell something, once a GM approves",
        example: "/gear sell item:Knife",
        options: &[CARRIED.param, QUANTITY.param, PRICE.param, OWN_CHARACTER.param],
        handler: Handler::Table(sell),
    },
];

fn quantity(ctx: &Context) -> u32 {
    ctx.args.get(&QUANTITY).unwrap_or(1)
}

fn list(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    let balances = ledger::balances(ctx.db, viewer, &character)?;
    Ok(Answer::Private(
        balances
            .map(|balances| views::gear::list(viewer.campaign.id, rulebook.terms(), &character, &balances))
            .into(),
    ))
}

/// Changes the gear, and says so in public. `change` returns its summary.
fn change_gear(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &Character,
    change: impl FnOnce(&mut Gear) -> Result<String>,
) -> Result<Answer> {
    let mut after = character.clone();
    let summary = change(&mut after.gear)?;
    record_edit(ctx, viewer, Told::about(character), &summary, character, &after)?;
    notify::answer_in_public(
        ctx,
        viewer,
        character,
        views::character::news(views::gear::changed(character, &summary)),
    )
}

fn add(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, name) = (ctx.rulebook(&viewer.campaign)?, ctx.args.require(&GOODS)?);
    if name.chars().count() > limits::NAME {
        refuse!("An item's name can have at most {} characters.", limits::NAME);
    }
    let unit = &rulebook.terms().weight;
    let weight = ctx.args.get(&WEIGHT).map(|typed| {
        let weight = typed.to_lowercase().trim_end_matches(&unit.to_lowercase()).trim().parse::<f64>().ok();
        weight
            .filter(|weight| (0.0..=1e6).contains(weight))
            .ok_or_else(|| refusal!("A weight is a number of {unit}, such as 2 or 0.5."))
    });
    let (listed, weight) = (rulebook.game.item_like(&name), weight.transpose()?);
    let character = lookup::load_played(ctx, viewer)?;
    let known = character
        .gear
        .find(listed.as_ref().map_or(&name, |listed| &listed.name))
        .or(listed.as_ref())
        .cloned();
    if let Some((known, _)) =
        known.as_ref().zip(weight).filter(|(known, typed)| (known.weight - typed).abs() > f64::EPSILON)
        && !viewer.is_gm()
    {
        let Item { name, weight, .. } = known;
        match listed {
            Some(_) => {
                refuse!("{name} weighs {weight} {unit}, and only a GM can change that. Leave the weight out.")
            }
            None => refuse!("{name} is carried already, at {weight} {unit}. Give this one another name."),
        }
    }
    let known = known.unwrap_or_else(|| Item::new(name, 0.0));
    let item = Item { weight: weight.unwrap_or(known.weight), ..known }.times(quantity(ctx));
    if viewer.is_gm() || !rulebook.game.is_restricted(&item.name) {
        return change_gear(ctx, viewer, &character, |gear| ops::gear::gain(gear, item));
    }
    let request = InboxKind::Gear { character: character.id, item: item.clone() };
    notify::ask_gms(ctx, viewer, &request, &views::gear::request(&character, &item))?;
    Ok(views::gear::requested(&character, &item).into())
}

fn remove(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (typed, quantity) = (ctx.args.require(&CARRIED)?, quantity(ctx));
    let character = lookup::load_played(ctx, viewer)?;
    change_gear(ctx, viewer, &character, |gear| {
        Ok(format!(
            "parts with {}",
            gear.remove(&ops::gear::carried(&character, &typed, quantity)?.name, quantity)?
        ))
    })
}

fn buy(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    let typed = ctx.args.require(&GOODS)?;
    let item = lookup::topic(rulebook.topics(), Role::Item, "item", &typed).unwrap_or(typed);
    ops::gear::buy(ctx, viewer, &character, &item, quantity(ctx)).map(Answer::from)
}

/// The character in the `character` option, and so many of what they carry.
fn chosen_item(ctx: &Context, viewer: &Viewer) -> Result<(Character, Item)> {
    let character = lookup::load_played(ctx, viewer)?;
    let item = ops::gear::carried(&character, &ctx.args.require(&CARRIED)?, quantity(ctx))?;
    Ok((character, item))
}

fn give(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let ((from, item), to) =
        (chosen_item(ctx, viewer)?, lookup::find(ctx.db, viewer, &ctx.args.require(&TO)?)?);
    hand_over(ctx, viewer, &from, to.id, &item)
}

fn hand_over(
    ctx: &mut Context,
    viewer: &Viewer,
    from: &Character,
    to: CharacterId,
    item: &Item,
) -> Result<Answer> {
    let to = lookup::load(ctx.db, viewer, to)?;
    let news = ops::gear::give(ctx, viewer, from, &to, item)?;
    match (from.is_npc(), to.is_npc()) {
        (false, false) => notify::answer_at_table(ctx, viewer, news),
        (true, true) => Ok(Answer::Private(news.into())),
        // Discord would show the table the options of a public reply, and with them the NPC's name.
        _ => ctx.announced(viewer, news).map(Answer::from),
    }
}

fn sell(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let ((character, item), rulebook) = (chosen_item(ctx, viewer)?, ctx.rulebook(&viewer.campaign)?);
    let asking = ctx.args.get(&PRICE).map(|typed| rulebook.terms().coins.read(&typed)).transpose()?;
    if asking.is_some_and(|asking| asking < 0) {
        refuse!("A price can't be below zero. /pay spends money.");
    }
    ops::gear::offer_for_sale(ctx, viewer, &character, item, asking).map(Answer::from)
}

/// The controls on a list of gear, and on one thing from it.
pub fn pressed(ctx: &mut Context, viewer: &Viewer, id: CharacterId, step: ItemMove) -> Result<Answer> {
    let character = lookup::load(ctx.db, viewer, id)?;
    lookup::playing(viewer, &character)?;
    let find =
        |token| character.gear.items().iter().find(|item| Token::of(&item.name) == token).ok_or_else(stale);
    let one_of = |token, held| {
        find(token).and_then(|item| (item.quantity == held).then(|| item.clone().times(1)).ok_or_else(stale))
    };
    match step {
        ItemMove::Pick => {
            let (item, rulebook) = (find(ctx.picked()?)?, ctx.rulebook(&viewer.campaign)?);
            let (topic, listing) = ops::gear::listed(&rulebook, &item.name).unzip();
            let fetches = listing.map(|listing| {
                views::gear::fetches(ops::gear::usual_price(listing, 1), &rulebook.terms().coins)
            });
            let (campaign, party) = (viewer.campaign.id, &characters::party(ctx.db, viewer.campaign.id)?);
            Ok(Carried { campaign, character: &character, item, topic, party, fetches }.private().into())
        }
        ItemMove::Give(token, held) => {
            hand_over(ctx, viewer, &character, ctx.picked()?, &one_of(token, held)?)
        }
        ItemMove::Sell(token, held) => {
            ops::gear::offer_for_sale(ctx, viewer, &character, one_of(token, held)?, None)
                .map(Answer::Refresh)
        }
    }
}

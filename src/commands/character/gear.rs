//! `/gear`. What a character buys is public, and what it has left is not.

use itertools::join;

use crate::chat::Card;
use crate::commands::frame::answer::Outcome;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Failure, Result};
use crate::commands::frame::param::{Param, Suggestions};
use crate::commands::ops::changes::openly;
use crate::commands::ops::changes::{ChangeWriter, header};
use crate::commands::ops::gear::gain;
use crate::commands::ops::{changes, lookup, notify};
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::{LogLine, Steps, Stop, Turn};
use crate::rules::{Account, Item, Role, Terms, procedure};
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::{Character, CharacterSummary};
use crate::store::inbox_items::InboxKind;
use crate::store::ledger::Pool;
use crate::store::{inbox_items, ledger};
use crate::text::Plain;
use crate::views::action::{Action, ForGm};
use crate::views::markdown::{bold, clipped};
use crate::views::{Private, Public, advance, inbox};
use crate::{limits, text};

const GOODS: Param =
    Param::suggested("item", "What it is. The table sees it", Suggestions::Topics(Role::Item)).required();

const QUANTITY: Param = Param::integer("quantity", "One, by default", 1, limits::FIGURE);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gear list",
        about: "See what a character carries, and what it weighs",
        example: "/gear list",
        options: &[Param::CHARACTER],
        handler: Handler::Table(list),
    },
    Command {
        path: "gear add",
        about: "Add something that was found or given",
        example: "/gear add item:Knife quantity:2",
        options: &[
            GOODS,
            QUANTITY,
            Param::text("weight", "Of one. Only a GM can change a weight that the rules list", 20),
            Param::OWN_CHARACTER,
        ],
        handler: Handler::Table(add),
    },
    Command {
        path: "gear remove",
        about: "Take off something that was used up, lost or given away",
        example: "/gear remove item:Knife",
        options: &[
            Param::suggested("item", "What it is", Suggestions::Gear).required(),
            QUANTITY,
            Param::OWN_CHARACTER,
        ],
        handler: Handler::Table(remove),
    },
    Command {
        path: "gear buy",
        about: "Buy from the game's price list",
        example: "/gear buy item:Knife",
        options: &[GOODS, QUANTITY, Param::OWN_CHARACTER],
        handler: Handler::Table(buy),
    },
];

fn quantity(ctx: &Context) -> u32 {
    ctx.args.integer("quantity").and_then(|quantity| quantity.try_into().ok()).unwrap_or(1)
}

fn list(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    let (terms, gear) = (rulebook.terms(), &character.gear);
    let line = |item: &Item| {
        let weight =
            if item.weight > 0.0 { format!(" · {} {}", item.weight, terms.weight) } else { String::new() };
        let each = if item.quantity > 1 && item.weight > 0.0 { " each" } else { "" };
        Plain(&format!("{item}{weight}{each}")).to_string()
    };
    let body = if gear.items().is_empty() {
        "Nothing.".into()
    } else {
        clipped(gear.items().iter().map(line), limits::discord::DESCRIPTION)
    };
    let money =
        viewer.owned(&character).map(|owned| ledger::balance(ctx.db, owned, Account::Money)).transpose()?;
    let card = Card::new(format!("Gear of {}", Plain(&character.name)), body)
        .field("Money", money.map(|money| Plain(&terms.coins.show(money)).to_string()).unwrap_or_default())
        .footer(format!("{} {} in all. /sheet shows what the load does.", gear.weight(), terms.weight));
    Ok(Private::new(card).into())
}

/// Changes the gear, and says so in the open.
fn regear(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &Character,
    change: impl FnOnce(&mut Character) -> Result<String>,
) -> Outcome {
    let mut after = character.clone();
    let summary = change(&mut after)?;
    changes::edit(ctx, viewer, openly(character), &summary, character, &after)?;
    notify::in_the_open(
        ctx,
        viewer,
        character,
        Public::text(format!("{} {}.", bold(&character.name), Plain(&summary))),
    )
}

fn add(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (rulebook, name) = (ctx.rulebook(&viewer.campaign)?, ctx.args.required("item")?);
    if name.chars().count() > limits::NAME {
        refuse!("An item's name can have at most {} characters.", limits::NAME);
    }
    let unit = &rulebook.terms().weight;
    let weight = ctx.args.text("weight").map(|typed| {
        let weight = typed.to_lowercase().trim_end_matches(&unit.to_lowercase()).trim().parse::<f64>().ok();
        weight
            .filter(|weight| (0.0..=1e6).contains(weight))
            .ok_or_else(|| refusal!("A weight is a number of {unit}, such as 2 or 0.5."))
    });
    let (listed, weight) = (rulebook.game.item_like(&name), weight.transpose()?);
    let character = lookup::load_chosen(ctx, viewer)?;
    lookup::playing(viewer, &character)?;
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
        return regear(ctx, viewer, &character, |character| gain(character, item));
    }
    let (campaign, wish) =
        (&viewer.campaign, format!("{} would gain {}", bold(&character.name), bold(&item.to_string())));
    inbox_items::insert(
        ctx.db,
        campaign.id,
        ctx.me,
        ctx.now,
        &InboxKind::Gear { character: character.id, item },
    )?;
    ctx.tell_gms(campaign.id, &inbox::notice(campaign, ctx.me, &format!("{wish}.")))?;
    Ok(Private::text(format!("{wish}. It can't simply be bought, so it waits for a GM's approval.")).into())
}

fn remove(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (typed, quantity) = (ctx.args.required("item")?, quantity(ctx));
    let character = lookup::load_chosen(ctx, viewer)?;
    lookup::playing(viewer, &character)?;
    regear(ctx, viewer, &character, |character| {
        let name =
            text::named("item in the gear", &typed, character.gear.items(), |item| &item.name)?.name.clone();
        Ok(format!("parts with {}", character.gear.remove(&name, quantity)?))
    })
}

fn buy(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    let owned = lookup::playing(viewer, &character)?;
    let (balances, sheet) =
        (ledger::owner_balances(ctx.db, owned)?, rulebook.open(&viewer.campaign, &character)?);
    let typed = ctx.args.required("item")?;
    let item = lookup::named(rulebook.topics(), Role::Item, "item", &typed).unwrap_or(typed);
    if !viewer.is_gm() && crate::store::changes::has_missed(ctx.db, owned, &missed(&item))? {
        refuse!(
            "{} has tried for {item} already. That stands until the session's XP is awarded, or a GM allows another try.",
            character.name
        );
    }
    let dice = &mut *ctx.dice(Stream::Public);
    let progress = procedure::run(Steps::default(), Turn::default(), dice, |t| {
        sheet.buy(t, &item, quantity(ctx), &balances)
    });
    let change = progress.outcome.map_err(|stop| match stop {
        Stop::Refused(refusal) => Failure::from(refusal),
        Stop::Waiting(_) | Stop::Declined(_) => Failure::Fault("a purchase asked a question".into()),
    })?;
    if let Some(item) = &change.missed {
        return miss(ctx, viewer, rulebook.terms(), &character, item, &progress.log);
    }
    // The check's die and its target would bound the buyer's money.
    let (news, receipt) = (
        advance::news(&character, &change.summary, &[]),
        advance::news(&character, &change.summary, &progress.log),
    );
    if !change.gear.is_empty() || !change.postings.is_empty() {
        let writer = ChangeWriter::begin(
            ctx,
            viewer,
            &header(ctx, ChangeKind::Edit, openly(&character), &change.summary),
        )?;
        writer.apply(rulebook.terms(), owned, &character, character.clone(), change)?;
    }
    if !character.is_npc() {
        ctx.announce(viewer, news)?;
    }
    let (coins, left) = (&rulebook.terms().coins, ledger::balance(ctx.db, owned, Account::Money)?);
    let paid = if left == balances.money { "nothing".into() } else { coins.show(balances.money - left) };
    let bill = format!("Paid {paid}, which leaves {}.", coins.show(left));
    Ok(Private::from(receipt).noting(&format!("-# {}", Plain(&bill))).into())
}

/// The summary of a failed purchase, by which a second try is known.
fn missed(item: &str) -> String {
    format!("Could not get {item}")
}

/// Logs a failed purchase. Undoing that is how a GM allows another try.
fn miss(
    ctx: &mut Context,
    viewer: &Viewer,
    terms: &Terms,
    character: &CharacterSummary,
    item: &str,
    log: &[LogLine],
) -> Outcome {
    let summary = missed(item);
    let told = if character.is_npc() { Told::Nobody } else { Told::Player };
    let writer = ChangeWriter::begin(ctx, viewer, &header(ctx, ChangeKind::Miss, told, &summary))?;
    let reason = format!("{summary}. {}", join(log, ". "));
    writer.recording.post(&NewEntry::new(
        character,
        Pool::Money,
        0,
        &text::shorten(&reason, limits::REASON),
    ))?;
    let check = Private::from(advance::news(character, &summary, log));
    let campaign = &viewer.campaign;
    let allow = Action::Gm(campaign.id, ForGm::Retry(ctx.request.id)).plain("Allow another try");
    writer.recording.finishes(ctx.request.id)?;
    if !viewer.is_gm() {
        ctx.tell_gms(
            campaign.id,
            &inbox::letter(campaign, ctx.me, &check.clone().into_message().text).buttons([allow]),
        )?;
    }
    let stands = format!(
        "-# Nothing was paid. That stands until the session's {} is awarded, or a GM allows another try.",
        Plain(&terms.xp)
    );
    Ok(check.noting(&stands).into())
}

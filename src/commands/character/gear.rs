//! `/gear`. What a character buys is public, and what it has left is not.

use itertools::join;

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Failure, Result};
use crate::commands::frame::options::{CHARACTER, OWN_CHARACTER};
use crate::commands::frame::param::Suggestions;
use crate::commands::ops;
use crate::commands::ops::changes::{ChangeWriter, header, record_edit};
use crate::commands::ops::{lookup, notify};
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::{Steps, Stop, Turn};
use crate::rules::{Gear, Item, Role, Terms, TrackId, procedure};
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters::Character;
use crate::store::inbox_items::InboxKind;
use crate::store::{changes, ledger};
use crate::views::gear::Miss;
use crate::{limits, text, views};

const GOODS: Required<String> =
    Optional::suggested("item", "What it is. The table sees it", Suggestions::Topics(Role::Item)).required();
const CARRIED: Required<String> = Optional::suggested("item", "What it is", Suggestions::Gear).required();
const QUANTITY: Optional<u32> = Optional::count("quantity", "One, by default", limits::FIGURE);
const WEIGHT: Optional<String> =
    Optional::text("weight", "Of one. Only a GM can change a weight that the rules list", 20);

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
        about: "Take off something that was used up, lost or given away",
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
];

fn quantity(ctx: &Context) -> u32 {
    ctx.args.get(&QUANTITY).unwrap_or(1)
}

fn list(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    let balances = ledger::balances(ctx.db, viewer, &character)?;
    Ok(Answer::Private(
        balances.map(|balances| views::gear::list(rulebook.terms(), &character, &balances)).into(),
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
        return change_gear(ctx, viewer, &character, |gear| ops::gear::gain(gear, item));
    }
    let request = InboxKind::Gear { character: character.id, item: item.clone() };
    notify::ask_gms(ctx, viewer, &request, &views::gear::request(&character, &item))?;
    Ok(views::gear::requested(&character, &item).into())
}

fn remove(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (typed, quantity) = (ctx.args.require(&CARRIED)?, quantity(ctx));
    let character = lookup::load_chosen(ctx, viewer)?;
    lookup::playing(viewer, &character)?;
    change_gear(ctx, viewer, &character, |gear| {
        let name = text::named("item in the gear", &typed, gear.items(), |item| &item.name)?.name.clone();
        Ok(format!("parts with {}", gear.remove(&name, quantity)?))
    })
}

fn buy(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    let (owned, terms) = (lookup::playing(viewer, &character)?, rulebook.terms());
    let (balances, sheet) =
        (ledger::owner_balances(ctx.db, owned)?, rulebook.sheet(&viewer.campaign, &character)?);
    let typed = ctx.args.require(&GOODS)?;
    let item = lookup::topic(rulebook.topics(), Role::Item, "item", &typed).unwrap_or(typed);
    if !viewer.is_gm() && changes::has_missed(ctx.db, owned, &missed(&item))? {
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
        return miss(
            ctx,
            viewer,
            terms,
            &Miss { character: &character, summary: &missed(item), log: &progress.log },
        );
    }
    let [news, account] =
        [&[][..], &progress.log].map(|log| views::advance::news(&character, &change.summary, log));
    if !change.gear.is_empty() || !change.postings.is_empty() {
        let writer = ChangeWriter::begin(
            ctx,
            viewer,
            &header(ctx, ChangeKind::Edit, Told::about(&character), &change.summary),
        )?;
        writer.apply(terms, owned, &character, character.clone(), change)?;
    }
    if !character.is_npc() {
        ctx.announce(viewer, news)?;
    }
    Ok(views::gear::bought(
        account,
        &terms.coins,
        balances.money,
        ledger::owner_balances(ctx.db, owned)?.money,
    )
    .into())
}

/// The summary of a failed purchase, by which a second try is known.
fn missed(item: &str) -> String {
    format!("Could not get {item}")
}

/// Logs a failed purchase. Undoing that is how a GM allows another try.
fn miss(ctx: &mut Context, viewer: &Viewer, terms: &Terms, miss: &Miss) -> Result<Answer> {
    let told = if miss.character.is_npc() { Told::Nobody } else { Told::Player };
    let writer = ChangeWriter::begin(ctx, viewer, &header(ctx, ChangeKind::Miss, told, miss.summary))?;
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
    Ok(miss.for_buyer(terms).into())
}

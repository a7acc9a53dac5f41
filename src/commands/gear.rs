//! `/gear` and `/pay`. What a character buys is public, and what it has left is not.

use super::answer::{Answer, Failure, Outcome, Result};
use super::award::tell;
use super::books::{self, Books, cover, heading, openly};
use super::definition::{Command, Handler, Param};
use super::scene::Scene;
use super::suggest::Source;
use super::{Stream, cast, npc, settings};
use crate::chat::Card;
use crate::ids::MemberId;
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::rules::engine::{self, Steps, Stop, Turn};
use crate::rules::{Account, Item, Role};
use crate::store::access::{Owned, Viewer};
use crate::store::changes::{Kind, Told};
use crate::store::characters::{Character, Listed};
use crate::store::ledger::{self, Pool};
use crate::store::petitions::{self, Matter};
use crate::text::{self, Plain};
use crate::views::markdown::{because, bold, clipped, mention};
use crate::views::{Private, Public, advance, inbox};

const GOODS: Param = Param::suggested("item", "What it is", Source::Topics(Role::Item)).required();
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
            Param::text("weight", "Of one, if the rules don't list it", 20),
            Param::OWN_CHARACTER,
        ],
        handler: Handler::Table(add),
    },
    Command {
        path: "gear remove",
        about: "Take off something that was used up, lost or given away",
        example: "/gear remove item:Knife",
        options: &[
            Param::suggested("item", "What it is", Source::Gear).required(),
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
    Command {
        path: "pay",
        about: "Spend money, or pay or lend it to another character",
        example: "/pay amount:2.50 reason:A room for the night",
        options: &[
            Param::text("amount", "Such as 20 or 12.50", limits::NAME).required(),
            Param::REASON,
            Param::suggested("to", "Another character. A GM approves it", Source::Characters),
            Param::OWN_CHARACTER,
        ],
        handler: Handler::Table(pay),
    },
];

fn quantity(scene: &Scene) -> u32 {
    scene.args.integer("quantity").and_then(|quantity| quantity.try_into().ok()).unwrap_or(1)
}

fn list(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (scene.rulebook(&viewer.campaign)?, cast::load_chosen(scene, viewer)?);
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
        viewer.owned(&character).map(|owned| ledger::balance(scene.db, owned, Account::Money)).transpose()?;
    let card = Card::new(format!("Gear of {}", Plain(&character.name)), body)
        .field("Money", money.map(|money| Plain(&terms.coins.show(money)).to_string()).unwrap_or_default())
        .footer(format!("{} {} in all. /sheet shows what the load does.", gear.weight(), terms.weight));
    Ok(Private::new(card).into())
}

/// Changes the gear, and says so in the open.
fn regear(scene: &Scene, viewer: &Viewer, change: impl FnOnce(&mut Character) -> Result<String>) -> Outcome {
    let character = cast::load_chosen(scene, viewer)?;
    cast::playing(viewer, &character)?;
    let mut after = character.clone();
    let summary = change(&mut after)?;
    books::edit(scene, viewer, openly(&character), &summary, &character, &after)?;
    Ok(Answer::concerning(
        &character,
        Public::text(format!("{} {}.", bold(&character.name), Plain(&summary))),
    ))
}

fn add(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let (rulebook, name) = (scene.rulebook(&viewer.campaign)?, scene.args.required("item")?);
    if name.chars().count() > limits::NAME {
        refuse!("An item's name can have at most {} characters.", limits::NAME);
    }
    let unit = &rulebook.terms().weight;
    let weight = scene.args.text("weight").map(|typed| {
        let weight = typed.to_lowercase().trim_end_matches(&unit.to_lowercase()).trim().parse::<f64>().ok();
        weight
            .filter(|weight| (0.0..=1e6).contains(weight))
            .ok_or_else(|| refusal!("A weight is a number of {unit}, such as 2 or 0.5."))
    });
    let listed = rulebook.game.item(&name).unwrap_or_else(|| Item::new(name, 0.0));
    let weight = weight.transpose()?;
    regear(scene, viewer, |character| {
        let held = character.gear.find(&listed.name).map(|held| held.weight);
        if let Some((held, _)) = held.zip(weight).filter(|(held, typed)| (held - typed).abs() > f64::EPSILON)
        {
            refuse!("{} is carried already, at {held} {unit}. Give this one another name.", listed.name);
        }
        let item = Item { weight: weight.unwrap_or(listed.weight), ..listed }.times(quantity(scene));
        let summary = format!("gains {item}");
        character.gear.add(item)?;
        Ok(summary)
    })
}

fn remove(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let typed = scene.args.required("item")?;
    regear(scene, viewer, |character| {
        let name =
            text::named("item in the gear", &typed, character.gear.items(), |item| &item.name)?.name.clone();
        Ok(format!("parts with {}", character.gear.remove(&name, quantity(scene))?))
    })
}

fn buy(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (scene.rulebook(&viewer.campaign)?, cast::load_chosen(scene, viewer)?);
    let owned = cast::playing(viewer, &character)?;
    let (purse, sheet) = (ledger::purse(scene.db, owned)?, rulebook.open(&viewer.campaign, &character)?);
    let typed = scene.args.required("item")?;
    let item = npc::named(rulebook.topics(), Role::Item, "item", &typed).unwrap_or(typed);
    let dice = &mut *scene.dice(Stream::Open);
    let progress = engine::run(Steps::default(), Turn::default(), dice, |t| {
        sheet.buy(t, &item, quantity(scene), &purse)
    });
    let change = progress.outcome.map_err(|stop| match stop {
        Stop::Refused(refusal) => Failure::from(refusal),
        Stop::Waiting(_) | Stop::Declined(_) => Failure::Fault("a purchase asked a question".into()),
    })?;
    let news = advance::news(&character, &change.summary, &progress.log);
    if !change.gear.is_empty() || !change.postings.is_empty() {
        let books =
            Books::open(scene, viewer, &heading(scene, Kind::Edit, openly(&character), &change.summary))?;
        books.apply(rulebook.terms(), owned, &character, character.clone(), change)?;
    }
    if !character.is_npc() {
        scene.announce(viewer, news.clone())?;
    }
    let (coins, left) = (&rulebook.terms().coins, ledger::balance(scene.db, owned, Account::Money)?);
    let paid = if left == purse.money { "nothing".into() } else { coins.show(purse.money - left) };
    let bill = format!("Paid {paid}, which leaves {}.", coins.show(left));
    Ok(Private::from(news).noting(&format!("-# {}", Plain(&bill))).into())
}

fn pay(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let (rulebook, character) = (scene.rulebook(&viewer.campaign)?, cast::chosen(scene, viewer)?);
    let (owned, terms, reason) = (cast::playing(viewer, &character)?, rulebook.terms(), scene.args.reason());
    let amount = terms.coins.read(&scene.args.required("amount")?)?;
    if amount <= 0 {
        refuse!("Pay an amount above zero. Money that is gained comes from a GM, with /gm money.");
    }
    let (name, money) = (bold(&character.name), Plain(&terms.coins.show(amount)).to_string());
    let Some(to) = scene.args.text("to").map(|typed| cast::find(scene.db, viewer, &typed)).transpose()?
    else {
        let books = Books::open(scene, viewer, &heading(scene, Kind::Account, Told::Player, ""))?;
        let left = terms.coins.show(books.post(terms, owned, Account::Money, -amount, &reason)?);
        return Ok(Private::text(format!(
            "{name} pays {money}{}\n-# {} left.",
            because(&reason),
            Plain(&left)
        ))
        .into());
    };
    if to.id == character.id {
        refuse!("{} can't pay themselves. Name another character, or leave out the to option.", to.name);
    }
    if viewer.is_gm() || viewer.campaign.options.on(&settings::FREE_PAYMENTS) {
        return transfer(scene, viewer, scene.me, (owned, &to), amount, &reason).map(Answer::from);
    }
    cover(terms, &character, Pool::Money, ledger::balance(scene.db, owned, Account::Money)?, amount)?;
    let request = format!("{name} to pay {} {money}{}", bold(&to.name), because(&reason));
    petitions::insert(
        scene.db,
        viewer.campaign.id,
        scene.me,
        scene.now,
        &Matter::Payment { from: character.id, to: to.id, amount, reason },
    )?;
    scene.tell_gms(
        viewer.campaign.id,
        &inbox::notice(&viewer.campaign, &format!("{} asks for {request}", mention(scene.me))),
    )?;
    Ok(Private::text(format!("You have asked for {request}\n-# No money moves until a GM approves.")).into())
}

/// Moves money between characters at `payer`'s wish, and tells their players.
pub fn transfer(
    scene: &mut Scene,
    viewer: &Viewer,
    payer: MemberId,
    (from, to): (Owned, &Listed),
    amount: i64,
    reason: &str,
) -> Result<Private> {
    let rulebook = scene.rulebook(&viewer.campaign)?;
    let heading = heading(scene, Kind::Account, Told::Player, "").asked_by(payer);
    Books::open(scene, viewer, &heading)?.transfer(rulebook.terms(), from, to, amount, reason)?;
    let money = rulebook.terms().coins.show(amount);
    let sentence = |from: &str, to: &str| format!("{from} pays {to} {}{}", Plain(&money), because(reason));
    let known =
        |character: &Listed| if character.is_npc() { "someone".into() } else { bold(&character.name) };
    let others = [&*from, to].into_iter().filter(|character| character.owner != Some(scene.me));
    let lines = others.map(|character| (character, sentence(&known(&from), &known(to)))).collect();
    tell(scene, viewer, Told::Player, lines)?;
    Ok(Private::text(sentence(&bold(&from.name), &bold(&to.name))))
}

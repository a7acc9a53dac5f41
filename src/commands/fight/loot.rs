//! Loot: a pile that the party takes from, or splits.

use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::changes::ChangeWriter;
use crate::commands::ops::{gear, lookup, loot};
use crate::ids::RequestId;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::Token;
use crate::rules::{Game, Gear, Health, Item, TrackId, Unlisted, read_gear, read_items, spelling_hint};
use crate::store::access::{Gm, Viewer};
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters;
use crate::store::fights::{self, Step};
use crate::store::panels::{self, Loot, Panel, Share, Taking};
use crate::views::Private;
use crate::views::action::LootMove;
use crate::{limits, views};

const ITEMS: Optional<String> = Optional::text("items", "Such as 2 Lasgun, Rope. The table sees them", 1_000);
const MONEY: Optional<String> = Optional::text("money", "To be split. The table sees it", limits::NAME);

/// Unlisted things whose spelling is checked.
const SLIPS: usize = 5;

pub const COMMANDS: &[Command] = &[Command {
    path: "gm loot",
    about: "Post things for the party to take, and money for it to split",
    example: "/gm loot items:2 Lasgun, Rope money:40",
    options: &[ITEMS.param, MONEY.param],
    handler: Handler::Gm(post_typed),
}];

fn post_typed(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (rulebook, typed) = (ctx.rulebook(&gm.campaign)?, ctx.args.get(&ITEMS).unwrap_or_default());
    let (game, coins) = (&*rulebook.game, &rulebook.terms().coins);
    let mut money = ctx.args.get(&MONEY).map(|typed| coins.read(&typed)).transpose()?.unwrap_or(0);
    let mut things = Vec::new();
    for typed in read_items(&typed).flat_map(|typed| parted(game, typed)) {
        match coins.read(typed) {
            // It may be the thousands of `1,200 crowns`, which the list's commas have parted.
            Ok(_) if !typed.contains(char::is_alphabetic) => {
                refuse!("\"{typed}\" is only a number, since commas part the items. Put money in money:.")
            }
            Ok(amount) if amount > 0 && game.item(typed).is_none() => money = money.saturating_add(amount),
            _ => things.push(typed),
        }
    }
    if !(0..=limits::AMOUNT).contains(&money) {
        refuse!("The money in a pile is from 0 to {}.", coins.show(limits::AMOUNT));
    }
    let gear = read_gear(game, &things.join(","), Unlisted::Weightless)?;
    if gear.items().is_empty() && money == 0 {
        refuse!("Give some items, some money, or both.");
    }
    post(ctx, gm, Loot { gear, money, taken: Vec::new() }).map(PrivateAnswer::from)
}

/// `Sword and Helmet` is two things, since the rules know of one, and `Flint and steel` is one.
fn parted<'t>(game: &dyn Game, typed: &'t str) -> Vec<&'t str> {
    let is_known = |part: &&str| {
        game.terms().coins.read(part).is_ok() || read_gear(game, part, Unlisted::Refused(&[])).is_ok()
    };
    let parts: Vec<_> = typed.trim_start_matches("and ").split(" and ").map(str::trim).collect();
    if game.item(typed).is_none() && (parts.len() == 1 || parts.iter().any(is_known)) {
        parts
    } else {
        vec![typed]
    }
}

/// The GM offers what the nameless foes who fell were carrying, once.
pub fn offer(ctx: &mut Context, gm: Gm, end: RequestId) -> Result<Private> {
    let step = panels::get::<Step>(ctx.db, gm.campaign.id, end)?.filter(|step| step.state.ended_the_fight);
    let step = step.ok_or_else(|| refusal!("That loot has been offered already. /gm loot posts more."))?;
    let (rulebook, mut gear) = (ctx.rulebook(&gm.campaign)?, Gear::default());
    for foe in step.state.before.order.iter().filter(|one| one.block.is_some()) {
        let Some(foe) = fights::character_of(ctx.db, gm.campaign.id, foe)?.filter(|foe| foe.is_npc()) else {
            continue;
        };
        if rulebook.actor(&gm.campaign, &foe)?.health() != Health::Able {
            foe.gear.items().iter().try_for_each(|item| gear.add(item.clone()))?;
        }
    }
    if gear.items().is_empty() {
        refuse!("The fallen had nothing. /gm loot posts whatever you like.");
    }
    panels::remove(ctx.db, &step)?;
    post(ctx, gm, Loot { gear, money: 0, taken: Vec::new() })
}

fn post(ctx: &mut Context, gm: Gm, pile: Loot) -> Result<Private> {
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let slip = |item: &Item| {
        let hint =
            spelling_hint(&item.name, gear::price_list(&rulebook).map(|(topic, _)| topic.name.as_str()));
        (!hint.is_empty()).then(|| (item.name.clone(), hint))
    };
    let unlisted = pile.gear.items().iter().filter(|item| rulebook.game.item(&item.name).is_none());
    let slips: Vec<_> = unlisted.take(SLIPS).filter_map(slip).collect();

    let channel = ctx.require_table_channel(&gm)?;
    let panel = Panel { channel, ..ctx.panel(Some(gm.campaign.id), pile) };
    loot::post(ctx, gm, &panel)?;
    Ok(views::loot::posted(channel, &slips))
}

pub fn pressed(ctx: &mut Context, viewer: &Viewer, id: RequestId, step: LootMove) -> Result<Answer> {
    let mut panel = panels::get::<Loot>(ctx.db, viewer.campaign.id, id)?.ok_or_else(stale)?;
    let pile = &mut panel.state;
    let share = match step {
        LootMove::Take(token) => {
            Some(take(ctx, viewer, &mut pile.gear, token.map_or_else(|| ctx.picked(), Ok)?)?)
        }
        LootMove::Split => Some(split(ctx, viewer, std::mem::take(&mut pile.money))?),
        LootMove::Withdraw if viewer.is_gm() => {
            (pile.gear, pile.money) = Default::default();
            None
        }
        LootMove::Withdraw => refuse!("Only a GM can withdraw loot."),
    };
    pile.taken.extend(share.map(|share| Taking { request: ctx.request.id, share, is_back: false }));
    pile.taken.drain(..pile.taken.len().saturating_sub(limits::ITEMS));
    loot::save(ctx, viewer, &panel).map(Answer::Redraw)
}

fn split(ctx: &Context, viewer: &Viewer, money: i64) -> Result<Share> {
    let party = characters::party(ctx.db, viewer.campaign.id)?;
    if !viewer.is_gm() && party.iter().all(|one| one.owner != Some(ctx.me)) {
        refuse!("Only a player of the party, or a GM, can split it.");
    }
    let heads = i64::try_from(party.len()).unwrap_or(i64::MAX);
    if money == 0 || heads == 0 {
        refuse!("The money has been split already, or there is nobody to split it among.");
    }
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Loot, Told::Table, "a share of the loot")?;
    // The odd coins go to the first, so that none is lost.
    for (nth, one) in (0..).zip(&party) {
        let share = money / heads + i64::from(nth < money % heads);
        writer.recording.post(&NewEntry::new(one, TrackId::Money, share, "A share of the loot"))?;
    }
    writer.recording.finishes(ctx.request.id)?;
    Ok(Share::Money(money))
}

fn take(ctx: &Context, viewer: &Viewer, pile: &mut Gear, token: Token) -> Result<Share> {
    let before = lookup::load_played(ctx, viewer)?;
    let name = pile.items().iter().map(|item| item.name.clone()).find(|name| Token::of(name) == token);
    let item = pile.remove(&name.ok_or_else(|| refusal!("Someone has taken the last of those."))?, 1)?;
    let mut after = before.clone();
    let summary = gear::gain(&mut after.gear, item.clone())?;
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Loot, Told::about(&before), &summary)?;
    writer.recording.edit(&before, &after)?;
    writer.recording.finishes(ctx.request.id)?;
    Ok(Share::Item(before.id, item))
}

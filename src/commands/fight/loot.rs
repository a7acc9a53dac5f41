//! Loot: a pile that the party takes from, or splits.

use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::sending::Placement;
use crate::commands::ops::changes::{ChangeWriter, header};
use crate::commands::ops::{gear, lookup};
use crate::ids::RequestId;
use crate::refusal::{refusal, refuse};
use crate::rules::procedure::Token;
use crate::rules::{Gear, Health, TrackId};
use crate::store::access::{Gm, Viewer};
use crate::store::changes::{ChangeKind, NewEntry, Told};
use crate::store::characters;
use crate::store::fights::{self, Step};
use crate::store::outbox::OnFailure;
use crate::store::panels::{self, Loot, Panel};
use crate::views::Private;
use crate::views::action::LootMove;
use crate::{limits, views};

const ITEMS: Optional<String> = Optional::text("items", "Such as 2 Lasgun, Rope. The table sees them", 1_000);
const MONEY: Optional<String> = Optional::text("money", "To be split. The table sees it", limits::NAME);

pub const COMMANDS: &[Command] = &[Command {
    path: "gm loot",
    about: "Post things for the party to take, and money for it to split",
    example: "/gm loot items:2 Lasgun, Rope money:40",
    options: &[ITEMS.param, MONEY.param],
    handler: Handler::Gm(loot),
}];

fn loot(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let rulebook = ctx.rulebook(&gm.campaign)?;
    let gear =
        rulebook.game.read_gear(crate::rules::read_items(&ctx.args.get(&ITEMS).unwrap_or_default()))?;
    let money =
        ctx.args.get(&MONEY).map(|typed| rulebook.terms().read(TrackId::Money, &typed)).transpose()?;
    if gear.items().is_empty() && money.unwrap_or(0) == 0 {
        refuse!("Give some items, some money, or both.");
    }
    post(ctx, gm, Loot { gear, money: money.unwrap_or(0), taken: Vec::new() }).map(PrivateAnswer::from)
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

fn post(ctx: &mut Context, gm: Gm, loot: Loot) -> Result<Private> {
    let homeless =
        || refusal!("The campaign has no home channel to post in. Run /campaign link home:true in one.");
    let panel = Panel {
        channel: ctx.table_channel(&gm)?.ok_or_else(homeless)?,
        ..ctx.panel(Some(gm.campaign.id), loot)
    };
    panels::save(ctx.db, &panel)?;
    let pile = views::loot::pile(gm.campaign.id, &*ctx.rulebook(&gm.campaign)?.game, &panel, &[]);
    ctx.redraw(Placement { on_failure: OnFailure::Sender, ..(&panel).into() }, pile)?;
    Ok(views::loot::posted(panel.channel))
}

pub fn pressed(ctx: &mut Context, viewer: &Viewer, id: RequestId, step: LootMove) -> Result<Answer> {
    let (campaign, rulebook) = (viewer.campaign.id, ctx.rulebook(&viewer.campaign)?);
    let mut panel = panels::get::<Loot>(ctx.db, campaign, id)?.ok_or_else(stale)?;
    let party = characters::party(ctx.db, campaign)?;
    match step {
        LootMove::Take(token) => {
            take(ctx, viewer, &mut panel.state, token.map_or_else(|| ctx.picked(), Ok)?)?;
        }
        LootMove::Split => {
            if !viewer.is_gm() && party.iter().all(|one| one.owner != Some(ctx.me)) {
                refuse!("Only a player of the party, or a GM, can split it.");
            }
            let (money, heads) =
                (std::mem::take(&mut panel.state.money), i64::try_from(party.len()).unwrap_or(i64::MAX));
            if money == 0 || heads == 0 {
                refuse!("The money has been split already, or there is nobody to split it among.");
            }
            let writer =
                ChangeWriter::begin(ctx, viewer, &header(ctx, ChangeKind::Loot, Told::Table, "a share of the loot"))?;
            // The odd coins go to the first, so that none is lost.
            for (nth, one) in (0..).zip(&party) {
                let share = money / heads + i64::from(nth < money % heads);
                writer.recording.post(&NewEntry::new(one, TrackId::Money, share, "A share of the loot"))?;
            }
            panel.state.taken.push((None, rulebook.terms().coins.show(money)));
        }
    }
    panels::save(ctx.db, &panel)?;
    Ok(Answer::Redraw(views::loot::pile(campaign, &*rulebook.game, &panel, &party)))
}

fn take(ctx: &Context, viewer: &Viewer, loot: &mut Loot, token: Token) -> Result<()> {
    let before = lookup::load_chosen(ctx, viewer)?;
    lookup::playing(viewer, &before)?;
    let name = loot.gear.items().iter().map(|item| item.name.clone()).find(|name| Token::of(name) == token);
    let item = loot.gear.remove(&name.ok_or_else(|| refusal!("Someone has taken the last of those."))?, 1)?;
    loot.taken.push((Some(before.id), item.name.clone()));
    loot.taken.drain(..loot.taken.len().saturating_sub(limits::ITEMS));
    let mut after = before.clone();
    let summary = gear::gain(&mut after.gear, item)?;
    let writer = ChangeWriter::begin(ctx, viewer, &header(ctx, ChangeKind::Loot, Told::about(&before), &summary))?;
    Ok(writer.recording.edit(&before, &after)?)
}

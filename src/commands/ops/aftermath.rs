//! What follows from a named test: its costs, its experience checks, and what can still be done about it.

use indexmap::IndexMap;

use super::changes::{ChangeWriter, with_sheet};
use super::checks::NewCheck;
use super::{lookup, tracks};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::refusal::Refusal;
use crate::rules::{Actor, Aftermath, Amounts, Audience};
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::CharacterSummary;
use crate::store::rolls::{Recipe, Visibility};
use crate::{limits, views};

/// What a roll has to pay beyond its own costs.
#[derive(Default)]
pub struct Bill {
    /// For what the player chose.
    pub prices: Amounts,
    /// What the roll that this one replaces cost, which is given back.
    pub refund: Amounts,
}

/// One amount for each track, without those that come to nothing.
fn netted(amounts: impl IntoIterator<Item = (String, i64)>) -> Amounts {
    let mut sums = IndexMap::<String, i64>::new();
    for (track, amount) in amounts {
        let sum = sums.entry(track).or_default();
        *sum = sum.saturating_add(amount);
    }
    sums.into_iter().filter(|(_, amount)| *amount != 0).collect()
}

fn ensure_payable(actor: &Actor, prices: &Amounts) -> Result<(), Refusal> {
    netted(prices.clone()).iter().try_for_each(|(track, amount)| actor.ensure_payable(track, *amount))
}

/// Pays for a check, and adds to its result what that did. A price that can't be paid is the inner refusal.
pub fn settle(
    ctx: &Context,
    viewer: &Viewer,
    (character, visibility): (&CharacterSummary, Visibility),
    made: &mut NewCheck,
    bill: Bill,
) -> Result<Result<(), Refusal>> {
    let (Some(aftermath), Recipe::Check(request)) =
        (&mut made.checked.result.aftermath, &mut made.roll.recipe)
    else {
        return Ok(Ok(()));
    };
    let (rulebook, before) = (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, character.id)?);
    let mut actor = rulebook.actor(&viewer.campaign, &before)?;
    if let Err(cause) = ensure_payable(&actor, &bill.prices) {
        return Ok(Err(cause));
    }

    // A track that moved, or a mark on the sheet, would tell the table how a hidden roll came out.
    // Of a roll against an NPC the table sees only who won, and a cost could tell it more.
    // What a GM rolls for a player away from the table is as good as hidden.
    let is_open = visibility == Visibility::Everyone
        && (character.owner == Some(ctx.me) || viewer.campaign.is_at_home(ctx.place));
    let is_applied = (is_open && made.roll.brief.is_none()) || character.is_npc();
    let refund = bill.refund.into_iter().map(|(track, amount)| (track, -amount));
    let costs = netted(aftermath.costs.iter().cloned().chain(refund));
    let (applied, withheld) = if is_applied { (costs, Vec::new()) } else { (Vec::new(), costs) };
    let (paid, mut lines) = (netted(bill.prices.into_iter().chain(applied)), Vec::new());
    for (track, amount) in &paid {
        let now = actor.pay(track, *amount);
        lines.extend(now.map(|now| views::check::paid(rulebook.terms(), *amount, &now)));
    }
    let is_seen =
        |track: &str| actor.payable(track).is_some_and(|one| one.counter.audience() != Audience::Gm);
    let withheld = withheld.iter().filter(|(track, _)| is_seen(track));
    lines.extend(withheld.map(|(track, amount)| views::check::not_paid(track, *amount)));

    let mut after = before.clone();
    if is_open && aftermath.marks && !character.is_npc() {
        let mut sheet = rulebook.sheet(&viewer.campaign, &before)?;
        sheet.mark(&request.stat);
        after = with_sheet(&before, &*sheet)?;
        lines.extend((after.sheet != before.sheet).then(|| views::check::marked(&request.stat)));
    }
    after.tracks = actor.tracks().clone();
    if after != before || !actor.unseen.is_empty() {
        let opened = tracks::opened(ctx, viewer, &actor, &before, &after)?;
        let told = if after == before { Told::Nobody } else { Told::about(character) };
        let summary = format!("A test of {}", request.stat);
        let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Action, told, &summary)?;
        writer.recording.edit(&opened, &after)?;
        tracks::add_unseen(&writer, &actor, &after)?;
    }

    request.sequels = open_sequels(&actor, aftermath, &request.taken);
    if request.sequels.is_empty() || request.faces.is_empty() {
        (request.faces, request.sequels) = (Vec::new(), Vec::new());
    }
    made.roll.text = views::check::followed_by(&made.roll.text, &lines);
    aftermath.notes.extend(lines);
    Ok(Ok(()))
}

/// The names of what can still be done, and paid for.
fn open_sequels(actor: &Actor, aftermath: &Aftermath, taken: &[(String, i64)]) -> Vec<String> {
    let open = aftermath.sequels.iter().filter(|sequel| {
        let is_spent = !sequel.repeats && taken.iter().any(|(name, _)| *name == sequel.name);
        !is_spent && taken.len() < limits::USING && ensure_payable(actor, &sequel.prices).is_ok()
    });
    open.map(|sequel| sequel.name.clone()).collect()
}

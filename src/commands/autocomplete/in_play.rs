//! Suggestions for fights, conditions and tracks.

use itertools::Itertools;

use crate::chat::Suggestion;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Authority, Command};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::{explained, row, value_of};
use crate::commands::frame::options::CHARACTER;
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::fights::Arena;
use crate::commands::ops::{fights, lookup, tracks};
use crate::rules::{Actor, ManoeuvreKind, Situational, describe};
use crate::store::access::{Gm, Viewer};
use crate::store::characters::{self, Status};
use crate::{limits, text, views};

pub fn rows(
    ctx: &Context,
    command: &Command,
    viewer: &Viewer,
    source: Suggestions,
) -> Result<Vec<Suggestion>> {
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let common = rulebook.game.common();
    Ok(match source {
        Suggestions::Ranges => common.ranges.iter().map(|band| explained(band.name, &band.text)).collect(),
        Suggestions::Locations => common.locations.names().map(row).collect(),
        Suggestions::Conditions => common.conditions.names().map(row).collect(),
        Suggestions::Targets => {
            let order = Arena::nearest(ctx, viewer)?.map(|arena| arena.panel.state.order).unwrap_or_default();
            let mut on_board: Vec<_> = fights::labels(&order)
                .into_iter()
                .zip(&order)
                .filter(|(_, one)| one.character.is_some())
                .collect();
            on_board.sort_by_key(|(_, one)| one.is_npc() == viewer.is_gm());
            on_board.into_iter().map(|(label, _)| row(label)).collect()
        }
        Suggestions::Foes => {
            let blocks = common.foes.iter().map(|block| explained(block.name, &block.rank.to_string()));
            let mut npcs = characters::list(ctx.db, viewer)?;
            npcs.retain(|one| one.is_npc() && one.status == Status::Alive);
            blocks.chain(lookup::labels(&npcs).into_iter().map(row)).collect()
        }
        Suggestions::Tracks => track_names(ctx, command, viewer)?,
        _ => {
            let character = lookup::load(ctx.db, viewer, fights::doer(ctx, viewer)?.id)?;
            of_actor(ctx, &rulebook.actor(&viewer.campaign, &character)?, source)
        }
    })
}

fn of_actor(ctx: &Context, actor: &Actor, source: Suggestions) -> Vec<Suggestion> {
    match source {
        Suggestions::Weapons => actor.weapons().map(|armed| row(armed.name())).collect(),
        Suggestions::HeldConditions => {
            actor.stance().conditions.iter().map(|held| row(held.name.as_str())).collect()
        }
        Suggestions::Manoeuvres(kind) => {
            let own = actor.manoeuvres().filter(|(_, manoeuvre)| manoeuvre.kind == kind);
            let own = own.map(|(feature, manoeuvre)| {
                explained(feature.name.as_str(), &describe::manoeuvre(manoeuvre, actor.common()))
            });
            let plain = [views::fight::RELOAD, views::fight::DRAW]
                .into_iter()
                .filter(|_| kind == ManoeuvreKind::Action);
            own.chain(plain.map(row)).collect()
        }
        _ => usable(ctx, actor).into_iter().map(|one| explained(one.label, &one.when)).collect(),
    }
}

/// What fits the check, the manoeuvre or the attack that the other options name so far.
fn usable(ctx: &Context, actor: &Actor) -> Vec<Situational> {
    let given = |name| ctx.args.named::<String>(name);
    if let Some(stat) = given("stat") {
        return actor.usable(actor.subject(&stat).ok().as_ref());
    }
    if let Some(typed) = given("power").or_else(|| given("action")) {
        let named = actor.manoeuvres().find(|(feature, _)| text::same(&feature.name, value_of(&typed)));
        return named.map(|(_, manoeuvre)| actor.usable_for(manoeuvre)).unwrap_or_default();
    }
    let named =
        given("weapon").and_then(|typed| actor.weapons().find(|armed| text::same(armed.name(), &typed)));
    let armed = named.or(actor.in_hand()).filter(|_| given("target").is_some());
    armed.map_or_else(|| actor.usable(None), |armed| actor.usable_with(armed))
}

/// Only a GM's own commands find a hidden track. Until one names a holder, it could mean the party's or the campaign's.
fn track_names(ctx: &Context, command: &Command, viewer: &Viewer) -> Result<Vec<Suggestion>> {
    let is_gms = command.authority() == Authority::Gm;
    let as_owner = viewer.gm().filter(|_| !is_gms).map(Gm::as_owner);
    let viewer = as_owner.as_ref().unwrap_or(viewer);
    let holders = match lookup::load_chosen(ctx, viewer) {
        Ok(holder) if !is_gms || ctx.args.get(&CHARACTER).is_some() => vec![holder],
        _ if !is_gms => Vec::new(),
        _ => {
            let party = characters::party(ctx.db, viewer.campaign.id)?.into_iter().take(limits::GROUP);
            let clocks = characters::clocks(ctx.db, viewer.campaign.id)?.map(Ok).into_iter();
            clocks.chain(party.map(|one| lookup::load(ctx.db, viewer, one.id))).collect::<Result<_>>()?
        }
    };
    let mut names = Vec::new();
    for holder in &holders {
        let counters = tracks::counters(ctx, viewer, holder)?;
        names.extend(counters.iter().map(|counter| tracks::label(counter, &counters)));
    }
    Ok(names.into_iter().unique().map(row).collect())
}

//! `/track`: a player's own counters. It never finds a hidden one, even for a GM.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{CHARACTER, OWN_CHARACTER, REASON, track};
use crate::commands::ops::changes::ChangeWriter;
use crate::commands::ops::shift::{Shift, shift};
use crate::commands::ops::{amount, lookup, notify, tracks};
use crate::refusal::refuse;
use crate::rules::{Audience, Counter, TrackId};
use crate::secret::Secret;
use crate::store::access::{Gm, Viewer};
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::{self, Character, CharacterSummary};
use crate::views;
use crate::views::Private;

const WHY: Optional<String> = REASON.about("Why. Whoever sees the track sees it");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "track add",
        about: "Start counting something, where the table can see it",
        example: "/track add name:Grenades start:3 most:3",
        options: &[track::NEW_NAME.param, track::START.param, track::MOST.param, OWN_CHARACTER.param],
        handler: Handler::Table(|ctx, viewer| unhidden(ctx, viewer, add)),
    },
    Command {
        path: "track change",
        about: "Move a track up or down",
        example: "/track change name:Grenades amount:-1",
        options: &[track::NAME.param, track::AMOUNT.param, WHY.param, OWN_CHARACTER.param],
        handler: Handler::Table(|ctx, viewer| unhidden(ctx, viewer, change)),
    },
    Command {
        path: "track list",
        about: "See a character's tracks, and the campaign's",
        example: "/track list",
        options: &[CHARACTER.param],
        handler: Handler::Table(|ctx, viewer| unhidden(ctx, viewer, list)),
    },
    Command {
        path: "track remove",
        about: "Stop counting something",
        example: "/track remove name:Grenades",
        options: &[track::NAME.param, OWN_CHARACTER.param],
        handler: Handler::Table(|ctx, viewer| unhidden(ctx, viewer, remove)),
    },
];

/// These replies can be public, so a GM gets no more from them than a character's player would.
fn unhidden(
    ctx: &mut Context,
    viewer: &Viewer,
    work: fn(&mut Context, &Viewer) -> Result<Answer>,
) -> Result<Answer> {
    let named = ctx.args.get(&CHARACTER).filter(|_| viewer.is_gm());
    if let Some(npc) =
        named.and_then(|typed| lookup::find(ctx.db, viewer, &typed).ok()).filter(CharacterSummary::is_npc)
    {
        refuse!("{} is an NPC, so use /gm track.", npc.name);
    }
    work(ctx, viewer.gm().map(Gm::as_owner).as_ref().unwrap_or(viewer))
}

fn named(ctx: &Context, viewer: &Viewer, character: &Character) -> Result<Counter> {
    Ok(tracks::find(&tracks::counters(ctx, viewer, character)?, character, &ctx.args.require(&track::NAME)?)?)
}

fn add(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (character, args) = (lookup::load_played(ctx, viewer)?, ctx.args);
    let counter = tracks::new_counter(ctx, &args.require(&track::NEW_NAME)?, Audience::Table)?;
    let counter =
        Counter { start: args.get(&track::START).unwrap_or(0), most: args.get(&track::MOST), ..counter };
    let summary = format!("starts the track {}", counter.name);
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Edit, Told::about(&character), &summary)?;
    tracks::add(ctx, viewer, &writer, &character, &counter, Secret::new(counter.start))?;
    let line = views::track::added(ctx.rulebook(&viewer.campaign)?.terms(), &character, &counter);
    notify::answer_in_public(ctx, viewer, &character, views::character::news(line))
}

fn change(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let character = lookup::load_played(ctx, viewer)?;
    let counter = named(ctx, viewer, &character)?;
    let (told, held) = (tracks::told_of(&counter, &character), [(character, counter)]);
    let amount = amount::given(ctx, viewer, &held)?;
    let shifted = shift(ctx, viewer, &held, &Shift { amount: &amount, reason: &ctx.args.reason(), told })?;
    if told != Told::Table {
        return Ok(Private::from(shifted.lines.map(views::changes::for_the_table)).into());
    }
    let news = views::changes::for_the_table(shifted.news.into_iter().map(|(_, line)| line));
    notify::answer_at_table(ctx, viewer, news)
}

fn list(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let clocks = characters::clocks(ctx.db, viewer.campaign.id)?;
    let own = match ctx.args.get(&CHARACTER) {
        Some(_) => Some(lookup::chosen(ctx, viewer)?),
        None => lookup::active(ctx.db, viewer)?,
    };
    let own = own.map(|own| lookup::load(ctx.db, viewer, own.id)).transpose()?;
    tracks::list(ctx, viewer, &own.into_iter().chain(clocks).collect::<Vec<_>>()).map(Answer::from)
}

fn remove(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let character = lookup::load_played(ctx, viewer)?;
    let counter = named(ctx, viewer, &character)?;
    if counter.by_gm && matches!(counter.id, TrackId::Counter(..)) {
        refuse!("A GM added {}, and removes it with /gm track remove.", counter.name);
    }
    let summary = format!("drops the track {}", counter.name);
    let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Edit, Told::about(&character), &summary)?;
    tracks::remove(&writer, &character, &counter)?;
    notify::answer_in_public(
        ctx,
        viewer,
        &character,
        views::character::news(views::track::removed(&character, &counter)),
    )
}

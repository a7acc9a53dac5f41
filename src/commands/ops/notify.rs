//! Telling the table, each player or the GMs of what has happened.

use indexmap::IndexMap;

use super::changes::ChangeWriter;
use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::store::characters::CharacterSummary;
use crate::store::inbox_items;
use crate::store::inbox_items::InboxKind;
use crate::text::Markdown;
use crate::views;
use crate::views::{Private, Public};

/// Sends a line about each character to the table, or to each player only the lines about their own.
pub fn tell(
    ctx: &mut Context,
    viewer: &Viewer,
    told: Told,
    lines: Vec<(&CharacterSummary, Markdown)>,
) -> Result<()> {
    let mut by_owner = IndexMap::<_, Vec<_>>::new();
    for (character, line) in lines.into_iter().filter(|(character, _)| !character.is_npc()) {
        by_owner.entry(character.owner).or_default().push(line);
    }
    match told {
        Told::Table if !by_owner.is_empty() => {
            ctx.announce(viewer, views::changes::for_the_table(by_owner.into_values().flatten()))
        }
        // The campaign's own tracks have no player.
        Told::Player => by_owner.into_iter().filter_map(|(owner, lines)| Some((owner?, lines))).try_for_each(
            |(owner, lines)| {
                ctx.tell(viewer, owner, views::changes::for_a_player(&viewer.campaign, ctx.me, lines))
            },
        ),
        Told::Table | Told::Nobody => Ok(()),
    }
}

/// One line in place of these, if they say the same of several players' characters.
pub fn once_for_all(
    lines: Vec<(&CharacterSummary, Markdown)>,
    shared: impl FnOnce(&[&CharacterSummary]) -> Markdown,
) -> Vec<(&CharacterSummary, Markdown)> {
    let players: Vec<_> = lines.iter().map(|&(character, _)| character).filter(|one| !one.is_npc()).collect();
    if let [first, _, ..] = players[..] { vec![(first, shared(&players))] } else { lines }
}

/// Answers with the news of an edit. Anyone can open a private thread, so from there the table is told as well.
pub fn answer_in_public(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    news: Public,
) -> Result<Answer> {
    if character.is_npc() { Ok(Answer::Private(news.into())) } else { answer_at_table(ctx, viewer, news) }
}

/// The same for news that is sure to be the table's.
pub fn answer_at_table(ctx: &mut Context, viewer: &Viewer, news: Public) -> Result<Answer> {
    if ctx.place.is_private_thread && !viewer.campaign.is_at_home(ctx.place) {
        ctx.announce(viewer, news.clone())?;
    }
    Ok(Answer::Public(news))
}

/// Tells the table, unless it is about an NPC, and returns the same words for the caller.
pub fn publish(
    ctx: &mut Context,
    viewer: &Viewer,
    writer: &ChangeWriter,
    character: &CharacterSummary,
    line: Markdown,
) -> Result<Private> {
    publish_as(ctx, viewer, writer, character, line, None)
}

/// The same for news that may deserve a card, which the table then gets instead of the line.
pub fn publish_as(
    ctx: &mut Context,
    viewer: &Viewer,
    writer: &ChangeWriter,
    character: &CharacterSummary,
    line: Markdown,
    card: Option<Public>,
) -> Result<Private> {
    let news = card.unwrap_or_else(|| views::character::news(line.clone()));
    if !character.is_npc() {
        ctx.announce(viewer, news.clone())?;
    }
    Ok(viewer.gm().map_or_else(|| news.into(), |gm| writer.receipt(gm).of([line])))
}

/// Puts the caller's request in the inbox, and tells the GMs `what` it is.
pub fn ask_gms(ctx: &mut Context, viewer: &Viewer, request: &InboxKind, what: &Markdown) -> Result<()> {
    inbox_items::insert(ctx.db, viewer.campaign.id, ctx.me, ctx.now, request)?;
    ctx.alert_gms(&viewer.campaign, ctx.me, what)
}

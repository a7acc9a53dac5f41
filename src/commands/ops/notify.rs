//! Telling the table, or each player, of a change.

use indexmap::IndexMap;

use super::changes::ChangeWriter;
use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::ops::changes::openly;
use crate::limits;
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::store::characters::CharacterSummary;
use crate::views::changes::{audience, receipt};
use crate::views::inbox::letter;
use crate::views::markdown::clipped;
use crate::views::{Private, Public};

/// Sends a line about each character to the table, or to each player only the lines about their own.
pub fn tell(
    ctx: &mut Context,
    viewer: &Viewer,
    told: Told,
    lines: Vec<(&CharacterSummary, String)>,
) -> Result<()> {
    let lines = lines.into_iter().filter_map(|(character, line)| Some((character.owner?, line)));
    let mut by_owner = IndexMap::<_, Vec<_>>::new();
    lines.for_each(|(owner, line)| by_owner.entry(owner).or_default().push(line));
    match told {
        Told::Table if !by_owner.is_empty() => ctx.announce(
            viewer,
            Public::text(clipped(by_owner.into_values().flatten(), limits::discord::CONTENT)),
        ),
        Told::Player => by_owner.into_iter().try_for_each(|(owner, lines)| {
            ctx.tell(viewer, owner, letter(&viewer.campaign, ctx.me, &clipped(lines, 1_700)))
        }),
        Told::Table | Told::Nobody => Ok(()),
    }
}

/// Answers with the news of an edit. Anyone can open a private thread, so from there the table is told as well.
pub fn in_the_open(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    news: Public,
) -> Outcome {
    if ctx.place.is_private_thread && !character.is_npc() && !viewer.campaign.is_at_home(ctx.place) {
        ctx.announce(viewer, news.clone())?;
    }
    Ok(Answer::concerning(character, news))
}

/// Tells the table, unless it is about an NPC, and returns the same words for the caller.
pub fn publish(
    ctx: &mut Context,
    viewer: &Viewer,
    writer: &ChangeWriter,
    character: &CharacterSummary,
    news: String,
) -> Result<Private> {
    if !character.is_npc() {
        ctx.announce(viewer, Public::text(&news))?;
    }
    Ok(match viewer.gm() {
        Some(gm) => receipt(gm, writer.number(gm), audience(openly(character)), [news]),
        None => Private::text(news),
    })
}

//! `/gm handout`: a clue for the table or for one character, and sharing it.

use crate::chat::Upload;
use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::{Optional, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::labels::value_of;
use crate::commands::frame::param::{ParamKind, Suggestions};
use crate::commands::frame::queues::Queue;
use crate::commands::ops::{journal, lookup};
use crate::ids::{CampaignId, RequestId};
use crate::refusal::{refusal, refuse};
use crate::rules::names::PARTY;
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::{self, CampaignState};
use crate::store::characters::CharacterSummary;
use crate::store::journal::notes::{self, Note, NoteKind, SeenBy};
use crate::transfer::thumbnail::thumbnail;
use crate::views::journal::Rights;
use crate::{limits, text, views};

const TEXT: Required<Verbatim> = Optional::verbatim(
    "text",
    "What it says. The table sees it, unless it is for one character",
    ParamKind::Text { most: limits::LONG_TEXT },
)
.required();
const TO: Optional<String> =
    Optional::suggested("to", "One character, who can then share it", Suggestions::Party);
const TITLE: Optional<String> =
    Optional::text("title", "What it is. The table sees it, unless it is for one character", limits::NAME);
const PICTURE: Optional<Upload> =
    Optional::file("picture", "A PNG, JPEG or WebP picture", limits::PICTURE_FILE);

pub const COMMANDS: &[Command] = &[Command {
    path: "gm handout",
    about: "Give the table or one character a clue, which the journal keeps",
    example: "/gm handout text:Meet me below the pumps title:A scorched letter",
    options: &[TEXT.param, TO.param, TITLE.param, PICTURE.param],
    handler: Handler::Gm(handout),
}];

fn handout(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    if ctx.args.get(&PICTURE).is_none() {
        return hand_out(ctx, gm, None);
    }
    // A mistake is found before the picture's turn comes.
    holder(ctx, gm)?;
    let campaign = gm.campaign.id;
    Ok(PrivateAnswer::queued(Queue::Large, move |job| {
        let jpeg = thumbnail(&job.args().require(&PICTURE.required())?.bytes, limits::PICTURE_PIXELS)?;
        Ok(PrivateAnswer::next_transaction(move |ctx| {
            ctx.as_gm_of(campaign, |ctx, gm| hand_out(ctx, gm, Some(&jpeg)))
        }))
    }))
}

/// `None` for the table.
fn holder(ctx: &Context, gm: Gm) -> Result<Option<CharacterSummary>> {
    let Some(typed) = ctx.args.get(&TO).filter(|typed| !text::same(value_of(typed), PARTY)) else {
        return Ok(None);
    };
    let holder = lookup::find(ctx.db, &gm, &typed)?;
    if holder.is_npc() {
        refuse!("{} has no player to give it to. /note add seen_by:gm keeps a clue for later.", holder.name);
    }
    Ok(Some(holder))
}

fn hand_out(ctx: &mut Context, gm: Gm, picture: Option<&[u8]>) -> Result<PrivateAnswer> {
    let (holder, title) = (holder(ctx, gm)?, ctx.args.get(&TITLE).unwrap_or_default());
    let (title, text) = journal::tidy([&title, ctx.args.require(&TEXT)?], picture.is_some())?;
    let seen_by = if holder.is_some() { SeenBy::Gm } else { SeenBy::Table };
    let note = Note {
        kind: NoteKind::Handout,
        seen_by,
        author: None,
        holder: holder.as_ref().map(|one| one.id),
        title,
        text,
    };
    let open = journal::write(ctx, &gm, note, picture)?;
    match holder.and_then(|holder| holder.owner) {
        Some(player) => ctx.tell(&gm, player, open.for_holder(&gm.campaign))?,
        None => open.public().map_or(Ok(()), |handout| ctx.announce(&gm, handout))?,
    }
    Ok(open.private(Rights::of(&gm, &open.kept.note)).into())
}

/// Its holder may press this in a direct message, so the note itself is the proof that they belong to the campaign.
pub fn share(ctx: &mut Context, campaign: CampaignId, id: RequestId) -> Result<Answer> {
    let is_reached = |campaign: &campaigns::Campaign| {
        ctx.place.server.is_none_or(|server| server == campaign.server)
            && matches!(campaign.state, CampaignState::Active | CampaignState::Archived)
    };
    let viewer = Viewer::from_afar(
        ctx.db,
        campaigns::get(ctx.db, campaign)?.filter(is_reached).ok_or_else(stale)?,
        ctx.me,
    )?;
    ctx.unless_closed(&viewer.campaign, |ctx| {
        let mut open = journal::open(ctx, &viewer, id)?;
        if !Rights::of(&viewer, &open.kept.note).share {
            refuse!("The table has that already, or it is someone else's to show.");
        }
        notes::share(ctx.db, &mut open.kept, ctx.now)?;
        ctx.announce(&viewer, open.public().ok_or_else(|| refusal!("That can't be shown."))?)?;
        Ok(views::journal::shared().into())
    })
}

//! `/character edit`: what a player keeps up on their own sheet.

use itertools::join;

use crate::chat::Upload;
use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::OWN_CHARACTER;
use crate::commands::frame::param::{ParamKind, Suggestions};
use crate::commands::frame::queues::Queue;
use crate::commands::ops::changes::record_edit;
use crate::commands::ops::{lookup, properties, roster};
use crate::ids::{CampaignId, CharacterId};
use crate::refusal::refuse;
use crate::rules::Editor;
use crate::rules::procedure::Token;
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::store::characters;
use crate::store::characters::Character;
use crate::transfer::thumbnail::thumbnail;
use crate::views::action::{Action, AtTable};
use crate::{limits, views};

const FIELD: Optional<String> = Optional::suggested(
    "field",
    "What to change. Leave it out for a form",
    Suggestions::Properties(Editor::Owner),
);
const VALUE: Optional<Verbatim> = Optional::verbatim(
    "value",
    "The table can read it. +5 or -5 moves a number; +Name or -Name edits a list",
    ParamKind::Text { most: limits::LONG_TEXT },
);
const PORTRAIT: Optional<Upload> =
    Optional::file("portrait", "A PNG, JPEG or WebP picture", limits::PICTURE_FILE);
const REMOVE_PORTRAIT: Optional<bool> = Optional::flag("remove_portrait", "Take the portrait off the sheet");

pub const COMMANDS: &[Command] = &[Command {
    path: "character edit",
    about: "Change a name, portrait, description, background, injuries or another detail",
    example: "/character edit field:Injuries value:Broken left arm",
    options: &[FIELD.param, VALUE.param, PORTRAIT.param, REMOVE_PORTRAIT.param, OWN_CHARACTER.param],
    handler: Handler::Table(edit),
}];

fn edit(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let character = lookup::load_chosen(ctx, viewer)?;
    lookup::owned(viewer, &character)?;
    let (args, campaign) = (ctx.args, &viewer.campaign);
    let picture = args.get(&PORTRAIT).is_some() || args.is_set(&REMOVE_PORTRAIT);
    let (action, asked) = match (args.get(&FIELD), args.get(&VALUE)) {
        (None, None) if picture => return Ok(change_portrait(campaign.id, character.id)),
        _ if picture => refuse!("Change the portrait and a field in two commands. Nothing changed."),
        (None, Some(_)) => refuse!("Say what that value is for, with the field option."),
        (None, None) => (AtTable::Profile(character.id), properties::common(&character)),
        (Some(typed), value) => {
            let property =
                properties::find(properties::editable(ctx, campaign, &character, Editor::Owner)?, &typed)?;
            if let Some(value) = value {
                let (after, summary) = properties::amend(ctx, viewer, &character, &property, value)?;
                return keep(ctx, viewer, &character, &after, &summary);
            }
            (AtTable::Field(character.id, Token::of(&property.label)), vec![property])
        }
    };
    Ok(Answer::Form(views::character::form(&Action::Table(campaign.id, action), &character, asked)))
}

pub fn submit_field(ctx: &mut Context, viewer: &Viewer, id: CharacterId, token: Token) -> Result<Answer> {
    let (character, [typed]) = (lookup::load(ctx.db, viewer, id)?, ctx.inputs()?);
    lookup::owned(viewer, &character)?;
    let editable = properties::editable(ctx, &viewer.campaign, &character, Editor::Owner)?;
    let property =
        editable.into_iter().find(|property| Token::of(&property.label) == token).ok_or_else(stale)?;
    let (after, summary) = properties::set(ctx, viewer, &character, &property, typed)
        .map_err(|failure| failure.returning(ctx.values))?;
    keep(ctx, viewer, &character, &after, &summary)
}

pub fn submit_profile(ctx: &mut Context, viewer: &Viewer, id: CharacterId) -> Result<Answer> {
    let character = lookup::load(ctx.db, viewer, id)?;
    lookup::owned(viewer, &character)?;
    let (asked, mut after) = (properties::common(&character), character.clone());
    let mut fill = || {
        for (property, typed) in asked.iter().zip(ctx.values) {
            properties::set_common(&mut after, &property.key, typed)?;
        }
        roster::ensure_free(ctx.db, viewer, &after)
    };
    fill().map_err(|failure| failure.returning(ctx.values))?;
    let changed = asked.iter().zip(properties::common(&after)).filter(|(old, new)| *old != new);
    let summaries = changed.map(|(old, new)| {
        if properties::is_news(old) {
            views::character::edit_summary(old, &new.value, &new.value)
        } else {
            format!("{} edited", old.label)
        }
    });
    keep(ctx, viewer, &character, &after, &join(summaries, ". "))
}

/// Saves a player's own edit. The table hears of a new name, and of whatever can sway play.
fn keep(
    ctx: &mut Context,
    viewer: &Viewer,
    before: &Character,
    after: &Character,
    summary: &str,
) -> Result<Answer> {
    let done = views::character::edited(after, summary);
    let [was, is] =
        [before, after].map(|one| (&one.sheet, &one.tracks, &one.profile.injuries, &one.profile.conditions));
    let renamed = (before.name != after.name).then(|| views::character::renamed(before, after));
    let news = (was != is).then(|| done.clone()).or(renamed).filter(|_| !before.is_npc());
    record_edit(
        ctx,
        viewer,
        if news.is_some() { Told::Table } else { Told::Nobody },
        summary,
        before,
        after,
    )?;
    news.map(|news| ctx.announce(viewer, news)).transpose()?;
    Ok(Answer::Private(done.into()))
}

/// Sets the uploaded portrait or, with no upload, removes it. Uploads' addresses expire, so a small copy is kept.
fn change_portrait(campaign: CampaignId, id: CharacterId) -> Answer {
    Answer::queued(Queue::Large, move |job| {
        let jpeg = job
            .args()
            .get(&PORTRAIT)
            .map(|upload| thumbnail(&upload.bytes, limits::PORTRAIT_PIXELS))
            .transpose()?;
        Ok(Answer::next_transaction(move |ctx| {
            ctx.in_campaign(campaign, |ctx, viewer| {
                let character = lookup::summary(ctx.db, viewer, id)?;
                characters::set_portrait(ctx.db, &*lookup::owned(viewer, &character)?, jpeg.as_deref())?;
                Ok(views::character::portrait_changed(&character, jpeg.is_some()).into())
            })
        }))
    })
}

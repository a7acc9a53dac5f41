//! `/character edit`: what a player keeps up on their own sheet.

use itertools::join;

use crate::chat::{Form, FormInput};
use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::stale;
use crate::commands::frame::param::{Param, ParamKind, Suggestions};
use crate::commands::frame::queues::Queue;
use crate::commands::ops::properties::{
    NAME, STATE, amend, common_fields, describe, fields, find_field, set, set_common,
};
use crate::commands::ops::{changes, lookup, roster};
use crate::ids::CharacterId;
use crate::limits;
use crate::refusal::refuse;
use crate::rules::procedure::Token;
use crate::rules::{Editor, Field};
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::store::characters;
use crate::store::characters::Character;
use crate::text::Plain;
use crate::transfer::thumbnail::thumbnail;
use crate::views::action::{Action, AtTable};
use crate::views::markdown::bold;
use crate::views::{Private, Public};

const VALUE: Param = Param::text(
    "value",
    "The table can read it. +5 or -5 moves a number; +Name or -Name edits a list",
    limits::LONG_TEXT,
);

pub const COMMANDS: &[Command] = &[Command {
    path: "character edit",
    about: "Change a name, portrait, description, background, injuries or another detail",
    example: "/character edit field:Injuries value:Broken left arm",
    options: &[
        Param::suggested(
            "field",
            "What to change. Leave it out for a form",
            Suggestions::Fields(Editor::Owner),
        ),
        VALUE,
        Param::new(
            "portrait",
            "A PNG, JPEG or WebP picture",
            ParamKind::File { most: limits::PORTRAIT_FILE },
        ),
        Param::new("remove_portrait", "Take the portrait off the sheet", ParamKind::Flag),
        Param::OWN_CHARACTER,
    ],
    handler: Handler::Table(edit),
}];

fn edit(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let character = lookup::load_chosen(ctx, viewer)?;
    lookup::owned(viewer, &character)?;
    let (args, campaign) = (ctx.args, &viewer.campaign);
    let picture = args.file("portrait").is_some() || args.is_set("remove_portrait");
    let action = |action| Action::Table(campaign.id, action).id();
    let input = |field: Field| FormInput {
        paragraph: field.name != NAME,
        label: field.name,
        placeholder: String::new(),
        value: field.value,
    };
    let (id, inputs) = match (args.text("field"), args.raw("value")) {
        (None, None) if picture => return Ok(change(viewer, &character)),
        _ if picture => refuse!("Change the portrait and a field in two commands. Nothing changed."),
        (None, Some(_)) => refuse!("Say what that value is for, with the field option."),
        (None, None) => (action(AtTable::Profile(character.id)), common_fields(&character)),
        (Some(typed), value) => {
            let field =
                find_field(fields(&*ctx.rulebook(campaign)?, campaign, &character, Editor::Owner)?, &typed)?;
            if let Some(value) = value {
                let (after, summary) = amend(ctx, viewer, &character, &field, value)?;
                return keep(ctx, viewer, &character, &after, &summary);
            }
            (action(AtTable::Field(character.id, Token::of(&field.name))), vec![field])
        }
    };
    Ok(Answer::Form(Form {
        id,
        title: character.name.clone(),
        inputs: inputs.into_iter().map(input).collect(),
    }))
}

pub fn submit_field(ctx: &mut Context, viewer: &Viewer, id: CharacterId, token: Token) -> Outcome {
    let (character, campaign) = (lookup::load(ctx.db, viewer, id)?, &viewer.campaign);
    lookup::owned(viewer, &character)?;
    let fields = fields(&*ctx.rulebook(campaign)?, campaign, &character, Editor::Owner)?;
    let field = fields.into_iter().find(|field| Token::of(&field.name) == token).ok_or_else(stale)?;
    let (after, summary) =
        set(ctx, viewer, &character, &field, ctx.value()).map_err(|failure| failure.returning(ctx.values))?;
    keep(ctx, viewer, &character, &after, &summary)
}

pub fn submit_profile(ctx: &mut Context, viewer: &Viewer, id: CharacterId) -> Outcome {
    let character = lookup::load(ctx.db, viewer, id)?;
    lookup::owned(viewer, &character)?;
    let mut after = character.clone();
    let mut fill = || {
        let mut typed = common_fields(&character).into_iter().zip(ctx.values);
        typed.try_for_each(|(field, value)| set_common(&mut after, &field.name, value))?;
        roster::ensure_free(ctx.db, viewer, &after)
    };
    fill().map_err(|failure| failure.returning(ctx.values))?;
    let pairs = common_fields(&character).into_iter().zip(common_fields(&after));
    let changes = pairs.filter(|(old, new)| old != new).map(|(old, new)| match old.name.as_str() {
        name if name == NAME || STATE.contains(&name) => describe(&old, &new.value, &new.value),
        name => format!("{name} edited"),
    });
    keep(ctx, viewer, &character, &after, &join(changes, ". "))
}

/// Saves a player's own edit. The table hears of a new name, and of whatever can sway play.
fn keep(ctx: &mut Context, viewer: &Viewer, before: &Character, after: &Character, summary: &str) -> Outcome {
    let done = format!("{}: {}", bold(&after.name), Plain(summary));
    let (old, new) = (&before.profile, &after.profile);
    let sways =
        before.sheet != after.sheet || (&old.injuries, &old.conditions) != (&new.injuries, &new.conditions);
    let renamed = (before.name != after.name)
        .then(|| format!("{} is now called {}.", bold(&before.name), bold(&after.name)));
    let news = sways.then(|| done.clone()).or(renamed).filter(|_| !before.is_npc());
    changes::edit(
        ctx,
        viewer,
        if news.is_some() { Told::Table } else { Told::Nobody },
        summary,
        before,
        after,
    )?;
    news.map(|news| ctx.announce(viewer, Public::text(news))).transpose()?;
    Ok(Private::text(done).into())
}

/// Sets the uploaded portrait or, with no upload, removes it.
pub fn change(viewer: &Viewer, character: &Character) -> Answer {
    let (campaign, id) = (viewer.campaign.id, character.id);
    Answer::queued(Queue::Large, move |job| {
        let jpeg = job.args().file("portrait").map(|upload| thumbnail(&upload.bytes)).transpose()?;
        Ok(Answer::next_transaction(move |ctx| {
            ctx.in_campaign(campaign, |ctx, viewer| {
                let character = lookup::listed(ctx.db, viewer, id)?;
                characters::set_portrait(ctx.db, &*lookup::owned(viewer, &character)?, jpeg.as_deref())?;
                let state = if jpeg.is_some() { "a new" } else { "no" };
                Ok(Private::text(format!("{} has {state} portrait.", bold(&character.name))).into())
            })
        }))
    })
}

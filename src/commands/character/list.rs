//! `/character list`, `use` and `retire`.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Required;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::OWN_CHARACTER;
use crate::commands::ops::{lookup, roster};
use crate::ids::CharacterId;
use crate::refusal::refuse;
use crate::store::access::Viewer;
use crate::store::characters::Status;
use crate::store::{access, characters};
use crate::views;
use crate::views::Private;

const WHICH: Required<String> = OWN_CHARACTER.about("One of yours").required();

pub const COMMANDS: &[Command] = &[
    Command {
        path: "character list",
        about: "List the campaign's characters",
        example: "/character list",
        options: &[],
        handler: Handler::Table(|ctx, viewer| page(ctx, viewer, 0).map(Answer::from)),
    },
    Command {
        path: "character use",
        about: "Pick which of your characters your commands use here",
        example: "/character use character:Velspere",
        options: &[WHICH.param],
        handler: Handler::Table(choose),
    },
    Command {
        path: "character retire",
        about: "Take a character out of play, keeping its sheet and ledger",
        example: "/character retire",
        options: &[OWN_CHARACTER.param],
        handler: Handler::Table(ask_to_retire),
    },
];

pub fn page(ctx: &Context, viewer: &Viewer, page: usize) -> Result<Private> {
    let active = lookup::active(ctx.db, viewer)?.map(|character| character.id);
    Ok(views::sheet::list(viewer.campaign.id, &characters::list(ctx.db, viewer)?, active, page))
}

fn choose(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let character = lookup::find(ctx.db, viewer, &ctx.args.require(&WHICH)?)?;
    if character.owner != Some(ctx.me) {
        refuse!(
            "{} is not yours. A GM can name any character in a command's character option.",
            character.name
        );
    }
    if character.status != Status::Alive {
        refuse!(
            "{} is {}. Name them in a command's character option instead.",
            character.name,
            character.status
        );
    }
    access::set_active(ctx.db, viewer.campaign.id, ctx.me, character.id)?;
    Ok(views::character::chosen(&character).into())
}

fn ask_to_retire(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let character = lookup::chosen(ctx, viewer)?;
    lookup::playing(viewer, &character)?;
    Ok(views::character::ask_to_retire(viewer.campaign.id, &character).into())
}

pub fn retire(ctx: &mut Context, viewer: &Viewer, id: CharacterId) -> Result<Private> {
    let character = lookup::load(ctx.db, viewer, id)?;
    lookup::playing(viewer, &character)?;
    roster::set_status(ctx, viewer, &character, Status::Retired, "")
}

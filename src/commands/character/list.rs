//! `/character list`, `use` and `retire`.

use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::param::{Param, Suggestions};
use crate::commands::ops::lookup;
use crate::commands::ops::roster::set_status;
use crate::ids::CharacterId;
use crate::refusal::refuse;
use crate::store::access::Viewer;
use crate::store::characters::Status;
use crate::store::{access, characters};
use crate::views::action::{Action, AtTable};
use crate::views::markdown::bold;
use crate::views::{Private, sheet};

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
        options: &[Param::suggested("character", "One of yours", Suggestions::Own).required()],
        handler: Handler::Table(choose),
    },
    Command {
        path: "character retire",
        about: "Take a character out of play, keeping its sheet and ledger",
        example: "/character retire",
        options: &[Param::OWN_CHARACTER],
        handler: Handler::Table(ask_to_retire),
    },
];

pub fn page(ctx: &Context, viewer: &Viewer, page: usize) -> Result<Private> {
    let active = lookup::active(ctx.db, viewer)?.map(|character| character.id);
    Ok(sheet::list(viewer.campaign.id, &characters::list(ctx.db, viewer)?, active, page))
}

fn choose(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let character = lookup::find(ctx.db, viewer, &ctx.args.required("character")?)?;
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
    Ok(Private::text(format!("Your commands in this campaign now use {}.", bold(&character.name))).into())
}

fn ask_to_retire(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let character = lookup::chosen(ctx, viewer)?;
    lookup::playing(viewer, &character)?;
    let question =
        format!("Retire {}? The sheet and ledger stay, and a GM can bring them back.", bold(&character.name));
    Ok(Private::text(question)
        .buttons(Action::Table(viewer.campaign.id, AtTable::Retire(character.id)).confirm("Retire"))
        .into())
}

pub fn retire(ctx: &mut Context, viewer: &Viewer, id: CharacterId) -> Outcome {
    let character = lookup::load(ctx.db, viewer, id)?;
    lookup::playing(viewer, &character)?;
    set_status(ctx, viewer, &character, Status::Retired, "").map(Answer::Refresh)
}

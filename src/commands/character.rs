//! `/character list`, `use` and `retire`.

use super::answer::{Answer, Outcome, Result};
use super::cast;
use super::correct::set_status;
use super::definition::{Command, Handler, Param};
use super::scene::Scene;
use super::suggest::Source;
use crate::ids::CharacterId;
use crate::refusal::refuse;
use crate::store::access::{self, Viewer};
use crate::store::characters::{self, Status};
use crate::views::action::{Action, AtTable};
use crate::views::markdown::bold;
use crate::views::{Private, sheet};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "character list",
        about: "List the campaign's characters",
        example: "/character list",
        options: &[],
        handler: Handler::Table(|scene, viewer| page(scene, viewer, 0).map(Answer::from)),
    },
    Command {
        path: "character use",
        about: "Pick which of your characters your commands use here",
        example: "/character use character:Velspere",
        options: &[Param::suggested("character", "One of yours", Source::Own).required()],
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

pub fn page(scene: &Scene, viewer: &Viewer, page: usize) -> Result<Private> {
    let active = cast::active(scene.db, viewer)?.map(|character| character.id);
    Ok(sheet::list(viewer.campaign.id, &characters::list(scene.db, viewer)?, active, page))
}

fn choose(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let character = cast::find(scene.db, viewer, &scene.args.required("character")?)?;
    if character.owner != Some(scene.me) {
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
    access::set_active(scene.db, viewer.campaign.id, scene.me, character.id)?;
    Ok(Private::text(format!("Your commands in this campaign now use {}.", bold(&character.name))).into())
}

fn ask_to_retire(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let character = cast::chosen(scene, viewer)?;
    cast::playing(viewer, &character)?;
    let question =
        format!("Retire {}? The sheet and ledger stay, and a GM can bring them back.", bold(&character.name));
    Ok(Private::text(question)
        .buttons(Action::Table(viewer.campaign.id, AtTable::Retire(character.id)).confirm("Retire"))
        .into())
}

pub fn retire(scene: &mut Scene, viewer: &Viewer, id: CharacterId) -> Outcome {
    let character = cast::load(scene.db, viewer, id)?;
    cast::playing(viewer, &character)?;
    set_status(scene, viewer, &character, Status::Retired, "").map(Answer::Refresh)
}

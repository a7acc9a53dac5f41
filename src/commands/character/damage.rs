//! `/damage` and `/heal`.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::OWN_CHARACTER;
use crate::commands::ops::changes::record_edit;
use crate::commands::ops::{lookup, notify};
use crate::store::access::Viewer;
use crate::store::changes::Told;
use crate::{limits, views};

const POINTS: Required<i64> = Optional::integer("amount", "How many points", 1, limits::FIGURE).required();
const IGNORE_ARMOUR: Optional<bool> = Optional::flag("ignore_armour", "Armour doesn't reduce it");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "damage",
        about: "Take damage, in a game whose sheet has hit points or stamina",
        example: "/damage amount:7",
        options: &[POINTS.param, IGNORE_ARMOUR.param, OWN_CHARACTER.param],
        handler: Handler::Table(|ctx, viewer| harm(ctx, viewer, ctx.args.require(&POINTS)?)),
    },
    Command {
        path: "heal",
        about: "Recover hit points or stamina",
        example: "/heal amount:4",
        options: &[POINTS.param, OWN_CHARACTER.param],
        handler: Handler::Table(|ctx, viewer| harm(ctx, viewer, -ctx.args.require(&POINTS)?)),
    },
];

fn harm(ctx: &mut Context, viewer: &Viewer, damage: i64) -> Result<Answer> {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    lookup::playing(viewer, &character)?;
    let harm = rulebook.sheet(&viewer.campaign, &character)?.harm(damage, ctx.args.is_set(&IGNORE_ARMOUR))?;
    let summary = views::character::harm_summary(&harm);
    if harm.after != harm.before {
        let mut after = character.clone();
        after.tracks.set(harm.after.id, harm.after.lost);
        record_edit(ctx, viewer, Told::about(&character), &summary, &character, &after)?;
    }
    notify::answer_in_public(ctx, viewer, &character, views::character::edited(&character, &summary))
}

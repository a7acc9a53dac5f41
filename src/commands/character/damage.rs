//! `/damage` and `/heal`.

use crate::commands::frame::answer::Outcome;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::param::{Param, ParamKind};
use crate::commands::ops::changes::openly;
use crate::commands::ops::changes::with_sheet;
use crate::commands::ops::{changes, lookup, notify};
use crate::limits;
use crate::store::access::Viewer;
use crate::text::Plain;
use crate::views::Public;
use crate::views::markdown::bold;

const POINTS: Param = Param::integer("amount", "How many points", 1, limits::FIGURE).required();

pub const COMMANDS: &[Command] = &[
    Command {
        path: "damage",
        about: "Take damage, in a game whose sheet has hit points or stamina",
        example: "/damage amount:7",
        options: &[
            POINTS,
            Param::new("ignore_armour", "Armour doesn't reduce it", ParamKind::Flag),
            Param::OWN_CHARACTER,
        ],
        handler: Handler::Table(|ctx, viewer| harm(ctx, viewer, 1)),
    },
    Command {
        path: "heal",
        about: "Recover hit points or stamina",
        example: "/heal amount:4",
        options: &[POINTS, Param::OWN_CHARACTER],
        handler: Handler::Table(|ctx, viewer| harm(ctx, viewer, -1)),
    },
];

fn harm(ctx: &mut Context, viewer: &Viewer, sign: i64) -> Outcome {
    let (rulebook, character) = (ctx.rulebook(&viewer.campaign)?, lookup::load_chosen(ctx, viewer)?);
    lookup::playing(viewer, &character)?;
    let mut sheet = rulebook.open(&viewer.campaign, &character)?;
    let summary =
        sheet.harm(sign * ctx.args.integer("amount").unwrap_or(0), ctx.args.is_set("ignore_armour"))?;
    let after = with_sheet(&character, &*sheet)?;
    if after != character {
        changes::edit(ctx, viewer, openly(&character), &summary, &character, &after)?;
    }
    notify::in_the_open(
        ctx,
        viewer,
        &character,
        Public::text(format!("{}: {}", bold(&character.name), Plain(&summary))),
    )
}

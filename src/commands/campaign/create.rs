//! `/campaign create` and `info`, and what any new campaign needs: room, a name and a home.

use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::param::{Choices, Param, ParamKind};
use crate::commands::ops::campaigns::{ensure_room, ensure_vacant, free_name, is_name_taken, move_in};
use crate::commands::ops::settings;
use crate::ids::ServerId;
use crate::limits;
use crate::refusal::refuse;
use crate::rules::{FateMode, System};
use crate::store::access::Viewer;
use crate::store::{access, campaigns, characters, takeovers};
use crate::views::campaign::{Info, ask_fate, ask_system, founded};
use crate::views::markdown::bold;
use crate::views::{Private, Public};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign create",
        about: "Start a campaign in this channel, with you as its GM",
        example: "/campaign create name:Hive Tertius system:imperium fate:secret",
        options: &[
            Param::text("name", "What the table calls the campaign", limits::NAME).required(),
            Param::new("system", "The game", ParamKind::OneOf(Choices::Systems)).required(),
            Param::one_of(
                "fate",
                "Whether players know their fate points. Open by default",
                &["open", "secret", "none"],
            ),
        ],
        handler: Handler::Server(create),
    },
    Command {
        path: "campaign info",
        about: "See the campaign's game, GMs, channels and optional rules",
        example: "/campaign info",
        options: &[Param::SHOW],
        handler: Handler::Table(info),
    },
];

fn create(ctx: &mut Context, server: ServerId) -> Outcome {
    let system = System::find(&ctx.args.required("system")?)?;
    let fate = ctx.args.choice("fate").unwrap_or_default();
    let name = ctx.args.required("name")?;
    Ok(Answer::Public(found(ctx, server, &name, system, fate)?))
}

fn found(
    ctx: &Context,
    server: ServerId,
    name: &str,
    system: &'static System,
    fate: FateMode,
) -> Result<Public> {
    ensure_room(ctx, server)?;
    if is_name_taken(ctx, server, name)? {
        refuse!("This server already has a campaign called {name}. Pick another name.");
    }
    let mut campaign = campaigns::create(ctx.db, server, ctx.me, name, (system, fate), ctx.now)?;
    move_in(ctx, &mut campaign)?;
    Ok(founded(&campaign, ctx.me).noting(&ctx.permission_warning()))
}

/// The buttons that `/character create` offers where there is no campaign.
pub fn found_by_steps(ctx: &mut Context, system: Option<&str>, fate: Option<FateMode>) -> Outcome {
    let server = ctx.server()?;
    ensure_vacant(ctx)?;
    let Some(system) = system.map(System::find).transpose()? else {
        return Ok(Answer::Refresh(ask_system()));
    };
    let Some(fate) = fate else { return Ok(Answer::Refresh(ask_fate(system))) };
    let name = free_name(ctx, server, &format!("Our {} campaign", system.title))?;
    let news = found(ctx, server, &name, system, fate)?;
    ctx.announce(&ctx.viewer_here()?.ok_or_else(stale)?, news)?;
    Ok(Answer::Refresh(
        Private::text(format!("You are the GM of {}. `/campaign settings` can rename it.", bold(&name)))
            .noting(&ctx.permission_warning()),
    ))
}

fn info(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let (db, campaign) = (ctx.db, &viewer.campaign);
    let info = Info {
        campaign,
        gms: access::gms(db, campaign.id)?,
        channels: campaigns::channels(db, campaign.id)?,
        party: characters::party(db, campaign.id)?.len(),
        settings: &settings::all(&*ctx.rulebook(campaign)?),
        takeovers: takeovers::as_of(db, campaign.id, ctx.now)?,
    };
    Ok(Answer::shown_if(ctx.args.is_set("show"), info.public()))
}

//! `/campaign create` and `info`.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::SHOW;
use crate::commands::frame::param::Choices;
use crate::commands::ops;
use crate::ids::ServerId;
use crate::rules::{FateMode, System};
use crate::store::access::Viewer;
use crate::store::{access, campaigns, characters, takeovers};
use crate::views::campaign::CampaignPage;
use crate::views::{Private, Public};
use crate::{limits, views};

const NAME: Required<String> =
    Optional::text("name", "What the table calls the campaign", limits::NAME).required();
const SYSTEM: Required<OneOf<String>> = Optional::choice("system", "The game", Choices::Systems).required();
const FATE: Optional<OneOf<FateMode>> = Optional::one_of(
    "fate",
    "Whether players know their fate points. Open by default",
    &["open", "secret", "none"],
);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign create",
        about: "Start a campaign in this channel, with you as its GM",
        example: "/campaign create name:Hive Tertius system:imperium fate:secret",
        options: &[NAME.param, SYSTEM.param, FATE.param],
        handler: Handler::Server(create),
    },
    Command {
        path: "campaign info",
        about: "See the campaign's game, GMs, channels and optional rules",
        example: "/campaign info",
        options: &[SHOW.param],
        handler: Handler::Table(info),
    },
];

fn create(ctx: &mut Context, server: ServerId) -> Result<Answer> {
    let (system, fate) =
        (System::find(&ctx.args.require(&SYSTEM)?)?, ctx.args.get(&FATE).unwrap_or_default());
    Ok(Answer::Public(found(ctx, server, &ctx.args.require(&NAME)?, system, fate)?))
}

fn found(
    ctx: &Context,
    server: ServerId,
    name: &str,
    system: &'static System,
    fate: FateMode,
) -> Result<Public> {
    ops::campaigns::ensure_room(ctx, server)?;
    ops::campaigns::ensure_name_free(ctx, server, name)?;
    let mut campaign = campaigns::create(ctx.db, server, ctx.me, name, (system, fate), ctx.now)?;
    ops::campaigns::move_in(ctx, &mut campaign)?;
    Ok(views::campaign::founded(&campaign, ctx.me).noting(ctx.permission_warning()))
}

/// The buttons that `/character create` offers where there is no campaign.
pub fn found_by_steps(ctx: &mut Context, system: Option<&str>, fate: Option<FateMode>) -> Result<Private> {
    let server = ctx.server()?;
    ops::campaigns::ensure_vacant(ctx)?;
    let Some(system) = system.map(System::find).transpose()? else {
        return Ok(views::campaign::ask_system());
    };
    let Some(fate) = fate else { return Ok(views::campaign::ask_fate(system)) };
    let name = ops::campaigns::free_name(ctx, server, &format!("Our {} campaign", system.title))?;
    let news = found(ctx, server, &name, system, fate)?;
    ctx.announce(&ctx.viewer_here()?.ok_or_else(stale)?, news)?;
    Ok(views::campaign::now_gm(&name).noting(ctx.permission_warning()))
}

fn info(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (db, campaign) = (ctx.db, &viewer.campaign);
    let page = CampaignPage {
        campaign,
        gms: access::gms(db, campaign.id)?,
        channels: campaigns::channels(db, campaign.id)?,
        party: characters::party(db, campaign.id)?.len(),
        settings: &ops::settings::all(&*ctx.rulebook(campaign)?),
        takeovers: takeovers::as_of(db, campaign.id, ctx.now)?,
    };
    Ok(Answer::shown_if(ctx.args.is_set(&SHOW), page.public()))
}

//! `/campaign clear`: a server manager gives notice on deleted campaigns, and a week later destroys them.

use indexmap::IndexMap;

use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops;
use crate::ids::ServerId;
use crate::refusal::refuse;
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::{access, campaigns, takeovers};
use crate::views;

pub const COMMANDS: &[Command] = &[Command {
    path: "campaign clear",
    about: "As a server manager, clear away deleted campaigns. Their GMs get seven days' notice",
    example: "/campaign clear",
    options: &[],
    handler: Handler::Server(give_notice),
}];

fn deleted(ctx: &Context, server: ServerId) -> Result<Vec<Campaign>> {
    if !ctx.request.member.manages_server {
        refuse!(
            "Only a member who can manage this server can do that. A GM destroys their own with /campaign purge."
        );
    }
    let mut all = campaigns::in_server(ctx.db, server)?;
    all.retain(|campaign| campaign.state == CampaignState::Deleted);
    Ok(all)
}

fn is_due(ctx: &Context, campaign: &Campaign) -> bool {
    campaign.clearing_due(ctx.now).is_some_and(|due| due <= ctx.now)
}

fn give_notice(ctx: &mut Context, server: ServerId) -> Result<Answer> {
    let mut all = deleted(ctx, server)?;
    if all.is_empty() {
        refuse!("This server has no deleted campaigns.");
    }
    let mut by_gm = IndexMap::<_, Vec<_>>::new();
    for campaign in all.iter_mut().filter(|campaign| campaign.clearing_due(ctx.now).is_none()) {
        campaign.notice_at = Some(ctx.now);
        campaigns::save(ctx.db, campaign)?;
        for gm in access::gms(ctx.db, campaign.id)? {
            by_gm.entry(gm).or_default().push(campaign.name.clone());
        }
    }
    for (gm, names) in by_gm {
        ctx.write_to(gm, views::closing::notice(&names, ctx.now.plus_days(takeovers::DAYS)), None, ctx.me)?;
    }

    let (due, waiting): (Vec<_>, Vec<_>) = all.iter().partition(|campaign| is_due(ctx, campaign));
    Ok(views::closing::clearing(&due, &waiting, ctx.now).into())
}

pub fn clear(ctx: &Context) -> Result<PrivateAnswer> {
    let mut due = deleted(ctx, ctx.server()?)?;
    due.retain(|campaign| is_due(ctx, campaign));
    if due.is_empty() {
        return Err(stale().into());
    }
    ops::campaigns::destroy(
        ctx,
        due.iter().map(|campaign| campaign.id).collect(),
        views::closing::cleared(due.len()),
    )
}

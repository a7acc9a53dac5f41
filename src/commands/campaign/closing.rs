//! Putting a campaign away and bringing it back: `/campaign archive`, `delete`, `restore` and `purge`.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::campaigns::{
    destroy, ensure_senior, ensure_vacant, free_name, is_name_taken, move_in,
};
use crate::refusal::refuse;
use crate::store::access::Gm;
use crate::store::campaigns;
use crate::store::campaigns::{Campaign, CampaignState};
use crate::views;
use crate::views::Private;

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign archive",
        about: "Close a campaign, leaving it to be read",
        example: "/campaign archive",
        options: &[],
        handler: Handler::Gm(|ctx, gm| set_state(ctx, gm, CampaignState::Archived).map(PrivateAnswer::from)),
    },
    Command {
        path: "campaign delete",
        about: "Delete a campaign. It can be restored until it is purged",
        example: "/campaign delete",
        options: &[],
        handler: Handler::GmAnyState(ask_to_delete),
    },
    Command {
        path: "campaign restore",
        about: "Reopen an archived or deleted campaign",
        example: "/campaign restore campaign:Hive Tertius",
        options: &[],
        handler: Handler::GmAnyState(restore),
    },
    Command {
        path: "campaign purge",
        about: "Destroy a deleted campaign for good",
        example: "/campaign purge campaign:Hive Tertius",
        options: &[],
        handler: Handler::GmAnyState(ask_to_purge),
    },
];

fn set_state(ctx: &mut Context, gm: Gm, state: CampaignState) -> Result<Private> {
    let campaign = Campaign { state, ..gm.campaign.clone() };
    let reply = ctx.announced(&gm, views::closing::state_changed(&campaign))?;
    campaigns::save(ctx.db, &campaign)?;
    Ok(reply)
}

fn restore(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let mut campaign = gm.campaign.clone();
    match campaign.state {
        CampaignState::Archived => set_state(ctx, gm, CampaignState::Active).map(PrivateAnswer::from),
        CampaignState::Deleted => {
            ensure_vacant(ctx)?;
            if is_name_taken(ctx, ctx.server()?, &campaign.name)? {
                campaign.name = free_name(ctx, campaign.server, &campaign.name)?;
            }
            move_in(ctx, &mut campaign)?;
            let news = views::closing::restored(&campaign);
            ctx.post(&gm, ctx.place.channel, news.clone())?;
            Ok(Private::from(news).noting(ctx.permission_warning()).into())
        }
        CampaignState::Active | CampaignState::Incomplete => {
            refuse!("{} is open already. Name another with the campaign option.", campaign.name)
        }
    }
}

fn ask_to_delete(_: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    if gm.campaign.state == CampaignState::Deleted {
        refuse!("{} is deleted already. /campaign purge destroys it for good.", gm.campaign.name);
    }
    Ok(views::closing::ask_to_delete(gm).into())
}

pub fn delete(ctx: &mut Context, gm: Gm) -> Result<Private> {
    if gm.campaign.state == CampaignState::Deleted {
        return Err(stale().into());
    }
    let done = set_state(ctx, gm, CampaignState::Deleted)?;
    let (db, campaign) = (ctx.db, gm.campaign.id);
    campaigns::channels(db, campaign)?
        .into_iter()
        .try_for_each(|channel| campaigns::unlink(db, campaign, channel))?;
    Ok(done)
}

fn ensure_deleted(campaign: &Campaign) -> Result<()> {
    if campaign.state != CampaignState::Deleted {
        refuse!(
            "Only a deleted campaign can be purged, and {} is not. Run /campaign delete first.",
            campaign.name
        );
    }
    Ok(())
}

fn ask_to_purge(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    ensure_deleted(&gm.campaign)?;
    ensure_senior(ctx, gm, "purge it")?;
    Ok(views::closing::ask_to_purge(gm).into())
}

pub fn purge(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    ensure_deleted(&gm.campaign)?;
    ensure_senior(ctx, gm, "purge it")?;
    destroy(ctx, vec![gm.campaign.id], views::closing::purged(&gm.campaign))
}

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
use crate::views::action::{Action, ForGm};
use crate::views::markdown::bold;
use crate::views::{Private, Public};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign archive",
        about: "Close a campaign, leaving it to be read",
        example: "/campaign archive",
        options: &[],
        handler: Handler::Gm(archive),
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

fn set_state(ctx: &mut Context, gm: Gm, state: CampaignState, news: &str) -> Result<Private> {
    let news = Public::text(format!("{} {news}", bold(&gm.campaign.name)));
    ctx.announce(&gm, news.clone())?;
    campaigns::save(ctx.db, &Campaign { state, ..gm.campaign.clone() })?;
    Ok(news.into())
}

fn archive(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let news = "is archived: sheets and ledgers can be read, but nothing changes until a GM runs \
                `/campaign restore`.";
    set_state(ctx, gm, CampaignState::Archived, news).map(PrivateAnswer::from)
}

fn restore(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let mut campaign = gm.campaign.clone();
    match campaign.state {
        CampaignState::Archived => {
            set_state(ctx, gm, CampaignState::Active, "is open again.").map(PrivateAnswer::from)
        }
        CampaignState::Deleted => {
            ensure_vacant(ctx)?;
            if is_name_taken(ctx, ctx.server()?, &campaign.name)? {
                campaign.name = free_name(ctx, campaign.server, &campaign.name)?;
            }
            move_in(ctx, &mut campaign)?;
            let news = Public::text(format!("{} is restored, in this channel.", bold(&campaign.name)));
            ctx.post(&gm, ctx.place.channel, news.clone())?;
            Ok(Private::from(news).noting(&ctx.permission_warning()).into())
        }
        CampaignState::Active | CampaignState::Incomplete => {
            refuse!("{} is open already. Name another with the campaign option.", campaign.name)
        }
    }
}

fn ask_to_delete(_: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let name = bold(&gm.campaign.name);
    if gm.campaign.state == CampaignState::Deleted {
        refuse!("{} is deleted already. /campaign purge destroys it for good.", gm.campaign.name);
    }
    let question = format!(
        "Delete {name}? Its channels are freed. `/campaign restore` brings it back until a GM purges it."
    );
    Ok(Private::text(question).buttons(Action::Gm(gm.campaign.id, ForGm::Delete).confirm("Delete")).into())
}

pub fn delete(ctx: &mut Context, gm: Gm) -> Result<Private> {
    if gm.campaign.state == CampaignState::Deleted {
        return Err(stale().into());
    }
    let done = set_state(
        ctx,
        gm,
        CampaignState::Deleted,
        "is deleted. A GM can bring it back with `/campaign restore`.",
    )?;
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
    let name = bold(&gm.campaign.name);
    let question = format!(
        "Destroy {name}, with every sheet and ledger? **This can't be undone.** `/campaign export` keeps a \
         copy."
    );
    Ok(Private::text(question)
        .buttons(Action::Gm(gm.campaign.id, ForGm::Purge).confirm("Destroy for good"))
        .into())
}

pub fn purge(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    ensure_deleted(&gm.campaign)?;
    ensure_senior(ctx, gm, "purge it")?;
    destroy(ctx, vec![gm.campaign.id], format!("{} is gone for good.", bold(&gm.campaign.name)))
}

//! What a campaign needs in order to exist: room, a name and a channel. Also its end.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::queues::Queue;
use crate::ids::{CampaignId, ChannelId, ServerId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::access::Gm;
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::{Removal, access, campaigns};
use crate::views::Private;
use crate::{limits, text, views};

/// Checks that this channel is free, and that the server and the member can each have one more campaign.
pub fn ensure_room(ctx: &Context, server: ServerId) -> Result<()> {
    ensure_vacant(ctx)?;
    let others = campaigns::in_server(ctx.db, server)?;
    if others.iter().filter(|other| other.founder == Some(ctx.me)).count() >= limits::CAMPAIGNS_OF_A_MEMBER {
        refuse!(
            "You have started {} campaigns in this server, which is the limit. Make room with /campaign delete and then purge.",
            limits::CAMPAIGNS_OF_A_MEMBER
        );
    }
    if others.len() >= limits::CAMPAIGNS {
        refuse!(
            "A server holds at most {} campaigns. A GM can make room with /campaign delete and then purge, and a server \
             manager with /campaign clear.",
            limits::CAMPAIGNS
        );
    }
    Ok(())
}

pub fn ensure_vacant(ctx: &Context) -> Result<()> {
    campaigns::at(ctx.db, ctx.place)?.map_or(Ok(()), |other| Err(occupied(&other).into()))
}

pub fn is_name_taken(ctx: &Context, server: ServerId, name: &str) -> Result<bool> {
    let others = campaigns::in_server(ctx.db, server)?;
    Ok(others.iter().any(|other| other.state != CampaignState::Deleted && text::same(&other.name, name)))
}

pub fn ensure_name_free(ctx: &Context, server: ServerId, name: &str) -> Result<()> {
    if is_name_taken(ctx, server, name)? {
        refuse!("This server already has a campaign called {name}. Pick another name.");
    }
    Ok(())
}

/// `name`, numbered if the server has it already.
pub fn free_name(ctx: &Context, server: ServerId, name: &str) -> Result<String> {
    let others = campaigns::in_server(ctx.db, server)?;
    let mut names = text::numbered(name, limits::NAME);
    Ok(names.find(|name| !others.iter().any(|other| text::same(&other.name, name))).unwrap_or_default())
}

/// Opens a campaign with this channel as its home.
pub fn move_in(ctx: &Context, campaign: &mut Campaign) -> Result<()> {
    add_channel(ctx, campaign, ctx.place.channel, false)?;
    (campaign.state, campaign.home, campaign.notice_at) =
        (CampaignState::Active, Some(ctx.place.channel), None);
    Ok(campaigns::save(ctx.db, campaign)?)
}

pub fn occupied(by: &Campaign) -> Refusal {
    refusal!(
        "That channel belongs to {}. Use another, or have its GM or a server manager run /campaign unlink.",
        by.name
    )
}

pub fn add_channel(ctx: &Context, campaign: &Campaign, channel: ChannelId, is_forum: bool) -> Result<()> {
    ctx.shared.linked.note(channel);
    Ok(campaigns::link(ctx.db, campaign.id, channel, is_forum)?)
}

/// Puts campaigns out of reach in this transaction, then clears their rows away in steps and tells the `news`.
pub fn destroy(ctx: &Context, campaigns: Vec<CampaignId>, news: Private) -> Result<PrivateAnswer> {
    campaigns.iter().try_for_each(|&campaign| campaigns::condemn(ctx.db, campaign))?;
    Ok(PrivateAnswer::queued(Queue::Removal, move |job| {
        let removals = campaigns.into_iter().map(Removal::Campaign);
        let unfinished = removals.filter(|&removal| !job.shared.cleaner.finish(job.store, removal)).count();
        Ok(PrivateAnswer::refresh(news.noting((unfinished > 0).then(views::closing::data_remains))))
    }))
}

/// So that a GM who was added by mistake can't take the campaign from whoever added them.
pub fn ensure_senior(ctx: &Context, gm: Gm, deed: &str) -> Result<()> {
    if !access::is_senior(ctx.db, gm)? {
        refuse!("Only the longest-serving GM of {} can {deed}.", gm.campaign.name);
    }
    Ok(())
}

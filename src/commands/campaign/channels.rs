//! `/campaign link` and `unlink`: where a campaign is played.

use crate::chat::NamedChannel;
use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::Optional;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::ops;
use crate::ids::ServerId;
use crate::refusal::refuse;
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns;
use crate::store::campaigns::CampaignState;
use crate::views;

const CHANNEL: Optional<NamedChannel> =
    Optional::channel("channel", "This one, unless you pick another, such as a forum");
const HOME: Optional<bool> = Optional::flag("home", "Send announcements to this channel");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign link",
        about: "Add a channel, thread or forum to a campaign",
        example: "/campaign link campaign:Hive Tertius",
        options: &[CHANNEL.param, HOME.param],
        handler: Handler::GmAnyState(link),
    },
    Command {
        path: "campaign unlink",
        about: "Free a channel from its campaign. A server manager can too",
        example: "/campaign unlink",
        options: &[CHANNEL.param],
        handler: Handler::Server(unlink),
    },
];

fn link(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (server, mut campaign) = (ctx.server()?, gm.campaign.clone());
    if campaign.state == CampaignState::Deleted {
        refuse!("{} is deleted. /campaign restore brings it back in this channel.", campaign.name);
    }
    let picked = ctx.args.get(&CHANNEL);
    if picked.is_some_and(|picked| !picked.is_writable) {
        refuse!("You can link only a channel that you can see and write in.");
    }
    let (target, is_forum) = picked.map_or((ctx.place.channel, false), |picked| (picked.id, picked.is_forum));
    let here = target == ctx.place.channel;
    // The bot posts only where a GM has been able to run a command.
    let home = ctx.args.get(&HOME).unwrap_or(here && campaign.home.is_none());
    if home && !here {
        refuse!("To make a channel the home, run /campaign link home:true in that channel.");
    }
    let holder =
        if here { campaigns::at(ctx.db, ctx.place)? } else { campaigns::of_channel(ctx.db, server, target)? };
    match holder {
        Some(other) if other.id != campaign.id => return Err(ops::campaigns::occupied(&other).into()),
        Some(_) if home => {}
        Some(_) if !is_forum || campaigns::has_forum(ctx.db, campaign.id, target)? => {
            refuse!("That channel belongs to {} already.", campaign.name)
        }
        _ => ops::campaigns::add_channel(ctx, &campaign, target, is_forum)?,
    }
    if home {
        campaign.home = Some(target);
        campaigns::save(ctx.db, &campaign)?;
    }
    Ok(views::campaign::linked(&campaign, target, home)
        .noting(ctx.permission_warning().filter(|_| here))
        .into())
}

fn unlink(ctx: &mut Context, server: ServerId) -> Result<Answer> {
    let target = ctx.args.get(&CHANNEL).map_or(ctx.place.channel, |picked| picked.id);
    let Some(campaign) = campaigns::of_channel(ctx.db, server, target)? else {
        refuse!(
            "That channel is not linked itself. For a thread or a forum post, name its parent in the channel option."
        );
    };
    let viewer = Viewer::arrive(ctx.db, campaign, ctx.me)?;
    if !viewer.is_gm() && !ctx.request.member.manages_server {
        refuse!("Only a GM of {} or a server manager can free its channel.", viewer.campaign.name);
    }
    campaigns::unlink(ctx.db, viewer.campaign.id, target)?;
    let news = views::campaign::unlinked(&viewer.campaign, target, ctx.me);
    ctx.tell_gms(viewer.campaign.id, &news)?;
    Ok(Answer::Private(news.into()))
}

//! Who runs a campaign: co-GMs, stepping down, and a server manager's takeover. There is always a GM.

use crate::chat::Member;
use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::authority::no_campaign;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::campaign_labels;
use crate::commands::frame::options::person;
use crate::commands::frame::param::Suggestions;
use crate::commands::ops::campaigns::ensure_senior;
use crate::ids::{MemberId, ServerId};
use crate::refusal::refuse;
use crate::rules::{Audience, TrackId};
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::characters::Character;
use crate::store::takeovers::{Takeover, TakeoverState};
use crate::store::{access, campaigns, characters, ledger, outbox, takeovers};
use crate::views::{Private, Public};
use crate::{text, views};

const NEW_GM: Required<Member> = Optional::member("member", "The new GM").required();
const OLD_GM: Required<Member> = Optional::member("member", "Who stops being a GM").required();
const CLAIMED: Optional<String> =
    Optional::suggested("campaign", "Which one, if not this channel's", Suggestions::ServerCampaigns);
const REFUSE: Optional<bool> = Optional::flag("refuse", "As a GM, refuse the claim");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign add-gm",
        about: "Make a member a GM, who then sees every secret",
        example: "/campaign add-gm member:@ann",
        options: &[NEW_GM.param],
        handler: Handler::GmAnyState(add_gm),
    },
    Command {
        path: "campaign remove-gm",
        about: "Remove a GM, or step down yourself",
        example: "/campaign remove-gm member:@ann",
        options: &[OLD_GM.param],
        handler: Handler::GmAnyState(remove_gm),
    },
    Command {
        path: "campaign takeover",
        about: "As a server manager, claim a campaign whose GMs have gone. It takes seven days",
        example: "/campaign takeover",
        options: &[CLAIMED.param, REFUSE.param],
        handler: Handler::Server(takeover),
    },
];

fn add_gm(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let member = person(ctx.args.require(&NEW_GM)?)?;
    ensure_not_gm(ctx, gm, member)?;
    let mut with_secrets = Vec::new();
    for character in characters::owned_by(ctx.db, gm.campaign.id, member)? {
        let has_hidden_tracks =
            |full: Character| full.counters.up_to(Audience::Gm).any(|one| one.audience() == Audience::Gm);
        if ledger::count(ctx.db, gm, &character, TrackId::SecretFate)? > 0
            || characters::get(ctx.db, &gm, character.id)?.is_some_and(has_hidden_tracks)
        {
            with_secrets.push(character.name);
        }
    }
    Ok(views::handover::ask_to_appoint(gm, member, &with_secrets).into())
}

fn ensure_not_gm(ctx: &Context, gm: Gm, member: MemberId) -> Result<()> {
    if access::is_gm(ctx.db, gm.campaign.id, member)? {
        refuse!("That member is a GM of {} already.", gm.campaign.name);
    }
    Ok(())
}

pub fn appoint(ctx: &mut Context, gm: Gm, member: MemberId) -> Result<Private> {
    ensure_not_gm(ctx, gm, member)?;
    access::set_gm(ctx.db, gm.campaign.id, member, true)?;
    ctx.announced(&gm, views::handover::appointed(&gm.campaign, member))
}

fn remove_gm(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let member = ctx.args.require(&OLD_GM)?.id;
    if member != ctx.me {
        ensure_senior(ctx, gm, "remove another GM")?;
        return dismiss(ctx, gm, member).map(PrivateAnswer::from);
    }
    ensure_dispensable(ctx, gm, member)?;
    Ok(views::handover::ask_to_step_down(gm).into())
}

fn ensure_dispensable(ctx: &Context, gm: Gm, member: MemberId) -> Result<()> {
    match access::gms(ctx.db, gm.campaign.id)? {
        gms if !gms.contains(&member) => refuse!("That member is not a GM of {}.", gm.campaign.name),
        gms if gms.len() == 1 => {
            refuse!("A campaign always has a GM. Add another with /campaign add-gm first.")
        }
        _ => Ok(()),
    }
}

fn unseat(ctx: &Context, campaign: &Campaign, member: MemberId) -> Result<()> {
    access::set_gm(ctx.db, campaign.id, member, false)?;
    Ok(outbox::recall(ctx.db, campaign.id, member)?)
}

pub fn dismiss(ctx: &mut Context, gm: Gm, member: MemberId) -> Result<Private> {
    ensure_dispensable(ctx, gm, member)?;
    unseat(ctx, &gm.campaign, member)?;
    ctx.announced(&gm, views::handover::dismissed(&gm.campaign, member))
}

/// The campaigns that the caller could name in a takeover.
pub fn claimable(ctx: &Context) -> Result<Vec<Campaign>> {
    let server = ctx.server()?;
    let mut all = if ctx.request.member.manages_server {
        campaigns::in_server(ctx.db, server)?
    } else {
        campaigns::run_by(ctx.db, ctx.me, Some(server))?
    };
    all.retain(|campaign| matches!(campaign.state, CampaignState::Active | CampaignState::Archived));
    Ok(all)
}

fn takeover(ctx: &mut Context, _: ServerId) -> Result<Answer> {
    let viewer = match ctx.args.get(&CLAIMED) {
        None => ctx.viewer_here()?.ok_or_else(no_campaign)?,
        Some(typed) => {
            let claimable = campaign_labels(claimable(ctx)?);
            let (_, campaign) =
                text::named("campaign that you could claim", &typed, claimable, |(label, _)| label)?;
            Viewer::arrive(ctx.db, campaign, ctx.me)?
        }
    };
    if ctx.args.is_set(&REFUSE) {
        return ctx.as_gm(&viewer, refuse_takeover).map(Answer::from);
    }
    if viewer.is_gm() {
        refuse!(
            "You are a GM of {} already. To refuse someone's claim, add refuse:true.",
            viewer.campaign.name
        );
    }
    if !ctx.request.member.manages_server {
        refuse!(
            "Only a member who can manage this server can claim a campaign. A GM can add you with \
             /campaign add-gm."
        );
    }
    match takeovers::as_of(ctx.db, viewer.campaign.id, ctx.now)?.pop() {
        Some(last)
            if last.outcome == TakeoverState::Pending
                && last.claimant == Some(ctx.me)
                && last.due() <= ctx.now =>
        {
            complete(ctx, &viewer)
        }
        Some(last) if last.outcome != TakeoverState::Taken && ctx.now < last.lapses() => {
            Ok(views::handover::too_soon(last).into())
        }
        _ => claim(ctx, &viewer),
    }
}

fn claim(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let campaign = &viewer.campaign;
    let claim = Takeover { claimant: Some(ctx.me), asked_at: ctx.now, outcome: TakeoverState::Pending };
    takeovers::settle(ctx.db, campaign.id, TakeoverState::Lapsed)?;
    takeovers::insert(ctx.db, campaign.id, claim)?;
    ctx.tell_gms(campaign.id, &views::handover::claimed_from_you(campaign, claim))?;
    proclaim(ctx, viewer, views::handover::claimed(campaign, claim))
}

/// Answers in public, and in the home channel too: this one may be private, and a GM's direct messages closed.
fn proclaim(ctx: &mut Context, viewer: &Viewer, news: Public) -> Result<Answer> {
    if let Some(home) = viewer.campaign.home.filter(|&home| home != ctx.place.channel) {
        ctx.post(viewer, home, news.clone())?;
    }
    Ok(Answer::Public(news))
}

fn complete(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let campaign = &viewer.campaign;
    for former in access::gms(ctx.db, campaign.id)? {
        unseat(ctx, campaign, former)?;
        ctx.tell(viewer, former, views::handover::taken_over(campaign, ctx.me, false))?;
    }
    access::set_gm(ctx.db, campaign.id, ctx.me, true)?;
    takeovers::settle(ctx.db, campaign.id, TakeoverState::Taken)?;
    let plays = !characters::owned_by(ctx.db, campaign.id, ctx.me)?.is_empty();
    proclaim(ctx, viewer, views::handover::taken_over(campaign, ctx.me, plays))
}

pub fn refuse_takeover(ctx: &mut Context, gm: Gm) -> Result<Private> {
    if takeovers::pending(ctx.db, gm.campaign.id, ctx.now)?.is_none() {
        refuse!("Nobody is claiming {} now.", gm.campaign.name);
    }
    takeovers::settle(ctx.db, gm.campaign.id, TakeoverState::Refused)?;
    ctx.announced(&gm, views::handover::refused(&gm.campaign))
}

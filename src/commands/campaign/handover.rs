//! Who runs a campaign: co-GMs, stepping down, and a server manager's takeover. There is always a GM.

use itertools::join;

use crate::commands::frame::answer::{Answer, Outcome, PrivateAnswer};
use crate::commands::frame::authority::no_campaign;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::campaign_labels;
use crate::commands::frame::param::{Param, ParamKind, Suggestions};
use crate::commands::ops::campaigns::ensure_senior;
use crate::ids::{MemberId, ServerId};
use crate::refusal::refuse;
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::takeovers::{Takeover, TakeoverState as Claim};
use crate::store::{access, campaigns, characters, ledger, outbox, takeovers};
use crate::views::action::{Action, ForGm};
use crate::views::markdown::{bold, mention};
use crate::views::{Private, Public};
use crate::{text, views};

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign add-gm",
        about: "Make a member a GM, who then sees every secret",
        example: "/campaign add-gm member:@ann",
        options: &[Param::new("member", "The new GM", ParamKind::Member).required()],
        handler: Handler::GmAnyState(add_gm),
    },
    Command {
        path: "campaign remove-gm",
        about: "Remove a GM, or step down yourself",
        example: "/campaign remove-gm member:@ann",
        options: &[Param::new("member", "Who stops being a GM", ParamKind::Member).required()],
        handler: Handler::GmAnyState(remove_gm),
    },
    Command {
        path: "campaign takeover",
        about: "As a server manager, claim a campaign whose GMs have gone. It takes seven days",
        example: "/campaign takeover",
        options: &[
            Param::suggested("campaign", "Which one, if not this channel's", Suggestions::ServerCampaigns),
            Param::new("refuse", "As a GM, refuse the claim", ParamKind::Flag),
        ],
        handler: Handler::Server(takeover),
    },
];

fn add_gm(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let member = ctx.args.person("member")?.id;
    ensure_not_gm(ctx, gm, member)?;
    let mut exposed = Vec::new();
    for character in characters::owned_by(ctx.db, gm.campaign.id, member)? {
        let window = ledger::Window { only: Some(ledger::Pool::SecretFate), skip: 0, take: 1 };
        if !ledger::entries(ctx.db, &gm, &character, window)?.is_empty() {
            exposed.push(bold(&character.name));
        }
    }
    let question = format!(
        "Make {} a GM? They will see every secret, and can change every sheet and ledger.",
        mention(member)
    );
    let names = join(exposed.iter().take(5), ", ");
    let warning = (!names.is_empty())
        .then(|| format!("⚠️ That member plays {names}, and as a GM will see their own secret fate."));
    Ok(Private::text(question)
        .noting(&warning.unwrap_or_default())
        .buttons(Action::Gm(gm.campaign.id, ForGm::Appoint(member)).confirm("Make them a GM"))
        .into())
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
    let news = Public::text(format!("{} is now a GM of {}.", mention(member), bold(&gm.campaign.name)));
    ctx.announce(&gm, news.clone())?;
    Ok(news.into())
}

fn remove_gm(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let member = ctx.args.member("member").map_or(ctx.me, |member| member.id);
    if member != ctx.me {
        ensure_senior(ctx, gm, "remove another GM")?;
        return dismiss(ctx, gm, member).map(PrivateAnswer::from);
    }
    ensure_dispensable(ctx, gm, member)?;
    let question =
        format!("Step down as a GM of {}? Only another GM can bring you back.", bold(&gm.campaign.name));
    Ok(Private::text(question)
        .buttons(Action::Gm(gm.campaign.id, ForGm::StepDown).confirm("Step down"))
        .into())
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
    let news = Public::text(format!("{} is no longer a GM of {}.", mention(member), bold(&gm.campaign.name)));
    ctx.announce(&gm, news.clone())?;
    Ok(news.into())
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

fn takeover(ctx: &mut Context, _: ServerId) -> Outcome {
    let viewer = match ctx.args.text("campaign") {
        None => ctx.viewer_here()?.ok_or_else(no_campaign)?,
        Some(typed) => {
            let claimable = campaign_labels(claimable(ctx)?);
            let (_, campaign) =
                text::named("campaign that you could claim", &typed, claimable, |(label, _)| label)?;
            Viewer::arrive(ctx.db, campaign, ctx.me)?
        }
    };
    if ctx.args.is_set("refuse") {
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
            if last.outcome == Claim::Pending && last.claimant == Some(ctx.me) && last.due() <= ctx.now =>
        {
            complete(ctx, &viewer)
        }
        Some(last) if last.outcome != Claim::Taken && ctx.now < last.lapses() => {
            let state = views::campaign::takeover(last);
            let next = views::markdown::moment(last.lapses());
            Ok(Private::text(format!("{state} A new claim can be made from {next}.")).into())
        }
        _ => claim(ctx, &viewer),
    }
}

fn claim(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let campaign = &viewer.campaign;
    let claim = Takeover { claimant: Some(ctx.me), asked_at: ctx.now, outcome: Claim::Pending };
    takeovers::settle(ctx.db, campaign.id, Claim::Lapsed)?;
    takeovers::insert(ctx.db, campaign.id, claim)?;
    let news = format!("{}: {}", bold(&campaign.name), views::campaign::takeover(claim));
    let refuse = Action::Gm(campaign.id, ForGm::RefuseTakeover).main("Refuse");
    let warning =
        format!("{news}\nThey would replace you, and see every secret, their own characters' fate included.");
    ctx.tell_gms(campaign.id, &Private::text(warning).buttons([refuse]))?;
    let how = "A GM refuses with `/campaign takeover refuse:true`. Otherwise run the command again in the \
               week after that time.";
    proclaim(ctx, viewer, format!("{news}\n-# {how}"))
}

/// Answers in public, and in the home channel too: this one may be private, and a GM's direct messages closed.
fn proclaim(ctx: &mut Context, viewer: &Viewer, news: String) -> Outcome {
    if let Some(home) = viewer.campaign.home.filter(|&home| home != ctx.place.channel) {
        ctx.post(viewer, home, Public::text(&news))?;
    }
    Ok(Answer::Public(Public::text(news)))
}

fn complete(ctx: &mut Context, viewer: &Viewer) -> Outcome {
    let campaign = &viewer.campaign;
    let news =
        Public::text(format!("{} has taken over {} as its GM.", mention(ctx.me), bold(&campaign.name)));
    for former in access::gms(ctx.db, campaign.id)? {
        unseat(ctx, campaign, former)?;
        ctx.tell(viewer, former, news.clone().into())?;
    }
    access::set_gm(ctx.db, campaign.id, ctx.me, true)?;
    takeovers::settle(ctx.db, campaign.id, Claim::Taken)?;
    let plays = !characters::owned_by(ctx.db, campaign.id, ctx.me)?.is_empty();
    let warning = if plays {
        "\n⚠️ They play here too, and can now see any secret fate of their own characters."
    } else {
        ""
    };
    proclaim(ctx, viewer, format!("{}{warning}", news.into_message().text))
}

pub fn refuse_takeover(ctx: &mut Context, gm: Gm) -> Result<Private> {
    if takeovers::pending(ctx.db, gm.campaign.id, ctx.now)?.is_none() {
        refuse!("Nobody is claiming {} now.", gm.campaign.name);
    }
    takeovers::settle(ctx.db, gm.campaign.id, Claim::Refused)?;
    let news = Public::text(format!("A GM has refused the claim on {}.", bold(&gm.campaign.name)));
    ctx.announce(&gm, news.clone())?;
    Ok(news.into())
}

//! `/campaign clear`: a server manager gives notice on deleted campaigns, and a week later destroys them.

use indexmap::IndexMap;

use crate::chat::Address;
use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::ids::ServerId;
use crate::refusal::refuse;
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::outbox::{OnFailure, Sender};
use crate::store::{access, campaigns, takeovers};
use crate::text;
use crate::views::Private;
use crate::views::action::{Action, Anywhere};
use crate::views::campaign::clearing_warning;
use crate::views::markdown::{bold, clipped, moment};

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

fn give_notice(ctx: &mut Context, server: ServerId) -> Outcome {
    let mut all = deleted(ctx, server)?;
    if all.is_empty() {
        refuse!("This server has no deleted campaigns.");
    }
    let mut by_gm = IndexMap::<_, Vec<_>>::new();
    for campaign in all.iter_mut().filter(|campaign| campaign.clearing_due(ctx.now).is_none()) {
        campaign.notice_at = Some(ctx.now);
        campaigns::save(ctx.db, campaign)?;
        for gm in access::gms(ctx.db, campaign.id)? {
            by_gm.entry(gm).or_default().push(bold(&campaign.name));
        }
    }
    for (gm, names) in by_gm {
        let news = format!("Deleted, and now under notice:\n{}", clipped(names, 1_500));
        let news = Private::text(news).noting(&clearing_warning(ctx.now.plus_days(takeovers::DAYS)));
        let from = Sender { campaign: None, author: ctx.me, watch: OnFailure::Nobody, panel: None };
        ctx.send(Address::Member(gm), news.into_message(), from)?;
    }

    let (due, waiting): (Vec<_>, Vec<_>) = all.iter().partition(|campaign| is_due(ctx, campaign));
    let mut reply = Private::text("");
    if let Some(last) = waiting.iter().filter_map(|campaign| campaign.clearing_due(ctx.now)).max() {
        let count = text::plural(waiting.len(), "deleted campaign");
        reply = reply.noting(&format!(
            "The GMs of {count} have notice. Run this again in the week from {}.",
            moment(last)
        ));
    }
    if !due.is_empty() {
        let names = clipped(due.iter().map(|campaign| bold(&campaign.name)), 1_400);
        let question =
            format!("The notice has run for these. Destroy them? **This can't be undone.**\n{names}");
        reply = reply.noting(&question).buttons(Action::from(Anywhere::Clear).confirm("Destroy for good"));
    }
    Ok(reply.into())
}

pub fn clear(ctx: &mut Context) -> Outcome {
    let mut due = deleted(ctx, ctx.server()?)?;
    due.retain(|campaign| is_due(ctx, campaign));
    if due.is_empty() {
        return Err(stale().into());
    }
    let done = format!("Cleared away {}.", text::plural(due.len(), "campaign"));
    crate::commands::ops::campaigns::destroy(ctx, due.iter().map(|campaign| campaign.id).collect(), done)
        .map(Answer::from)
}

//! `/campaign rules`: downloading the rules in force, and changing them by file.

use crate::chat::Upload;
use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::queues::Queue;
use crate::commands::frame::rules_cache::unreadable;
use crate::commands::ops::house_rules::{amend, propose, stored};
use crate::ids::RulesId;
use crate::refusal::refusal;
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::Campaign;
use crate::store::{campaigns, house_rules};
use crate::views::{Private, Public};
use crate::{limits, text, views};

const FILE: Optional<Upload> =
    Optional::file("file", "A whole rules file, or a few entries to change", limits::SMALL_FILE);

pub const COMMANDS: &[Command] = &[Command {
    path: "campaign rules",
    about: "Download the rules in force or, as a GM, upload house rules",
    example: "/campaign rules",
    options: &[FILE.param],
    handler: Handler::Table(rules),
}];

fn rules(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (campaign, stored) = (viewer.campaign.clone(), stored(ctx, &viewer.campaign)?);
    if ctx.args.get(&FILE).is_some() {
        require_gm(viewer)?;
        return Ok(Answer::queued(Queue::Large, move |job| {
            let file = text::decode(&job.args().require(&FILE.required())?.bytes);
            let file = file.ok_or_else(|| refusal!("That file is not text. Save it as UTF-8."))?;
            let amended = amend(&campaign, &stored, &file)?;
            Ok(Answer::next_transaction(move |ctx| {
                ctx.as_gm_of(campaign.id, |ctx, gm| propose(ctx, gm, campaign.rules, &amended))
                    .map(Answer::from)
            }))
        }));
    }
    let is_gm = viewer.is_gm();
    Ok(Answer::compute(move || {
        let file = if is_gm {
            campaign.system.download(&stored)
        } else {
            campaign.system.download_for_players(&stored)
        };
        let file = file.map_err(|problems| unreadable(campaign.system, &problems))?;
        Ok(views::house_rules::in_force(&campaign, file, is_gm)?.into())
    }))
}

fn put_in_force(
    ctx: &mut Context,
    gm: Gm,
    rules: Option<RulesId>,
    (news, reply): (Option<Public>, Private),
) -> Result<Private> {
    campaigns::save(ctx.db, &Campaign { rules, ..gm.campaign.clone() })?;
    news.map_or(Ok(()), |news| ctx.announce(&gm, news)).map(|()| reply)
}

pub fn adopt(ctx: &mut Context, gm: Gm, id: RulesId) -> Result<Private> {
    let revision = house_rules::revision(ctx.db, gm.campaign.id, id)?;
    let revision = revision.filter(|revision| revision.previous == gm.campaign.rules).ok_or_else(stale)?;
    house_rules::adopt(ctx.db, gm.campaign.id, id)?;
    put_in_force(ctx, gm, Some(id), views::house_rules::adopted(gm, &revision))
}

pub fn roll_back(ctx: &mut Context, gm: Gm, id: RulesId) -> Result<Private> {
    let revision = house_rules::revision(ctx.db, gm.campaign.id, id)?;
    let revision = revision.filter(|_| gm.campaign.rules == Some(id)).ok_or_else(stale)?;
    put_in_force(ctx, gm, revision.previous, views::house_rules::rolled_back(gm, &revision))
}

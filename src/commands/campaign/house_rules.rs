//! `/campaign rules`: downloading the rules in force, and changing them by file.

use itertools::join;

use crate::chat::Upload;
use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Optional;
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Failure, Result, stale};
use crate::commands::frame::queues::Queue;
use crate::commands::frame::rules_cache::unreadable;
use crate::ids::RulesId;
use crate::refusal::{refusal, refuse};
use crate::rules::file::Amended;
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::Campaign;
use crate::store::house_rules::Revision;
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

fn stored(ctx: &Context, campaign: &Campaign) -> Result<String> {
    let own = campaign.rules.map(|id| house_rules::text(ctx.db, campaign.id, id)).transpose()?;
    Ok(own.unwrap_or_default())
}

fn rules(ctx: &mut Context, viewer: &Viewer) -> Result<Answer> {
    let (campaign, stored) = (viewer.campaign.clone(), stored(ctx, &viewer.campaign)?);
    if ctx.args.get(&FILE).is_some() {
        require_gm(viewer)?;
        return Ok(Answer::queued(Queue::Large, move |job| {
            let amended = amend(&campaign, &stored, job.args().require(&FILE.required())?)?;
            Ok(Answer::next_transaction(move |ctx| {
                ctx.as_gm_of(campaign.id, |ctx, gm| propose(ctx, gm, campaign.rules, &amended))
                    .map(Answer::from)
            }))
        }));
    }
    let is_gm = viewer.is_gm();
    Ok(Answer::compute(move || {
        let file =
            campaign.system.download(&stored).map_err(|problems| unreadable(campaign.system, &problems))?;
        Ok(views::house_rules::in_force(&campaign, file, is_gm)?.into())
    }))
}

fn amend(campaign: &Campaign, stored: &str, upload: &Upload) -> Result<Amended> {
    let file =
        text::decode(&upload.bytes).ok_or_else(|| refusal!("That file is not text. Save it as UTF-8."))?;
    let amended = campaign
        .system
        .amend(stored, &file)
        .map_err(|problems| Failure::Refused(views::house_rules::rejected(&problems)))?;
    if amended.changes.is_empty() {
        refuse!("That file is good, but it changes nothing in the rules in force.");
    }
    Ok(amended)
}

fn propose(ctx: &Context, gm: Gm, previous: Option<RulesId>, amended: &Amended) -> Result<Private> {
    if house_rules::count(ctx.db, gm.campaign.id)? >= limits::RULES_UPLOADS {
        refuse!(
            "This campaign has had {} uploads of rules, which is the limit. Roll some back, then carry on in an \
             export of it.",
            limits::RULES_UPLOADS
        );
    }
    let summary = join(amended.changes.iter().map(|change| text::one_line(&change.to_string())), "\n");
    // Four bytes a letter still fit what an import accepts.
    let summary = text::shorten(&summary, limits::SMALL_FILE / 4).into();
    let revision = Revision { id: RulesId(ctx.request.id.derive(0)), previous, summary };
    house_rules::propose(ctx.db, gm.campaign.id, &revision, &amended.house_rules)?;
    Ok(views::house_rules::proposed(gm, &revision))
}

fn put_in_force(
    ctx: &mut Context,
    gm: Gm,
    rules: Option<RulesId>,
    (news, reply): (Public, Private),
) -> Result<Private> {
    campaigns::save(ctx.db, &Campaign { rules, ..gm.campaign.clone() })?;
    ctx.announce(&gm, news).map(|()| reply)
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

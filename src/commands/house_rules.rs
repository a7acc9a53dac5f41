//! `/campaign rules`: downloading the rules in force, and changing them by file.

use std::borrow::Cow;

use super::answer::{Answer, Failure, Outcome, Result};
use super::authority::require_gm;
use super::definition::{Command, Handler, Kind, Param};
use super::dispatch::stale;
use super::queues::Queue;
use super::scene::Scene;
use crate::chat::{Attachment, Card, Message, Upload};
use crate::ids::RulesId;
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::rules::pack::{Amended, Problem};
use crate::store::access::{Gm, Viewer};
use crate::store::campaigns::{self, Campaign};
use crate::store::house_rules::{self, Revision};
use crate::text::{self, Plain};
use crate::views::action::{Action, ForGm};
use crate::views::markdown::clipped;
use crate::views::{Private, Public, export};

pub const COMMANDS: &[Command] = &[Command {
    path: "campaign rules",
    about: "Download the rules in force or, as a GM, upload house rules",
    example: "/campaign rules",
    options: &[Param::new(
        "file",
        "A whole rules file, or a few entries to change",
        Kind::File { most: limits::SMALL_FILE },
    )],
    handler: Handler::Table(rules),
}];

pub fn in_force(scene: &Scene, campaign: &Campaign) -> Result<Cow<'static, str>> {
    let own = campaign.rules.map(|id| house_rules::text(scene.db, campaign.id, id)).transpose()?;
    Ok(own.map_or(campaign.system.text.into(), Cow::from))
}

fn rules(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let (campaign, in_force) = (viewer.campaign.clone(), in_force(scene, &viewer.campaign)?);
    if scene.args.file("file").is_some() {
        require_gm(viewer)?;
        return Ok(Answer::queued(Queue::Large, move |job| {
            let amended = amend(&campaign, &in_force, job.args().upload("file")?)?;
            Ok(Answer::then(move |scene| {
                scene
                    .at_desk(campaign.id, |scene, gm| propose(scene, gm, campaign.rules, &amended))
                    .map(Answer::from)
            }))
        }));
    }
    let roll_back = campaign.rules.filter(|_| viewer.is_gm());
    let roll_back =
        roll_back.map(|id| Action::Gm(campaign.id, ForGm::RollBack(id)).plain("Roll back the last upload"));
    Ok(Answer::aside(move || {
        let note = "The rules in force. A GM can upload this again once edited, or a small file with only \
                    the changes.";
        let file = campaign.system.download(&in_force).into_bytes();
        Ok(export::download(note, &format!("{} rules", campaign.name), "toml", file)?
            .buttons(roll_back)
            .into())
    }))
}

fn amend(campaign: &Campaign, in_force: &str, upload: &Upload) -> Result<Amended> {
    let file =
        text::decode(&upload.bytes).ok_or_else(|| refusal!("That file is not text. Save it as UTF-8."))?;
    let amended = campaign.system.amend(in_force, &file).map_err(|problems| rejected(&problems))?;
    if amended.changes.is_empty() {
        refuse!("That file is good, but it changes nothing in the rules in force.");
    }
    Ok(amended)
}

/// A card of lines. If they don't all fit, they also come as a file.
fn listing(title: &str, lines: &str) -> Message {
    let body = clipped(
        lines.lines().map(|line| format!("• {}", Plain(&text::shorten(line, 500)))),
        limits::discord::DESCRIPTION,
    );
    let whole = body.lines().filter(|line| line.starts_with('•')).count() == lines.lines().count();
    let file = (!whole).then(|| Attachment::Download { name: "all.txt".into(), bytes: lines.into() });
    Message { file, ..Card::new(title, body).into() }
}

pub fn rejected(problems: &[Problem]) -> Failure {
    let title = format!("⚠️ The rules have {}, so nothing changed", text::plural(problems.len(), "problem"));
    let lines = text::list(problems.iter().map(|problem| text::one_line(&problem.to_string())), "\n");
    Failure::Refused(Private::new(listing(&title, &lines)))
}

fn propose(scene: &Scene, gm: Gm, previous: Option<RulesId>, amended: &Amended) -> Result<Private> {
    if house_rules::count(scene.db, gm.campaign.id)? >= limits::RULES_UPLOADS {
        refuse!(
            "This campaign has had {} uploads of rules, which is the limit. Roll some back, then carry on in an \
             export of it.",
            limits::RULES_UPLOADS
        );
    }
    let summary = text::list(amended.changes.iter().map(|change| text::one_line(&change.to_string())), "\n");
    // Four bytes a letter still fit what an import accepts.
    let summary = text::shorten(&summary, limits::SMALL_FILE / 4).into();
    let revision = Revision { id: RulesId(scene.request.id.derive(0)), previous, summary };
    house_rules::propose(scene.db, gm.campaign.id, &revision, &amended.text)?;
    let [_, cancel] = Action::Gm(gm.campaign.id, ForGm::Adopt(revision.id)).confirm("");
    let adopt = Action::Gm(gm.campaign.id, ForGm::Adopt(revision.id)).main("Use these rules");
    let note = "Nothing has changed yet. Characters keep their sheets, and those being made keep the rules \
                they began under.";
    Ok(Private::new(listing("This file would change", &revision.summary))
        .noting(note)
        .buttons([adopt, cancel]))
}

fn put_in_force(
    scene: &mut Scene,
    gm: Gm,
    rules: Option<RulesId>,
    title: &str,
    revision: &Revision,
) -> Result<()> {
    campaigns::save(scene.db, &Campaign { rules, ..gm.campaign.clone() })?;
    scene.announce(&gm, Public::new(Message { file: None, ..listing(title, &revision.summary) }))
}

pub fn adopt(scene: &mut Scene, gm: Gm, id: RulesId) -> Result<Private> {
    let revision = house_rules::revision(scene.db, gm.campaign.id, id)?;
    let revision = revision.filter(|revision| revision.previous == gm.campaign.rules).ok_or_else(stale)?;
    house_rules::adopt(scene.db, gm.campaign.id, id)?;
    put_in_force(scene, gm, Some(id), "The GM has changed the rules", &revision)?;
    let roll_back = Action::Gm(gm.campaign.id, ForGm::RollBack(id)).plain("Roll back");
    Ok(Private::text("The rules are in force. `/campaign rules` can roll them back later.")
        .buttons([roll_back]))
}

pub fn roll_back(scene: &mut Scene, gm: Gm, id: RulesId) -> Result<Private> {
    let revision = house_rules::revision(scene.db, gm.campaign.id, id)?;
    let revision = revision.filter(|_| gm.campaign.rules == Some(id)).ok_or_else(stale)?;
    put_in_force(
        scene,
        gm,
        revision.previous,
        "The GM has taken back these changes to the rules",
        &revision,
    )?;
    let again = Action::Gm(gm.campaign.id, ForGm::Adopt(id)).plain("Put them back");
    Ok(Private::text("The rules are as they were before that upload.").buttons([again]))
}

//! What an upload of house rules would change, or what is wrong with it.

use itertools::join;

use super::action::{Action, ForGm};
use super::export::download;
use super::markdown::clipped;
use super::{Private, Public};
use crate::chat::{Attachment, Card, Message};
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::file::{Problem, is_for_gms};
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::house_rules::Revision;
use crate::text::{self, Markdown, md};

/// A card of lines. If they don't all fit, they also come as a file.
fn listing(title: impl Into<Markdown>, lines: &str) -> Message {
    let body = clipped(
        lines.lines().map(|line| md!("• {}", text::shorten(line, 500))),
        limits::discord::DESCRIPTION,
    );
    let whole = body.lines().filter(|line| line.starts_with('•')).count() == lines.lines().count();
    let file = (!whole).then(|| Attachment::Download { name: "all.txt".into(), bytes: lines.into() });
    Message { file, ..Card::new(title, body).into() }
}

pub fn in_force(campaign: &Campaign, file: String, is_gm: bool) -> Result<Private, Refusal> {
    let note =
        "The rules in force. A GM can upload this again once edited, or a small file with only the changes.";
    let roll_back = campaign
        .rules
        .filter(|_| is_gm)
        .map(|id| Action::Gm(campaign.id, ForGm::RollBack(id)).plain("Roll back the last upload"));
    Ok(download(note, &format!("{} rules", campaign.name), "toml", file.into_bytes())?.buttons(roll_back))
}

pub fn rejected(problems: &[Problem]) -> Private {
    let title = md!("⚠️ The rules have {}, so nothing changed", text::plural(problems.len(), "problem"));
    Private::new(listing(
        title,
        &join(problems.iter().map(|problem| text::one_line(&problem.to_string())), "\n"),
    ))
}

pub fn proposed(gm: Gm, revision: &Revision) -> Private {
    let adopt = Action::Gm(gm.campaign.id, ForGm::Adopt(revision.id));
    let [_, cancel] = adopt.confirm("");
    let note = "Nothing has changed yet. Characters keep their sheets, and those being made keep the rules they \
                began under.";
    Private::new(listing("This file would change", &revision.summary))
        .noting([note.into()])
        .buttons([adopt.main("Use these rules"), cancel])
}

/// `None` if it is all the GMs' business.
fn news(title: &'static str, revision: &Revision) -> Option<Public> {
    let lines = join(revision.summary.lines().filter(|line| !is_for_gms(line)), "\n");
    (!lines.is_empty()).then(|| Public::new(Message { file: None, ..listing(title, &lines) }))
}

/// The table's news, and the GM's reply.
pub fn adopted(gm: Gm, revision: &Revision) -> (Option<Public>, Private) {
    let roll_back = Action::Gm(gm.campaign.id, ForGm::RollBack(revision.id)).plain("Roll back");
    let reply = Private::text("The rules are in force. `/campaign rules` can roll them back later.");
    (news("The GM has changed the rules", revision), reply.buttons([roll_back]))
}

/// The table's news, and the GM's reply.
pub fn rolled_back(gm: Gm, revision: &Revision) -> (Option<Public>, Private) {
    let again = Action::Gm(gm.campaign.id, ForGm::Adopt(revision.id)).plain("Put them back");
    let reply = Private::text("The rules are as they were before that upload.");
    (news("The GM has taken back these changes to the rules", revision), reply.buttons([again]))
}

//! An evening's awards, before they are confirmed.

use itertools::join;

use super::Private;
use super::action::{Action, ForGm, SessionMove, option};
use super::markdown::{because, clipped};
use crate::chat::{Card, Form, FormInput, Menu, Message, Tone};
use crate::ids::RequestId;
use crate::limits::discord as most;
use crate::refusal::Refusal;
use crate::rules::{Terms, TrackId};
use crate::store::access::Gm;
use crate::store::characters::CharacterSummary;
use crate::store::panels::{Panel, SessionAwards};
use crate::text::{self, Markdown, md};
use crate::views::Public;

fn action(gm: Gm, panel: &Panel<SessionAwards>, step: SessionMove) -> Action {
    Action::Gm(gm.campaign.id, ForGm::Session(panel.id, panel.revision, step))
}

/// It would end the session of this `number`.
pub fn preview(
    gm: Gm,
    terms: &Terms,
    panel: &Panel<SessionAwards>,
    party: &[CharacterSummary],
    number: usize,
) -> Private {
    let SessionAwards { reason, awards, .. } = &panel.state;
    let award = |character: &CharacterSummary| {
        awards.iter().find(|(id, _)| *id == character.id).map(|&(_, amount)| amount)
    };
    let present = party.iter().filter_map(|character| {
        Some(md!("**{}** +{}", character.name, terms.amount(TrackId::Xp, award(character)?)))
    });
    let absent = party.iter().filter(|character| award(character).is_none());
    let card =
        Card::new(md!("Awards{}", because(&text::shorten(reason, 100))), clipped(present, most::DESCRIPTION))
            .field(
                "Left out",
                clipped(absent.map(|character| Markdown::of(&character.name)), most::FIELD_VALUE),
            )
            .footer(format!(
                "Confirm awards these, ends session {number} and posts its recap. Each player learns only their own amount."
            ))
            .tone(Tone::Secret);

    let action = |step| action(gm, panel, step);
    let options = party.iter().map(|character| {
        option(
            &character.id,
            &character.name,
            if award(character).is_some() { "Leave out" } else { "Include" },
        )
    });
    let menu =
        Menu { most: most::CHOICES, ..action(SessionMove::Toggle).menu("Leave out or include", options) };
    let award_only = (!awards.is_empty()).then(|| action(SessionMove::AwardOnly).plain("Award, and play on"));
    let confirm = [action(SessionMove::Confirm).main("Confirm")].into_iter().chain(award_only);
    let others =
        [action(SessionMove::OpenForm).plain("Change amounts"), action(SessionMove::Cancel).plain("Cancel")];
    Private::new(Message::from(card).menu(menu).buttons(confirm.chain(others)))
}

/// The awards as lines to edit, or what the GM last typed if that could not be read.
pub fn form(gm: Gm, panel: &Panel<SessionAwards>, party: &[CharacterSummary]) -> Form {
    let find = |id| party.iter().find(|character| character.id == id);
    let lines =
        panel.state.awards.iter().filter_map(|&(id, amount)| Some(format!("{}: {amount}", find(id)?.name)));
    let input = FormInput {
        label: "A line each. Delete one to leave them out".into(),
        placeholder: "Name: 100".into(),
        value: panel.state.unread.clone().unwrap_or_else(|| join(lines, "\n")),
        paragraph: true,
    };
    Form {
        id: action(gm, panel, SessionMove::Submit).id(),
        title: "This evening's awards".into(),
        inputs: vec![input],
    }
}

pub fn unreadable(Refusal(problem): Refusal) -> Markdown {
    md!("⚠️ {} Press Change amounts to correct it.", problem)
}

pub fn cancelled() -> Private {
    Private::text("Cancelled. Nothing was awarded.")
}

/// `receipt` is that of the awards, if there were any.
pub fn ended(gm: Gm, receipt: Option<Private>, number: usize, end: RequestId) -> Private {
    receipt
        .unwrap_or_else(|| Private::text(""))
        .noting([md!("Session {} has ended, and the table has its recap.", number)])
        .buttons([Action::Gm(gm.campaign.id, ForGm::Reopen(end)).plain("Reopen the session")])
}

pub fn reopened(number: usize) -> Public {
    Public::text(md!("Session {} isn't over after all.", number))
}

pub fn awards_stand() -> Markdown {
    "-# Its awards stand, and so do the tracks that it reset. `/gm undo` takes those back.".into()
}

//! A creation or an advance: its log of dice, and the news of how it ended.

use super::action::{Action, AtTable};
use super::markdown::{bold, mention, pack};
use super::paging::{paged, pager};
use super::sheet::SheetView;
use super::{DirectMessage, Private, Public, inbox, play_card};
use crate::chat::{Card, Tone};
use crate::ids::{CampaignId, MemberId, RequestId};
use crate::limits::discord as most;
use crate::rules::Actor;
use crate::rules::procedure::{LogLine, Seat};
use crate::store::campaigns::Campaign;
use crate::store::characters::CharacterSummary;
use crate::store::creation_logs::CreationLog;
use crate::store::drafts::{Draft, Plan};
use crate::text;
use crate::text::{Markdown, md};

/// The page number that opens a log in a new message. Any other turns to that page in place.
pub const OPEN_LOG: usize = 0;

pub(super) fn log_lines(log: &[LogLine]) -> impl Iterator<Item = Markdown> {
    log.iter().map(|line| match line {
        LogLine::Heading(title) => md!("__{}__", title),
        LogLine::Entry { label, working, result, remark, house } => {
            // A single die needn't show its face twice.
            let working = working.strip_suffix(&format!(" ({result})")).unwrap_or(working);
            let working = (!working.is_empty()).then(|| md!("{} → ", working));
            let remark = (!remark.is_empty()).then(|| md!(", {}", remark));
            md!("{}: {}**{}**{}{}", label, working, result, remark, house.then_some(" †"))
        }
    })
}

/// A finished creation: the final scores, with the dice behind a button.
pub fn created(campaign: CampaignId, draft: &Draft, character: &CharacterSummary, actor: &Actor) -> Public {
    let card = play_card::created(actor, &character.name, &lead(draft));
    let action = |action| Action::Table(campaign, action);
    Public::new(card.tone(Tone::Game(actor.game().terms().colour.0))).buttons([
        action(AtTable::View(character.id, SheetView::Card, 0, false)).plain("Sheet"),
        action(AtTable::Log(draft.id, OPEN_LOG)).plain("How it was rolled"),
        super::action::Shortcut::Help.button(),
    ])
}

/// A page of a finished creation's log, counting from 1.
pub fn log(campaign: CampaignId, id: RequestId, log: Option<&CreationLog>, page: usize) -> Private {
    let Some(CreationLog { name, lines }) = log else {
        return Private::text(
            "These rolls are no longer kept. A campaign file doesn't carry them, and they go when their player \
             erases their data.",
        );
    };
    let lines = without_open_heading(lines);
    let pages = pack(log_lines(lines), "\n", most::DESCRIPTION);
    let (shown, page, more) = paged(&pages, page.saturating_sub(1), 1);
    let card = Card::new(md!("How {} was rolled", name), shown.first().cloned().unwrap_or_default());
    Private::new(card.footer(house_note(lines)))
        .buttons(pager(page, more, |page| Action::Table(campaign, AtTable::Log(id, page + 1))))
}

pub(super) fn without_open_heading(log: &[LogLine]) -> &[LogLine] {
    if let [lines @ .., LogLine::Heading(_)] = log { lines } else { log }
}

pub(super) fn house_note(log: &[LogLine]) -> &'static str {
    if log.iter().any(|line| matches!(line, LogLine::Entry { house: true, .. })) {
        "† house rule"
    } else {
        ""
    }
}

pub fn ask_to_discard(campaign: CampaignId, draft: &Draft) -> Private {
    Private::text(md!("Discard **{}**? It still counts among the characters begun here.", title(draft)))
        .buttons(Action::Table(campaign, AtTable::Discard(draft.id)).confirm("Discard"))
}

pub fn dropped(draft: &Draft, by: Seat) -> Public {
    let name = bold(text::shorten(title(draft), 200));
    Public::text(match (by, draft.character()) {
        (Seat::Gm, Some(_)) => md!("A GM declined {}. Nothing was spent.", name),
        (Seat::Player, Some(_)) => md!("{} was not taken. Nothing was spent.", name),
        (Seat::Gm, None) => md!("A GM declined {}, {}'s character.", name, mention(draft.owner)),
        (Seat::Player, None) => md!("{} discarded {}.", mention(draft.owner), name),
    })
}

/// For the GMs. `for_gm` is what they need to know in order to answer.
pub fn request(draft: &Draft, question: &str, for_gm: Option<&Markdown>) -> Markdown {
    md!("**{}**: {} {}", title(draft), question, for_gm).trimmed()
}

/// Tells a player that a GM has answered.
pub fn answered(campaign: &Campaign, gm: MemberId, draft: &Draft, is_finished: bool) -> DirectMessage {
    let outcome = match draft.character() {
        _ if is_finished => "is approved.",
        Some(_) => "has its answer. Go on with `/advance`.",
        None => "has its answer. Go on in its message, or with `/character resume`.",
    };
    inbox::direct(campaign, gm, &md!("**{}** {}", title(draft), Markdown::from(outcome)))
}

pub fn title(draft: &Draft) -> &str {
    match &draft.plan {
        Plan::Create { name, .. } => name.as_deref().unwrap_or("A new character"),
        Plan::Advance { title, .. } => title,
    }
}

/// The start of a creation's message.
pub(super) fn lead(draft: &Draft) -> Markdown {
    match draft.plan {
        Plan::Create { attempt, .. } => md!("{}'s character no. {} here", mention(draft.owner), attempt),
        Plan::Advance { .. } => Markdown::default(),
    }
}

//! Changes as a GM reads them: the log, and what an undo reverses.

use super::Private;
use super::action::{Action, ForGm, pager};
use super::ledger::signed;
use super::markdown::{author, clipped, day};
use crate::chat::{Card, Tone};
use crate::ids::ChangeNumber;
use crate::limits::discord as most;
use crate::rules::Terms;
use crate::store::access::Gm;
use crate::store::changes::{Change, Effect, Told};
use crate::text::{self, Plain};

pub const PAGE: usize = 10;

/// `#12 Velspere: WS 52 → 58, −100 XP`, as plain text.
pub fn describe(terms: &Terms, change: &Change) -> String {
    let heading = &change.heading;
    let effect = |Effect { character, entries, .. }: &Effect| {
        let summary = (!heading.summary.is_empty()).then(|| heading.summary.clone());
        let amounts = entries.iter().map(|entry| signed(terms, entry.pool, entry.amount));
        format!("{}: {}", character.name, text::list(summary.into_iter().chain(amounts), ", "))
    };
    let undo = heading.reverses.map(|number| format!("undoes #{number}. ")).unwrap_or_default();
    let reason = change.effects.iter().flat_map(|effect| &effect.entries).map(|entry| &entry.reason).next();
    let reason = reason.filter(|reason| !reason.is_empty() && heading.summary.is_empty() && undo.is_empty());
    let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
    let effects = text::list(change.effects.iter().map(effect), "; ");
    format!("#{} {undo}{}{reason}", change.number, text::shorten(&effects, 400))
}

/// `changes` holds one more than a page if another follows.
pub fn log(gm: Gm, terms: &Terms, changes: &[Change], page: usize) -> Private {
    let line = |change: &Change| {
        let what = Plain(&text::shorten(&describe(terms, change), 180)).to_string();
        let what = if change.undone_by.is_some() { format!("~~{what}~~") } else { what };
        format!("{what} · {} · {}", author(change.heading.author), day(change.heading.at))
    };
    let body = clipped(changes.iter().take(PAGE).map(line), most::DESCRIPTION);
    let footer =
        if changes.is_empty() { "Nothing has happened yet." } else { "/gm undo entry: reverses one." };
    let card = Card::new(format!("{}: changes", Plain(&gm.campaign.name)), body).footer(footer);
    let to = |page| Action::Gm(gm.campaign.id, ForGm::Log(page));
    Private::new(card.tone(Tone::Secret)).buttons(pager(page, changes.len() > PAGE, to))
}

/// What a GM is shown of a change that they have just made: what it did, who hears of it, and a way back.
pub fn receipt(gm: Gm, number: ChangeNumber, told: Told, lines: impl IntoIterator<Item = String>) -> Private {
    let undo = Action::Gm(gm.campaign.id, ForGm::Undo(number)).plain("Undo");
    Private::text(format!("{}\n-# #{number} · {}", clipped(lines, 1_400), audience(told))).buttons([undo])
}

pub fn audience(told: Told) -> &'static str {
    match told {
        Told::Nobody => "Nobody is told.",
        Told::Player => "Only each character's player is told, by direct message.",
        Told::Table => "The table is told.",
    }
}

//! Changes as a GM reads them: the log, and what an undo reverses.

use itertools::join;

use super::Private;
use super::action::{Action, ForGm, pager};
use super::ledger::signed;
use super::markdown::{author, clipped, day};
use crate::chat::{Card, Tone};
use crate::ids::ChangeNumber;
use crate::limits::discord as most;
use crate::rules::Terms;
use crate::store::access::Gm;
use crate::store::changes::{Change, ChangeKind, Effect, Told};
use crate::store::ledger::Pool;
use crate::text::{self, Plain};

pub const PAGE: usize = 10;

/// `#12 Velspere: WS 52 → 58, −100 XP`, as plain text.
pub fn describe(terms: &Terms, change: &Change) -> String {
    let header = &change.header;
    let bare = if header.kind == ChangeKind::Undo { "the sheet is as it was before that" } else { "an edit" };
    let effect = |Effect { character, entries, .. }: &Effect| {
        let summary = (!header.summary.is_empty()).then(|| header.summary.clone());
        let amounts = entries
            .iter()
            .filter(|_| header.kind != ChangeKind::Miss)
            .map(|entry| signed(terms, entry.pool, entry.amount));
        let what = join(summary.into_iter().chain(amounts), ", ");
        format!("{}: {}", character.name, if what.is_empty() { bare } else { &what })
    };
    if header.kind == ChangeKind::Erasure {
        return format!("#{} {}", change.number, header.summary);
    }
    let undo = header.reverses.map(|number| format!("undoes #{number}. ")).unwrap_or_default();
    let reason = change.effects.iter().flat_map(|effect| &effect.entries).map(|entry| &entry.reason).next();
    let reason = reason.filter(|reason| !reason.is_empty() && header.summary.is_empty() && undo.is_empty());
    let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
    let effects = join(change.effects.iter().map(effect), "; ");
    format!("#{} {undo}{}{reason}", change.number, text::shorten(&effects, 400))
}

/// `changes` holds one more than a page if another follows.
pub fn log(gm: Gm, terms: &Terms, changes: &[Change], page: usize) -> Private {
    let line = |change: &Change| {
        let what = Plain(&text::shorten(&describe(terms, change), 180)).to_string();
        let what = if change.undone_by.is_some() { format!("~~{what}~~") } else { what };
        format!("{what} · {} · {}", author(change.header.author), day(change.header.at))
    };
    let body = clipped(changes.iter().take(PAGE).map(line), most::DESCRIPTION);
    let footer =
        if changes.is_empty() { "Nothing has happened yet." } else { "/gm undo entry: reverses one." };
    let card = Card::new(format!("{}: changes", Plain(&gm.campaign.name)), body).footer(footer);
    let to = |page| Action::Gm(gm.campaign.id, ForGm::Log(page));
    Private::new(card.tone(Tone::Secret)).buttons(pager(page, changes.len() > PAGE, to))
}

/// What a GM is shown of a change that they have just made: what it did, who hears of it, and a way back.
pub fn receipt(
    gm: Gm,
    number: ChangeNumber,
    audience: &str,
    lines: impl IntoIterator<Item = String>,
) -> Private {
    let undo = Action::Gm(gm.campaign.id, ForGm::Undo(number)).plain("Undo");
    Private::text(format!("{}\n-# #{number} · {audience}", clipped(lines, 1_200))).buttons([undo])
}

/// Asks before an undo that the GM may not have meant.
pub fn undo_question(gm: Gm, terms: &Terms, change: &Change) -> Private {
    let (what, header) = (describe(terms, change), &change.header);
    let question = format!(
        "Your last command left nothing to undo at once. Undo this, from <t:{}:R>?\n{}\n-# {}",
        header.at.0,
        Plain(&what),
        audience(header.told)
    );
    Private::text(question).buttons(
        Action::Gm(gm.campaign.id, ForGm::Undo(change.number)).confirm(&format!("Undo #{}", change.number)),
    )
}

/// Who hears of an entry in a player character's ledger, and who can find it there untold.
pub fn audience_of_entry(told: Told, pool: Pool) -> String {
    let untold = match (told, pool) {
        (Told::Nobody, Pool::Xp | Pool::Money) => {
            " The amount shows in the player's ledger, without the reason."
        }
        (Told::Nobody | Told::Player, Pool::Fate) => {
            " Anyone can see the amount in the ledger, without the reason."
        }
        _ => "",
    };
    format!("{}{untold}", audience(told))
}

pub fn audience(told: Told) -> &'static str {
    match told {
        Told::Nobody => "Nobody is told.",
        Told::Player => "Only each character's player is told, by direct message.",
        Told::Table => "The table is told.",
    }
}

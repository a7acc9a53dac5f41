//! Fate points: what a player sees of them, and what a GM rolls and reveals.

use super::action::{Action, ForGm};
use super::campaign::fate_rule;
use super::ledger::Movement;
use super::markdown::{because, clipped_from, day};
use super::{Private, Public};
use crate::chat::Card;
use crate::ids::RequestId;
use crate::limits::discord as most;
use crate::rules::{Balances, FateMode, Terms, TrackId};
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::characters::CharacterSummary;
use crate::store::ledger::Entry;
use crate::text::{Markdown, md};

/// More than an epitaph has room for.
pub const EPITAPH_ENTRIES: usize = 200;

pub fn held(terms: &Terms, mode: FateMode, character: &CharacterSummary, balances: &Balances) -> Private {
    let has = |track| md!("**{}** has {}.", character.name, terms.amount(track, balances.of(track)));
    let open = (mode == FateMode::Open || balances.of(TrackId::Fate) > 0).then(|| has(TrackId::Fate));
    let secret = balances.get(TrackId::SecretFate).map(|_| md!("For GMs only: {}", has(TrackId::SecretFate)));
    Private::text(if mode == FateMode::Open { "" } else { fate_rule(mode) }).noting(open).noting(secret)
}

pub fn spent(spending: Movement, left: i64) -> Public {
    Public::text(md!("{}\n-# {} left.", spending.news(None), spending.terms.amount(spending.track, left)))
}

/// For the GMs.
pub fn request(character: &CharacterSummary, reason: &str) -> Markdown {
    md!("**{}** calls on fate{}", character.name, because(reason))
}

pub fn requested(character: &CharacterSummary, has_open_points: bool) -> Private {
    Private::text(md!(
        "**{}** calls on fate. The GM has been asked, and only the story will tell.",
        character.name
    ))
    .noting(has_open_points.then(|| "-# To spend one of your open points yourself, add `open:true`.".into()))
}

pub fn rolled_afresh(terms: &Terms, character: &CharacterSummary, points: i64, balance: i64) -> Markdown {
    md!(
        "**{}** starts with {}, and so has {}.",
        character.name,
        points,
        terms.amount(TrackId::SecretFate, balance)
    )
}

/// A character's secret fate from its beginning, which has `count` entries in all.
pub fn epitaph(
    terms: &Terms,
    character: &CharacterSummary,
    (earliest, count): (&[Entry], usize),
    left: i64,
) -> Public {
    let line = |entry: &Entry| {
        md!("{} **{}**{}", day(entry.at), terms.signed(entry.track, entry.amount), because(&entry.reason))
    };
    let history = clipped_from(earliest.iter().map(line), count - earliest.len(), most::DESCRIPTION);
    let card = Card::new(md!("The hidden fate of {}", character.name), history);
    Public::new(card.footer(format!("{} left", terms.amount(TrackId::SecretFate, left))))
}

pub fn ask_to_reveal(
    gm: Gm,
    character: &CharacterSummary,
    epitaph: Secret<Public>,
    preview: RequestId,
    length: usize,
) -> Private {
    Private::from(epitaph)
        .noting(["Show this to the whole table? It can't be unseen.".into()])
        .buttons(Action::Gm(gm.campaign.id, ForGm::Epitaph(character.id, preview, length)).confirm("Reveal"))
}

/// The one way that secret entries come before the table. Returns the table's news, and the GM's reply.
#[expect(clippy::disallowed_methods, reason = "a GM has seen it, and chosen to reveal it")]
pub fn revealed(_: Gm, character: &CharacterSummary, epitaph: Secret<Public>) -> (Public, Private) {
    (epitaph.expose(), Private::text(md!("The hidden fate of **{}** is revealed.", character.name)))
}

//! Ledgers and balances, and the news of an award.

use itertools::join;

use super::Private;
use super::action::{Action, AtTable, ForGm};
use super::markdown::{author, because, day, pack};
use super::paging::pager;
use super::sheet::standing;
use crate::chat::{Card, Tone};
use crate::limits::discord as most;
use crate::rules::{Balances, FateMode, Terms, TrackId};
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::characters::CharacterSummary;
use crate::store::ledger::Entry;
use crate::text::{self, Markdown, md};

pub const PAGE: usize = 8;
pub const PARTY_PAGE: usize = 8;

/// A change to one track.
#[derive(Clone, Copy)]
pub struct Movement<'a> {
    pub terms: &'a Terms,
    pub character: &'a CharacterSummary,
    pub track: TrackId,
    pub amount: i64,
    pub reason: &'a str,
}

impl Movement<'_> {
    /// `**Velspere** gains 100 XP: held the door (now 250 XP)`. Without a balance it suits anyone who is told.
    pub fn news(&self, balance: Option<i64>) -> Markdown {
        let verb = match self.track {
            _ if self.amount >= 0 => "gains",
            TrackId::Fate | TrackId::SecretFate => "spends",
            _ => "loses",
        };
        let amount = self.terms.amount(self.track, self.amount.saturating_abs());
        let now = balance.map(|balance| md!(" (now {})", self.terms.amount(self.track, balance)));
        md!("**{}** {} {}{}{}", self.character.name, verb, amount, because(self.reason), now)
    }
}

/// Each account, less the empty fate that the campaign doesn't use: "0 fate points" would mislead.
pub(super) fn worth_showing(mode: FateMode, balances: &Balances) -> impl Iterator<Item = (TrackId, i64)> {
    balances.iter().filter(move |&(track, balance)| match track {
        TrackId::Fate => balance > 0 || mode == FateMode::Open,
        TrackId::SecretFate => balance > 0 || mode == FateMode::Secret,
        _ => track.is_account(),
    })
}

fn summary(terms: &Terms, mode: FateMode, balances: &Balances) -> Markdown {
    Markdown::of(join(
        worth_showing(mode, balances).map(|(track, balance)| terms.amount(track, balance)),
        " · ",
    ))
}

/// What a character from paper or from a file would start with, for the GM who approves it.
pub fn claims(terms: &Terms, mode: FateMode, balances: &Balances) -> Markdown {
    md!("It claims {}.", summary(terms, mode, balances))
}

/// A GM's copy has a colour of its own.
pub(super) fn tone(balances: &Balances) -> Tone {
    if balances.get(TrackId::SecretFate).is_some() { Tone::Secret } else { Tone::Plain }
}

fn entry_line(terms: &Terms, entry: &Entry, reason: &str) -> Markdown {
    let number = entry.number.map(|number| md!("`#{}` ", number.0));
    // A purchase that failed.
    if entry.amount == 0 && entry.track == TrackId::Money {
        return md!("{}**Nothing paid**{}", number, because(reason));
    }
    let other =
        entry.other.as_ref().map(|name| md!(" {} {}", if entry.amount < 0 { "to" } else { "from" }, name));
    md!("{}**{}**{}{}", number, terms.signed(entry.track, entry.amount), other, because(reason))
}

/// One page of a ledger.
pub struct LedgerPage<'a> {
    pub campaign: &'a Campaign,
    pub terms: &'a Terms,
    pub character: &'a CharacterSummary,
    pub only: Option<TrackId>,
    pub page: usize,
}

impl LedgerPage<'_> {
    /// `entries` holds one more than a page if another follows.
    pub fn private(&self, balances: &Balances, entries: &[Entry]) -> Private {
        let title = md!("Ledger of {}", self.character.name);
        let card = Card::new(title, summary(self.terms, self.campaign.fate, balances)).tone(tone(balances));
        let line = |entry: &Entry| {
            let balance = self.terms.amount(entry.track, entry.balance);
            md!(
                "{}\n↳ {} · {} · {}",
                entry_line(self.terms, entry, &entry.reason),
                balance,
                author(entry.by),
                day(entry.at)
            )
        };
        let parts = pack(entries.iter().take(PAGE).map(line), "\n", most::FIELD_VALUE);
        let card = if parts.is_empty() { card.footer("No entries yet.") } else { card };
        let names = std::iter::once("Newest first").chain(std::iter::repeat("…"));
        let card = names.zip(parts).fold(card, |card, (name, part)| card.field(name, part));
        let to = |page| Action::Table(self.campaign.id, AtTable::Ledger(self.character.id, self.only, page));
        Private::new(card).buttons(pager(self.page, entries.len() > PAGE, to))
    }
}

/// A character on the GM's screen.
pub struct PartyLine<'a> {
    pub character: &'a CharacterSummary,
    pub balances: Balances,
    pub latest: Vec<Entry>,
}

pub fn party(gm: Gm, terms: &Terms, lines: &[PartyLine], npcs: bool, (page, more): (usize, bool)) -> Private {
    let title = md!("{}: {}", gm.campaign.name, if npcs { "NPCs" } else { "the party" });
    let mut card = Card::new(title, if lines.is_empty() { "Nobody yet." } else { "" }).tone(Tone::Secret);
    for PartyLine { character, balances, latest } in lines {
        let entries = latest
            .iter()
            .map(|entry| md!("↳ {}", entry_line(terms, entry, &text::shorten(&entry.reason, 40))));
        let value =
            [standing(character), summary(terms, gm.campaign.fate, balances)].into_iter().chain(entries);
        card = card.field(Markdown::of(&character.name), Markdown::lines_of(value));
    }
    let to = |npcs, page| Action::Gm(gm.campaign.id, ForGm::Party(npcs, page));
    let other = to(!npcs, 0).plain(if npcs { "Show the party" } else { "Show NPCs" });
    Private::new(card).buttons(pager(page, more, |page| to(npcs, page)).into_iter().chain([other]))
}

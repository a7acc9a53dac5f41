//! Ledgers and balances, and the news of an award.

use itertools::join;

use super::action::{Action, AtTable, ForGm, pager};
use super::markdown::{author, because, bold, clipped_from, day, pack};
use super::sheet::standing;
use super::{Private, Public};
use crate::chat::{Card, Tone};
use crate::limits::discord as most;
use crate::rules::{FateMode, Terms};
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::characters::CharacterSummary;
use crate::store::ledger::{Balances, Entry, Pool};
use crate::text::{self, Plain};

pub const PAGE: usize = 8;
pub const PARTY_PAGE: usize = 8;
/// More than an epitaph has room for.
pub const EPITAPH_ENTRIES: usize = 200;

pub fn account_name(terms: &Terms, pool: Pool) -> String {
    match pool {
        Pool::Xp => text::capitalised(&terms.xp),
        Pool::Money => "Money".into(),
        Pool::Fate => terms.fate_label(),
        Pool::SecretFate => "Secret fate".into(),
    }
}

/// `100 XP`, `2 secret fate points`, as plain text.
pub fn amount(terms: &Terms, pool: Pool, amount: i64) -> String {
    match pool.account() {
        Some(account) => terms.amount(account, amount),
        None => format!("{amount} secret fate point{}", if amount.unsigned_abs() == 1 { "" } else { "s" }),
    }
}

/// `+100 XP`, as plain text.
pub fn signed(terms: &Terms, pool: Pool, change: i64) -> String {
    format!("{}{}", if change < 0 { "−" } else { "+" }, amount(terms, pool, change.saturating_abs()))
}

/// `**Velspere** gains 100 XP: held the door`. It has no balance, so it suits any audience that is told.
pub fn news(terms: &Terms, character: &CharacterSummary, pool: Pool, change: i64, reason: &str) -> String {
    let verb = match pool {
        _ if change >= 0 => "gains",
        Pool::Fate | Pool::SecretFate => "spends",
        Pool::Xp | Pool::Money => "loses",
    };
    let amount = amount(terms, pool, change.saturating_abs());
    format!("{} {verb} {}{}", bold(&character.name), Plain(&amount), because(reason))
}

/// Each balance, less the empty fate pools that the campaign doesn't use: "0 fate points" would mislead.
pub fn worth_showing(mode: FateMode, balances: Balances) -> impl Iterator<Item = (Pool, i64)> {
    balances.each().into_iter().filter(move |&(pool, balance)| match pool {
        Pool::Fate => balance > 0 || mode == FateMode::Open,
        Pool::SecretFate => balance > 0 || mode == FateMode::Secret,
        Pool::Xp | Pool::Money => true,
    })
}

pub fn summary(terms: &Terms, mode: FateMode, balances: Balances) -> String {
    let amounts = worth_showing(mode, balances).map(|(pool, balance)| amount(terms, pool, balance));
    Plain(&join(amounts, " · ")).to_string()
}

fn movement(terms: &Terms, entry: &Entry, reason: &str) -> String {
    let number = entry.number.map(|number| format!("`#{number}` ")).unwrap_or_default();
    // A purchase that failed.
    if entry.amount == 0 && entry.pool == Pool::Money {
        return format!("{number}{}{}", bold("Nothing paid"), because(reason));
    }
    let way = if entry.amount < 0 { "to" } else { "from" };
    let other = entry.other.as_ref().map(|name| format!(" {way} {}", Plain(name))).unwrap_or_default();
    format!("{number}{}{other}{}", bold(&signed(terms, entry.pool, entry.amount)), because(reason))
}

/// One page of a ledger. `entries` holds one more than a page if another follows.
pub struct LedgerPage<'a> {
    pub campaign: &'a Campaign,
    pub terms: &'a Terms,
    pub character: &'a CharacterSummary,
    pub balances: Balances,
    pub entries: &'a [Entry],
    pub only: Option<Pool>,
    pub page: usize,
}

impl LedgerPage<'_> {
    pub fn private(&self) -> Private {
        let tone = if matches!(self.balances, Balances::Gm { .. }) { Tone::Secret } else { Tone::Plain };
        let title = format!("Ledger of {}", Plain(&self.character.name));
        let card = Card::new(title, summary(self.terms, self.campaign.fate, self.balances)).tone(tone);
        let line = |entry: &Entry| {
            let balance = amount(self.terms, entry.pool, entry.balance);
            let movement = movement(self.terms, entry, &entry.reason);
            format!("{movement}\n↳ {} · {} · {}", Plain(&balance), author(entry.by), day(entry.at))
        };
        let parts = pack(self.entries.iter().take(PAGE).map(line), "\n", most::FIELD_VALUE);
        let card = if parts.is_empty() { card.footer("No entries yet.") } else { card };
        let names = std::iter::once("Newest first").chain(std::iter::repeat("…"));
        let card = names.zip(parts).fold(card, |card, (name, part)| card.field(name, part));
        let to = |page| Action::Table(self.campaign.id, AtTable::Ledger(self.character.id, self.only, page));
        Private::new(card).buttons(pager(self.page, self.entries.len() > PAGE, to))
    }
}

/// A character on the GM's screen.
pub struct PartyLine {
    pub character: CharacterSummary,
    pub balances: Balances,
    pub latest: Vec<Entry>,
}

pub fn party(gm: Gm, terms: &Terms, lines: &[PartyLine], npcs: bool, (page, more): (usize, bool)) -> Private {
    let title = format!("{}: {}", Plain(&gm.campaign.name), if npcs { "NPCs" } else { "the party" });
    let mut card = Card::new(title, if lines.is_empty() { "Nobody yet." } else { "" }).tone(Tone::Secret);
    for PartyLine { character, balances, latest } in lines {
        let entries = latest
            .iter()
            .map(|entry| format!("↳ {}", movement(terms, entry, &text::shorten(&entry.reason, 40))));
        let value =
            [standing(character), summary(terms, gm.campaign.fate, *balances)].into_iter().chain(entries);
        card = card.field(Plain(&character.name).to_string(), join(value, "\n"));
    }
    let to = |npcs, page| Action::Gm(gm.campaign.id, ForGm::Party(npcs, page));
    let other = to(!npcs, 0).plain(if npcs { "Show the party" } else { "Show NPCs" });
    Private::new(card).buttons(pager(page, more, |page| to(npcs, page)).into_iter().chain([other]))
}

/// The one view that puts secret entries before the table. A GM sees it first, and confirms.
pub fn epitaph(
    _: Gm,
    terms: &Terms,
    character: &CharacterSummary,
    (earliest, count): (&[Entry], usize),
    left: i64,
) -> Public {
    let line = |entry: &Entry| {
        format!(
            "{} {}{}",
            day(entry.at),
            bold(&signed(terms, entry.pool, entry.amount)),
            because(&entry.reason)
        )
    };
    let history = clipped_from(earliest.iter().map(line), count - earliest.len(), most::DESCRIPTION);
    let card = Card::new(format!("The hidden fate of {}", Plain(&character.name)), history);
    Public::new(card.footer(format!("{} left", amount(terms, Pool::SecretFate, left))))
}

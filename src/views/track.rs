//! Named tracks, and their changes.

use super::Private;
use super::markdown::{because, clipped, day};
use crate::chat::{Card, Tone};
use crate::dice::Rolled;
use crate::limits::{discord as most, rules};
use crate::rules::{Audience, Counter, Reading, Reset, Terms, TestResult, TrackId};
use crate::store::characters::CharacterSummary;
use crate::store::ledger::Entry;
use crate::text::{self, Markdown, md};

/// The longest track that is drawn as pips.
const PIPS: i64 = 10;
/// How many of a track's latest entries a list shows.
pub const HISTORY: usize = 3;

/// `◆◆◇◇ 2 of 4`, or just `12`.
pub fn gauge(terms: &Terms, value: i64, most: Option<i64>) -> String {
    let Some(most) = most else { return value.to_string() };
    let [full, empty] = terms.pips;
    let pips: String =
        (0..most).take_while(|_| most <= PIPS).map(|pip| if pip < value { full } else { empty }).collect();
    format!("{pips} {value} of {most}").trim_start().into()
}

/// The same, with the word for any threshold, and with who sees it unless everyone does.
pub fn show(terms: &Terms, Reading { counter, value, mark, .. }: &Reading) -> String {
    let audience = match counter.audience() {
        Audience::Table => "",
        Audience::Owner => " (private)",
        Audience::Gm => " (hidden)",
    };
    let mark = mark.as_ref().map(|mark| format!(", {mark}")).unwrap_or_default();
    let shown = if counter.is_boxed {
        boxes(terms, *value, counter.most.unwrap_or(0))
    } else {
        gauge(terms, *value, counter.most)
    };
    format!("{shown}{mark}{audience}")
}

/// `1○ 2● 3○`. A ticked box stays in sight even if the row has since grown shorter.
fn boxes(terms: &Terms, ticked: i64, count: i64) -> String {
    let [full, empty] = terms.pips;
    let worths = (1..=rules::BOXES).take_while(|worth| *worth <= count || ticked >> (worth - 1) != 0);
    itertools::join(
        worths.map(|worth| format!("{worth}{}", if ticked >> (worth - 1) & 1 == 1 { full } else { empty })),
        " ",
    )
}

/// What an entry did: `+2`, or in a row of boxes `box 2`.
fn moved(counter: &Counter, amount: i64) -> String {
    let (worth, is_one) = (amount.trailing_zeros() + 1, amount.unsigned_abs().is_power_of_two());
    match amount {
        _ if !counter.is_boxed => signed(amount),
        0 => "unchanged".into(),
        1.. if is_one => format!("box {worth}"),
        1.. => "ticked again".into(),
        _ if is_one => format!("box {worth} cleared"),
        _ => "cleared".into(),
    }
}

pub(super) fn signed(amount: i64) -> String {
    format!("{}{}", if amount < 0 { '−' } else { '+' }, amount.unsigned_abs())
}

pub struct TrackMove<'a> {
    pub terms: &'a Terms,
    pub holder: &'a CharacterSummary,
    pub by: i64,
    pub rolled: Option<&'a Rolled>,
    /// The test of the track that decided the amount.
    pub tested: Option<&'a TestResult>,
    pub reason: &'a str,
    pub now: Reading,
}

impl TrackMove<'_> {
    pub fn line(&self) -> Markdown {
        let stopped = |rolled: &Rolled| {
            (rolled.total().abs() != self.by.abs() && !self.now.counter.is_boxed)
                .then_some(", stopped at its bound")
        };
        let dice = self.rolled.map(|rolled| {
            md!("\n-# {} = {}{}", text::shorten(&rolled.plain(), 200), rolled.total(), stopped(rolled))
        });
        let tested = self.tested.map(|result| {
            md!(
                "\n-# {}: {}",
                super::check::verdict(result),
                text::shorten(&super::check::working(result), 200)
            )
        });
        let (name, now) = (&self.now.counter.name, show(self.terms, &self.now));
        md!(
            "**{}** · {} {}{}\n{}{}{}",
            self.holder.name,
            name,
            moved(&self.now.counter, self.by),
            because(self.reason),
            now,
            tested,
            dice
        )
    }
}

/// For someone who is told of a change to a track that they don't see.
pub fn hint(holder: &CharacterSummary, counter: &Counter, by: Option<i64>, reason: &str) -> Markdown {
    md!(
        "**{}** · {} {}{}",
        holder.name,
        counter.name,
        by.map_or_else(|| "changes".into(), signed),
        because(reason)
    )
}

fn at(counter: &Counter, value: i64) -> Reading {
    Reading { counter: counter.clone(), value, mark: None, is_unopened: false }
}

pub fn added(terms: &Terms, holder: &CharacterSummary, counter: &Counter) -> Markdown {
    let reset = match counter.reset {
        Reset::Never => "",
        Reset::Session => ". It resets each session",
        Reset::Rest => ". It resets with a rest",
    };
    md!(
        "**{}** now tracks **{}**: {}{}",
        holder.name,
        counter.name,
        show(terms, &at(counter, counter.start)),
        reset
    )
}

pub fn revealed(terms: &Terms, holder: &CharacterSummary, counter: &Counter, value: i64) -> Markdown {
    md!("The GM reveals **{}** · {}: {}", holder.name, counter.name, show(terms, &at(counter, value)))
}

pub fn removed(holder: &CharacterSummary, counter: &Counter) -> Markdown {
    md!("**{}** no longer tracks {}.", holder.name, counter.name)
}

pub fn refreshed(holder: &CharacterSummary, counter: &Counter) -> Markdown {
    let state = if counter.is_boxed { "clear".into() } else { format!("back at {}", counter.start) };
    md!(
        "**{}** · {} {} {}.",
        holder.name,
        counter.name,
        if counter.id == TrackId::Fate { "are" } else { "is" },
        state
    )
}

/// A track, and the latest of its entries.
type History = (Reading, Vec<Entry>);

pub fn list(terms: &Terms, holders: &[(&CharacterSummary, Vec<History>)]) -> Private {
    let all = || holders.iter().flat_map(|(_, tracks)| tracks);
    let is_secret = all().any(|(reading, _)| reading.counter.audience() == Audience::Gm);
    let body = if all().next().is_none() { "There are none. `/track add` makes one." } else { "" };
    let mut card =
        Card::new("Tracks", body).tone(if is_secret { Tone::Secret } else { Tone::Game(terms.colour.0) });
    for (holder, tracks) in holders {
        let lines = tracks.iter().flat_map(|(reading, history)| {
            let entry = |entry: &Entry| {
                md!(
                    "↳ {}{} · {}",
                    moved(&reading.counter, entry.amount),
                    because(&text::shorten(&entry.reason, 40)),
                    day(entry.at)
                )
            };
            std::iter::once(md!("**{}** {}", reading.counter.name, show(terms, reading)))
                .chain(history.iter().map(entry))
        });
        card = card.field(Markdown::of(&holder.name), clipped(lines, most::FIELD_VALUE));
    }
    Private::new(card)
}

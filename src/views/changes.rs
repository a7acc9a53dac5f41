//! Changes as a GM reads them, and their news for others.

use itertools::{Itertools, join};

use super::action::{Action, ForGm};
use super::markdown::{author, clipped, day};
use super::paging::pager;
use super::{DirectMessage, Private, Public, inbox};
use crate::chat::{Card, Suggestion, Tone};
use crate::ids::{ChangeNumber, MemberId};
use crate::limits::discord as most;
use crate::rules::{Audience, Terms, TrackId};
use crate::secret::Secret;
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::changes::{Change, ChangeKind, NewEntry, Told};
use crate::text::{self, Markdown, md};

pub const PAGE: usize = 10;

/// `#12 Velspere: WS 52 → 58, −100 XP`.
pub(super) fn describe(terms: &Terms, change: &Change) -> Secret<String> {
    let entries = change.effects.iter().flat_map(|effect| &effect.entries).map(Secret::as_ref);
    entries.collect::<Secret<Vec<_>>>().map(|entries| in_words(terms, change, &entries))
}

fn in_words(terms: &Terms, Change { number, header, effects, .. }: &Change, entries: &[&NewEntry]) -> String {
    if header.kind == ChangeKind::Erasure {
        return format!("#{number} {}", header.summary);
    }
    if effects.is_empty() {
        return format!("#{number} Erased with a member's data");
    }
    let bare = if header.kind == ChangeKind::Undo { "the sheet is as it was before that" } else { "an edit" };
    let summary = Some(&header.summary).filter(|summary| !summary.is_empty());
    // A summary already says what became of hit points.
    let is_news = |entry: &NewEntry| {
        header.kind != ChangeKind::Miss
            && (entry.track.is_account()
                || summary.is_none()
                || matches!(header.kind, ChangeKind::Account | ChangeKind::Action))
    };
    let by_character =
        entries.iter().filter(|entry| is_news(entry)).into_group_map_by(|entry| entry.character);
    let effects = effects.iter().map(|effect| {
        let amounts = by_character
            .get(&effect.character.id)
            .into_iter()
            .flatten()
            .map(|entry| terms.signed(entry.track, entry.amount));
        let what = join(summary.cloned().into_iter().chain(amounts), ", ");
        format!("{}: {}", effect.character.name, if what.is_empty() { bare } else { &what })
    });
    let undo = header.reverses.map(|number| format!("undoes #{number}. ")).unwrap_or_default();
    let reason = entries
        .first()
        .map(|entry| &entry.reason)
        .filter(|reason| !reason.is_empty() && summary.is_none() && undo.is_empty());
    let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("#{number} {undo}{}{reason}", text::shorten(&join(effects, "; "), 400))
}

pub fn suggestion(terms: &Terms, change: &Change) -> Secret<Suggestion> {
    describe(terms, change).map(|label| Suggestion { label, value: change.number.to_string() })
}

/// `changes` holds one more than a page if another follows.
pub fn log(gm: Gm, terms: &Terms, changes: &[Change], page: usize) -> Private {
    let line = |change: &Change| {
        describe(terms, change).map(|what| {
            let what = Markdown::of(text::shorten(&what, 180));
            let what = if change.undone_by.is_some() { md!("~~{}~~", what) } else { what };
            md!("{} · {} · {}", what, author(change.header.author), day(change.header.at))
        })
    };
    let footer =
        if changes.is_empty() { "Nothing has happened yet." } else { "/gm undo entry: reverses one." };
    let lines: Secret<Vec<_>> = changes.iter().take(PAGE).map(line).collect();
    let card = lines.map(|lines| {
        Private::new(
            Card::new(md!("{}: changes", gm.campaign.name), clipped(lines, most::DESCRIPTION))
                .footer(footer)
                .tone(Tone::Secret),
        )
    });
    Private::from(card)
        .buttons(pager(page, changes.len() > PAGE, |page| Action::Gm(gm.campaign.id, ForGm::Log(page))))
}

/// What a GM is shown of a change that they have just made: what it did, who hears of it, and a way back.
pub struct Receipt<'a> {
    pub gm: Gm<'a>,
    pub number: ChangeNumber,
    pub told: Told,
}

impl Receipt<'_> {
    pub fn of(&self, lines: impl IntoIterator<Item = Markdown>) -> Private {
        self.with_small_print(lines, "")
    }

    /// For entries in players' ledgers, where they can be found untold.
    pub fn of_entries(&self, track: TrackId, lines: impl IntoIterator<Item = Markdown>) -> Private {
        let untold = match (self.told, track.audience()) {
            (Told::Nobody, Audience::Owner) => {
                " The amount shows in the player's ledger, without the reason."
            }
            (Told::Nobody | Told::Player, Audience::Table) => {
                " Anyone can see the amount in the ledger, without the reason."
            }
            _ => "",
        };
        self.with_small_print(lines, untold)
    }

    fn with_small_print(&self, lines: impl IntoIterator<Item = Markdown>, more: &str) -> Private {
        let undo = Action::Gm(self.gm.campaign.id, ForGm::Undo(self.number)).plain("Undo");
        Private::text(md!(
            "{}\n-# #{} · {}{}",
            clipped(lines, 1_200),
            self.number.0,
            audience(self.told),
            more
        ))
        .buttons([undo])
    }
}

pub(super) fn audience(told: Told) -> &'static str {
    match told {
        Told::Nobody => "Nobody is told.",
        Told::Player => "Only each character's player is told, by direct message.",
        Told::Table => "The table is told.",
    }
}

pub fn for_the_table(lines: impl IntoIterator<Item = Markdown>) -> Public {
    Public::text(clipped(lines, most::CONTENT))
}

pub fn for_a_player(campaign: &Campaign, from: MemberId, lines: Vec<Markdown>) -> DirectMessage {
    inbox::direct(campaign, from, &clipped(lines, 1_700))
}

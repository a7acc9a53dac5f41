//! A character's sheet, and lists of characters.

use itertools::join;

use super::action::{Action, AtTable, paged, pager};
use super::markdown::{bold, mention, page_of};
use super::print::Printable;
use super::{Private, Public, ledger};
use crate::chat::{Attachment, Card, Message, Tone};
use crate::ids::{CampaignId, CharacterId};
use crate::rules::{Balances, FateMode, Section, Terms, TrackId};
use crate::store::campaigns::Campaign;
use crate::store::characters::{Character, CharacterSummary, Origin, Status};
use crate::store::ledger::Entry;
use crate::text::{
    Markdown, md, {self},
};

const LIST_PAGE: usize = 15;

/// A character as the whole table sees it. It has no room for XP, money or secret fate.
pub struct TableView<'a> {
    pub campaign: CampaignId,
    pub mode: FateMode,
    pub terms: &'a Terms,
    pub character: &'a Character,
    /// The game's own sections.
    pub layout: Vec<Section>,

    /// How many characters its owner has begun in the campaign.
    pub started: u32,
    pub portrait: Option<Vec<u8>>,
}

impl TableView<'_> {
    /// The sheet, with the accounts that one audience sees.
    pub fn sections(&self, balances: &Balances) -> Vec<Section> {
        let profile = &self.character.profile;
        let prose = |title, words: &String| Section::facts(title, [("", words.clone())]);
        let state = [("Injuries", profile.injuries.clone()), ("Conditions", profile.conditions.clone())];
        let rest = [
            Section::list("Gear", self.character.gear.items()),
            self.accounts(balances),
            Section::facts("State", state),
            prose("Description", &profile.description),
            prose("Background", &profile.background),
        ];
        self.layout.iter().cloned().chain(rest).filter(|section| !section.is_empty()).collect()
    }

    fn accounts(&self, balances: &Balances) -> Section {
        let fact = |(track, balance): (TrackId, i64)| {
            let value =
                if track == TrackId::Money { self.terms.coins.show(balance) } else { balance.to_string() };
            (self.terms.label(track), value)
        };
        Section::facts("Accounts", ledger::worth_showing(self.mode, balances).map(fact))
    }

    /// How the character came to be, so that nobody can quietly fish for good dice.
    pub fn provenance(&self) -> String {
        let origin = match self.character.origin {
            Origin::Rolled => "Rolled here",
            Origin::Points => "Built from points",
            Origin::Entered => "Entered from paper",
            Origin::Imported => "Imported from a file",
        };
        match self.character.attempt {
            0 => origin.into(),
            attempt => {
                format!("{origin} · its player's character no. {attempt} of {}", self.started.max(attempt))
            }
        }
    }

    pub fn public(&self) -> Public {
        Public::new(self.message(&self.character.tracks, 0, false))
    }

    pub fn private(&self, balances: &Balances, page: usize) -> Private {
        Private::new(self.message(balances, page, true))
    }

    /// For a GM who is asked to let the character in. The balances come first, where no length of sheet can push
    /// them off the page.
    pub fn for_approval(&self, claimed: &Balances) -> Private {
        self.private(claimed, 0).without_controls().noting([ledger::claims(self.terms, self.mode, claimed)])
    }

    /// For a character that belongs to no campaign, and so has nothing to hide.
    pub fn standalone(&self, balances: &Balances) -> Public {
        Public::new(self.message(balances, 0, true))
    }

    pub fn printable(&self, campaign: &Campaign, balances: &Balances, latest: Vec<Entry>) -> Printable {
        let line = |Entry { track, amount, balance, reason, at, .. }| {
            let reason = if reason.is_empty() { reason } else { format!(": {reason}") };
            (
                at.date(),
                format!(
                    "{}{reason} (now {})",
                    self.terms.signed(track, amount),
                    self.terms.amount(track, balance)
                ),
            )
        };
        let ledger = Some(Section::facts("Latest ledger entries", latest.into_iter().map(line)))
            .filter(|ledger| !ledger.is_empty());
        let CharacterSummary { name, summary, status, .. } = &self.character.listed;
        let status = (*status != Status::Alive).then(|| status.to_string());
        let copy = if ledger::tone(balances) == Tone::Secret { " · GM's copy" } else { "" };
        Printable {
            name: name.clone(),
            subtitle: join([summary.clone()].into_iter().chain(status), " · "),
            sections: self.sections(balances).into_iter().chain(ledger).collect(),
            footer: format!("{} · {} · {}{copy}", campaign.name, campaign.system.title, self.provenance()),
        }
    }

    fn message(&self, balances: &Balances, page: usize, in_place: bool) -> Message {
        let tone = ledger::tone(balances);
        let card = Card::new(Markdown::of(&self.character.name), standing(self.character));
        let (card, more) = page_of(card.footer(self.provenance()).tone(tone), &self.sections(balances), page);
        let pages = pager(page, more, |page| {
            Action::Table(self.campaign, AtTable::Sheet(self.character.id, page, in_place))
        });
        let file =
            self.portrait.clone().map(|bytes| Attachment::Portrait { name: "portrait.jpg".into(), bytes });
        Message { file, ..Message::from(card).buttons(pages) }
    }
}

/// `Human Explicator · @ann · dead`.
pub(super) fn standing(character: &CharacterSummary) -> Markdown {
    let owner = character.owner.map_or_else(|| "NPC".into(), mention);
    let status = (character.status != Status::Alive).then(|| md!("*{}*", character.status.to_string()));
    let summary =
        (!character.summary.is_empty()).then(|| Markdown::of(text::shorten(&character.summary, 120)));
    Markdown::join(summary.into_iter().chain([owner]).chain(status), " · ")
}

/// Private, because a GM's has the NPCs.
pub fn list(
    campaign: CampaignId,
    characters: &[CharacterSummary],
    active: Option<CharacterId>,
    page: usize,
) -> Private {
    if characters.is_empty() {
        return Private::text("There are no characters here yet. Roll one with `/character create`.");
    }
    let (shown, page, more) = paged(characters, page, LIST_PAGE);
    let line = |character: &CharacterSummary| {
        let star = if active == Some(character.id) { "★ " } else { "" };
        md!("{}{} · {}", star, bold(&character.name), standing(character))
    };
    let card = Card::new("Characters", Markdown::lines_of(shown.iter().map(line)));
    let card = card.footer("★ is the one that your commands use. Change it with /character use.");
    Private::new(card).buttons(pager(page, more, |page| Action::Table(campaign, AtTable::Characters(page))))
}

//! A character's sheet, and lists of characters.

use itertools::join;

use super::action::{Action, AtTable, paged, pager};
use super::markdown::{bold, mention, page_of};
use super::{Private, Public, ledger};
use crate::chat::{Attachment, Card, Message, Tone};
use crate::ids::{CampaignId, CharacterId};
use crate::rules::{FateMode, Section, Terms};
use crate::store::characters::{Character, CharacterSummary, Origin, Status};
use crate::store::ledger::{Balances, Pool};
use crate::text::{self, Plain};

const LIST_PAGE: usize = 15;

/// A character as the whole table sees it. It has no room for XP, money or secret fate.
pub struct TableView<'a> {
    pub campaign: CampaignId,
    pub mode: FateMode,
    pub terms: &'a Terms,
    pub character: &'a Character,
    /// The game's own sections.
    pub layout: Vec<Section>,
    pub open_fate: i64,
    /// How many characters its owner has begun in the campaign.
    pub started: u32,
    pub portrait: Option<Vec<u8>>,
}

impl TableView<'_> {
    /// The sheet, with the accounts that one audience sees.
    pub fn sections(&self, balances: Balances) -> Vec<Section> {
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

    fn accounts(&self, balances: Balances) -> Section {
        let shown = ledger::worth_showing(self.mode, balances);
        let fact = |(pool, balance): (Pool, i64)| {
            let value =
                if pool == Pool::Money { self.terms.coins.show(balance) } else { balance.to_string() };
            (ledger::account_name(self.terms, pool), value)
        };
        Section::facts("Accounts", shown.map(fact))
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

    pub fn public(self) -> Public {
        let balances = Balances::Table { fate: self.open_fate };
        Public::new(self.message(balances, 0, false))
    }

    pub fn private(self, balances: Balances, page: usize) -> Private {
        Private::new(self.message(balances, page, true))
    }

    fn message(self, balances: Balances, page: usize, in_place: bool) -> Message {
        let tone = if matches!(balances, Balances::Gm { .. }) { Tone::Secret } else { Tone::Plain };
        let card = Card::new(Plain(&self.character.name).to_string(), standing(self.character));
        let (card, more) = page_of(card.footer(self.provenance()).tone(tone), &self.sections(balances), page);
        let pages = pager(page, more, |page| {
            Action::Table(self.campaign, AtTable::Sheet(self.character.id, page, in_place))
        });
        let file = self.portrait.map(|bytes| Attachment::Portrait { name: "portrait.jpg".into(), bytes });
        Message { file, ..Message::from(card).buttons(pages) }
    }
}

/// `Human Explicator · @ann · dead`.
pub fn standing(character: &CharacterSummary) -> String {
    let owner = character.owner.map_or_else(|| "NPC".into(), mention);
    let status = (character.status != Status::Alive).then(|| format!("*{}*", character.status));
    let summary =
        (!character.summary.is_empty()).then(|| Plain(&text::shorten(&character.summary, 120)).to_string());
    join(summary.into_iter().chain([owner]).chain(status), " · ")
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
        format!("{star}{} · {}", bold(&character.name), standing(character))
    };
    let card = Card::new("Characters", join(shown.iter().map(line), "\n"));
    let card = card.footer("★ is the one that your commands use. Change it with /character use.");
    Private::new(card).buttons(pager(page, more, |page| Action::Table(campaign, AtTable::Characters(page))))
}

//! A character's sheet, and lists of characters.

mod sections;

use itertools::join;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::action::{Action, AtTable, Shortcut};
use super::markdown::{bold, mention, page_of};
use super::paging::{paged, pager};
use super::print::Printable;
use super::{Private, Public, ledger, play_card};
use crate::chat::{Attachment, Button, Card, Message, Tone};
use crate::ids::{CampaignId, CharacterId};
use crate::rules::{Actor, Audience, Balances, FateMode, Section, Terms};
use crate::store::campaigns::Campaign;
use crate::store::characters::{Character, CharacterSummary, Origin, Status};
use crate::store::ledger::Entry;
use crate::text;
use crate::text::{Markdown, md};

const LIST_PAGE: usize = 15;

/// One of a sheet's pages. The names are in buttons that are already posted.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, strum::EnumString,
)]
#[strum(serialize_all = "lowercase")]
pub enum SheetView {
    #[default]
    Card,
    Abilities,
    Gear,
    Story,
    Full,
}

impl SheetView {
    fn label(self) -> &'static str {
        match self {
            Self::Card => "Play card",
            Self::Abilities => "Abilities",
            Self::Gear => "Gear",
            Self::Story => "Story",
            Self::Full => "Full sheet",
        }
    }
}

/// A character as the whole table sees it. It has no room for XP, money or secret fate.
pub struct TableView<'a> {
    pub campaign: CampaignId,
    pub mode: FateMode,
    pub terms: &'a Terms,
    pub character: &'a Character,
    pub actor: Actor<'a>,
    /// How many characters its owner has begun in the campaign.
    pub started: u32,
    pub portrait: Option<Vec<u8>>,
}

impl TableView<'_> {
    /// How the character came to be, so that nobody can quietly fish for good dice.
    pub fn provenance(&self) -> String {
        let origin = match self.character.origin {
            Origin::Rolled => "Rolled here",
            Origin::Points => "Built from points",
            Origin::Entered => "Entered from paper",
            Origin::Block => "Made from a stat block",
            Origin::Imported => "Imported from a file",
        };
        match self.character.attempt {
            0 => origin.into(),
            attempt => {
                format!("{origin} · its player's character no. {attempt} of {}", self.started.max(attempt))
            }
        }
    }

    /// The play card.
    pub fn public(&self) -> Public {
        self.public_view(SheetView::Card)
    }

    pub fn public_view(&self, view: SheetView) -> Public {
        let (message, more) = self.message(&self.character.tracks, view, 0);
        Public::new(self.buttons((view, 0, more), false, None).into_iter().fold(message, Message::buttons))
    }

    /// Whoever sees the character's own accounts can also play it, and gets the controls for that.
    pub fn private(&self, balances: &Balances, view: SheetView, page: usize) -> Private {
        let (mut message, more) = self.message(balances, view, page);
        let plays = view == SheetView::Card && balances.audience() >= Audience::Owner;
        if plays {
            message = message.menu(play_card::checks(self));
        }
        if view == SheetView::Gear && balances.audience() >= Audience::Owner {
            message = message.menu(super::gear::menu(self.campaign, self.character));
        }
        let advances = Action::Table(self.campaign, AtTable::Offers(self.character.id, 0)).plain("Advances");
        let buttons = self.buttons((view, page, more), true, plays.then_some(advances));
        let beyond =
            [Shortcut::Shop, Shortcut::Journal, Shortcut::Recap, Shortcut::Help].map(Shortcut::button);
        Private::new(buttons.into_iter().fold(message, Message::buttons))
            .buttons(beyond.into_iter().filter(|_| plays))
    }

    /// For a GM who is asked to let the character in. The balances come first, where no length of sheet can push
    /// them off the page.
    pub fn for_approval(&self, claimed: &Balances) -> Private {
        self.private(claimed, SheetView::Full, 0)
            .without_controls()
            .noting([ledger::claims(self.terms, self.mode, claimed)])
    }

    /// For a character that belongs to no campaign, and so has nothing to hide.
    pub fn standalone(&self, balances: &Balances) -> Public {
        Public::new(self.message(balances, SheetView::Full, 0).0)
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
            accent: Some(self.terms.colour.0),
            subtitle: join([summary.clone()].into_iter().chain(status), " · "),
            sections: self.sections(balances).into_iter().chain(ledger).collect(),
            footer: format!("{} · {} · {}{copy}", campaign.name, campaign.system.title, self.provenance()),
        }
    }

    /// One page without its controls, and whether another follows.
    fn message(&self, balances: &Balances, view: SheetView, page: usize) -> (Message, bool) {
        let listing = |sections: Vec<Section>| {
            let card =
                Card::new(play_card::title(self.terms, &self.character.name), standing(self.character));
            let is_empty = sections.iter().all(Section::is_empty);
            let footer =
                if is_empty { "There is nothing on this page yet.".into() } else { self.provenance() };
            page_of(card.footer(footer), &sections, page)
        };
        let (card, more) = match view {
            SheetView::Card => (play_card::card(self, balances), false),
            SheetView::Abilities => listing(self.abilities()),
            SheetView::Gear => listing(self.gear(balances)),
            SheetView::Story => listing(self.story()),
            SheetView::Full => listing(self.sections(balances)),
        };
        let tone = match ledger::tone(balances) {
            Tone::Secret => Tone::Secret,
            _ => Tone::Game(self.terms.colour.0),
        };
        let file = self.portrait.clone().map(Attachment::portrait);
        (Message { file, ..Message::from(card.tone(tone)) }, more)
    }

    /// A row for this view's pages, and a row for the other views.
    fn buttons(
        &self,
        (view, page, more): (SheetView, usize, bool),
        in_place: bool,
        advances: Option<Button>,
    ) -> [Vec<Button>; 2] {
        let to =
            |view, page| Action::Table(self.campaign, AtTable::View(self.character.id, view, page, in_place));
        let others = SheetView::VARIANTS.iter().filter(|&&other| other != view);
        let others = others.map(|&other| to(other, 0).plain(other.label()));
        [pager(page, more, |page| to(view, page)), others.chain(advances).collect()]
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

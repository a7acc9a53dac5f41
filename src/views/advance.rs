//! What a character can buy, and the news of a purchase.

use super::action::{Action, AtTable, option};
use super::draft::{self, log_lines};
use super::markdown::{bold, clipped, pack};
use super::paging::{paged, pager};
use super::{Private, Public};
use crate::chat::{Card, Message};
use crate::ids::CampaignId;
use crate::limits::discord as most;
use crate::rules::procedure::{LogLine, Token};
use crate::rules::{Offer, OwnerBalances, Terms, TrackId};
use crate::store::characters::CharacterSummary;
use crate::store::drafts::Draft;
use crate::text::{Markdown, md};

const PAGE: usize = 10;
/// Menus of what is within reach. If they can't hold it all, they start from this page.
const MENUS: usize = 3;

pub struct Offers<'a> {
    pub campaign: CampaignId,
    pub character: &'a CharacterSummary,
    pub terms: &'a Terms,
    pub balances: OwnerBalances,
    pub offers: &'a [Offer],
    /// Advances that were begun and not finished.
    pub under_way: &'a [Draft],
    pub page: usize,
}

impl Offers<'_> {
    pub fn private(&self) -> Private {
        let action = |action| Action::Table(self.campaign, action);
        let (mut open, blocked): (Vec<_>, Vec<_>) =
            self.offers.iter().partition(|offer| offer.blocked.is_none());
        let all = [&open[..], &blocked].concat();
        let (offers, page, more) = paged(&all, self.page, PAGE);
        if open.len() > MENUS * most::CHOICES {
            open.drain(..(page * PAGE).min(open.len() - MENUS * most::CHOICES));
        }
        let held = bold(self.terms.amount(TrackId::Xp, self.balances.xp));
        let hint = if open.is_empty() { "Nothing is within reach yet." } else { "Pick one below." };
        let mut card = Card::new(md!("Advances for {}", self.character.name), md!("{}. {}", held, hint));
        for group in offers.chunk_by(|one, next| one.group == next.group) {
            for part in pack(group.iter().map(|offer| self.line(offer)), "\n", most::FIELD_VALUE) {
                card = card.field(Markdown::of(group.first().map_or("", |offer| &offer.group)), part);
            }
        }
        let mut message = Message::from(card);
        for (index, offers) in open.chunks(most::CHOICES).take(MENUS).enumerate() {
            let options = offers.iter().map(|offer| {
                option(
                    &Token::of(&offer.id),
                    &offer.title,
                    self.price(offer).unwrap_or_else(|| offer.group.to_string()),
                )
            });
            let placeholder = if index == 0 { "Take an advance" } else { "More advances" };
            message =
                message.menu(action(AtTable::Advance(self.character.id, index)).menu(placeholder, options));
        }
        let resume =
            |draft: &Draft| action(AtTable::Resume(draft.id)).main(format!("Go on: {}", draft::title(draft)));
        let pages = pager(page, more, |page| action(AtTable::Offers(self.character.id, page)));
        Private::new(message.buttons(self.under_way.iter().map(resume)).buttons(pages))
    }

    fn price(&self, offer: &Offer) -> Option<String> {
        offer.price.map(|price| self.terms.amount(TrackId::Xp, price))
    }

    fn line(&self, offer: &Offer) -> Markdown {
        let price = self.price(offer).map(|price| md!(" · {}", price));
        match &offer.blocked {
            None => md!("**{}**{}", offer.title, price),
            Some(reason) => md!("{}{} · *{}*", offer.title, price, reason),
        }
    }
}

/// What was gained and the dice that it took, with no price or balance.
pub fn news(character: &CharacterSummary, summary: &str, log: &[LogLine]) -> Public {
    Public::text(account(character, summary, log))
}

pub(super) fn account(character: &CharacterSummary, summary: &str, log: &[LogLine]) -> Markdown {
    let headline = md!("**{}**: {}", character.name, summary);
    let dice = log_lines(log).map(|line| md!("> {}", line));
    clipped(std::iter::once(headline).chain(dice), most::CONTENT)
}

/// The news, for whoever took the advance.
pub fn taken(
    news: Public,
    campaign: CampaignId,
    character: &CharacterSummary,
    terms: &Terms,
    xp: i64,
) -> Private {
    let more = Action::Table(campaign, AtTable::Offers(character.id, 0)).plain("More advances");
    Private::from(news).noting([md!("-# {} now.", terms.amount(TrackId::Xp, xp))]).buttons([more])
}

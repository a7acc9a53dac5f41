//! The price list, a shelf at a time.

use itertools::join;
use strum::VariantArray;

use super::action::{Action, AtTable, ShopMove, option};
use super::paging::{paged, pager};
use super::{Private, help};
use crate::chat::{Button, ButtonStyle, Card, Message, Tone};
use crate::ids::CampaignId;
use crate::rules::procedure::Token;
use crate::rules::{Body, Game, Listing, Shelf, Topic, describe};
use crate::store::characters::{Character, Status};
use crate::text::{self, Markdown, md};

const PAGE: usize = 7;
/// The letters of one item's figures.
const FIGURES: usize = 70;

pub struct Shop<'a> {
    pub campaign: CampaignId,
    pub game: &'a dyn Game,
    /// All that is for sale.
    pub goods: Vec<(&'a Topic, Listing)>,
    /// The member's own character, and their money.
    pub buyer: Option<(&'a Character, i64)>,
}

impl Shop<'_> {
    fn action(&self, step: ShopMove) -> Action {
        Action::Table(self.campaign, AtTable::Shop(step))
    }

    fn on(&self, shelf: Shelf) -> Vec<(&Topic, Listing)> {
        self.goods.iter().copied().filter(|(_, listing)| listing.shelf == shelf).collect()
    }

    fn purse(&self) -> String {
        let has = |(buyer, money): (&Character, _)| {
            format!("{} has {}.", buyer.name, self.game.terms().coins.show(money))
        };
        self.buyer.map(has).unwrap_or_default()
    }

    /// With no shelf, the first that has anything.
    pub fn page(&self, shelf: Option<Shelf>, page: usize) -> Private {
        let stocked: Vec<_> =
            Shelf::VARIANTS.iter().copied().filter(|&shelf| !self.on(shelf).is_empty()).collect();
        let Some(shelf) = shelf.or(stocked.first().copied()) else {
            return Private::text(
                "This game has no price list. `/pay` spends money, and `/gear add` adds what it bought.",
            );
        };
        let (terms, goods) = (self.game.terms(), self.on(shelf));
        let (shown, page, more) = paged(&goods, page, PAGE);
        let line = |&(topic, listing): &(&Topic, Listing)| {
            let figures = Some(figures(topic)).filter(|figures| !figures.is_empty());
            md!(
                "**{}** · {}{}",
                topic.name,
                listing.price.show(terms),
                figures.map(|figures| md!("\n-# {}", figures))
            )
        };
        let body = if shown.is_empty() {
            "Nothing of this kind is for sale.".into()
        } else {
            Markdown::lines_of(shown.iter().map(line))
        };
        let pages = (goods.len() > PAGE).then(|| md!(" ({}/{})", page + 1, goods.len().div_ceil(PAGE)));
        let card = Card::new(md!("Shop: {}{}", shelf.title(), pages), body).footer(self.purse());
        let choices = shown
            .iter()
            .map(|(topic, listing)| option(&Token::of(&topic.name), &topic.name, listing.price.show(terms)));
        let others = stocked.into_iter().filter(|&other| other != shelf);
        let message = Message::from(card.tone(Tone::Game(terms.colour.0)))
            .menu(self.action(ShopMove::Pick).menu("Look closer, or buy…", choices))
            .buttons(pager(page, more, |page| self.action(ShopMove::Shelf(shelf, page))));
        Private::new(message)
            .buttons(others.map(|other| self.action(ShopMove::Shelf(other, 0)).plain(other.title())))
    }

    pub fn item(&self, topic: &Topic, listing: Listing) -> Private {
        let card = help::topic_card(topic, 0).0.footer(self.purse());
        Private::new(card).buttons(self.buttons(topic, listing))
    }

    /// Those under an item, and under the receipt for one.
    pub fn buttons(&self, topic: &Topic, listing: Listing) -> impl Iterator<Item = Button> {
        let buy = self.buyer.filter(|(buyer, _)| buyer.status == Status::Alive).map(|(buyer, _)| {
            let held = buyer.gear.find(&topic.name).map_or(0, |item| item.quantity);
            let label = format!(
                "Buy{} for {}",
                if held > 0 { " another" } else { "" },
                listing.price.show(self.game.terms())
            );
            self.action(ShopMove::Buy(buyer.id, Token::of(&topic.name), held))
                .button(label, ButtonStyle::Main)
        });
        let place =
            self.on(listing.shelf).iter().position(|(other, _)| other.name == topic.name).unwrap_or(0);
        buy.into_iter().chain([self.action(ShopMove::Shelf(listing.shelf, place / PAGE)).plain("◀ Shop")])
    }
}

/// What it does in play, with a weapon's or armour's own figures first. If the bot counts nothing, its description.
fn figures(topic: &Topic) -> String {
    let in_play = topic.sections.iter().find_map(|section| match &section.body {
        Body::Facts(facts) if section.title == describe::IN_PLAY => {
            Some(join(facts.iter().rev().map(|(_, words)| words), "; "))
        }
        _ => None,
    });
    let words = text::one_line(in_play.as_ref().unwrap_or(&topic.text));
    // Figures are a list, which reads best cut between its items.
    let cut = text::shorten_between_words(&words, FIGURES);
    let whole_items =
        cut.strip_suffix('…').filter(|_| in_play.is_some()).and_then(|cut| cut.rsplit_once([',', ';']));
    whole_items.map_or_else(|| cut.to_string(), |(items, _)| format!("{items}…"))
}

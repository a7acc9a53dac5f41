//! What a character carries, gains and buys.

use super::action::{Action, AtTable, ForGm, ItemMove, Shortcut, option};
use super::markdown::clipped;
use super::{DirectMessage, Private, Public, advance, inbox};
use crate::chat::{Card, Menu, Message};
use crate::ids::{CampaignId, MemberId, RequestId};
use crate::limits;
use crate::rules::procedure::{LogLine, Token};
use crate::rules::{Audience, Balances, Currency, Item, Terms, Topic, TrackId};
use crate::store::campaigns::Campaign;
use crate::store::characters::{Character, CharacterSummary};
use crate::text::{Markdown, md};

pub fn list(campaign: CampaignId, terms: &Terms, character: &Character, balances: &Balances) -> Private {
    let gear = &character.gear;
    let line = |item: &Item| {
        let each = (item.quantity > 1).then_some(" each");
        md!(
            "{}{}",
            item.to_string(),
            (item.weight > 0.0).then(|| md!(" · {} {}{}", item.weight, terms.weight, each))
        )
    };
    let body = if gear.items().is_empty() {
        "Nothing.".into()
    } else {
        clipped(gear.items().iter().map(line), limits::discord::DESCRIPTION)
    };
    let card = Card::new(md!("Gear of {}", character.name), body)
        .field("Money", Markdown::of(balances.get(TrackId::Money).map(|money| terms.coins.show(money))))
        .footer(format!("{} {} in all. /sheet shows what the load does.", gear.weight(), terms.weight));
    if balances.audience() < Audience::Owner {
        return Private::new(card);
    }
    Private::new(Message::from(card).menu(menu(campaign, character))).buttons([Shortcut::Shop.button()])
}

pub(super) fn menu(campaign: CampaignId, character: &Character) -> Menu {
    let items =
        character.gear.items().iter().map(|item| option(&Token::of(&item.name), item.to_string(), ""));
    Action::Table(campaign, AtTable::Item(character.id, ItemMove::Pick)).menu("Give or sell…", items)
}

/// One thing that a character carries, and what they can do with it.
pub struct Carried<'a> {
    pub campaign: CampaignId,
    pub character: &'a CharacterSummary,
    pub item: &'a Item,
    /// If the rules list it.
    pub topic: Option<&'a Topic>,
    pub party: &'a [CharacterSummary],
    /// What one would fetch, in words, if it can be sold.
    pub fetches: Option<String>,
}

impl Carried<'_> {
    pub fn private(&self) -> Private {
        let Self { item, character, .. } = self;
        let action = |step| Action::Table(self.campaign, AtTable::Item(character.id, step));
        let card = self.topic.map_or_else(Card::default, |topic| super::help::topic_card(topic, 0).0);
        let card = Card { title: Markdown::of(item.to_string()), ..card }
            .footer(format!("Carried by {}", character.name));
        let others = self.party.iter().filter(|other| other.id != character.id);
        let others = others.map(|other| option(&other.id, &other.name, &other.summary));
        let token = Token::of(&item.name);
        let give = action(ItemMove::Give(token, item.quantity)).menu("Give one to…", others);
        let sell = self.fetches.as_ref().map(|fetches| {
            action(ItemMove::Sell(token, item.quantity)).plain(format!("Sell one for {fetches}"))
        });
        Private::new(Message::from(card).menu(give)).buttons(sell)
    }
}

/// An NPC is never named.
pub fn given(from: &CharacterSummary, to: &CharacterSummary, item: &Item) -> Markdown {
    match (from.is_npc(), to.is_npc()) {
        (true, false) => md!("**{}** is given {}.", to.name, item.to_string()),
        (false, true) => md!("**{}** gives away {}.", from.name, item.to_string()),
        _ => md!("**{}** gives {} to **{}**.", from.name, item.to_string(), to.name),
    }
}

/// `Anya would sell Knife for 2 sestertii`.
pub fn sale(name: &str, item: &Item, money: Option<i64>, coins: &Currency) -> String {
    format!("{name} would sell {item} for {}", fetches(money, coins))
}

pub fn fetches(money: Option<i64>, coins: &Currency) -> String {
    money.map_or_else(|| "what the dice bring".into(), |money| coins.show(money))
}

pub fn sale_request(sale: &str) -> Markdown {
    md!("{}.", sale)
}

/// `replaces` says that an earlier offer of the same thing was still waiting.
pub fn sale_requested(sale: &str, replaces: bool) -> Private {
    let earlier = replaces.then_some(", in place of your earlier offer");
    Private::text(md!("{}. It waits for a GM's approval{}.", sale, earlier))
}

/// For the seller's player.
pub fn sold(character: &CharacterSummary, item: &Item, coins: &Currency, money: i64) -> Markdown {
    md!("**{}** sells {} for {}.", character.name, item.to_string(), coins.show(money))
}

/// `summary` follows the name: `gains Knife`.
pub fn changed(character: &CharacterSummary, summary: &str) -> Markdown {
    md!("**{}** {}.", character.name, summary)
}

/// For the GMs.
pub fn request(character: &CharacterSummary, item: &Item) -> Markdown {
    md!("**{}** would gain **{}**.", character.name, item.to_string())
}

pub fn requested(character: &CharacterSummary, item: &Item) -> Private {
    Private::text(md!(
        "{} It can't simply be bought, so it waits for a GM's approval.",
        request(character, item)
    ))
}

/// `account` has any check's die and its target, which would tell the table too much about the buyer's money.
pub fn bought(account: Public, coins: &Currency, before: i64, left: i64) -> Private {
    let paid = if left == before { "nothing".into() } else { coins.show(before - left) };
    Private::from(account).noting([md!("-# Paid {}, which leaves {}.", paid, coins.show(left))])
}

/// A purchase whose check failed.
pub struct Miss<'a> {
    pub character: &'a CharacterSummary,
    pub summary: &'a str,
    pub log: &'a [LogLine],
}

impl Miss<'_> {
    pub fn for_gms(&self, campaign: &Campaign, buyer: MemberId, purchase: RequestId) -> DirectMessage {
        let allow = Action::Gm(campaign.id, ForGm::Retry(purchase)).plain("Allow another try");
        inbox::direct(campaign, buyer, &advance::account(self.character, self.summary, self.log))
            .buttons([allow])
    }

    pub fn for_buyer(&self, terms: &Terms) -> Private {
        let stands = md!(
            "-# Nothing was paid. That stands until the session's {} is awarded, or a GM allows another try.",
            terms.xp
        );
        Private::text(advance::account(self.character, self.summary, self.log)).noting([stands])
    }
}

pub fn receipt(line: Markdown) -> Private {
    Private::text(line)
}

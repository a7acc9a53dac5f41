//! What a character carries, gains and buys.

use super::action::{Action, ForGm};
use super::markdown::clipped;
use super::{DirectMessage, Private, Public, advance, inbox};
use crate::chat::Card;
use crate::ids::{MemberId, RequestId};
use crate::limits;
use crate::rules::procedure::LogLine;
use crate::rules::{Balances, Currency, Item, Terms, TrackId};
use crate::store::campaigns::Campaign;
use crate::store::characters::{Character, CharacterSummary};
use crate::text::{Markdown, md};

pub fn list(terms: &Terms, character: &Character, balances: &Balances) -> Private {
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
    Private::new(card)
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

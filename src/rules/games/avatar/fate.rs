//! Creation fate points: rerolls and purchases, each with its ledger entry (section 3.1).

use std::collections::HashSet;
use std::fmt::Display;

use super::character::Character;
use super::rules::{Purchase, Rules};
use crate::refusal::refuse;
use crate::rules::file::Named;
use crate::rules::procedure::{Ask, Offered, Step, TextBox, Transcript};
use crate::rules::{Posting, Terms, TrackId};
use crate::{limits, text};

const KEEP: &str = "Keep these rolls";
const SAVE: &str = "Save the rest for play";

pub struct FatePoints<'r> {
    terms: &'r Terms,
    left: i64,
    postings: Vec<Posting>,
}

/// A roll that a fate point could change.
pub struct Rerollable<T> {
    pub label: String,
    pub result: T,
    /// What was rolled, for the player to judge the odds. `None` where there were no dice.
    pub dice: Option<String>,
}

pub fn price_in_words(terms: &Terms, price: Option<i64>) -> String {
    match price {
        None => "The GM names the price".into(),
        Some(0) => "Free".into(),
        Some(price) => terms.amount(TrackId::Fate, price),
    }
}

enum Wish<'r> {
    Listed(Named<'r, Purchase>),
    Other,
    Nothing,
}

impl<'t> FatePoints<'t> {
    pub fn new(rules: &'t Rules) -> Self {
        let mut fate = Self { terms: &rules.terms, left: 0, postings: Vec::new() };
        fate.post(rules.fate.creation, format!("{} for creation", rules.terms.fate_label()));
        fate
    }

    fn points(&self, count: i64) -> String {
        self.terms.amount(TrackId::Fate, count)
    }

    fn post(&mut self, amount: i64, reason: String) {
        self.left += amount;
        if amount != 0 {
            self.postings.push(Posting::new(TrackId::Fate, amount, reason));
        }
    }

    /// With no fixed price, the GM might give it for nothing.
    pub fn may_afford(&self, price: Option<i64>) -> bool {
        price.is_none_or(|price| price <= self.left)
    }

    /// Pays the fixed price, or one that a GM names and the player accepts. False if either says no.
    pub fn buy(&mut self, t: &mut Transcript, what: &str, price: Option<i64>) -> Step<bool> {
        let Some(price) = price.map_or_else(|| self.bargain(t, what), |price| Ok(Some(price)))? else {
            t.note(what, "not taken");
            return Ok(false);
        };
        self.post(-price, format!("Bought at creation: {what}"));
        Ok(true)
    }

    fn bargain(&self, t: &mut Transcript, what: &str) -> Step<Option<i64>> {
        let request =
            format!("The player asks for: {what}. They have {}. What does it cost?", self.points(self.left));
        let ask = Ask::new("gm_price", "GM's price")
            .help(request)
            .suggest(price_in_words(self.terms, Some(self.left.min(1))));
        let prices =
            (0..=self.left).map(|price| Offered::new(Some(price), price_in_words(self.terms, Some(price))));
        let price = t.choose(&ask.for_gm(), prices.chain([Offered::new(None, "Decline")]))?.value;
        let Some(price @ 1..) = price else { return Ok(price) };
        let offer = format!("The GM asks {} of your {} for: {what}.", self.points(price), self.left);
        let ask = Ask::new("accept_price", "Pay the price?").help(offer).suggest("Pay").unlogged();
        Ok((t.choose(&ask, ["Pay", "Go without"])? == "Pay").then_some(price))
    }

    /// Lets the player reroll any of `outcomes`, a point each time, and keep either result.
    ///
    /// `again` rolls the one at an index under a label, and `better` says if the new result beats the old.
    pub fn offer_rerolls<T: Display + PartialEq>(
        &mut self,
        t: &mut Transcript,
        outcomes: &mut [Rerollable<T>],
        again: impl Fn(&mut Transcript, &[Rerollable<T>], usize, &str) -> Step<T>,
        better: fn(&T, &T) -> bool,
    ) -> Step<()> {
        while let Some((index, label)) = self.pick_reroll(t, outcomes)? {
            self.post(-1, format!("Reroll of {label}"));
            let new = again(t, outcomes, index, &format!("{label} again, for one {}", self.terms.fate))?;
            let Some(outcome) = outcomes.get_mut(index).filter(|outcome| outcome.result != new) else {
                continue;
            };
            let (keep, take) = (format!("Keep {}", outcome.result), format!("Take {new}"));
            let help =
                format!("The first roll gave {}, and the reroll {new}. Either can stand.", outcome.result);
            let ask = Ask::new("keep", format!("Which {label}?")).help(help).unlogged();
            let ask = ask.suggest(if better(&new, &outcome.result) { &take } else { &keep });
            if t.choose(&ask, [keep.as_str(), take.as_str()])? == take {
                outcome.result = new;
            }
            t.remark(format!("keeps {}", outcome.result));
        }
        Ok(())
    }

    fn pick_reroll<T: Display>(
        &self,
        t: &mut Transcript,
        rolls: &[Rerollable<T>],
    ) -> Step<Option<(usize, String)>> {
        if self.left < 1 {
            return Ok(None);
        }
        let rerolls = rolls.iter().enumerate().filter_map(|(index, Rerollable { label, result, dice })| {
            let offered = Offered::new(Some((index, label.clone())), format!("Reroll {label}"));
            dice.as_ref().map(|dice| offered.explained(format!("Now {result}, from {dice}")))
        });
        let help = format!(
            "You have {}. One buys a reroll, and you keep whichever result you like. At the end they can buy \
             advantages such as nobility, and any left are yours in play.",
            self.points(self.left)
        );
        let ask = Ask::new("reroll", "Reroll?").help(help).suggest(KEEP).unlogged();
        Ok(t.choose(&ask, std::iter::once(Offered::new(None, KEEP)).chain(rerolls))?.value)
    }

    pub fn offer_purchases(
        &mut self,
        rules: &Rules,
        t: &mut Transcript,
        character: &mut Character,
    ) -> Step<()> {
        while character.advantages.len() < limits::ITEMS {
            let (name, price, listed) = match self.pick_purchase(rules, t, character)? {
                Wish::Nothing => break,
                Wish::Listed(purchase) => (purchase.name.to_owned(), purchase.price, Some(purchase)),
                Wish::Other => (describe_wish(rules, t, character)?, None, None),
            };
            let before = self.left;
            if self.buy(t, &name, price)? {
                t.note(&name, price_in_words(self.terms, Some(before - self.left)).to_lowercase());
                if let Some(purchase) = listed {
                    t.mark(purchase.source);
                    character.ambidextrous |= purchase.ambidextrous;
                }
                character.advantages.push(name);
            }
        }
        Ok(())
    }

    fn pick_purchase<'r>(
        &self,
        rules: &'r Rules,
        t: &mut Transcript,
        character: &Character,
    ) -> Step<Wish<'r>> {
        let bought = character.advantages.iter().filter_map(|name| rules.purchases.get_exactly(name));
        let (bought, groups): (HashSet<_>, HashSet<_>) =
            bought.map(|one| (one.name, &one.entry.group)).unzip();
        let open = rules.purchases.iter().filter(|purchase| {
            purchase.price.unwrap_or(1) <= self.left
                && !bought.contains(purchase.name)
                && (purchase.group.is_none() || !groups.contains(&purchase.group))
        });
        let listed = open.map(|purchase| {
            let detail = purchase.source.flag(format_args!(
                "{}. {}",
                price_in_words(self.terms, purchase.price),
                purchase.text
            ));
            Offered::new(Wish::Listed(purchase), purchase.name).explained(detail)
        });
        let other =
            Offered::new(Wish::Other, "Something else").explained("Describe it, and the GM names a price");
        let wishes = std::iter::once(Offered::new(Wish::Nothing, SAVE)).chain(listed);
        let help =
            format!("You have {}. Buy an advantage now, or have them in play.", self.points(self.left));
        let ask = Ask::new("purchase", format!("Spend {}?", self.terms.fate_plural()))
            .help(help)
            .suggest(SAVE)
            .unlogged();
        Ok(t.choose(&ask, wishes.chain((self.left > 0).then_some(other)))?.value)
    }

    /// Adds the points for play to what is left, and returns every entry.
    pub fn enter_play(mut self, rules: &Rules, t: &mut Transcript) -> Vec<Posting> {
        let saved = self.left;
        self.post(rules.fate.play, format!("{} for play", rules.terms.fate_label()));
        t.note(
            rules.terms.fate_label(),
            format!("{saved} saved + {} for play (house) = {}", rules.fate.play, self.left),
        );
        self.postings
    }
}

fn describe_wish(rules: &Rules, t: &mut Transcript, character: &Character) -> Step<String> {
    let ask = Ask::new("wish", "Something else").help("Say in a few words what you would like to buy.");
    // A default is needed for a player who leaves the rest to the dice at this point.
    let input = TextBox::line("The advantage", "A family heirloom").filled("An advantage of the GM's choice");
    t.write(&ask, [input], |[typed]| {
        let wish = text::one_line(typed);
        if wish.is_empty() || wish.chars().count() > limits::NAME {
            refuse!("Describe it in 1 to {} characters.", limits::NAME);
        }
        if rules.purchases.get(&wish).is_some() {
            refuse!("{wish} has its own line in the list. Go back to see if it is open to you.");
        }
        let earlier = character.advantages.iter().filter(|held| held.starts_with(&wish)).count();
        Ok(if earlier == 0 { wish } else { format!("{wish} ({})", earlier + 1) })
    })
}

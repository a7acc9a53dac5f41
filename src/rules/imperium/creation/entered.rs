//! Copying a character from paper. No rule of random creation is forced on it.

use std::ops::RangeInclusive;

use super::Recruit;
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::engine::{Ask, Input, Slot, Step, Transcript};
use crate::rules::imperium::character::{ADVANCES, Hand, SCORES};
use crate::rules::imperium::play::Listing;
use crate::rules::imperium::rules::{Rules, item};
use crate::rules::imperium::stats::Stat;
use crate::rules::{Account, Gear, Item, Posting, adjust};
use crate::text;

impl Recruit<'_> {
    pub(super) fn copy_from_paper(&mut self, t: &mut Transcript) -> Step<()> {
        let slots = |range: RangeInclusive<i64>| Stat::ALL.map(|stat| Slot::new(stat.short(), range.clone()));
        let ask = Ask::new("scores", "Characteristics")
            .help("Type the nine scores as they stand, advances included.");
        let example = (self.species.statline.numbers(), false);
        self.sheet.characteristics = t.scores(&ask, &slots(SCORES), example, |_| Ok(()))?.into();

        let ask =
            Ask::new("chosen career", "Career").help("Pick the current career, or search for it by name.");
        self.sheet.take_up(t.choose(&ask, self.rules.careers.iter())?);
        let ask = Ask::new("advances", "Advances taken")
            .help("How many advances has each characteristic had in all, the free one included?");
        self.sheet.advances = t.scores(&ask, &slots(ADVANCES), (&[0; 9], true), |_| Ok(()))?.into();

        self.copy_lists(t)?;
        self.copy_figures(t)?;
        self.details(t)
    }

    fn copy_lists(&mut self, t: &mut Transcript) -> Step<()> {
        let rules = self.rules;
        let first = |name: Option<&str>| name.unwrap_or("none").to_owned();
        let inputs = [
            Input::paragraph(
                "Abilities",
                text::list(rules.catalogue.all().take(2).map(|one| &one.name), ", "),
            ),
            Input::paragraph("Equipment", "Knife, Lho-sticks x2"),
            Input::line("Psychic powers", first(rules.powers.names().next())),
            Input::line("Mutations", first(rules.mutations.names().next())),
            Input::line("Earlier careers, oldest first", first(rules.careers.names().next())),
        ];
        let ask = Ask::new("lists", "Abilities and equipment")
            .help("Put commas between names. Any box can stay empty.");
        (self.sheet, self.gear) =
            t.write(&ask, inputs, |[abilities, equipment, powers, mutations, careers]| {
                let mut sheet = self.sheet.clone();
                Listing::Abilities.amend(rules, &mut sheet, abilities)?;
                Listing::Powers.amend(rules, &mut sheet, powers)?;
                Listing::Mutations.amend(rules, &mut sheet, mutations)?;
                Listing::PastCareers.amend(rules, &mut sheet, careers)?;
                Ok((sheet, read_gear(rules, equipment)?))
            })?;
        if !self.sheet.abilities.is_empty() {
            t.note("Abilities", self.sheet.abilities.join(", "));
        }
        let unlisted = self.gear.items().iter().filter(|one| rules.goods.get(&one.name).is_none());
        let unlisted = text::list(unlisted.map(|one| &one.name), ", ");
        if !unlisted.is_empty() {
            t.note("Not on the price list, so weightless", text::shorten(&unlisted, limits::REASON));
        }
        Ok(())
    }

    /// XP and money stay out of the log, which is public.
    fn copy_figures(&mut self, t: &mut Transcript) -> Step<()> {
        let (terms, handed) = (&self.rules.terms, !self.sheet.is_ambidextrous());
        let inputs = [
            Input::line("Age", "23"),
            Input::line("Handedness", "Right").filled("Right"),
            Input::line(format!("Unspent {}", terms.xp), "100").filled("0"),
            Input::line("Money", "61").filled("0"),
        ];
        let read = |age: &str, hand: &str, xp: &str, money: &str| {
            let money = if money.is_empty() { 0 } else { terms.coins.read(money)? };
            if money < 0 {
                refuse!("Money can't be negative.");
            }
            Ok((
                figure("Age", age, SCORES)?,
                if handed { Hand::read(hand)? } else { Hand::default() },
                figure(&terms.xp, xp, 0..=limits::AMOUNT)?,
                money,
            ))
        };
        let ask = Ask::new("figures", "Age and balances")
            .help("Only you and the GMs will see the XP and the money.");
        let (xp, money);
        (self.sheet.age, self.sheet.hand, xp, money) =
            t.write(&ask, inputs, |[age, hand, xp, money]| read(age, hand, xp, money))?;
        t.note("Age", self.sheet.age.to_string());
        self.postings.push(Posting::new(Account::Xp, xp, "Brought from paper"));
        self.postings.push(Posting::new(Account::Money, money, "Brought from paper"));
        if self.fate_is_open(t) {
            let ask = Ask::new("fate held", "Fate points").help("How many does the character have left?");
            let points = t.number(&ask, 0..=100, None)?;
            self.postings.push(Posting::new(Account::Fate, points, "Brought from paper"));
        }
        Ok(())
    }
}

/// A whole number, in which an empty box is 0 and `1,200` is 1200.
fn figure(what: &str, typed: &str, range: RangeInclusive<i64>) -> Result<i64, Refusal> {
    let grouped = typed.split(',').skip(1).all(|group| group.len() == 3);
    let digits = if grouped { typed.replace(',', "") } else { typed.into() };
    adjust(0, if typed.is_empty() { "0" } else { &digits }, range)
        .map_err(|refusal| refusal!("{what}: {refusal}"))
}

/// Parts `Rope x2`, `2x Rope` or `2 Rope`. A bare number may begin a name, so it counts only listed goods.
fn counted<'t>(rules: &Rules, line: &'t str) -> Option<(&'t str, u16)> {
    let read = |name: &'t str, count: &str| Some((name.trim(), count.trim().parse().ok()?));
    let after = |sign| line.rsplit_once(sign).and_then(|(name, count)| read(name, count));
    let before = |sign| line.split_once(sign).and_then(|(count, name)| read(name, count));
    [" x", " X", "×"]
        .into_iter()
        .find_map(after)
        .or_else(|| ["x ", "X ", "×"].into_iter().find_map(before))
        .or_else(|| before(" ").filter(|(name, _)| rules.goods.get(name).is_some()))
}

/// Reads `Knife, Rope x2`. What the price list doesn't have weighs nothing.
fn read_gear(rules: &Rules, typed: &str) -> Result<Gear, Refusal> {
    let mut gear = Gear::default();
    for line in text::items(typed).filter(|line| !text::same(line, "none")) {
        let (name, count) = counted(rules, line).unwrap_or((line, 1));
        let name = text::one_line(name);
        if name.is_empty() || name.chars().count() > limits::NAME {
            refuse!("Each piece of equipment needs a name of 1 to {} characters.", limits::NAME);
        }
        gear.add(rules.goods.get(&name).map_or_else(|| Item::new(&name, 0.0), item).times(count.into()))?;
    }
    Ok(gear)
}

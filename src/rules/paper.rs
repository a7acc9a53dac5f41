//! Copying a character from paper: its properties, its balances and its gear.

use std::fmt::Display;

use itertools::join;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::procedure::{Ask, Step, TextBox, Transcript};
use super::{
    Balances, Game, Gear, Item, Options, Posting, SavedSheet, SheetContext, TrackId, reading, search,
};
use crate::limits::{FIGURE, NAME, REASON};
use crate::refusal::{Refusal, refuse};
use crate::text;

/// What becomes of gear that the rules don't list, when it is typed without a weight.
#[derive(Clone, Copy)]
pub enum Unlisted<'a> {
    Weightless,
    /// For a game in which load matters. These names of its goods give the nearest match.
    Refused(&'a [&'a str]),
}

/// The form for what a paper character has.
pub struct Holdings<'a> {
    pub game: &'a dyn Game,
    /// In a game whose XP is never spent, how much of it the sheet rests on.
    pub xp_in_use: i64,
    /// The open fate points that the form starts with, in a game that has them.
    pub fate: Option<i64>,
    pub unlisted: Unlisted<'a>,
}

impl Holdings<'_> {
    /// Nothing is logged, since balances are private.
    pub fn copy(&self, t: &mut Transcript) -> Step<(Gear, Vec<Posting>)> {
        let terms = self.game.terms();
        let filled =
            |label: String, amount: i64| TextBox::line(label, amount.to_string()).filled(amount.to_string());
        let xp = filled(format!("Present {}", terms.xp), self.xp_in_use);
        let money = filled(format!("Money, such as {}", terms.coins.show(12 * terms.coins.unit())), 0);
        let gear = TextBox::paragraph("Gear", format!("Banjo x2 1 {}", terms.weight));
        let help = format!(
            "Only you and the GMs will see the {} and the money. Put commas between pieces of gear, and give the \
             weight of any that the rules don't list: Candle x3 0.1 {unit}, Banjo 2 {unit}.",
            terms.xp,
            unit = terms.weight
        );
        let ask = Ask::new("holdings", "What the character has").help(help);
        match self.fate {
            Some(usual) => {
                let fate = filled(format!("Unspent {}", terms.fate_plural()), usual);
                t.write(&ask, [xp, money, fate, gear], |boxes| self.read(boxes))
            }
            None => t.write(&ask, [xp, money, gear], |[xp, money, gear]| self.read([xp, money, "", gear])),
        }
    }

    fn read(&self, [xp, money, fate, gear]: [&str; 4]) -> Result<(Gear, Vec<Posting>), Refusal> {
        let terms = self.game.terms();
        let balances = Balances::from_iter([
            (TrackId::Xp, if xp.is_empty() { self.xp_in_use } else { terms.read(TrackId::Xp, xp)? }),
            (TrackId::Money, terms.read(TrackId::Money, money)?),
            (TrackId::Fate, terms.read(TrackId::Fate, fate)?),
        ]);
        if balances.of(TrackId::Xp) < self.xp_in_use {
            refuse!("A character this far on has at least {}.", terms.amount(TrackId::Xp, self.xp_in_use));
        }
        Ok((read_gear(self.game, gear, self.unlisted)?, balances.opening("From the paper sheet")))
    }
}

/// A character with a form's boxes written in, each as the property with that key reads it.
pub fn fill<C: Serialize + DeserializeOwned>(
    game: &dyn Game,
    character: &C,
    boxes: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Result<C, Refusal> {
    let (options, gear) = (Options::default(), Gear::default());
    let mut sheet = game.load(&SavedSheet::of(character)?, SheetContext::new(&options, &gear))?;
    boxes.into_iter().try_for_each(|(key, typed)| sheet.edit(key.as_ref(), typed.as_ref()))?;
    sheet.save()?.read()
}

/// Logs a list from the paper, for the table and for a GM who approves it. A long one is cut short.
pub fn note_list(t: &mut Transcript, label: &str, items: impl IntoIterator<Item = impl Display>) {
    let listed = join(items, ", ");
    if !listed.is_empty() {
        t.note(label, text::shorten(&listed, 2 * REASON));
    }
}

/// Reads a list of such as `Grenade`, `3 grenades`, `Grenade x3`, `Banjo 2 kg` and `Banjo ×2 (1.5kg)`.
///
/// What the rules list weighs what they say.
pub fn read_gear(game: &dyn Game, typed: &str, unlisted: Unlisted) -> Result<Gear, Refusal> {
    read_gear_list(game, reading::items(typed), unlisted)
}

/// Like [`read_gear`], for items that are given one by one, so that a name can have a comma in it.
pub fn read_gear_list<'t>(
    game: &dyn Game,
    items: impl Iterator<Item = &'t str>,
    unlisted: Unlisted,
) -> Result<Gear, Refusal> {
    let mut gear = Gear::default();
    for typed in items {
        gear.add(read_item(game, &text::one_line(typed), unlisted)?)?;
    }
    Ok(gear)
}

fn read_item(game: &dyn Game, typed: &str, unlisted: Unlisted) -> Result<Item, Refusal> {
    if let Some(item) = game.item(typed) {
        return Ok(item);
    }
    let unit = &game.terms().weight;
    let (rest, weight) = weighed(typed, unit).map_or((typed, None), |(rest, weight)| (rest, Some(weight)));
    let (name, quantity) = reading::counted(rest);
    if !(1..=NAME).contains(&name.chars().count()) || !(1..=FIGURE).contains(&quantity.into()) {
        let typed = text::shorten(typed, NAME);
        refuse!("\"{typed}\" needs a name of up to {NAME} characters, and a count from 1 to {FIGURE}.");
    }
    let listed = game.item_like(name);
    let item = match (listed, weight, unlisted) {
        (Some(item), ..) => item,
        (None, None, Unlisted::Refused(goods)) => {
            let hint = search::hint(name, goods.iter().copied());
            refuse!(
                "{name} is not on the price list.{hint} To take it anyway, give its weight: {name} 2 {unit}."
            )
        }
        (None, ..) => Item::new(name, weight.unwrap_or_default()),
    };
    Ok(item.times(quantity))
}

/// Parts `Banjo 2 kg` or `Banjo (1.5kg)` into the rest and a weight.
fn weighed<'t>(typed: &'t str, unit: &str) -> Option<(&'t str, f64)> {
    let typed = typed.trim_end_matches([')', '.']);
    let (before, ending) = typed.split_at_checked(typed.len().checked_sub(unit.len())?)?;
    let before = ending.eq_ignore_ascii_case(unit).then_some(before.trim_end())?;
    let rest = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let weight = before.strip_prefix(rest)?.parse::<f64>().ok()?;
    let plausible = weight <= f64::from(i32::try_from(FIGURE).ok()?) && !rest.ends_with('-');
    plausible.then(|| (rest.trim_end_matches([' ', '(', ':']), weight))
}

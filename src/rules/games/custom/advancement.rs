//! Spending XP in a custom game: on attributes, on abilities, or on whatever a GM agrees to.

use super::properties::spelt;
use super::rules::Attribute;
use super::sheet::{CustomSheet, for_score};
use super::values;
use crate::dice::Formula;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::Named;
use crate::rules::procedure::{Ask, Step, TextBox, Transcript};
use crate::rules::{Offer, OwnerBalances, Posting, SheetChange, TrackId};
use crate::text::Key;

const RAISE: &str = "raise ";
const LEARN: &str = "learn ";
const REQUEST: &str = "request";

/// An attribute that has a price, as it stands on a sheet.
struct Raise<'r> {
    score: i64,
    price: i64,
    step: Option<&'r Formula>,
}

fn raise<'r>(open: &CustomSheet<'r>, attribute: Named<'r, Attribute>) -> Option<Raise<'r>> {
    let usual = &open.rules.advancement;
    let score = open.sheet.values.get(open.rules.keys.get(attribute.name)?)?;
    let price = for_score(attribute.price.as_ref().or(usual.price.as_ref())?, score).ok()?;
    // Free raises would have no end, so a price of nothing takes an attribute off the list.
    (price > 0).then(|| Raise { score, price, step: attribute.entry.step.as_ref().or(usual.step.as_ref()) })
}

pub fn offers(open: &CustomSheet, balances: &OwnerBalances) -> Vec<Offer> {
    let (rules, terms) = (open.rules, &open.rules.terms);
    let raises = rules.attributes.iter().filter_map(|attribute| {
        let (name, most) = (attribute.name, *attribute.range().end());
        let Raise { score, price, step } = raise(open, attribute)?;
        let step = step.map_or_else(|| "1".into(), Formula::to_string);
        let offer = Offer::new("Attributes", format!("{RAISE}{name}"), format!("{name} {score} + {step}"));
        Some(
            offer
                .blocked_by((score >= most).then(|| format!("{most} is the most")))
                .costing(price, balances, terms),
        )
    });
    let unknown = rules.abilities.iter().filter(|ability| !open.sheet.knows(ability.name));
    let abilities = unknown.filter_map(|ability| {
        let offer = Offer::new("Abilities", format!("{LEARN}{}", ability.name), ability.name);
        Some(offer.costing(ability.price?, balances, terms))
    });
    let request =
        rules.advancement.requests.then(|| Offer::new("Anything else", REQUEST, "A request to the GM"));
    raises.chain(abilities).chain(request).collect()
}

pub fn take(
    open: &mut CustomSheet,
    t: &mut Transcript,
    offer: &str,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let rules = open.rules;
    if let Some(attribute) = offer.strip_prefix(RAISE).and_then(|name| rules.attributes.get(name))
        && let Some(Raise { score, price, step }) = raise(open, attribute)
    {
        let payment = t.pay(price, &format!("Raise {}", attribute.name), balances, &rules.terms)?;
        let gain = step.map_or(Ok(1), |step| t.roll("step", attribute.name, step))?;
        let raised = attribute.within(score + gain).max(score);
        open.sheet.values.set(attribute.name, raised);
        return Ok(SheetChange::new(format!("{} {score} → {raised}", attribute.name)).with(payment));
    }
    if let Some(ability) = offer.strip_prefix(LEARN).and_then(|name| rules.abilities.get(name))
        && let Some(price) = ability.price
    {
        let payment = t.pay(price, ability.name, balances, &rules.terms)?;
        return Ok(paid(learn(open, ability.name)?, payment));
    }
    if offer != REQUEST || !rules.advancement.requests {
        refuse!("That is no longer on offer.");
    }
    request(open, t, balances)
}

fn request(open: &mut CustomSheet, t: &mut Transcript, balances: &OwnerBalances) -> Step<SheetChange> {
    let terms = &open.rules.terms;
    let inputs = [
        TextBox::line("What do you want?", "Riding lessons"),
        TextBox::line(format!("Price in {}", terms.xp), balances.xp.clamp(0, 50).to_string()),
        TextBox::line("New values, if any change", values::EXAMPLE),
    ];
    let help = "If the GM agrees, the price is paid and the values are set. If no value changes, what you \
                asked for is added to your abilities.";
    let (wish, price, changed) =
        t.write(&Ask::new(REQUEST, "Ask the GM").help(help), inputs, |[wish, price, typed]| {
            let (wish, price, mut changed) = (
                spelt(wish, &open.rules.abilities),
                terms.read(TrackId::Xp, price)?,
                open.sheet.values.clone(),
            );
            let key = Key::of(&wish);
            if !(1..=limits::NAME).contains(&wish.chars().count()) {
                refuse!("Say what you want in 1 to {} characters.", limits::NAME);
            }
            if typed.is_empty() && open.sheet.abilities.iter().any(|held| Key::of(held) == key) {
                refuse!("The character has {wish} already.");
            }
            if price > balances.xp {
                refuse!("That is more {} than the character has.", terms.xp);
            }
            values::amend(&mut changed, typed).map(|()| (wish, price, changed))
        })?;
    let moves = open.sheet.values.changes_to(&changed);
    let what = if moves.is_empty() { wish.clone() } else { format!("{wish} ({moves})") };
    t.gm_approves("approval", &format!("{what}, for {}.", terms.amount(TrackId::Xp, price)))?;
    open.sheet.values = changed;
    let summary = if moves.is_empty() { learn(open, &wish)? } else { what };
    Ok(paid(summary, Posting::new(TrackId::Xp, -price, wish)))
}

fn learn(open: &mut CustomSheet, ability: &str) -> Result<String, Refusal> {
    if open.sheet.abilities.len() >= limits::ITEMS {
        refuse!("A sheet holds at most {} abilities.", limits::ITEMS);
    }
    open.sheet.learn(ability);
    Ok(format!("Gains {ability}"))
}

/// What is free leaves no entry in the ledger.
fn paid(summary: String, payment: Posting) -> SheetChange {
    if payment.amount == 0 { SheetChange::new(summary) } else { SheetChange::new(summary).with(payment) }
}

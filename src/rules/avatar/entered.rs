//! Copying a character from paper.

use super::attribute::{Attribute, Scores};
use super::character::Character;
use super::edit::{ATTRIBUTE, SKILL, amend_advantages};
use super::personality::TraitList;
use super::rules::Rules;
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::engine::{Ask, Input, Slot, Step, Transcript};
use crate::rules::{Account, Created, Gear, Posting, SavedSheet, adjust};
use crate::text;

pub fn enter(rules: &Rules, t: &mut Transcript) -> Step<Created> {
    let ask = Ask::new("ancestry", "Race or species").help("As on the paper sheet.").prefer("Human");
    let ancestry = t.choose(&ask, rules.ancestries())?;
    let ask = Ask::new("entered_age", "Age").help("In years. It changes none of the figures that you enter.");
    let mut character = ancestry.character(t.number(&ask, 1..=limits::FIGURE, Some(ancestry.age_at(0)))?);

    let slots = Attribute::ALL.map(|attribute| Slot::new(attribute.short(), ATTRIBUTE));
    let ask = Ask::new("entered_attributes", "Attributes").help("The six values, not their ranks.");
    character.attributes =
        Scores::in_order(t.scores(&ask, &slots, (&[7, 14, 19, 8, 14, 8], false), |_| Ok(()))?);

    let character = copy_lists(rules, t, &character)?;
    let postings = copy_balances(rules, t)?;
    Ok(Created { sheet: SavedSheet::of(&character)?, gear: Gear::default(), postings, needs_approval: false })
}

fn copy_lists(rules: &Rules, t: &mut Transcript, character: &Character) -> Step<Character> {
    let example = |name: Option<&str>| name.unwrap_or("none").to_owned();
    let inputs = [
        Input::line("Demeanour traits", example(rules.demeanours.names().next())),
        Input::line("Affinities", example(rules.concepts.names().next())),
        Input::line("Aversions", example(rules.concepts.names().nth(1))),
        Input::paragraph("Skills, each with its full value", example(rules.skills.names().next()) + " 12"),
        Input::line("Advantages bought with fate", example(rules.purchases.names().next())),
    ];
    let ask = Ask::new("entered_lists", "Traits and skills")
        .help("Put commas between names. Any box can be empty.");
    let character = t.write(&ask, inputs, |[demeanours, affinities, aversions, skills, advantages]| {
        let mut character = character.clone();
        for (list, typed) in TraitList::ALL.into_iter().zip([demeanours, affinities, aversions]) {
            list.amend(rules, &mut character, typed)?;
        }
        for typed in text::items(skills).filter(|typed| !text::same(typed, "none")) {
            copy_skill(rules, &mut character, typed)?;
        }
        amend_advantages(rules, &mut character, advantages)?;
        Ok(character)
    })?;
    for list in TraitList::ALL.into_iter().filter(|list| !list.of(&character).is_empty()) {
        t.note(list.to_string(), list.of(&character).join(", "));
    }
    Ok(character)
}

/// Reads `Archer 12`, `Archer: +12` or `Swim -1`.
fn copy_skill(rules: &Rules, character: &mut Character, typed: &str) -> Result<(), Refusal> {
    let unsigned = typed.trim_end_matches(|c: char| c.is_ascii_digit());
    let name = unsigned.trim_end_matches(['+', '-', '−', '–']);
    let Some(value) = typed.strip_prefix(name).filter(|_| unsigned != typed) else {
        let typed = text::shorten(typed, limits::NAME);
        refuse!("Put each skill's value after its name, as in \"{typed} 12\".");
    };
    let skill = rules.skills.find("skill", name.trim_end_matches([' ', ':', '=']))?.name;
    if character.training_in(skill).is_some() {
        refuse!("{skill} is given twice.");
    }
    let value = adjust(0, value, SKILL).map_err(|refusal| refusal!("{skill}: {refusal}"))?;
    character.train(skill, value - rules.governing_value(character, skill));
    Ok(())
}

fn copy_balances(rules: &Rules, t: &mut Transcript) -> Step<Vec<Posting>> {
    let terms = &rules.terms;
    let inputs = [
        Input::line("Fate points", "2").filled(rules.fate.play.to_string()),
        Input::line(format!("Unspent {}", terms.xp), "100").filled("0"),
        Input::line("Money", terms.coins.show(rules.start.money)).filled("0"),
    ];
    let ask = Ask::new("entered_balances", "What the character has").help("As they stand today.");
    let amounts = t.write(&ask, inputs, |[fate, xp, money]| {
        let count = |label: &str, typed: &str| match typed {
            "" => Ok(0),
            typed => adjust(0, typed, 0..=limits::FIGURE).map_err(|refusal| refusal!("{label}: {refusal}")),
        };
        let money = if money.is_empty() { 0 } else { terms.coins.read(money)? };
        if money < 0 {
            refuse!("Money can't be negative.");
        }
        Ok([
            (Account::Fate, count("Fate points", fate)?),
            (Account::Xp, count(&terms.xp, xp)?),
            (Account::Money, money),
        ])
    })?;
    let held = amounts.into_iter().filter(|(_, amount)| *amount > 0);
    Ok(held.map(|(account, amount)| Posting::new(account, amount, "From the paper sheet")).collect())
}

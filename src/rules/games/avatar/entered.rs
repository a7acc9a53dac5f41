//! Copying a character from paper.

use super::attribute::{Attribute, Scores};
use super::character::Character;
use super::edit::{ATTRIBUTE, SKILL, amend_advantages};
use super::personality::TraitList;
use super::rules::Rules;
use crate::refusal::{Refusal, refuse};
use crate::rules::paper::{Holdings, Unlisted, note_list};
use crate::rules::procedure::{Ask, Slot, Step, TextBox, Transcript};
use crate::rules::{Created, SavedSheet, reading};
use crate::{limits, text};

pub fn enter(rules: &Rules, t: &mut Transcript) -> Step<Created> {
    let ask = Ask::new("ancestry", "Race or species").help("As on the paper sheet.").prefer("Human");
    let ancestry = t.choose(&ask, rules.ancestries())?;
    let ask = Ask::new("entered_age", "Age").help("In years. It changes none of the figures that you enter.");
    let mut character = ancestry.character(t.number(&ask, 1..=limits::FIGURE, Some(ancestry.age_at(0)))?);

    let slots = Attribute::ALL.map(|attribute| Slot::new(attribute.short(), ATTRIBUTE));
    let ask = Ask::new("entered_attributes", "Attributes").help("The six values, not their ranks.");
    character.attributes = Scores::in_order(t.copy_scores(&ask, &slots, &[7, 14, 19, 8, 14, 8])?);

    let character = copy_lists(rules, t, &character)?;
    let holdings =
        Holdings { game: rules, xp_in_use: 0, fate: Some(rules.fate.play), unlisted: Unlisted::Weightless };
    let (gear, postings) = holdings.copy(t)?;
    Ok(Created { sheet: SavedSheet::of(&character)?, gear, postings, needs_approval: false })
}

fn copy_lists(rules: &Rules, t: &mut Transcript, character: &Character) -> Step<Character> {
    let example = |name: Option<&str>| reading::or_none(name.unwrap_or_default());
    let inputs = [
        TextBox::line("Demeanour traits", example(rules.demeanours.names().next())),
        TextBox::line("Affinities", example(rules.concepts.names().next())),
        TextBox::line("Aversions", example(rules.concepts.names().nth(1))),
        TextBox::paragraph("Skills, each with its full value", example(rules.skills.names().next()) + " 12"),
        TextBox::line("Advantages bought with fate", example(rules.purchases.names().next())),
    ];
    let ask = Ask::new("entered_lists", "Traits and skills")
        .help("Put commas between names. Any box can be empty.");
    let character = t.write(&ask, inputs, |[demeanours, affinities, aversions, skills, advantages]| {
        let mut character = character.clone();
        for (list, typed) in TraitList::ALL.into_iter().zip([demeanours, affinities, aversions]) {
            list.amend(rules, &mut character, typed)?;
        }
        for typed in reading::items(skills) {
            copy_skill(rules, &mut character, typed)?;
        }
        amend_advantages(rules, &mut character, advantages)?;
        Ok(character)
    })?;
    for list in TraitList::ALL {
        note_list(t, &list.to_string(), list.of(&character));
    }
    let skills = character.training.keys();
    note_list(t, "Skills", skills.map(|skill| format!("{skill} {}", rules.skill_value(&character, skill))));
    note_list(t, "Advantages", &character.advantages);
    Ok(character)
}

/// Reads `Archer 12`, `Archer: +12` or `Swim -1`.
fn copy_skill(rules: &Rules, character: &mut Character, typed: &str) -> Result<(), Refusal> {
    let Some((name, value)) = reading::numbered(typed).filter(|(_, value)| SKILL.contains(value)) else {
        let typed = text::shorten(typed, limits::NAME);
        refuse!("\"{typed}\" needs its value after it, as in \"Archer 12\", up to {}.", SKILL.end());
    };
    let skill = rules.skills.find("skill", name)?.name;
    if character.training_in(skill).is_some() {
        refuse!("{skill} is given twice.");
    }
    character.train(skill, value - rules.governing_value(character, skill));
    Ok(())
}

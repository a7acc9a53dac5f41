//! Copying a character from paper.

use super::attribute::{Attribute, Scores};
use super::character::Character;
use super::personality::TraitList;
use super::properties::{ATTRIBUTE, SKILL};
use super::rules::Rules;
use crate::limits;
use crate::rules::paper::{Holdings, Unlisted, fill, note_list};
use crate::rules::procedure::{Ask, Slot, Step, TextBox, Transcript};
use crate::rules::{Created, SavedSheet, reading};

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
        let traits = TraitList::ALL
            .map(|list| format!("traits.{list}"))
            .into_iter()
            .zip([demeanours, affinities, aversions].map(String::from));
        let skills =
            reading::scores(skills, &SKILL, "Archer 12", |name| Ok(rules.skills.find("skill", name)?.name))?;
        let skills = skills.into_iter().map(|(skill, value)| (format!("skill.{skill}"), format!("={value}")));
        fill(rules, character, traits.chain(skills).chain([("advantages".into(), advantages.into())]))
    })?;
    for list in TraitList::ALL {
        note_list(t, &list.to_string(), list.of(&character));
    }
    let skills = character.training.keys();
    note_list(t, "Skills", skills.map(|skill| format!("{skill} {}", rules.skill_value(&character, skill))));
    note_list(t, "Advantages", &character.advantages);
    Ok(character)
}

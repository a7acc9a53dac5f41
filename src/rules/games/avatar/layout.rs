//! The sheet as the table sees it.

use super::attribute::Attribute;
use super::character::Character;
use super::personality::TraitList;
use super::rules::Rules;
use crate::rules::file::Source;
use crate::rules::{Section, marked};

pub fn sections(rules: &Rules, character: &Character) -> Vec<Section> {
    let attributes = Attribute::ALL.map(|attribute| {
        let value = character.attributes.of(attribute);
        [
            format!("{attribute} {}", attribute.full()),
            value.to_string(),
            format!("{:+}", rules.governing_attribute.at(value)),
        ]
    });
    let skills = character.training.iter().map(|(skill, training)| {
        let governing = rules.governing_value(character, skill);
        [skill.clone(), (training + governing).to_string(), format!("{governing:+}")]
    });
    let sections = [
        details(rules, character),
        Section::grid("Attributes", ["Attribute", "Value", "Gov"], attributes),
        combat(rules, character),
        Section::facts(
            "Personality",
            TraitList::ALL.map(|list| (list.to_string(), list.of(character).join(", "))),
        ),
        Section::grid("Skills", ["Skill", "Value", "Gov"], skills),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect()
}

fn details(rules: &Rules, character: &Character) -> Section {
    let Character { species, race, age, age_bonus, .. } = character;
    let age =
        if *age_bonus == 0 { age.to_string() } else { format!("{age} ({age_bonus:+} on starting skills)") };
    Section::facts(
        "Character",
        [
            ("Species", marked(species, rules.species.get(species).map(|species| species.source))),
            ("Race", marked(race, rules.races.get(race).map(|race| race.source))),
            ("Age", age),
            ("Advantages", character.advantages.join(", ")),
            ("Off hand", if character.ambidextrous { "no penalty".into() } else { String::new() }),
        ],
    )
}

fn combat(rules: &Rules, character: &Character) -> Section {
    let value = |attribute| character.attributes.of(attribute);
    let sources =
        [rules.initiative.source, rules.actions.source, rules.wound_states.source, rules.mental_code.source];
    Section::facts(
        &marked("Combat", sources.into_iter().find(|source| *source == Source::House)),
        [
            ("Initiative", rules.initiative.at(value(Attribute::Dex)).to_string()),
            ("Actions", rules.actions.at(value(Attribute::Agl)).to_string()),
            ("Wound states", rules.wound_states.at(value(Attribute::End)).clone()),
            ("Instant death", rules.instant_death.at(value(Attribute::End)).clone()),
            ("Mental Code", rules.mental_code.at(value(Attribute::Phs)).clone()),
        ],
    )
}

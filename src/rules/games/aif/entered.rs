//! Copying a character from paper.

use indexmap::IndexSet;
use itertools::join;

use super::attribute::Attribute;
use super::character::{Character, STAMINA};
use super::creation::{choose_species, describe_body};
use super::properties::SCORE;
use super::rules::Rules;
use crate::limits;
use crate::rules::paper::{Holdings, Unlisted, fill, note_list};
use crate::rules::procedure::{Ask, Slot, Step, TextBox, Transcript};
use crate::rules::{Created, Options, SavedSheet, reading};

pub fn enter(rules: &Rules, t: &mut Transcript, options: &Options) -> Step<Created> {
    let (species, mut character) = choose_species(rules, t)?;
    let slots: Vec<_> = Attribute::all().map(|attribute| Slot::new(attribute.name(), SCORE)).collect();
    let help = format!("As they stand today, in this order: {}.", join(Attribute::all(), ", "));
    let ask = Ask::new("entered_attributes", "Attributes").help(help);
    let scores = t.copy_scores(&ask, &slots, &[4, 3, 5, 2, 6, 7, 1])?;
    character.attributes = Attribute::all().zip(scores).collect();
    describe_body(t, species, &mut character)?;
    let character = copy_stages(rules, t, &character)?;

    let holdings = Holdings {
        game: rules,
        xp_in_use: character.skill_in_use(rules, options),
        fate: None,
        unlisted: Unlisted::Refused(&rules.goods.names().collect::<Vec<_>>()),
    };
    let (gear, postings) = holdings.copy(t)?;
    Ok(Created { sheet: SavedSheet::of(&character)?, gear, postings, needs_approval: false })
}

fn copy_stages(rules: &Rules, t: &mut Transcript, character: &Character) -> Step<Character> {
    let inputs = [
        TextBox::line(
            "Occupations, with the stages in each",
            format!("{} 2", rules.occupations.names().next().unwrap_or_default()),
        ),
        TextBox::line("Stamina when unhurt", "24"),
        TextBox::paragraph(
            "Bonuses from occupations",
            rules.bonuses.names().next().map_or("none".into(), |name| format!("{name} +3")),
        ),
    ];
    let help = "Put commas between names. Leave out of Duck and Parry what agility and speed add: the sheet does that.";
    let character = t.write(
        &Ask::new("entered_stages", "Stages").help(help),
        inputs,
        |[occupations, stamina, bonuses]| {
            let bonuses = reading::scores(bonuses, &SCORE, "Duck +2", |name| {
                Ok(rules.bonuses.find("bonus", name)?.name)
            })?;
            let bonuses =
                bonuses.into_iter().map(|(name, amount)| (format!("bonus.{name}"), format!("={amount}")));
            let mut character =
                fill(rules, character, bonuses.chain([("occupations".into(), occupations.into())]))?;
            let served: IndexSet<_> = character.stages.iter().map(|stage| stage.occupation.clone()).collect();
            let served = served.iter().filter_map(|name| rules.occupations.get_exactly(name));
            character.learn(served.flat_map(|occupation| &occupation.entry.abilities));
            character.stamina = reading::number(STAMINA, stamina, 1..=limits::FIGURE)?;

            Ok(character)
        },
    )?;
    if !character.stages.is_empty() {
        t.note("Occupations", character.career());
    }
    t.note(STAMINA, character.stamina.to_string());
    let bonuses = character.bonuses.iter();
    note_list(t, "Bonuses", bonuses.map(|(name, &amount)| format!("{name} {}", rules.signed(name, amount))));
    Ok(character)
}

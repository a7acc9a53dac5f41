//! Copying a character from paper.

use super::attribute::Attribute;
use super::character::{Character, STAMINA};
use super::creation::{choose_species, describe_body};
use super::edit::{SCORE, read_occupations};
use super::outfit::{HOW_TO_LIST, read_gear};
use super::rules::Rules;
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::engine::{Ask, Input, Slot, Step, Transcript};
use crate::rules::{Account, Created, Options, Posting, SavedSheet, adjust};
use crate::text;

pub fn enter(rules: &Rules, t: &mut Transcript, options: &Options) -> Step<Created> {
    let (species, mut character) = choose_species(rules, t)?;
    let slots: Vec<_> = Attribute::all().map(|attribute| Slot::new(attribute.name(), SCORE)).collect();
    let help = format!("As they stand today, in this order: {}.", text::list(Attribute::all(), ", "));
    let ask = Ask::new("entered_attributes", "Attributes").help(help);
    let scores = t.scores(&ask, &slots, (&[4, 3, 5, 2, 6, 7, 1], false), |_| Ok(()))?;
    character.attributes = Attribute::all().zip(scores).collect();
    describe_body(t, species, &mut character)?;
    let character = copy_stages(rules, t, &character)?;

    let in_use = character.skill_in_use(rules, options);
    let terms = &rules.terms;
    let inputs = [
        Input::line(format!("Total {}", terms.xp), (in_use + 5).to_string())
            .filled(in_use.max(1).to_string()),
        Input::line("Money", terms.coins.show(250)).filled("0"),
        Input::paragraph("Gear", "Banjo 2 kg"),
    ];
    let ask = Ask::new("entered_means", "Skill, money and gear").help(HOW_TO_LIST);
    let (amounts, gear) = t.write(&ask, inputs, |[skill, money, gear]| {
        let skill = adjust(0, skill, 0..=limits::AMOUNT)
            .map_err(|refusal| refusal!("Total {}: {refusal}", terms.xp))?;
        if skill < in_use {
            refuse!("{} take at least {in_use} {}.", text::plural(character.stages.len(), "stage"), terms.xp);
        }
        let money = if money.is_empty() { 0 } else { terms.coins.read(money)? };
        if money < 0 {
            refuse!("A debt can't be entered. Write 0, and note it in the background.");
        }
        Ok(([(Account::Xp, skill), (Account::Money, money)], read_gear(rules, gear)?))
    })?;
    let owned = amounts.into_iter().filter(|(_, amount)| *amount > 0);
    let postings =
        owned.map(|(account, amount)| Posting::new(account, amount, "From the paper sheet")).collect();
    Ok(Created { sheet: SavedSheet::of(&character)?, gear, postings, needs_approval: false })
}

fn copy_stages(rules: &Rules, t: &mut Transcript, character: &Character) -> Step<Character> {
    let inputs = [
        Input::line(
            "Occupations, with the stages in each",
            format!("{} 2", rules.occupations.names().next().unwrap_or_default()),
        ),
        Input::line("Stamina when unhurt", "24"),
        Input::paragraph(
            "Bonuses from occupations",
            rules.bonuses.names().next().map_or("none".into(), |name| format!("{name} +3")),
        ),
    ];
    let help = "Put commas between names. Leave out of Duck and Parry what agility and speed add: the sheet does that.";
    let character = t.write(
        &Ask::new("entered_stages", "Stages").help(help),
        inputs,
        |[occupations, stamina, bonuses]| {
            let mut character = character.clone();
            character.stages = read_occupations(rules, &[], occupations)?;
            for occupation in
                character.stages.clone().iter().filter_map(|stage| rules.occupations.get(&stage.occupation))
            {
                character.learn(&occupation.abilities);
            }
            character.stamina =
                adjust(0, stamina, 1..=limits::FIGURE).map_err(|refusal| refusal!("{STAMINA}: {refusal}"))?;
            for typed in text::items(bonuses).filter(|typed| !text::same(typed, "none")) {
                copy_bonus(rules, &mut character, typed)?;
            }
            Ok(character)
        },
    )?;
    if !character.stages.is_empty() {
        t.note("Occupations", character.career());
    }
    t.note(STAMINA, character.stamina.to_string());
    Ok(character)
}

/// Reads `Duck +3`, `Duck: 3` or `Heal +2D`.
fn copy_bonus(rules: &Rules, character: &mut Character, typed: &str) -> Result<(), Refusal> {
    let Some(start) = typed.find(|c: char| c.is_ascii_digit() || matches!(c, '+' | '−')) else {
        refuse!("Put each bonus's size after its name, as in \"{} +2\".", text::shorten(typed, limits::NAME));
    };
    let name = typed.get(..start).unwrap_or_default().trim_end_matches('-');
    let amount = typed.strip_prefix(name).unwrap_or_default().trim_end_matches(['d', 'D']);
    let name = rules.bonuses.find("bonus", name.trim_end_matches([' ', ':', '=']))?.name;
    if character.bonus(name) != 0 {
        refuse!("{name} is given twice.");
    }
    character.gain(name, adjust(0, amount, SCORE).map_err(|refusal| refusal!("{name}: {refusal}"))?);
    Ok(())
}

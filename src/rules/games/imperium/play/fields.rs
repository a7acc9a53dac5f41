//! Editing a sheet by hand.

use itertools::join;
use strum::IntoEnumIterator;

use super::{ImperiumSheet, careers};
use crate::refusal::{Refusal, refuse};
use crate::rules::games::imperium::character::{ADVANCES, Character, Hand, SCORES, answer, detail, holds};
use crate::rules::games::imperium::rules::Rules;
use crate::rules::games::imperium::stats::Stat;
use crate::rules::{Field, adjust, amend_list, amend_with_repeats};
use crate::text;

/// A count of awards that no character has, so that the next try needn't wait.
const NEVER_TRIED: i64 = -1;

/// A list of names on the sheet.
#[derive(Clone, Copy, strum::Display, strum::EnumIter)]
pub enum Listing {
    Abilities,
    #[strum(to_string = "Psychic powers")]
    Powers,
    Mutations,
    Disorders,
    #[strum(to_string = "Earlier careers")]
    PastCareers,
}

impl Listing {
    fn of(self, sheet: &Character) -> &[String] {
        match self {
            Self::Abilities => &sheet.abilities,
            Self::Powers => &sheet.powers,
            Self::Mutations => &sheet.mutations,
            Self::Disorders => &sheet.disorders,
            Self::PastCareers => &sheet.past_careers,
        }
    }

    pub fn amend(self, rules: &Rules, sheet: &mut Character, typed: &str) -> Result<(), Refusal> {
        match self {
            Self::Abilities => {
                let repeats = |name: &str| rules.catalogue.get(name).is_some_and(|one| one.repeatable);
                amend_with_repeats(&mut sheet.abilities, typed, |name| rules.catalogue.spell(name), repeats)
            }
            Self::Powers => {
                amend_list(&mut sheet.powers, typed, |name| power_named(rules, name))?;
                sheet.studying.retain(|power, _| !holds(&sheet.powers, power));
                Ok(())
            }
            Self::Mutations => amend_list(&mut sheet.mutations, typed, |name| {
                Ok(rules.mutations.find("mutation", name)?.name.into())
            }),
            Self::Disorders => amend_list(&mut sheet.disorders, typed, |name| Ok(text::one_line(name))),
            Self::PastCareers => {
                amend_with_repeats(&mut sheet.past_careers, typed, |name| career_named(rules, name), |_| true)
            }
        }
    }
}

fn power_named(rules: &Rules, name: &str) -> Result<String, Refusal> {
    Ok(rules.powers.find("psychic power", name)?.name.into())
}

fn career_named(rules: &Rules, name: &str) -> Result<String, Refusal> {
    Ok(rules.careers.find("career", name)?.name.into())
}

/// What a field edits.
enum Target {
    Sex,
    Height,
    Languages,
    Alignment,
    Answer(String),
    Score(Stat),
    Taken(Stat),
    Scheme(Stat),
    List(Listing),
    Species,
    Career,
    Exits,
    Studying,
    Age,
    OldAge,
    Hand,
}

fn exit_names(bound: &ImperiumSheet) -> Vec<String> {
    careers::exits(bound).into_iter().map(|exit| exit.name.into()).collect()
}

fn targets(bound: &ImperiumSheet) -> Vec<(Target, Field)> {
    let ImperiumSheet { rules, sheet, options, .. } = bound;
    let mut fields = vec![
        (Target::Sex, Field::owner("Sex", &sheet.sex)),
        (Target::Height, Field::owner("Height", &sheet.height)),
        (Target::Languages, Field::owner("Languages", &sheet.languages)),
        (Target::Alignment, Field::owner("Alignment", &sheet.alignment)),
    ];
    let questions: indexmap::IndexSet<_> =
        rules.questions.names().chain(sheet.background.keys().map(String::as_str)).collect();
    fields.extend(questions.into_iter().map(|question| {
        let answer = sheet.background.get(question).map_or("", String::as_str);
        (Target::Answer(question.into()), Field::owner(format!("Background – {question}"), answer))
    }));
    fields.extend(
        sheet
            .characteristics
            .iter()
            .map(|(stat, score)| (Target::Score(stat), Field::gm(stat.short(), score))),
    );
    fields.extend(
        Listing::iter()
            .map(|list| (Target::List(list), Field::gm(list.to_string(), list.of(sheet).join(", ")))),
    );
    fields.extend([
        (Target::Exits, Field::gm("Exits", exit_names(bound).join(", "))),
        (Target::Studying, Field::gm("Powers being studied", join(sheet.studying.keys(), ", "))),
        (Target::Species, Field::gm("Species", &sheet.species)),
        (Target::Career, Field::gm("Career", &sheet.career)),
        (Target::Age, Field::gm("Age", sheet.age)),
        (Target::OldAge, Field::gm("Old age starts at", sheet.old_age(options))),
        (Target::Hand, Field::gm("Handedness", sheet.hand)),
    ]);
    for stat in Stat::ALL {
        fields.push((
            Target::Taken(stat),
            Field::gm(format!("{} advances taken", stat.short()), sheet.advances[stat]),
        ));
        fields
            .push((Target::Scheme(stat), Field::gm(format!("{} scheme", stat.short()), sheet.scheme[stat])));
    }
    fields
}

pub fn all(bound: &ImperiumSheet) -> Vec<Field> {
    targets(bound).into_iter().map(|(_, field)| field).collect()
}

pub fn set(bound: &mut ImperiumSheet, name: &str, typed: &str) -> Result<(), Refusal> {
    let Some((target, _)) = targets(bound).into_iter().find(|(_, field)| field.name == name) else {
        refuse!("An Imperium sheet has no field called {name}.");
    };
    let (rules, sheet) = (bound.rules, &mut bound.sheet);
    match target {
        Target::Sex => sheet.sex = detail(name, typed)?,
        Target::Height => sheet.height = detail(name, typed)?,
        Target::Languages => sheet.languages = detail(name, typed)?,
        Target::Alignment => sheet.alignment = detail(name, typed)?,
        Target::Answer(question) => sheet.answer(&question, answer(typed)?),
        Target::Score(stat) => {
            let score = adjust(sheet.characteristics[stat], typed, SCORES)?;
            if score != sheet.characteristics[stat] {
                (sheet.characteristics[stat], sheet.shortfall[stat]) = (score, 0);
            }
        }
        Target::Taken(stat) => sheet.advances[stat] = adjust(sheet.advances[stat], typed, ADVANCES)?,
        Target::Scheme(stat) => sheet.scheme[stat] = adjust(sheet.scheme[stat], typed, ADVANCES)?,
        Target::List(list) => list.amend(rules, sheet, typed)?,
        Target::Species => sheet.species = rules.species.find("species", typed)?.name.into(),
        Target::Career => sheet.take_up(rules.careers.find("career", typed)?),
        Target::Exits => set_exits(bound, typed)?,
        Target::Studying => {
            let mut powers: Vec<_> = sheet.studying.keys().cloned().collect();
            amend_list(&mut powers, typed, |name| power_named(rules, name))?;
            powers.retain(|power| !holds(&sheet.powers, power));
            let tried = |power: String| {
                let awards = sheet.studying.get(&power).copied().unwrap_or(NEVER_TRIED);
                (power, awards)
            };
            sheet.studying = powers.into_iter().map(tried).collect();
        }
        Target::Age => sheet.age = adjust(sheet.age, typed, SCORES)?,
        Target::OldAge => sheet.old_age = Some(adjust(sheet.old_age(bound.options), typed, SCORES)?),
        Target::Hand => sheet.hand = Hand::read(typed)?,
    }
    Ok(())
}

/// Stores only how the exits differ from the career's, so that house rules can still change those.
fn set_exits(bound: &mut ImperiumSheet, typed: &str) -> Result<(), Refusal> {
    let mut exits = exit_names(bound);
    amend_list(&mut exits, typed, |name| career_named(bound.rules, name))?;
    let usual = careers::current(bound).map(|career| career.entry.exits.as_slice()).unwrap_or_default();
    bound.sheet.barred_exits = usual.iter().filter(|exit| !holds(&exits, exit)).cloned().collect();
    bound.sheet.added_exits = exits.into_iter().filter(|exit| !holds(usual, exit)).collect();
    Ok(())
}

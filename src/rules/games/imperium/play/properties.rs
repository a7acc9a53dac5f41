//! The sheet's properties.

use indexmap::IndexSet;

use super::{ImperiumSheet, careers};
use crate::limits::{LONG_TEXT, REASON};
use crate::refusal::Refusal;
use crate::rules::games::imperium::character::{ADVANCES, Character, Hand, SCORES, holds};
use crate::rules::games::imperium::stats::Stat;
use crate::rules::{PropertySource, PropertyTable, Row, Usage, amend_with_repeats};
use crate::text;

/// A count of awards that no character has, so that the next try needn't wait.
const NEVER_TRIED: i64 = -1;

type Table<'a> = PropertyTable<'a, Character>;

impl PropertySource for ImperiumSheet<'_> {
    type Character = Character;

    fn list(&self, t: &mut Table) {
        let Self { rules, sheet, options, .. } = self;
        t.text(Row::owner("sex", "Sex"), &sheet.sex, REASON, |c, words| c.sex = words);
        t.text(Row::owner("height", "Height"), &sheet.height, REASON, |c, words| c.height = words);
        t.text(Row::owner("languages", "Languages"), &sheet.languages, REASON, |c, words| {
            c.languages = words;
        });
        t.text(Row::owner("alignment", "Alignment"), &sheet.alignment, REASON, |c, words| {
            c.alignment = words;
        });
        let questions: IndexSet<_> =
            rules.questions.names().chain(sheet.background.keys().map(String::as_str)).collect();
        for question in questions {
            let (key, label) = (format_args!("answer.{question}"), format_args!("Background – {question}"));
            let answer = sheet.background.get(question).map_or("", String::as_str);
            t.text(Row::owner(key, label), answer, LONG_TEXT, |c, words| c.answer(question, words));
        }
        for stat in Stat::ALL {
            let short = stat.short();
            t.number(
                Row::gm(format_args!("score.{short}"), short),
                || sheet.characteristics[stat],
                SCORES,
                |c, score| c.set_score(stat, score),
            );
            t.derived(short, Usage::Tested, || self.score(stat));
        }
        self.list_names(t);
        t.other(
            Row::gm("species", "Species"),
            || &sheet.species,
            |c, typed| rules.species.find("species", typed).map(|species| c.species = species.name.into()),
        );
        t.other(
            Row::gm("career", "Career"),
            || &sheet.career,
            |c, typed| rules.careers.find("career", typed).map(|career| c.take_up(career)),
        );
        t.number(Row::gm("age", "Age"), || sheet.age, SCORES, |c, age| c.age = age);
        t.number(
            Row::gm("old_age", "Old age starts at"),
            || sheet.old_age(options),
            SCORES,
            |c, age| c.old_age = Some(age),
        );
        t.other(
            Row::gm("hand", "Handedness"),
            || sheet.hand,
            |c, typed| Hand::read(typed).map(|hand| c.hand = hand),
        );
        for stat in Stat::ALL {
            let short = stat.short();
            let (key, label) = (format_args!("advances.{short}"), format_args!("{short} advances taken"));
            t.number(
                Row::gm(key, label),
                || sheet.advances[stat],
                ADVANCES,
                |c, count| c.advances[stat] = count,
            );
            let (key, label) = (format_args!("scheme.{short}"), format_args!("{short} scheme"));
            t.number(Row::gm(key, label), || sheet.scheme[stat], ADVANCES, |c, count| c.scheme[stat] = count);
            t.derived(stat.name(), Usage::Tested, || self.score(stat));
        }
    }

    fn character(&self) -> &Character {
        &self.sheet
    }

    fn replace(&mut self, mut character: Character) {
        character.studying.retain(|power, _| !holds(&character.powers, power));
        self.sheet = character;
    }
}

impl ImperiumSheet<'_> {
    fn list_names(&self, t: &mut Table) {
        let Self { rules, sheet, .. } = self;
        let power = |name: &str| -> Result<String, Refusal> {
            Ok(rules.powers.find("psychic power", name)?.name.into())
        };
        let career =
            |name: &str| -> Result<String, Refusal> { Ok(rules.careers.find("career", name)?.name.into()) };
        let mutation = |name: &str| Ok(rules.mutations.find("mutation", name)?.name.into());

        t.other(
            Row::gm("abilities", "Abilities"),
            || sheet.abilities.join(", "),
            |c, typed| {
                let repeats = |name: &str| rules.catalogue.get(name).is_some_and(|one| one.repeatable);
                amend_with_repeats(&mut c.abilities, typed, &|name| rules.catalogue.spell(name), &repeats)
            },
        );
        t.names(
            Row::gm("powers", "Psychic powers"),
            || sheet.powers.clone(),
            power,
            |c, names| c.powers = names,
        );
        t.names(
            Row::gm("mutations", "Mutations"),
            || sheet.mutations.clone(),
            mutation,
            |c, names| c.mutations = names,
        );
        t.names(
            Row::gm("disorders", "Disorders"),
            || sheet.disorders.clone(),
            |name| Ok(text::one_line(name)),
            |c, names| c.disorders = names,
        );
        t.other(
            Row::gm("past_careers", "Earlier careers"),
            || sheet.past_careers.join(", "),
            |c, typed| amend_with_repeats(&mut c.past_careers, typed, &career, &|_| true),
        );
        let exits = || careers::exits(self).into_iter().map(|exit| exit.name.into()).collect();
        // Only how the exits differ from the career's is stored, so that house rules can still change those.
        t.names(Row::gm("exits", "Exits"), exits, career, |c, exits| {
            let usual =
                careers::current(self).map(|career| career.entry.exits.as_slice()).unwrap_or_default();
            c.barred_exits = usual.iter().filter(|exit| !holds(&exits, exit)).cloned().collect();
            c.added_exits = exits.into_iter().filter(|exit| !holds(usual, exit)).collect();
        });
        let studied = || sheet.studying.keys().cloned().collect();
        t.names(Row::gm("studying", "Powers being studied"), studied, power, |c, powers| {
            let last_try = |power: &String| sheet.studying.get(power).copied().unwrap_or(NEVER_TRIED);
            c.studying = powers.iter().map(|power| (power.clone(), last_try(power))).collect();
        });
    }
}

//! The sheet's properties.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::advancement::dictate;
use super::attribute::Attribute;
use super::character::{Character, STAMINA, Stage};
use super::force::Might;
use super::rules::Rules;
use super::sheet::AifSheet;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::model::property;
use crate::rules::model::typed::adjust;
use crate::rules::reading::{self, is_none};
use crate::rules::search::Search;
use crate::rules::{Editor, PropertySource, PropertyTable, Row, Usage};
use crate::text::Key;
use crate::{limits, text};

pub const SCORE: RangeInclusive<i64> = -99..=999;
pub const MASS: RangeInclusive<i64> = 1..=limits::FIGURE;
pub const MOST_STAGES: usize = limits::ITEMS;
const HIGHEST: &str = "highest";

impl PropertySource for AifSheet<'_> {
    type Character = Character;

    fn list(&self, t: &mut PropertyTable<Character>) {
        let (rules, sheet, laden) = (self.rules, &self.sheet, &self.laden());
        details(rules, sheet, t);
        for attribute in Attribute::all() {
            let (name, score) = (attribute.name(), sheet.attribute(attribute));
            t.number(
                Row::gm(format_args!("attribute.{name}"), name),
                || score,
                SCORE,
                |c, new| c.gain(name, new - score),
            );
            t.derived(name, Usage::Rolled, || laden.attribute(attribute));
        }
        for test in rules.tests.iter() {
            t.derived(test.name, Usage::Tested, || rules.score(laden, &test));
        }
        for test in rules.tests.iter().filter(|test| test.style.takes_combat_dice()) {
            let score = rules.score(laden, &test);
            for dice in 0..=rules.play.most_combat_dice {
                t.derived(format_args!("{} {dice}D", test.name), Usage::Tested, || score);
            }
        }
        t.derived(STAMINA, Usage::Rolled, || sheet.stamina_left());
        t.derived("Stage", Usage::Rolled, || sheet.stages.len().try_into().unwrap_or(i64::MAX));
        for occupation in rules.occupations.names() {
            let stages = || sheet.stages.iter().filter(|stage| stage.occupation == occupation).count();
            t.derived(format_args!("{occupation} stage"), Usage::Rolled, || {
                stages().try_into().unwrap_or(i64::MAX)
            });
        }
        t.derived("Force", Usage::Rolled, || Might::of(rules, laden).newtons());
        t.derived("Capacity", Usage::Rolled, || Might::of(rules, sheet).capacity().whole_kilograms());
        for name in bonus_names(rules, sheet) {
            let key = format_args!("bonus.{name}");
            t.number(
                Row::gm(key, name).unit("d"),
                || sheet.bonus(name),
                SCORE,
                |c, new| c.gain(name, new - sheet.bonus(name)),
            );
            t.derived(format_args!("{name} bonus"), Usage::Rolled, || rules.figure(laden, name));
        }
    }

    fn character(&self) -> &Character {
        &self.sheet
    }

    fn replace(&mut self, character: Character) {
        self.sheet = character;
    }
}

fn details(rules: &Rules, sheet: &Character, t: &mut PropertyTable<Character>) {
    // Where force goes by the character's own mass, that is no longer a matter of looks.
    let weigher = if sheet.sized_species(rules).is_some() { Editor::Gm } else { Editor::Owner };
    t.number(
        Row::new(weigher, "mass", "Mass").unit("kg"),
        || sheet.mass,
        MASS,
        |c, mass| c.reweigh(rules, Some(mass)),
    );
    t.text(Row::owner("height", "Height"), &sheet.height, limits::NAME, |c, words| c.height = words);
    t.text(Row::owner("looks", "Looks"), &sheet.looks, limits::REASON, |c, words| c.looks = words);
    t.other(
        Row::owner("burdened", "Overload falls on"),
        || sheet.burdened.map_or(HIGHEST, Attribute::name),
        |c, typed| {
            c.burdened = Attribute::named(typed).filter(|named| Attribute::PHYSICAL.contains(named));
            if c.burdened.is_none() && !text::same(typed, HIGHEST) {
                refuse!("Write Strength, Speed, Agility or {HIGHEST}.");
            }
            Ok(())
        },
    );
    t.other(
        Row::gm("species", "Species"),
        || &sheet.species,
        |c, typed| {
            if !text::same(typed, &c.species) {
                c.become_one_of(rules.species.find("species", typed)?);
            }
            Ok(())
        },
    );
    t.number(
        Row::gm("average_mass", "Average mass").unit("kg"),
        || sheet.average_mass,
        MASS,
        |c, mass| c.average_mass = mass,
    );
    t.number(
        Row::gm("skill_adjustment", "Skill adjustment"),
        || sheet.skill_adjustment,
        SCORE,
        |c, skill| c.skill_adjustment = skill,
    );
    t.other(
        Row::gm("occupations", "Occupations"),
        || sheet.occupations().join(", "),
        |c, typed| read_occupations(rules, &sheet.stages, typed).map(|stages| c.stages = stages),
    );
    t.other(
        Row::gm("next_occupation", "Next occupation"),
        || sheet.next_occupation.as_deref().unwrap_or_default(),
        |c, typed| {
            c.next_occupation = None;
            if is_none(typed) { Ok(()) } else { dictate(rules, c, typed).map(drop) }
        },
    );
    t.names(
        Row::gm("abilities", "Abilities"),
        || sheet.abilities.clone(),
        |name| Ok(text::one_line(name)),
        |c, names| c.abilities = names,
    );
    let (most, points) = (sheet.stamina, 0..=*SCORE.end());
    t.number(
        Row::gm("most_stamina", "Most stamina"),
        || most,
        1..=limits::FIGURE,
        |c, most| c.stamina = most,
    );
    t.number(
        Row::gm("stamina", STAMINA),
        || sheet.stamina_left(),
        most - limits::FIGURE..=most,
        |c, left| c.stamina_lost = most - left,
    );
    t.number(Row::gm("armour", "Armour"), || sheet.armour, points.clone(), |c, armour| c.armour = armour);
    t.number(
        Row::gm("damage_dice", "Damage dice"),
        || sheet.damage_dice,
        points,
        |c, dice| c.damage_dice = dice,
    );
}

/// Labels that no bonus may have.
pub fn reserved(rules: &Rules) -> Vec<Key> {
    property::labels(|t| details(rules, &Character::default(), t))
}

/// The bonuses that the rules list, then any others that the character still has.
pub fn bonus_names<'a>(rules: &'a Rules, character: &'a Character) -> impl Iterator<Item = &'a str> {
    let unlisted = character.bonuses.keys().filter(|name| rules.bonuses.get_exactly(name).is_none());
    rules.bonuses.names().chain(unlisted.map(String::as_str))
}

pub fn read_mass(current: i64, typed: &str) -> Result<i64, Refusal> {
    adjust(current, typed.to_lowercase().trim().trim_end_matches("kg"), MASS).map_err(|_| {
        refusal!("Mass is a whole number of kilograms, from {} to {}.", MASS.start(), MASS.end())
    })
}

/// Reads `Scout 2, Medic` as the whole list, or `+Medic, -Scout` as a change to the stages `held`.
fn read_occupations(rules: &Rules, held: &[Stage], typed: &str) -> Result<Vec<Stage>, Refusal> {
    let mut stages = if typed.trim_start().starts_with(['+', '-']) { held.to_vec() } else { Vec::new() };
    let occupations: IndexSet<_> = held.iter().map(|stage| stage.occupation.as_str()).collect();
    let known = Search::new(occupations.into_iter().map(|name| (name, name)));
    for item in reading::items(typed) {
        if let Some(name) = item.strip_prefix('-') {
            let spelt = known.exact(name).or_else(|| Some(rules.occupations.get(name)?.name));
            let last = stages.iter().rposition(|stage| Some(stage.occupation.as_str()) == spelt);
            stages.remove(last.ok_or_else(|| {
                refusal!("There is no stage as {}.", text::shorten(name.trim(), limits::NAME))
            })?);
            continue;
        }
        let (name, count) = counted(rules, item.trim_start_matches('+'));
        let name = known
            .exact(name)
            .map_or_else(|| rules.occupations.find("occupation", name).map(|found| found.name), Ok)?;
        if count > MOST_STAGES.saturating_sub(stages.len()) {
            refuse!("A character can have at most {MOST_STAGES} stages.");
        }
        for _ in 0..count {
            let unchanged = held.get(stages.len()).filter(|stage| stage.occupation == name).cloned();
            stages.push(unchanged.unwrap_or_else(|| Stage { occupation: name.into(), ..Stage::default() }));
        }
    }
    Ok(stages)
}

/// `Scout 2` or `Scout x2`, unless that is an occupation's whole name.
fn counted<'a>(rules: &Rules, typed: &'a str) -> (&'a str, usize) {
    let split = typed.rsplit_once(' ').filter(|_| rules.occupations.get(typed).is_none());
    split
        .and_then(|(name, count)| Some((name, count.trim_start_matches(['x', 'X', '×']).parse().ok()?)))
        .unwrap_or((typed, 1))
}

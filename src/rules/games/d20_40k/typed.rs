//! Reading parts of a sheet as members type them, for paper characters and for corrections.

use std::ops::RangeInclusive;

use itertools::join;

use super::character::{Character, Held, Training};
use super::levels::average;
use super::rules::{Perk, Rules};
use super::skills::family;
use super::stats::Bonus;
use super::validate::MOST;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::{Entries, Named};
use crate::rules::reading::{self, counted, numbered};
use crate::rules::search::{Search, hint};
use crate::text::Key;
use crate::{limits, text};

/// The items of a list that is not too long.
pub fn items(typed: &str) -> Result<Vec<&str>, Refusal> {
    let items: Vec<_> = reading::items(typed).collect();
    short_enough(&items).map(|()| items)
}

pub fn short_enough<T>(list: &[T]) -> Result<(), Refusal> {
    if list.len() > limits::ITEMS {
        refuse!("A list holds up to {} things.", limits::ITEMS);
    }
    Ok(())
}

/// Reads `Hide 4, Spot 2`.
pub fn by_skill(rules: &Rules, typed: &str, range: &RangeInclusive<i64>) -> Result<Bonus, Refusal> {
    let scores = reading::scores(typed, range, "Hide 4", |name| Ok(rules.skills.find("skill", name)?.name))?;
    Ok(scores.into_iter().collect())
}

/// Reads `Strong 3, Fast 2` or `Strong 3 / Fast 2`. Levels that `character` has keep their hit rolls, and new ones
/// take the average.
pub fn classes(rules: &Rules, character: &Character, typed: &str) -> Result<Vec<Training>, Refusal> {
    let mut classes: Vec<Training> = Vec::new();
    let mut left = rules.levels.top.max(character.level());
    let held = Search::new(character.classes.iter().map(|class| (class.name.as_str(), class)));
    for item in items(&typed.replace('/', ","))? {
        let (name, level) = numbered(item).unwrap_or((item, 1));
        let class = || rules.classes.find("class", name);
        let mut training = match held.exact(name) {
            Some(held) => held.clone(),
            None => Training { name: class()?.name.into(), ..Training::default() },
        };
        if classes.iter().any(|class| class.name == training.name) {
            refuse!("{} is given twice.", training.name);
        }
        let Some(count) = usize::try_from(level).ok().filter(|_| (1..=left).contains(&level)) else {
            refuse!(
                "Each class needs a level of 1 or more, and they add up to at most {}.",
                rules.levels.top
            );
        };
        left -= level;
        if training.hit_rolls.len() < count {
            let die = class()?.hit_die;
            training
                .hit_rolls
                .extend((classes.is_empty() && training.hit_rolls.is_empty()).then_some(i64::from(die)));
            training.hit_rolls.resize(count, average(die));
        }
        training.hit_rolls.truncate(count);
        classes.push(training);
    }
    if classes.is_empty() {
        refuse!("Give at least one class and its level, as in \"Strong 3, Fast 2\".");
    }
    Ok(classes)
}

/// Reads one talent or feat: `Dodge`, `Toughness x2`, `Weapon Focus: Lasgun` or `Educated (art + history)`.
pub fn perk(rules: &Rules, kind: &str, perks: &Entries<Perk>, typed: &str) -> Result<Vec<Held>, Refusal> {
    let (typed, count) = counted(typed);
    let parted = typed.split_once(':').or_else(|| family(typed));
    let (name, subjects) = parted
        .filter(|(name, _)| perks.get(typed).is_none() && perks.get(name).is_some())
        .unwrap_or((typed, ""));
    let perk = perks.find(kind, name)?;
    let most = if perk.repeatable && perk.choose.is_none() { MOST } else { 1 };
    let Some(count) = usize::try_from(count).ok().filter(|count| (1..=most).contains(count)) else {
        refuse!("{} can be taken at most {}.", perk.name, text::plural(most, "time"));
    };
    Ok(vec![Held { subjects: self::subjects(rules, perk, subjects)?, ..Held::new(perk.name) }; count])
}

fn subjects(rules: &Rules, perk: Named<Perk>, typed: &str) -> Result<Vec<String>, Refusal> {
    let given: Vec<_> = typed.split('+').map(str::trim).filter(|name| !name.is_empty()).collect();
    let Some(choose) = &perk.choose else {
        if !given.is_empty() {
            refuse!("{} is not taken for a skill or weapon. Give only its name.", perk.name);
        }
        return Ok(Vec::new());
    };
    let find = |typed: &str| {
        let key = Key::of(typed);
        let meant = rules.subjects.get(&key).map(Vec::as_slice).unwrap_or_default();
        let fits = |name: &&str| meant.iter().any(|meant| meant == name);
        choose.candidates(rules).find(fits).map(String::from).ok_or_else(|| {
            let hint = hint(typed, choose.candidates(rules));
            refusal!("{} can't be taken for \"{}\".{hint}", perk.name, text::shorten(typed, limits::NAME))
        })
    };
    let mut subjects = given.into_iter().take(choose.count + 1).map(find).collect::<Result<Vec<_>, _>>()?;
    subjects.dedup();
    if subjects.len() != choose.count {
        let example = join(choose.candidates(rules).take(choose.count), " + ");
        refuse!("Say what {0} is for, as in \"{0}: {example}\".", perk.name);
    }
    Ok(subjects)
}

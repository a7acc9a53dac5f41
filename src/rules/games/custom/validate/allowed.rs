//! The checks on one formula: that it names only what it may, and rolls only where it may.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::formulas::{Place, ROLLS, Reach, Written};
use crate::dice::{Formula, Names, is_name};
use crate::limits;
use crate::rules::file::Report;
use crate::rules::games::custom::rules::Rules;
use crate::rules::games::custom::scope::RANKS;
use crate::rules::games::custom::values::Values;
use crate::rules::search;
use crate::text::Key;

const DICE_IN_ROLL: usize = limits::dice::DRAWN / ROLLS;

/// The names that are allowed in one place.
pub struct Allowed<'a> {
    pub rules: &'a Rules,
    pub facts: &'a HashSet<Key>,
    pub place: Place<'a>,
    /// What they stand for in a trial roll.
    pub trial: Values,
}

impl Allowed<'_> {
    fn steps(&self) -> impl Iterator<Item = &str> {
        let test = self.place.test.filter(|_| self.place.follows_roll);
        test.into_iter().flat_map(|test| test.steps.keys().map(String::as_str).chain(["total"]))
    }
}

impl Names for Allowed<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        let (index, reach) = (&self.rules.index, self.place.reach);
        let is_allowed = self.place.locals.iter().any(|local| local.eq_ignore_ascii_case(name))
            || self.steps().any(|step| is_name(name, step))
            || match index.stat(name) {
                Some(stat) => reach >= Reach::Sheet && !stat.is_dice,
                None => {
                    reach == Reach::Anything
                        || (reach == Reach::Play && index.tracks.contains_key(&*index.key(name)))
                }
            };
        is_allowed.then(|| self.trial.get(&index.key(name)).unwrap_or(13))
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        self.rules.index.stat(name).filter(|stat| stat.is_dice && self.place.reach >= Reach::Sheet)?;
        Some(Formula::dice(1, 6, 0))
    }

    fn has(&self, name: &str) -> Option<i64> {
        let (index, key) = (&self.rules.index, self.rules.index.thing(name));
        let is_option = self.place.test.is_some_and(|test| test.options.get(name).is_some());
        let is_condition = self.place.test.is_some() && self.rules.conditions.get(name).is_some();
        let exists =
            is_option || is_condition || index.things.contains_key(&*key) || self.facts.contains(&*key);
        (exists && self.place.reach >= Reach::Sheet).then_some(1)
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        self.rules.look_up(table, key).filter(|_| self.place.reach >= Reach::Sheet)
    }

    fn kept(&self, name: &str) -> Option<&[i64]> {
        self.steps().any(|step| is_name(name, step)).then_some(&[1])
    }

    fn known(&self) -> Vec<&str> {
        let (index, reach) = (&self.rules.index, self.place.reach);
        let stats = index.stats.values().map(|stat| stat.name.as_str()).filter(|_| reach >= Reach::Sheet);
        let tracks = index.tracks.values().map(String::as_str).filter(|_| reach >= Reach::Play);
        self.place.locals.iter().copied().chain(self.steps()).chain(stats).chain(tracks).collect()
    }
}

impl Written<'_> {
    pub fn check(&self, rules: &Rules, facts: &HashSet<Key>, report: &mut Report) {
        let (formula, index) = (self.formula, &rules.index);
        if report.is_full() || formula.as_number().is_some_and(|number| number.abs() <= limits::FIGURE) {
            return;
        }
        let path: Vec<_> = self.path.iter().map(String::as_str).collect();
        let names: IndexSet<_> = formula.names().into_iter().collect();
        // Each name gets a value of its own, so that `a / (a - b)` isn't taken for a division by zero.
        let mut trial = Values::default();
        names
            .iter()
            .zip(13..)
            .for_each(|(name, value)| trial.set_at(index.key(name).into_owned(), name, value));
        let allowed = Allowed { rules, facts, place: self.place, trial };
        if !self.place.may_roll && index.rolls(formula) {
            return report.add(&path, "This is worked out afresh each time, so it can't have dice.");
        }
        if let Some((name, fix)) = allowed.first_unknown(formula) {
            let written = formula.to_string();
            let subject = if written == name { "This formula" } else { &written };
            return report.add_about(&path, name, format_args!("{subject} can't use {name} here.{fix}"));
        }
        let Some(rolled) = report.try_out(&path, formula, &allowed) else { return };
        match rolled {
            Ok(rolled) if rolled.drawn() > DICE_IN_ROLL => {
                report.add(&path, format_args!("One roll can have at most {DICE_IN_ROLL} dice."));
            }
            Ok(rolled) => {
                let ends = report
                    .range(&path, formula)
                    .map_or([rolled.total(); 2], |all| [*all.start(), *all.end()]);
                if ends.iter().any(|end| !(-limits::FIGURE..=limits::FIGURE).contains(end)) {
                    report
                        .add(&path, format_args!("This can pass {}, the limit either way.", limits::FIGURE));
                }
            }
            Err(error) => report.add(&path, error),
        }
    }
}

impl Allowed<'_> {
    /// The first name that a formula can't use, and what to do about it.
    fn first_unknown<'f>(&self, formula: &'f Formula) -> Option<(&'f str, String)> {
        let (rules, index) = (self.rules, &self.rules.index);
        let value = formula
            .names()
            .into_iter()
            .find(|name| self.value(name).is_none() && self.formula(name).is_none());
        let value = value.map(|name| {
            let track = rules.tracks.iter().find(|track| is_name(name, track.name));
            let fix = match track {
                _ if self.place.reach == Reach::Nothing => " Nothing on the sheet can be named here.".into(),
                Some(_) if index.tracks.contains_key(&*index.key(name)) => {
                    " A score can't follow from a track.".into()
                }
                Some(_) => " A formula can name only a track that the table sees.".into(),
                None if is_name(name, RANKS) => {
                    " Only skills have ranks. For an attribute, use score.".into()
                }
                None if self.has(name).is_some() => format!(" It is no number, so write has({name})."),
                None => search::hint(name, self.known()),
            };
            (name, fix)
        });
        let thing = || {
            let name = formula.things().into_iter().find(|name| self.has(name).is_none())?;
            let hint = search::hint(name, index.things.values().map(String::as_str));
            Some((
                name,
                format!(
                    " has takes a trait, ability, skill, item, text, choice or group, and in a test an option or a condition.{hint}"
                ),
            ))
        };
        let table = || {
            let name = formula.look_ups().into_iter().find(|name| self.look_up(name, 0).is_none())?;
            Some((name, format!(" Add it under [lookups].{}", search::hint(name, rules.lookups.names()))))
        };
        value.or_else(thing).or_else(table)
    }
}

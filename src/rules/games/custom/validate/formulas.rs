//! Every formula of a file, with what it may name there, and the checks on each.

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::dice::{Formula, Names, is_name};
use crate::limits;
use crate::rules::file::{Entries, Report};
use crate::rules::games::custom::combat::TOTAL;
use crate::rules::games::custom::combat::{BONUS, DAYS, MOST, WEAPON};
use crate::rules::games::custom::index::ATTRIBUTES;
use crate::rules::games::custom::index::FAVOURED;
use crate::rules::games::custom::named::MODIFIER;
use crate::rules::games::custom::rules::{Costs, DIFFICULTY, Rules, SCORE, TestRule};
use crate::rules::games::custom::scope::{BASE, RANKS};
use crate::rules::games::custom::values::Values;
use crate::rules::{MELEE, RANGED, search};
use crate::text;
use crate::text::Key;

/// Rolls in one creation.
pub const ROLLS: usize = 100;
const DICE_IN_ROLL: usize = limits::dice::DRAWN / ROLLS;

/// What a price or a need calls the figures of what it is about.
const OF_A_SALE: &[&str] = &[SCORE, RANKS, FAVOURED, "favored"];
pub const OF_A_TEST: &[&str] = &[SCORE, MODIFIER, DIFFICULTY];

/// How much of a character a formula can name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Nothing,
    Sheet,
    /// The sheet, and the tracks that the table sees.
    Play,
    /// Whatever the players of a free-form game have agreed to type.
    Anything,
}

/// A formula in its place.
pub struct Written<'r> {
    pub path: Vec<String>,
    pub formula: &'r Formula,
    place: Place<'r>,
}

#[derive(Clone, Copy)]
pub struct Place<'r> {
    reach: Reach,
    locals: &'static [&'static str],
    may_roll: bool,
    /// The test whose options it can ask for.
    test: Option<&'r TestRule>,
    /// It can name that test's steps.
    follows_roll: bool,
}

impl<'r> Place<'r> {
    const fn new(reach: Reach, locals: &'static [&'static str]) -> Self {
        Self { reach, locals, may_roll: false, test: None, follows_roll: false }
    }

    const fn rolled(self) -> Self {
        Self { may_roll: true, ..self }
    }

    pub fn in_test(test: &'r TestRule) -> Self {
        Self { test: Some(test), ..Self::new(Reach::Play, OF_A_TEST) }
    }
}

const SHEET: Place = Place::new(Reach::Sheet, &[]);
const PLAY: Place = Place::new(Reach::Play, &[]);
const SALE: Place = Place::new(Reach::Play, OF_A_SALE);

/// An attribute has no ranks.
const RAISE: Place = Place::new(Reach::Play, &[SCORE, FAVOURED, "favored"]);

#[derive(Default)]
struct List<'r>(Vec<Written<'r>>);

impl<'r> List<'r> {
    fn add(&mut self, path: &[&str], formulas: impl IntoIterator<Item = &'r Formula>, place: Place<'r>) {
        let path = || path.iter().map(|&key| key.into()).collect();
        self.0.extend(formulas.into_iter().map(|formula| Written { path: path(), formula, place }));
    }

    fn fields<const N: usize>(
        &mut self,
        entry: &[&str],
        fields: [(&str, &'r Option<Formula>, Place<'r>); N],
    ) {
        for (key, formula, place) in fields.into_iter().filter(|(_, formula, _)| formula.is_some()) {
            self.add(&[entry, &[key]].concat(), formula, place);
        }
    }

    fn additions(&mut self, entry: &[&str], additions: &'r Entries<Formula>) {
        for added in additions.iter().take(limits::rules::ADDITIONS) {
            self.add(&[entry, &["add", added.name]].concat(), [added.entry], PLAY.rolled());
        }
    }

    fn costs(&mut self, entry: &[&str], costs: &'r Costs, place: Place<'r>) {
        for (track, amount) in costs {
            self.add(&[entry, &["costs", track]].concat(), [amount], place);
        }
    }

    fn stats(&mut self, rules: &'r Rules) {
        let (step, score) = (PLAY.rolled(), Place::new(Reach::Sheet, &[BASE, RANKS]));
        for (name, one) in rules.groups.iter().map(|one| (one.name, one.entry)) {
            let fields =
                [("formula", &one.formula, score), ("most", &one.most, PLAY), ("step", &one.step, step)];
            self.fields(&["groups", name], fields);
            let members = rules.attributes.iter().map(|one| one.entry.group.as_deref());
            let has_attributes = members.flatten().chain([ATTRIBUTES]).any(|group| text::same(group, name));
            let sale = if has_attributes { RAISE } else { SALE };
            self.fields(&["groups", name], [("price", &one.price, sale), ("needs", &one.needs, sale)]);
            self.costs(&["groups", name], &one.costs, SALE);
        }
        for (name, one) in rules.attributes.iter().map(|one| (one.name, one.entry)) {
            let fields =
                [("dice", &one.dice, SHEET.rolled()), ("most", &one.most, PLAY), ("step", &one.step, step)];
            self.fields(&["attributes", name], fields);
            self.fields(&["attributes", name], [("price", &one.price, RAISE), ("needs", &one.needs, RAISE)]);
        }
        for one in rules.derived.iter() {
            self.add(&["derived", one.name, "formula"], [&one.entry.formula], SHEET.rolled());
        }
        for (name, one) in rules.skills.iter().map(|one| (one.name, one.entry)) {
            let fields =
                [("base", &one.base, SHEET), ("formula", &one.formula, score), ("most", &one.most, PLAY)];
            self.fields(&["skills", name], fields);
            self.fields(
                &["skills", name],
                [("price", &one.price, SALE), ("needs", &one.needs, SALE), ("step", &one.step, step)],
            );
        }
        for one in rules.texts.iter() {
            self.fields(&["texts", one.name], [("most", &one.entry.most, PLAY)]);
        }
        for one in rules.lookups.iter() {
            self.add(
                &["lookups", one.name],
                one.entry.rows().map(|(_, row)| row),
                Place::new(Reach::Nothing, &[]).rolled(),
            );
        }
    }

    fn gains(&mut self, rules: &'r Rules) {
        let of_score = Place::new(Reach::Play, &[SCORE]);
        for (at, one) in rules.choices.iter().map(|one| (["choices", one.name], one.entry)) {
            self.fields(
                &at,
                [("needs", &one.needs, PLAY), ("pick", &one.pick, PLAY), ("cost", &one.cost, of_score)],
            );
            self.fields(&at, [("each", &one.each, PLAY.rolled()), ("points", &one.points, PLAY.rolled())]);
            self.fields(&at, [("dice", &one.dice, Place::new(Reach::Nothing, &[]).rolled())]);
            self.add(&[at[0], at[1], "array"], &one.array, PLAY.rolled());
        }
        for (at, one) in rules.traits.iter().map(|one| (["traits", one.name], one.entry)) {
            self.fields(
                &at,
                [("needs", &one.needs, PLAY), ("pick", &one.pick, PLAY), ("each", &one.each, PLAY.rolled())],
            );
            self.additions(&at, &one.add);
        }
        for (at, one) in rules.abilities.iter().map(|one| (["abilities", one.name], one.entry)) {
            self.fields(&at, [("price", &one.price, SALE), ("needs", &one.needs, SALE)]);
            self.additions(&at, &one.add);
        }
        for (at, one) in rules.advances.iter().map(|one| (["advances", one.name], one.entry)) {
            self.fields(&at, [("price", &one.price, PLAY), ("needs", &one.needs, PLAY)]);
            self.costs(&at, &one.costs, PLAY);
            self.additions(&at, &one.add);
            if let Some(rule) = &one.improves {
                self.add(&[at[0], at[1], "improves"], [&rule.roll, &rule.by], PLAY.rolled());
                self.add(&[at[0], at[1], "improves"], &rule.above, of_score);
            }
        }
        self.additions(&["levels"], &rules.levels.add);
        let (start, usual) = (&rules.start, &rules.advancement);
        self.fields(
            &["start"],
            [("fate", &start.fate, SHEET.rolled()), ("money", &start.money, SHEET.rolled())],
        );
        self.fields(&["start"], [("refresh", &start.refresh, PLAY)]);
        self.fields(&["advancement"], [("price", &usual.price, RAISE), ("step", &usual.step, PLAY.rolled())]);
    }

    fn play(&mut self, rules: &'r Rules) {
        let (nothing, combat) = (Place::new(Reach::Nothing, &[]), &rules.combat);
        self.add(&["test", "dice"], [&rules.test.dice], nothing.rolled());
        self.fields(&["test"], [("value", &rules.test.value, Place { locals: &[SCORE], ..nothing })]);
        let of_fighter = if rules.is_free_form() { Place::new(Reach::Anything, &[]) } else { PLAY };
        self.add(&["combat", "initiative"], [&combat.initiative], of_fighter.rolled());
        self.fields(
            &["combat"],
            [
                ("defence", &combat.defence, of_fighter),
                ("damage_bonus", &combat.damage_bonus, of_fighter.rolled()),
            ],
        );
        self.fields(&["combat"], [("recovery", &combat.recovery, Place { locals: &[DAYS], ..of_fighter })]);
        for table in rules.tables.iter() {
            self.add(
                &["tables", table.name, "dice"],
                [&table.entry.dice],
                Place { locals: &[SCORE], ..of_fighter }.rolled(),
            );
        }
        rules.tests.iter().for_each(|test| self.test(test.name, test.entry));
    }

    /// All but the parts that the dice check for themselves.
    fn test(&mut self, name: &str, test: &'r TestRule) {
        let before = Place { locals: &[SCORE], ..Place::in_test(test) };
        let after = Place { follows_roll: true, ..Place::in_test(test) };
        self.fields(&["tests", name], [("score", &test.score, PLAY), ("marks", &test.marks, after)]);
        self.costs(&["tests", name], &test.costs, after.rolled());
        for (place, outcome) in test.outcomes.iter().enumerate() {
            let at = ["tests", name, "outcomes", &(place + 1).to_string()];
            self.costs(&at, &outcome.costs, after.rolled());
            self.fields(
                &at,
                [(
                    "damage",
                    &outcome.damage,
                    Place::new(Reach::Play, &[WEAPON, MOST, BONUS, SCORE, TOTAL]).rolled(),
                )],
            );
        }
        for (at, one) in test.options.iter().map(|one| (["tests", name, "options", one.name], one.entry)) {
            self.fields(&at, [("needs", &one.needs, before), ("add", &one.add, before)]);
            self.costs(&at, &one.costs, after);
        }
        for (at, one) in test.after.iter().map(|one| (["tests", name, "after", one.name], one.entry)) {
            self.fields(&at, [("when", &one.when, after), ("add", &one.add, after)]);
            self.costs(&at, &one.costs, after);
        }
    }
}

pub fn all(rules: &Rules) -> Vec<Written<'_>> {
    let mut list = List::default();
    list.stats(rules);
    list.gains(rules);
    list.play(rules);
    list.0
}

/// What can be true of a weapon in these rules.
pub fn weapon_facts(rules: &Rules) -> HashSet<Key> {
    let weapons = rules.goods.iter().flat_map(|one| &one.entry.weapon);
    let weapons = weapons.chain(rules.abilities.iter().flat_map(|one| &one.entry.weapon));
    let weapons = weapons.chain(rules.manoeuvres.iter().flat_map(|one| &one.entry.weapon));
    weapons.flat_map(|weapon| weapon.traits.iter()).chain([MELEE, RANGED]).map(Key::of).collect()
}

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
    pub fn first_unknown<'f>(&self, formula: &'f Formula) -> Option<(&'f str, String)> {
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

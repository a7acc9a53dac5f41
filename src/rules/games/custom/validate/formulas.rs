//! Every formula of a file, with what it may name there.

use std::collections::HashSet;

use crate::dice::Formula;
use crate::rules::file::Entries;
use crate::rules::games::custom::combat::{BONUS, DAYS, MOST, TOTAL, WEAPON};
use crate::rules::games::custom::index::{ATTRIBUTES, FAVOURED};
use crate::rules::games::custom::named_tests::MODIFIER;
use crate::rules::games::custom::rules::{Costs, DIFFICULTY, Rules, SCORE, TestRule};
use crate::rules::games::custom::scope::{BASE, RANKS};
use crate::rules::{MELEE, RANGED};
use crate::text::Key;
use crate::{limits, text};

/// Rolls in one creation.
pub const ROLLS: usize = 100;

/// What a price or a need calls the figures of what it is about.
const OF_A_SALE: &[&str] = &[SCORE, RANKS, FAVOURED, "favored"];
const OF_A_TEST: &[&str] = &[SCORE, MODIFIER, DIFFICULTY];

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
    pub place: Place<'r>,
}

/// What a formula may do where it stands.
#[derive(Clone, Copy)]
pub struct Place<'r> {
    pub reach: Reach,
    pub locals: &'static [&'static str],
    pub may_roll: bool,
    /// The test whose options it can ask for.
    pub test: Option<&'r TestRule>,
    /// It can name that test's steps.
    pub follows_roll: bool,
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

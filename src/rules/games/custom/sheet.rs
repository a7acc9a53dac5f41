//! A character in a custom game.

use indexmap::IndexMap;
use itertools::join;
use serde::{Deserialize, Serialize};

use super::rules::Direction;
use super::rules::{Rules, SCORE};
use super::values::Values;
use super::{ABILITY, TRAIT};
use super::{advancement, check};
use crate::dice::{self, Dice, Formula, NameKey, Names, Scripted};
use crate::limits::FIGURE;
use crate::refusal::refuse;
use crate::refusal::{Refusal, refusal};
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, DiceRoll, Initiative, LoadedSheet, Offer, Options, OwnerBalances, Properties, SavedSheet, Section,
    Sheet, SheetChange, SheetContext, Sum, TestResult, Threshold, Tiebreak, Track, TrackId,
};
use crate::rules::{Prowess, Weapon, Wielding};
use crate::text;

/// What an attack must reach where the rules say nothing.
const USUAL_DEFENCE: i64 = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Character {
    /// Attributes, and whatever else has been named.
    pub values: Values,
    /// What is added to derived values.
    pub bonuses: Values,
    pub choices: IndexMap<String, Vec<String>>,
    pub abilities: Vec<String>,
    /// The balance of the damage track, which the ledger keeps.
    #[serde(skip)]
    pub damage: i64,
}

/// A character with its rules. Every command reads the derived values, so they are worked out once, here.
pub struct CustomSheet<'a> {
    pub rules: &'a Rules,
    pub sheet: Character,
    options: &'a Options,
    /// The sheet's own values, and then the derived ones.
    pub values: Values,
}

/// Values as the rules' formulas name them.
pub struct Scope<'a> {
    pub rules: &'a Rules,
    pub values: &'a Values,
    /// What a value that the sheet lacks counts as.
    pub missing: Option<i64>,
}

impl Names for Scope<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        self.values.get(self.rules.keys.get(name)?).or(self.missing)
    }
}

/// The total of a formula that has no dice.
pub fn work_out(formula: &Formula, names: &dyn Names) -> Result<i64, dice::Error> {
    Ok(formula.roll(&mut Scripted::new([]), names)?.total().clamp(-FIGURE, FIGURE))
}

pub fn for_score(formula: &Formula, score: i64) -> Result<i64, dice::Error> {
    work_out(formula, &vec![(SCORE, score)])
}

impl Character {
    /// The sheet's own values, and then the derived ones that can be worked out from them.
    pub fn all_values(&self, rules: &Rules) -> Values {
        let mut all = self.values.clone();
        for derived in rules.derived.iter() {
            let Some(key) = rules.keys.get(derived.name).filter(|key| all.get(key).is_none()) else {
                continue;
            };
            if let Ok(value) = work_out(&derived.formula, &Scope { rules, values: &all, missing: None }) {
                all.set_at(key.clone(), derived.name, value + self.bonuses.get(key).unwrap_or(0));
            }
        }
        all
    }

    /// `ability` is spelt as the rules spell it, if they list it.
    pub fn learn(&mut self, ability: &str) {
        if !self.knows(ability) {
            self.abilities.push(ability.into());
        }
    }

    pub fn knows(&self, ability: &str) -> bool {
        self.abilities.iter().any(|held| held == ability)
    }
}

impl<'a> CustomSheet<'a> {
    pub fn new(rules: &'a Rules, saved: &SavedSheet, context: SheetContext<'a>) -> Result<Self, Refusal> {
        let LoadedSheet { mut sheet, options, .. } =
            LoadedSheet::<_, Character>::load(rules, saved, context)?;
        rules.abilities.respell(&mut sheet.abilities);
        sheet.damage = context.tracks.of(TrackId::Damage);
        Ok(Self { rules, values: sheet.all_values(rules), sheet, options })
    }

    /// The value that damage counts against, and its name.
    pub fn full_health(&self) -> Option<(&str, i64)> {
        self.values.named(&NameKey::of(self.rules.combat.health.as_ref()?))
    }
}

impl Sheet for CustomSheet<'_> {
    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        let first_two = || self.sheet.choices.iter().filter(|(_, picks)| !picks.is_empty()).take(2);
        // A species and a class read as one phrase, but a calling and a keepsake don't.
        let has_role = |name: &str| self.rules.choices.get(name).is_some_and(|choice| choice.role.is_some());
        let separator = if first_two().all(|(name, _)| has_role(name)) { " " } else { ", " };
        let chosen = join(first_two().filter_map(|(_, picks)| picks.first()), separator);
        let leading: Values = self.sheet.values.iter().take(3).collect();
        let words = [chosen, leading.to_string()].into_iter().find(|words| !words.is_empty());
        words.unwrap_or_else(|| "Free-form character".into())
    }

    fn layout(&self) -> Vec<Section> {
        let sheet = &self.sheet;
        let mut own = self.values();
        let derived = own.split_off(sheet.values.iter().len().min(own.len()));
        let grid = |title, values: Vec<(String, i64)>| {
            Section::grid(
                title,
                ["Name", "Score"],
                values.into_iter().map(|(name, value)| [name, value.to_string()]),
            )
        };
        let described = sheet.abilities.iter().map(|name| match self.rules.abilities.get(name) {
            Some(ability) if !ability.text.is_empty() => {
                format!("{name}: {}", text::shorten(&ability.text, 200))
            }
            _ => name.clone(),
        });
        let health = self.damage_track().map(|track| (track.name.clone(), track.show()));
        let chosen = sheet.choices.iter().map(|(name, picks)| (name.clone(), picks.join(", ")));
        let sections = [
            Section::facts("Character", chosen.chain(health)),
            grid(if self.rules.is_free_form() { "Values" } else { "Attributes" }, own),
            grid("Derived values", derived),
            Section::list("Abilities", described),
        ];
        sections.into_iter().filter(|section| !section.is_empty()).collect()
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        let score =
            self.values.value(check.stat).ok_or_else(|| refusal!("The sheet has no {}.", check.stat))?;
        check::in_force(self.rules, self.options).make(&self.rules.terms, check, score, dice)
    }

    fn glance(&self) -> Vec<(String, String)> {
        self.values.iter().map(|(name, value)| (name.into(), value.to_string())).collect()
    }

    fn features(&self, found: &mut dyn FnMut(&'static str, &str)) {
        self.sheet.abilities.iter().for_each(|name| found(ABILITY, name));
        let picks = self.sheet.choices.values().flatten();
        picks.filter(|pick| self.rules.traits.get(pick).is_some()).for_each(|pick| found(TRAIT, pick));
    }

    fn takes_difficulty(&self) -> bool {
        check::in_force(self.rules, self.options).roll == Direction::Over
    }

    fn takes_fate(&self) -> bool {
        check::in_force(self.rules, self.options).fate.is_some()
    }

    /// With the best of the values that it names, or with the sheet's first if it names none.
    fn wield(&self, name: &str, weapon: &Weapon) -> Wielding {
        let named = weapon.skills.iter().filter_map(|skill| self.values.named(&NameKey::of(skill)));
        let (stat, score) = named
            .min_by_key(|(_, score)| -score)
            .or_else(|| self.values.iter().next())
            .unwrap_or(("score", 0));
        Wielding {
            stat: stat.into(),
            skill: Sum::of(stat, score).plus_any(weapon.hit, name),
            ..Wielding::default()
        }
    }

    fn prowess(&self) -> Prowess {
        let combat = &self.rules.combat;
        let own = combat.defence.as_ref().and_then(|formula| work_out(formula, &self.values).ok());
        Prowess {
            actions: combat.actions,
            guard: own.or(self.rules.test.difficulty).unwrap_or(USUAL_DEFENCE),
            ..Prowess::default()
        }
    }

    fn buy(
        &self,
        _: &mut Transcript,
        item: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        if self.rules.goods.is_empty() {
            refuse!("This game has no price list. Use /gear add and /pay.");
        }
        Ok(self.rules.goods.find("item", item)?.buy(quantity, balances, &self.rules.terms)?)
    }

    fn initiative(&self, dice: &mut dyn Dice, _: &dyn Names) -> Result<Initiative, Refusal> {
        let formula = &self.rules.combat.initiative;
        // A sheet that lacks a value, having been made before the rules had it, can still join a fight.
        let values = Scope { rules: self.rules, values: &self.values, missing: Some(0) };
        let rolled = formula.roll(dice, &values)?;
        let tiebreak = formula.names().first().and_then(|name| values.value(name)).unwrap_or(0);
        Ok(Initiative {
            sum: Sum::of_dice(DiceRoll::Formula(rolled.into())),
            tiebreak: Tiebreak::Score(tiebreak),
        })
    }

    fn secret_fate(&self) -> Formula {
        // A single one-sided die, less one, is nothing.
        self.rules.start.fate.clone().unwrap_or_else(|| Formula::dice(1, 1, -1))
    }

    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer> {
        advancement::offers(self, balances)
    }

    fn advance(&mut self, t: &mut Transcript, offer: &str, balances: &OwnerBalances) -> Step<SheetChange> {
        let change = advancement::take(self, t, offer, balances)?;
        self.values = self.sheet.all_values(self.rules);
        Ok(change)
    }

    fn damage_track(&self) -> Option<Track> {
        let (name, full) = self.full_health()?;
        // A value that starts at nothing lays nobody low before they are hurt.
        let hurt = |at: i64| at.min(full - 1);
        let dead = self.rules.combat.dead_at.map(|at| Threshold::dead(hurt(at)));
        Some(Track::damage(
            name,
            full,
            self.sheet.damage,
            dead.into_iter().chain([Threshold::down(hurt(0), "down")]),
        ))
    }
}

//! A character in play.

use indexmap::IndexMap;

use super::attribute::Attribute;
use super::character::{Character, STAMINA};
use super::load::{Mass, Might, burden};
use super::rules::Rules;
use super::settings::OVERLOAD;
use super::{advancement, check, edit};
use crate::dice::{Dice, Formula};
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, Field, Health, Initiative, LoadedSheet, Offer, OwnerBalances, SavedSheet, Section, Sheet,
    SheetChange, Tested,
};

pub type AifSheet<'a> = LoadedSheet<'a, Rules, Character>;

impl AifSheet<'_> {
    /// The character under their load. Tests go by this, but capacity doesn't, or an overload would feed on itself.
    pub(super) fn laden(&self) -> Character {
        let mut character = self.sheet.clone();
        if self.options.on(&OVERLOAD) {
            burden(
                &mut character,
                Might::of(self.rules, &self.sheet).overload(self.rules, Mass::of(self.gear)),
            );
        }
        character
    }

    /// Hand-to-hand damage, as dice and points.
    pub(super) fn damage(&self, character: &Character) -> (i64, i64) {
        let force = &self.rules.force;
        let points = character.attribute(Attribute::HandToHand)
            + Might::of(self.rules, character).newtons() / force.per_damage;
        let dice = character.damage_dice.min(points / force.damage_per_die).max(0);
        (dice, points - dice * force.damage_per_die)
    }

    pub(super) fn damage_in_words(&self, character: &Character) -> String {
        match self.damage(character) {
            (0, points) => points.to_string(),
            (dice, 0) => format!("{dice}D"),
            (dice, points) => format!("{dice}D+{points}"),
        }
    }

    /// `7 of 24`, and what that means once it is 0 or less.
    pub(super) fn stamina_in_words(&self) -> String {
        let left = self.sheet.stamina_left();
        let state = match self.health() {
            Health::Dead => ", dead",
            Health::Down => ", must test Consciousness to stay awake",
            Health::Able => "",
        };
        format!("{left} of {}{state}", self.sheet.stamina)
    }
}

impl Sheet for AifSheet<'_> {
    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        format!("{} {}", self.sheet.species, self.sheet.career()).trim_end().into()
    }

    fn layout(&self) -> Vec<Section> {
        self.sections()
    }

    fn values(&self) -> Vec<(String, i64)> {
        let (rules, character) = (self.rules, &self.laden());
        let mut values: IndexMap<_, _> =
            Attribute::all().map(|one| (one.to_string(), character.attribute(one))).collect();
        let bonuses = edit::bonus_names(rules, character)
            .map(|name| (format!("{name} bonus"), rules.figure(character, name)));
        let derived = [
            (STAMINA, character.stamina_left()),
            ("Stage", character.stages.len().try_into().unwrap_or(i64::MAX)),
            ("Force", Might::of(rules, character).newtons()),
            ("Capacity", Might::of(rules, &self.sheet).capacity().whole_kilograms()),
        ];
        let others =
            rules.test_scores(character).into_iter().chain(derived.map(|(name, value)| (name.into(), value)));
        for (name, value) in others.chain(bonuses) {
            values.entry(name).or_insert(value);
        }
        values.into_iter().collect()
    }

    fn stats(&self) -> Vec<String> {
        self.rules.test_scores(&self.sheet).into_iter().map(|(name, _)| name).collect()
    }

    fn opposed_by(&self, stat: &str) -> Option<&str> {
        self.rules.opposing_test(stat)
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<Tested, Refusal> {
        check::test(self.rules, &self.laden(), check, dice)
    }

    fn initiative(&self, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
        let rolled = self.rules.play.initiative.roll(dice, &self.values())?;
        Ok(Initiative {
            total: rolled.total(),
            tiebreak: self.laden().attribute(Attribute::Speed),
            working: rolled.plain(),
        })
    }

    fn secret_fate(&self) -> Formula {
        self.rules.play.secret_fate.clone()
    }

    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer> {
        std::iter::once(self.next_stage(balances)).chain(self.damage_swap()).collect()
    }

    fn advance(&mut self, t: &mut Transcript, offer: &str, balances: &OwnerBalances) -> Step<SheetChange> {
        self.take(t, offer, balances)
    }

    fn xp_in_use(&self) -> i64 {
        self.sheet.skill_in_use(self.rules, self.options)
    }

    fn buy(
        &self,
        _: &mut Transcript,
        item: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        let ware = self.rules.goods.find("item", item)?;
        let added = Mass::kilograms(ware.weight * f64::from(quantity));
        Might::of(self.rules, &self.sheet).bear(Mass::of(self.gear).and(added))?;
        Ok(ware.buy(quantity, balances, &self.rules.terms)?)
    }

    fn fields(&self) -> Vec<Field> {
        edit::fields(self.rules, &self.sheet)
    }

    fn set(&mut self, field: &str, value: &str) -> Result<(), Refusal> {
        edit::set(self.rules, &mut self.sheet, field, value)
    }

    fn enforce_career(&mut self, career: &str) -> Result<SheetChange, Refusal> {
        advancement::dictate(self.rules, &mut self.sheet, career)
    }

    fn harm(&mut self, damage: i64, past_armour: bool) -> Result<String, Refusal> {
        let stopped = if past_armour { 0 } else { self.sheet.armour.min(damage).max(0) };
        let before = self.sheet.stamina_left();
        self.sheet.stamina_lost =
            self.sheet.stamina_lost.saturating_add(damage - stopped).clamp(0, limits::FIGURE);
        let armour = if stopped > 0 { format!("Armour stops {stopped}. ") } else { String::new() };
        Ok(format!("{armour}{STAMINA} {before} → {}.", self.stamina_in_words()))
    }

    fn health(&self) -> Health {
        match self.sheet.stamina_left() {
            left if left < self.rules.play.dying_below => Health::Dead,
            ..=0 => Health::Down,
            1.. => Health::Able,
        }
    }
}

//! A character in play.

use strum::VariantArray;

use super::stats::{Ability, Stat};
use super::{D20Sheet, checks};
use crate::dice::{Dice, Formula};
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, Field, Health, Initiative, Offer, OwnerBalances, SavedSheet, Section, Sheet, SheetChange, Tested,
};

impl Sheet for D20Sheet<'_> {
    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        format!("{} {}", self.sheet.race.name, self.sheet.class_levels())
    }

    fn layout(&self) -> Vec<Section> {
        self.sections()
    }

    /// An ability's name gives its modifier, as in `1d20+DEX`.
    fn values(&self) -> Vec<(String, i64)> {
        let hero = &self.sheet;
        let abilities = Ability::VARIANTS.iter().copied();
        let named = (abilities.clone().map(|ability| (ability.name(), hero.modifier(ability))))
            .chain(Stat::public().map(|stat| (stat.name(), self.total(stat))))
            .chain([("Level", hero.level()), ("HP", self.hit_points_left())])
            .chain([("BAB", self.total(Stat::BaseAttack)), ("DR", self.total(Stat::Reduction))])
            .chain(self.weapons().map(|weapon| (weapon.name, self.attack_with(weapon))))
            .chain(self.skills().map(|skill| (skill.name, self.skill(skill))))
            .chain(abilities.clone().map(|ability| (ability.full(), hero.modifier(ability))));
        let scores = abilities.map(|ability| (format!("{ability} score"), hero.score(ability)));
        named.map(|(name, value)| (name.to_owned(), value)).chain(scores).collect()
    }

    fn stats(&self) -> Vec<String> {
        let abilities = Ability::VARIANTS.iter().map(|ability| ability.name());
        let names = (abilities.chain(checks::ROLLED.map(Stat::name)))
            .chain(self.weapons().map(|weapon| weapon.name))
            .chain(self.skills().map(|skill| skill.name))
            .chain(Ability::VARIANTS.iter().map(|ability| ability.full()));
        names.map(String::from).collect()
    }

    fn opposed_by(&self, stat: &str) -> Option<&str> {
        self.resistance_to(stat)
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<Tested, Refusal> {
        self.test(check, dice)
    }

    fn initiative(&self, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
        Ok(self.roll_initiative(dice))
    }

    fn secret_fate(&self) -> Formula {
        self.rules.action_points.secret.clone()
    }

    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer> {
        vec![self.next_level(balances)]
    }

    fn advance(&mut self, t: &mut Transcript, _offer: &str, _purse: &OwnerBalances) -> Step<SheetChange> {
        let change = self.level_up(t)?;
        self.refresh();
        Ok(change)
    }

    fn xp_in_use(&self) -> i64 {
        self.sheet.xp_for(self.rules, self.sheet.level())
    }

    fn buy(
        &self,
        t: &mut Transcript,
        item: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        self.credit_check(t, item, quantity, balances)
    }

    fn fields(&self) -> Vec<Field> {
        self.editable()
    }

    fn set(&mut self, field: &str, value: &str) -> Result<(), Refusal> {
        self.edit(field, value)?;
        self.refresh();
        Ok(())
    }

    fn harm(&mut self, damage: i64, past_armour: bool) -> Result<String, Refusal> {
        let (damage, lost) = (damage.clamp(-limits::FIGURE, limits::FIGURE), self.sheet.damage.max(0));
        if damage < 0 {
            let healed = lost.min(-damage);
            self.sheet.damage = lost - healed;
            return Ok(format!("Heals {healed}. Hit points: {}.", self.hit_points_in_words()));
        }
        let stopped = if past_armour { 0 } else { self.total(Stat::Reduction).clamp(0, damage) };
        let taken = damage - stopped;
        self.sheet.damage = (lost + taken).min(limits::FIGURE);
        let sum =
            if stopped > 0 { format!(" ({damage} less {stopped} damage reduction)") } else { String::new() };
        let massive = if taken > self.total(Stat::Threshold) && self.hit_points_left() > 0 {
            let dc = self.rules.combat.massive_damage_dc;
            format!(" Massive damage: make a Fortitude save against DC {dc}, or drop to -1.")
        } else {
            String::new()
        };
        Ok(format!("Takes {taken}{sum}. Hit points: {}.{massive}", self.hit_points_in_words()))
    }

    fn health(&self) -> Health {
        match self.hit_points_left() {
            left if left <= self.rules.combat.dead_at || self.sheet.score(Ability::Con) <= 0 => Health::Dead,
            ..=0 => Health::Down,
            1.. => Health::Able,
        }
    }
}

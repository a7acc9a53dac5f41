//! A character in play.

use smol_str::SmolStr;
use strum::VariantArray;

use super::stats::{Ability, Stat};
use super::{D20Sheet, FEAT, RACE, TALENT};
use crate::dice::{Dice, Formula, Names};
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, Initiative, Offer, OwnerBalances, Prowess, SavedSheet, Section, Sheet, SheetChange, TestResult,
    Track, Weapon, Wielding,
};

impl Sheet for D20Sheet<'_> {
    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        format!("{} {}", self.sheet.race.name, self.sheet.class_levels()).trim().into()
    }

    fn layout(&self) -> Vec<Section> {
        self.sections()
    }

    fn opposed_by(&self, stat: &str) -> Option<&str> {
        self.resistance_to(stat)
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        self.test(check, dice)
    }

    fn glance(&self) -> Vec<(String, String)> {
        let scores = Ability::VARIANTS
            .iter()
            .map(|&ability| (ability.name(), format!("{:+}", self.sheet.modifier(ability))));
        let saves = ["Fort", "Ref", "Will"]
            .into_iter()
            .zip(Stat::SAVES.map(|save| format!("{:+}", self.total(save))));
        let rest = [
            ("Def", self.total(Stat::Defense).to_string()),
            ("DR", self.total(Stat::Reduction).to_string()),
            ("Init", format!("{:+}", self.total(Stat::Initiative))),
        ];
        scores.chain(saves).chain(rest).map(|(label, score)| (label.into(), score)).collect()
    }

    fn features(&self, found: &mut dyn FnMut(&'static str, &str)) {
        let character = &self.sheet;
        character.talents.iter().for_each(|held| found(TALENT, &held.name));
        character.feats.iter().for_each(|held| found(FEAT, &held.name));
        found(RACE, &character.race.name);
    }

    fn names_of(&self, stat: &str) -> Vec<SmolStr> {
        self.aliases(stat)
    }

    fn is_added_as_it_is(&self) -> bool {
        true
    }

    fn takes_fate(&self) -> bool {
        true
    }

    fn initiative(&self, dice: &mut dyn Dice, _: &dyn Names) -> Result<Initiative, Refusal> {
        Ok(self.roll_initiative(dice))
    }

    fn secret_fate(&self) -> Formula {
        self.rules.action_points.secret.clone()
    }

    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer> {
        vec![self.next_level(balances)]
    }

    fn advance(&mut self, t: &mut Transcript, _offer: &str, _balances: &OwnerBalances) -> Step<SheetChange> {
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

    fn sell(&self, difficulty: i64, quantity: u32, money: i64, dice: &mut dyn Dice) -> Result<i64, Refusal> {
        self.rules.credit.gain(difficulty, quantity, money, dice)
    }

    fn damage_track(&self) -> Option<Track> {
        Some(self.hit_points())
    }

    fn wield(&self, name: &str, weapon: &Weapon) -> Wielding {
        self.wielding(name, weapon)
    }

    fn prowess(&self) -> Prowess {
        self.fighting_figures()
    }
}

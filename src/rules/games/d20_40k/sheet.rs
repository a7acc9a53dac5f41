//! A character in play.

use super::D20Sheet;
use super::stats::Stat;
use crate::dice::{Dice, Formula};
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, ForcedSave, Initiative, Offer, OwnerBalances, SavedSheet, Section, Sheet, SheetChange, TestResult,
    Track,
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

    fn opposed_by(&self, stat: &str) -> Option<&str> {
        self.resistance_to(stat)
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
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

    fn damage_track(&self) -> Option<Track> {
        Some(self.hit_points())
    }

    fn damage_reduction(&self) -> i64 {
        self.total(Stat::Reduction)
    }

    fn save_against(&self, taken: i64) -> Option<ForcedSave> {
        (taken > self.total(Stat::Threshold)).then(|| ForcedSave {
            cause: "Massive damage",
            stat: Stat::Fortitude.name(),
            difficulty: self.rules.combat.massive_damage_dc,
            or_drop_to: -1,
        })
    }
}

//! A character in play.

use super::character::Character;
use super::rules::Rules;
use super::{advancement, layout};
use crate::dice::{Dice, Formula};
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, Initiative, LoadedSheet, Offer, OwnerBalances, SavedSheet, Section, Sheet, SheetChange, TestResult,
};

pub type AvatarSheet<'a> = LoadedSheet<'a, Rules, Character>;

impl Sheet for AvatarSheet<'_> {
    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        let Character { race, species, age, .. } = &self.sheet;
        format!("{race} {species}, aged {age}").trim_start().into()
    }

    fn layout(&self) -> Vec<Section> {
        layout::sections(self.rules, &self.sheet)
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        self.test(check, dice)
    }

    fn initiative(&self, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
        self.strike_rank(dice)
    }

    fn secret_fate(&self) -> Formula {
        self.rules.fate.secret.clone()
    }

    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer> {
        advancement::offers(self.rules, &self.sheet, balances)
    }

    fn advance(&mut self, t: &mut Transcript, offer: &str, balances: &OwnerBalances) -> Step<SheetChange> {
        advancement::advance(self.rules, &mut self.sheet, t, offer, balances)
    }

    fn buy(
        &self,
        _: &mut Transcript,
        item: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        Ok(self.rules.goods.find("item", item)?.buy(quantity, balances, &self.rules.terms)?)
    }
}

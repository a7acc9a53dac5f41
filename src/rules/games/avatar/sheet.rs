//! A character in play.

use super::attribute::Attribute;
use super::character::Character;
use super::rules::Rules;
use super::{advancement, check, edit, layout};
use crate::dice::{Dice, Formula};
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, Field, Initiative, LoadedSheet, Offer, OwnerBalances, SavedSheet, Section, Sheet, SheetChange,
    Tested,
};

pub type AvatarSheet<'a> = LoadedSheet<'a, Rules, Character>;

impl AvatarSheet<'_> {
    fn scores(&self) -> impl Iterator<Item = (String, i64)> {
        let Self { rules, sheet, .. } = self;
        let attributes =
            Attribute::ALL.map(|attribute| (attribute.to_string(), sheet.attributes.of(attribute)));
        let skills = rules.skill_names(sheet).map(|skill| (skill.into(), rules.skill_value(sheet, skill)));
        attributes.into_iter().chain(skills)
    }
}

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

    fn values(&self) -> Vec<(String, i64)> {
        let actions = *self.rules.actions.at(self.sheet.attributes.of(Attribute::Agl));
        let spelt_out =
            Attribute::ALL.map(|attribute| (attribute.full().into(), self.sheet.attributes.of(attribute)));
        self.scores().chain([("Actions".into(), actions)]).chain(spelt_out).collect()
    }

    fn stats(&self) -> Vec<String> {
        self.scores()
            .map(|(name, _)| name)
            .chain(Attribute::ALL.map(|attribute| attribute.full().into()))
            .collect()
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<Tested, Refusal> {
        check::test(self.rules, &self.sheet, check, dice)
    }

    fn initiative(&self, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
        check::strike_rank(self.rules, &self.sheet, dice)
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

    fn fields(&self) -> Vec<Field> {
        edit::fields(self.rules, &self.sheet)
    }

    fn set(&mut self, field: &str, value: &str) -> Result<(), Refusal> {
        edit::set(self.rules, &mut self.sheet, field, value)
    }
}

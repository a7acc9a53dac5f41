//! A character in play.

use super::attribute::Attribute;
use super::character::Character;
use super::rules::Rules;
use super::{advancement, check, edit, layout};
use crate::dice::{Dice, Formula};
use crate::refusal::Refusal;
use crate::rules::engine::{Step, Transcript};
use crate::rules::{
    Bound, Change, Check, Field, Initiative, Offer, Purse, SavedSheet, Section, Sheet, Tested,
};

pub type Open<'a> = Bound<'a, Rules, Character>;

impl Open<'_> {
    fn scores(&self) -> impl Iterator<Item = (String, i64)> {
        let Self { rules, sheet, .. } = self;
        let attributes =
            Attribute::ALL.map(|attribute| (attribute.to_string(), sheet.attributes.of(attribute)));
        let skills = rules.skill_names(sheet).map(|skill| (skill.into(), rules.skill_value(sheet, skill)));
        attributes.into_iter().chain(skills)
    }
}

impl Sheet for Open<'_> {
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

    fn offers(&self, purse: &Purse) -> Vec<Offer> {
        advancement::offers(self.rules, &self.sheet, purse)
    }

    fn advance(&mut self, t: &mut Transcript, offer: &str, purse: &Purse) -> Step<Change> {
        advancement::advance(self.rules, &mut self.sheet, t, offer, purse)
    }

    fn buy(&self, _: &mut Transcript, item: &str, quantity: u32, purse: &Purse) -> Step<Change> {
        Ok(self.rules.goods.find("item", item)?.buy(quantity, purse, &self.rules.terms)?)
    }

    fn fields(&self) -> Vec<Field> {
        edit::fields(self.rules, &self.sheet)
    }

    fn set(&mut self, field: &str, value: &str) -> Result<(), Refusal> {
        edit::set(self.rules, &mut self.sheet, field, value)
    }
}

//! A character in play.

use smol_str::SmolStr;

use super::attribute::Attribute;
use super::character::Character;
use super::rules::{AFFINITY, AVERSION, DEMEANOUR, Rules};
use super::{advancement, combat, layout};
use crate::dice::{Dice, Formula, Names};
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, Initiative, LoadedSheet, Offer, OwnerBalances, Prowess, SavedSheet, Section, Sheet, SheetChange,
    Sum, TestResult, Threshold, Track, Weapon, Wielding,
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

    fn glance(&self) -> Vec<(String, String)> {
        let scores = Attribute::ALL
            .map(|attribute| (attribute.short().to_owned(), self.sheet.attributes.of(attribute)));
        let dodge = &self.rules.combat.dodge;
        let rest =
            [("Actions".into(), self.actions()), (dodge.clone(), self.rules.skill_value(&self.sheet, dodge))];
        scores.into_iter().chain(rest).map(|(label, score)| (label, score.to_string())).collect()
    }

    fn features(&self, found: &mut dyn FnMut(&'static str, &str)) {
        let Character { demeanours, affinities, aversions, .. } = &self.sheet;
        for (kind, names) in [(DEMEANOUR, demeanours), (AFFINITY, affinities), (AVERSION, aversions)] {
            for name in names {
                found(kind, name);
            }
        }
    }

    fn names_of(&self, stat: &str) -> Vec<SmolStr> {
        Attribute::named(stat)
            .map_or_else(|| vec![stat.into()], |one| vec![one.short().into(), one.full().into()])
    }

    fn takes_fate(&self) -> bool {
        true
    }

    /// With the best of its fighting styles, or with DEX if it names none.
    fn wield(&self, name: &str, weapon: &Weapon) -> Wielding {
        let Self { rules, sheet, .. } = self;
        let style = weapon
            .skills
            .iter()
            .map(|skill| (skill, rules.skill_value(sheet, skill)))
            .min_by_key(|(_, value)| -value);
        let (stat, value) = style.unwrap_or((Attribute::Dex.short(), sheet.attributes.of(Attribute::Dex)));
        let strength = *rules.governing_attribute.at(sheet.attributes.of(Attribute::Str));
        let might = if weapon.is_ranged() { 0 } else { strength };
        Wielding {
            stat: stat.into(),
            skill: Sum::of(stat, value).plus_any(weapon.hit, name),
            might,
            ..Wielding::default()
        }
    }

    fn prowess(&self) -> Prowess {
        let Self { rules, sheet, .. } = self;
        let to_the_head = rules
            .instant_death
            .at(sheet.attributes.of(Attribute::End))
            .split(',')
            .next()
            .map_or(0, combat::points);
        let evasion = rules.skill_value(sheet, &rules.combat.dodge);
        Prowess { actions: self.actions(), evasion, hardiness: to_the_head.max(1), ..Prowess::default() }
    }

    /// The three parts of the wound states, used up in turn.
    fn damage_track(&self) -> Option<Track> {
        let mut parts = self
            .rules
            .wound_states
            .at(self.sheet.attributes.of(Attribute::End))
            .split_whitespace()
            .map(combat::points);
        let [wounded, unconscious, killed] = [(); 3].map(|()| parts.next().unwrap_or(1).max(1));
        let thresholds = [
            Threshold::dead(0),
            Threshold::down(killed, "unconscious"),
            Threshold::warning(killed + unconscious, "wounded"),
        ];
        Some(Track::damage("Life", wounded + unconscious + killed, self.damage, thresholds))
    }

    fn initiative(&self, dice: &mut dyn Dice, _: &dyn Names) -> Result<Initiative, Refusal> {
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

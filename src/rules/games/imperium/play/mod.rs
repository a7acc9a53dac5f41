//! A finished character in play.

mod advances;
mod awakening;
mod birthday;
mod careers;
mod check;
mod encumbrance;
mod layout;
mod offers;
mod properties;

pub use advances::take_advance;
pub use birthday::{AGEING, GROWING, decades_past};
pub use check::attempt;
use smol_str::SmolStr;

use super::character::Character;
use super::rules::{Rules, Species, item};
use super::stats::Stat;
use super::{ABILITY, MUTATION, POWER};
use crate::dice::{Dice, Formula, Names};
use crate::refusal::{Refusal, refuse};
use crate::rules::file::purchase;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, Initiative, LoadedSheet, Offer, OwnerBalances, Prowess, SavedSheet, Section, Sheet, SheetChange,
    TestResult, Threshold, Track, Weapon, Wielding,
};

type ImperiumSheet<'a> = LoadedSheet<'a, Rules, Character>;

impl ImperiumSheet<'_> {
    fn toughness_tens(&self) -> i64 {
        (self.sheet.characteristics[Stat::Toughness] / 10).max(1)
    }
}

impl Sheet for ImperiumSheet<'_> {
    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        format!("{} {}", self.sheet.species, self.sheet.career).trim().into()
    }

    fn layout(&self) -> Vec<Section> {
        layout::sections(self)
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        self.test(check, dice)
    }

    fn glance(&self) -> Vec<(String, String)> {
        Stat::ALL.map(|stat| (stat.short().into(), self.score(stat).to_string())).into()
    }

    fn features(&self, found: &mut dyn FnMut(&'static str, &str)) {
        let Character { abilities, mutations, powers, .. } = &self.sheet;
        for (kind, names) in [(ABILITY, abilities), (MUTATION, mutations), (POWER, powers)] {
            for name in names {
                found(kind, name);
            }
        }
    }

    fn names_of(&self, stat: &str) -> Vec<SmolStr> {
        Stat::named(stat)
            .into_iter()
            .flat_map(|stat| [stat.short(), stat.name()])
            .map(SmolStr::new_static)
            .collect()
    }

    fn takes_difficulty(&self) -> bool {
        false
    }

    fn wield(&self, name: &str, weapon: &Weapon) -> Wielding {
        self.wielding(name, weapon)
    }

    fn prowess(&self) -> Prowess {
        Prowess {
            actions: 2,
            evasion: self.score(Stat::Initiative),
            hardiness: self.toughness_tens(),
            ..Prowess::default()
        }
    }

    /// What bleeding and bare hands take.
    fn damage_track(&self) -> Option<Track> {
        let tens = self.toughness_tens();
        Some(Track::damage(
            "Blood",
            2 * tens,
            self.damage,
            [Threshold::dead(0), Threshold::down(tens, "fainted")],
        ))
    }

    fn initiative(&self, dice: &mut dyn Dice, _: &dyn Names) -> Result<Initiative, Refusal> {
        Ok(self.roll_initiative(dice))
    }

    fn secret_fate(&self) -> Formula {
        self.rules
            .species
            .get(&self.sheet.species)
            .map_or_else(Species::usual_fate, |species| species.fate.clone())
    }

    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer> {
        offers::all(self, balances).into_iter().map(|(_, offer)| offer).collect()
    }

    fn advance(&mut self, t: &mut Transcript, offer: &str, balances: &OwnerBalances) -> Step<SheetChange> {
        offers::take(self, t, offer, balances)
    }

    fn begin_new_ledger(&mut self) {
        self.sheet.studying.values_mut().for_each(|awards| *awards = 0);
    }

    fn buy(
        &self,
        _t: &mut Transcript,
        name: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        let goods = self.rules.goods.find("item on the price list", name)?;
        if goods.is_rare() {
            refuse!(
                "{} is Rare, so no shop has it. If the GM lets you find one, use /gear add and /pay.",
                goods.name
            );
        }
        Ok(purchase(item(goods), goods.price, quantity, balances, &self.rules.terms)?)
    }

    fn enforce_career(&mut self, career: &str) -> Result<SheetChange, Refusal> {
        let career = self.rules.careers.find("career", career)?;
        if career.name == self.sheet.career {
            refuse!("The character's career is {} already.", career.name);
        }
        Ok(careers::enter(self, career))
    }
}

//! A character in play.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::attribute::Attribute;
use super::character::{Character, STAMINA};
use super::force::{Mass, Might, burden};
use super::rules::{ABILITY, Rules};
use super::settings::OVERLOAD;
use super::{advancement, check};
use crate::dice::{Dice, Formula, Names};
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Check, DiceRoll, Initiative, LoadedSheet, Offer, OwnerBalances, Prowess, SavedSheet, Section, Sheet,
    SheetChange, Sum, TestResult, Threshold, Tiebreak, Track, Weapon, Wielding,
};

const MELEE_ATTACK: &str = "Melee attack";
const RANGED_ATTACK: &str = "Ranged attack";

pub type AifSheet<'a> = LoadedSheet<'a, Rules, Character>;

impl AifSheet<'_> {
    /// The character under their load. Tests go by this, but capacity doesn't, or an overload would feed on itself.
    pub(super) fn laden(&self) -> Cow<'_, Character> {
        let mut character = Cow::Borrowed(&self.sheet);
        if self.options.on(&OVERLOAD) {
            burden(
                character.to_mut(),
                Might::of(self.rules, &self.sheet).overload(self.rules, Mass::of(self.gear)),
            );
        }
        character
    }

    fn test_score(&self, test: &str) -> Sum {
        self.rules
            .tests
            .get(test)
            .map(|found| self.rules.itemised(&self.laden(), found.name, &found))
            .unwrap_or_default()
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

    pub(super) fn stamina(&self) -> Track {
        let thresholds = [
            Threshold::dead(self.rules.play.dying_below.saturating_sub(1)),
            Threshold::warning(0, "must test Consciousness to stay awake"),
        ];
        Track::damage(STAMINA, self.sheet.stamina, self.sheet.stamina_lost, thresholds)
    }
}

impl Sheet for AifSheet<'_> {
    fn is_added_as_it_is(&self) -> bool {
        true
    }

    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        format!("{} {}", self.sheet.species, self.sheet.career()).trim_end().into()
    }

    fn layout(&self) -> Vec<Section> {
        self.sections()
    }

    fn opposed_by(&self, stat: &str) -> Option<&str> {
        self.rules.opposing_test(stat)
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        check::test(self.rules, &self.laden(), check, dice)
    }

    fn glance(&self) -> Vec<(String, String)> {
        let laden = self.laden();
        let labels = ["Str", "Spd", "Agi", "Int", "Will", "Awar", "HtH"];
        let scores =
            labels.into_iter().zip(Attribute::all().map(|attribute| laden.attribute(attribute).to_string()));
        let defences = ["Duck", "Parry"].map(|test| (test, format!("{:+}", self.test_score(test).total())));
        scores.chain(defences).map(|(label, score)| (label.into(), score)).collect()
    }

    fn features(&self, found: &mut dyn FnMut(&'static str, &str)) {
        self.sheet.abilities.iter().for_each(|name| found(ABILITY, name));
    }

    fn names_of(&self, stat: &str) -> Vec<SmolStr> {
        let test = self
            .rules
            .tests
            .get_exactly(stat)
            .map_or_else(|| stat.rsplit_once(' ').map_or(stat, |(test, _)| test), |_| stat);
        let more: &[&str] = match test {
            MELEE_ATTACK | RANGED_ATTACK => &["Attack"],
            "Duck" => &["Dodge", "Defence"],
            "Parry" => &["Defence"],
            _ => &[],
        };
        [test].into_iter().chain(more.iter().copied()).map(SmolStr::new).collect()
    }

    fn initiative(&self, dice: &mut dyn Dice, values: &dyn Names) -> Result<Initiative, Refusal> {
        let rolled = DiceRoll::of(&self.rules.play.initiative, dice, values)?;
        let speed = self.laden().attribute(Attribute::Speed);
        Ok(Initiative { sum: Sum::of_dice(rolled), tiebreak: Tiebreak::Score(speed) })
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

    fn enforce_career(&mut self, career: &str) -> Result<SheetChange, Refusal> {
        advancement::dictate(self.rules, &mut self.sheet, career)
    }

    fn damage_track(&self) -> Option<Track> {
        Some(self.stamina())
    }

    fn wield(&self, name: &str, weapon: &Weapon) -> Wielding {
        let (laden, stat) = (self.laden(), if weapon.is_ranged() { RANGED_ATTACK } else { MELEE_ATTACK });
        let (dice, points) = if weapon.is_ranged() { (0, 0) } else { self.damage(&laden) };
        let fitting = if weapon.is_unarmed() { 0 } else { laden.bonus("Weapon fitting") };
        Wielding {
            might_roll: None,
            stat: stat.into(),
            skill: self.test_score(stat).plus_any(weapon.hit, name).plus_any(fitting, "Weapon fitting"),
            might: points + laden.bonus("Damage"),
            might_dice: u32::try_from(dice).unwrap_or(0).min(check::MOST_DICE),
        }
    }

    fn prowess(&self) -> Prowess {
        let [guard, evasion] = ["Parry", "Duck"].map(|test| self.test_score(test).total());
        Prowess { actions: 1, guard, evasion, hide: self.sheet.armour, ..Prowess::default() }
    }
}

//! Tests: a D100 at or under a characteristic.

use super::ImperiumSheet;
use super::encumbrance::Load;
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::rules::games::imperium::character::AMBIDEXTROUS;
use crate::rules::games::imperium::stats::Stat;
use crate::rules::{
    Against, Attempt, Check, DiceRoll, Initiative, RollUnder, Sum, Term, TestResult, TieRule, Tiebreak,
    Weapon, Wielding,
};
use crate::text;

impl ImperiumSheet<'_> {
    fn target(&self, stat: Stat, check: &Check) -> Sum {
        let load = if stat == Stat::Initiative { Load::of(self).initiative } else { 0 };
        let hand = if check.off_hand && self.sheet.is_ambidextrous() {
            Term::new(0, AMBIDEXTROUS)
        } else {
            Term::new(self.rules.play.off_hand, "off hand")
        };
        Sum::of(stat.short(), self.sheet.characteristics[stat])
            .plus_any(load, "encumbered")
            .off_hand(check, hand)
            .modified(check)
    }

    pub(super) fn wielding(&self, name: &str, weapon: &Weapon) -> Wielding {
        let (play, scores) = (&self.rules.play, &self.sheet.characteristics);
        let stat = if weapon.is_ranged() { Stat::BallisticSkill } else { Stat::WeaponSkill };
        let is_trained = weapon
            .needs
            .iter()
            .all(|needed| self.sheet.abilities.iter().any(|held| text::same(held, needed)));
        let skill = Sum::of(stat.short(), scores[stat]).plus_any(weapon.hit, name);
        let is_by_hand = !weapon.is_ranged() || weapon.traits.has("thrown");
        Wielding {
            stat: stat.short().into(),
            skill: skill.plus_any(if is_trained { 0 } else { play.untrained }, "untrained"),
            might: if is_by_hand { (scores[Stat::Strength] - play.mighty_over).max(0) / 10 } else { 0 },
            ..Wielding::default()
        }
    }

    /// A characteristic as it is tested.
    pub(super) fn score(&self, stat: Stat) -> i64 {
        self.target(stat, &Check::default()).total()
    }

    pub(super) fn test(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        if check.difficulty.is_some() {
            refuse!(
                "Imperium's tests have no difficulty to beat. Make one harder with a modifier, such as -20."
            );
        }
        if check.spend_fate {
            refuse!(
                "In Imperium {} save lives, and don't change a roll. Use /fate spend.",
                self.rules.terms.fate_plural()
            );
        }
        let Some(stat) = Stat::named(check.stat) else { refuse!("{} is not a characteristic.", check.stat) };
        let own = Attempt::Under(attempt(self.target(stat, check), dice));
        let against = check
            .against
            .as_ref()
            .map_or(Against::Nothing, |other| other.making(Attempt::Under(attempt(other.sum(), dice))));
        Ok(TestResult::by_margin(own, against, TieRule::Stands))
    }

    pub(super) fn roll_initiative(&self, dice: &mut dyn Dice) -> Initiative {
        let sum = self.target(Stat::Initiative, &Check::default());
        Initiative { sum, tiebreak: Tiebreak::Roll(DiceRoll::all(1, 6, dice)) }
    }
}

pub fn attempt(target: Sum, dice: &mut dyn Dice) -> RollUnder {
    let roll = DiceRoll::all(1, 100, dice);
    // 100 is read from the dice as 00.
    let is_matched = roll.total() % 11 == 0 || roll.total() == 100;
    RollUnder { is_matched, ..RollUnder::new(target, roll) }
}

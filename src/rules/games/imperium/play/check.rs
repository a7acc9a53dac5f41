//! Tests: a D100 at or under a characteristic.

use super::ImperiumSheet;
use super::encumbrance::Load;
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::rules::games::imperium::character::AMBIDEXTROUS;
use crate::rules::games::imperium::stats::Stat;
use crate::rules::{
    Against, Attempt, Check, DiceRoll, Initiative, Modifier, RollUnder, Sum, TestResult, TieRule, Tiebreak,
    When,
};

impl ImperiumSheet<'_> {
    fn modifiers(&self) -> Vec<Modifier> {
        let load = Some(Load::of(self).initiative).filter(|&amount| amount != 0);
        let load = load.map(|amount| {
            Modifier::new("encumbered", amount, When::Always).only_to(Stat::Initiative.short())
        });
        let hand = if self.sheet.is_ambidextrous() {
            Modifier::new(AMBIDEXTROUS, 0, When::OffHand)
        } else {
            Modifier::off_hand(self.rules.play.off_hand)
        };
        load.into_iter().chain([hand]).collect()
    }

    fn target(&self, stat: Stat, check: &Check) -> Sum {
        Sum::of(stat.short(), self.sheet.characteristics[stat]).modified(
            &self.modifiers(),
            stat.short(),
            check,
        )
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
        let own = attempt(self.target(stat, check), dice);
        let against = check
            .against
            .as_ref()
            .map_or(Against::Nothing, |other| other.making(attempt(Sum::of(other.stat, other.score), dice)));
        Ok(TestResult::by_margin(own, against, TieRule::Stands))
    }

    pub(super) fn roll_initiative(&self, dice: &mut dyn Dice) -> Initiative {
        let sum = self.target(Stat::Initiative, &Check::default());
        Initiative { sum, tiebreak: Tiebreak::Roll(DiceRoll::all(1, 6, dice)) }
    }
}

fn attempt(target: Sum, dice: &mut dyn Dice) -> Attempt {
    let roll = DiceRoll::all(1, 100, dice);
    // 100 is read from the dice as 00.
    let is_matched = roll.total() % 11 == 0 || roll.total() == 100;
    Attempt::Under(RollUnder { is_matched, ..RollUnder::new(target, roll) })
}

//! Fighting in a custom game: its own test to hit, and damage off the value that it names as health.

use super::rules::Rules;
use crate::dice::Dice;
use crate::refusal::Refusal;
use crate::rules::fight::{Clash, Combat, Defended, Landing, Streams};
use crate::rules::{Actor, Against, Attempt, Check, Decider, Figure, Subject, Sum, TestOutcome};

impl Combat for Rules {
    fn aim(&self, clash: &Clash, dice: &mut Streams) -> Result<Landing, Refusal> {
        let Clash { attacker, target, armed, .. } = clash;
        let (effects, unseen) = clash.skill(dice.of(attacker));
        let modifiers = clash.defence(Figure::Defence, &[], dice.hidden).total();
        let is_over = attacker.sheet().takes_difficulty();
        let needed = is_over.then(|| target.prowess().guard + modifiers - unseen);
        // The first term is the score, which the test adds for itself.
        let effects = Sum { terms: effects.terms.into_iter().skip(1).collect() };
        let check = Check { stat: &armed.wielding.stat, effects, difficulty: needed, ..Check::default() };
        let result = attacker.sheet().check(&check, dice.of(attacker))?;

        let margin = result.margin() + if is_over { 0 } else { unseen - modifiers };
        let is_decided = matches!(
            result.outcome,
            TestOutcome::Passed(Decider::Critical) | TestOutcome::Failed(Decider::Critical)
        );
        let is_hit = if is_decided { result.passed() == Some(true) } else { margin >= 0 };
        let needed = if let Against::Number { number, .. } = result.against { Some(number) } else { None };
        let mut landing = Landing {
            needed,
            is_critical: is_hit && is_decided,
            ..Landing::new(result.attempt, is_hit, margin)
        };
        landing.short = (!is_hit && !is_decided && self.test.fate.is_some()).then_some((0, -margin));

        let can_dodge = is_hit && !is_decided && target.is_ready();
        if let Some(stat) = self
            .combat
            .dodge
            .as_ref()
            .filter(|stat| can_dodge && crate::dice::Names::value(*target, stat).is_some())
        {
            let scene = Figure::Dodge.into();
            let dodge =
                target.check_in(&Subject::plain(stat), Check::default(), scene, dice.of(target))?.result;
            let worked = match &dodge.attempt {
                Attempt::Over(sum) => sum.total() > landing.attempt.result(),
                Attempt::Under(_) => dodge.passed() == Some(true),
            };
            (landing.hits, landing.defence) =
                ((!worked).into(), Some(Defended::new("dodges", Some(dodge.attempt), worked)));
        }
        landing.hits *= clash.hits(margin);
        Ok(landing)
    }

    fn fate(&self, _: &Actor, _: i64, _: &mut dyn Dice) -> Option<Sum> {
        self.test.fate.map(|bonus| Sum::of("fate", bonus))
    }
}

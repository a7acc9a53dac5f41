//! Passive and opposed tests (chapter 4), and Strike Rank (chapter 5).

use super::attribute::Attribute;
use super::sheet::AvatarSheet;
use crate::dice::{Dice, NoNames, Replay};
use crate::refusal::{Refusal, refuse};
use crate::rules::{
    Against, Attempt, Check, Decider, DiceRoll, Initiative, Sum, Term, TestOutcome, TestResult, TieRule,
    Tiebreak,
};

pub const DIE: u32 = 20;

impl AvatarSheet<'_> {
    /// An attribute, or a skill with the traits that govern it.
    pub(super) fn score(&self, stat: &str) -> Sum {
        let Self { rules, sheet, .. } = self;
        Attribute::named(stat).map_or_else(
            || rules.itemised(sheet, stat),
            |attribute| Sum::of(stat, sheet.attributes.of(attribute)),
        )
    }

    pub(super) fn test(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        let Self { rules, sheet, .. } = self;
        let own = self.score(check.stat);
        // A trait that governs the skill has counted already.
        let mut check = check.clone();
        check
            .effects
            .terms
            .retain(|effect| own.terms.iter().skip(1).all(|term| term.source != effect.source));
        let hand = if sheet.ambidextrous {
            Term::new(0, "ambidextrous")
        } else {
            Term::new(rules.tests.off_hand, "off hand")
        };
        let score = own.off_hand(&check, hand).modified(&check);
        match (check.difficulty, &check.against) {
            (Some(_), Some(_)) => refuse!("A test has a difficulty or an opponent. Leave one of them out."),
            (Some(difficulty), None) => self.passive(score, difficulty, check.spend_fate, dice),
            (None, Some(other)) => {
                let first = dice.roll(DIE);
                let against = other.making(attempt(other.sum(), false, dice));
                let own = attempt(score, check.spend_fate, &mut Replay::new(vec![first], dice));
                Ok(TestResult::by_margin(own, against, TieRule::AnotherDie(DIE)))
            }
            (None, None) => {
                let own = attempt(score, check.spend_fate, dice);
                let enough_for = rules.difficulties.reached_by(own.result()).cloned();
                Ok(TestResult::new(own, Against::Nothing, TestOutcome::Total { enough_for }))
            }
        }
    }

    fn passive(
        &self,
        score: Sum,
        difficulty: i64,
        fated: bool,
        dice: &mut dyn Dice,
    ) -> Result<TestResult, Refusal> {
        let grades = &self.rules.difficulties;
        let (least, most) = grades.ends();
        if !(least..=most).contains(&difficulty) {
            refuse!("A difficulty is from {least} ({}) to {most} ({}).", grades.at(least), grades.at(most));
        }
        let against =
            Against::Number { number: difficulty, name: "", grade: Some(grades.at(difficulty).clone()) };
        if score.total() <= difficulty {
            return Ok(TestResult::by_margin(attempt(score, fated, dice), against, TieRule::Stands));
        }
        if fated {
            refuse!(
                "That succeeds without a roll, so keep the {} and test without it.",
                self.rules.terms.fate
            );
        }
        Ok(TestResult::new(Attempt::Over(score), against, TestOutcome::Passed(Decider::Automatic)))
    }

    pub(super) fn actions(&self) -> i64 {
        *self.rules.actions.at(self.sheet.attributes.of(Attribute::Agl))
    }

    pub(super) fn strike_rank(&self, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
        let dexterity = self.sheet.attributes.of(Attribute::Dex);
        let rolled = DiceRoll::of(self.rules.initiative.at(dexterity), dice, &NoNames)?;
        Ok(Initiative {
            sum: Sum::of_dice(rolled).plus(self.actions(), "Actions"),
            tiebreak: Tiebreak::Score(dexterity),
        })
    }
}

/// What fate does in play is a house rule: a second die, and the better of the two.
fn attempt(score: Sum, fated: bool, dice: &mut dyn Dice) -> Attempt {
    Attempt::Over(if fated {
        score.plus_dice(DiceRoll::best_of(2, DIE, dice), "by fate")
    } else {
        score.plus_dice(DiceRoll::all(1, DIE, dice), "")
    })
}

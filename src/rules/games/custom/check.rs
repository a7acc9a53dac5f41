//! A custom game's test: over a difficulty, or under a value.

use std::borrow::Cow;

use super::rules::{Direction, Rules, SCORE, Test};
use crate::dice::{Dice, Formula, NameKey, NoNames};
use crate::limits::FIGURE;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::Span;
use crate::rules::{
    Against, Attempt, Check, Decider, DiceRoll, Options, RollUnder, Setting, SettingKind, Sum, Terms,
    TestOutcome, TestResult, TieRule,
};

const TESTS: [&str; 6] = ["rules file", "d20 plus", "2d6 plus", "d100 under", "d20 under", "3d6 under"];

/// Lets a group pick a common test without writing a file.
pub const TEST: Setting = Setting::new(
    "test",
    "Test",
    "What /check rolls: dice plus a value, or dice under it. Without a rules file, d20 plus.",
    SettingKind::OneOf(&TESTS),
);

pub fn in_force<'r>(rules: &'r Rules, options: &Options) -> Cow<'r, Test> {
    let setting = options.get(&TEST);
    let common = setting.split_once(' ').and_then(|(dice, word)| {
        let dice = dice.parse().ok().filter(Formula::has_dice)?;
        Some(Test {
            dice,
            roll: if word == "under" { Direction::Under } else { Direction::Over },
            ..Test::default()
        })
    });
    common.map_or(Cow::Borrowed(&rules.test), Cow::Owned)
}

impl Test {
    pub fn make(
        &self,
        terms: &Terms,
        check: &Check,
        score: i64,
        dice: &mut dyn Dice,
    ) -> Result<TestResult, Refusal> {
        if check.difficulty.is_some() && (self.roll == Direction::Under || check.against.is_some()) {
            refuse!("This test has no difficulty to reach. Give a modifier instead.");
        }
        if check.spend_fate && self.fate.is_none() {
            refuse!("This game's {} add nothing to a roll. Use /fate spend.", terms.fate_plural());
        }
        let (own, outright) = self.attempt(check, score, dice)?;
        let Some(other) = &check.against else {
            let target = check.difficulty.or(self.difficulty).filter(|_| self.roll == Direction::Over);
            let result =
                TestResult::by_margin(own, target.map_or(Against::Nothing, Against::number), TieRule::Stands);
            return Ok(result.unless(outright.map(|passed| TestOutcome::decided(passed, Decider::Critical))));
        };
        // A critical beats any ordinary roll, and a fumble loses to any.
        let (theirs, their_outright) = self.attempt(
            &Check { stat: other.stat, effects: other.effects.clone(), ..Check::default() },
            other.score,
            dice,
        )?;
        let [ours, others] = [outright, their_outright]
            .map(|outright| outright.map_or(0, |passed| if passed { 1 } else { -1 }));
        let decided = (ours != others).then(|| TestOutcome::decided(ours > others, Decider::Critical));
        Ok(TestResult::by_margin(own, other.making(theirs), TieRule::Stands).unless(decided))
    }

    /// One side's roll, and whether a critical or a fumble passed it or failed it outright.
    fn attempt(
        &self,
        check: &Check,
        score: i64,
        dice: &mut dyn Dice,
    ) -> Result<(Attempt, Option<bool>), Refusal> {
        let (stat, key) = (check.stat, NameKey::of(check.stat));
        let listed =
            self.value_for.as_ref().is_none_or(|names| names.iter().any(|name| NameKey::of(name) == key));
        let value = self
            .value
            .as_ref()
            .filter(|_| listed)
            .map_or(Ok(score), |formula| formula.work_out(&vec![(SCORE, score)]))?
            .clamp(-FIGURE, FIGURE);
        let fate = self.fate.filter(|_| check.spend_fate).unwrap_or(0);
        let roll = DiceRoll::of(&self.dice, dice, &NoNames)?;
        let hits = |span: Option<Span>| span.is_some_and(|span| span.contains(roll.total()));
        let outright = hits(self.critical).then_some(true).or(hits(self.fumble).then_some(false));
        let attempt = match self.roll {
            Direction::Over => {
                Attempt::Over(Sum::of_dice(roll).plus(value, stat).plus_any(fate, "fate").modified(check))
            }
            Direction::Under => Attempt::Under(RollUnder::new(
                Sum::of(stat, value).plus_any(fate, "fate").modified(check),
                roll,
            )),
        };
        Ok((attempt, outright))
    }
}

//! Tests: dice under a score, or dice and a score against a total.

use super::attribute::{Attribute, by_score};
use super::character::Character;
use super::rules::{Rules, Style, Test};
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::rules::{
    Against, Attempt, Check, Decider, DiceRoll, Opponent, RollUnder, Sum, TestOutcome, TestResult, TieRule,
};

pub const SIDES: u32 = 6;
pub const MOST_DICE: u32 = 100;

/// A test as a member names it: `Duck`, or `Duck 3D` for other than the usual combat dice.
#[derive(Clone, Copy)]
struct NamedTest<'r> {
    test: &'r Test,
    dice: u32,
}

impl Rules {
    /// An attribute, or a bonus together with what an attribute adds to it.
    pub fn figure(&self, character: &Character, name: &str) -> i64 {
        if let Some(attribute) = Attribute::spelt(name) {
            return character.attribute(attribute);
        }
        let innate = self
            .bonuses
            .get_exactly(name)
            .and_then(|bonus| Some(by_score(&bonus.by_score, character.attribute(bonus.attribute?))));
        character.bonus(name) + innate.unwrap_or_default()
    }

    pub fn score(&self, character: &Character, test: &Test) -> i64 {
        let below_zero = if test.style == Style::Awake { character.stamina_left().min(0) } else { 0 };
        test.adds.iter().map(|name| self.figure(character, name)).sum::<i64>() + below_zero
    }

    /// A test's score, with each thing that it adds under its own name.
    pub fn itemised(&self, character: &Character, stat: &str, test: &Test) -> Sum {
        let Some((first, rest)) = test.adds.split_first().filter(|(_, rest)| !rest.is_empty()) else {
            return Sum::of(stat, self.score(character, test));
        };
        rest.iter().fold(Sum::of(first, self.figure(character, first)), |sum, name| {
            sum.plus_any(self.figure(character, name), name)
        })
    }

    /// The test that meets this one, where it is another.
    pub fn opposing_test(&self, stat: &str) -> Option<&str> {
        self.test_named(stat).ok()?.test.against.as_deref()
    }

    fn test_named(&self, stat: &str) -> Result<NamedTest<'_>, Refusal> {
        let counted = || {
            let (name, count) = stat.strip_suffix('D')?.rsplit_once(' ')?;
            let test = self.tests.get(name).filter(|test| test.style.takes_combat_dice())?.entry;
            Some(NamedTest {
                test,
                dice: count.parse().ok().filter(|dice| *dice <= self.play.most_combat_dice)?,
            })
        };
        counted().map_or_else(
            || {
                let test = self.tests.find("test", stat)?.entry;
                Ok(NamedTest {
                    test,
                    dice: if test.style.takes_combat_dice() { self.play.combat_dice } else { test.dice },
                })
            },
            Ok,
        )
    }
}

pub fn test(
    rules: &Rules,
    character: &Character,
    check: &Check,
    dice: &mut dyn Dice,
) -> Result<TestResult, Refusal> {
    let named = rules.test_named(check.stat)?;
    let (style, contested) = (named.test.style, check.difficulty.is_some() || check.against.is_some());
    if check.off_hand || check.spend_fate {
        refuse!(
            "AIF's tests have no rule for the off hand or for {}. Use a modifier instead.",
            rules.terms.fate_plural()
        );
    }
    if check.difficulty.is_some() && check.against.is_some() {
        refuse!("Give either the referee's total as the difficulty, or an opponent.");
    }
    if style == Style::Awake && contested {
        refuse!("{} is rolled under the character's own score, with no difficulty or opponent.", check.stat);
    }
    // Only an opponent's score is known here, so their bonus dice would be left out.
    let has_bonus_dice =
        |other: &&Opponent| rules.test_named(other.stat).is_ok_and(|named| named.test.more_dice.is_some());
    if let Some(Opponent { name, stat, .. }) = check.against.as_ref().filter(has_bonus_dice) {
        refuse!(
            "{stat} is not rolled as an opponent's test. Have {name} roll it, and give that total as the difficulty."
        );
    }

    let more = named.test.more_dice.as_ref().map_or(0, |name| rules.figure(character, name));
    let roll = throw(named.dice + u32::try_from(more).unwrap_or(0), dice);
    let score = rules.itemised(character, check.stat, named.test).modified(check);
    if !contested && matches!(style, Style::Under | Style::Beat | Style::Awake) {
        return Ok(roll_under(style, score, roll));
    }

    let (own_is_sure, mut other_is_sure) = (is_sure(style, &roll), false);
    let against = match (&check.against, check.difficulty) {
        (Some(other), _) => {
            // An opponent rolls their own test's dice or, where they name a bare value, the same as the tester.
            let theirs = rules.test_named(other.stat).unwrap_or(named);
            let roll = throw(theirs.dice, dice);
            other_is_sure = is_sure(theirs.test.style, &roll);
            other.making(Attempt::Over(other.sum().plus_dice(roll, "")))
        }
        (None, difficulty) => difficulty.map_or(Against::Nothing, Against::number),
    };
    let own = Attempt::Over(score.plus_dice(roll, ""));
    let is_level = check.difficulty == Some(own.result());
    let result = TestResult::by_margin(own, against, TieRule::Stands);
    let decided = match (own_is_sure, other_is_sure) {
        (true, true) => Some(TestOutcome::Tied(TieRule::Uncertain)),
        (true, false) => Some(TestOutcome::Passed(Decider::Double(SIDES))),
        (false, true) => Some(TestOutcome::Failed(Decider::OpponentsDouble(SIDES))),
        (false, false) => match style {
            Style::Stealth if is_level || result.is_tied() => Some(TestOutcome::Tied(TieRule::Uncertain)),
            Style::Combat if is_level || result.is_tied() => Some(TestOutcome::Tied(TieRule::HalfDamage)),
            Style::Beat if is_level => Some(TestOutcome::Failed(Decider::Equalled)),
            _ => None,
        },
    };
    Ok(result.unless(decided))
}

fn throw(count: u32, dice: &mut dyn Dice) -> DiceRoll {
    DiceRoll::all(count.min(MOST_DICE), SIDES, dice)
}

fn roll_under(style: Style, target: Sum, roll: DiceRoll) -> TestResult {
    let under = RollUnder { is_strict: style == Style::Awake, ..RollUnder::new(target, roll) };
    let is_saved = style == Style::Awake && under.roll.is_double(1) && under.margin() < 0;
    TestResult::by_margin(Attempt::Under(under), Against::Nothing, TieRule::Stands)
        .unless(is_saved.then_some(TestOutcome::Passed(Decider::Double(1))))
}

/// Whether it succeeds whatever the totals.
fn is_sure(style: Style, roll: &DiceRoll) -> bool {
    style == Style::Stealth && roll.is_double(SIDES)
}

//! Tests: dice under a score, or dice and a score against a total.

use std::cmp::Ordering;

use itertools::join;

use super::attribute::{Attribute, by_score};
use super::character::Character;
use super::rules::{Rules, Style, Test};
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Check, Opponent, Tested, by_margin, term};

const SIDES: u32 = 6;
pub const MOST_DICE: u32 = 100;

/// A test as a member names it: `Duck`, or `Duck 3D` for other than the usual combat dice.
#[derive(Clone, Copy)]
struct Pool<'r> {
    test: &'r Test,
    dice: u32,
}

struct Throw {
    faces: Vec<u32>,
}

impl Throw {
    fn of(count: u32, dice: &mut dyn Dice) -> Self {
        Self { faces: (0..count.min(MOST_DICE)).map(|_| dice.roll(SIDES)).collect() }
    }

    fn total(&self) -> i64 {
        self.faces.iter().copied().map(i64::from).sum()
    }

    /// Whether it is a double, or better, of this face.
    fn is_all(&self, face: u32) -> bool {
        self.faces.len() > 1 && self.faces.iter().all(|&rolled| rolled == face)
    }

    fn shown(&self) -> String {
        match self.faces.len() {
            0 => "no dice".into(),
            count => format!("{count}d{SIDES} ({})", join(&self.faces, ", ")),
        }
    }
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

    fn score(&self, character: &Character, test: &Test) -> i64 {
        let below_zero = if test.style == Style::Awake { character.stamina_left().min(0) } else { 0 };
        test.adds.iter().map(|name| self.figure(character, name)).sum::<i64>() + below_zero
    }

    /// Every test with its score: first by their plain names, then the combat tests with each count of dice.
    pub fn test_scores(&self, character: &Character) -> Vec<(String, i64)> {
        let scored = || self.tests.iter().map(|test| (test, self.score(character, &test)));
        let counted =
            scored().filter(|(test, _)| test.style.takes_combat_dice()).flat_map(|(test, score)| {
                (0..=self.play.most_combat_dice).map(move |dice| (format!("{} {dice}D", test.name), score))
            });
        scored().map(|(test, score)| (test.name.into(), score)).chain(counted).collect()
    }

    /// The test that meets this one, where it is another.
    pub fn opposing_test(&self, stat: &str) -> Option<&str> {
        self.pool_for(stat).ok()?.test.against.as_deref()
    }

    fn pool_for(&self, stat: &str) -> Result<Pool<'_>, Refusal> {
        let counted = || {
            let (name, count) = stat.strip_suffix('D')?.rsplit_once(' ')?;
            let test = self.tests.get(name).filter(|test| test.style.takes_combat_dice())?.entry;
            Some(Pool { test, dice: count.parse().ok().filter(|dice| *dice <= self.play.most_combat_dice)? })
        };
        counted().map_or_else(
            || {
                let test = self.tests.find("test", stat)?.entry;
                Ok(Pool {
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
) -> Result<Tested, Refusal> {
    let pool = rules.pool_for(check.stat)?;
    let (style, contested) = (pool.test.style, check.difficulty.is_some() || check.against.is_some());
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
        |opponent: &&Opponent| rules.pool_for(opponent.stat).is_ok_and(|pool| pool.test.more_dice.is_some());
    if let Some(Opponent { name, stat, .. }) = check.against.as_ref().filter(has_bonus_dice) {
        refuse!(
            "{stat} is not rolled as an opponent's test. Have {name} roll it, and give that total as the difficulty."
        );
    }
    let more = pool.test.more_dice.as_ref().map_or(0, |name| rules.figure(character, name));
    let throw = Throw::of(pool.dice + u32::try_from(more).unwrap_or(0), dice);
    let base = rules.score(character, pool.test);
    let score = base.saturating_add(check.modifier);
    let scored = match check.modifier {
        0 => format!("{} {base}", check.stat),
        modifier => format!("{} {base}{}", check.stat, term(modifier, "")),
    };
    if !contested && matches!(style, Style::Under | Style::Beat | Style::Awake) {
        return Ok(roll_under(style, &scored, score, &throw));
    }
    let total = score.saturating_add(throw.total());
    let own = Side {
        total,
        working: format!("{scored} + {} = {total}", throw.shown()),
        sure: is_sure(style, &throw),
    };
    let other = match (&check.against, check.difficulty) {
        (Some(opponent), _) => opposing(rules, opponent, pool, dice),
        (None, Some(total)) => Side { total, working: total.to_string(), sure: false },
        (None, None) if own.sure => {
            return Ok(Tested { working: own.working, verdict: SURE.into(), passed: Some(true) });
        }
        (None, None) => return Ok(Tested { working: own.working, verdict: total.to_string(), passed: None }),
    };
    let (verdict, passed) = judge(style, &own, &other, check.against.is_some());
    Ok(Tested { working: format!("{} against {}", own.working, other.working), verdict, passed })
}

fn roll_under(style: Style, scored: &str, score: i64, throw: &Throw) -> Tested {
    let (most, rule) =
        if style == Style::Awake { (score.saturating_sub(1), "under") } else { (score, "at or under") };
    let (passed, lucky) = (throw.total() <= most, style == Style::Awake && throw.is_all(1));
    let verdict = if lucky && !passed {
        "Success on a double 1".into()
    } else {
        by_margin(passed, most.abs_diff(throw.total()))
    };
    let working = format!("{} = {}, to be {rule} {scored}", throw.shown(), throw.total());
    Tested { working, verdict, passed: Some(passed || lucky) }
}

const SURE: &str = "Success on a double 6";

struct Side {
    total: i64,
    working: String,
    /// It succeeds whatever the totals.
    sure: bool,
}

fn is_sure(style: Style, throw: &Throw) -> bool {
    style == Style::Stealth && throw.is_all(SIDES)
}

/// An opponent rolls their own test's dice, or where they name a bare value, the same as the tester.
fn opposing(rules: &Rules, opponent: &Opponent, tester: Pool, dice: &mut dyn Dice) -> Side {
    let pool = rules.pool_for(opponent.stat).unwrap_or(tester);
    let throw = Throw::of(pool.dice, dice);
    let total = opponent.score.saturating_add(throw.total());
    let working =
        format!("{}'s {} {} + {} = {total}", opponent.name, opponent.stat, opponent.score, throw.shown());
    Side { total, working, sure: is_sure(pool.test.style, &throw) }
}

fn judge(style: Style, own: &Side, other: &Side, opposed: bool) -> (String, Option<bool>) {
    let uncertain = ("A tie: uncertain".into(), None);
    let margin = own.total.abs_diff(other.total);
    match (own.sure, other.sure, own.total.cmp(&other.total)) {
        (true, true, _) => uncertain,
        (true, false, _) => (SURE.into(), Some(true)),
        (false, true, _) => ("Failure against a double 6".into(), Some(false)),
        (.., Ordering::Equal) => match style {
            Style::Stealth => uncertain,
            Style::Combat => ("A tie: half damage".into(), None),
            _ if opposed => ("A tie".into(), None),
            Style::Beat => ("Failure: the total had to be beaten".into(), Some(false)),
            _ => (by_margin(true, 0), Some(true)),
        },
        (.., order) => (by_margin(order.is_gt(), margin), Some(order.is_gt())),
    }
}

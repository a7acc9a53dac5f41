//! A custom game's test: over a difficulty, or under a value.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::rules::{Direction, Rules, Test};
use super::sheet::for_score;
use crate::dice::{Dice, Formula, NameKey, NoNames};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::Span;
use crate::rules::{Check, Options, Setting, SettingKind, Terms, Tested, by_margin, outscored, term};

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

/// One side's roll.
struct Attempt {
    working: String,
    /// The total when rolling over, and the margin when rolling under. More is better.
    result: i64,
    /// Whether a critical or a fumble passed it or failed it outright.
    outright: Option<bool>,
}

impl Test {
    pub fn make(
        &self,
        terms: &Terms,
        check: &Check,
        score: i64,
        dice: &mut dyn Dice,
    ) -> Result<Tested, Refusal> {
        if check.off_hand {
            refuse!("This game has no off-hand rule. Give a modifier instead.");
        }
        if check.difficulty.is_some() && (self.roll == Direction::Under || check.against.is_some()) {
            refuse!("This test has no difficulty to reach. Give a modifier instead.");
        }
        let no_fate =
            || refusal!("This game's {} add nothing to a roll. Use /fate spend.", terms.fate_plural());
        let fate = if check.spend_fate { self.fate.ok_or_else(no_fate)? } else { 0 };
        let ours = self.attempt(check.stat, score, &[(check.modifier, ""), (fate, "fate")], dice)?;
        if let Some(opponent) = &check.against {
            let theirs = self.attempt(opponent.stat, opponent.score, &[], dice)?;
            return Ok(contest(&ours, &theirs, opponent.name));
        }
        let (target, shown) = match (self.roll, check.difficulty.or(self.difficulty)) {
            (Direction::Under, _) => (Some(0), String::new()),
            (Direction::Over, target) => {
                (target, target.map(|target| format!(" against {target}")).unwrap_or_default())
            }
        };
        let margin = target.map(|target| ours.result.saturating_sub(target));
        let verdict = match (ours.outright, margin) {
            (Some(true), _) => "Critical success".into(),
            (Some(false), _) => "Fumble".into(),
            (None, Some(margin)) => by_margin(margin >= 0, margin.unsigned_abs()),
            (None, None) => ours.result.to_string(),
        };
        let passed = ours.outright.or(margin.map(|margin| margin >= 0));
        Ok(Tested { working: ours.working + &shown, verdict, passed })
    }

    fn attempt(
        &self,
        stat: &str,
        score: i64,
        extras: &[(i64, &str)],
        dice: &mut dyn Dice,
    ) -> Result<Attempt, Refusal> {
        let key = NameKey::of(stat);
        let listed = self
            .value_for
            .as_ref()
            .is_none_or(|names| names.iter().map(|name| NameKey::of(name)).any(|name| name == key));
        let value =
            self.value.as_ref().filter(|_| listed).map_or(Ok(score), |formula| for_score(formula, score))?;
        let sum = extras.iter().fold(value, |sum, (extra, _)| sum.saturating_add(*extra));
        let terms: String =
            extras.iter().filter(|(extra, _)| *extra != 0).map(|&(extra, why)| term(extra, why)).collect();
        let rolled = self.dice.roll(dice, &NoNames)?;
        let (shown, natural) = (rolled.plain(), rolled.total());
        let (working, result) = match self.roll {
            Direction::Over => {
                let total = natural.saturating_add(sum);
                (format!("{shown} + {stat} ({value}){terms} = {total}"), total)
            }
            Direction::Under => {
                let target = if terms.is_empty() { String::new() } else { format!("{terms} = {sum}") };
                (format!("{stat} {value}{target}, rolled {shown}"), sum.saturating_sub(natural))
            }
        };
        let hits = |span: Option<Span>| span.is_some_and(|span| span.contains(natural));
        let outright = hits(self.critical).then_some(true).or(hits(self.fumble).then_some(false));
        Ok(Attempt { working, result, outright })
    }
}

/// A critical beats any ordinary roll and a fumble loses to any. Otherwise the better result wins.
fn contest(ours: &Attempt, theirs: &Attempt, opponent: &str) -> Tested {
    let rank = |attempt: &Attempt| attempt.outright.map_or(0, |passed| if passed { 1 } else { -1 });
    let (verdict, passed) = match rank(ours).cmp(&rank(theirs)) {
        Ordering::Greater => ("Wins outright".into(), Some(true)),
        Ordering::Less => ("Loses outright".into(), Some(false)),
        Ordering::Equal => outscored(ours.result, theirs.result).unwrap_or_else(|| ("A tie".into(), None)),
    };
    Tested { working: format!("{}; {opponent}: {}", ours.working, theirs.working), verdict, passed }
}

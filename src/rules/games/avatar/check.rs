//! Passive and opposed tests (chapter 4), and Strike Rank (chapter 5).

use super::attribute::Attribute;
use super::character::Character;
use super::rules::Rules;
use crate::dice::{Dice, NoNames};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Check, Initiative, Opponent, Tested, by_margin, outscored, term};

const DIE: u32 = 20;

/// A number, and how it was reached.
struct Sum {
    total: i64,
    working: String,
}

impl Sum {
    fn of(name: &str, score: i64) -> Self {
        Self { total: score, working: format!("{name} {score}") }
    }

    fn plus(self, amount: i64, reason: &str) -> Self {
        if amount == 0 {
            return self;
        }
        let working = self.working + &term(amount, reason);
        Self { total: self.total.saturating_add(amount), working }
    }

    /// What fate does in play is a house rule: a second die, and the better of the two.
    fn rolled(self, dice: &mut dyn Dice, fated: bool) -> Self {
        let first = dice.roll(DIE);
        let (face, shown) = match fated.then(|| dice.roll(DIE)) {
            Some(second) => (first.max(second), format!("the better of 2d{DIE} ({first}, {second}) by fate")),
            None => (first, format!("1d{DIE} ({first})")),
        };
        let total = self.total.saturating_add(face.into());
        Self { total, working: format!("{} + {shown} = {total}", self.working) }
    }
}

pub fn test(
    rules: &Rules,
    character: &Character,
    check: &Check,
    dice: &mut dyn Dice,
) -> Result<Tested, Refusal> {
    let score = Attribute::named(check.stat).map_or_else(
        || rules.skill_value(character, check.stat),
        |attribute| character.attributes.of(attribute),
    );
    let off_hand = if check.off_hand && !character.ambidextrous { rules.tests.off_hand } else { 0 };
    let score = Sum::of(check.stat, score).plus(check.modifier, "").plus(off_hand, "off hand");
    match (check.difficulty, &check.against) {
        (Some(_), Some(_)) => refuse!("A test has a difficulty or an opponent. Leave one of them out."),
        (Some(difficulty), None) => passive(rules, score, difficulty, check.spend_fate, dice),
        (None, Some(opponent)) => Ok(opposed(&score.rolled(dice, check.spend_fate), opponent, dice)),
        (None, None) => {
            let Sum { total, working } = score.rolled(dice, check.spend_fate);
            let reached = rules.difficulties.reached_by(total).map(|name| format!(", enough for {name}"));
            Ok(Tested { working, verdict: format!("{total}{}", reached.unwrap_or_default()), passed: None })
        }
    }
}

fn passive(
    rules: &Rules,
    score: Sum,
    difficulty: i64,
    fated: bool,
    dice: &mut dyn Dice,
) -> Result<Tested, Refusal> {
    let (least, most) = rules.difficulties.ends();
    if !(least..=most).contains(&difficulty) {
        let [easiest, hardest] = [least, most].map(|end| rules.difficulties.at(end));
        refuse!("A difficulty is from {least} ({easiest}) to {most} ({hardest}).");
    }
    let target = format!("against {difficulty} ({})", rules.difficulties.at(difficulty));
    if score.total > difficulty {
        if fated {
            refuse!("That succeeds without a roll, so keep the {} and test without it.", rules.terms.fate);
        }
        let working = format!("{} {target}", score.working);
        return Ok(Tested { working, verdict: "Automatic success".into(), passed: Some(true) });
    }
    let Sum { total, working } = score.rolled(dice, fated);
    let passed = total >= difficulty;
    let verdict = by_margin(passed, total.abs_diff(difficulty));
    Ok(Tested { working: format!("{working} {target}"), verdict, passed: Some(passed) })
}

fn opposed(own: &Sum, opponent: &Opponent, dice: &mut dyn Dice) -> Tested {
    let other = Sum::of(opponent.stat, opponent.score).rolled(dice, false);
    let (verdict, passed) = outscored(own.total, other.total)
        .unwrap_or_else(|| (format!("A draw, unless the GM has both add another d{DIE}"), None));
    Tested {
        working: format!("{} against {}'s {}", own.working, opponent.name, other.working),
        verdict,
        passed,
    }
}

pub fn strike_rank(rules: &Rules, character: &Character, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
    let dexterity = character.attributes.of(Attribute::Dex);
    let rolled = rules.initiative.at(dexterity).roll(dice, &NoNames)?;
    let actions = *rules.actions.at(character.attributes.of(Attribute::Agl));
    let working = format!("{} + {actions} Actions", rolled.plain());
    Ok(Initiative { total: rolled.total().saturating_add(actions), tiebreak: dexterity, working })
}

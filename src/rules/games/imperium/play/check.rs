//! Tests: a D100 at or under a characteristic.

use std::cmp::Ordering;
use std::fmt::Write;

use super::ImperiumSheet;
use super::load::Load;
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::rules::games::imperium::stats::Stat;
use crate::rules::{Check, Initiative, Tested};

fn burden(bound: &ImperiumSheet, stat: Stat) -> i64 {
    if stat == Stat::Initiative { Load::of(bound).initiative } else { 0 }
}

/// A characteristic as it is tested, under the load carried.
pub fn score(bound: &ImperiumSheet, stat: Stat) -> i64 {
    bound.sheet.characteristics[stat] + burden(bound, stat)
}

/// The number to roll under, and how it was reached: `WS 52 − 20 off hand = 32`.
fn target(bound: &ImperiumSheet, stat: Stat, modifier: i64, off_hand: bool) -> (i64, String) {
    let hand = if off_hand && !bound.sheet.is_ambidextrous() { bound.rules.play.off_hand } else { 0 };
    let mut target = bound.sheet.characteristics[stat];
    let mut working = format!("{} {target}", stat.short());
    let changes = [(burden(bound, stat), " encumbered"), (hand, " off hand"), (modifier, "")];
    for (by, why) in changes.iter().filter(|(by, _)| *by != 0) {
        target = target.saturating_add(*by);
        let _ = write!(working, " {} {}{why}", if *by < 0 { '−' } else { '+' }, by.unsigned_abs());
    }
    if changes.iter().any(|(by, _)| *by != 0) {
        let _ = write!(working, " = {target}");
    }
    if off_hand && bound.sheet.is_ambidextrous() {
        working.push_str(" (Ambidextrous)");
    }
    (target, working)
}

struct Attempt {
    face: u32,
    margin: i64,
}

impl Attempt {
    fn roll(target: i64, dice: &mut dyn Dice) -> Self {
        let face = dice.roll(100);
        Self { face, margin: target.saturating_sub(face.into()) }
    }

    fn verdict(&self) -> String {
        // 100 is read from the dice as 00.
        let matched =
            if self.face.is_multiple_of(11) || self.face == 100 { ", matched (doubles)" } else { "" };
        format!(
            "{} by {}{matched}",
            if self.margin >= 0 { "Success" } else { "Failure" },
            self.margin.unsigned_abs()
        )
    }
}

pub fn test(bound: &ImperiumSheet, check: &Check, dice: &mut dyn Dice) -> Result<Tested, Refusal> {
    if check.difficulty.is_some() {
        refuse!("Imperium's tests have no difficulty to beat. Make one harder with a modifier, such as -20.");
    }
    if check.spend_fate {
        refuse!(
            "In Imperium {} save lives, and don't change a roll. Use /fate spend.",
            bound.rules.terms.fate_plural()
        );
    }
    let Some(stat) = Stat::named(check.stat) else { refuse!("{} is not a characteristic.", check.stat) };
    let (target, working) = target(bound, stat, check.modifier, check.off_hand);
    let own = Attempt::roll(target, dice);
    let working = format!("{working}, rolled d100 ({})", own.face);
    let Some(opponent) = &check.against else {
        return Ok(Tested { working, verdict: own.verdict(), passed: Some(own.margin >= 0) });
    };
    let other = Attempt::roll(opponent.score, dice);
    let working = format!(
        "{working}: {}. {}'s {} {}, rolled d100 ({}): {}",
        own.verdict(),
        opponent.name,
        opponent.stat,
        opponent.score,
        other.face,
        other.verdict()
    );
    let lead = own.margin.abs_diff(other.margin);
    let (verdict, passed) = match own.margin.cmp(&other.margin) {
        Ordering::Greater => (format!("Wins by {lead}"), Some(true)),
        Ordering::Less => (format!("Loses by {lead}"), Some(false)),
        Ordering::Equal => ("A draw".into(), None),
    };
    Ok(Tested { working, verdict, passed })
}

pub fn initiative(bound: &ImperiumSheet, dice: &mut dyn Dice) -> Initiative {
    let (total, working) = target(bound, Stat::Initiative, 0, false);
    let tiebreak = dice.roll(6).into();
    Initiative { total, tiebreak, working: format!("{working}, d6 ({tiebreak}) for ties") }
}

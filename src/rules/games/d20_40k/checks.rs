//! The d20 roll: checks, saves, attacks, opposed checks and initiative.

use std::cmp::Ordering;

use itertools::join;
use strum::VariantArray;

use super::D20Sheet;
use super::stats::{Ability, Stat};
use crate::dice::Dice;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Check, Initiative, Opponent, Tested, outscored, term};

/// The stats that are rolled, besides abilities, weapons and skills.
pub const ROLLED: [Stat; 8] = [
    Stat::Fortitude,
    Stat::Reflex,
    Stat::Will,
    Stat::Melee,
    Stat::Ranged,
    Stat::Grapple,
    Stat::Initiative,
    Stat::Leadership,
];

/// What a roll is for. A natural 1 or 20 decides attacks and saves, but not checks.
enum Purpose {
    Check,
    Save,
    Attack { damage: Option<String> },
}

/// A d20 with everything added.
struct Throw {
    face: i64,
    bonus: i64,
    total: i64,
    working: String,
}

impl Throw {
    fn new(dice: &mut dyn Dice, stat: &str, bonus: i64) -> Self {
        let face = i64::from(dice.roll(20));
        let mut throw = Self { face, bonus, total: face, working: format!("d20 ({face})") };
        throw.add(bonus, stat);
        throw
    }

    fn add(&mut self, amount: i64, why: &str) {
        self.total = self.total.saturating_add(amount);
        self.working += &term(amount, why);
    }

    fn sum(&self) -> String {
        format!("{} = {}", self.working, self.total)
    }
}

impl D20Sheet<'_> {
    pub(super) fn test(&self, check: &Check, dice: &mut dyn Dice) -> Result<Tested, Refusal> {
        let (purpose, bonus) = self.purpose(check.stat)?;
        if check.off_hand && !matches!(purpose, Purpose::Attack { .. }) {
            refuse!("The off hand counts only on attacks: Melee, Ranged or a weapon.");
        }
        if check.difficulty.is_some() && check.against.is_some() {
            refuse!("A roll is against a difficulty or against someone. Give only one of them.");
        }
        let mut throw = Throw::new(dice, check.stat, bonus);
        if check.modifier != 0 {
            throw.add(check.modifier, "modifier");
            throw.bonus = bonus.saturating_add(check.modifier);
        }
        if check.off_hand {
            throw.add(self.rules.combat.off_hand, "off hand");
        }
        if check.spend_fate {
            self.add_action_die(&mut throw, dice);
        }
        Ok(match &check.against {
            // Defense is a number to reach, not one to roll.
            Some(foe) if foe.stat == Stat::Defense.name() => judge(&purpose, &throw, Some(foe.score)),
            Some(foe) => oppose(&throw, foe, dice),
            None => judge(&purpose, &throw, check.difficulty),
        })
    }

    /// An attack is made on Defense, and some skills are met by another.
    pub(super) fn resistance_to(&self, stat: &str) -> Option<&str> {
        match self.purpose(stat).ok()? {
            (Purpose::Attack { .. }, _) => Some(Stat::Defense.name()),
            _ => self.rules.skills.get(stat)?.entry.against.as_deref(),
        }
    }

    pub(super) fn roll_initiative(&self, dice: &mut dyn Dice) -> Initiative {
        let throw = Throw::new(dice, Stat::Initiative.name(), self.total(Stat::Initiative));
        Initiative { total: throw.total, tiebreak: throw.bonus, working: throw.working }
    }

    fn purpose(&self, name: &str) -> Result<(Purpose, i64), Refusal> {
        if let Some(&ability) = Ability::VARIANTS.iter().find(|one| [one.name(), one.full()].contains(&name))
        {
            return Ok((Purpose::Check, self.sheet.modifier(ability)));
        }
        if let Some(stat) = ROLLED.into_iter().find(|stat| stat.name() == name) {
            let purpose = match stat {
                Stat::Melee | Stat::Ranged => Purpose::Attack { damage: None },
                _ if Stat::SAVES.contains(&stat) => Purpose::Save,
                _ => Purpose::Check,
            };
            return Ok((purpose, self.total(stat)));
        }
        if let Some(weapon) = self.rules.weapons.get(name) {
            return Ok((
                Purpose::Attack { damage: Some(self.damage_with(weapon)) },
                self.attack_with(weapon),
            ));
        }
        let skill = self.rules.skills.find("skill", name)?;
        let ability =
            skill.ability.ok_or_else(|| refusal!("{} is known or not, and never rolled.", skill.name))?;
        if !self.sheet.can_try(skill) {
            refuse!(
                "{} needs at least one rank. The GM may allow a plain {ability} check instead.",
                skill.name
            );
        }
        Ok((Purpose::Check, self.skill(skill)))
    }

    fn add_action_die(&self, throw: &mut Throw, dice: &mut dyn Dice) {
        let action = &self.rules.action_points;
        let faces: Vec<_> = (0..action.dice_at(self.sheet.level())).map(|_| dice.roll(action.die)).collect();
        let best = faces.iter().max().map_or(0, |&face| i64::from(face));
        let why = format!("{} ({}: {})", self.rules.terms.fate, self.action_die(), join(&faces, ", "));
        throw.add(best + self.total(Stat::ActionDie), &why);
    }

    /// `d6`, or `best of 2d6+1`.
    pub(super) fn action_die(&self) -> String {
        let action = &self.rules.action_points;
        let dice = match action.dice_at(self.sheet.level()) {
            1 => format!("d{}", action.die),
            count => format!("best of {count}d{}", action.die),
        };
        match self.total(Stat::ActionDie) {
            0 => dice,
            bonus => format!("{dice}{bonus:+}"),
        }
    }
}

fn judge(purpose: &Purpose, throw: &Throw, target: Option<i64>) -> Tested {
    let attack = matches!(purpose, Purpose::Attack { .. });
    let (success, failure, goal) =
        if attack { ("Hit", "Miss", "Defense") } else { ("Success", "Failure", "DC") };
    let natural = !matches!(purpose, Purpose::Check);
    let (passed, verdict) = match (throw.face, target) {
        (20, _) if attack => (Some(true), "Hit: a natural 20, which threatens a critical".into()),
        (20, _) if natural => (Some(true), format!("{success}: a natural 20")),
        (1, _) if natural => (Some(false), format!("{failure}: a natural 1")),
        (_, Some(target)) => {
            let passed = throw.total >= target;
            let margin = match throw.total.abs_diff(target) {
                0 => "exactly".into(),
                margin => format!("by {margin}"),
            };
            (Some(passed), format!("{} {margin}", if passed { success } else { failure }))
        }
        (_, None) => (None, throw.total.to_string()),
    };
    let verdict = match purpose {
        Purpose::Attack { damage: Some(damage) } if passed != Some(false) => {
            format!("{verdict}. Damage {damage}")
        }
        _ => verdict,
    };
    let against = target.map(|target| format!(", against {goal} {target}")).unwrap_or_default();
    Tested { working: throw.sum() + &against, verdict, passed }
}

/// A tie goes to the higher modifier, and is rolled again if those are equal too.
fn oppose(throw: &Throw, foe: &Opponent, dice: &mut dyn Dice) -> Tested {
    let theirs = Throw::new(dice, foe.stat, foe.score);
    let (verdict, passed) =
        outscored(throw.total, theirs.total).unwrap_or_else(|| match throw.bonus.cmp(&theirs.bonus) {
            Ordering::Greater => ("Wins the tie, on modifiers".into(), Some(true)),
            Ordering::Less => ("Loses the tie, on modifiers".into(), Some(false)),
            Ordering::Equal => ("A tie: roll again".into(), None),
        });
    Tested { working: format!("{}, against {}: {}", throw.sum(), foe.name, theirs.sum()), verdict, passed }
}

//! The d20 roll: checks, saves, attacks, opposed checks and initiative.

use smol_str::SmolStr;

use super::D20Sheet;
use super::rules::Rules;
use super::stats::{Ability, Stat};
use crate::dice::Dice;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{
    Against, Attack, Attempt, Check, Decider, DiceRoll, Initiative, Opponent, Sum, Term, TestOutcome,
    TestResult, TieRule, Tiebreak,
};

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
    Attack(Attack),
}

pub const DIE: u32 = 20;

impl D20Sheet<'_> {
    pub(super) fn test(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        let (purpose, bonus) = self.purpose(check.stat)?;
        if check.off_hand && !matches!(purpose, Purpose::Attack(_)) {
            refuse!("The off hand counts only on attacks: Melee, Ranged or a weapon.");
        }
        if check.difficulty.is_some() && check.against.is_some() {
            refuse!("A roll is against a difficulty or against someone. Give only one of them.");
        }
        let roll = DiceRoll::all(1, DIE, dice);
        let (face, own) = (roll.total(), self.sheet.itemised(check.stat, bonus, &self.parts_of(check.stat)));
        let sum = Sum::of_dice(roll)
            .and(&own)
            .off_hand(check, Term::new(self.rules.combat.off_hand, "off hand"))
            .modified(check);
        let modifier = sum.total().saturating_sub(face);
        // Defense is a number to reach, not one to roll.
        let (to_reach, rival) = match &check.against {
            Some(foe) if foe.stat == Stat::Defense.name() => (Some(foe.sum().total()), None),
            foe => (
                check.difficulty,
                foe.as_ref().map(|foe| (foe, Sum::of_dice(DiceRoll::all(1, DIE, dice)).and(&foe.sum()))),
            ),
        };
        let (level, bonus) = (self.sheet.level(), self.total(Stat::ActionDie));
        let own = Attempt::Over(if check.spend_fate {
            self.rules.add_action_die(sum, level, bonus, dice)
        } else {
            sum
        });
        Ok(match rival {
            Some((foe, theirs)) => oppose(own, modifier, foe, theirs),
            None => judge(purpose, face, own, to_reach),
        })
    }

    /// The names of the bonuses that go into a stat.
    fn parts_of<'s>(&self, stat: &'s str) -> [&'s str; 2] {
        let attack = self
            .rules
            .weapons
            .get_exactly(stat)
            .map(|weapon| if weapon.range.is_some() { Stat::Ranged } else { Stat::Melee });
        [stat, attack.map_or("", Stat::name)]
    }

    /// What an effect can call a test: a skill also goes by its ability, and a save by `saves`.
    pub(super) fn aliases(&self, stat: &str) -> Vec<SmolStr> {
        let skill = self.rules.skills.get_exactly(stat);
        let ability = Ability::spelt(stat);
        let abilities = ability
            .or(skill.and_then(|skill| skill.ability))
            .into_iter()
            .flat_map(|one| [one.name(), one.full()]);
        let more: &[&str] = match self.parts_of(stat) {
            ["Melee", _] | [_, "Melee"] => &["Attack", "Melee"],
            ["Ranged", _] | [_, "Ranged"] => &["Attack", "Ranged"],
            _ if Stat::SAVES.iter().any(|save| save.name() == stat) => &["Saves"],
            _ if stat == Stat::Defense.name() => &["Defence"],
            _ if skill.is_some() => &["Skills"],
            _ => &[],
        };
        [stat].into_iter().chain(abilities).chain(more.iter().copied()).map(SmolStr::new).collect()
    }

    /// An attack is made on Defense, and some skills are met by another.
    pub(super) fn resistance_to(&self, stat: &str) -> Option<&str> {
        match self.purpose(stat).ok()? {
            (Purpose::Attack(_), _) => Some(Stat::Defense.name()),
            _ => self.rules.skills.get(stat)?.entry.against.as_deref(),
        }
    }

    pub(super) fn roll_initiative(&self, dice: &mut dyn Dice) -> Initiative {
        let bonus = self.total(Stat::Initiative);
        let sum = Sum::of_dice(DiceRoll::all(1, DIE, dice)).plus(bonus, Stat::Initiative.name());
        Initiative { sum, tiebreak: Tiebreak::Score(bonus) }
    }

    fn purpose(&self, name: &str) -> Result<(Purpose, i64), Refusal> {
        if let Some(ability) = Ability::spelt(name) {
            return Ok((Purpose::Check, self.sheet.modifier(ability)));
        }
        if let Some(stat) = ROLLED.into_iter().find(|stat| stat.name() == name) {
            let purpose = match stat {
                Stat::Melee | Stat::Ranged => Purpose::Attack(Attack::default()),
                _ if Stat::SAVES.contains(&stat) => Purpose::Save,
                _ => Purpose::Check,
            };
            return Ok((purpose, self.total(stat)));
        }
        if let Some(weapon) = self.rules.weapons.get(name) {
            return Ok((
                Purpose::Attack(Attack { damage: Some(self.damage_with(weapon)) }),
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

impl Rules {
    pub(super) fn add_action_die(&self, sum: Sum, level: i64, bonus: i64, dice: &mut dyn Dice) -> Sum {
        let count = u32::try_from(self.action_points.dice_at(level)).unwrap_or(1);
        let best = DiceRoll::best_of(count, self.action_points.die, dice);
        sum.plus_dice(best, &self.terms.fate).plus_any(bonus, Stat::ActionDie.name())
    }
}

fn judge(purpose: Purpose, face: i64, own: Attempt, target: Option<i64>) -> TestResult {
    let natural = match face {
        _ if matches!(purpose, Purpose::Check) => None,
        20 => Some(TestOutcome::Passed(Decider::Natural(20))),
        1 => Some(TestOutcome::Failed(Decider::Natural(1))),
        _ => None,
    };
    let attack = if let Purpose::Attack(attack) = purpose { Some(attack) } else { None };
    let name = if attack.is_some() { Stat::Defense.name() } else { "DC" };
    let against = target.map_or(Against::Nothing, |number| Against::Number { number, name, grade: None });
    TestResult { attack, ..TestResult::by_margin(own, against, TieRule::Stands).unless(natural) }
}

/// A tie goes to the higher modifier, and is rolled again if those are equal too.
fn oppose(own: Attempt, modifier: i64, foe: &Opponent, theirs: Sum) -> TestResult {
    let (result, other) = (
        TestResult::by_margin(own, foe.making(Attempt::Over(theirs)), TieRule::RollAgain),
        foe.sum().total(),
    );
    let is_broken = result.is_tied() && modifier != other;
    result.unless(is_broken.then(|| TestOutcome::decided(modifier > other, Decider::Modifiers)))
}

//! Fighting in a game that a file defines: its own test to hit, and damage off the value that it names as health.

use super::rules::{Outcome, Rules, SCORE, TestRule};
use crate::dice::{Dice, Formula, Names};
use crate::refusal::Refusal;
use crate::rules::fight::{Clash, Combat, Damage, Defended, Landing, Shortfall, Streams};
use crate::rules::{
    Actor, Against, Attempt, Check, Decider, Defence, DiceRoll, Figure, Locals, Subject, Sum, TestOutcome,
    TestResult,
};

/// What an outcome's damage calls the weapon's dice, the most that they can roll, and the damage bonus.
pub const WEAPON: &str = "weapon";
pub const MOST: &str = "most";
pub const BONUS: &str = "bonus";
/// What an outcome's damage calls the total of the roll to hit.
pub const TOTAL: &str = "total";
/// What recovery calls the length of a rest.
pub const DAYS: &str = "days";

/// A roll to hit, before any defence.
struct Swing {
    result: TestResult,
    /// What the target's own modifiers add to a roll that has no difficulty. The table may not learn it.
    unseen: i64,
}

impl Combat for Rules {
    fn has_defences(&self) -> bool {
        self.goods.iter().any(|ware| ware.weapon.as_ref().is_some_and(|weapon| weapon.parry.is_some()))
    }

    fn aim(&self, clash: &Clash, dice: &mut Streams) -> Result<Landing, Refusal> {
        let Clash { attacker, target, armed, .. } = clash;
        let test = self.test_of(&armed.wielding.stat).map(|test| test.entry);
        let (effects, exposure) = clash.skill(dice.of(attacker));
        let guard = clash.defence(Figure::Defence, &[], dice.hidden).total() - exposure;
        let is_over = test.map_or_else(|| attacker.sheet().takes_difficulty(), |test| test.takes_difficulty);
        let (difficulty, unseen) =
            if is_over { (Some(target.prowess().guard + guard), 0) } else { (None, -guard) };
        // The first term is the score, which the test adds for itself.
        let effects = Sum { terms: effects.terms.into_iter().skip(1).collect() };
        let modifier = if test.is_some() { unseen } else { 0 };
        let (using, conditions) = (clash.scene.occasion.using, &attacker.condition_names());
        let check = Check {
            stat: &armed.wielding.stat,
            using,
            conditions,
            effects,
            modifier,
            difficulty,
            ..Check::default()
        };
        let swing = Swing { result: attacker.sheet().check(&check, dice.of(attacker))?, unseen };
        let mut landing = match test {
            Some(test) => self.land_by_degrees(test, clash, swing, dice)?,
            None => self.land_by_margin(clash, swing, dice)?,
        };
        landing.needed = difficulty;
        landing.hits *= clash.hits(landing.margin);
        Ok(landing)
    }

    fn fate(&self, _: &Actor, _: i64, _: &mut dyn Dice) -> Option<Sum> {
        self.test.fate.map(|bonus| Sum::of("fate", bonus))
    }

    fn damage(&self, clash: &Clash, landing: &Landing, dice: &mut dyn Dice) -> Result<Damage, Refusal> {
        let Some(formula) = &landing.damage else { return clash.usual_damage(landing, dice) };
        let (armed, attacker) = (clash.armed, clash.attacker);
        let weapon = clash
            .way
            .and_then(|way| way.damage.as_ref())
            .unwrap_or(&armed.weapon.damage)
            .settled(attacker)?;
        let most = match weapon.as_plain() {
            Some(plain) => i64::from(plain.count) * i64::from(plain.sides) + plain.plus,
            None => weapon.range().map_or(0, |all| *all.end()),
        };
        let bonus =
            armed.wielding.might_roll.clone().unwrap_or_else(|| Formula::number(armed.wielding.might));
        let facts: Vec<_> = armed.facts().collect();
        let rolls = [(WEAPON, &weapon), (BONUS, &bonus)];
        // The attempt holds none of the target's hidden figures.
        let score = if let Attempt::Named(roll) = &landing.attempt { roll.score.total() } else { 0 };
        let numbers = &[(MOST, most), (SCORE, score), (TOTAL, landing.attempt.result())];
        let names = Locals { numbers, rolls: &rolls, facts: &facts, outer: attacker };
        let rolled = DiceRoll::of(&formula.settled(&names)?, dice, &names)?;
        let sum = Sum::of_dice(rolled).and(&attacker.modifiers(&clash.scene.about(Figure::Damage), dice));
        Ok(Damage::of(sum))
    }

    /// The name of the value, where the bonus is nothing but one value.
    fn might_label(&self) -> &str {
        let bonus = self.combat.damage_bonus.as_ref().filter(|bonus| bonus.size() == 1);
        let value = bonus.and_then(|bonus| self.index.stat(bonus.names().first()?));
        value.map_or("damage bonus", |stat| &stat.name)
    }

    fn rest(&self, actor: &mut Actor, days: i64) -> i64 {
        let mended =
            |formula: &Formula| formula.work_out(&Locals::numbers(&[(DAYS, days)], actor)).unwrap_or(0);
        let mended = self.combat.recovery.as_ref().map_or(days, mended);
        self.heal(actor, mended.max(0), None)
    }
}

impl Rules {
    /// By the game's one plain test.
    fn land_by_margin(&self, clash: &Clash, swing: Swing, dice: &mut Streams) -> Result<Landing, Refusal> {
        let Swing { result, unseen } = swing;
        let margin = result.margin() + unseen;
        let is_decided = matches!(
            result.outcome,
            TestOutcome::Passed(Decider::Critical) | TestOutcome::Failed(Decider::Critical)
        );
        let is_hit = if is_decided { result.passed() == Some(true) } else { margin >= 0 };
        let mut landing =
            Landing { is_critical: is_hit && is_decided, ..Landing::new(result.attempt, is_hit, margin) };
        landing.short = (!is_hit && !is_decided && self.test.fate.is_some())
            .then_some(Shortfall { face: 0, short_by: -margin });
        if is_hit
            && !is_decided
            && let Some((verb, defence)) = self.defend(clash, landing.attempt.result(), dice)?
        {
            let worked = match &defence.attempt {
                Attempt::Under(_) => defence.passed() == Some(true),
                other => other.result() > landing.attempt.result(),
            };
            (landing.hits, landing.defence) =
                ((!worked).into(), Some(Defended::new(verb, Some(defence.attempt), worked)));
        }
        Ok(landing)
    }

    /// By a named test. Each degree of the defence's success takes one from the attack's.
    fn land_by_degrees(
        &self,
        test: &TestRule,
        clash: &Clash,
        swing: Swing,
        dice: &mut Streams,
    ) -> Result<Landing, Refusal> {
        let Swing { mut result, unseen } = swing;
        let (margin, mut degree, mut defended) = (result.margin(), result.degree(), None);
        if degree > 0
            && let Some((verb, defence)) = self.defend(clash, result.attempt.result(), dice)?
        {
            let is_contest = matches!(defence.against, Against::Number { .. });
            degree =
                if is_contest && defence.degree() > 0 { 0 } else { degree.saturating_sub(defence.degree()) };
            defended = Some(Defended::new(verb, Some(defence.attempt), degree == 0));
        }
        if let Attempt::Named(roll) = &mut result.attempt
            && clash.target.is_npc
            && (unseen != 0 || test.rolls_with_difficulty())
        {
            roll.veil(unseen != 0);
        }
        let outcome = degree.checked_sub(1).and_then(|nth| test.outcomes.get(test.successes().nth(nth)?));
        let inflicted = |outcome: &Outcome| {
            let fits = |(wanted, _): &(&String, _)| {
                clash.armed.facts().any(|fact| fact.eq_ignore_ascii_case(wanted))
            };
            outcome.inflicts.iter().find(fits).map(|(_, condition)| condition.into())
        };
        Ok(Landing {
            defence: defended,
            is_critical: outcome.is_some_and(|outcome| outcome.critical),
            damage: outcome.and_then(|outcome| outcome.damage.clone()),
            is_past_armour: outcome.is_some_and(|outcome| outcome.past_armour),
            inflicts: outcome.and_then(inflicted),
            ..Landing::new(result.attempt, degree > 0, margin)
        })
    }

    /// The target's dodge or parry against an attack of this total, if they have one.
    fn defend(
        &self,
        clash: &Clash,
        total: i64,
        dice: &mut Streams,
    ) -> Result<Option<(&'static str, TestResult)>, Refusal> {
        let (target, combat, wanted) = (clash.target, &self.combat, clash.target.stance().defence);
        let dodge = combat.dodge.as_deref().filter(|_| clash.is_melee() || combat.dodge_shots);
        let dodge = dodge.and_then(|stat| Some(("dodges", Figure::Dodge, stat, target.value(stat)?, 0)));
        let parry = target.in_hand().filter(|_| clash.is_melee()).and_then(|armed| {
            let stat = armed.wielding.stat.as_str();
            Some(("parries", Figure::Parry, stat, target.value(stat)?, armed.weapon.parry?))
        });
        let best = match wanted {
            Defence::None => None,
            Defence::Dodge => dodge.or(parry),
            Defence::Parry => parry.or(dodge),
            Defence::Best => parry.into_iter().chain(dodge).max_by_key(|&(.., score, bonus)| score + bonus),
        };
        let Some((verb, figure, stat, score, bonus)) = best.filter(|_| target.is_ready()) else {
            return Ok(None);
        };
        let strain = combat.further_defences * target.exertion.defences;
        let has_difficulty = self.test_of(stat).is_some_and(|test| test.takes_difficulty);
        if strain < 0 && score + bonus + strain <= 0 && !has_difficulty {
            return Ok(None);
        }
        let effects = Sum::default().plus_any(bonus, "weapon").plus_any(strain, "again");
        let check = Check { effects, difficulty: has_difficulty.then_some(total + 1), ..Check::default() };
        Ok(Some((
            verb,
            target.check_in(&Subject::plain(stat), check, figure.into(), dice.of(target))?.result,
        )))
    }
}

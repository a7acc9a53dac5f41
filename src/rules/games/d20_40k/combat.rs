//! Fighting: a d20 against Defense, threats, damage reduction, and the save against massive damage.

use super::check::DIE;
use super::rules::Rules;
use super::stats::Stat;
use crate::dice::{Dice, Formula, Names};
use crate::refusal::Refusal;
use crate::rules::fight::{
    Battle, Blow, BlowKind, Clash, Combat, Damage, Flow, Landing, Shortfall, Streams, Wound, losing_life,
};
use crate::rules::{Actor, Armed, Attempt, DiceRoll, Figure, Health, SeatId, Special, Sum, TrackId};

/// What each further attack of a full attack, and each full increment of range, takes off the roll.
const FURTHER_ATTACK: i64 = -5;
const INCREMENT: i64 = -2;
/// The Defense of the ground that autofire sweeps.
const AREA: i64 = 10;
const NONLETHAL: &str = "nonlethal";
const STABLE: &str = "Stable";

impl Combat for Rules {
    fn initiative_stats(&self) -> &'static [&'static str] {
        &["Initiative", "DEX"]
    }

    fn rations_fate(&self) -> bool {
        true
    }

    fn worth(&self, armed: &Armed, damage: i64) -> i64 {
        if armed.weapon.traits.has(NONLETHAL) {
            1
        } else {
            (armed.wielding.skill.total() + 9).max(1) * damage
        }
    }

    /// Further attacks take the whole turn.
    fn strikes(&self, attacker: &Actor, _: &Armed, actions: i64) -> i64 {
        if actions >= attacker.prowess().actions { attacker.prowess().attacks } else { actions.min(1) }
    }

    fn attacks_with_each_action(&self) -> bool {
        false
    }

    fn aim(&self, clash: &Clash, dice: &mut Streams) -> Result<Landing, Refusal> {
        let (skill, unseen) = clash.skill(dice.of(clash.attacker));
        let increments =
            clash.scene.occasion.distance.zip(clash.range).map_or(0, |(distance, range)| distance / range);
        let skill = skill
            .plus_any(INCREMENT * increments, "range")
            .plus_any(FURTHER_ATTACK * clash.nth, "further attack");
        let needed = if clash.is(Special::Autofire) { AREA } else { defense(clash, dice.hidden) - unseen };
        let mut roll = || {
            let rolled = DiceRoll::all(1, DIE, dice.of(clash.attacker));
            let (face, sum) = (rolled.total(), Sum::of_dice(rolled).and(&skill));
            let margin = sum.total() - needed;
            (face, margin, face == i64::from(DIE) || (face != 1 && margin >= 0), Attempt::Over(sum))
        };
        let (face, margin, is_hit, attempt) = roll();
        let mut landing = Landing { needed: Some(needed), ..Landing::new(attempt, is_hit, margin) };
        let threat = clash.armed.weapon.threat + clash.figure(Figure::Threat);
        if is_hit && face > i64::from(DIE) - threat && !clash.is(Special::Autofire) {
            let (.., is_confirmed, second) = roll();
            (landing.is_critical, landing.confirmation) = (is_confirmed, Some(second));
        }
        landing.short = (!is_hit && face != 1).then_some(Shortfall { face, short_by: -margin });
        Ok(landing)
    }

    fn fate(&self, actor: &Actor, _: i64, dice: &mut dyn Dice) -> Option<Sum> {
        Some(self.add_action_die(
            Sum::default(),
            actor.value("Level")?,
            actor.value(Stat::ActionDie.name())?,
            dice,
        ))
    }

    fn damage(&self, clash: &Clash, landing: &Landing, dice: &mut dyn Dice) -> Result<Damage, Refusal> {
        let times = if landing.is_critical {
            (clash.armed.weapon.critical + clash.figure(Figure::Critical)).clamp(1, 10)
        } else {
            1
        };
        let sum = clash.roll_damage(times, dice)?;
        let short = (1 - sum.total()).max(0);
        Ok(Damage::of(sum.plus_any(short, "least damage")))
    }

    fn protection(&self, victim: &Actor, blow: &Blow) -> i64 {
        let prowess = victim.prowess();
        prowess.plate.get(usize::try_from(blow.piercing).unwrap_or(0)).copied().unwrap_or(0) + prowess.hide
    }

    fn wound(&self, victim: &Actor, blow: &Blow) -> Result<Wound, Refusal> {
        let wound = Wound::of(blow, self.stopped(victim, blow));
        if blow.is(NONLETHAL) {
            Ok(Wound { amount: 0, grade: Some(NONLETHAL), ..wound })
        } else {
            losing_life(victim, wound)
        }
    }

    fn aftermath(&self, battle: &mut Battle, who: SeatId, blow: &Blow, wound: &Wound) -> Flow {
        let victim = battle.actor(who)?;
        let (threshold, left) = (victim.prowess().hardiness, victim.life_left().unwrap_or(0));
        let mut saves =
            |cause| battle.test(who, cause, Stat::Fortitude.name(), Some(self.combat.massive_damage_dc));
        if blow.is(NONLETHAL) && wound.taken >= threshold {
            let is_dazed = saves("Knockout")?;
            let rounds = if is_dazed { 1 } else { battle.roll_rounds(&Formula::dice(1, 4, 1))? };
            battle.give(who, if is_dazed { "Dazed" } else { "Unconscious" }, Some(rounds))?;
        } else if blow.kind != BlowKind::Drain
            && wound.amount > threshold
            && left > 0
            && !saves("Massive damage")?
        {
            battle.actor_mut(who)?.shift(TrackId::Damage, left + 1);
        }
        Ok(())
    }

    fn implied(&self, actor: &Actor, found: &mut dyn FnMut(&str)) {
        if actor.exertion.is_waiting {
            found("Flat-footed");
        }
        let left = (actor.lost(TrackId::Damage) > 0).then(|| actor.life_left()).flatten();
        let Some(left @ ..=0) = left else { return };
        match self.health(actor) {
            Health::Dead => return,
            Health::Able => found("Disabled"),
            Health::Down => {}
        }
        if left < 0 && !actor.is(STABLE) {
            found("Dying");
        }
    }

    /// One hit point for each level, each night.
    fn rest(&self, actor: &mut Actor, days: i64) -> i64 {
        self.heal(actor, days * actor.value("Level").unwrap_or(1).max(1), None)
    }

    fn stable(&self) -> Option<&'static str> {
        Some(STABLE)
    }
}

/// Whoever is caught off guard loses their Dexterity bonus, and every bonus for dodging.
fn defense(clash: &Clash, dice: &mut dyn Dice) -> i64 {
    let (target, prowess) = (clash.target, clash.target.prowess());
    let is_uncanny = || target.is("Flat-footed") && target.can_act() && target.has("Uncanny Dodge 1");
    let is_ready = target.is_ready() || is_uncanny();
    let dodging = if is_ready {
        prowess.evasion + clash.defence(Figure::Dodge, &[], dice).total()
    } else {
        prowess.evasion.min(0)
    };
    prowess.guard + dodging + clash.defence(Figure::Defence, &[Stat::Defense.name()], dice).total()
}

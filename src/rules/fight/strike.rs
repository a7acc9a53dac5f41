//! One strike of an attack: the roll to hit, and a fate point spent on a miss.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::attack::AttackOrder;
use super::battle::{Battle, Flow, Seat, actor_in};
use super::clash::{Breakage, Landing, Shortfall};
use super::events::{Event, Strike, StrikeOutcome};
use super::plan::Plan;
use crate::dice::Dice;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Actor, Attempt, Ending, Figure, SeatId, Sum};

/// The trait of a weapon that one attack uses up.
const SPENT: &str = "single use";

/// A miss that a fate point could still turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NearMiss {
    pub attacker: SeatId,
    pub target: SeatId,
    pub weapon: SmolStr,
    pub order: AttackOrder,
    pub face: i64,
    /// How much more the roll needed. It follows from the target's figures, so the table may not learn it.
    pub short_by: i64,
}

impl<'a> Battle<'a, '_> {
    pub(super) fn strike(&mut self, from: SeatId, to: SeatId, plan: &Plan<'_, 'a>, nth: i64) -> Flow {
        let (attacker, target) = (actor_in(&self.seats, from)?, actor_in(&self.seats, to)?);
        let clash = plan.clash(attacker, target, nth);
        let mut landing = attacker.combat().aim(&clash, &mut self.dice)?;
        let obscured = clash
            .defence(Figure::MissChance, &[], self.dice.hidden)
            .total()
            .max(clash.figure(Figure::Blindness));
        if obscured > 0 && i64::from(self.dice.hidden.roll(100)) <= obscured {
            (landing.hits, landing.is_critical, landing.short) = (0, false, None);
        }
        let area = clash.area();
        if landing.hits > 0 {
            landing.location = landing.location.or_else(|| roll_location(target, self.dice.of(attacker)));
        }
        if let Some(Shortfall { face, short_by }) =
            landing.short.filter(|_| !attacker.is_npc && !self.is_simulated)
        {
            let (weapon, way) = (plan.armed.feature.name.clone(), plan.way.map(|(name, _)| name.into()));
            let order = AttackOrder { way, ..plan.order.clone() };
            self.near_miss = Some(NearMiss { attacker: from, target: to, weapon, order, face, short_by });
        }
        if !self.is_simulated {
            self.events.push(Event::Strike(strike_event(from, to, plan, &landing, target).into()));
        }

        if let Some(defence) = &landing.defence {
            let exertion = &mut self.actor_mut(to)?.exertion;
            (exertion.defences, exertion.guard) =
                (exertion.defences + i64::from(defence.is_effort), defence.stands.or(exertion.guard));
        }
        if let Some(Breakage { weapon, is_attackers }) = landing.broken.clone() {
            let who = if is_attackers { from } else { to };
            self.actor_mut(who)?.used_up.push(weapon.clone());
            self.events.push(Event::Broke { who, weapon });
        }
        if landing.hits > 0 {
            for victim in self.around(to, area) {
                self.land(from, victim, plan, &landing)?;
            }
        }

        let attacker = self.actor_mut(from)?;
        if plan.armed.weapon.magazine.is_some() {
            attacker.shift(plan.armed.fired(), plan.shots());
        }
        attacker.used_up.extend(plan.armed.weapon.traits.has(SPENT).then(|| plan.armed.feature.name.clone()));
        attacker.exertion.acquired = 0;
        attacker.shed_at(&[Ending::Attack, Ending::Action]);
        Ok(())
    }

    /// Spends an open fate point on a miss.
    pub fn tempt_fate(&mut self, miss: &NearMiss) -> Flow {
        let NearMiss { attacker: from, target: to, .. } = *miss;
        self.ration_fate(from)?;
        if !self.seat(to).is_some_and(Seat::is_standing) {
            refuse!("That target is down already, so keep the point.");
        }
        let actor = self.actor(from)?.clone();
        let too_late = || refusal!("It is too late to change that roll.");
        let armed = actor.weapons().find(|armed| armed.name() == miss.weapon).ok_or_else(too_late)?;
        self.actor_mut(from)?.spend_fate()?;
        let gain = actor.combat().fate(&actor, miss.face, self.dice.open).ok_or_else(too_late)?;
        let margin = gain.total() - miss.short_by;
        self.events.push(Event::Fated { who: from, gain, is_hit: margin >= 0 });
        if margin >= 0 {
            let location = roll_location(actor_in(&self.seats, to)?, self.dice.open);
            let landing = Landing { location, ..Landing::new(Attempt::Over(Sum::default()), true, margin) };
            let plan = Plan::new(&actor, armed, &miss.order, miss.order.way.as_deref())?;
            for victim in self.around(to, plan.clash(&actor, self.actor(to)?, 0).area()) {
                self.land(from, victim, &plan, &landing)?;
            }
        }
        Ok(())
    }

    /// Counts a fate point that is spent on a roll, in a game that allows one a round.
    pub fn ration_fate(&mut self, who: SeatId) -> Result<(), Refusal> {
        let round = Some(self.clock.round).filter(|_| self.is_under_way());
        let actor = self.actor_mut(who)?;
        if round.is_some()
            && actor.combat().rations_fate()
            && std::mem::replace(&mut actor.exertion.fated, round) == round
        {
            refuse!("Only one {} can be spent in a round.", actor.game().terms().fate);
        }
        Ok(())
    }
}

pub(super) fn roll_location(victim: &Actor, dice: &mut dyn Dice) -> Option<usize> {
    if victim.common().locations.is_empty() {
        return None;
    }
    let number = dice.roll(victim.combat().location_die()).into();
    victim.common().location_rolled(number).or(Some(0))
}

fn strike_event(attacker: SeatId, target: SeatId, plan: &Plan, landing: &Landing, victim: &Actor) -> Strike {
    let outcome = match landing.hits {
        0 => StrikeOutcome::Miss,
        _ if landing.is_critical => StrikeOutcome::Critical,
        _ if landing.is_glancing => StrikeOutcome::Glancing,
        hits => StrikeOutcome::Hits(hits),
    };
    let location = victim.common().location(landing.location.filter(|_| landing.hits > 0));
    Strike {
        attacker,
        target,
        weapon: plan.armed.feature.name.clone(),
        way: plan.way.map(|(name, _)| name.into()),
        attempt: Some(landing.attempt.clone()),
        needed: landing.needed,
        confirmation: landing.confirmation.clone(),
        defence: landing.defence.clone(),
        location: location.map(|location| location.name.into()),
        outcome,
    }
}

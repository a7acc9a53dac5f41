//! A whole attack, by one combatant or by a group: which strikes are made, and at whom.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::battle::{Battle, Flow, Seat};
use super::plan::{Plan, Strikes, strikes};
use super::wounds::{Blow, BlowKind};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{Common, Figure, SeatId, reading};
use crate::{limits, text};

/// How someone attacks. Left as it comes, it is a plain attack with the weapon in hand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AttackOrder {
    /// The name of a manoeuvre.
    pub way: Option<SmolStr>,
    pub range: Option<Range>,
    pub modifier: i64,
    pub using: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Range {
    Band(SmolStr),
    Distance(i64),
}

/// How much goes into an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    /// All that is left of the turn.
    Turn,
    /// One strike, which takes none of it.
    Single,
}

impl Range {
    /// Reads a band's name, or a distance such as `40 yd`.
    pub fn read(typed: &str, common: Common, unit: &str) -> Result<Self, Refusal> {
        if typed.trim_start().starts_with(|letter: char| letter.is_ascii_digit()) {
            let label = format!("A distance, in {unit},");
            let digits = typed.trim().to_lowercase();
            return reading::number(
                &label,
                digits.trim_end_matches(&unit.to_lowercase()),
                1..=limits::FIGURE,
            )
            .map(Self::Distance);
        }
        text::named("range", typed, common.ranges.names(), |name| name).map(|name| Self::Band(name.into()))
    }
}

impl Battle<'_, '_> {
    /// One combatant attacks another with the weapon in hand.
    pub fn attack(&mut self, from: SeatId, to: SeatId, order: &AttackOrder, effort: Effort) -> Flow {
        self.ensure_able(from)?;
        if from == to {
            refuse!("Nobody can attack themselves. /damage takes a wound.");
        }
        if !self.seat(to).is_some_and(Seat::is_standing) {
            refuse!("That target is down already.");
        }
        self.actor(to)?;
        let actor = self.actor(from)?.clone();
        let armed = actor.in_hand().ok_or_else(|| {
            refusal!("There is no weapon with figures in the gear. /help weapons says how to give one some.")
        })?;
        let first = Plan::new(&actor, armed, order, order.way.as_deref())?;
        first.ensure_possible(&actor, to)?;
        let way = first.manoeuvre();

        let Strikes { own, plain, owed } = match effort {
            Effort::Single => Strikes { own: 1, ..Strikes::default() },
            Effort::Turn => strikes(&actor, &first)?,
        };
        if let Some(taken) = way.and_then(|way| way.takes.as_ref()) {
            self.give(from, taken, None)?;
        }
        let then = (plain > 0 && way.is_some()).then(|| Plan::new(&actor, armed, order, None)).transpose()?;
        let figure = |figure| actor.figure(first.scene().about(figure));
        let (mut extra, mut follow_ups) =
            (if effort == Effort::Turn { figure(Figure::Attacks) } else { 0 }, figure(Figure::FollowUps));
        let (mut target, mut done) = (to, 0);
        while done < (own + plain + extra).min(limits::STRIKES) {
            let plan = then.as_ref().filter(|_| done >= own).unwrap_or(&first);
            let now = self.actor(from)?;
            if !plan.is_loaded(now)
                || !now.can_act()
                || now.in_hand().is_none_or(|held| held.name() != armed.name())
            {
                break;
            }
            let plan = plan.for_strike(done == 0, self.actor(target)?.exertion.foe == Some(from));
            self.strike(from, target, &plan, (done - extra).max(0))?;
            done += 1;
            if !self.seat(target).is_some_and(Seat::is_standing) {
                // Any blows that are left go to the next foe, unless this target was on the attacker's own side.
                let was_enemy =
                    self.seat(target).map(|seat| seat.side) != self.seat(from).map(|seat| seat.side);
                let Some(next) = self.enemies_of(from).next().filter(|_| was_enemy) else { break };
                target = next.id;
                extra += i64::from(follow_ups > 0);
                follow_ups -= 1;
            }
        }

        let actor = self.actor_mut(from)?;
        actor.exertion.pool = way.and_then(|way| way.pool);
        (actor.exertion.foe, actor.exertion.is_engaged) = (Some(target), !armed.weapon.is_ranged());
        if effort == Effort::Turn {
            actor.exertion.spent = actor.exertion.spent.max(actor.actions() + owed);
        }
        let strain = actor.conditions().iter().filter_map(|held| held.rule).map(|rule| rule.strain).sum();
        if strain > 0 {
            self.suffer(from, Blow { kind: BlowKind::Drain, ..Blow::of(strain) })?;
        }
        Ok(())
    }

    /// Everyone who has the turn attacks, at one target or else spread over all. Each first sees to their weapon.
    pub fn attack_together(&mut self, target: Option<SeatId>, order: &AttackOrder) -> Flow {
        let Self { clock, .. } = *self;
        for (nth, place) in (clock.turn..clock.turn + self.acting().len()).enumerate() {
            let Some(from) = self
                .seats
                .get(place)
                .filter(|seat| seat.can_act() && seat.actor.is_some())
                .map(|seat| seat.id)
            else {
                continue;
            };
            self.make_ready(from)?;
            let spread = || {
                let (enemies, round) = (self.enemies_of(from), usize::try_from(clock.round).ok()?);
                enemies.clone().nth((nth + round).checked_rem(enemies.count())?).map(|seat| seat.id)
            };
            let Some(to) = target.filter(|&id| self.seat(id).is_some_and(Seat::is_standing)).or_else(spread)
            else {
                break;
            };
            let actor = self.actor(from)?;
            let Some(armed) = actor.in_hand().filter(|_| actor.actions_left() > 0) else { continue };
            // What one of a group can't do, they replace with a plain attack.
            let suits = |plan: Plan| plan.ensure_possible(actor, to).is_ok() && strikes(actor, &plan).is_ok();
            if order.way.is_some() && !Plan::new(actor, armed, order, order.way.as_deref()).is_ok_and(suits) {
                self.attack(from, to, &AttackOrder { way: None, ..order.clone() }, Effort::Turn)?;
            } else {
                self.attack(from, to, order, Effort::Turn)?;
            }
        }
        Ok(())
    }
}

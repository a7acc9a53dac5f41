//! The order of turns, and what time does: conditions end, and bleeding is rolled.

use std::cmp::Reverse;

use super::battle::{Battle, Clock, Exertion, Flow, Seat, actor_in};
use super::wounds::{Blow, BlowKind};
use crate::dice::NoNames;
use crate::refusal::Refusal;
use crate::rules::{
    AWAITING_FATE, Actor, ConditionRule, Duration, Edge, Ending, Figure, Health, Impairment, Moment, SeatId,
};

/// How many rounds pass by themselves when nobody can act.
const IDLE_ROUNDS: u32 = 10;

impl Actor<'_> {
    /// What is left of their turn.
    pub fn actions_left(&self) -> i64 {
        (self.actions() - self.exertion.spent).max(0)
    }

    pub fn actions(&self) -> i64 {
        (self.prowess().actions + self.figure(Figure::Actions)).max(1)
    }

    /// The character, with what they have done so far in a fight.
    pub fn exerted(mut self, exertion: Exertion) -> Self {
        self.exertion = exertion;
        self.refresh();
        self
    }

    /// Makes them a newcomer to a fight.
    pub fn enter_fight(&mut self) {
        self.exertion = Exertion { is_waiting: true, ..Exertion::default() };
        // Any such moment belongs to an earlier fight.
        self.shed(|held| matches!(held.lasts, Some(Duration::Until(_))));
        self.refresh();
    }
}

impl Clock {
    /// Those who have the turn: one combatant, or a group.
    pub fn acting<'s, 'a>(self, seats: &'s [Seat<'a>]) -> &'s [Seat<'a>] {
        let rest = seats.get(self.turn..).filter(|_| self.round > 0).unwrap_or_default();
        rest.chunk_by(Seat::shares_turn_with).next().unwrap_or_default()
    }
}

impl<'a> Battle<'a, '_> {
    pub fn acting(&self) -> &[Seat<'a>] {
        self.clock.acting(&self.seats)
    }

    /// Whether nobody who has the turn can do any more in it.
    pub fn is_turn_spent(&self) -> bool {
        let can_do_more =
            |seat: &Seat| seat.can_act() && seat.actor.as_ref().is_none_or(|one| one.actions_left() > 0);
        !self.acting().iter().any(can_do_more)
    }

    /// Rolls for the place of everyone with a sheet, once for each group, and sorts them.
    pub fn roll_initiative(&mut self) -> Result<(), Refusal> {
        for group in self.seats.chunk_by_mut(Seat::shares_turn_with) {
            let Some(actor) = group.iter().find_map(|seat| seat.actor.as_ref()) else { continue };
            let rolled = actor.initiative(self.dice.of(actor))?;
            let rank = (rolled.total(), 0, rolled.tiebreak());
            for seat in group {
                seat.rank = rank;
            }
        }
        self.seats.sort_by_key(|seat| Reverse(seat.rank));
        Ok(())
    }

    /// Ends the turn, and goes on to the next in which someone can act. The first call begins the fight.
    pub fn pass_turn(&mut self) -> Flow {
        let last_round = self.clock.round.saturating_add(IDLE_ROUNDS);
        loop {
            self.expire(Edge::End);
            self.clock.turn += self.acting().len();
            if !self.is_under_way() || self.clock.turn >= self.seats.len() {
                self.begin_round()?;
            }
            self.begin_turn()?;
            let is_hopeless = self.clock.round >= last_round || !self.seats.iter().any(Seat::is_standing);
            if is_hopeless || !self.is_turn_spent() {
                return Ok(());
            }
        }
    }

    fn begin_round(&mut self) -> Result<(), Refusal> {
        (self.clock.round, self.clock.turn) = (self.clock.round.saturating_add(1), 0);
        let round = self.clock.round;
        let reorders = self
            .seats
            .iter()
            .find_map(|seat| seat.actor.as_ref())
            .is_some_and(|one| one.combat().reorders_each_round());
        if reorders && round > 1 {
            self.roll_initiative()?;
        }
        for Seat { id, actor, .. } in &mut self.seats {
            let is_pending = |actor: &&mut Actor| {
                actor.conditions().iter().any(|held| matches!(held.lasts, Some(Duration::Rounds(_))))
            };
            if let Some(actor) = actor.as_mut().filter(is_pending) {
                actor.retime(|lasts| match lasts {
                    Duration::Rounds(rounds) => Duration::Until(Moment {
                        round: round.saturating_add(rounds).saturating_sub(1),
                        seat: *id,
                        edge: Edge::End,
                    }),
                    Duration::Until(_) => lasts,
                });
            }
        }
        Ok(())
    }

    /// Starts the turn of whoever has it. It is also called when the turn falls to them because another has left.
    pub fn begin_turn(&mut self) -> Flow {
        self.expire(Edge::Start);
        let Self { clock, .. } = *self;
        for place in clock.turn..clock.turn + self.acting().len() {
            let Some(Seat { id, actor: Some(actor), is_out: false, .. }) = self.seats.get_mut(place) else {
                continue;
            };
            let (id, old) = (*id, actor.exertion.clone());
            let spent = (old.spent - actor.actions()).max(0);
            actor.exertion =
                Exertion { spent, defences: 0, guard: None, pool: None, is_waiting: false, ..old };
            if old.is_waiting {
                actor.refresh();
            }
            self.upkeep(id)?;
        }
        Ok(())
    }

    /// Ends each condition whose moment has come, or has gone by because its combatant has left.
    fn expire(&mut self, edge: Edge) {
        let (round, now) = (self.clock.round, self.clock.turn..self.clock.turn + self.acting().len());
        for place in 0..self.seats.len() {
            let is_timed = |actor: &Actor| actor.conditions().iter().any(|held| held.lasts.is_some());
            if !self.seats.get(place).is_some_and(|seat| seat.actor.as_ref().is_some_and(is_timed)) {
                continue;
            }
            let acting: Vec<_> =
                self.seats.get(now.clone()).unwrap_or_default().iter().map(|seat| seat.id).collect();
            let has_come = |at: Moment| {
                at.round < round || (at.round == round && at.edge <= edge && acting.contains(&at.seat))
            };
            let Some(Seat { id, actor: Some(actor), .. }) = self.seats.get_mut(place) else { continue };
            let (id, over) =
                (*id, actor.shed(|held| matches!(held.lasts, Some(Duration::Until(at)) if has_come(at))));
            self.note_ended(id, over);
        }
    }

    /// Does what each of someone's conditions does in a turn. Nothing worsens while a GM has yet to rule.
    fn upkeep(&mut self, who: SeatId) -> Flow {
        // For someone who is down, only a drain matters, or a condition that keeps them down.
        let actor = self.actor(who)?;
        let is_down = actor.health() == Health::Down;
        let matters = |rule: &ConditionRule| {
            !is_down
                || rule.leaves == Some(Impairment::Down)
                || rule.each_turn.as_ref().is_some_and(|upkeep| upkeep.drain.is_some())
        };
        let due = actor.conditions().iter().filter(|held| held.rule.is_some_and(matters));
        let due: Vec<_> = due
            .filter_map(|held| Some((held.name.clone(), held.count, held.rule?.each_turn.as_ref()?)))
            .collect();
        for (name, count, upkeep) in due {
            let actor = self.actor(who)?;
            if actor.health() == Health::Dead || actor.is(AWAITING_FATE) {
                break;
            }
            let passed = upkeep
                .test
                .as_ref()
                .map(|stat| self.test(who, &name, stat, upkeep.difficulty))
                .transpose()?;
            if passed == Some(true) {
                self.watching(who, |battle| {
                    let over = battle.actor_mut(who)?.shed(|held| upkeep.ends && held.name == name);
                    battle.note_ended(who, over);
                    Ok(upkeep.becomes.iter().try_for_each(|next| battle.give(who, next, None))?)
                })?;
            } else if let Some(drain) = &upkeep.drain {
                let lost = drain.roll(self.dice.of(actor_in(&self.seats, who)?), &NoNames)?.total()
                    * i64::from(count);
                self.suffer(who, Blow { kind: BlowKind::Drain, ..Blow::of(lost) })?;
            }
        }
        Ok(())
    }

    /// The fight is over, and so is whatever lasts only as long as one.
    pub fn calm_down(&mut self) {
        for actor in self.seats.iter_mut().filter_map(|seat| seat.actor.as_mut()) {
            let passing = [Ending::Calm, Ending::Attack, Ending::Action];
            actor.shed(|held| {
                held.lasts.is_some() || held.rule.is_some_and(|rule| passing.contains(&rule.until))
            });
            actor.exertion = Exertion::default();
            actor.refresh();
        }
    }
}

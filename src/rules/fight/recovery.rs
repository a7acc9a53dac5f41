//! Healing and rest.

use super::battle::{Battle, Flow};
use super::events::Event;
use crate::refusal::{Refusal, refuse};
use crate::rules::{AWAITING_FATE, ActiveCondition, Actor, Ending, Figure, Health, SeatId, Sum};

impl Actor<'_> {
    fn has_life_left(&self) -> bool {
        self.life_left().is_none_or(|left| left > 0)
    }
}

impl Battle<'_, '_> {
    /// Heals so much, at one location or wherever it is needed most.
    pub fn heal(&mut self, who: SeatId, amount: i64, location: Option<usize>) -> Flow {
        self.watching(who, |battle| Ok(battle.mend(who, amount, location, None)?))
    }

    pub(super) fn mend(
        &mut self,
        who: SeatId,
        amount: i64,
        location: Option<usize>,
        roll: Option<Sum>,
    ) -> Result<(), Refusal> {
        self.recover(who, roll, |actor| actor.combat().heal(actor, amount, location))
    }

    /// Everyone rests, except the dead and those at death's door.
    pub fn rest_all(&mut self, days: i64) -> Flow {
        let can_rest = |actor: &Actor| actor.health() != Health::Dead && !actor.is(AWAITING_FATE);
        let everyone: Vec<_> =
            self.seats.iter().map(|seat| (seat.id, seat.actor.as_ref().is_some_and(can_rest))).collect();
        if !everyone.iter().any(|&(_, can_rest)| can_rest) {
            refuse!("No rest helps the dead, or whoever is at death's door until a GM decides.");
        }
        for (who, can_rest) in everyone {
            if can_rest { self.rest(who, days)? } else { self.events.push(Event::Unaffected { who }) }
        }
        Ok(())
    }

    /// Days of rest end every passing condition, and mend wounds at the game's own pace.
    fn rest(&mut self, who: SeatId, days: i64) -> Flow {
        let actor = self.actor(who)?;
        // What keeps the dying stable goes only once they are mended.
        let stable = actor.combat().stable().filter(|_| !actor.has_life_left());
        self.watching(who, |battle| {
            let passes = |held: &ActiveCondition| {
                Some(&*held.name) != stable && held.rule.is_none_or(|rule| rule.until != Ending::Never)
            };
            let over = battle.actor_mut(who)?.shed(passes);
            battle.note_ended(who, over);
            let mend = |actor: &mut Actor| {
                actor.combat().rest(actor, days * (100 + actor.figure(Figure::Recovery)) / 100)
            };
            Ok(battle.recover(who, None, mend)?)
        })
    }

    fn recover(
        &mut self,
        who: SeatId,
        roll: Option<Sum>,
        mend: impl FnOnce(&mut Actor) -> i64,
    ) -> Result<(), Refusal> {
        let actor = self.actor_mut(who)?;
        let before = actor.life_left();
        let amount = mend(actor);
        let life =
            before.zip(actor.life_left()).map(<[i64; 2]>::from).filter(|[before, after]| before != after);
        let over = if amount > 0 && actor.has_life_left() {
            actor.shed_at(&[Ending::Healed, Ending::Wounded])
        } else {
            Vec::new()
        };
        self.events.push(Event::Healed { who, roll, amount, life });
        self.note_ended(who, over);
        if amount > 0 { self.stop_dying(who) } else { Ok(()) }
    }
}

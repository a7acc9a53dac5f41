//! Healing and rest.

use super::battle::{Battle, Flow};
use super::events::Event;
use crate::refusal::{Refusal, refuse};
use crate::rules::{AWAITING_FATE, Ending, Figure, Health, SeatId, Sum};

impl Battle<'_, '_> {
    /// Heals so much, at one location or wherever it is needed most.
    pub fn heal(&mut self, who: SeatId, amount: i64, location: Option<usize>) -> Flow {
        self.watching(who, |battle| Ok(battle.mend(who, amount, location, None)?))
    }

    pub(super) fn mend(&mut self, who: SeatId, amount: i64, location: Option<usize>, roll: Option<Sum>) -> Result<(), Refusal> {
        self.recover(who, roll, |actor| actor.combat().heal(actor, amount, location))
    }

    /// Days of rest end every passing condition, and mend wounds at the game's own pace.
    pub fn rest(&mut self, who: SeatId, days: i64) -> Flow {
        let actor = self.actor(who)?;
        if actor.health() == Health::Dead || actor.is(AWAITING_FATE) {
            refuse!("No rest helps the dead, or whoever is at death's door until a GM decides.");
        }
        self.watching(who, |battle| {
            let over = battle.actor_mut(who)?.shed(|held| held.rule.is_none_or(|rule| rule.until != Ending::Never));
            battle.note_ended(who, over);
            let mend = |actor: &mut crate::rules::Actor| actor.combat().rest(actor, days * (100 + actor.figure(Figure::Recovery)) / 100);
            Ok(battle.recover(who, None, mend)?)
        })
    }

    fn recover(&mut self, who: SeatId, roll: Option<Sum>, mend: impl FnOnce(&mut crate::rules::Actor) -> i64) -> Result<(), Refusal> {
        let actor = self.actor_mut(who)?;
        let before = actor.life_left();
        let amount = mend(actor);
        let life = before.zip(actor.life_left()).map(<[i64; 2]>::from).filter(|[before, after]| before != after);
        let is_whole = actor.life_left().is_none_or(|left| left > 0);
        let over = if amount > 0 && is_whole { actor.shed_at(&[Ending::Healed, Ending::Wounded]) } else { Vec::new() };
        self.events.push(Event::Healed { who, roll, amount, life });
        self.note_ended(who, over);
        Ok(())
    }
}

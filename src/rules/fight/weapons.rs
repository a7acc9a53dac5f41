//! Drawing and reloading weapons.

use smol_str::SmolStr;

use super::attack::Effort;
use super::battle::{Battle, Flow};
use super::events::Event;
use crate::refusal::{refusal, refuse};
use crate::rules::{Actor, Armed, Figure, SeatId};
use crate::text;

impl Actor<'_> {
    pub fn reload_time(&self, armed: &Armed) -> i64 {
        (armed.weapon.reload + self.figure_with(armed, Figure::Reload)).max(self.combat().least_reload())
    }
}

impl Battle<'_, '_> {
    pub fn draw(&mut self, who: SeatId, weapon: &str, effort: Effort) -> Flow {
        let actor = self.actor(who)?;
        let armed = text::named("weapon of this character's", weapon, actor.weapons(), |armed| armed.name())?;
        if actor.in_hand().is_some_and(|held| held.name() == armed.name()) {
            return Ok(());
        }
        let actions = actor.combat().draw_time() + actor.figure_with(armed, Figure::Draw);
        let actions = if armed.weapon.is_unarmed() { 0 } else { actions.max(0) };
        let weapon = armed.feature.name.clone();
        self.spend(who, actions, effort)?;
        self.actor_mut(who)?.take_in_hand(&weapon);
        self.events.push(Event::Drew { who, weapon });
        Ok(())
    }

    pub fn reload(&mut self, who: SeatId, effort: Effort) -> Flow {
        let actor = self.actor(who)?;
        let armed = actor.in_hand().filter(|armed| armed.weapon.magazine.is_some());
        let armed = armed.ok_or_else(|| refusal!("The weapon in hand needs no loading."))?;
        let (weapon, fired, ammunition) =
            (armed.feature.name.clone(), armed.fired(), armed.weapon.ammunition.as_ref());
        if actor.lost(fired) == 0 {
            refuse!("The {weapon} is full already.");
        }
        if let Some(ammunition) = ammunition.filter(|_| !actor.can_reload(armed)) {
            refuse!("There is no {ammunition} left in the gear.");
        }
        self.spend(who, actor.reload_time(armed), effort)?;
        let actor = self.actor_mut(who)?;
        actor.shift(fired, -actor.lost(fired));
        actor.used_up.extend(ammunition.map(SmolStr::new));
        self.events.push(Event::Reloaded { who, weapon });
        Ok(())
    }

    /// Reloads an empty weapon or, failing that, takes up the best that can be used.
    pub(super) fn make_ready(&mut self, who: SeatId) -> Flow {
        let actor = self.actor(who)?;
        let Some(empty) =
            actor.in_hand().filter(|armed| actor.shots_left(armed) == Some(0) && actor.actions_left() > 0)
        else {
            return Ok(());
        };
        if actor.can_reload(empty) {
            return self.reload(who, Effort::Turn);
        }
        let other = actor
            .best_weapon(|armed| actor.shots_left(armed) != Some(0))
            .map(|armed| armed.feature.name.clone());
        other.map_or(Ok(()), |other| self.draw(who, &other, Effort::Turn))
    }
}

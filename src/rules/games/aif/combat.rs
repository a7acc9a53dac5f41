//! Fighting: pooled dice against a duck or a parry, nicks, placement, and assassination.

use super::check::SIDES;
use super::rules::Rules;
use crate::dice::{Dice, Names};
use crate::refusal::Refusal;
use crate::rules::fight::{
    Battle, Blow, BlowKind, Clash, Combat, Damage, Defended, Event, Flow, Landing, Streams, Wound,
    losing_life,
};
use crate::rules::{
    Actor, Armed, Attempt, BodyPart, Check, DiceRoll, Figure, Game, Location, SeatId, Special, Subject, Sum,
    TrackId,
};

/// Winning by this much lets the attacker pick the place.
const DECISIVE: i64 = 10;
/// What the rolls of Assassinate must add up to.
const ACQUIRED: i64 = 20;
const MORTAL_WOUND: &str = "Mortal wound";
const UNCONSCIOUS: &str = "Unconscious";
/// The trait of a weapon whose damage is only virtual.
const STUN: &str = "stun";

impl Combat for Rules {
    fn draw_time(&self) -> i64 {
        0
    }

    fn worth(&self, armed: &Armed, damage: i64) -> i64 {
        if armed.weapon.traits.has(STUN) { 1 } else { (armed.wielding.skill.total() + 6).max(1) * damage }
    }

    fn location_die(&self) -> u32 {
        SIDES
    }

    fn aim(&self, clash: &Clash, dice: &mut Streams) -> Result<Landing, Refusal> {
        let Clash { attacker, target, .. } = clash;
        let (skill, unseen) = clash.skill(dice.of(attacker));
        let is_assassination = attacker.exertion.acquired >= ACQUIRED;
        let surplus =
            || (attacker.exertion.acquired - ACQUIRED).min(attacker.value("Assassinate bonus").unwrap_or(0));
        let skill = skill.plus_any(if is_assassination { surplus() } else { 0 }, "acquired");
        let own = skill.plus_dice(
            self.pooled(clash.way.and_then(|way| way.pool).unwrap_or(self.usual_pool()), dice.of(attacker)),
            "",
        );

        let (stands, defence) = (target.exertion.guard.filter(|_| !clash.is_melee()), dice.of(target));
        let (verb, stat, score, figure) = if clash.is_melee() {
            ("parries", "Parry", target.prowess().guard, Figure::Parry)
        } else {
            ("ducks", "Duck", target.prowess().evasion, Figure::Dodge)
        };
        // Any extra dice that the target's last attack used are missing from this defence.
        let left = 2 * self.usual_pool() - target.exertion.pool.unwrap_or(self.usual_pool());
        let rolled = stands.is_none().then(|| self.pooled(left, defence));
        let faces = stands.or(rolled.as_ref().map(DiceRoll::total)).unwrap_or(0);
        let theirs = Sum::of(stat, score).and(&clash.defence(
            figure | Figure::Defence | Figure::Tests,
            &[stat],
            defence,
        ));
        let theirs = match rolled {
            Some(roll) => theirs.plus_dice(roll, ""),
            None => theirs.plus(faces, "as rolled"),
        };

        let margin = own.total() + unseen - theirs.total();
        let mut landing =
            Landing { is_glancing: margin == 0, ..Landing::new(Attempt::Over(own), margin >= 0, margin) };
        let stands = (!clash.is_melee()).then_some(faces);
        landing.defence =
            Some(Defended { stands, ..Defended::new(verb, Some(Attempt::Over(theirs)), margin < 0) });
        if margin >= 0 {
            // The die is rolled whatever the margin, or the dice after it would tell of the foe's defence.
            let rolled = clash.location(dice.of(attacker).roll(SIDES).into()).filter(|_| margin < DECISIVE);
            // A roll that matches no location lets the attacker pick one, and they pick the vitals.
            landing.location = rolled
                .or_else(|| self.locations.iter().position(|location| location.part == BodyPart::Vital));
            let kills = is_assassination && margin > 0 && rolled.is_none();
            landing.leaves = kills.then(|| 1 - attacker.value("Assassin stage").unwrap_or(1).max(1));
        }
        Ok(landing)
    }

    fn damage(&self, clash: &Clash, landing: &Landing, dice: &mut dyn Dice) -> Result<Damage, Refusal> {
        let times = if self.is_vital(landing.location) && !clash.is(Special::Mortal) { 2 } else { 1 };
        Ok(Damage { sum: clash.roll_damage(1, dice)?, times, is_halved: landing.is_glancing })
    }

    /// Worn armour is a pool at each place, which takes the damage until it is worn away.
    fn protection(&self, victim: &Actor, blow: &Blow) -> i64 {
        victim.prowess().hide + (self.armour_left(victim, blow) - blow.piercing).max(0)
    }

    fn wound(&self, victim: &Actor, blow: &Blow) -> Result<Wound, Refusal> {
        let plain = Wound::of(blow, self.stopped(victim, blow));
        if blow.is(STUN) {
            return Ok(Wound { amount: 0, grade: Some("a shock"), ..plain });
        }
        let wear = (plain.stopped - victim.prowess().hide).min(self.armour_left(victim, blow)).max(0);
        let least = blow
            .leaves
            .filter(|_| plain.taken > 0)
            .zip(victim.life_left())
            .map_or(0, |(leaves, left)| left - leaves);
        losing_life(victim, Wound { amount: plain.amount.max(least), wear, ..plain })
    }

    fn aftermath(&self, battle: &mut Battle, who: SeatId, blow: &Blow, wound: &Wound) -> Flow {
        if wound.taken == 0 {
            return Ok(());
        }
        let is_vital = self.is_vital(blow.location);
        if blow.leaves.is_some() || (is_vital && blow.special == Some(Special::Mortal)) {
            battle.give(who, MORTAL_WOUND, None)?;
        }
        let victim = battle.actor(who)?;
        let left = victim.life_left().unwrap_or(0) - if blow.is(STUN) { wound.taken } else { 0 };
        if victim.is(UNCONSCIOUS) {
            return Ok(());
        }
        if blow.leaves.is_some() || (left <= 0 && !stays_awake(battle, who, left)?) {
            return Ok(battle.give(who, UNCONSCIOUS, None)?);
        }
        let can_stun = (is_vital || blow.is(STUN)) && blow.kind != BlowKind::Drain;
        if can_stun && !battle.test(who, "Stun", "Will power", Some(wound.taken))? {
            battle.give(who, "Stunned", None)?;
        }
        Ok(())
    }

    fn injury(&self, _: &Location, worn: i64) -> Option<String> {
        Some(format!("armour worn by {worn}"))
    }

    /// A point a day. Armour is patched up overnight.
    fn rest(&self, actor: &mut Actor, days: i64) -> i64 {
        for track in self.locations.names().map(TrackId::wound) {
            actor.shift(track, -actor.lost(track));
        }
        self.heal(actor, days, None)
    }

    fn special(&self, battle: &mut Battle, special: Special, [who, _]: [SeatId; 2], total: i64) -> Flow {
        if special == Special::Acquire {
            let exertion = &mut battle.actor_mut(who)?.exertion;
            exertion.acquired += total.max(0);
            let text = match exertion.acquired {
                so_far @ ..ACQUIRED => format!("{so_far} of the {ACQUIRED} that it takes."),
                _ => format!(
                    "The next hit is an assassination, if it wins by {DECISIVE} or is placed on a {SIDES}."
                ),
            };
            battle.events.push(Event::Note { who, text });
        }
        Ok(())
    }
}

impl Rules {
    fn usual_pool(&self) -> i64 {
        self.play.combat_dice.into()
    }

    fn pooled(&self, count: i64, dice: &mut dyn Dice) -> DiceRoll {
        DiceRoll::all(u32::try_from(count).unwrap_or(0).min(self.play.most_combat_dice), SIDES, dice)
    }

    fn is_vital(&self, location: Option<usize>) -> bool {
        self.common().location(location).is_some_and(|one| one.part == BodyPart::Vital)
    }

    /// The worn armour that is left where the blow lands. A blow with no location meets none.
    fn armour_left(&self, victim: &Actor, blow: &Blow) -> i64 {
        let worn = self.common().location(blow.location).map(|place| victim.lost(TrackId::wound(place.name)));
        worn.map_or(0, |worn| (victim.armour_at(blow.location) - worn).max(0))
    }
}

/// The sheet's own test counts the stamina that it was loaded with, so what has been lost since is added.
fn stays_awake(battle: &mut Battle, who: SeatId, left: i64) -> Result<bool, Refusal> {
    let loaded = battle.actor(who)?.sheet().damage_track().map_or(0, |track| track.left().min(0));
    let check = Check { effects: Sum::default().plus_any(left - loaded, "stamina"), ..Check::default() };
    battle.test_with(who, "Staying awake", |actor, dice| {
        actor.check(&Subject::plain("Consciousness"), check, dice)
    })
}

//! Fighting: a D100 under WS or BS, and wounds that are kept by location.

use super::play::attempt;
use super::rules::Rules;
use super::stats::Stat;
use crate::dice::Dice;
use crate::refusal::Refusal;
use crate::rules::fight::{
    Battle, Blow, BlowKind, Breakage, Clash, Combat, Defended, Event, Flow, Grave, Landing, State, Streams,
    Wound, losing_life,
};
use crate::rules::{
    Actor, Armed, Attempt, BodyPart, Defence, DiceRoll, Figure, Health, Location, SeatId, Special, Sum,
    TrackId, UNARMED,
};

/// The levels of a wound. Damage gives one for each multiple of the tens of Toughness, rounded up.
const INJURY: i64 = 2;
const CRIPPLING: i64 = 3;
const GRAVE: i64 = 4;

const BLEEDING: &str = "Bleeding";
const CRIPPLED: &str = "Crippled";
const STUNNED: &str = "Stunned";
/// What a dodge is tested with, and what lets a character try one.
const DODGE: (Stat, &str) = (Stat::Initiative, "Dodge Blow");
/// The trait of a power weapon, and those of the weapons that it can't destroy.
const POWER: &str = "power";
const UNBREAKABLE: [&str; 5] = [POWER, "shock", "daemon", "force", UNARMED];
const DAYS_A_LEVEL: i64 = 7;

impl Combat for Rules {
    fn initiative_stats(&self) -> &'static [&'static str] {
        &["I", "Initiative"]
    }

    fn has_defences(&self) -> bool {
        true
    }

    fn wounds_by_location(&self) -> bool {
        true
    }

    fn least_reload(&self) -> i64 {
        1
    }

    fn worth(&self, armed: &Armed, damage: i64) -> i64 {
        (armed.wielding.skill.total() - armed.weapon.parry.unwrap_or(0) / 2).max(1) * damage
    }

    fn aim(&self, clash: &Clash, dice: &mut Streams) -> Result<Landing, Refusal> {
        let (mut chance, mut unseen) = clash.skill(dice.of(clash.attacker));
        if clash.band.is_some_and(|band| band.halved) {
            let seen = chance.total().max(0);
            (chance, unseen) =
                (chance.plus(seen / 2 - seen, "halved for range"), (seen + unseen).max(0) / 2 - seen / 2);
        }
        let own = attempt(chance, dice.of(clash.attacker));
        let (face, margin, is_matched) = (own.roll.total(), own.margin() + unseen, own.is_matched);
        let mut landing = Landing::new(Attempt::Under(own), margin >= 0, margin);
        if margin >= 0 && clash.is_melee() && clash.target.is_ready() {
            self.defend(clash, &mut landing, dice);
        }
        if landing.hits > 0 {
            (landing.hits, landing.is_critical) = (clash.hits(margin), is_matched);
            landing.location = clash.location(swapped(face));
        }
        Ok(landing)
    }

    fn wound(&self, victim: &Actor, blow: &Blow) -> Result<Wound, Refusal> {
        let (plain, tens) = (Wound::of(blow, self.stopped(victim, blow)), victim.prowess().hardiness);
        let location = victim.common().location(blow.location);
        let Some(location) = location.filter(|_| blow.kind != BlowKind::Drain) else {
            return losing_life(victim, plain);
        };
        // Bare hands injure a location only on a critical. Otherwise they wear a foe down, and never to death.
        if blow.is(UNARMED) && !blow.is_critical {
            let amount = ((plain.taken + 1) / 2).min(victim.life_left().unwrap_or(0) - 1).max(0);
            return Ok(Wound { amount, grade: (amount > 0).then_some("a battering"), ..plain });
        }
        let track = TrackId::wound(location.name);
        let before = victim.lost(track);
        let level = if plain.taken == 0 {
            before
        } else {
            ((plain.taken + tens - 1) / tens).max(before + 1).min(GRAVE).max(before)
        };
        let grave = match (location.part, &location.maimed) {
            _ if level < GRAVE || level == before => None,
            (BodyPart::Limb, maimed) => Some(Grave::Maiming(maimed.as_deref().unwrap_or("Maimed").into())),
            _ => Some(Grave::Death),
        };
        Ok(Wound {
            track,
            amount: level - before,
            grade: (level > before).then(|| grade(&location, level)),
            grave,
            ..plain
        })
    }

    fn aftermath(&self, battle: &mut Battle, victim: SeatId, blow: &Blow, wound: &Wound) -> Flow {
        let level = battle.actor(victim)?.lost(wound.track);
        let is_open = wound.track != TrackId::Damage
            && wound.amount > 0
            && level >= if blow.is_critical { INJURY } else { CRIPPLING };
        if is_open && !battle.actor(victim)?.is(BLEEDING) {
            battle.give(victim, BLEEDING, None)?;
        }
        Ok(())
    }

    fn implied(&self, actor: &Actor, found: &mut dyn FnMut(&str)) {
        for (location, level) in self.wounds(actor) {
            location.injured.iter().filter(|_| level >= INJURY).for_each(|condition| found(condition));
            if level >= CRIPPLING {
                found(CRIPPLED);
            }
        }
    }

    fn health(&self, actor: &Actor) -> Health {
        let by_blood = || actor.threshold().map(|threshold| threshold.health);
        if worst(actor) >= GRAVE
            && self.wounds(actor).any(|(location, level)| level >= GRAVE && location.part != BodyPart::Limb)
        {
            return Health::Dead;
        }
        (actor.lost(TrackId::Damage) > 0).then(by_blood).flatten().unwrap_or(Health::Able)
    }

    fn hurt(&self, actor: &Actor) -> State {
        match (worst(actor), actor.lost(TrackId::Damage)) {
            (0, 0) => State::Unhurt,
            (level, lost) if level >= INJURY || 2 * lost > actor.prowess().hardiness => State::BadlyHurt,
            _ => State::Hurt,
        }
    }

    fn injury(&self, location: &Location, level: i64) -> Option<String> {
        Some(grade(location, level).trim_start_matches("an ").trim_start_matches("a ").into())
    }

    /// Each point heals a level of the worst wound. Any points that are left restore Blood.
    fn heal(&self, actor: &mut Actor, amount: i64, location: Option<usize>) -> i64 {
        let tracks = self
            .locations
            .names()
            .enumerate()
            .filter(|&(place, _)| location.is_none_or(|only| only == place));
        let tracks: Vec<_> = tracks.map(|(_, name)| TrackId::wound(name)).collect();
        let mut healed = 0;
        while let Some(&worst) = tracks
            .iter()
            .filter(|&&track| healed < amount && actor.lost(track) > 0)
            .max_by_key(|&&track| actor.lost(track))
        {
            healed -= actor.shift(worst, -1);
        }
        if location.is_none() { healed - actor.shift(TrackId::Damage, healed - amount) } else { healed }
    }

    /// A night mends grazes and two points of blood, and each week a level of every wound.
    fn rest(&self, actor: &mut Actor, days: i64) -> i64 {
        let mut healed = -actor.shift(TrackId::Damage, -2 * days);
        for track in self.locations.names().map(TrackId::wound) {
            let levels = days / DAYS_A_LEVEL + i64::from(actor.lost(track) < INJURY);
            healed -= actor.shift(track, -levels);
        }
        healed
    }

    fn special(
        &self,
        battle: &mut Battle,
        special: Special,
        [who, target]: [SeatId; 2],
        margin: i64,
    ) -> Flow {
        if special != Special::Banishment {
            return Ok(());
        }
        let (steps, victim) = (((margin + 9) / 10).clamp(1, 20), battle.actor(target)?);
        if victim.has("Daemon") || victim.has("Daemonhost") {
            if battle
                .last_test_of(who)
                .is_some_and(|attempt| matches!(attempt, Attempt::Under(under) if under.is_matched))
            {
                return battle.watching(target, |battle| Ok(battle.give(target, "Banished", None)?));
            }
            let points = DiceRoll::all(steps.try_into().unwrap_or(1), 6, battle.dice.hidden).total();
            battle.suffer(target, Blow { kind: BlowKind::PastArmour, ..Blow::of(points) })?;
        } else if victim.has("Psyker") || victim.has("Shaman") {
            battle.give(target, STUNNED, steps.try_into().ok())?;
            for _ in 0..steps {
                battle.actor_mut(target)?.gain("Will sapped", None);
            }
        } else {
            battle.events.push(Event::Unaffected { who: target });
        }
        Ok(())
    }
}

impl Rules {
    fn wounds<'r>(&'r self, actor: &'r Actor) -> impl Iterator<Item = (&'r Location, i64)> {
        let is_hurt = worst(actor) > 0;
        let wounds = self
            .locations
            .iter()
            .take_while(move |_| is_hurt)
            .map(|one| (one.entry, actor.lost(TrackId::wound(one.name))));
        wounds.filter(|&(_, level)| level > 0)
    }

    /// A parry lowers the attacker's chance. A dodge is a test, once a round, for those who have learnt it.
    fn defend(&self, clash: &Clash, landing: &mut Landing, dice: &mut Streams) {
        let (target, choice) = (clash.target, clash.target.stance().defence);
        let held = target.in_hand().filter(|_| matches!(choice, Defence::Best | Defence::Parry));
        let parry = held.and_then(|held| held.weapon.parry).map(|penalty| {
            clash.defence(Figure::Parry | Figure::Defence, &[], dice.hidden).total() - penalty
        });
        let can_dodge = matches!(choice, Defence::Best | Defence::Dodge)
            && target.exertion.defences == 0
            && target.has(DODGE.1);
        if can_dodge && parry.is_none_or(|parry| 2 * parry < target.prowess().evasion) {
            let (stat, dice) = (DODGE.0, dice.of(target));
            let modifiers = clash.defence(
                Figure::Dodge | Figure::Defence | Figure::Tests,
                &[stat.short(), stat.name()],
                dice,
            );
            let own = attempt(Sum::of(stat.short(), target.prowess().evasion).and(&modifiers), dice);
            let worked = own.margin() >= 0;
            landing.defence = Some(Defended::new("dodges", Some(Attempt::Under(own)), worked));
        } else if let Some(held) = held.filter(|_| parry.is_some_and(|parry| parry > landing.margin)) {
            landing.defence = Some(Defended { is_effort: false, ..Defended::new("parries", None, true) });
            landing.broken = self.shattered([clash.armed, held], dice.hidden);
        }
        landing.hits = landing.defence.as_ref().map_or(1, |defence| (!defence.worked).into());
    }

    /// When a power weapon meets another in a parry, it may destroy it.
    fn shattered(&self, [attackers, defenders]: [&Armed; 2], dice: &mut dyn Dice) -> Option<Breakage> {
        let breaks = |by: &Armed, other: &Armed| {
            by.weapon.traits.has(POWER) && !other.weapon.traits.has_any(&UNBREAKABLE)
        };
        let lost = [(defenders, attackers, true), (attackers, defenders, false)]
            .into_iter()
            .find(|(by, other, _)| breaks(by, other));
        let (_, other, is_attackers) = lost.filter(|_| i64::from(dice.roll(100)) <= self.play.power_parry)?;
        Some(Breakage { weapon: other.feature.name.clone(), is_attackers })
    }
}

fn worst(actor: &Actor) -> i64 {
    actor
        .tracks()
        .iter()
        .filter(|(track, _)| matches!(track, TrackId::Wound(_)))
        .map(|(_, level)| level)
        .max()
        .unwrap_or(0)
}

/// The roll with its digits swapped, where 100 is read as 00.
fn swapped(face: i64) -> i64 {
    match face % 10 * 10 + face / 10 % 10 {
        0 => 100,
        number => number,
    }
}

fn grade(location: &Location, level: i64) -> &'static str {
    match level {
        ..INJURY => "a graze",
        INJURY => "an injury",
        CRIPPLING => "a crippling wound",
        _ if location.part == BodyPart::Limb => "a maiming",
        _ => "a mortal wound",
    }
}

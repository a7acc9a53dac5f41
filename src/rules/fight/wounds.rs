//! From a hit to a wound on the sheet, with any ruling on one that would kill or maim.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::battle::{Battle, Flow, Halt, actor_in};
use super::clash::{Damage, Landing};
use super::events::Event;
use super::plan::Plan;
use super::rulings::{Grave, HeldWound, Question, Ruling};
use super::strike::roll_location;
use crate::dice::Dice;
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::{
    AWAITING_FATE, ActiveCondition, Actor, Ending, Figure, Health, Scene, SeatId, Special, TrackId,
};

/// How often an injury is rolled again before the worst that can be survived is taken instead.
const REROLLS: usize = 1_000;

/// Damage on its way to someone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blow<'b> {
    pub points: i64,
    pub kind: BlowKind,
    pub piercing: i64,
    /// A place in the rules' list.
    pub location: Option<usize>,
    /// What is true of the attack, such as its weapon's traits.
    pub facts: &'b [&'b str],
    pub is_critical: bool,
    pub special: Option<Special>,
    /// It is an assassination, which leaves its victim with this much.
    pub leaves: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlowKind {
    #[default]
    Plain,
    PastArmour,
    /// It comes straight off life, as bleeding does, and lands nowhere.
    Drain,
}

/// What a blow does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wound {
    pub track: TrackId,
    /// What it adds to the track.
    pub amount: i64,
    pub stopped: i64,
    /// The damage that got past armour.
    pub taken: i64,
    /// What it wears off the armour where it lands.
    pub wear: i64,
    /// The game's word for how bad it is.
    pub grade: Option<&'static str>,
    pub grave: Option<Grave>,
}

impl Blow<'_> {
    pub fn of(points: i64) -> Self {
        Self { points, ..Self::default() }
    }

    pub fn is(&self, fact: &str) -> bool {
        self.facts.iter().any(|own| own.eq_ignore_ascii_case(fact))
    }
}

impl Wound {
    /// The loss of as many hit points as get past armour.
    pub fn of(blow: &Blow, stopped: i64) -> Self {
        let taken = blow.points - stopped;
        Self { track: TrackId::Damage, amount: taken, stopped, taken, wear: 0, grade: None, grave: None }
    }
}

/// Rolls a blow's damage, as often as it is asked to.
type Roller<'r, 'a> = &'r dyn Fn(&[super::Seat<'a>], &mut dyn Dice) -> Result<Damage, Refusal>;

impl<'a> Battle<'a, '_> {
    /// Applies all that a hit does to one victim.
    pub(super) fn land(&mut self, from: SeatId, to: SeatId, plan: &Plan<'_, 'a>, landing: &Landing) -> Flow {
        let way = plan.manoeuvre();
        let (name, weapon) = (plan.way.map_or("", |(name, _)| name), plan.armed.weapon);
        if way.map(|way| self.resists(to, name, way)).transpose()? == Some(true) {
            return Ok(());
        }
        let roll: Roller = &|seats, dice| {
            let clash = plan.clash(actor_in(seats, from)?, actor_in(seats, to)?, 0);
            let damage = clash.attacker.combat().damage(&clash, landing, dice)?;
            Ok(Damage { times: damage.times * (1 + clash.figure(Figure::DamageTimes)).max(0), ..damage })
        };
        let clash = plan.clash(self.actor(from)?, self.actor(to)?, 0);
        let (piercing, is_melee) = (weapon.piercing + clash.figure(Figure::Piercing), clash.is_melee());
        let (location, is_critical, leaves) = (landing.location, landing.is_critical, landing.leaves);
        let special = way.and_then(|way| way.special);
        let kind = if landing.is_past_armour { BlowKind::PastArmour } else { BlowKind::Plain };
        let blow = Blow {
            kind,
            piercing,
            location,
            facts: plan.facts(),
            is_critical,
            special,
            leaves,
            ..Blow::default()
        };

        let mut has_wounded = false;
        for nth in 0..if special == Some(Special::Harmless) { 0 } else { landing.hits } {
            if nth == 0 || self.actor(to)?.health() == Health::Able {
                has_wounded |= self.deal(Some(from), to, blow, roll)?.taken > 0;
            }
        }
        // A natural 20 or a critical can hit with a total that falls short.
        let given = way.filter(|way| landing.margin.max(0) >= way.margin).and_then(|way| way.gives.as_ref());
        let inflicted = weapon.inflicts.as_deref().into_iter().chain(landing.inflicts.as_deref());
        for condition in given.map(String::as_str).into_iter().chain(inflicted.filter(|_| has_wounded)) {
            if self.actor(to)?.health() != Health::Dead {
                self.watching(to, |battle| Ok(battle.give(to, condition, None)?))?;
            }
        }
        if has_wounded && is_melee {
            self.backlash(to, from)?;
        }
        Ok(())
    }

    fn backlash(&mut self, from: SeatId, to: SeatId) -> Flow {
        if self.actor(from)?.figure(Figure::Backlash) > 0 {
            let roll: Roller = &|seats, dice| {
                Ok(Damage::of(actor_in(seats, from)?.modifiers(&Scene::from(Figure::Backlash), dice)))
            };
            self.deal(Some(from), to, Blow::default(), roll)?;
        }
        Ok(())
    }

    /// Rolls the damage of a blow, and applies it.
    pub(super) fn deal(
        &mut self,
        by: Option<SeatId>,
        to: SeatId,
        mut blow: Blow,
        roll: Roller<'_, 'a>,
    ) -> Flow<Wound> {
        let (victim, is_foes) =
            (actor_in(&self.seats, to)?, by.is_some_and(|by| self.actor(by).is_ok_and(|one| one.is_npc)));
        // Nothing that the table sees may depend on how often a player character's injury is rolled.
        let dice = if is_foes || !victim.is_npc { &mut *self.dice.hidden } else { &mut *self.dice.open };
        blow.location = blow.location.or_else(|| roll_location(victim, dice));
        let mut damage = roll(&self.seats, dice)?;
        blow.points = damage.total();
        let mut wound = victim.combat().wound(victim, &blow)?;

        let mut ruling = self.usual_ruling;
        if let (Some(grave), Some(rulings), true) =
            (&wound.grave, &mut self.rulings, is_foes && !victim.is_npc)
        {
            let Some(given) = rulings.pop_front() else {
                self.events.extend([
                    Event::Damage { by, to, damage: damage.into() },
                    wound_event(to, victim, &blow, &wound),
                ]);
                let events = std::mem::take(&mut self.events);
                return Err(Halt::Ask(Question { victim: to, grave: grave.clone(), events }.into()));
            };
            ruling = given;
        }
        if ruling == Ruling::Soften && !victim.is_npc {
            for _ in 0..REROLLS {
                if wound.grave.is_none() {
                    break;
                }
                damage = roll(&self.seats, dice)?;
                blow.points = damage.total();
                wound = victim.combat().wound(victim, &blow)?;
            }
        }
        if !self.is_simulated {
            self.events.push(Event::Damage { by, to, damage: damage.into() });
        }
        self.inflict(to, blow, wound, ruling)
    }

    /// Applies a blow whose damage is known, from a source that no GM is asked about beforehand.
    pub fn suffer(&mut self, who: SeatId, mut blow: Blow) -> Flow<Wound> {
        let victim = actor_in(&self.seats, who)?;
        if blow.kind != BlowKind::Drain && victim.combat().wounds_by_location() {
            blow.location = blow.location.or_else(|| roll_location(victim, self.dice.of(victim)));
        }
        let wound = victim.combat().wound(victim, &blow)?;
        self.inflict(who, blow, wound, self.usual_ruling)
    }

    fn inflict(&mut self, who: SeatId, mut blow: Blow, mut wound: Wound, ruling: Ruling) -> Flow<Wound> {
        let victim = self.actor(who)?;
        let mut held = None;
        let is_spared = ruling != Ruling::Stand && !victim.is_npc && victim.health() != Health::Dead;
        if let Some(grave) = wound.grave.clone().filter(|_| is_spared) {
            let (track, whole) = (wound.track, wound.amount);
            (blow, wound) = worst_survivable(victim, blow)?;
            let more = if wound.track == track { whole - wound.amount } else { whole };
            held = (ruling == Ruling::Hold).then_some(HeldWound {
                track,
                more: more.min(limits::FIGURE),
                grave,
            });
        }
        let news = wound_event(who, victim, &blow, &wound);
        let worn = victim.common().location(blow.location).filter(|_| wound.wear > 0);
        let worn = worn.map(|location| TrackId::wound(location.name));
        self.events.push(news);
        self.watching(who, |battle| {
            let victim = battle.actor_mut(who)?;
            victim.shift(wound.track, wound.amount);
            if let Some(worn) = worn {
                victim.shift(worn, wound.wear);
            }
            if wound.amount > 0 {
                victim.shed_at(&[Ending::Wounded]);
            }
            if let Some(Grave::Maiming(condition)) = &wound.grave {
                battle.give(who, condition, None)?;
            }
            let victim = battle.actor(who)?;
            if victim.health() == Health::Dead {
                battle.actor_mut(who)?.die();
            } else if let Some(held) = held {
                battle.give(who, AWAITING_FATE, None)?;
                battle.actor_mut(who)?.hold(held);
            } else {
                victim.combat().aftermath(battle, who, &blow, &wound)?;
            }
            Ok(wound)
        })
    }

    /// Ends whatever drains someone's life.
    pub(super) fn stabilise(&mut self, who: SeatId) -> Result<(), Refusal> {
        let over = self.actor_mut(who)?.shed(ActiveCondition::drains);
        self.note_ended(who, over);
        self.stop_dying(who)
    }

    /// Makes the dying stable. Their drain follows from their wounds, so it can't be shed as a condition is.
    pub(super) fn stop_dying(&mut self, who: SeatId) -> Result<(), Refusal> {
        let actor = self.actor(who)?;
        let is_dying = actor.conditions().iter().any(|held| held.is_implied && held.drains());
        actor.combat().stable().filter(|_| is_dying).map_or(Ok(()), |stable| self.give(who, stable, None))
    }
}

impl Actor<'_> {
    /// Takes away any life that was healed after the fatal wound, and ends every condition that isn't permanent.
    pub(super) fn die(&mut self) {
        let dead_at =
            self.unhurt().and_then(|track| track.thresholds.iter().find(|one| one.health == Health::Dead));
        if let Some((threshold, left)) =
            dead_at.zip(self.life_left()).filter(|_| self.health() != Health::Dead)
        {
            self.shift(TrackId::Damage, left - threshold.at);
        }
        self.shed(|held| held.rule.is_some_and(|rule| rule.until != Ending::Never));
    }
}

/// The heaviest blow, up to this one, that neither kills nor maims.
fn worst_survivable<'b>(victim: &Actor, blow: Blow<'b>) -> Result<(Blow<'b>, Wound), Refusal> {
    let wound = |points| victim.combat().wound(victim, &Blow { points, ..blow });
    let (mut survived, mut grave) = (0, blow.points);
    while grave - survived > 1 {
        let middle = i64::midpoint(survived, grave);
        if wound(middle)?.grave.is_some() { grave = middle } else { survived = middle }
    }
    Ok((Blow { points: survived, ..blow }, Wound { grave: None, ..wound(survived)? }))
}

fn wound_event(who: SeatId, victim: &Actor, blow: &Blow, wound: &Wound) -> Event {
    let location = victim.common().location(blow.location);
    let life =
        victim.life_left().filter(|_| wound.track == TrackId::Damage).map(|left| [left, left - wound.amount]);
    Event::Wounded {
        who,
        location: location.map(|location| location.name.into()),
        grade: wound.grade.map(SmolStr::new_static),
        stopped: Some(wound.stopped),
        life,
        grave: wound.grave.clone(),
    }
}

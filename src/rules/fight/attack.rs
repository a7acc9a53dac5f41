//! Attacks: what an order comes to, and each strike of it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::battle::{Battle, Flow, Seat, find};
use super::clash::{Clash, Landing};
use super::events::{Event, Strike, StrikeOutcome};
use super::wounds::{Blow, BlowKind};
use crate::dice::Dice;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::Named;
use crate::rules::{
    Actor, Armed, Attempt, Common, Ending, Figure, Manoeuvre, Modifier, Occasion, RangeBand, Scene, SeatId,
    Special, Sum, reading,
};
use crate::rules::{CHOSEN_FOE, FIRST_ATTACK};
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

/// A miss that a fate point could still turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NearMiss {
    pub attacker: SeatId,
    pub target: SeatId,
    pub weapon: SmolStr,
    pub order: AttackOrder,
    pub face: i64,
    /// It follows from the target's figures.
    pub short_by: i64,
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

/// An order, as it stands with one weapon.
#[derive(Clone)]
pub(super) struct Plan<'p, 'a> {
    pub armed: &'p Armed<'a>,
    pub order: &'p AttackOrder,
    pub way: Option<(&'p str, &'a Manoeuvre)>,
    band: Option<Named<'a, RangeBand>>,
    range: Option<i64>,
    distance: Option<i64>,
    facts: SmallVec<[&'p str; 8]>,
    passing: SmallVec<[(&'p str, &'p [Modifier]); 3]>,
}

impl<'p, 'a> Plan<'p, 'a> {
    pub fn new(
        actor: &'p Actor<'a>,
        armed: &'p Armed<'a>,
        order: &'p AttackOrder,
        way: Option<&str>,
    ) -> Result<Self, Refusal> {
        let way = way.map(|name| actor.manoeuvre(name, Some(armed))).transpose()?;
        if let Some((name, _)) = way.filter(|(_, way)| !way.is_attack()) {
            refuse!("{name} is not a way of attacking. Do it with /act.");
        }
        let range =
            armed.weapon.range.map(|range| (range * (100 + actor.figure(Figure::Range)) / 100).max(1));
        let (band, distance) = reach(actor, armed, range, order.range.as_ref())?;
        let names = way.map(|(name, _)| name).into_iter().chain(band.map(|band| band.name));
        let passing = [(armed.name(), armed.feature.effects)].into_iter();
        let passing = passing
            .chain(way.map(|(name, way)| (name, &way.effects[..])))
            .chain(band.map(|band| (band.name, &band.entry.effects[..])));
        let passing = passing.filter(|(_, effects)| !effects.is_empty()).collect();
        Ok(Self {
            armed,
            order,
            way,
            band,
            range,
            distance,
            facts: armed.facts().chain(names).collect(),
            passing,
        })
    }

    fn scene(&self) -> Scene<'_> {
        let occasion = Occasion {
            facts: &self.facts,
            using: &self.order.using,
            distance: self.distance,
            ..Occasion::default()
        };
        Scene { occasion, opponent: &[], passing: &self.passing }
    }

    pub fn clash<'c>(&'c self, attacker: &'c Actor<'a>, target: &'c Actor<'a>, nth: i64) -> Clash<'c, 'a> {
        let Self { armed, range, .. } = *self;
        let (way, band) = (self.way.map(|(_, way)| way), self.band.map(|band| band.entry));
        let scene = Scene { opponent: target.features(), ..self.scene() };
        Clash { attacker, target, armed, way, band, range, scene, modifier: self.order.modifier, nth }
    }

    pub fn facts(&self) -> &[&str] {
        &self.facts
    }

    fn shots(&self) -> i64 {
        self.way.and_then(|(_, way)| way.shots).unwrap_or(1)
    }

    fn is_loaded(&self, actor: &Actor) -> bool {
        actor.shots_left(self.armed).is_none_or(|left| left >= self.shots())
    }
}

/// The band that a shot is in, and how far it goes.
fn reach<'a>(
    actor: &Actor<'a>,
    armed: &Armed,
    range: Option<i64>,
    wanted: Option<&Range>,
) -> Result<(Option<Named<'a, RangeBand>>, Option<i64>), Refusal> {
    let (bands, Some((listed, range))) = (actor.common().ranges, armed.weapon.range.zip(range)) else {
        return Ok((None, None));
    };
    let band = match wanted {
        Some(&Range::Distance(distance)) => {
            let band = bands
                .iter()
                .filter(|band| distance * 100 <= range * band.reach)
                .min_by_key(|band| band.reach);
            let furthest = bands.iter().map(|band| range * band.reach / 100).max().unwrap_or(range);
            if distance > furthest {
                refuse!("The {} reaches {furthest} {} at most.", armed.name(), actor.game().terms().distance);
            }
            return Ok((band, Some(distance)));
        }
        Some(Range::Band(name)) => bands.get(name),
        None => None,
    };
    let band = band.or_else(|| bands.iter().next());
    // A shot that is only said to be in a band is just inside it.
    Ok((band, band.map(|band| (listed * band.reach / 100 - 1).max(1))))
}

impl<'a> Battle<'a, '_> {
    /// One combatant attacks another with the weapon in hand.
    pub fn attack(&mut self, from: SeatId, to: SeatId, order: &AttackOrder, effort: Effort) -> Flow {
        self.ensure_able(from)?;
        if from == to || !self.seat(to).is_some_and(Seat::is_standing) {
            refuse!(
                "{}",
                if from == to {
                    "Nobody can attack themselves. /damage takes a wound."
                } else {
                    "That target is down already."
                }
            );
        }
        self.actor(to)?;
        let actor = self.actor(from)?.clone();
        let armed = actor.in_hand().ok_or_else(|| {
            refusal!("There is no weapon with figures in the gear. /help weapons says how to give one some.")
        })?;
        let first = Plan::new(&actor, armed, order, order.way.as_deref())?;
        if !first.is_loaded(&actor) {
            let (name, left) = (armed.name(), text::plural(actor.shots_left(armed).unwrap_or(0), "shot"));
            let fix = if actor.can_reload(armed) {
                "Reload it first"
            } else {
                "There is no more ammunition, so change weapon"
            };
            refuse!("The {name} has {left} left, and that takes {}. {fix}.", first.shots());
        }
        let (way, is_charge) =
            (first.way.map(|(_, way)| way), first.way.is_some_and(|(_, way)| way.is(Special::Charge)));
        if is_charge && actor.exertion.is_engaged_with(to) {
            refuse!("They are toe to toe already, with no room for a charge.");
        }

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
            let mut plan = plan.clone();
            plan.facts.extend((done == 0).then_some(FIRST_ATTACK));
            plan.facts.extend((self.actor(target)?.exertion.foe == Some(from)).then_some(CHOSEN_FOE));
            self.strike(from, target, &plan, (done - extra).max(0))?;
            done += 1;
            if !self.seat(target).is_some_and(Seat::is_standing) {
                // Whoever has blows left turns to the next foe, but never on their own side.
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
            let suits = |plan: Plan| {
                let is_barred = plan.way.is_some_and(|(_, way)| way.is(Special::Charge))
                    && actor.exertion.is_engaged_with(to);
                plan.is_loaded(actor) && !is_barred && strikes(actor, &plan).is_ok()
            };
            if order.way.is_some() && !Plan::new(actor, armed, order, order.way.as_deref()).is_ok_and(suits) {
                self.attack(from, to, &AttackOrder { way: None, ..order.clone() }, Effort::Turn)?;
            } else {
                self.attack(from, to, order, Effort::Turn)?;
            }
        }
        Ok(())
    }

    /// Reloads an empty weapon or, failing that, takes up the best that can be used.
    fn make_ready(&mut self, who: SeatId) -> Flow {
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

    fn strike(&mut self, from: SeatId, to: SeatId, plan: &Plan<'_, 'a>, nth: i64) -> Flow {
        let (attacker, target) = (find(&self.seats, from)?, find(&self.seats, to)?);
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
        if let Some((face, short_by)) = landing.short.filter(|_| !attacker.is_npc && !self.is_simulated) {
            let (weapon, way) = (plan.armed.feature.name.clone(), plan.way.map(|(name, _)| name.into()));
            let order = AttackOrder { way, ..plan.order.clone() };
            self.near_miss = Some(NearMiss { attacker: from, target: to, weapon, order, face, short_by });
        }
        if !self.is_simulated {
            self.events.push(Event::Strike(told(from, to, plan, &landing, target).into()));
        }

        if let Some(defence) = &landing.defence {
            let exertion = &mut self.actor_mut(to)?.exertion;
            (exertion.defences, exertion.guard) =
                (exertion.defences + i64::from(defence.is_effort), defence.stands.or(exertion.guard));
        }
        if let Some((weapon, is_attackers)) = landing.broken.clone() {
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

    /// The target, and so many more of those who stand on their side.
    pub(super) fn around(&self, target: SeatId, more: i64) -> SmallVec<[SeatId; 4]> {
        let side = self.seat(target).map(|seat| seat.side);
        let others = self.seats.iter().filter(|seat| {
            seat.id != target && Some(seat.side) == side && seat.actor.is_some() && seat.is_standing()
        });
        std::iter::once(target).chain(others.map(|seat| seat.id).take(more.try_into().unwrap_or(0))).collect()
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
            let location = roll_location(find(&self.seats, to)?, self.dice.open);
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

/// The trait of a weapon that one attack uses up.
const SPENT: &str = "single use";

pub(super) fn roll_location(victim: &Actor, dice: &mut dyn Dice) -> Option<usize> {
    let locations = Some(victim.common().locations).filter(|locations| !locations.is_empty())?;
    let number = dice.roll(victim.combat().location_die()).into();
    locations.iter().position(|location| location.roll.contains(number)).or(Some(0))
}

/// What the rest of a turn gives.
#[derive(Default)]
struct Strikes {
    /// Those of the plan's manoeuvre, or all of them if it has none of its own.
    own: i64,
    /// Those that come after them.
    plain: i64,
    /// The actions that a slow weapon takes from the next turn.
    owed: i64,
}

fn strikes(actor: &Actor, plan: &Plan) -> Result<Strikes, Refusal> {
    let (left, cost, combat) =
        (actor.actions_left(), plan.way.map_or(0, |(_, way)| way.cost()), actor.combat());
    if left == 0 {
        refuse!("There are no actions left in this turn.");
    }
    if let Some((name, _)) = plan.way.filter(|_| cost > left) {
        refuse!("{name} takes {}, and this turn has {left} left.", text::plural(cost, "action"));
    }
    let usual = combat.strikes(actor, plan.armed, left - cost);
    Ok(match plan.way.and_then(|(_, way)| way.strikes) {
        Some(own) => {
            Strikes { own, plain: if combat.attacks_with_each_action() { usual } else { 0 }, owed: 0 }
        }
        None if usual > 0 => Strikes { own: usual, ..Strikes::default() },
        None => Strikes { own: 1, plain: 0, owed: (cost + plan.armed.weapon.actions - left).max(0) },
    })
}

fn told(attacker: SeatId, target: SeatId, plan: &Plan, landing: &Landing, victim: &Actor) -> Strike {
    let outcome = match landing.hits {
        0 => StrikeOutcome::Miss,
        _ if landing.is_critical => StrikeOutcome::Critical,
        _ if landing.is_glancing => StrikeOutcome::Glancing,
        hits => StrikeOutcome::Hits(hits),
    };
    let location = landing
        .location
        .filter(|_| landing.hits > 0)
        .and_then(|place| victim.common().locations.names().nth(place));
    Strike {
        attacker,
        target,
        weapon: plan.armed.feature.name.clone(),
        way: plan.way.map(|(name, _)| name.into()),
        attempt: Some(landing.attempt.clone()),
        needed: landing.needed,
        confirmation: landing.confirmation.clone(),
        defence: landing.defence.clone(),
        location: location.map(SmolStr::new),
        outcome,
    }
}

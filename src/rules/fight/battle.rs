//! A fight under way: its seats, whose turn it is, and what has just happened.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::events::{Event, State, Trial};
use super::rulings::{Question, Ruling};
use super::strike::NearMiss;
use crate::dice::{Dice, Error, Formula, NoNames};
use crate::limits;
use crate::refusal::{Refusal, refusal};
use crate::rules::{Actor, Attempt, Checked, Duration, Edge, Health, Moment, Scene, SeatId, Subject};

pub struct Battle<'a, 'd> {
    /// In the order of their turns.
    pub seats: Vec<Seat<'a>>,
    pub clock: Clock,
    pub dice: Streams<'d>,
    pub events: Vec<Event>,
    /// What becomes of a player character's grave wound when nobody is asked.
    pub usual_ruling: Ruling,
    /// The GM's answers so far, if they are to be asked about each grave wound that a foe deals.
    pub rulings: Option<VecDeque<Ruling>>,
    /// A player character's last miss, if fate could have turned it.
    pub near_miss: Option<NearMiss>,
    /// Nobody will read of it, so the costliest events are left out.
    pub(super) is_simulated: bool,
}

/// A [`Battle`] that has let go of its dice.
pub struct Outcome<'a> {
    pub seats: Vec<Seat<'a>>,
    pub clock: Clock,
    pub events: Vec<Event>,
    pub near_miss: Option<NearMiss>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Zero until the first turn, and outside a fight.
    pub round: u32,
    /// The place of whoever has the turn, or of the first of their group.
    pub turn: usize,
}

#[derive(Clone)]
pub struct Seat<'a> {
    pub id: SeatId,
    /// `None` for someone who is only a name.
    pub actor: Option<Actor<'a>>,
    pub side: Side,
    /// Neighbours of one group take one turn together.
    pub group: Option<SmolStr>,
    /// The highest acts first.
    pub rank: (i64, u16, i64),
    /// Dead or retired by a GM's word, whatever the sheet says.
    pub is_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Party,
    Foes,
}

/// What a combatant has done lately, which matters only within one fight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exertion {
    /// The actions spent in this turn. Any beyond what a turn has come off the next.
    pub spent: i64,
    /// Dodges and parries since their last turn.
    pub defences: i64,
    /// A defence roll that stands until their next turn.
    pub guard: Option<i64>,
    /// The dice that they last attacked with, where that was not the usual number.
    pub pool: Option<i64>,
    /// What their rolls towards an assassination add up to.
    pub acquired: i64,
    /// Whom they last attacked.
    pub foe: Option<SeatId>,
    /// Their last attack was hand to hand.
    pub is_engaged: bool,
    /// The last round in which they spent fate on a roll.
    pub fated: Option<u32>,
    /// Their first turn has yet to come.
    pub is_waiting: bool,
}

impl Exertion {
    pub fn is_engaged_with(&self, other: SeatId) -> bool {
        self.is_engaged && self.foe == Some(other)
    }
}

/// What the table may see is rolled on one generator, and all else on another, so that neither depends on the other.
pub struct Streams<'d> {
    pub open: &'d mut dyn Dice,
    pub hidden: &'d mut dyn Dice,
}

impl Streams<'_> {
    /// For an actor's own rolls.
    pub fn of(&mut self, actor: &Actor) -> &mut dyn Dice {
        if actor.is_npc { self.hidden } else { self.open }
    }
}

/// Why an action stopped short. The battle is then dropped unsaved.
#[derive(Debug)]
pub enum Halt {
    Refused(Refusal),
    /// The GM must rule on a wound first.
    Ask(Box<Question>),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

pub type Flow<T = ()> = Result<T, Halt>;

impl<'a> Seat<'a> {
    pub fn new(id: SeatId, actor: Actor<'a>) -> Self {
        let side = if actor.is_npc { Side::Foes } else { Side::Party };
        Self { id, actor: Some(actor), side, group: None, rank: (0, 0, 0), is_out: false }
    }

    /// So many of one NPC, who share a turn. They have yet to be numbered.
    pub fn group(name: &str, count: u32, actor: Actor<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let seat = Self { group: Some(name.into()), ..Self::new(SeatId::default(), actor.as_npc(true)) };
        (0..count).map(move |_| seat.clone())
    }

    pub(super) fn shares_turn_with(&self, next: &Self) -> bool {
        self.group.is_some() && self.group == next.group
    }

    pub fn state(&self) -> State {
        match &self.actor {
            _ if self.is_out => State::Dead,
            Some(actor) => State::of(actor),
            None => State::Unhurt,
        }
    }

    pub fn is_standing(&self) -> bool {
        !self.is_out && self.actor.as_ref().is_none_or(|actor| actor.health() == Health::Able)
    }

    pub fn can_act(&self) -> bool {
        !self.is_out && self.actor.as_ref().is_none_or(Actor::can_act)
    }
}

/// The side that is left, once all of the other is down.
pub fn winner(seats: &[Seat]) -> Option<Side> {
    let is_beaten = |side| !seats.iter().any(|seat| seat.side == side && seat.is_standing());
    let first = seats.first()?.side;
    if seats.iter().all(|seat| seat.side == first) {
        None
    } else if is_beaten(Side::Party) {
        Some(Side::Foes)
    } else {
        is_beaten(Side::Foes).then_some(Side::Party)
    }
}

fn no_sheet() -> Refusal {
    refusal!("That one is only a name, with no sheet to fight by. Roll for them with /roll.")
}

impl<'a, 'd> Battle<'a, 'd> {
    pub fn new(seats: Vec<Seat<'a>>, clock: Clock, dice: Streams<'d>) -> Self {
        let events = Vec::new();
        Self {
            seats,
            clock,
            dice,
            events,
            usual_ruling: Ruling::Hold,
            rulings: None,
            near_miss: None,
            is_simulated: false,
        }
    }

    pub fn finish(self) -> Outcome<'a> {
        let Self { seats, clock, events, near_miss, .. } = self;
        Outcome { seats, clock, events, near_miss }
    }

    pub fn is_under_way(&self) -> bool {
        self.clock.round > 0
    }

    pub fn seat(&self, id: SeatId) -> Option<&Seat<'a>> {
        self.seats.iter().find(|seat| seat.id == id)
    }

    pub fn actor(&self, id: SeatId) -> Result<&Actor<'a>, Refusal> {
        actor_in(&self.seats, id)
    }

    pub fn actor_mut(&mut self, id: SeatId) -> Result<&mut Actor<'a>, Refusal> {
        self.seats
            .iter_mut()
            .find(|seat| seat.id == id)
            .and_then(|seat| seat.actor.as_mut())
            .ok_or_else(no_sheet)
    }

    /// Those with a sheet who are still on their feet, on the other side from `id`.
    pub fn enemies_of(&self, id: SeatId) -> impl Iterator<Item = &Seat<'a>> + Clone {
        let side = self.seat(id).map(|seat| seat.side);
        self.seats
            .iter()
            .filter(move |seat| Some(seat.side) != side && seat.actor.is_some() && seat.is_standing())
    }

    /// The target, and so many more of those who stand on their side.
    pub(super) fn around(&self, target: SeatId, more: i64) -> SmallVec<[SeatId; 4]> {
        let side = self.seat(target).map(|seat| seat.side);
        let others = self.seats.iter().filter(|seat| {
            seat.id != target && Some(seat.side) == side && seat.actor.is_some() && seat.is_standing()
        });
        std::iter::once(target).chain(others.map(|seat| seat.id).take(more.try_into().unwrap_or(0))).collect()
    }

    pub fn winner(&self) -> Option<Side> {
        winner(&self.seats)
    }

    /// Has someone make a test that the rules call for, and says whether they passed.
    pub fn test(
        &mut self,
        who: SeatId,
        cause: &str,
        stat: &str,
        difficulty: Option<i64>,
    ) -> Result<bool, Refusal> {
        self.test_with(who, cause, |actor, dice| {
            actor.forced_test(&Subject::plain(stat), (difficulty, 0), Scene::default(), dice)
        })
    }

    /// Like [`Battle::test`], for a test that `make` rolls.
    pub fn test_with(
        &mut self,
        who: SeatId,
        cause: &str,
        make: impl FnOnce(&Actor, &mut dyn Dice) -> Result<Checked, Refusal>,
    ) -> Result<bool, Refusal> {
        let actor = actor_in(&self.seats, who)?;
        let trial = Trial::new(who, cause, make(actor, self.dice.of(actor))?.result);
        let passed = trial.passed;
        self.events.push(Event::Test(trial.into()));
        Ok(passed)
    }

    /// The roll of someone's latest test in this action.
    pub fn last_test_of(&self, who: SeatId) -> Option<&Attempt> {
        self.events.iter().rev().find_map(|event| match event {
            Event::Test(trial) if trial.who == who => Some(&trial.result.as_ref()?.attempt),
            _ => None,
        })
    }

    /// How long something lasts that begins now: until this turn's start, so many rounds on.
    fn for_rounds(&self, rounds: u32) -> Duration {
        let acting = self.seats.get(self.clock.turn).filter(|_| self.is_under_way());
        acting.map_or(Duration::Rounds(rounds), |seat| {
            Duration::Until(Moment {
                round: self.clock.round.saturating_add(rounds),
                seat: seat.id,
                edge: Edge::Start,
            })
        })
    }

    pub fn roll_rounds(&mut self, formula: &Formula) -> Result<u32, Refusal> {
        let rounds = formula.roll(self.dice.open, &NoNames)?.total().clamp(1, limits::ROUNDS.into());
        Ok(rounds.try_into().unwrap_or(1))
    }

    /// Gives a condition, for `rounds` or else for as long as the rules say.
    pub fn give(&mut self, who: SeatId, condition: &str, rounds: Option<u32>) -> Result<(), Refusal> {
        let listed = self.actor(who)?.common().conditions.get(condition);
        let usual = listed.and_then(|listed| listed.entry.rounds.as_ref()).filter(|_| rounds.is_none());
        let rounds = usual.map(|formula| self.roll_rounds(formula)).transpose()?.or(rounds);
        let (name, lasts) =
            (listed.map_or(condition, |listed| listed.name), rounds.map(|rounds| self.for_rounds(rounds)));
        if self.actor_mut(who)?.gain(name, lasts) {
            self.events.push(Event::Gained { who, condition: name.into(), rounds });
        }
        Ok(())
    }

    pub(super) fn note_ended(&mut self, who: SeatId, conditions: Vec<SmolStr>) {
        self.events.extend(conditions.into_iter().map(|condition| Event::Shed { who, condition }));
    }

    /// Does `work`, and notes whether it changed how someone stands.
    pub fn watching<T>(&mut self, who: SeatId, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let before = State::of(self.actor(who)?);
        let done = work(self)?;
        let state = State::of(self.actor(who)?);
        self.events.extend((state != before).then_some(Event::Became { who, state }));
        Ok(done)
    }
}

/// [`Battle::actor`], for a caller that needs the dice at the same time.
pub(super) fn actor_in<'s, 'a>(seats: &'s [Seat<'a>], id: SeatId) -> Result<&'s Actor<'a>, Refusal> {
    seats.iter().find(|seat| seat.id == id).and_then(|seat| seat.actor.as_ref()).ok_or_else(no_sheet)
}

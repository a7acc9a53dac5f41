//! The engine at play, with scripted dice. What happens is compared as one line, which [`notation`] writes.

mod aif;
mod avatar;
mod conditions;
mod custom;
mod d20_40k;
mod imperium;
mod killing_blow;
mod modifiers;
mod notation;
mod simulating;

use itertools::join;

use super::{
    AttackOrder, Battle, BlowKind, Clock, Deed, Doer, Effort, Event, Halt, NearMiss, Play, Range, Ruling,
    Seat, StatBlock, Streams,
};
use crate::dice::Scripted;
use crate::rules::{Actor, Game, Options, SeatId, System, TrackId};

/// The first three seats. In a [`duel`] the first is a player character and the second a foe.
const A: SeatId = SeatId(0);
const B: SeatId = SeatId(1);
const C: SeatId = SeatId(2);

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn game(id: &str) -> &'static dyn Game {
    &**leak(
        System::find(id).unwrap().built_in().unwrap_or_else(|problems| panic!("{}", join(problems, "\n"))),
    )
}

fn house_ruled(id: &str, rules: &str) -> &'static dyn Game {
    let amended = System::find(id).unwrap().amend("", rules);
    &**leak(amended.unwrap_or_else(|problems| panic!("{}", join(problems, "\n"))).game)
}

/// A blank sheet with `stats` set on it, as a stat block in a rules file would have them.
fn fighter(game: &'static dyn Game, stats: &str, gear: &str) -> Actor<'static> {
    let block: StatBlock = toml::from_str(&format!("stats = {{ {stats} }}")).unwrap();
    let block = StatBlock { gear: crate::text::items(gear).map(String::from).collect(), ..block };
    let options = leak(Options::default());
    let (created, unfit) = block.build(game, options).unwrap();
    assert!(unfit.is_empty(), "{unfit:?}");
    leak(created).actor(game, options).unwrap()
}

/// A fight between one action and the next.
#[derive(Clone)]
struct Fight {
    seats: Vec<Seat<'static>>,
    clock: Clock,
    rulings: Option<Vec<Ruling>>,
    events: Vec<Event>,
    near_miss: Option<NearMiss>,
}

fn duel(hero: Actor<'static>, foe: Actor<'static>) -> Fight {
    Fight::of([hero], [foe])
}

impl Fight {
    /// The first turn of the first round, with everyone in the order given.
    fn of(
        party: impl IntoIterator<Item = Actor<'static>>,
        foes: impl IntoIterator<Item = Actor<'static>>,
    ) -> Self {
        let everyone = party.into_iter().chain(foes.into_iter().map(|foe| foe.as_npc(true)));
        let seats = (0..).zip(everyone).map(|(id, actor)| Seat::new(SeatId(id), actor)).collect();
        let clock = Clock { round: 1, turn: 0 };
        Self { seats, clock, rulings: None, events: Vec::new(), near_miss: None }
    }

    fn actor(&mut self, who: SeatId) -> &mut Actor<'static> {
        self.seats.iter_mut().find(|seat| seat.id == who).and_then(|seat| seat.actor.as_mut()).unwrap()
    }

    fn with(mut self, who: SeatId, condition: &str) -> Self {
        assert!(self.actor(who).common().conditions.get(condition).is_some(), "{condition}");
        self.actor(who).gain(condition, None);
        self
    }

    fn having(mut self, who: SeatId, track: TrackId, amount: i64) -> Self {
        self.actor(who).shift(track, amount);
        self
    }

    fn conditions(&mut self, who: SeatId) -> String {
        join(self.actor(who).conditions().iter().map(|held| &held.name), ", ")
    }

    /// Plays with exactly these faces on each stream. As in a campaign, what stops short changes nothing.
    #[track_caller]
    fn play(&mut self, play: &Play, open: &[u32], hidden: &[u32]) -> String {
        let [mut open, mut hidden] = [open, hidden].map(|faces| Scripted::new(faces.iter().copied()));
        let mut battle =
            Battle::new(self.seats.clone(), self.clock, Streams { open: &mut open, hidden: &mut hidden });
        battle.rulings = self.rulings.clone().map(Into::into);
        let told = match battle.play(play) {
            Ok(_) => {
                let super::Outcome { seats, clock, events, near_miss } = battle.finish();
                *self = Self { seats, clock, rulings: None, events, near_miss };
                notation::of(&self.events)
            }
            Err(Halt::Refused(refusal)) => format!("refused: {refusal}"),
            Err(Halt::Ask(question)) => format!("asked: {}", notation::of(&question.events)),
        };
        if open.is_spent() && hidden.is_spent() { told } else { format!("{told} (other dice were rolled)") }
    }

    /// The same on a copy, so that one fight can be tried with several rolls.
    #[track_caller]
    fn trying(&self, play: &Play, open: &[u32], hidden: &[u32]) -> String {
        self.clone().play(play, open, hidden)
    }

    /// What the table is told of the last action.
    fn seen(&self, is_fate_secret: bool) -> Vec<Event> {
        let is_npc = |id| {
            self.seats.iter().any(|seat| seat.id == id && seat.actor.as_ref().is_some_and(|one| one.is_npc))
        };
        self.events.iter().filter_map(|event| event.clone().for_the_table(is_npc, is_fate_secret)).collect()
    }
}

/// One strike, which takes nothing of the turn.
fn strike(from: SeatId, to: SeatId) -> Play {
    Play::Attack { from, to, weapon: None, order: AttackOrder::default(), effort: Effort::Single }
}

/// An attack with all that is left of the turn.
fn attack(from: SeatId, to: SeatId) -> Play {
    Play::Attack { from, to, weapon: None, order: AttackOrder::default(), effort: Effort::Turn }
}

impl Play {
    fn ordered(mut self, change: impl FnOnce(&mut AttackOrder)) -> Self {
        let Self::Attack { order, .. } = &mut self else { panic!("{self:?} is no attack") };
        change(order);
        self
    }

    fn by(self, way: &str) -> Self {
        self.ordered(|order| order.way = Some(way.into()))
    }

    fn at(self, band: &str) -> Self {
        self.ordered(|order| order.range = Some(Range::Band(band.into())))
    }

    fn over(self, distance: i64) -> Self {
        self.ordered(|order| order.range = Some(Range::Distance(distance)))
    }
}

fn act(who: SeatId, name: &str, target: Option<SeatId>) -> Play {
    Play::Perform(Doer::One(who, Effort::Turn), Deed { name: name.into(), target, ..Deed::default() })
}

/// `location` is a place in the rules' list.
fn harm(who: SeatId, points: i64, location: Option<usize>) -> Play {
    Play::Harm { who, points, kind: BlowKind::Plain, piercing: 0, location, words: Vec::new() }
}

fn heal(who: SeatId, points: i64) -> Play {
    Play::Heal { who, points, location: None }
}

fn give(who: SeatId, condition: &str, rounds: Option<u32>) -> Play {
    Play::Give { who, condition: condition.into(), rounds }
}

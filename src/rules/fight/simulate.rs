//! How deadly a fight is: the same [`Battle`] that the table plays, fought many times with plain tactics.

use serde::Serialize;

use super::attack::AttackOrder;
use super::battle::{Battle, Clock, Flow, Halt, Seat, Side, Streams};
use super::foes::read_foes;
use super::rulings::Ruling;
use crate::dice::Fair;
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::procedure::wish::wished_for;
use crate::rules::{Actor, FateMode, Game, Health, Method, Options, SeatId, Start};
use crate::text;

/// A fight that is still going after so many rounds is a stalemate, which the party hasn't won.
const ROUNDS: u32 = 50;
/// The most combatants' turns in one forecast. A huge or endless fight is played fewer times than was asked.
const TURNS: u64 = 2_000_000;
/// How many parties a forecast for quick characters is spread over.
const PARTIES: u32 = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Forecast {
    pub fights: u32,
    wins: u32,
    deaths: u32,
    rounds: u64,
}

/// A forecast as `fatekeeper fight --json` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Chances {
    pub party_wins: f64,
    /// That at least one player character takes a fatal wound, before any fate is spent.
    pub any_death: f64,
    pub rounds: f64,
}

impl Forecast {
    #[expect(clippy::cast_precision_loss, reason = "no count of rounds comes near 2^53")]
    pub fn chances(self) -> Chances {
        let mean = |count: f64| (count / f64::from(self.fights.max(1)) * 1e4).round() / 1e4;
        Chances {
            party_wins: mean(self.wins.into()),
            any_death: mean(self.deaths.into()),
            rounds: mean(self.rounds as f64),
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            fights: self.fights + other.fights,
            wins: self.wins + other.wins,
            deaths: self.deaths + other.deaths,
            rounds: self.rounds + other.rounds,
        }
    }
}

/// The party all attack one foe until it falls, and the foes spread their attacks. Nobody uses a manoeuvre or fate.
pub fn simulate(seats: Vec<Seat>, order: &AttackOrder, times: u32, seed: u64) -> Result<Forecast, Refusal> {
    simulate_within(TURNS, seats, order, times, seed)
}

pub(super) fn simulate_within(
    turns: u64,
    mut seats: Vec<Seat>,
    order: &AttackOrder,
    times: u32,
    seed: u64,
) -> Result<Forecast, Refusal> {
    if seats.iter().filter_map(|seat| seat.actor.as_ref()).all(|actor| actor.unhurt().is_none()) {
        refuse!("In this game the table applies each hit, so the bot can't play a fight out.");
    }
    (0..).zip(&mut seats).for_each(|(id, seat)| seat.id = SeatId(id));
    // Finding a combatant takes longer the more there are, so a turn in a crowd counts for more.
    let size = seats.len() as u64;
    let round = size * size.div_ceil(8);
    let (mut open, mut hidden) = (Fair::seeded(seed, 0), Fair::seeded(seed, 1));
    let mut battle =
        Battle::new(Vec::new(), Clock::default(), Streams { open: &mut open, hidden: &mut hidden });
    (battle.usual_ruling, battle.is_simulated) = (Ruling::Stand, true);
    let mut forecast = Forecast::default();
    while forecast.fights < times && forecast.rounds * round <= turns {
        battle.clock = Clock::default();
        battle.seats.clone_from(&seats);
        match fight(&mut battle, order) {
            Err(Halt::Refused(refusal)) => return Err(refusal),
            Ok(()) | Err(Halt::Ask(_)) => {}
        }
        let is_dead = |seat: &Seat| {
            seat.side == Side::Party && seat.actor.as_ref().is_some_and(|one| one.health() == Health::Dead)
        };
        let (wins, deaths) =
            ((battle.winner() == Some(Side::Party)).into(), battle.seats.iter().any(is_dead).into());
        forecast = forecast.and(Forecast { fights: 1, wins, deaths, rounds: battle.clock.round.into() });
    }
    Ok(forecast)
}

fn fight(battle: &mut Battle, order: &AttackOrder) -> Flow {
    battle.seats.iter_mut().filter_map(|seat| seat.actor.as_mut()).for_each(Actor::enter_fight);
    battle.roll_initiative()?;
    while battle.winner().is_none() && battle.clock.round < ROUNDS {
        battle.pass_turn()?;
        let leader = battle.acting().first().filter(|seat| seat.side == Side::Party);
        let target = leader.and_then(|seat| battle.enemies_of(seat.id).next()).map(|seat| seat.id);
        battle.attack_together(target, order)?;
        battle.events.clear();
    }
    Ok(())
}

/// A forecast for parties of so many quick characters, against `foes` such as `4 Cultist`.
pub fn quick_forecast(
    game: &dyn Game,
    size: u32,
    foes: &str,
    times: u32,
    seed: u64,
) -> Result<Forecast, Refusal> {
    let (options, mut made) = (Options::default(), Vec::new());
    for (name, count) in read_foes(foes)? {
        let block = game.stat_block(name)?.ok_or_else(|| {
            refusal!(
                "There is no stat block called \"{name}\".{}",
                text::did_you_mean(name, game.common().foes.names())
            )
        })?;
        made.push((block.name, count, block.build(game, &options)?.0));
    }
    let (mut dice, mut forecast) = (Fair::seeded(seed, 2), Forecast::default());
    let start = Start { method: Method::Rolled, options: &options, fate: FateMode::None };
    let parties = PARTIES.min(times);
    for nth in 0..parties {
        let party =
            (0..size).map(|_| wished_for(game, &start, &[], &mut dice)).collect::<Result<Vec<_>, _>>()?;
        let mut seats = Vec::new();
        for created in &party {
            seats.push(Seat::new(SeatId(0), created.actor(game, &options)?));
        }
        for (name, count, created) in &made {
            seats.extend(Seat::group(name, *count, created.actor(game, &options)?));
        }
        let share = times / parties + u32::from(nth < times % parties);
        forecast = forecast.and(simulate_within(
            u64::MAX,
            seats,
            &AttackOrder::default(),
            share,
            seed.wrapping_add(u64::from(nth) << 32),
        )?);
    }
    Ok(forecast)
}

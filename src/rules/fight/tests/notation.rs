//! Events in a few words each. `36/50` is a roll under a score, `17 v 12` a total against a number, and `B` a seat.

use itertools::join;

use crate::rules::fight::{Event, Strike, StrikeOutcome};
use crate::rules::{Attempt, SeatId};

pub fn of(events: &[Event]) -> String {
    join(events.iter().map(event), "; ")
}

fn event(event: &Event) -> String {
    let life = |life: &Option<[i64; 2]>| life.map(|[before, after]| format!("{before} to {after}"));
    match event {
        Event::Strike(one) => strike(one),
        Event::Damage { damage, .. } => format!("damage {}", damage.total()),
        Event::Wounded { who, grade, stopped, life: left, grave, .. } => words([
            Some(format!("{}:", seat(*who))),
            stopped.filter(|&points| points > 0).map(|points| format!("stops {points}")),
            grade.as_ref().map(ToString::to_string),
            life(left),
            grave.as_ref().map(|grave| format!("{grave:?}")),
        ]),
        Event::Healed { who, amount, life: left, .. } => {
            words([Some(format!("{} heals {amount}", seat(*who))), life(left)])
        }
        Event::Became { who, state } => format!("{} {state}", seat(*who)),
        Event::Test(trial) => words([
            Some(trial.cause.to_string()).filter(|cause| !cause.is_empty()),
            trial.result.as_ref().map(|result| attempt(&result.attempt)),
            Some(if trial.passed { "passed" } else { "failed" }.into()),
        ]),
        Event::Did { what, .. } => what.to_string(),
        Event::Lasts { rounds } => format!("for {rounds}"),
        Event::Rolled { roll, of } => format!("{} {of}", roll.total()),
        Event::Note { text, .. } => text.clone(),
        Event::Unaffected { who } => format!("{} unaffected", seat(*who)),
        Event::Gained { who, condition, rounds } => words([
            Some(format!("{} +{condition}", seat(*who))),
            rounds.map(|rounds| format!("for {rounds}")),
        ]),
        Event::Shed { who, condition } => format!("{} -{condition}", seat(*who)),
        Event::Paid { amount, track, .. } => format!("{} {amount:+}", track.counter.name),
        Event::Drew { weapon, .. } => format!("draws {weapon}"),
        Event::Reloaded { weapon, .. } => format!("reloads {weapon}"),
        Event::Broke { who, weapon } => format!("{} loses {weapon}", seat(*who)),
        Event::Fated { gain, is_hit, .. } => {
            format!("fate {:+} {}", gain.total(), if *is_hit { "hit" } else { "miss" })
        }
        Event::Spared { who, by_open_fate } => {
            format!("{} spared{}", seat(*who), if *by_open_fate { " by fate" } else { "" })
        }
    }
}

fn strike(strike: &Strike) -> String {
    let outcome = match strike.outcome {
        StrikeOutcome::Miss => "miss".into(),
        StrikeOutcome::Glancing => "nick".into(),
        StrikeOutcome::Hits(1) => "hit".into(),
        StrikeOutcome::Hits(hits) => format!("{hits} hits"),
        StrikeOutcome::Critical => "critical".into(),
    };
    words([
        strike.attempt.as_ref().map(attempt),
        strike.needed.map(|needed| format!("v {needed}")),
        strike.confirmation.as_ref().map(|second| format!("then {}", attempt(second))),
        strike
            .defence
            .as_ref()
            .map(|defence| words([Some(defence.verb.into()), defence.attempt.as_ref().map(attempt)])),
        Some(outcome),
        strike.location.as_ref().map(ToString::to_string),
    ])
}

fn attempt(attempt: &Attempt) -> String {
    match attempt {
        Attempt::Over(sum) => sum.total().to_string(),
        Attempt::Under(under) => format!("{}/{}", under.roll.total(), under.target.total()),
        Attempt::Named(roll) => format!("{}/{}", roll.total, roll.score.total()),
    }
}

fn seat(id: SeatId) -> char {
    ('A'..).nth(id.0 as usize).unwrap()
}

fn words<const N: usize>(words: [Option<String>; N]) -> String {
    join(words.into_iter().flatten(), " ")
}

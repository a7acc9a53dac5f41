//! What happens in a fight, as data, and how much of it the table may learn.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::clash::{Damage, Defended};
use super::rulings::Grave;
use crate::rules::{Actor, Attempt, DiceRoll, Health, Reading, SeatId, Sum, TestResult};

#[derive(Clone, Debug)]
pub enum Event {
    Strike(Box<Strike>),
    /// Dice for a wound that is about to be told.
    Damage {
        by: Option<SeatId>,
        to: SeatId,
        damage: Box<Damage>,
    },
    Wounded {
        who: SeatId,
        location: Option<SmolStr>,
        /// The game's word for how bad it is.
        grade: Option<SmolStr>,
        stopped: Option<i64>,
        /// What was left before it and after it, in a game that counts.
        life: Option<[i64; 2]>,
        grave: Option<Grave>,
    },
    Healed {
        who: SeatId,
        roll: Option<Sum>,
        amount: i64,
        life: Option<[i64; 2]>,
    },
    Became {
        who: SeatId,
        state: State,
    },
    Test(Box<Trial>),
    Did {
        who: SeatId,
        what: SmolStr,
        to: Option<SeatId>,
    },
    /// An effect that has no condition to track it lasts so many rounds.
    Lasts {
        rounds: u32,
    },
    Rolled {
        roll: DiceRoll,
        of: String,
    },
    /// What no number can express.
    Note {
        who: SeatId,
        text: String,
    },
    Unaffected {
        who: SeatId,
    },
    Gained {
        who: SeatId,
        condition: SmolStr,
        rounds: Option<u32>,
    },
    Shed {
        who: SeatId,
        condition: SmolStr,
    },
    Paid {
        who: SeatId,
        amount: i64,
        track: Box<Reading>,
    },
    Drew {
        who: SeatId,
        weapon: SmolStr,
    },
    Reloaded {
        who: SeatId,
        weapon: SmolStr,
    },
    Broke {
        who: SeatId,
        weapon: SmolStr,
    },
    /// A fate point has been spent on a miss.
    Fated {
        who: SeatId,
        gain: Sum,
        is_hit: bool,
    },
    /// A wound that was held has been turned.
    Spared {
        who: SeatId,
        by_open_fate: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Strike {
    pub attacker: SeatId,
    pub target: SeatId,
    pub weapon: SmolStr,
    pub way: Option<SmolStr>,
    pub attempt: Option<Attempt>,
    pub needed: Option<i64>,
    pub confirmation: Option<Attempt>,
    pub defence: Option<Defended>,
    pub location: Option<SmolStr>,
    pub outcome: StrikeOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrikeOutcome {
    Miss,
    Glancing,
    Hits(i64),
    Critical,
}

/// A test that the rules called for.
#[derive(Clone, Debug)]
pub struct Trial {
    pub who: SeatId,
    pub cause: SmolStr,
    pub passed: bool,
    pub result: Option<TestResult>,
    /// Its difficulty comes from a foe's figures.
    pub is_veiled: bool,
    /// The table hears how it went, even if it is a foe's.
    pub is_seen: bool,
}

impl Trial {
    pub fn new(who: SeatId, cause: &str, result: TestResult) -> Self {
        let passed = result.passed() != Some(false);
        Self { who, cause: cause.into(), passed, result: Some(result), is_veiled: false, is_seen: false }
    }
}

/// All that the table learns of how a foe is doing.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    #[default]
    #[serde(rename = "Up")]
    Unhurt,
    Hurt,
    #[strum(to_string = "badly hurt")]
    BadlyHurt,
    Down,
    /// Or retired.
    #[serde(rename = "Out")]
    Dead,
}

impl State {
    pub fn of(actor: &Actor) -> Self {
        match actor.health() {
            Health::Able => actor.combat().hurt(actor),
            Health::Down => Self::Down,
            Health::Dead => Self::Dead,
        }
    }
}

impl Event {
    /// The event without any foe's figure, if anything is left of it.
    ///
    /// Where fate is secret, the dice of a wound to a player character go too, and so does what their armour stopped.
    pub fn for_the_table(self, is_npc: impl Fn(SeatId) -> bool, is_fate_secret: bool) -> Option<Self> {
        match self {
            Self::Strike(mut strike) => {
                if is_npc(strike.attacker) {
                    (strike.attempt, strike.confirmation) = (None, None);
                }
                if is_npc(strike.target) {
                    strike.needed = None;
                    // That a foe tried to defend and failed would say what it is able to do.
                    strike.defence = strike
                        .defence
                        .filter(|one| one.worked)
                        .map(|one| Defended::new(one.verb, None, true));
                }
                Some(Self::Strike(strike))
            }
            Self::Damage { by, to, .. } if by.is_some_and(&is_npc) || (is_fate_secret && !is_npc(to)) => None,
            Self::Wounded { who, .. }
            | Self::Healed { who, .. }
            | Self::Paid { who, .. }
            | Self::Note { who, .. }
                if is_npc(who) =>
            {
                None
            }
            Self::Wounded { who, location, grade, life, grave, .. } => {
                Some(Self::Wounded { who, location, grade, stopped: None, life, grave })
            }
            Self::Test(trial) if is_npc(trial.who) && !trial.is_seen => None,
            Self::Test(mut trial) => {
                trial.result = trial.result.filter(|_| !trial.is_veiled && !is_npc(trial.who));
                Some(Self::Test(trial))
            }
            Self::Damage { .. }
            | Self::Healed { .. }
            | Self::Became { .. }
            | Self::Did { .. }
            | Self::Lasts { .. }
            | Self::Rolled { .. }
            | Self::Note { .. }
            | Self::Unaffected { .. }
            | Self::Gained { .. }
            | Self::Shed { .. }
            | Self::Paid { .. }
            | Self::Drew { .. }
            | Self::Reloaded { .. }
            | Self::Broke { .. }
            | Self::Spared { .. }
            | Self::Fated { .. } => Some(self),
        }
    }
}

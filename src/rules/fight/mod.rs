//! Fights. One engine runs them in every game, at the table and in the simulator alike.
//!
//! A [`Battle`] holds the combatants and takes one action at a time. Each action changes them, and leaves [`Event`]s
//! that say what happened. Whatever is a game's own is behind [`Combat`].

mod attack;
mod battle;
mod clash;
mod combat;
mod events;
mod foes;
mod manoeuvres;
mod plan;
mod play;
mod recovery;
mod rulings;
mod simulate;
mod strike;
#[cfg(test)]
mod tests;
mod turns;
mod weapons;
mod wounds;

pub use attack::{AttackOrder, Effort, Range};
pub use battle::{Battle, Clock, Exertion, Flow, Halt, Outcome, Seat, Side, Streams, winner};
pub use clash::{Breakage, Clash, Damage, Defended, Landing, Shortfall};
pub use combat::{Combat, losing_life};
pub use events::{Event, State, Strike, StrikeOutcome, Trial};
pub use foes::{Rank, StatBlock, Stated, edit as edit_stats, read_foes};
pub use manoeuvres::Deed;
pub use play::{Doer, Play};
pub use rulings::{Grave, HeldWound, Question, Ruling, Settlement};
pub use simulate::{Chances, Forecast, quick_forecast, simulate};
pub use strike::NearMiss;
pub use wounds::{Blow, BlowKind, Wound};

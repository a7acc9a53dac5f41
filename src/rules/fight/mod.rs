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
mod play;
mod recovery;
mod simulate;
#[cfg(test)]
pub(super) mod tests;
mod turns;
mod wounds;

pub use attack::{AttackOrder, Effort, NearMiss, Range};
pub use battle::{Battle, Clock, Exertion, Flow, Halt, Outcome, Seat, Side, Streams, winner};
pub use clash::{Clash, Damage, Defended, Landing};
pub use combat::{Combat, losing_life};
pub use events::{Event, State, Strike, StrikeOutcome, Trial};
pub use foes::{Rank, StatBlock, Stated, edit as edit_stats, read_foes};
pub use manoeuvres::Deed;
pub use play::{Doer, Play};
pub use simulate::{Chances, Forecast, quick_forecast, simulate};
pub use wounds::{Blow, BlowKind, Grave, HeldWound, Question, Ruling, Settlement, Wound};

//! The engine that runs a creation or an advance.
//!
//! A procedure is a plain function over a [`Transcript`]. Each run replays the saved answers and rolls, takes
//! at most one new answer, and stops at the first question that is still open. So a draft is only its
//! [`Steps`], and guided play, quick characters, Back, resuming and the tests all drive the same function.
//!
//! Steps are found by key. A key used again means that key's next step, so loops need no numbering.

mod allot;
mod log;
mod pick;
mod question;
#[cfg(test)]
pub(crate) mod rehearsal;
mod roll;
mod steps;
#[cfg(test)]
mod tests;
mod transcript;
pub mod wish;
mod write;

pub use allot::{Allotment, FEW_SLOTS};
pub use log::LogLine;
pub use pick::{Choice, LazyChoice, NOT_NOW, Offered, any_of};
pub use question::{Ask, PickOption, Question, Seat, Shape, Spread, StepAnswer, TextBox, Token};
pub use steps::Steps;
pub use transcript::{Controller, Progress, Step, Stop, Transcript, Turn, run};
pub use write::Slot;

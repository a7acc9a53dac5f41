//! Rolls, checks and odds.

pub mod ambiguity;
pub mod check;
pub mod history;
pub mod macros;
pub mod requested;
pub mod roll;

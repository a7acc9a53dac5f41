//! Fights, as the GM and the players see them.

mod bad_input;
mod fate;
mod rulings;
pub mod scene;
mod set_up;
mod undo;
mod whole;

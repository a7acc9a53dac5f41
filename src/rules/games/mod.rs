//! One folder a game. Each adds to the shared model only what is its own.

pub mod aif;
pub mod avatar;
pub mod custom;
pub mod d20_40k;
pub mod imperium;

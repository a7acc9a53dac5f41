//! Fights.

pub mod attack;
pub mod board;
pub mod damage;
pub mod fate;
pub mod initiative;
pub mod loot;
pub mod setup;
pub mod turn;

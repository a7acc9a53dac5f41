//! Fights.

pub mod initiative;

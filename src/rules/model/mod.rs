//! The model of play that every game is built on.

pub(super) mod advance;
pub(super) mod item;
pub(super) mod property;
pub(super) mod test;
pub(super) mod track;

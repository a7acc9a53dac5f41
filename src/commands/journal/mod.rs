//! What a campaign remembers: notes, handouts and recaps.

pub mod handout;
pub mod notes;
pub mod recap;

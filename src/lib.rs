//! Fatekeeper: a Discord bot for remote role-playing groups.

pub mod dice;
pub mod limits;
pub mod refusal;
pub mod rules;
pub mod text;

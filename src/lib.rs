//! Fatekeeper: a Discord bot for remote role-playing groups.

pub mod chart;
pub mod chat;
pub mod cli;
pub mod commands;
pub mod dice;
pub mod discord;
pub mod ids;
pub mod limits;
pub mod print;
pub mod refusal;
pub mod rules;
pub mod store;
pub mod terminal;
pub mod text;
pub mod time;
pub mod views;

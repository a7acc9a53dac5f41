//! Fatekeeper: a Discord bot for remote role-playing groups.
//!
//! [`discord`] and [`terminal`] turn what a member does into a [`chat::Request`]. [`commands::App`] answers
//! it from the [`store`], by the [`rules`] and the [`dice`], in [`views`] that are each built for one audience.
//! `docs/architecture.md` has the whole picture.

pub mod chat;
pub mod cli;
pub mod commands;
pub mod dice;
pub mod discord;
pub mod ids;
pub mod limits;
pub mod refusal;
pub mod rules;
pub mod secret;
pub mod store;
pub mod terminal;
pub mod text;
pub mod time;
pub mod transfer;
pub mod views;

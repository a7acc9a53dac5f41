//! The real binary, run as a host or a player would run it. No test gives it a token without a stand-in's
//! address, so it never tries the real Discord.
#![allow(clippy::unwrap_used, clippy::panic)]

mod arguments;
mod database;
mod dice;
mod games;
mod host;
mod manual;
mod settings;

//! Times the real binary through the gateway, against a stand-in for Discord on 127.0.0.1. Linux only.
//!
//! `cargo bench --bench load` runs every part, and `cargo bench --bench load -- rolls awards` only those.
//! `FATEKEEPER_BINARY` names another build to time.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::cast_precision_loss)]

mod bare;
mod bot;
mod cases;
mod databases;
mod figures;
mod giants;
mod isolation;
mod journal;
mod latency;
mod play;
mod seat;
mod standin;
mod strain;

use std::env;

use clap::{Parser, ValueEnum};

use self::databases::Databases;

#[derive(Parser)]
struct Arguments {
    parts: Vec<Part>,
    /// Passed by `cargo bench`, and not by `cargo test`.
    #[arg(long)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Builds and verifies the databases. Without it, those of the last run are used.
    Databases,
    Ready,
    Rolls,
    Play,
    Journal,
    Commands,
    Awards,
    Neighbours,
    Isolation,
    HouseRules,
    Memory,
}

fn main() {
    match (Arguments::parse(), env::var("DISCORD_API_BASE")) {
        (Arguments { bench: true, parts }, _) if parts.is_empty() => measure(Part::value_variants()),
        (Arguments { bench: true, parts }, _) => measure(&parts),
        (_, Ok(stand_in)) => bare::run(&stand_in),
        (_, Err(_)) => {}
    }
}

#[tokio::main(flavor = "current_thread")]
async fn measure(parts: &[Part]) {
    let prepared = tokio::sync::OnceCell::new();
    let databases = || prepared.get_or_init(|| Databases::prepare(parts.contains(&Part::Databases)));
    for part in parts {
        match part {
            Part::Databases => _ = databases().await,
            Part::Ready => latency::ready(databases().await).await,
            Part::Rolls => latency::rolls(databases().await).await,
            Part::Play => play::ratios().await,
            Part::Journal => journal::times().await,
            Part::Commands => latency::commands(databases().await).await,
            Part::Awards => strain::awards(databases().await).await,
            Part::Neighbours => strain::neighbours(databases().await).await,
            Part::Isolation => isolation::isolation().await,
            Part::HouseRules => isolation::house_rules().await,
            Part::Memory => strain::memory(databases().await).await,
        }
    }
}

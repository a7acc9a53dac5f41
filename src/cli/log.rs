//! The log, on standard error.

use std::io;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::settings::Settings;
use crate::refusal::{Refusal, refusal};
use crate::{discord, terminal};

const OURS: &str = env!("CARGO_CRATE_NAME");

/// Starts logging what `RUST_LOG` asks for, or else our own events from `usual` up.
pub fn start(settings: &Settings, usual: LevelFilter) -> Result<(), Refusal> {
    let mut wanted = match settings.get("RUST_LOG")? {
        Some(filter) => filter.replace(' ', "").parse().map_err(|error| {
            refusal!("RUST_LOG can't be read: {error}. Write a level, such as debug, or warn,{OURS}=debug.")
        })?,
        None => Targets::new().with_target(OURS, usual),
    };
    // A slip such as `verbose` reads as a target's name, and must not hide the warnings.
    if wanted.default_level().is_none() {
        wanted = wanted.with_default(LevelFilter::WARN);
    }
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_ansi(terminal::takes_colour(&io::stderr()))
        .log_internal_errors(false);
    let started = tracing_subscriber::registry().with(wanted).with(ceiling()).with(lines).try_init();
    started.map_err(|error| refusal!("The log can't be started: {error}."))
}

/// The most that is ever logged, whatever `RUST_LOG` says. Below a warning, libraries log tokens and whole payloads.
fn ceiling() -> Targets {
    Targets::new()
        .with_default(LevelFilter::WARN)
        .with_target(discord::SOCKET_LOG, LevelFilter::ERROR)
        .with_target(OURS, LevelFilter::TRACE)
}

#[cfg(test)]
mod tests {
    use tracing::Level;

    use super::*;

    #[test]
    fn no_library_can_log_a_payload() {
        for library in ["serenity", "tungstenite::protocol", "reqwest::connect", "hyper_util"] {
            assert!(!ceiling().would_enable(library, &Level::INFO), "{library}");
            assert!(ceiling().would_enable(library, &Level::WARN), "{library}");
        }
        assert!(!ceiling().would_enable(discord::SOCKET_LOG, &Level::WARN));
        assert!(ceiling().would_enable("fatekeeper::discord", &Level::TRACE));
    }
}

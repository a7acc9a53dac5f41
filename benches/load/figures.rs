//! Samples, and how they are printed.

use std::fmt;
use std::time::Duration;

#[derive(Default)]
pub struct Figures {
    pub waits: Vec<Duration>,
    /// What the bot spent on all of them.
    pub cpu: Duration,
}

impl Figures {
    pub fn percentile_ms(&self, percent: usize) -> f64 {
        let mut waits = self.waits.clone();
        let place = (waits.len() * percent / 100).min(waits.len() - 1);
        waits.select_nth_unstable(place).1.as_secs_f64() * 1e3
    }

    pub fn median_ms(&self) -> f64 {
        self.percentile_ms(50)
    }

    pub fn p99_ms(&self) -> f64 {
        self.percentile_ms(99)
    }

    pub fn cpu_us(&self) -> f64 {
        self.cpu.as_secs_f64() * 1e6 / self.waits.len() as f64
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:7.3} | {:7.3} | {:6.0}", self.median_ms(), self.p99_ms(), self.cpu_us())
    }
}

/// Starts a Markdown table.
pub fn table(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

//! The list of games. A new game adds one line here.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::pack::{self, Pack, Problem};
use super::{Game, aif, avatar, custom, d20_40k, imperium};
use crate::refusal::{Refusal, refusal};
use crate::text;

pub static SYSTEMS: [&System; 5] =
    [&imperium::SYSTEM, &avatar::SYSTEM, &d20_40k::SYSTEM, &aif::SYSTEM, &custom::SYSTEM];

type Loaded = Result<Arc<dyn Game>, Vec<Problem>>;

/// A game that a campaign can play, with its built-in rules file.
pub struct System {
    /// What members type, and what is stored.
    pub id: &'static str,
    pub title: &'static str,
    /// The built-in rules, as TOML.
    pub text: &'static str,
    read: fn(&str) -> Loaded,
    built_in: OnceLock<Loaded>,
}

impl System {
    pub const fn new<P: Pack>(id: &'static str, title: &'static str, text: &'static str) -> Self {
        Self { id, title, text, read: pack::read::<P>, built_in: OnceLock::new() }
    }

    pub const fn unwritten(id: &'static str, title: &'static str) -> Self {
        Self { id, title, text: "", read: |_| Err(Vec::new()), built_in: OnceLock::new() }
    }

    pub fn find(name: &str) -> Result<&'static Self, Refusal> {
        SYSTEMS.into_iter().find(|system| text::same(system.id, name)).ok_or_else(|| {
            let known = text::list(SYSTEMS.map(|system| system.id), ", ");
            refusal!("There is no game called {}. The games are {known}.", text::shorten(name, 80))
        })
    }

    /// Reads a whole rules file for this game.
    pub fn read(&self, text: &str) -> Loaded {
        (self.read)(text)
    }

    /// The game without house rules, read on first use.
    pub fn built_in(&self) -> Loaded {
        self.built_in.get_or_init(|| self.read(self.text)).clone()
    }
}

impl fmt::Debug for System {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.id)
    }
}

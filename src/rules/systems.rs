//! The list of games. A new game adds one line here.

use std::fmt;
use std::sync::OnceLock;

use itertools::join;

use super::file::{self, Amended, File, FileOrigin, Loaded, Problem, RulesFile};
use super::games::{aif, avatar, custom, d20_40k, imperium};
use crate::refusal::{Refusal, refusal};
use crate::text;

pub static SYSTEMS: [&System; 5] =
    [&imperium::SYSTEM, &avatar::SYSTEM, &d20_40k::SYSTEM, &aif::SYSTEM, &custom::SYSTEM];

/// A game that a campaign can play, with its built-in rules file.
pub struct System {
    /// What members type, and what is stored.
    pub id: &'static str,
    pub title: &'static str,
    /// The built-in rules, as TOML.
    pub text: &'static str,
    load: fn(toml::Table, usize, &str, FileOrigin) -> Loaded,
    built_in: OnceLock<Loaded>,
}

impl System {
    pub const fn new<P: RulesFile>(id: &'static str, title: &'static str, text: &'static str) -> Self {
        Self { id, title, text, load: file::load::<P>, built_in: OnceLock::new() }
    }

    pub fn find(name: &str) -> Result<&'static Self, Refusal> {
        SYSTEMS.into_iter().find(|system| text::same(system.id, name)).ok_or_else(|| {
            let known = join(SYSTEMS.map(|system| system.id), ", ");
            refusal!("There is no game called {}. The games are {known}.", text::shorten(name, 80))
        })
    }

    /// Reads a whole rules file that a campaign has stored.
    pub fn read(&self, text: &str) -> Loaded {
        self.read_beside(text, self.text, FileOrigin::Stored)
    }

    /// Reads a whole rules file that a member brings, which must also keep to the limits on work.
    pub fn admit(&self, text: &str) -> Loaded {
        self.read_beside(text, self.text, FileOrigin::Member)
    }

    /// Values from the `sound` file stand in for faulty ones, so that every problem is found at once.
    pub(super) fn read_beside(&self, text: &str, sound: &str, origin: FileOrigin) -> Loaded {
        if origin == FileOrigin::Member {
            file::check_size(text)?;
        }
        let file = File::parse_for(self.id, text)?;
        (self.load)(file.sections, text.len(), sound, origin)
            .map_err(|problems| file::locate(&file.text, problems))
    }

    /// The game that a rules file says it is for.
    pub fn named_in(text: &str) -> Result<&'static Self, Vec<Problem>> {
        let file = File::parse(text)?;
        let unnamed = || {
            refusal!("The file doesn't name its game. Start it with a line such as system = \"imperium\".")
        };
        let found = file.system.as_deref().ok_or_else(unnamed).and_then(Self::find);
        found
            .map_err(|refusal| file::locate(&file.text, vec![Problem::new(vec!["system".into()], refusal.0)]))
    }

    /// The rules as `upload` would leave them: a whole file replaces `in_force`, and any other amends it.
    pub fn amend(&self, in_force: &str, upload: &str) -> Result<Amended, Vec<Problem>> {
        file::amend(self, in_force, upload)
    }

    /// The rules in force as a file that, edited and uploaded, replaces them all.
    pub fn download(&self, in_force: &str) -> String {
        file::download(self.id, in_force)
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

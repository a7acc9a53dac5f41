//! The list of games. A new game adds one line here.

use std::fmt;
use std::sync::{Arc, OnceLock};

use itertools::join;

use super::Game;
use super::file::{
    self, Amended, AnyRules, BuiltInFile, File, FileOrigin, InForce, Loading, Problem, RulesFile,
};
use super::games::{aif, avatar, custom, d20_40k, imperium};
use crate::refusal::{Refusal, refusal};
use crate::text;

/// A game that has no code: only `data/ID.toml`.
macro_rules! from_file {
    ($id:literal, $title:literal) => {{
        static GAME: System =
            custom::defined($id, $title, include_str!(concat!("../../data/", $id, ".toml")));
        &GAME
    }};
}

pub static SYSTEMS: [&System; 8] = [
    &imperium::SYSTEM,
    &avatar::SYSTEM,
    &d20_40k::SYSTEM,
    &aif::SYSTEM,
    from_file!("fate-core", "Fate Core"),
    from_file!("blades", "Blades in the Dark"),
    from_file!("brp", "Basic Roleplaying"),
    &custom::SYSTEM,
];

type Checked<T> = Result<T, Vec<Problem>>;

/// A game that a campaign can play, with its built-in rules file.
pub struct System {
    /// What members type, and what is stored.
    pub id: &'static str,
    pub title: &'static str,
    /// The built-in rules, as TOML.
    pub text: &'static str,
    read: file::Read,
    rules: OnceLock<Checked<Arc<dyn AnyRules>>>,
    /// Parsed only once some campaign needs more than the rules as they are.
    file: OnceLock<Checked<BuiltInFile>>,
}

impl System {
    pub const fn new<R: RulesFile>(id: &'static str, title: &'static str, text: &'static str) -> Self {
        Self { id, title, text, read: file::read_as::<R>, rules: OnceLock::new(), file: OnceLock::new() }
    }

    /// The same game with other built-in rules, as a later release might have it.
    #[cfg(test)]
    pub(super) fn with_text(&self, text: &'static str) -> Self {
        Self { text, rules: OnceLock::new(), file: OnceLock::new(), ..*self }
    }

    pub fn find(name: &str) -> Result<&'static Self, Refusal> {
        SYSTEMS.into_iter().find(|system| text::same(system.id, name)).ok_or_else(|| {
            let known = join(SYSTEMS.map(|system| system.id), ", ");
            refusal!("There is no game called {}. The games are {known}.", text::shorten(name, 80))
        })
    }

    /// A campaign's rules, from the house rules that it has `stored`. An empty text stands for none.
    pub fn read(&self, stored: &str) -> Checked<InForce> {
        file::read(self, stored)
    }

    /// Checks the house rules in a campaign's file, and returns the text to store for them with their game.
    pub fn admit(&self, stored: &str) -> Checked<(String, Arc<dyn Game>)> {
        file::admit(self, stored)
    }

    /// The game that a rules file says it is for.
    pub fn named_in(text: &str) -> Checked<&'static Self> {
        let file = File::parse(text)?;
        let unnamed = || {
            refusal!("The file doesn't name its game. Start it with a line such as system = \"imperium\".")
        };
        let found = file.system.as_deref().ok_or_else(unnamed).and_then(Self::find);
        found
            .map_err(|refusal| file::locate(&file.text, vec![Problem::new(vec!["system".into()], refusal.0)]))
    }

    /// The rules as `upload` would leave them: a whole file replaces those in force, and any other amends them.
    pub fn amend(&self, stored: &str, upload: &str) -> Checked<Amended> {
        file::amend(self, stored, upload)
    }

    /// The rules in force as a file that, edited and uploaded, replaces them all.
    pub fn download(&self, stored: &str) -> Checked<String> {
        file::download(self, stored)
    }

    /// Like [`System::download`], without stat blocks and the tracks that only GMs see.
    pub fn download_for_players(&self, stored: &str) -> Checked<String> {
        file::download_for_players(self, stored)
    }

    /// The game without house rules, read on first use.
    pub fn built_in(&self) -> Checked<Arc<dyn Game>> {
        Ok(self.built_in_rules()?)
    }

    pub(super) fn built_in_rules(&self) -> Checked<Arc<dyn AnyRules>> {
        let read = || {
            let (file, sound) = (File::parse_for(self.id, self.text)?, &toml::Table::new());
            let mut loading = Loading { bytes: self.text.len(), sound, origin: FileOrigin::Stored, work: 0 };
            let rules = self.load(file.sections, &mut loading);
            rules.map(Arc::from).map_err(|problems| file::locate(self.text, problems))
        };
        self.rules.get_or_init(read).clone()
    }

    pub(super) fn built_in_file(&self) -> Checked<&BuiltInFile> {
        self.file.get_or_init(|| BuiltInFile::parse(self.text)).as_ref().map_err(Vec::clone)
    }

    pub(super) fn load(&self, sections: toml::Table, loading: &mut Loading) -> Checked<Box<dyn AnyRules>> {
        file::load(self.read, sections, loading)
    }
}

impl fmt::Debug for System {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.id)
    }
}

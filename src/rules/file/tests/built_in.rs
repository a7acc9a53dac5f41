//! What the built-in rules say about play.

use super::*;
use crate::rules::file::{File, FileOrigin, Loading};

#[test]
fn the_built_in_files_pass_the_checks_of_an_upload() {
    let unsound = |system: &System| {
        let mut loading = Loading { bytes: system.text.len(), sound: &toml::Table::new(), origin: FileOrigin::Member, work: 0 };
        let loaded = File::parse(system.text).and_then(|file| system.load(file.sections, &mut loading));
        loaded.err().map(|problems| format!("{system:?}:\n{}", join(problems, "\n")))
    };
    let problems = join(SYSTEMS.into_iter().filter_map(unsound), "\n");
    assert!(problems.is_empty(), "{problems}");
}

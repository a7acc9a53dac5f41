mod amending;
mod budget;
mod built_in;
mod gm_only;
mod imperium;
mod mutations;
mod playing;
mod problems;
mod sources;
mod storing;

use std::sync::Arc;

use itertools::join;

use super::{Amended, Source};
use crate::rules::games::custom::SYSTEM as CUSTOM;
use crate::rules::{Body, Game, SYSTEMS, System};
use crate::text;

const LANTERN: &str = include_str!("../../../../tests/fixtures/rules/lantern-road.toml");

/// Each game without house rules, and a custom game with something in every section.
fn files() -> impl Iterator<Item = (&'static System, &'static str)> {
    SYSTEMS.into_iter().map(|system| (system, "")).chain([(&CUSTOM, LANTERN)])
}

pub fn amended(system: &System, stored: &str, upload: &str) -> Amended {
    system.amend(stored, upload).unwrap_or_else(|problems| panic!("{system:?}:\n{}", join(problems, "\n")))
}

pub fn changes(amended: &Amended) -> Vec<String> {
    amended.changes.iter().map(ToString::to_string).collect()
}

fn problems(system: &System, stored: &str, upload: &str) -> Vec<String> {
    system.amend(stored, upload).err().unwrap().iter().map(ToString::to_string).collect()
}

/// Stored rules, all of which must be in force.
pub fn read(system: &System, stored: &str) -> Arc<dyn Game> {
    let in_force = system.read(stored).unwrap();
    assert_eq!(in_force.set_aside(), [""; 0]);
    in_force.game
}

pub fn download(system: &System, stored: &str) -> String {
    system.download(stored).unwrap()
}

/// A topic's source, and all that it says.
pub fn look_up(game: &dyn Game, name: &str) -> (Source, String) {
    let topic = game.topics().into_iter().find(|topic| topic.name == name).unwrap();
    let lines = topic.sections.into_iter().flat_map(|section| match section.body {
        Body::Facts(facts) => facts.iter().map(|(label, value)| format!("{label}: {value}")).collect(),
        Body::List(items) => items,
        Body::Grid(_) => Vec::new(),
    });
    (topic.source, join([topic.text].into_iter().chain(lines), "\n"))
}

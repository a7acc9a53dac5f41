mod amending;
mod budget;
mod imperium;
mod mutations;
mod playing;
mod problems;
mod sources;

use itertools::join;

use super::Amended;
use crate::rules::games::custom::SYSTEM as CUSTOM;
use crate::rules::{SYSTEMS, System};
use crate::text;

const LANTERN: &str = include_str!("../../../../data/examples/lantern-road.toml");

/// Each game's built-in file, and a custom game with something in every section.
fn files() -> impl Iterator<Item = (&'static System, &'static str)> {
    SYSTEMS.into_iter().map(|system| (system, system.text)).chain([(&CUSTOM, LANTERN)])
}

fn amended(system: &System, in_force: &str, upload: &str) -> Amended {
    system.amend(in_force, upload).unwrap_or_else(|problems| panic!("{system:?}:\n{}", join(problems, "\n")))
}

fn changes(amended: &Amended) -> Vec<String> {
    amended.changes.iter().map(ToString::to_string).collect()
}

fn problems(system: &System, in_force: &str, upload: &str) -> Vec<String> {
    system.amend(in_force, upload).err().unwrap().iter().map(ToString::to_string).collect()
}

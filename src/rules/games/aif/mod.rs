//! AIF: attributes rolled within a species' ranges, and an occupation for each stage of skill.

mod advancement;
mod attribute;
mod character;
mod check;
mod combat;
mod creation;
mod entered;
mod force;
mod gain;
mod layout;
mod outfit;
mod properties;
mod rules;
mod settings;
mod sheet;
mod stage;
#[cfg(test)]
mod tests;
mod topics;
mod validate;

use crate::rules::System;

pub static SYSTEM: System =
    System::new::<rules::Rules>("aif", "AIF", include_str!("../../../../data/aif.toml"));

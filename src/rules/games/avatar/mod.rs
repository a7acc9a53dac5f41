//! Avatar: ranks traded for dice, fate points spent on the making of a character, and skills that follow
//! from personality.

mod advancement;
mod ancestry;
mod attribute;
mod character;
mod check;
mod combat;
mod creation;
mod entered;
mod fate;
mod ladder;
mod layout;
mod personality;
mod properties;
mod ranks;
mod rules;
mod sheet;
#[cfg(test)]
mod tests;
mod topics;
mod validate;

use crate::rules::System;

pub static SYSTEM: System =
    System::new::<rules::Rules>("avatar", "Avatar", include_str!("../../../../data/avatar.toml"));

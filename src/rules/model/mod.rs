//! The model of play that every game is built on: properties, modifiers, tests, tracks and items.
//!
//! A game says what it has in these terms. Rules return data, and [`crate::views`] write the words.

pub(super) mod advance;
pub(super) mod currency;
pub(super) mod item;
pub(super) mod modifier;
pub(super) mod property;
pub(super) mod sum;
pub(super) mod terms;
pub(super) mod test;
pub(super) mod text_edit;
pub(super) mod track;
pub(super) mod typed;

//! The model of play that every game is built on: properties, features, modifiers, tests, tracks and conditions.
//!
//! A game says what it has in these terms. Rules return data, and [`crate::views`] write the words.

pub(super) mod advance;
pub(super) mod balances;
pub(super) mod common;
pub(super) mod condition;
pub(super) mod counter;
pub(super) mod currency;
pub(super) mod feature;
pub(super) mod field;
pub(super) mod graded;
pub(super) mod initiative;
pub(super) mod item;
pub(super) mod locals;
pub(super) mod manoeuvre;
pub(super) mod modifier;
pub(super) mod price;
pub(super) mod property;
pub(super) mod stance;
pub(super) mod sum;
pub(super) mod terms;
pub(super) mod test;
pub(super) mod text_edit;
pub(super) mod track;
pub(super) mod track_id;
pub(super) mod typed;
pub(super) mod weapon;

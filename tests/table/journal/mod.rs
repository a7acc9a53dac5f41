//! The journal: notes, handouts, sessions and recaps, and how they travel.

mod files;
mod notes;
mod recap;

//! The book's examples and rules with scripted dice, and seeded runs in bulk.

mod bulk;
mod creation;
mod data;
mod play;

use std::sync::Arc;

use super::SYSTEM;
use super::attribute::{Attribute, Scores};
use super::character::Character;
use super::rules::Rules;
use crate::rules::procedure::{Step, Transcript, rehearsal};
use crate::rules::{
    Created, FateMode, Game, Gear, Method, Options, SavedSheet, Sheet, SheetContext, Start, TrackId,
};

fn built_in() -> Arc<dyn Game> {
    SYSTEM.built_in().unwrap()
}

fn as_written() -> Arc<Rules> {
    rehearsal::as_written(&SYSTEM)
}

fn amended(patch: &str) -> Arc<dyn Game> {
    rehearsal::amended(&SYSTEM, patch)
}

fn creating(game: &Arc<dyn Game>, method: Method) -> impl Fn(&mut Transcript) -> Step<Created> {
    move |t| game.create(t, &Start { method, options: &Options::default(), fate: FateMode::Open })
}

fn opened<T>(game: &Arc<dyn Game>, saved: &SavedSheet, act: impl FnOnce(&mut dyn Sheet) -> T) -> T {
    act(&mut *game.load(saved, SheetContext::new(&Options::default(), &Gear::default())).unwrap())
}

fn character(created: &Created) -> Character {
    created.sheet.read().unwrap()
}

fn figures(scores: &Scores) -> [i64; 6] {
    Attribute::ALL.map(|attribute| scores.of(attribute))
}

fn fate_ledger(created: &Created) -> Vec<(i64, &str)> {
    let fate = created.postings.iter().filter(|posting| posting.track == TrackId::Fate);
    fate.map(|posting| (posting.amount, posting.reason.as_str())).collect()
}

#[test]
fn the_schema_is_current() {
    crate::rules::file::schema::assert_current::<super::rules::Rules>("avatar", &["avatar"]);
}

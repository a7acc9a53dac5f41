//! The book's steps with scripted dice, and seeded runs in bulk.

mod bulk;
mod creation;
mod data;
mod play;

use super::SYSTEM;
use super::attribute::Attribute;
use super::character::Character;
use super::settings::{CREDITS, DICTATED, GEAR, OVERLOAD, SKILL_ADJUSTMENT, STARTING_SKILL};
use crate::rules::procedure::{Step, Transcript, rehearsal};
use crate::rules::{
    Balances, Created, Game, Gear, Item, Method, Options, SavedSheet, Setting, Sheet, SheetContext, TrackId,
};

/// A campaign's rules and settings, and what its one character carries.
struct Campaign {
    game: std::sync::Arc<dyn Game>,
    options: Options,
    gear: Gear,
}

impl Campaign {
    fn with(settings: &[(Setting, &str)]) -> Self {
        let mut options = Options::default();
        for (setting, value) in settings {
            options.set(setting, value).unwrap();
        }
        Self { game: SYSTEM.built_in().unwrap(), options, gear: Gear::default() }
    }

    fn amended(patch: &str) -> Self {
        Self { game: rehearsal::amended(&SYSTEM, patch), ..Self::with(&[]) }
    }

    fn carrying(mut self, kilograms: f64) -> Self {
        self.gear.add(Item::new("Crate", kilograms)).unwrap();
        self
    }

    fn creating(&self, method: Method) -> impl Fn(&mut Transcript) -> Step<Created> {
        rehearsal::creation(&*self.game, &self.options, method)
    }

    fn open(&self, character: &Character) -> Box<dyn Sheet + '_> {
        let tracks = Box::leak(Box::new(Balances::from_iter([(TrackId::Damage, character.stamina_lost)])));
        let context = SheetContext { options: &self.options, gear: &self.gear, tracks };
        self.game.load(&SavedSheet::of(character).unwrap(), context).unwrap()
    }
}

fn scores(character: &Character) -> Vec<i64> {
    Attribute::all().map(|attribute| character.attribute(attribute)).collect()
}

fn ledger(created: &Created) -> Vec<(TrackId, i64)> {
    created.postings.iter().map(|posting| (posting.track, posting.amount)).collect()
}

#[test]
fn the_schema_is_current() {
    crate::rules::file::schema::assert_current::<super::rules::Rules>("aif", &["aif"]);
}

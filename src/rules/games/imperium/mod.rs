//! Imperium: a percentile game of careers, in which everything is rolled and XP buys advances.

mod character;
mod creation;
mod play;
mod rules;
mod settings;
mod stats;
#[cfg(test)]
mod tests;
mod topics;

use self::rules::Rules;
use crate::refusal::Refusal;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Created, Game, Item, LoadedSheet, SavedSheet, Setting, Sheet, SheetContext, Start, System, Terms, Topic,
};

pub static SYSTEM: System =
    System::new::<Rules>("imperium", "Imperium", include_str!("../../../../data/imperium.toml"));

impl Game for Rules {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn settings(&self) -> &'static [Setting] {
        &settings::ALL
    }

    fn stat_in_words(&self, stat: &str) -> Option<&'static str> {
        stats::Stat::named(stat).map(stats::Stat::name)
    }

    fn create(&self, t: &mut Transcript, start: &Start) -> Step<Created> {
        creation::create(t, self, start)
    }

    fn load<'a>(
        &'a self,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Box<dyn Sheet + 'a>, Refusal> {
        let mut loaded = LoadedSheet::<_, character::Character>::load(self, saved, context)?;
        loaded.sheet.respell(self);
        Ok(Box::new(loaded))
    }

    fn topics(&self) -> Vec<Topic> {
        topics::all(self)
    }

    fn item(&self, name: &str) -> Option<Item> {
        self.goods.get(name).map(rules::item)
    }

    fn is_restricted(&self, item: &str) -> bool {
        self.goods.get(item).is_some_and(|goods| goods.is_rare())
    }
}

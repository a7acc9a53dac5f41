//! Imperium: a percentile game of careers, in which everything is rolled and XP buys advances.

mod character;
mod combat;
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
use crate::rules::fight::Combat;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Catalog, Common, Created, Game, Item, LoadedSheet, SavedSheet, Setting, Sheet, SheetContext, Start,
    System, Terms, Topic, common_sections,
};

pub static SYSTEM: System =
    System::new::<Rules>("imperium", "Imperium", include_str!("../../../../data/imperium.toml"));

/// The kinds of feature that a sheet lists.
const ABILITY: &str = "Ability";
const MUTATION: &str = "Mutation";
const POWER: &str = "Psychic power";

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

    fn blank(&self) -> Result<SavedSheet, Refusal> {
        let characteristics = stats::Stat::ALL.into_iter().map(|stat| (stat, 50)).collect();
        let species = self.species.names().next().unwrap_or_default().into();
        SavedSheet::of(&character::Character { species, age: 30, characteristics, ..Default::default() })
    }

    fn common(&self) -> Common<'_> {
        common_sections!(self)
    }

    fn catalogs(&self) -> Vec<Catalog<'_>> {
        vec![
            Catalog::new("abilities", ABILITY, &self.abilities),
            Catalog::new("mutations", MUTATION, &self.mutations),
            Catalog::new("powers", POWER, &self.powers),
            Catalog::new("goods", "Equipment", &self.goods).of_gear(),
        ]
    }

    fn combat(&self) -> &dyn Combat {
        self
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

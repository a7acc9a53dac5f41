//! A game that a group defines in one rules file or, with no file, a free-form sheet of named values.

mod advancement;
mod check;
mod combat;
mod creation;
mod properties;
mod rules;
mod sheet;
#[cfg(test)]
mod tests;
mod topics;
mod validate;
mod values;

use self::rules::Rules;
use crate::refusal::Refusal;
use crate::rules::fight::Combat;
use crate::rules::file::Named;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{Catalog, Common, Item, common_sections};
use crate::rules::{Created, Game, SavedSheet, Setting, Sheet, SheetContext, Start, System, Terms, Topic};

pub static SYSTEM: System =
    System::new::<Rules>("custom", "Custom game", include_str!("../../../../data/custom.toml"));

/// The kinds of feature that a sheet lists.
const ABILITY: &str = "Ability";
const TRAIT: &str = "Trait";

impl Game for Rules {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn settings(&self) -> &'static [Setting] {
        &[check::TEST]
    }

    fn create(&self, t: &mut Transcript, start: &Start) -> Step<Created> {
        creation::create(self, t, start)
    }

    fn load<'a>(
        &'a self,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Box<dyn Sheet + 'a>, Refusal> {
        Ok(Box::new(sheet::CustomSheet::new(self, saved, context)?))
    }

    fn blank(&self) -> Result<SavedSheet, Refusal> {
        let values = self
            .attributes
            .iter()
            .map(|attribute| (attribute.name, attribute.within(attribute.middling)))
            .collect();
        SavedSheet::of(&sheet::Character { values, ..sheet::Character::default() })
    }

    fn common(&self) -> Common<'_> {
        common_sections!(self)
    }

    fn catalogs(&self) -> Vec<Catalog<'_>> {
        vec![
            Catalog::new("abilities", ABILITY, &self.abilities),
            Catalog::new("traits", TRAIT, &self.traits),
            Catalog::new("goods", "Item", &self.goods).of_gear(),
        ]
    }

    fn combat(&self) -> &dyn Combat {
        self
    }

    fn item(&self, name: &str) -> Option<Item> {
        self.goods.get(name).map(Named::item)
    }

    fn topics(&self) -> Vec<Topic> {
        topics::all(self)
    }
}

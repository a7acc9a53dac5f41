//! A game that a group defines in one rules file or, with no file, a free-form sheet of named values.

mod advancement;
mod allotting;
mod check;
mod choosing;
mod combat;
mod creation;
mod growth;
mod index;
mod layout;
mod named_tests;
mod properties;
mod rules;
mod scope;
mod sheet;
mod tables;
#[cfg(test)]
mod tests;
mod texts;
mod topics;
mod validate;
mod values;

use self::rules::Rules;
use crate::dice::{Dice, Formula, Names};
use crate::refusal::Refusal;
use crate::rules::fight::Combat;
use crate::rules::file::Named;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Catalog, Common, Created, Game, Item, SavedSheet, Setting, Sheet, SheetContext, Start, System, TableCall,
    TableRoll, Terms, Topic, common_sections,
};

pub static SYSTEM: System = defined("custom", "Custom game", include_str!("../../../../data/custom.toml"));

/// A game that is nothing but this rules file.
pub const fn defined(id: &'static str, title: &'static str, text: &'static str) -> System {
    System::new::<Rules>(id, title, text)
}

/// The kinds of feature that a sheet lists.
const ABILITY: &str = "Ability";
const TRAIT: &str = "Trait";

impl Game for Rules {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn settings(&self) -> &'static [Setting] {
        if self.tests.is_empty() { &[check::TEST] } else { &[] }
    }

    fn create(&self, t: &mut Transcript, start: &Start) -> Step<Created> {
        creation::create(self, t, start)
    }

    fn load<'a>(
        &'a self,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Box<dyn Sheet + 'a>, Refusal> {
        Ok(Box::new(sheet::CustomSheet::load(self, saved, context)?))
    }

    fn blank(&self) -> Result<SavedSheet, Refusal> {
        let attributes = self.index.stats.values().filter(|stat| stat.kind == index::Kind::Attribute);
        let middling = |stat: &index::Stat| {
            let most = stat.most.as_ref().and_then(Formula::as_number);
            stat.middling.max(stat.least.unwrap_or(i64::MIN)).min(most.unwrap_or(i64::MAX))
        };
        let values = attributes.map(|stat| (&stat.name, middling(stat))).collect();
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

    fn has_test(&self, name: &str) -> bool {
        self.tests.get(name).is_some()
    }

    fn tables(&self) -> Vec<&str> {
        self.tables.names().collect()
    }

    fn roll_table(
        &self,
        call: &TableCall,
        names: Option<&dyn Names>,
        dice: &mut dyn Dice,
    ) -> Result<TableRoll, Refusal> {
        self.roll_on(call, names, dice)
    }

    fn topics(&self) -> Vec<Topic> {
        topics::all(self)
    }
}

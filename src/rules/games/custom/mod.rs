//! A game that a group defines in one rules file or, with no file, a free-form sheet of named values.

mod advancement;
mod check;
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
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{Created, Game, SavedSheet, Setting, Sheet, SheetContext, Start, System, Terms, Topic};

pub static SYSTEM: System =
    System::new::<Rules>("custom", "Custom game", include_str!("../../../../data/custom.toml"));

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

    fn topics(&self) -> Vec<Topic> {
        topics::all(self)
    }
}

//! d20 Warhammer 40,000: a conversion of d20 Modern, whose SRD supplies the figures that the book leaves out.

mod character;
mod check;
mod combat;
mod creation;
mod credit;
mod entered;
mod figures;
mod layout;
mod levels;
mod menus;
mod needs;
mod perks;
mod properties;
mod rules;
mod scores;
mod settings;
mod sheet;
mod skills;
mod stats;
#[cfg(test)]
mod tests;
mod topics;
mod typed;
mod validate;

use strum::VariantArray;

use self::character::Character;
use self::rules::{Armour, Rules};
use crate::refusal::Refusal;
use crate::rules::fight::Combat;
use crate::rules::file::Named;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Catalog, Common, Created, Game, Item, Method, Options, SavedSheet, Setting, Sheet, SheetContext, Start,
    System, Terms, Topic, common_sections,
};

pub static SYSTEM: System =
    System::new::<Rules>("d20-40k", "d20 Warhammer 40,000", include_str!("../../../../data/d20-40k.toml"));

/// The kinds of feature that a sheet lists.
const TALENT: &str = "Talent";
const FEAT: &str = "Feat";
const RACE: &str = "Race";

/// A character with its rules, and its gear as they list it.
struct D20Sheet<'a> {
    rules: &'a Rules,
    sheet: Character,
    options: &'a Options,
    wares: Vec<credit::Ware<'a>>,
    /// Only one suit counts, since two bonuses from armour never stack.
    worn: Option<Named<'a, Armour>>,
}

impl Game for Rules {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn stat_in_words(&self, stat: &str) -> Option<&'static str> {
        stat.parse().ok().map(stats::Ability::full)
    }

    fn create(&self, t: &mut Transcript, start: &Start) -> Step<Created> {
        match start.method {
            Method::Rolled | Method::Points => creation::create(t, self, start),
            Method::Entered => entered::copy(t, self, start.options),
        }
    }

    fn load<'a>(
        &'a self,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Box<dyn Sheet + 'a>, Refusal> {
        Ok(Box::new(D20Sheet::load(self, saved, context)?))
    }

    fn blank(&self) -> Result<SavedSheet, Refusal> {
        let race = self
            .races
            .iter()
            .next()
            .map(|race| character::Lineage::of(race, self, Vec::new()))
            .unwrap_or_default();
        let scores = stats::Ability::VARIANTS.iter().map(|&ability| (ability, 10)).collect();
        let feats = self.levels.free_feats.iter().map(|name| character::Held::new(name)).collect();
        let adjustments = [(stats::Stat::HitPoints.name(), 1)].into_iter().collect();
        SavedSheet::of(&Character { race, scores, feats, adjustments, ..Character::default() })
    }

    fn common(&self) -> Common<'_> {
        common_sections!(self)
    }

    fn catalogs(&self) -> Vec<Catalog<'_>> {
        vec![
            Catalog::new("talents", TALENT, &self.talents),
            Catalog::new("feats", FEAT, &self.feats),
            Catalog::new("races", RACE, &self.races),
            Catalog::new("weapons", "Weapon", &self.weapons).of_gear(),
            Catalog::new("goods", "Gear", &self.goods).of_gear(),
        ]
    }

    fn combat(&self) -> &dyn Combat {
        self
    }

    fn topics(&self) -> Vec<Topic> {
        topics::all(self)
    }

    fn item(&self, name: &str) -> Option<Item> {
        self.ware(name).map(credit::Ware::item)
    }

    fn is_restricted(&self, item: &str) -> bool {
        self.ware(item).is_some_and(|ware| ware.dc >= self.credit.restricted)
    }
}

//! AIF's rules file.

use std::collections::BTreeMap;

use itertools::join;
use serde::Deserialize;

use super::attribute::Attribute;
use super::character::Character;
use super::gain::{Amounts, Gain};
use super::sheet::AifSheet;
use super::{creation, entered, settings, topics};
use crate::dice::Formula;
use crate::refusal::{Refusal, refuse};
use crate::rules::fight::{Combat, StatBlock};
use crate::rules::file::{
    Describe, Entries, House, Named, RollTable, SharedValue, Source, Span, Ware, share_fields,
};
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Catalog, Common, CommonManoeuvre, ConditionRule, Created, DeclaredTrack, Game, Item, Location, Method,
    RangeBand, SavedSheet, Setting, Sheet, SheetContext, Start, Terms, Topic, common_sections,
};

pub const ABILITY: &str = "Ability";

/// How many times its lightest a species' heaviest can be, and share an average mass with it.
const WIDEST_MASSES: i64 = 3;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(default)]
    pub terms: SharedValue<Terms>,
    pub attributes: CommonRolls,
    pub hand_to_hand: HandToHand,
    pub stages: Stages,
    pub force: Force,
    pub play: Play,
    pub species: Entries<Species>,
    pub bonuses: Entries<Bonus>,
    pub occupations: Entries<Occupation>,
    pub tests: Entries<Test>,
    #[serde(default)]
    pub abilities: Entries<CommonManoeuvre>,
    #[serde(default)]
    pub goods: Entries<Ware>,
    #[serde(default)]
    pub tracks: Entries<DeclaredTrack>,
    #[serde(default)]
    pub conditions: Entries<ConditionRule>,
    #[serde(default)]
    pub manoeuvres: Entries<CommonManoeuvre>,
    #[serde(default)]
    pub ranges: Entries<RangeBand>,
    #[serde(default)]
    pub locations: Entries<Location>,
    #[serde(default)]
    pub foes: Entries<StatBlock>,
}

share_fields!(Rules {
    shared: [
        terms,
        species,
        bonuses,
        occupations,
        tests,
        abilities,
        goods,
        tracks,
        conditions,
        manoeuvres,
        ranges,
        locations,
        foes,
    ],
    own: [attributes, hand_to_hand, stages, force, play],
});

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CommonRolls {
    #[serde(default)]
    pub source: Source,
    pub will_power: Formula,
    pub awareness: Formula,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HandToHand {
    #[serde(default)]
    source: Source,
    rows: Amounts,
}

impl HandToHand {
    pub fn table(&self) -> RollTable {
        self.rows.table(None, self.source)
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Stages {
    #[serde(default)]
    pub source: Source,
    pub skill: i64,
    pub gains: BTreeMap<Attribute, i64>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Force {
    #[serde(default)]
    pub source: Source,
    pub percent: Vec<i64>,
    pub per_damage: i64,
    pub damage_per_die: i64,
    pub overload_step: i64,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Play {
    #[serde(default)]
    pub source: Source,
    pub dying_below: i64,
    pub combat_dice: u32,
    pub most_combat_dice: u32,
    pub initiative: Formula,
    pub secret_fate: Formula,
    #[serde(default)]
    pub kit: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Species {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub house: House,
    pub strength: Span,
    pub speed: Span,
    pub agility: Span,
    pub intelligence: Span,
    #[serde(default)]
    pub modifiers: BTreeMap<Attribute, i64>,
    /// In kilograms.
    pub mass: Span,
    pub average_mass: Option<i64>,
    /// In centimetres.
    pub height: Span,
    pub stamina: i64,
    #[serde(default)]
    pub stamina_source: Source,
    #[serde(default)]
    pub stamina_per_100_kg: i64,
    #[serde(default)]
    pub skill_adjustment: i64,
    #[serde(default)]
    pub armour: i64,
    #[serde(default)]
    pub text: String,
}

impl Species {
    pub fn ranges(&self) -> [(Attribute, Span); 4] {
        [
            (Attribute::Strength, self.strength),
            (Attribute::Speed, self.speed),
            (Attribute::Agility, self.agility),
            (Attribute::Intelligence, self.intelligence),
        ]
    }

    pub fn average_mass(&self) -> i64 {
        self.average_mass.unwrap_or(i64::midpoint(self.mass.low, self.mass.high))
    }

    /// Whether its members differ too much in mass for an average to mean anything.
    pub fn comes_in_all_sizes(&self) -> bool {
        self.average_mass.is_none() && self.mass.high > WIDEST_MASSES * self.mass.low
    }

    /// The mass that the force of one who weighs `own` rests on.
    pub fn mass_for_force(&self, own: i64) -> i64 {
        if self.comes_in_all_sizes() {
            own.max(self.mass.low).min(self.mass.high)
        } else {
            self.average_mass()
        }
    }

    /// Mass is the player's to choose, so it earns stamina only as far as the species' range goes.
    pub fn starting_stamina(&self, mass: i64) -> i64 {
        self.stamina.max(self.stamina_per_100_kg * mass.min(self.mass.high) / 100)
    }
}

/// `+1 Will power, +1 Awareness`.
pub fn as_modifiers(modifiers: &BTreeMap<Attribute, i64>) -> String {
    join(modifiers.iter().map(|(attribute, amount)| format!("{amount:+} {attribute}")), ", ")
}

impl Describe for Species {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        let Self { strength, speed, agility, intelligence, mass, text, .. } = self;
        format!("Str {strength}, Speed {speed}, Agility {agility}, Int {intelligence}, {mass} kg. {text}")
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Bonus {
    pub source: Source,
    pub house: House,
    /// Counted in dice, not points.
    pub dice: bool,
    pub attribute: Option<Attribute>,
    pub by_score: Vec<i64>,
    pub text: String,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Occupation {
    pub source: Source,
    /// The least that it takes.
    pub intelligence: i64,
    pub most_stages: Option<usize>,
    pub stamina: Option<Formula>,
    /// The most that those dice give.
    #[serde(skip)]
    pub best_stamina: i64,
    pub gains: Vec<Gain>,
    /// Each stage takes one.
    pub options: Vec<Gain>,
    pub abilities: Vec<String>,
    pub perfects_a_stage: bool,
    pub text: String,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    pub source: Source,
    pub style: Style,
    pub dice: u32,
    pub more_dice: Option<String>,
    /// What an opponent tests, unless it is the same.
    pub against: Option<String>,
    pub adds: Vec<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    #[default]
    Total,
    Under,
    Beat,
    Stealth,
    Combat,
    Effort,
    Awake,
}

impl Style {
    pub fn takes_combat_dice(self) -> bool {
        matches!(self, Self::Combat | Self::Effort)
    }
}

impl Rules {
    /// `+2`, or `+2D` for a bonus that counts dice.
    pub fn signed(&self, name: &str, amount: i64) -> String {
        let unit = if self.bonuses.get_exactly(name).is_some_and(|bonus| bonus.dice) { "D" } else { "" };
        format!("{amount:+}{unit}")
    }

    /// `Duck or Parry +2 to +4`.
    pub fn describe(&self, gain: &Gain) -> String {
        let signed = |amount| self.signed(gain.to.first().map_or("", String::as_str), amount);
        match gain.ends() {
            (least, most) if least == most => format!("{} {}", gain.targets(), signed(most)),
            (least, most) => format!("{} {} to {}", gain.targets(), signed(least), signed(most)),
        }
    }
}

impl Game for Rules {
    fn usual_sides(&self) -> Option<u32> {
        Some(6)
    }

    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn settings(&self) -> &'static [Setting] {
        &settings::ALL
    }

    fn create(&self, t: &mut Transcript, start: &Start) -> Step<Created> {
        match start.method {
            Method::Rolled => creation::create(self, t, start.options),
            Method::Entered => entered::enter(self, t, start.options),
            Method::Points => refuse!("AIF characters are rolled. Use the guided, quick or enter method."),
        }
    }

    fn load<'a>(
        &'a self,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Box<dyn Sheet + 'a>, Refusal> {
        let mut open = AifSheet::load(self, saved, context)?;
        open.sheet.respell(self);
        open.sheet.reweigh(self, None);
        open.sheet.stamina_lost = open.damage;
        Ok(Box::new(open))
    }

    fn blank(&self) -> Result<SavedSheet, Refusal> {
        let attributes =
            Attribute::all().map(|one| (one, if one == Attribute::HandToHand { 1 } else { 3 })).collect();
        let mut character = Character { attributes, stamina: 10, ..Character::default() };
        if let Some(species) = self.species.iter().next() {
            character.mass = species.average_mass();
            character.become_one_of(species);
        }
        SavedSheet::of(&character)
    }

    fn common(&self) -> Common<'_> {
        common_sections!(self)
    }

    fn catalogs(&self) -> Vec<Catalog<'_>> {
        vec![
            Catalog::new("abilities", ABILITY, &self.abilities),
            Catalog::new("goods", "Item", &self.goods).of_gear(),
        ]
    }

    fn combat(&self) -> &dyn Combat {
        self
    }

    fn topics(&self) -> Vec<Topic> {
        topics::all(self)
    }

    fn item(&self, name: &str) -> Option<Item> {
        self.goods.get(name).map(Named::item)
    }
}

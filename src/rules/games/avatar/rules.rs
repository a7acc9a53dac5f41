//! Avatar's rules file.

use itertools::join;
use serde::Deserialize;

use super::attribute::{Attribute, Scores};
use super::character::Character;
use super::ladder::Ladder;
use super::sheet::AvatarSheet;
use super::validate::TRAITS;
use super::{creation, entered, personality};
use crate::dice::Formula;
use crate::refusal::{Refusal, refuse};
use crate::rules::fight::{Combat, StatBlock};
use crate::rules::file::{Describe, Entries, House, Named, SharedValue, Source, Ware, share_fields};
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Catalog, Common, CommonManoeuvre, ConditionRule, Created, DeclaredTrack, Game, Item, Location, Method,
    Modifier, RangeBand, SavedSheet, Setting, Sheet, SheetContext, Start, Terms, Topic, common_sections,
    playable,
};

/// The kinds of feature that a sheet lists.
pub const DEMEANOUR: &str = "Demeanour trait";
pub const AFFINITY: &str = "Affinity";
pub const AVERSION: &str = "Aversion";

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(default)]
    pub terms: SharedValue<Terms>,
    pub fate: Fate,
    pub attributes: SharedValue<RankTable>,
    pub age: Ageing,
    pub species: Entries<Species>,
    #[serde(default)]
    pub races: Entries<Race>,
    #[serde(default)]
    pub purchases: Entries<Purchase>,
    pub traits: TraitCounts,
    pub demeanours: Entries<Trait>,
    pub concepts: Entries<Trait>,
    pub governing: Governing,
    pub governing_attribute: SharedValue<Ladder<i64>>,
    pub start: Means,
    pub training: SharedValue<Ladder<Formula>>,
    pub skills: Entries<Skill>,
    pub difficulties: SharedValue<Ladder<String>>,
    pub tests: Tests,
    pub combat: Fighting,
    pub wounds: SharedValue<Ladder<String>>,
    pub initiative: SharedValue<Ladder<Formula>>,
    pub actions: SharedValue<Ladder<i64>>,
    pub wound_states: SharedValue<Ladder<String>>,
    pub instant_death: SharedValue<Ladder<String>>,
    pub mental_code: SharedValue<Ladder<String>>,
    pub advancement: Advancement,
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
        attributes,
        species,
        races,
        purchases,
        demeanours,
        concepts,
        governing_attribute,
        training,
        skills,
        difficulties,
        initiative,
        actions,
        wounds,
        wound_states,
        instant_death,
        mental_code,
        goods,
        tracks,
        conditions,
        manoeuvres,
        ranges,
        locations,
        foes,
    ],
    own: [fate, age, traits, governing, start, tests, combat, advancement],
});

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Fate {
    #[serde(default)]
    pub source: Source,
    pub creation: i64,
    pub play: i64,
    pub secret: Formula,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RankTable {
    #[serde(default)]
    pub source: Source,
    pub base_rank: i64,
    /// From rank 0 up.
    pub ranks: Vec<Formula>,
    /// What each rank can roll: `1–16`.
    #[serde(skip)]
    pub reaches: Vec<String>,
}

impl RankTable {
    /// Each rank's dice, and what they can roll.
    pub fn rows(&self) -> impl Iterator<Item = (&Formula, &String)> {
        self.ranks.iter().zip(&self.reaches)
    }

    pub fn top(&self) -> i64 {
        i64::try_from(self.ranks.len()).map_or(0, |count| count - 1)
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ageing {
    #[serde(default)]
    pub source: Source,
    pub prime: i64,
    pub block: i64,
    pub lifespan: i64,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Species {
    #[serde(default)]
    pub source: Source,
    /// In fate points. With none, a GM names it.
    pub price: Option<i64>,
    pub lifespan: Option<i64>,
    #[serde(default)]
    pub ranks: Scores,
    #[serde(default)]
    pub values: Scores,
    #[serde(default)]
    pub text: String,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Race {
    #[serde(default)]
    pub source: Source,
    #[serde(default = "human")]
    pub species: String,
    #[serde(default)]
    pub ranks: Scores,
    #[serde(default)]
    pub text: String,
}

fn human() -> String {
    "Human".into()
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Purchase {
    #[serde(default)]
    pub source: Source,
    /// In fate points. With none, a GM names it.
    pub price: Option<i64>,
    /// Normalised once the rules are prepared.
    pub group: Option<String>,
    #[serde(default)]
    pub ambidextrous: bool,
    #[serde(default)]
    pub text: String,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TraitCounts {
    pub demeanours: usize,
    pub affinities: usize,
    pub aversions: usize,
    pub most_in_play: usize,
}

/// A demeanour or a concept.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Trait {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub house: House,
    #[serde(default)]
    pub list: String,
    /// Once the rules are prepared, this holds both ways and is spelt as the entries are.
    #[serde(default)]
    pub opposes: Vec<String>,
    #[serde(default)]
    pub text: String,
    /// In place of the usual bonus or penalty.
    #[serde(default)]
    pub effects: Vec<Modifier>,
}

playable!(Trait: text, source, effects);

impl Trait {
    pub fn is_opposite_of(&self, name: &str) -> bool {
        self.opposes.iter().any(|opposite| opposite == name)
    }
}

impl Describe for Trait {
    fn detail(&self) -> String {
        let list = (!self.list.is_empty()).then(|| format!("{}.", self.list));
        let meaning = (!self.text.is_empty()).then(|| self.text.clone());
        let opposite = (!self.opposes.is_empty())
            .then(|| format!("{}: {}.", self.house.mark("opposes", "Opposite"), self.opposes.join(", ")));
        join([list, meaning, opposite].into_iter().flatten(), " ")
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Governing {
    #[serde(default)]
    pub source: Source,
    pub demeanour: i64,
    pub opposite: i64,
    pub affinity: i64,
    pub aversion: i64,
    pub least: i64,
    pub most: i64,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Means {
    pub skill_points: i64,
    pub money: i64,
    #[serde(default)]
    pub kit: Vec<String>,
    /// How many of a character's best skills add their own kits.
    #[serde(default)]
    pub kit_skills: usize,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Skill {
    pub source: Source,
    pub attributes: Vec<Attribute>,
    pub demeanours: Vec<String>,
    pub concepts: Vec<String>,
    pub kit: Vec<String>,
    pub text: String,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Tests {
    pub off_hand: i64,
    /// What each kind of trait is worth in a test that it doesn't govern, when the moment calls on it.
    pub demeanour: i64,
    pub affinity: i64,
    pub aversion: i64,
    /// Those three as modifiers.
    #[serde(skip)]
    pub in_play: [Modifier; 3],
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Fighting {
    /// The skill that dodges.
    pub dodge: String,
    /// To a defence, for each one before it since the defender's last turn.
    pub further_defence: i64,
    /// The difficulty of hitting someone who makes no defence.
    pub undefended: i64,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Advancement {
    pub training: i64,
    pub most_training: i64,
    pub attribute: i64,
    pub most_attribute: i64,
}

impl Game for Rules {
    fn stat_in_words(&self, stat: &str) -> Option<&'static str> {
        Attribute::named(stat).map(Attribute::full)
    }

    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn settings(&self) -> &'static [Setting] {
        &[personality::DEMEANOUR]
    }

    fn create(&self, t: &mut Transcript, start: &Start) -> Step<Created> {
        match start.method {
            // Trading ranks is already a matter of points.
            Method::Rolled | Method::Points => creation::create(self, t, start.options),
            Method::Entered => entered::enter(self, t),
        }
    }

    fn load<'a>(
        &'a self,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Box<dyn Sheet + 'a>, Refusal> {
        let mut open = AvatarSheet::load(self, saved, context)?;
        let Character { demeanours, affinities, aversions, .. } = &open.sheet;
        if [demeanours, affinities, aversions].iter().any(|list| list.len() > TRAITS) {
            refuse!("A sheet holds at most {TRAITS} traits in one list.");
        }
        open.sheet.respell(self);
        Ok(Box::new(open))
    }

    fn blank(&self) -> Result<SavedSheet, Refusal> {
        let species = self.species.names().next().unwrap_or_default().into();
        SavedSheet::of(&Character {
            species,
            age: 25,
            attributes: Scores::in_order([10; 6]),
            ..Character::default()
        })
    }

    fn common(&self) -> Common<'_> {
        common_sections!(self)
    }

    fn catalogs(&self) -> Vec<Catalog<'_>> {
        let [demeanour, affinity, aversion] = self.tests.in_play.each_ref().map(std::slice::from_ref);
        vec![
            Catalog::new("demeanours", DEMEANOUR, &self.demeanours).usually(demeanour),
            Catalog::new("concepts", AFFINITY, &self.concepts).usually(affinity),
            Catalog::new("concepts", AVERSION, &self.concepts).usually(aversion),
            Catalog::new("goods", "Item", &self.goods).of_gear(),
        ]
    }

    fn combat(&self) -> &dyn Combat {
        self
    }

    fn topics(&self) -> Vec<Topic> {
        super::topics::all(self)
    }

    fn item(&self, name: &str) -> Option<Item> {
        self.goods.get(name).map(Named::item)
    }
}

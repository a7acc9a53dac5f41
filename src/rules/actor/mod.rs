//! A character in play: a game's sheet, with all that their features, gear, conditions and tracks do to it.

mod arms;
mod checks;
mod conditions;
mod modifiers;
mod tracks;

use std::cell::OnceCell;
use std::rc::Rc;

use enumset::EnumSet;
use smallvec::SmallVec;
use smol_str::SmolStr;

pub use self::checks::{Checked, Situational, Subject};
pub use self::conditions::{AWAITING_FATE, ActiveCondition};
use self::modifiers::OwnModifier;
pub use self::modifiers::Scene;
pub use self::tracks::FATE;
use super::fight::{Combat, Exertion};
use super::model::common::MANOEUVRE;
use super::{
    Armed, Balances, Catalog, Common, Feature, Figure, Game, Gear, Health, Prowess, Sheet, Stance, Track,
    TrackId,
};
use crate::dice::{Formula, Glossary, Names};

/// Cloning one is cheap, and the clone goes its own way.
#[derive(Clone)]
pub struct Actor<'a> {
    build: Rc<Build<'a>>,
    stance: Stance,
    /// The balances that the table sees.
    tracks: Balances,
    /// The stance's conditions, and those that wounds imply.
    conditions: Vec<ActiveCondition<'a>>,
    /// Cached, since a fight asks for it far more often than it changes.
    health: OnceCell<Health>,
    /// The items that have been used up, broken or lost. A name stands here once for each piece.
    pub used_up: SmallVec<[SmolStr; 1]>,
    /// The amounts added to hidden tracks, whose balances the rules can't read.
    pub unseen: Vec<(TrackId, i64)>,
    pub exertion: Exertion,
    /// The table may learn none of its figures.
    pub is_npc: bool,
}

/// What doesn't change in a fight.
struct Build<'a> {
    game: &'a dyn Game,
    common: Common<'a>,
    sheet: Box<dyn Sheet + 'a>,
    gear: &'a Gear,
    /// The sheet's own, then the gear's, then those that everyone has.
    features: Vec<Feature<'a>>,
    /// How many are the sheet's own.
    own: usize,
    modifiers: Vec<OwnModifier<'a>>,
    /// Every figure that one of those modifiers changes.
    figures: EnumSet<Figure>,
    values: OnceCell<Glossary>,
    fighting: OnceCell<Fighting<'a>>,
}

/// What only a fight or a play card needs.
struct Fighting<'a> {
    prowess: Prowess,
    /// Hit points or stamina, with nothing lost.
    vitality: Option<Track>,
    weapons: Vec<Armed<'a>>,
    /// The place in `weapons` of the best one.
    best: Option<usize>,
    /// What the best piece stops at each location. A game without locations has one figure.
    armour: SmallVec<[i64; 6]>,
}

impl<'a> Actor<'a> {
    pub fn new(
        game: &'a dyn Game,
        sheet: Box<dyn Sheet + 'a>,
        gear: &'a Gear,
        stance: Stance,
        tracks: Balances,
    ) -> Self {
        let (catalogs, common) = (game.catalogs(), game.common());
        let mut features = Vec::new();
        sheet.features(&mut |kind, name| {
            let listed =
                catalogs.iter().find(|catalog| catalog.kind == kind).and_then(|catalog| catalog.get(name));
            features.push(listed.unwrap_or_else(|| Feature::unlisted(kind, name)));
        });
        let own = features.len();
        let of_gear = || catalogs.iter().filter(|catalog| catalog.is_gear);
        features.extend(
            gear.items().iter().filter_map(|item| of_gear().find_map(|catalog| catalog.get(&item.name))),
        );
        features.extend(Catalog::new("manoeuvres", MANOEUVRE, common.manoeuvres).all());

        let modifiers = modifiers::of_features(&features);
        let figures = modifiers.iter().flat_map(|held| held.modifier.to.figures).collect();
        let (values, fighting) = (OnceCell::new(), OnceCell::new());
        let build =
            Rc::new(Build { game, common, sheet, gear, features, own, modifiers, figures, values, fighting });
        let (conditions, health, used_up, unseen, exertion) = Default::default();
        let mut actor =
            Self { build, stance, tracks, conditions, health, used_up, unseen, exertion, is_npc: false };
        actor.refresh();
        actor
    }

    pub fn as_npc(self, is_npc: bool) -> Self {
        Self { is_npc, ..self }
    }

    pub fn game(&self) -> &'a dyn Game {
        self.build.game
    }

    pub fn combat(&self) -> &'a dyn Combat {
        self.build.game.combat()
    }

    pub fn common(&self) -> Common<'a> {
        self.build.common
    }

    pub fn sheet(&self) -> &dyn Sheet {
        &*self.build.sheet
    }

    pub fn stance(&self) -> &Stance {
        &self.stance
    }

    /// The features that the sheet itself lists.
    pub fn own_features(&self) -> &[Feature<'a>] {
        self.build.features.get(..self.build.own).unwrap_or_default()
    }

    /// The sheet's own features, then the gear's, then those that everyone has.
    pub fn features(&self) -> &[Feature<'a>] {
        &self.build.features
    }

    pub fn has(&self, feature: &str) -> bool {
        self.features().iter().any(|own| own.is(feature))
    }

    /// How many of an item are left in the gear.
    pub fn carried(&self, item: &str) -> u32 {
        let gone = self.used_up.iter().filter(|name| name.eq_ignore_ascii_case(item)).count();
        let held = self.build.gear.find(item).map_or(0, |item| item.quantity);
        held.saturating_sub(gone.try_into().unwrap_or(u32::MAX))
    }

    /// The numbers that a formula can name.
    pub fn values(&self) -> &dyn Names {
        self.sheet()
            .names()
            .unwrap_or_else(|| self.build.values.get_or_init(|| Glossary::new(self.sheet().values(), [])))
    }

    /// Whether each of these values is at least so much.
    pub fn meets<'n>(&self, needs: impl IntoIterator<Item = (&'n String, &'n i64)>) -> bool {
        needs.into_iter().all(|(name, least)| self.values().value(name).is_some_and(|value| value >= *least))
    }
}

/// The sheet's values, which are worked out only if a formula names one.
impl Names for Actor<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        self.values().value(name)
    }

    fn has(&self, name: &str) -> Option<i64> {
        self.values().has(name)
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        self.values().look_up(table, key)
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        self.values().formula(name)
    }
}

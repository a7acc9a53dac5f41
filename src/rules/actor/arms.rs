//! A character's weapons and armour.

use smallvec::SmallVec;

use super::{Actor, Fighting};
use crate::dice::Middling;
use crate::rules::{Armed, Armour, Feature, Figure, Occasion, Prowess, Scene};

impl<'a> Actor<'a> {
    pub(super) fn fighting(&self) -> &Fighting<'a> {
        self.build.fighting.get_or_init(|| {
            let sheet = self.sheet();
            let armed = |feature: &Feature<'a>| {
                let weapon = feature.rule.weapon()?;
                Some(Armed { feature: feature.clone(), weapon, wielding: sheet.wield(&feature.name, weapon) })
            };
            let weapons: Vec<_> = self.features().iter().filter_map(armed).collect();
            let best = weapons.iter().enumerate().rev().max_by_key(|(_, armed)| self.worth(armed));

            let pieces: Vec<_> = self.features().iter().filter_map(|feature| feature.rule.armour()).collect();
            let stops = |covers: &dyn Fn(&Armour) -> bool| {
                pieces.iter().filter(|piece| covers(piece)).map(|piece| piece.stops).max().unwrap_or(0)
            };
            let by_location = self.common().locations.names();
            let by_location =
                by_location.map(|name| stops(&|piece| piece.covers.is_empty() || piece.covers.has(name)));
            let mut armour: SmallVec<_> = by_location.collect();
            armour.extend(armour.is_empty().then(|| stops(&|_| true)));

            let vitality = sheet.damage_track().map(|track| track.losing(-track.lost));
            Fighting {
                prowess: sheet.prowess(),
                vitality,
                best: best.map(|(place, _)| place),
                weapons,
                armour,
            }
        })
    }

    /// How good a weapon is in this character's hands, for comparing it with their others.
    fn worth(&self, armed: &Armed) -> i64 {
        let damage = armed.weapon.damage.roll(&mut Middling, self).map_or(0, |rolled| rolled.total());
        let bonus = armed.wielding.might_roll.iter().filter_map(|bonus| bonus.roll(&mut Middling, self).ok());
        let damage = damage
            + bonus.map(|rolled| rolled.total()).sum::<i64>()
            + armed.wielding.might
            + 3 * i64::from(armed.wielding.might_dice)
            + armed.weapon.piercing;
        // A weapon that hits an area is saved for a crowd, so it is never the default.
        if armed.weapon.area > 0 { 0 } else { self.combat().worth(armed, damage.max(1)) }
    }

    pub fn prowess(&self) -> &Prowess {
        &self.fighting().prowess
    }

    /// Their weapons, without any that have been broken or used up.
    pub fn weapons(&self) -> impl Iterator<Item = &Armed<'a>> {
        self.fighting().weapons.iter().filter(|armed| self.still_has(armed))
    }

    fn still_has(&self, armed: &Armed) -> bool {
        !self.used_up.iter().any(|name| name == armed.name()) || self.carried(armed.name()) > 0
    }

    /// The one that they picked, or else their best.
    pub fn in_hand(&self) -> Option<&Armed<'a>> {
        let Fighting { weapons, best, .. } = self.fighting();
        let picked =
            self.stance.weapon.as_ref().and_then(|name| self.weapons().find(|armed| armed.name() == name));
        picked
            .or_else(|| weapons.get((*best)?).filter(|armed| self.still_has(armed)))
            .or_else(|| self.best_weapon(|_| true))
    }

    pub fn best_weapon(&self, fits: impl Fn(&Armed) -> bool) -> Option<&Armed<'a>> {
        self.weapons().filter(|armed| fits(armed)).min_by_key(|armed| -self.worth(armed))
    }

    pub fn take_in_hand(&mut self, weapon: &str) {
        self.stance.weapon = Some(weapon.into());
    }

    /// A figure for this weapon: the modifiers that suit it count, and so do its own.
    pub fn figure_with(&self, armed: &Armed, figure: Figure) -> i64 {
        let facts: SmallVec<[_; 8]> = armed.facts().collect();
        let occasion = Occasion { facts: &facts, ..Occasion::of(figure) };
        self.figure(Scene { occasion, opponent: &[], passing: &[(armed.name(), armed.feature.effects)] })
    }

    /// `None` for a weapon that needs no loading.
    pub fn shots_left(&self, armed: &Armed) -> Option<i64> {
        armed.weapon.magazine.map(|magazine| (magazine - self.lost(armed.fired())).max(0))
    }

    pub fn can_reload(&self, armed: &Armed) -> bool {
        armed.weapon.ammunition.as_ref().is_none_or(|name| self.carried(name) > 0)
    }

    /// What worn armour stops at a location, which is given by its place in the rules' list.
    pub fn armour_at(&self, location: Option<usize>) -> i64 {
        self.fighting().armour.get(location.unwrap_or(0)).copied().unwrap_or(0)
    }
}

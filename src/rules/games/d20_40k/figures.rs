//! The numbers that follow from a sheet and its gear.

use itertools::join;

use super::D20Sheet;
use super::character::{Character, Wearing};
use super::rules::{Armour, Rules, Skill, USUAL_SPEED, Weapon};
use super::stats::{Ability, Stat};
use crate::refusal::Refusal;
use crate::rules::file::Named;
use crate::rules::{LoadedSheet, Prowess, SavedSheet, SheetContext, Threshold, Track, TrackId, Wielding};

/// However heavy the armour, a character can take a step.
const SLOWEST: i64 = 5;

impl Character {
    /// The damage reduction that this armour would give.
    pub fn protection(&self, armour: Named<Armour>) -> i64 {
        if self.proficient(armour.name, &armour.feats) { armour.reduction } else { armour.unskilled }
    }

    pub fn can_try(&self, skill: Named<Skill>) -> bool {
        !skill.trained || self.ranks.to(skill.name) > 0 || self.totals.any_skill
    }
}

impl<'a> D20Sheet<'a> {
    pub(super) fn load(
        rules: &'a Rules,
        saved: &SavedSheet,
        context: SheetContext<'a>,
    ) -> Result<Self, Refusal> {
        let LoadedSheet { mut sheet, options, gear, .. } =
            LoadedSheet::<_, Character>::load(rules, saved, context)?;
        sheet.respell(rules);
        sheet.damage = context.tracks.of(TrackId::Damage);
        let wares: Vec<_> = gear.items().iter().filter_map(|item| rules.ware(&item.name)).collect();
        let mut open = Self { rules, sheet, options, wares, worn: None };
        open.refresh();
        Ok(open)
    }

    /// Call it after any change.
    pub(super) fn refresh(&mut self) {
        self.sheet.refresh(self.rules);
        let best =
            || self.armour_carried().max_by_key(|&armour| (self.sheet.protection(armour), armour.check));
        self.worn = match &self.sheet.wearing {
            Wearing::Nothing => None,
            Wearing::Best => best(),
            Wearing::Chosen(name) => self.armour_called(name).or_else(best),
        };
    }

    pub(super) fn armour_carried(&self) -> impl Iterator<Item = Named<'a, Armour>> {
        self.wares.iter().filter_map(|ware| ware.armour())
    }

    pub(super) fn armour_called(&self, name: &str) -> Option<Named<'a, Armour>> {
        self.rules.armour.get(name).filter(|listed| self.armour_carried().any(|one| one.name == listed.name))
    }

    pub(super) fn weapons(&self) -> impl Iterator<Item = Named<'a, Weapon>> {
        self.wares.iter().filter_map(|ware| ware.weapon())
    }

    pub(super) fn total(&self, stat: Stat) -> i64 {
        let character = &self.sheet;
        let bonus = character.bonus(stat.name());
        let attack = |ability| character.bonus(Stat::BaseAttack.name()) + character.modifier(ability) + bonus;
        match stat {
            Stat::HitPoints => character.hit_points(),
            Stat::Defense => 10 + self.evasion() + bonus,
            Stat::Reduction => self.worn.map_or(0, |armour| character.protection(armour)) + bonus,
            Stat::Threshold => character.score(Ability::Con) + bonus,
            Stat::Speed => (self.stride() + bonus).max(SLOWEST),
            Stat::Melee | Stat::Grapple => attack(Ability::Str),
            Stat::Ranged => attack(Ability::Dex),
            Stat::MeleeDamage => character.modifier(Ability::Str) + bonus,
            Stat::Fortitude => character.modifier(Ability::Con) + bonus,
            Stat::Reflex | Stat::Initiative => character.modifier(Ability::Dex) + bonus,
            Stat::Will => character.modifier(Ability::Wis) + bonus,
            Stat::BaseAttack | Stat::Leadership | Stat::ActionDie | Stat::Credit => bonus,
        }
    }

    /// What Dexterity adds to Defense, as far as the armour allows.
    fn evasion(&self) -> i64 {
        let most = self.worn.and_then(|armour| armour.max_dex);
        self.sheet.modifier(Ability::Dex).min(most.unwrap_or(i64::MAX))
    }

    /// The race's speed, less what the armour takes from a human's.
    fn stride(&self) -> i64 {
        let race = &self.sheet.race;
        self.worn.map_or(race.speed, |armour| {
            let slowed = USUAL_SPEED - armour.speed.unwrap_or(USUAL_SPEED);
            (if armour.heavy { race.heavy_speed } else { race.speed }) - slowed
        })
    }

    pub(super) fn hit_points(&self) -> Track {
        let character = &self.sheet;
        let dead_at = if character.score(Ability::Con) <= 0 { i64::MAX } else { self.rules.combat.dead_at };
        let dying = if character.totals.stays_conscious { Threshold::warning } else { Threshold::down };
        let thresholds = [Threshold::dead(dead_at), dying(-1, "dying"), Threshold::warning(0, "disabled")];
        Track::damage(Stat::HitPoints.name(), character.hit_points(), character.damage, thresholds)
    }

    pub(super) fn skill(&self, skill: Named<Skill>) -> i64 {
        let character = &self.sheet;
        let armour = if skill.hampered { self.worn.map_or(0, |armour| armour.check) } else { 0 };
        let ability = skill.ability.map_or(0, |ability| character.modifier(ability));
        character.ranks.to(skill.name) + ability + character.bonus(skill.name) + armour
    }

    /// Every skill that is rolled.
    pub(super) fn skills(&self) -> impl Iterator<Item = Named<'_, Skill>> {
        self.rules.skills.iter().filter(|skill| skill.ability.is_some())
    }

    pub(super) fn attack_with(&self, weapon: Named<Weapon>) -> i64 {
        let character = &self.sheet;
        let attack = match weapon.range {
            Some(_) => self.total(Stat::Ranged),
            None if character.totals.finessed.contains(weapon.name) => {
                self.total(Stat::Melee)
                    + (character.modifier(Ability::Dex) - character.modifier(Ability::Str)).max(0)
            }
            None => self.total(Stat::Melee),
        };
        let unskilled =
            if character.proficient(weapon.name, &weapon.feats) { 0 } else { self.rules.combat.unskilled };
        attack + character.bonus(weapon.name) + unskilled
    }

    pub(super) fn wielding(&self, name: &str, weapon: &crate::rules::Weapon) -> Wielding {
        let stat = if weapon.is_ranged() { Stat::Ranged } else { Stat::Melee };
        let total = self
            .rules
            .weapons
            .get_exactly(name)
            .map_or_else(|| self.total(stat), |listed| self.attack_with(listed));
        // Two hands add half as much Strength again.
        let strength =
            if weapon.traits.has("two-handed") { self.sheet.modifier(Ability::Str).max(0) / 2 } else { 0 };
        Wielding {
            stat: stat.name().into(),
            skill: self.sheet.itemised(stat.name(), total, &[stat.name(), name]).plus_any(weapon.hit, name),
            might: if weapon.is_ranged() { 0 } else { self.total(Stat::MeleeDamage) + strength },
            ..Wielding::default()
        }
    }

    pub(super) fn fighting_figures(&self) -> Prowess {
        let character = &self.sheet;
        let evasion = self.evasion();
        let plate = self.worn.into_iter().flat_map(|armour| {
            let whole = character.protection(armour);
            std::iter::once(whole).chain(armour.pierced.map(|left| left.min(whole)))
        });
        Prowess {
            actions: 2,
            attacks: self.attacks_a_turn(),
            guard: self.total(Stat::Defense) - evasion,
            evasion,
            hardiness: self.total(Stat::Threshold),
            hide: character.bonus(Stat::Reduction.name()),
            plate: plate.collect(),
        }
    }

    /// A base attack of 6, 11 and 16 each brings another.
    fn attacks_a_turn(&self) -> i64 {
        1 + ((self.total(Stat::BaseAttack) - 1) / 5).clamp(0, 3)
    }

    /// `2d6`, or `1d8+3`.
    pub(super) fn damage_with(&self, weapon: Named<Weapon>) -> String {
        match weapon.weapon.as_ref().map_or(0, |figures| self.wielding(weapon.name, figures).might) {
            0 => weapon.damage.to_string(),
            bonus => format!("{}{bonus:+}", weapon.damage),
        }
    }

    /// `+8/+3`: each further attack is 5 lower.
    pub(super) fn full_attack(&self, first: i64) -> String {
        join((0..self.attacks_a_turn()).map(|index| format!("{:+}", first - 5 * index)), "/")
    }
}

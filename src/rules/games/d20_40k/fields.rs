//! Editing a sheet by hand. Setting a derived number records the difference, so it goes on following the
//! rules.

use std::collections::HashMap;

use itertools::join;
use strum::VariantArray;

use super::hero::{Held, Hero, Lineage, Upbringing, Wearing};
use super::levels::average;
use super::rules::{Perk, Rules};
use super::stats::{Ability, Stat, signed};
use super::validate::LARGEST;
use super::{D20Sheet, typed};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::Entries;
use crate::rules::reading::{counted, is_none, or_none};
use crate::rules::{Field, adjust, amend_list};
use crate::{limits, text};

const AGE: &str = "Age";
const ARMOUR: &str = "Armour worn";
const RACE: &str = "Race";
const CLASSES: &str = "Classes";
const BACKGROUND: &str = "Starting background";
const BACKGROUND_SKILLS: &str = "Background skills";
const TALENTS: &str = "Talents";
const FEATS: &str = "Feats";
const LEFT: &str = "Hit points left";
const SKILL_BONUSES: &str = "Skill bonuses";
/// Follows a skill's name.
const RANKS: &str = " ranks";

impl D20Sheet<'_> {
    pub(super) fn editable(&self) -> Vec<Field> {
        let hero = &self.sheet;
        let worn = match &hero.wearing {
            Wearing::Chosen(name) if self.armour_called(name).is_some() => name,
            Wearing::Nothing => "none",
            Wearing::Best | Wearing::Chosen(_) => "best",
        };
        let bonuses = hero.adjustments.iter().filter(|(name, _)| self.rules.skills.get(name).is_some());
        let mut fields = vec![Field::owner(ARMOUR, worn), Field::owner(AGE, hero.details.age)];
        fields.extend(self.details().map(|(name, words)| Field::owner(name, or_none(words))));
        fields.extend([
            Field::gm(RACE, &hero.race.name),
            Field::gm(CLASSES, hero.class_levels()),
            Field::gm(BACKGROUND, or_none(&hero.background.name)),
            Field::gm(BACKGROUND_SKILLS, or_none(hero.background.class_skills.join(", "))),
            Field::gm(TALENTS, or_none(Held::tally(&hero.talents).join(", "))),
            Field::gm(FEATS, or_none(Held::tally(&hero.feats).join(", "))),
            Field::gm(SKILL_BONUSES, or_none(signed(bonuses))),
            Field::gm(LEFT, self.hit_points_left()),
        ]);
        fields
            .extend(Ability::VARIANTS.iter().map(|&ability| Field::gm(ability.name(), hero.score(ability))));
        fields.extend(Stat::public().map(|stat| Field::gm(stat.name(), self.total(stat))));
        let removed =
            hero.ranks.iter().map(|(name, _)| name).filter(|name| self.rules.skills.get(name).is_none());
        let skills = self.rules.skills.names().chain(removed);
        fields.extend(skills.map(|skill| Field::gm(format!("{skill}{RANKS}"), hero.ranks.to(skill))));
        fields
    }

    pub(super) fn edit(&mut self, field: &str, value: &str) -> Result<(), Refusal> {
        let (rules, hero) = (self.rules, &mut self.sheet);
        let words = || typed::prose(field, if is_none(value) { "" } else { value });
        match field {
            "Looks" => hero.details.looks = words()?,
            "Allegiances" => hero.details.allegiances = words()?,
            "Beliefs" => hero.details.beliefs = words()?,
            "Past" => hero.details.past = words()?,
            "Languages" => hero.details.languages = words()?,
            AGE => hero.details.age = adjust(hero.details.age, value, 1..=limits::FIGURE)?,
            ARMOUR => self.sheet.wearing = self.wearing(value)?,
            RACE => hero.set_race(rules, value)?,
            CLASSES => hero.classes = typed::classes(rules, hero, value)?,
            BACKGROUND => hero.set_background(rules, value)?,
            BACKGROUND_SKILLS => {
                let mut skills = hero.background.class_skills.clone();
                amend_list(&mut skills, value, |name| Ok(rules.skills.find("skill", name)?.name.into()))?;
                hero.set_background_skills(rules, skills);
            }
            TALENTS => amend_perks(rules, "talent", &rules.talents, value, &mut hero.talents)?,
            FEATS => amend_perks(rules, "feat", &rules.feats, value, &mut hero.feats)?,
            SKILL_BONUSES => {
                let skills = typed::by_skill(rules, value, &(-LARGEST..=LARGEST))?;
                let stats = hero.adjustments.iter().filter(|(name, _)| name.parse::<Stat>().is_ok());
                hero.adjustments = stats.chain(skills.iter()).collect();
            }
            _ => self.edit_number(field, value)?,
        }
        Ok(())
    }

    fn edit_number(&mut self, field: &str, value: &str) -> Result<(), Refusal> {
        const ANY: i64 = limits::FIGURE / 100;
        if field == LEFT {
            let most = self.sheet.hit_points();
            let left = adjust(self.hit_points_left(), value, -ANY..=most)?;
            self.sheet.damage = (most - left).min(limits::FIGURE);
        } else if let Ok(ability) = field.parse::<Ability>() {
            let score = adjust(self.sheet.score(ability), value, 0..=LARGEST)?;
            self.sheet.scores.insert(ability, score);
        } else if let Some(stat) = Stat::public().find(|stat| stat.name() == field) {
            let (total, least) = (self.total(stat), if stat == Stat::HitPoints { 1 } else { -ANY });
            self.sheet.adjustments.add(field, adjust(total, value, least..=ANY)? - total);
        } else {
            let skill =
                field.strip_suffix(RANKS).ok_or_else(|| refusal!("The sheet has no field {field}."))?;
            let ranks = self.sheet.ranks.to(skill);
            self.sheet.ranks.add(skill, adjust(ranks, value, 0..=LARGEST)? - ranks);
        }
        Ok(())
    }

    fn wearing(&self, typed: &str) -> Result<Wearing, Refusal> {
        if text::same(typed, "best") {
            return Ok(Wearing::Best);
        }
        if is_none(typed) {
            return Ok(Wearing::Nothing);
        }
        let carried = || self.armour_carried().map(|armour| armour.name);
        let Some(armour) = self.armour_called(typed) else {
            refuse!(
                "Only armour in the gear can be worn. Write one of: {}.",
                join(carried().chain(["best", "none"]), ", ")
            );
        };
        Ok(Wearing::Chosen(armour.name.into()))
    }
}

impl Hero {
    /// Scores, talents and feats stay as they are.
    fn set_race(&mut self, rules: &Rules, name: &str) -> Result<(), Refusal> {
        if !text::same(name, &self.race.name) {
            let race = rules.races.find("race", name)?;
            self.race = Lineage::of(race, rules, race.hit_dice.iter().map(|&sides| average(sides)).collect());
        }
        Ok(())
    }

    pub fn set_background(&mut self, rules: &Rules, name: &str) -> Result<(), Refusal> {
        if name.trim().is_empty() || is_none(name) {
            self.background = Upbringing::default();
        } else if !text::same(name, &self.background.name) {
            self.background.name = rules.backgrounds.find("background", name)?.name.into();
        }
        Ok(())
    }
}

fn amend_perks(
    rules: &Rules,
    kind: &str,
    perks: &Entries<Perk>,
    typed: &str,
    held: &mut Vec<Held>,
) -> Result<(), Refusal> {
    let mut names = Held::tally(held);
    amend_list(&mut names, typed, |name| Ok(Held::tally(&typed::perk(rules, kind, perks, name)?).concat()))?;
    let mut amended = Vec::new();
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for held in &*held {
        by_name.entry(held.to_string()).or_default().push(held.clone());
    }
    for name in names {
        // One that is already held is kept as it is, since the rules may no longer list it.
        let kept = by_name.get(counted(&name).0).cloned().unwrap_or_default();
        let unchanged = Held::tally(&kept).concat() == name;
        amended.extend(if unchanged { kept } else { typed::perk(rules, kind, perks, &name)? });
    }
    typed::short_enough(&amended)?;
    *held = amended;
    Ok(())
}

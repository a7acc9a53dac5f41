//! The stored sheet.
//!
//! Each part keeps a copy of its bonuses. [`Character::refresh`] renews the copies from the rules, so house rules
//! reach existing characters, and whatever has been removed goes on working as it last did.

use std::collections::{HashMap, HashSet};
use std::fmt;

use indexmap::IndexMap;
use itertools::join;
use serde::{Deserialize, Serialize};

use super::rules::{Perk, Race, Rules, Special, Times};
use super::skills::family;
use super::stats::{Ability, Bonus, Scores, Stat, figure, modifier};
use crate::rules::Sum;
use crate::rules::file::Named;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub race: Lineage,
    /// In the order that they were first taken.
    pub classes: Vec<Training>,
    /// With the race's changes.
    pub scores: Scores,
    #[serde(default)]
    pub background: Upbringing,
    #[serde(default)]
    pub ranks: Bonus,
    #[serde(default)]
    pub talents: Vec<Held>,
    #[serde(default)]
    pub feats: Vec<Held>,
    /// A GM's corrections.
    #[serde(default)]
    pub adjustments: Bonus,
    /// The balance of the damage track, which the ledger keeps.
    #[serde(skip)]
    pub damage: i64,
    #[serde(default)]
    pub wearing: Wearing,
    #[serde(default)]
    pub details: Details,
    #[serde(skip)]
    pub totals: Totals,
}

/// What [`Character::refresh`] adds up from the parts, so that no figure has to go through them all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    bonus: HashMap<String, i64>,
    perks: HashSet<String>,
    /// No skill needs training.
    pub any_skill: bool,
    /// Below 0 hit points they act as if disabled.
    pub stays_conscious: bool,
    /// The weapons that Dexterity can be used with.
    pub finessed: HashSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lineage {
    pub name: String,
    pub size: String,
    pub speed: i64,
    pub heavy_speed: i64,
    pub level_adjustment: i64,
    pub skill_points: i64,
    pub never_psychic: bool,
    pub class_skills: Vec<String>,
    pub proficient: Vec<String>,
    pub hit_rolls: Vec<i64>,
    /// It includes the bonuses of the race's size.
    pub bonus: Bonus,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Training {
    pub name: String,
    /// One for each level in the class, before Constitution.
    pub hit_rolls: Vec<i64>,
    pub bonus: Bonus,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Upbringing {
    pub name: String,
    pub class_skills: Vec<String>,
    /// The picked skills that were class skills already, and so have +1.
    pub honed: Vec<String>,
    pub bonus: Bonus,
}

/// A talent or feat that a character has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Held {
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subjects: Vec<String>,
    #[serde(skip_serializing_if = "Bonus::is_empty")]
    pub bonus: Bonus,
}

/// Which of the armour in the gear is worn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wearing {
    #[default]
    Best,
    Nothing,
    Chosen(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    pub age: i64,
    pub looks: String,
    pub allegiances: String,
    pub beliefs: String,
    pub past: String,
    pub languages: String,
}

impl Character {
    pub fn level(&self) -> i64 {
        self.classes.iter().map(Training::level).sum()
    }

    pub fn level_in(&self, class: &str) -> i64 {
        self.classes.iter().filter(|training| training.name == class).map(Training::level).sum()
    }

    /// `Strong 3, Fast 2`.
    pub fn class_levels(&self) -> String {
        join(self.classes.iter().map(|class| format!("{} {}", class.name, class.level())), ", ")
    }

    pub fn score(&self, ability: Ability) -> i64 {
        self.scores.get(&ability).copied().unwrap_or(10)
    }

    pub fn modifier(&self, ability: Ability) -> i64 {
        modifier(self.score(ability))
    }

    pub fn perks(&self) -> impl Iterator<Item = &Held> {
        self.talents.iter().chain(&self.feats)
    }

    pub fn has(&self, perk: &str) -> bool {
        self.totals.perks.contains(perk)
    }

    /// Whether the character is trained for a weapon or armour that needs one of `feats`.
    pub fn proficient(&self, item: &str, feats: &[String]) -> bool {
        let born_to = self.race.proficient.iter().any(|name| name == item);
        born_to || feats.is_empty() || feats.iter().any(|feat| self.has(feat))
    }

    /// All that race, classes, background, talents, feats and the GM add to a stat, skill or weapon.
    pub fn bonus(&self, name: &str) -> i64 {
        self.totals.bonus.get(name).copied().unwrap_or_default() + self.adjustments.to(name)
    }

    /// `total` of a stat, skill or weapon, with what race, talents and feats add to any of `parts` each under its name.
    pub fn itemised(&self, label: &str, total: i64, parts: &[&str]) -> Sum {
        let race = (self.race.name.as_str(), &self.race.bonus);
        let sources = [race].into_iter().chain(self.perks().map(|held| (held.name.as_str(), &held.bonus)));
        let named = sources.fold(Sum::default(), |sum, (name, bonus)| {
            sum.plus_any(parts.iter().map(|part| bonus.to(part)).sum(), name)
        });
        Sum::of(label, total - named.total()).and(&named)
    }

    /// Each hit die gives at least 1, and a change of Constitution counts for every level.
    pub fn hit_points(&self) -> i64 {
        let rolls = self.classes.iter().flat_map(|class| &class.hit_rolls).chain(&self.race.hit_rolls);
        let constitution = self.modifier(Ability::Con);
        rolls.map(|roll| (roll + constitution).max(1)).sum::<i64>() + self.bonus(Stat::HitPoints.name())
    }

    /// The hit rolls of a class, which is added if it is new.
    pub fn hit_rolls_in(&mut self, class: &str) -> Option<&mut Vec<i64>> {
        if !self.classes.iter().any(|training| training.name == class) {
            self.classes.push(Training { name: class.into(), ..Training::default() });
        }
        self.classes.iter_mut().find(|training| training.name == class).map(|class| &mut class.hit_rolls)
    }

    /// Whether the race or background makes this a class skill, whatever the class.
    pub fn always_class_skill(&self, skill: &str) -> bool {
        self.race.class_skills.iter().chain(&self.background.class_skills).any(|name| name == skill)
    }

    pub fn set_background_skills(&mut self, rules: &Rules, skills: Vec<String>) {
        let first = self.classes.first().and_then(|class| rules.classes.get(&class.name));
        let already = |skill: &&String| {
            self.race.class_skills.contains(skill) || first.is_some_and(|class| class.skills.contains(skill))
        };
        self.background.honed = skills.iter().filter(already).cloned().collect();
        self.background.class_skills = skills;
    }

    /// Takes the spelling that the rules now have for each name.
    pub fn respell(&mut self, rules: &Rules) {
        rules.classes.respell(self.classes.iter_mut().map(|class| &mut class.name));
        for (held, perks) in [(&mut self.talents, &rules.talents), (&mut self.feats, &rules.feats)] {
            perks.respell(held.iter_mut().map(|held| &mut held.name));
            for subject in held.iter_mut().flat_map(|held| &mut held.subjects) {
                if rules.skills.get(subject).is_some() {
                    rules.skills.respell([subject]);
                } else {
                    rules.weapons.respell([subject]);
                }
            }
        }
        let Upbringing { class_skills, honed, .. } = &mut self.background;
        rules.skills.respell(class_skills.iter_mut().chain(honed));
        let skill = |name| rules.skills.get(name).map_or(name, |skill| skill.name);
        self.ranks = self.ranks.iter().map(|(name, ranks)| (skill(name), ranks)).collect();
    }

    /// Copies afresh the figures of everything that the rules still list. Call it after any change.
    pub fn refresh(&mut self, rules: &Rules) {
        if let Some(race) = rules.races.get(&self.race.name) {
            self.race = Lineage::of(race, rules, std::mem::take(&mut self.race.hit_rolls));
        }
        for training in &mut self.classes {
            if let Some(class) = rules.classes.get(&training.name) {
                training.bonus = class.bonus_at(training.level());
            }
        }
        if let Some(background) = rules.backgrounds.get(&self.background.name) {
            self.background.bonus = background.bonus.clone();
        }
        let levels = self.levels_by_perk(rules);
        let wisdom = self.modifier(Ability::Wis).max(0);
        let mut totals = Totals::default();
        for (held, perks) in [(&mut self.talents, &rules.talents), (&mut self.feats, &rules.feats)] {
            for held in held {
                totals.perks.insert(held.name.clone());
                let Some(perk) = perks.get(&held.name) else { continue };
                let times = match perk.times {
                    None => Some(1),
                    Some(Times::Wisdom) => Some(wisdom),
                    Some(Times::ClassLevel) => {
                        levels.as_ref().map(|levels| levels.get(perk.name).copied().unwrap_or(0))
                    }
                };
                if let Some(times) = times {
                    held.renew(&perk, times);
                }
                match perk.special {
                    Some(Special::AnySkill) => totals.any_skill = true,
                    Some(Special::Finesse) => totals.finessed.extend(held.subjects.iter().cloned()),
                    Some(Special::StaysConscious) => totals.stays_conscious = true,
                    None => {}
                }
            }
        }
        let gained =
            self.classes.iter().map(|class| &class.bonus).chain(self.perks().map(|held| &held.bonus));
        let amounts = gained.chain([&self.race.bonus, &self.background.bonus]).flat_map(Bonus::iter);
        let honed: HashSet<_> = self.background.honed.iter().map(|skill| (skill.as_str(), 1)).collect();
        for (name, amount) in amounts.chain(honed) {
            *totals.bonus.entry(name.into()).or_default() += amount;
        }
        self.totals = totals;
    }

    /// The levels in the classes that offer each perk. `None` with a class that the rules no longer have.
    fn levels_by_perk<'r>(&self, rules: &'r Rules) -> Option<HashMap<&'r str, i64>> {
        let mut levels = HashMap::new();
        for training in &self.classes {
            let class = rules.classes.get(&training.name)?.entry;
            for perk in &class.perks_by_level {
                *levels.entry(perk.as_str()).or_default() += training.level();
            }
        }
        Some(levels)
    }
}

impl Lineage {
    pub fn of(race: Named<Race>, rules: &Rules, hit_rolls: Vec<i64>) -> Self {
        let size = rules.sizes.get(&race.size);
        Self {
            name: race.name.into(),
            size: size.map_or(race.size.as_str(), |size| size.name).into(),
            speed: race.speed,
            heavy_speed: race.heavy_speed.unwrap_or(race.speed),
            level_adjustment: race.level_adjustment,
            skill_points: race.skill_points,
            never_psychic: race.never_psychic,
            class_skills: race.class_skills.clone(),
            proficient: race.proficient.clone(),
            hit_rolls,
            bonus: race.bonus.iter().chain(size.iter().flat_map(|size| size.bonus.iter())).collect(),
        }
    }
}

impl Training {
    pub fn level(&self) -> i64 {
        figure(self.hit_rolls.len())
    }
}

impl Held {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn renew(&mut self, perk: &Perk, times: i64) {
        let each = perk.choose.as_ref().map_or(0, |subjects| subjects.bonus);
        let amounts = perk.bonus.iter().chain(self.subjects.iter().map(|subject| (subject.as_str(), each)));
        self.bonus = amounts.map(|(name, amount)| (name, amount.saturating_mul(times))).collect();
    }

    /// Each as it is shown, with `×2` for one that was taken twice.
    pub fn tally(perks: &[Self]) -> Vec<String> {
        let mut counts = IndexMap::<_, usize>::new();
        for held in perks {
            *counts.entry(held.to_string()).or_default() += 1;
        }
        let shown = |(name, count)| if count == 1 { name } else { format!("{name} ×{count}") };
        counts.into_iter().map(shown).collect()
    }
}

/// `Savant: Knowledge (art)`, or for several subjects `Educated: art + history`.
impl fmt::Display for Held {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subjects[..] {
            [] => out.write_str(&self.name),
            [subject] => write!(out, "{}: {subject}", self.name),
            subjects => {
                let fields =
                    subjects.iter().map(|name| family(name).map_or(name.as_str(), |(_, field)| field));
                write!(out, "{}: {}", self.name, join(fields, " + "))
            }
        }
    }
}

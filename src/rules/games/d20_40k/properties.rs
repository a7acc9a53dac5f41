//! The sheet's properties. Setting a derived number records the difference, so it goes on following the
//! rules.

use std::collections::HashMap;

use itertools::join;
use strum::VariantArray;

use super::character::{Character, Held, Lineage, Upbringing, Wearing};
use super::levels::average;
use super::rules::{Perk, Rules};
use super::stats::{Ability, Stat, signed};
use super::validate::LARGEST;
use super::{D20Sheet, check, typed};
use crate::limits::LONG_TEXT;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::Entries;
use crate::rules::reading::{counted, is_none};
use crate::rules::{PropertySource, PropertyTable, Row, Usage, amend_list, reading};
use crate::{limits, text};

/// The most that a derived number can be set to, either way.
const ANY: i64 = limits::FIGURE / 100;

type Table<'a> = PropertyTable<'a, Character>;

impl PropertySource for D20Sheet<'_> {
    type Character = Character;

    fn list(&self, t: &mut Table) {
        self.list_details(t);
        self.list_career(t);
        self.list_numbers(t);
    }

    fn character(&self) -> &Character {
        &self.sheet
    }

    fn replace(&mut self, character: Character) {
        self.sheet = character;
        self.refresh();
    }
}

impl D20Sheet<'_> {
    fn list_details(&self, t: &mut Table) {
        let Character { details, wearing, .. } = &self.sheet;
        let worn = || match wearing {
            Wearing::Chosen(name) if self.armour_called(name).is_some() => name,
            Wearing::Nothing => "none",
            Wearing::Best | Wearing::Chosen(_) => "best",
        };
        t.other(Row::owner("wearing", "Armour worn"), worn, |c, typed| {
            self.wearing(typed).map(|worn| c.wearing = worn)
        });
        t.number(Row::owner("age", "Age"), || details.age, 1..=limits::FIGURE, |c, age| c.details.age = age);
        t.text(Row::owner("looks", "Looks"), &details.looks, LONG_TEXT, |c, words| c.details.looks = words);
        t.text(Row::owner("allegiances", "Allegiances"), &details.allegiances, LONG_TEXT, |c, words| {
            c.details.allegiances = words;
        });
        t.text(Row::owner("beliefs", "Beliefs"), &details.beliefs, LONG_TEXT, |c, words| {
            c.details.beliefs = words;
        });
        t.text(Row::owner("past", "Past"), &details.past, LONG_TEXT, |c, words| c.details.past = words);
        t.text(Row::owner("languages", "Languages"), &details.languages, LONG_TEXT, |c, words| {
            c.details.languages = words;
        });
    }

    fn list_career(&self, t: &mut Table) {
        let (rules, character) = (self.rules, &self.sheet);
        t.other(Row::gm("race", "Race"), || &character.race.name, |c, typed| c.set_race(rules, typed));
        t.other(
            Row::gm("classes", "Classes"),
            || character.class_levels(),
            |c, typed| typed::classes(rules, character, typed).map(|classes| c.classes = classes),
        );
        t.other(
            Row::gm("background", "Starting background"),
            || &character.background.name,
            |c, typed| c.set_background(rules, typed),
        );
        let skill = |name: &str| Ok(rules.skills.find("skill", name)?.name.into());
        t.names(
            Row::gm("background_skills", "Background skills"),
            || character.background.class_skills.clone(),
            skill,
            |c, skills| c.set_background_skills(rules, skills),
        );
        t.other(
            Row::gm("talents", "Talents"),
            || Held::tally(&character.talents).join(", "),
            |c, typed| amend_perks(rules, "talent", &rules.talents, typed, &mut c.talents),
        );
        t.other(
            Row::gm("feats", "Feats"),
            || Held::tally(&character.feats).join(", "),
            |c, typed| amend_perks(rules, "feat", &rules.feats, typed, &mut c.feats),
        );
        let bonuses =
            || signed(character.adjustments.iter().filter(|(name, _)| rules.skills.get(name).is_some()));
        t.other(Row::gm("skill_bonuses", "Skill bonuses"), bonuses, |c, typed| {
            let skills = typed::by_skill(rules, typed, &(-LARGEST..=LARGEST))?;
            let stats = character.adjustments.iter().filter(|(name, _)| name.parse::<Stat>().is_ok());
            c.adjustments = stats.chain(skills.iter()).collect();
            Ok(())
        });
    }

    /// In a roll an ability's name gives its modifier, as in `1d20+DEX`.
    fn list_numbers(&self, t: &mut Table) {
        let (rules, character) = (self.rules, &self.sheet);
        let most = character.hit_points();
        t.number(
            Row::gm("hit_points_left", "Hit points left"),
            || most - character.damage,
            -ANY..=most,
            |c, left| c.damage = (most - left).min(limits::FIGURE),
        );
        for &ability in Ability::VARIANTS {
            t.number(
                Row::gm(format_args!("score.{ability}"), ability),
                || character.score(ability),
                0..=LARGEST,
                |c, score| _ = c.scores.insert(ability, score),
            );
            t.derived(ability, Usage::Tested, || character.modifier(ability));
        }
        for stat in Stat::public() {
            let usage = if check::ROLLED.contains(&stat) { Usage::Tested } else { Usage::Rolled };
            let (key, least) = (format_args!("stat.{stat}"), if stat == Stat::HitPoints { 1 } else { -ANY });
            t.number(
                Row::gm(key, stat).also(usage),
                || self.total(stat),
                least..=ANY,
                |c, total| c.adjustments.add(stat.name(), total - self.total(stat)),
            );
        }
        t.derived("Level", Usage::Rolled, || character.level());
        let classes: indexmap::IndexSet<_> =
            character.classes.iter().map(|class| class.name.as_str()).chain(rules.classes.names()).collect();
        for class in classes {
            t.derived(format_args!("{class} level"), Usage::Rolled, || character.level_in(class));
        }
        t.derived("Base Will", Usage::Rolled, || {
            character.classes.iter().map(|class| class.bonus.to(Stat::Will.name())).sum()
        });
        t.derived("HP", Usage::Rolled, || most - character.damage);
        t.derived("BAB", Usage::Rolled, || self.total(Stat::BaseAttack));
        t.derived("DR", Usage::Rolled, || self.total(Stat::Reduction));
        self.weapons().for_each(|weapon| t.derived(weapon.name, Usage::Tested, || self.attack_with(weapon)));
        self.skills().for_each(|skill| t.derived(skill.name, Usage::Tested, || self.skill(skill)));
        let removed = character
            .ranks
            .iter()
            .map(|(name, _)| name)
            .filter(|name| rules.skills.get_exactly(name).is_none());
        for skill in rules.skills.names().chain(removed) {
            let (key, label) = (format_args!("ranks.{skill}"), format_args!("{skill} ranks"));
            t.number(
                Row::gm(key, label),
                || character.ranks.to(skill),
                0..=LARGEST,
                |c, ranks| c.ranks.add(skill, ranks - character.ranks.to(skill)),
            );
        }
        for &ability in Ability::VARIANTS {
            t.derived(ability.full(), Usage::Tested, || character.modifier(ability));
        }
        for &ability in Ability::VARIANTS {
            t.derived(format_args!("{ability} score"), Usage::Rolled, || character.score(ability));
        }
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

impl Character {
    /// Scores, talents and feats stay as they are.
    fn set_race(&mut self, rules: &Rules, name: &str) -> Result<(), Refusal> {
        if !text::same(name, &self.race.name) {
            let race = rules.races.find("race", name)?;
            self.race = Lineage::of(race, rules, race.hit_dice.iter().map(|&sides| average(sides)).collect());
        }
        Ok(())
    }

    fn set_background(&mut self, rules: &Rules, name: &str) -> Result<(), Refusal> {
        if is_none(name) {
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
    // A count is typed in many ways, and the list has it in one.
    let respelt = reading::items(typed).map(|item| match item.strip_prefix('-').map(counted) {
        Some((name, count @ 2..)) => format!("-{name} ×{count}"),
        _ => item.into(),
    });
    amend_list(&mut names, &join(respelt, ", "), |name| {
        Ok(Held::tally(&typed::perk(rules, kind, perks, name)?).concat())
    })?;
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

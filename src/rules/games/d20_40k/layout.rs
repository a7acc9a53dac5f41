//! The sheet as the table sees it.

use itertools::join;
use strum::VariantArray;

use super::D20Sheet;
use super::character::Held;
use super::rules::Perk;
use super::stats::{Ability, Stat, signed};
use crate::rules::file::Entries;
use crate::rules::{Section, marked};
use crate::text;

/// How many levels each of a race's titles lasts.
pub const LEVELS_A_TITLE: usize = 4;

fn perk_list(title: &str, held: &[Held], perks: &Entries<Perk>) -> Section {
    let source = |shown: &str| perks.get(shown).map(|perk| perk.source);
    Section::list(title, Held::tally(held).iter().map(|shown| marked(shown, source(shown))))
}

impl D20Sheet<'_> {
    pub(super) fn sections(&self) -> Vec<Section> {
        let character = &self.sheet;
        let abilities = Ability::VARIANTS.iter().map(|&ability| {
            [
                ability.to_string(),
                character.score(ability).to_string(),
                format!("{:+}", character.modifier(ability)),
            ]
        });
        let traits =
            self.rules.races.get(&character.race.name).into_iter().flat_map(|race| &race.entry.traits);
        let details = self.details().map(|(label, words)| (label, words.clone()));
        let sections = [
            self.identity(),
            Section::grid("Abilities", ["Ability", "Score", "Mod"], abilities),
            self.defences(),
            self.attacks(),
            self.skill_list(),
            perk_list("Talents", &character.talents, &self.rules.talents),
            perk_list("Feats", &character.feats, &self.rules.feats),
            Section::list("Racial traits", traits),
            Section::facts("Details", details),
        ];
        sections.into_iter().filter(|section| !section.is_empty()).collect()
    }

    pub(super) fn details(&self) -> [(&'static str, &String); 5] {
        let details = &self.sheet.details;
        [
            ("Looks", &details.looks),
            ("Allegiances", &details.allegiances),
            ("Beliefs", &details.beliefs),
            ("Past", &details.past),
            ("Languages", &details.languages),
        ]
    }

    fn identity(&self) -> Section {
        let character = &self.sheet;
        let race = self.rules.races.get(&character.race.name);
        let title = race.and_then(|race| {
            let reached = usize::try_from(character.level()).ok()?.div_ceil(LEVELS_A_TITLE);
            race.titles.iter().take(reached).next_back().cloned()
        });
        let level = match character.race.level_adjustment {
            0 => character.level().to_string(),
            adjustment => format!("{} (level adjustment {adjustment:+})", character.level()),
        };
        let background =
            self.rules.backgrounds.get(&character.background.name).map(|background| background.source);
        let facts = [
            ("Race", marked(&character.race.name, race.map(|race| race.source))),
            ("Class", character.class_levels()),
            ("Level", level),
            ("Rank", title.unwrap_or_default()),
            ("Background", marked(&character.background.name, background)),
            (
                "Age",
                Some(character.details.age)
                    .filter(|&age| age > 0)
                    .map(|age| age.to_string())
                    .unwrap_or_default(),
            ),
            ("Size", character.race.size.clone()),
            ("Speed", format!("{} ft", self.total(Stat::Speed))),
            ("Leadership", format!("{:+}", self.total(Stat::Leadership))),
            ("Action die", self.action_die()),
        ];
        Section::facts("Character", facts)
    }

    fn defences(&self) -> Section {
        let armour = self.worn.map(|armour| {
            let figures = format!("{}, DR {}/{:+}", armour.name, self.sheet.protection(armour), armour.grade);
            if self.sheet.protection(armour) < armour.reduction {
                format!("{figures}, not proficient")
            } else if armour.pierced.iter().any(|&left| left != 0) {
                format!("{figures} ({} against piercing 1 to 4)", join(armour.pierced, "/"))
            } else {
                figures
            }
        });
        let plain = |stat: Stat| (stat.name(), self.total(stat).to_string());
        let facts = [
            ("Hit points", self.hit_points().show()),
            plain(Stat::Defense),
            plain(Stat::Reduction),
            ("Armour", armour.unwrap_or_default()),
            plain(Stat::Threshold),
            ("Saves", signed(Stat::SAVES.map(|save| (save, self.total(save))))),
        ];
        Section::facts("Defences", facts)
    }

    fn attacks(&self) -> Section {
        let once = |stat: Stat| (stat.name(), format!("{:+}", self.total(stat)));
        let full = |stat: Stat| (stat.name(), self.full_attack(self.total(stat)));
        let stats = [
            once(Stat::Initiative),
            full(Stat::BaseAttack),
            full(Stat::Melee),
            full(Stat::Ranged),
            once(Stat::Grapple),
        ];
        Section::facts("Attacks", stats)
    }

    /// The skills with ranks or a bonus. Any other is just its ability's modifier.
    fn skill_list(&self) -> Section {
        let character = &self.sheet;
        let ranks = |name| text::plural(character.ranks.to(name), "rank");
        let notable = self.skills().filter(|&skill| {
            character.ranks.to(skill.name) != 0
                || (character.bonus(skill.name) != 0 && character.can_try(skill))
        });
        let rolled =
            notable.map(|skill| format!("{} {:+} ({})", skill.name, self.skill(skill), ranks(skill.name)));
        let is_rolled = |name| self.rules.skills.get(name).is_some_and(|skill| skill.ability.is_some());
        let known = character.ranks.iter().filter(|&(name, _)| !is_rolled(name));
        Section::list("Skills", rolled.chain(known.map(|(name, _)| format!("{name} ({})", ranks(name)))))
    }
}

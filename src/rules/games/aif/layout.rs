//! The sheet as the table sees it. Skill is private, so it shows only the stages taken.

use itertools::join;

use super::attribute::Attribute;
use super::character::{Character, STAMINA};
use super::force::{Mass, Might};
use super::properties::bonus_names;
use super::sheet::AifSheet;
use crate::rules::{Section, marked};

impl AifSheet<'_> {
    pub(super) fn sections(&self) -> Vec<Section> {
        let (rules, laden) = (self.rules, self.laden());
        let attributes = Attribute::all().map(|attribute| {
            let (now, usual) = (laden.attribute(attribute), self.sheet.attribute(attribute));
            [
                attribute.to_string(),
                if now == usual { now.to_string() } else { format!("{now} ({usual} unladen)") },
            ]
        });
        let bonuses = bonus_names(rules, &laden).map(|name| (name, rules.figure(&laden, name)));
        let bonuses = bonuses.filter(|(_, figure)| *figure != 0);
        let bonuses = bonuses.map(|(name, figure)| [name.into(), rules.signed(name, figure)]);
        let sections = [
            self.being(),
            Section::grid("Attributes", ["Attribute", "Score"], attributes),
            self.body(&laden),
            Section::grid("Bonuses", ["Bonus", "Total"], bonuses),
            Section::list("Abilities", &self.sheet.abilities),
        ];
        sections.into_iter().filter(|section| !section.is_empty()).collect()
    }

    fn being(&self) -> Section {
        let Self { rules, sheet, .. } = self;
        let career = sheet.stages_by_occupation();
        let career =
            career.map(|(name, counted)| marked(&counted, rules.occupations.get(name).map(|one| one.source)));
        Section::facts(
            "Character",
            [
                ("Species", marked(&sheet.species, rules.species.get(&sheet.species).map(|one| one.source))),
                ("Stage", sheet.stages.len().to_string()),
                ("Occupations", join(career, ", ")),
                ("Next occupation", sheet.next_occupation.clone().unwrap_or_default()),
                ("Mass", format!("{} kg", sheet.mass)),
                ("Height", sheet.height.clone()),
                ("Looks", sheet.looks.clone()),
            ],
        )
    }

    fn body(&self, laden: &Character) -> Section {
        let (might, newtons) = (Might::of(self.rules, &self.sheet), Might::of(self.rules, laden).newtons());
        Section::facts(
            "Body",
            [
                (STAMINA, self.stamina().show()),
                ("Armour", if self.sheet.armour > 0 { self.sheet.armour.to_string() } else { String::new() }),
                ("Hand-to-hand damage", self.damage_in_words(laden)),
                ("Force", format!("{newtons} N")),
                ("One-handed recoil limit", format!("{} N", newtons / 2)),
                ("Load", might.describe(Mass::of(self.gear))),
                ("Most load", might.most.to_string()),
            ],
        )
    }
}

//! A species, or one of its races, and what it means for ranks and ageing (sections 3.4 to 3.6).

use itertools::join;

use super::attribute::{Attribute, Scores};
use super::character::Character;
use super::fate::price_in_words;
use super::rules::{Race, Rules, Species};
use crate::rules::file::{Named, Source, inverted};
use crate::rules::procedure::Choice;

/// Nobody starts older than this many of their species' lifespans.
const LIFESPANS: i64 = 2;

#[derive(Clone, Copy)]
pub struct Ancestry<'r> {
    rules: &'r Rules,
    pub species: Named<'r, Species>,
    pub race: Option<Named<'r, Race>>,
}

impl Rules {
    /// Each species, followed by its races.
    pub fn ancestries(&self) -> impl Iterator<Item = Ancestry<'_>> {
        let races_of = inverted(&self.races, |race| std::slice::from_ref(&race.species));
        self.species.iter().flat_map(move |species| {
            let races = races_of(species.name).into_iter().filter_map(|race| self.races.get_exactly(race));
            std::iter::once(None).chain(races.map(Some)).map(move |race| Ancestry {
                rules: self,
                species,
                race,
            })
        })
    }
}

impl Ancestry<'_> {
    pub fn source(self) -> Source {
        self.race.map_or(self.species.source, |race| race.source)
    }

    pub fn modifiers(self) -> Scores {
        Scores::in_order(Attribute::ALL.map(|attribute| self.modifier(attribute)))
    }

    fn modifier(self, attribute: Attribute) -> i64 {
        self.species.ranks.of(attribute) + self.race.map_or(0, |race| race.ranks.of(attribute))
    }

    pub fn starting_ranks(self) -> [i64; 6] {
        let table = &self.rules.attributes;
        Attribute::ALL.map(|attribute| (table.base_rank + self.modifier(attribute)).max(0).min(table.top()))
    }

    /// Going below these needs a GM.
    pub fn least_ranks(self) -> [i64; 6] {
        Attribute::ALL.map(|attribute| self.modifier(attribute).max(0))
    }

    /// Before any are lost to age.
    pub fn total_ranks(self) -> i64 {
        Attribute::ALL
            .map(|attribute| self.rules.attributes.base_rank + self.modifier(attribute))
            .iter()
            .sum()
    }

    pub fn lifespan(self) -> i64 {
        self.species.lifespan.unwrap_or(self.rules.age.lifespan)
    }

    /// The whole ageing blocks behind someone of this age. Multiplied out, so that nothing is rounded twice.
    pub fn blocks_at(self, age: i64) -> i64 {
        let ageing = &self.rules.age;
        ((age * ageing.lifespan - ageing.prime * self.lifespan()) / (ageing.block * self.lifespan())).max(0)
    }

    /// The first age that has this many blocks behind it.
    pub fn age_at(self, blocks: i64) -> i64 {
        let ageing = &self.rules.age;
        let scaled = (ageing.prime + ageing.block * blocks) * self.lifespan();
        ((scaled + ageing.lifespan - 1) / ageing.lifespan).max(1)
    }

    /// The greatest age that leaves enough ranks for the minimums.
    pub fn oldest(self) -> i64 {
        let spare = self.total_ranks() - self.least_ranks().iter().sum::<i64>();
        (self.age_at(spare + 1) - 1).min(LIFESPANS * self.lifespan())
    }

    pub fn character(self, age: i64) -> Character {
        let race = self.race.map(|race| race.name.into()).unwrap_or_default();
        Character { species: self.species.name.into(), race, age, ..Character::default() }
    }
}

impl Choice for Ancestry<'_> {
    fn name(&self) -> &str {
        self.race.map_or(self.species.name, |race| race.name)
    }

    fn detail(&self) -> String {
        let labelled = |label: &str, list: String| (!list.is_empty()).then(|| format!("{label} {list}"));
        let parts = [
            self.race.map(|_| self.species.name.to_owned()),
            (self.species.price != Some(0)).then(|| price_in_words(&self.rules.terms, self.species.price)),
            labelled("Ranks", self.modifiers().as_modifiers()),
            labelled("Values", self.species.values.as_modifiers()),
            Some(format!("Lives to about {}", self.lifespan())),
        ];
        self.source().flag(join(parts.into_iter().flatten(), ". "))
    }

    fn at_random(&self) -> bool {
        self.species.price.is_some()
    }
}

//! What each of a sheet's longer pages holds.

use itertools::{Itertools, join};

use super::TableView;
use crate::rules::{Armed, Balances, Body, Common, Feature, Item, Section, Track, TrackId, describe};
use crate::views::{figures, ledger, track};

/// The titles of a game's own sections that say who a character is.
const STORY: [&str; 6] = ["Profile", "Character", "Career", "Personality", "Details", "Background questions"];
const SKILLS: [&str; 2] = ["Skills", "Racial traits"];

impl TableView<'_> {
    /// The whole sheet, with the accounts and tracks that one audience sees.
    pub(super) fn sections(&self, balances: &Balances) -> Vec<Section> {
        let (actor, profile) = (&self.actor, &self.character.profile);
        let layout = actor.sheet().layout();
        let is_listed = |name: &str| {
            layout
                .iter()
                .any(|one| matches!(&one.body, Body::Facts(facts) if facts.iter().any(|fact| fact.0 == name)))
        };
        let life = actor.vitality().filter(|life| !is_listed(&life.name));
        let state = [
            ("Wounds", join(figures::wounds(actor), ", ")),
            ("Injuries", profile.injuries.clone()),
            ("Conditions", figures::conditions(actor, &profile.conditions)),
        ];
        let readings = actor.readings(&self.character.counters, balances);
        let tracks = readings.iter().map(|one| (&one.counter.name, track::show(self.terms, one)));
        let effects = actor.own_features().iter().cloned().chain(self.carried_features());
        let effects = effects
            .unique_by(|one| one.name.clone())
            .map(|one| (one.name.to_string(), in_play(&one, self.actor.common())));
        let rest = [
            self.arms(),
            Section::list("Gear", self.character.gear.items()),
            Section::facts("Accounts", self.accounts(balances)),
            Section::facts("Tracks", tracks),
            Section::facts("State", life.iter().map(Track::fact).chain(state)),
            Section::facts("Effects", effects),
        ];
        let all = layout.into_iter().chain(rest).chain(self.prose());
        all.filter(|section| !section.is_empty()).collect()
    }

    /// Each feature with its text and figures, under the game's word for its kind.
    pub(super) fn abilities(&self) -> Vec<Section> {
        let features = self.actor.own_features();
        let described = |one: &Feature| {
            let times = features.iter().filter(|other| other.name == one.name).count();
            let name = if times > 1 { format!("{} ×{times}", one.name) } else { one.name.to_string() };
            let figures = Some(in_play(one, self.actor.common())).filter(|figures| !figures.is_empty());
            let text = Some(one.rule.text().into_owned()).filter(|text| !text.is_empty());
            let words = join(text.into_iter().chain(figures.map(|figures| format!("↳ {figures}"))), "\n");
            (name, if words.is_empty() { "as the GM rules".into() } else { words })
        };
        let kinds = features.iter().map(|one| one.kind).unique().map(|kind| {
            let own = features.iter().filter(|one| one.kind == kind).unique_by(|one| one.name.clone());
            Section::facts(kind, own.map(described))
        });
        kinds.chain(self.own_sections(&SKILLS)).collect()
    }

    pub(super) fn gear(&self, balances: &Balances) -> Vec<Section> {
        let (gear, unit) = (&self.character.gear, &self.terms.weight);
        let weighed = |item: &Item| match (item.weight > 0.0, item.quantity) {
            (false, _) => item.to_string(),
            (true, 1) => format!("{item} ({} {unit})", item.weight),
            (true, _) => format!("{item} ({} {unit} each)", item.weight),
        };
        let totals = [
            ("Weight", format!("{} {unit}", gear.weight())),
            (
                "Money",
                balances.get(TrackId::Money).map(|money| self.terms.coins.show(money)).unwrap_or_default(),
            ),
        ];
        vec![
            self.arms(),
            Section::list("Gear", gear.items().iter().map(weighed)),
            Section::facts(
                "Effects",
                self.carried_features().map(|one| (one.name.to_string(), in_play(&one, self.actor.common()))),
            ),
            Section::facts("In all", totals),
        ]
    }

    pub(super) fn story(&self) -> Vec<Section> {
        let titles = [&STORY[..], &self.actor.sheet().story()].concat();
        self.own_sections(&titles).chain(self.prose()).collect()
    }

    fn own_sections(&self, titles: &[&str]) -> impl Iterator<Item = Section> {
        self.actor.sheet().layout().into_iter().filter(|section| titles.contains(&section.title.as_str()))
    }

    fn prose(&self) -> [Section; 2] {
        let profile = &self.character.profile;
        [("Description", &profile.description), ("Background", &profile.background)]
            .map(|(title, words)| Section::facts(title, [("", words.clone())]))
    }

    fn arms(&self) -> Section {
        let weapon = |armed: &Armed| {
            let parts = [figures::weapon(&self.actor, armed), describe::weapon(armed.weapon, self.terms)];
            (armed.name().to_owned(), join(parts.iter().filter(|part| !part.is_empty()), " · "))
        };
        let armour = ("Armour".into(), figures::armour(&self.actor));
        Section::facts("Weapons and armour", self.actor.weapons().map(weapon).chain([armour]))
    }

    fn carried_features(&self) -> impl Iterator<Item = Feature<'_>> {
        let others = self.actor.features().iter().skip(self.actor.own_features().len());
        others.filter(|one| self.character.gear.find(&one.name).is_some()).cloned()
    }

    pub(in crate::views) fn accounts(&self, balances: &Balances) -> Vec<(String, String)> {
        let fact = |(track, balance): (TrackId, i64)| {
            let value =
                if track == TrackId::Money { self.terms.coins.show(balance) } else { balance.to_string() };
            (self.terms.label(track), value)
        };
        ledger::worth_showing(self.mode, balances).map(fact).collect()
    }
}

/// What the bot does with a feature, less a weapon's figures, which have a section of their own.
fn in_play(feature: &Feature, common: Common) -> String {
    let rule = feature.rule;
    let parts = rule.test().map(|stat| format!("test {stat}")).into_iter();
    let parts = parts.chain(feature.effects.iter().map(describe::effect));
    let parts = parts
        .chain(rule.armour().map(describe::armour))
        .chain(rule.action().map(|action| describe::manoeuvre(action, common)));
    join(parts.filter(|part| !part.is_empty()), "; ")
}

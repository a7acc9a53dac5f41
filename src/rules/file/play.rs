//! Checks what every game's file can say about play: effects, weapons, manoeuvres, tracks and stat blocks.
//!
//! Only what differs from the built-in rules is checked. So a house rule can remove something that a built-in entry
//! names, and that entry then does without it.

use std::collections::HashSet;

use toml::{Table, Value};

use super::{NameList, Report, keys};
use crate::dice::{Formula, Names, NoNames};
use crate::limits::{self, rules as most};
use crate::rules::model::counter::MOST;
use crate::rules::{
    AWAITING_FATE, Actor, Audience, Balances, CHOSEN_FOE, FATE, FIRST_ATTACK, Feature, Figure, Game, Gear,
    Locals, MELEE, Manoeuvre, Modifier, Options, RANGED, SheetContext, Stance, UNARMED, Weapon, names,
    search,
};
use crate::text;
use crate::text::Key;

/// The work of building one stat block, and of each of its values, in steps of [`most::WORK`].
const BLOCK_WORK: [usize; 2] = [2_000, 200];

pub fn check(game: &dyn Game, file: &Value, built_in: &Table, report: &mut Report) {
    let common = game.common();
    let sizes = [
        ("tracks", common.tracks.len(), most::DECLARED),
        ("ranges", common.ranges.len(), most::DECLARED),
        ("locations", common.locations.len(), most::DECLARED),
        ("manoeuvres", common.manoeuvres.len(), most::MANOEUVRES),
        ("foes", common.foes.len(), most::FOES),
    ];
    if sizes.into_iter().any(|(section, size, most)| report.exceeds(&[section], size, most, section)) {
        return;
    }
    let is_changed = |section: &str, name: &str| {
        let entry = |file: &'_ Table| keys::get(keys::get(file, section)?.as_table()?, name).cloned();
        file.as_table().and_then(entry) != entry(built_in)
    };
    let (options, gear) = (Options::default(), Gear::default());
    let Ok(sheet) = game.blank().and_then(|blank| game.load(&blank, SheetContext::new(&options, &gear)))
    else {
        return;
    };
    let blank = Actor::new(game, sheet, &gear, Stance::default(), Balances::empty(Audience::Table));
    let catalogs = || game.catalogs().into_iter().chain(common.catalogs());
    let features: Vec<_> =
        catalogs().flat_map(|catalog| catalog.all().map(move |one| (catalog.section, one))).collect();
    let mut checker = Checker::new(&blank, features.iter().map(|(_, feature)| feature), report);

    let has_figures = |one: &Feature| {
        !one.rule.effects().is_empty()
            || one.rule.test().is_some()
            || one.rule.action().is_some()
            || one.rule.weapon().is_some()
            || one.rule.armour().is_some()
    };
    for (section, feature) in &features {
        if has_figures(feature) && is_changed(section, &feature.name) {
            checker.feature(section, feature);
        }
    }
    checker.sections(&is_changed);
    for block in common.foes.iter().filter(|block| is_changed("foes", block.name)) {
        let path = ["foes", block.name];
        let size = block.stats.len() + block.gear.len();
        report.spend(&path, BLOCK_WORK[0] + size * BLOCK_WORK[1]);
        if !report.exceeds(&path, size, most::BLOCK, "values and things") && !report.is_full() {
            let built = names::legal_name(block.name).and_then(|_| block.build(game, &options));
            built
                .map_or_else(|refusal| vec![refusal], |(_, unfit)| unfit)
                .iter()
                .for_each(|why| report.add(&path, why));
        }
    }
}

struct Checker<'c, 'a> {
    blank: &'c Actor<'a>,
    report: &'c mut Report,
    /// What can be tested. Empty where players name their own values.
    stats: Vec<String>,
    /// Every name that a test can go by, and every feature's.
    subjects: HashSet<Key>,
    /// What can be true of an attack.
    facts: HashSet<Key>,
}

impl<'c, 'a> Checker<'c, 'a> {
    fn new<'f>(
        blank: &'c Actor<'a>,
        features: impl Iterator<Item = &'f Feature<'f>>,
        report: &'c mut Report,
    ) -> Self {
        let stats = blank.sheet().stats();
        let mut subjects: HashSet<_> =
            stats.iter().flat_map(|stat| blank.sheet().names_of(stat)).map(|name| Key::of(&name)).collect();
        let mut facts: HashSet<_> = [MELEE, RANGED, UNARMED, FIRST_ATTACK, CHOSEN_FOE].map(Key::of).into();
        for feature in features {
            subjects.insert(Key::of(&feature.name));
            let traits = feature.rule.weapon().into_iter().flat_map(|weapon| weapon.traits.iter());
            facts.extend(
                traits
                    .chain(feature.rule.action().into_iter().flat_map(|action| action.deals.iter()))
                    .map(Key::of),
            );
        }
        Self { blank, report, stats, subjects, facts }
    }

    fn feature(&mut self, section: &str, feature: &Feature) {
        let at = |key| [section, feature.name.as_str(), key];
        feature.rule.test().into_iter().for_each(|stat| self.stat(&at("test"), stat));
        self.effects(&at("effects"), feature.rule.effects());
        feature.rule.weapon().into_iter().for_each(|weapon| self.weapon(&at("weapon"), weapon));
        feature.rule.action().into_iter().for_each(|action| self.manoeuvre(&at("action"), action));
        for location in feature.rule.armour().into_iter().flat_map(|armour| armour.covers.iter()) {
            self.report.refers(&at("armour"), "location", location, self.blank.common().locations);
        }
    }

    fn sections(&mut self, is_changed: &dyn Fn(&str, &str) -> bool) {
        let common = self.blank.common();
        for track in common.tracks.iter().filter(|track| is_changed("tracks", track.name)) {
            if let Some(test) = track.test.as_ref().filter(|test| !self.blank.game().has_test(test)) {
                let problem = format_args!("There is no test called \"{test}\" under [tests].");
                self.report.add_about(&["tracks", track.name, "test"], test, problem);
            }
            if track.boxes && track.most.is_none() {
                self.report.add(&["tracks", track.name], "Say how many boxes it has, as in most = 3.");
            }
            let values = self.blank.values();
            let for_start = Locals::numbers(&[(MOST, 1)], values);
            let start = track.start.iter().map(|start| (start, &for_start as &dyn Names));
            for (formula, names) in start.chain(track.most.iter().map(|most| (most, values))) {
                self.formula_of(&["tracks", track.name], formula, Some(names));
                if formula.has_dice() {
                    self.report.add(
                        &["tracks", track.name],
                        format_args!("{formula} can name values, but can't have dice."),
                    );
                }
            }
        }
        for condition in common.conditions.iter().filter(|one| is_changed("conditions", one.name)) {
            let path = ["conditions", condition.name];
            let upkeep = condition.each_turn.as_ref();
            for formula in condition.rounds.iter().chain(upkeep.and_then(|upkeep| upkeep.drain.as_ref())) {
                self.formula(&path, formula, false);
            }
            upkeep
                .and_then(|upkeep| upkeep.test.as_ref())
                .into_iter()
                .for_each(|stat| self.stat(&path, stat));
            self.conditions(&path, upkeep.and_then(|upkeep| upkeep.becomes.as_deref()));
            if text::same(condition.name, AWAITING_FATE) {
                self.report.add(&path, "The bot keeps that name for a wound that waits for a GM.");
            }
        }
        for band in common.ranges.iter() {
            self.report.within(&["ranges", band.name, "reach"], band.reach, 1..=10_000);
        }
        for location in common.locations.iter().filter(|one| is_changed("locations", one.name)) {
            self.conditions(
                &["locations", location.name],
                location.injured.iter().chain(&location.maimed).map(String::as_str),
            );
        }
    }

    fn effects(&mut self, path: &[&str], effects: &[Modifier]) {
        if self.report.exceeds(path, effects.len(), most::EFFECTS, "effects") {
            return;
        }
        for effect in effects {
            if effect.to.names.is_empty() && effect.rolls.is_none() {
                self.report.add(path, "Say what it changes, as in to = \"attack\".");
            }
            for name in effect
                .to
                .stats()
                .filter(|name| !self.stats.is_empty() && !self.subjects.contains(&Key::of(name)))
            {
                let figures = enumset::EnumSet::<Figure>::all().iter().map(Figure::name);
                let hint = search::hint(
                    name,
                    figures.map(|name| -> &str { name }).chain(self.stats.iter().map(String::as_str)),
                );
                self.report.add_about(
                    path,
                    name,
                    format_args!("There is no stat or figure called \"{name}\".{hint}"),
                );
            }
            for names in [&effect.to.names, &effect.only, &effect.unless, &effect.against] {
                self.report.exceeds(path, names.len(), most::EFFECTS, "names in a list");
            }
            // Armour can be against any kind of damage, since `/damage` takes any word for one.
            if effect.to.figures != Figure::Armour {
                self.facts(path, &effect.only);
                self.facts(path, &effect.unless);
            }
            self.facts(path, &effect.against);
            effect.add.iter().chain(&effect.rolls).for_each(|formula| self.formula(path, formula, true));
            self.values(path, effect.needs.keys());
            if effect
                .called
                .as_ref()
                .is_some_and(|called| called.contains([',', ';']) || called.chars().count() > limits::NAME)
            {
                self.report.add(
                    path,
                    format_args!("What it is called has at most {} characters, and no comma.", limits::NAME),
                );
            }
        }
    }

    fn weapon(&mut self, path: &[&str], weapon: &Weapon) {
        self.formula(path, &weapon.damage, true);
        let bounded: [(&[i64], _); 3] = [
            (&[weapon.range.unwrap_or(1), weapon.magazine.unwrap_or(1), weapon.actions], 1..=100_000),
            (&[weapon.reload, weapon.piercing], 0..=1_000),
            (&[weapon.threat, weapon.critical, weapon.area], 0..=20),
        ];
        for (figures, allowed) in bounded {
            for &figure in figures {
                self.report.within(path, figure, allowed.clone());
            }
        }
        for names in [&weapon.traits, &weapon.skills, &weapon.needs] {
            self.report.exceeds(path, names.len(), most::EFFECTS, "names in a list");
        }
        weapon.skills.iter().for_each(|skill| self.stat(path, skill));
        self.conditions(path, weapon.inflicts.as_deref());
    }

    fn manoeuvre(&mut self, path: &[&str], action: &Manoeuvre) {
        self.effects(path, &action.effects);
        self.facts(path, &action.only);
        self.values(path, action.needs.keys());
        action.test.iter().chain(&action.resist).for_each(|stat| self.stat(path, stat));
        [&action.difficulty, &action.damage, &action.heals]
            .into_iter()
            .flatten()
            .for_each(|one| self.formula(path, one, true));
        action.rounds.iter().for_each(|rounds| self.formula(path, rounds, false));
        self.conditions(
            path,
            action.gives.iter().chain(&action.takes).map(String::as_str).chain(action.ends.iter()),
        );
        for track in action.costs.keys().chain(action.fumble.keys()).filter(|track| *track != FATE) {
            self.report.refers(path, "track", track, self.blank.common().tracks);
        }
        let counts = [action.actions, action.strikes, action.pool, Some(action.area)];
        counts
            .into_iter()
            .flatten()
            .for_each(|count| _ = self.report.within(path, count, 0..=limits::STRIKES));
        action.shots.iter().for_each(|&shots| _ = self.report.within(path, shots, 1..=20));
    }

    fn stat(&mut self, path: &[&str], stat: &str) {
        if !self.stats.is_empty() && !self.stats.iter().any(|known| known == stat) {
            let hint = search::hint(stat, self.stats.iter().map(String::as_str));
            self.report.add_about(
                path,
                stat,
                format_args!("There is no stat called \"{stat}\" to test.{hint}"),
            );
        }
    }

    fn facts(&mut self, path: &[&str], names: &NameList) {
        let is_known =
            |name: &&str| self.facts.contains(&Key::of(name)) || self.subjects.contains(&Key::of(name));
        for name in names.iter().filter(|name| !is_known(name)) {
            let known = "melee, ranged, or the name of an entry, a range or a weapon's trait";
            self.report.add_about(path, name, format_args!("Nothing is ever \"{name}\". Use {known}."));
        }
    }

    fn values<'n>(&mut self, path: &[&str], names: impl Iterator<Item = &'n String>) {
        for name in names.filter(|name| !self.stats.is_empty() && self.blank.value(name).is_none()) {
            let hint = search::hint(name, self.blank.values().known());
            self.report.add_about(path, name, format_args!("No sheet has a value called \"{name}\".{hint}"));
        }
    }

    fn conditions<'n>(&mut self, path: &[&str], names: impl IntoIterator<Item = &'n str>) {
        names
            .into_iter()
            .for_each(|name| self.report.refers(path, "condition", name, self.blank.common().conditions));
    }

    fn formula(&mut self, path: &[&str], formula: &Formula, can_name: bool) {
        self.formula_of(path, formula, can_name.then(|| self.blank.values()));
    }

    fn formula_of(&mut self, path: &[&str], formula: &Formula, names: Option<&dyn Names>) {
        let (can_name, names) = (names.is_some(), names.unwrap_or(&NoNames));
        let things = formula.things().into_iter().filter(|name| self.blank.values().has(name).is_none());
        let tables = formula.look_ups().into_iter().filter(|name| names.look_up(name, 0).is_none());
        for name in things.chain(tables).take(1) {
            self.report.add_about(
                path,
                name,
                format_args!("{formula} can't use {name}, which the rules don't list."),
            );
        }
        if !can_name || !self.stats.is_empty() {
            self.report.formula(path, formula, names);
        }
        let drawn =
            self.report.try_out(path, formula, names).and_then(Result::ok).map_or(0, |rolled| rolled.drawn());
        self.report.exceeds(path, drawn, most::EFFECT_DICE, "dice");
        self.report.exceeds(path, formula.to_string().len(), limits::REASON, "characters in a formula");
    }
}

//! What each name in a file stands for, worked out once so that play needn't normalise or search.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::rules::{Advance, Costs, Group, OnCard, Rules};
use crate::dice::{Formula, NameKey};
use crate::limits;
use crate::rules::Audience;
use crate::rules::file::NameList;
use crate::text::{self, Key};

/// The group that holds all of a section, and is the heading of those that name no other.
pub const ATTRIBUTES: &str = "Attributes";
const DERIVED: &str = "Derived values";
pub const SKILLS: &str = "Skills";
pub const ABILITIES: &str = "Abilities";
/// In a list, whatever the character's traits favour. In a price, whether this is among that.
pub const FAVOURED: &str = "favoured";
/// The attribute that a game with levels has.
pub const LEVEL: &str = "Level";

#[derive(Debug, Default, PartialEq)]
pub struct Index {
    pub stats: IndexMap<NameKey, Stat>,
    /// The places of the derived values and skills, each after all that it names.
    pub order: Vec<usize>,
    pub abilities: IndexSet<String>,
    pub goods: IndexSet<String>,
    /// The tracks that the table sees. No formula can name another.
    pub tracks: IndexMap<NameKey, String>,
    pub lookups: HashMap<NameKey, String>,
    /// The look-ups that can give dice.
    rolled_lookups: HashSet<NameKey>,
    pub groups: IndexMap<Key, Members>,
    /// All that `has` can ask for.
    pub things: IndexMap<Key, String>,
    /// Each name in a formula, as it is written there.
    spellings: HashMap<String, (NameKey, Key)>,
}

/// An attribute, a derived value or a skill, with what its groups say filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Stat {
    pub name: String,
    pub key: NameKey,
    pub kind: Kind,
    pub group: String,
    /// An attribute's dice, a derived value's formula, or a skill's base.
    pub base: Option<Formula>,
    /// A skill's score, from its base and its ranks.
    pub formula: Option<Formula>,
    pub least: Option<i64>,
    pub most: Option<Formula>,
    pub sale: Sale,
    pub step: Option<Formula>,
    pub columns: bool,
    pub card: OnCard,
    pub signed: bool,
    /// The name of the test that is for it.
    pub test: Option<String>,
    /// It stands for dice, and so has no score.
    pub is_dice: bool,
    /// The terms of its formula, with the dice that it names spelt out.
    pub size: usize,
    /// The middle of what an attribute's dice give, as an example.
    pub middling: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Attribute,
    Derived,
    Skill,
}

/// The terms on which something can be had in `/advance`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sale {
    pub price: Option<Formula>,
    pub needs: Vec<Formula>,
    pub costs: Costs,
}

#[derive(Debug, PartialEq)]
pub struct Members {
    pub name: String,
    pub targets: Vec<Target>,
}

/// Something that can be picked or favoured, by its place in the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Stat(usize),
    Ability(usize),
    Ware(usize),
}

/// A list of names from the file, with its groups spelt out.
#[derive(Debug, Default, PartialEq)]
pub struct Among {
    pub listed: Vec<Target>,
    /// It also holds whatever the character favours.
    pub favoured: bool,
}

impl From<&Advance> for Sale {
    fn from(Advance { price, needs, costs, .. }: &Advance) -> Self {
        Self { price: price.clone(), needs: needs.iter().cloned().collect(), costs: costs.clone() }
    }
}

impl Stat {
    /// Its own group, and that of its whole section.
    pub fn groups(&self) -> [&str; 2] {
        [&self.group, self.kind.group()]
    }
}

impl Target {
    pub fn stat(self) -> Option<usize> {
        if let Self::Stat(place) = self { Some(place) } else { None }
    }
}

impl Kind {
    /// Its key in the file.
    pub fn section(self) -> &'static str {
        match self {
            Self::Attribute => "attributes",
            Self::Derived => "derived",
            Self::Skill => "skills",
        }
    }

    pub fn group(self) -> &'static str {
        match self {
            Self::Attribute => ATTRIBUTES,
            Self::Derived => DERIVED,
            Self::Skill => SKILLS,
        }
    }
}

/// An entry's own group, and then that of its whole section.
pub struct Defaults<'r>(Vec<&'r Group>);

impl<'r> Defaults<'r> {
    pub fn of(rules: &'r Rules, group: Option<&str>, section: &str) -> Self {
        let mut groups: Vec<_> =
            group.into_iter().chain([section]).filter_map(|name| rules.groups.get(name)).collect();
        groups.dedup_by_key(|group| group.name);
        Self(groups.into_iter().map(|group| group.entry).collect())
    }

    fn first<T: Clone>(&self, own: Option<&T>, field: fn(&Group) -> Option<&T>) -> Option<T> {
        own.or_else(|| self.0.iter().find_map(|group| field(group))).cloned()
    }

    pub fn sale(&self, price: Option<&Formula>, needs: Option<&Formula>) -> Sale {
        Sale {
            price: self.first(price, |group| group.price.as_ref()),
            needs: needs.into_iter().chain(self.0.iter().flat_map(|group| &group.needs)).cloned().collect(),
            costs: self.0.iter().rev().flat_map(|group| group.costs.clone()).collect(),
        }
    }

    /// A stat with only what its groups give it.
    fn stat(&self, name: &str, kind: Kind, group: Option<&str>) -> Stat {
        let usual = if kind == Kind::Skill { OnCard::Trained } else { OnCard::All };
        Stat {
            name: name.into(),
            key: NameKey::of(name),
            kind,
            group: group.unwrap_or(kind.group()).into(),
            base: None,
            formula: None,
            least: self.first(None, |group| group.least.as_ref()),
            most: None,
            sale: Sale::default(),
            step: None,
            columns: self.0.iter().any(|group| group.columns),
            card: self.first(None, |group| group.card.as_ref()).unwrap_or(usual),
            signed: self.0.iter().any(|group| group.signed),
            test: None,
            is_dice: false,
            size: 0,
            middling: 10,
        }
    }
}

fn stats(rules: &Rules) -> impl Iterator<Item = Stat> {
    let attributes = rules.attributes.iter().map(|one| {
        let (group, usual) = (one.entry.group.as_deref(), &rules.advancement);
        let defaults = Defaults::of(rules, group, ATTRIBUTES);
        let (stat, sale) = (
            defaults.stat(one.name, Kind::Attribute, group),
            defaults.sale(one.price.as_ref(), one.needs.as_ref()),
        );
        Stat {
            base: one.dice.clone(),
            least: one.least.or(stat.least),
            most: defaults.first(one.most.as_ref(), |group| group.most.as_ref()),
            sale: Sale { price: sale.price.or_else(|| usual.price.clone()), ..sale },
            step: defaults
                .first(one.step.as_ref(), |group| group.step.as_ref())
                .or_else(|| usual.step.clone()),
            ..stat
        }
    });
    let level = (!rules.levels.xp.is_empty()).then(|| Stat {
        base: Some(Formula::number(1)),
        least: Some(1),
        most: i64::try_from(rules.levels.xp.len() + 1).ok().map(Formula::number),
        ..Defaults(Vec::new()).stat(LEVEL, Kind::Attribute, None)
    });
    let derived = rules.derived.iter().map(|one| {
        let group = one.entry.group.as_deref();
        let stat = Defaults::of(rules, group, DERIVED).stat(one.name, Kind::Derived, group);
        Stat { base: Some(one.formula.clone()), ..stat }
    });
    let skills = rules.skills.iter().map(|one| {
        let group = one.entry.group.as_deref();
        let defaults = Defaults::of(rules, group, SKILLS);
        Stat {
            base: one.base.clone(),
            formula: defaults.first(one.formula.as_ref(), |group| group.formula.as_ref()),
            most: defaults.first(one.most.as_ref(), |group| group.most.as_ref()),
            sale: defaults.sale(one.price.as_ref(), one.needs.as_ref()),
            step: defaults.first(one.step.as_ref(), |group| group.step.as_ref()),
            ..defaults.stat(one.name, Kind::Skill, group)
        }
    });
    attributes.chain(level).chain(derived).chain(skills)
}

impl Index {
    /// `written` are the names that the file's formulas use.
    pub fn new<'r>(rules: &'r Rules, written: impl Iterator<Item = &'r str>) -> Self {
        let by_key = |name: &str| (NameKey::of(name), name.to_owned());
        let seen = rules.tracks.iter().filter(|track| track.seen_by == Audience::Table);
        let rolled = rules.lookups.iter().filter(|table| table.rows().any(|(_, row)| row.has_dice()));
        let mut index = Self {
            abilities: rules.abilities.names().map(String::from).collect(),
            goods: rules.goods.names().map(String::from).collect(),
            tracks: seen.map(|track| by_key(track.name)).collect(),
            lookups: rules.lookups.names().map(by_key).collect(),
            rolled_lookups: rolled.map(|table| NameKey::of(table.name)).collect(),
            ..Self::default()
        };
        written.for_each(|name| index.learn(name));
        for mut stat in stats(rules) {
            if !index.stats.contains_key(&stat.key) {
                let target = Target::Stat(index.stats.len());
                index.join(stat.kind.group(), target);
                stat.group = index.join(&stat.group, target);
                index.stats.insert(stat.key.clone(), stat);
            }
        }
        for (place, ability) in rules.abilities.iter().enumerate() {
            for group in [ABILITIES].into_iter().chain(ability.group.as_deref()) {
                index.join(group, Target::Ability(place));
            }
        }
        let outcomes = rules.choices.iter().flat_map(|choice| choice.entry.outcomes());
        let things = outcomes.chain(rules.choices.names()).chain(rules.abilities.names());
        let things = things.chain(rules.texts.names()).chain(rules.skills.names()).chain(rules.goods.names());
        let things: IndexSet<_> = things.chain(index.groups.values().map(|group| &*group.name)).collect();
        for name in things.into_iter().map(String::from).collect::<Vec<_>>() {
            index.learn(&name);
            index.things.insert(index.thing(&name).into_owned(), name);
        }
        index.put_in_order();
        index.find_tests(rules);
        index
    }

    fn learn(&mut self, name: &str) {
        if !self.spellings.contains_key(name) {
            self.spellings.insert(name.into(), (NameKey::of(name), Key::of(name)));
        }
    }

    /// Returns the group's name as it was first spelt.
    fn join(&mut self, group: &str, target: Target) -> String {
        let new = || Members { name: group.into(), targets: Vec::new() };
        let members = self.groups.entry(Key::of(group)).or_insert_with(new);
        members.targets.extend((members.targets.last() != Some(&target)).then_some(target));
        members.name.clone()
    }

    /// Orders the stats so that each follows all that it names. Any that name one another in a ring are left out.
    fn put_in_order(&mut self) {
        let named = |stat: &Stat| -> Vec<usize> {
            let names = stat.base.iter().chain(&stat.formula).flat_map(Formula::names);
            names.filter_map(|name| self.place(name)).collect::<IndexSet<_>>().into_iter().collect()
        };
        let mut is_ready: Vec<_> = self.stats.values().map(|stat| stat.kind == Kind::Attribute).collect();
        let mut waiting: Vec<_> = self.stats.values().map(named).enumerate().collect();
        waiting.retain(|(place, _)| !is_ready[*place]);
        while let Some(next) = waiting.iter().position(|(_, named)| named.iter().all(|&one| is_ready[one])) {
            let (place, _) = waiting.remove(next);
            let stat = &self.stats[place];
            let is_dice = stat.kind == Kind::Derived && stat.base.iter().any(|one| self.rolls(one));
            let size = stat.base.iter().map(|one| self.size(one)).sum();
            (self.stats[place].is_dice, self.stats[place].size) = (is_dice, size);
            is_ready[place] = true;
            self.order.push(place);
        }
    }

    fn find_tests(&mut self, rules: &Rules) {
        let general = rules.general_tests();
        let every: Vec<_> = (0..self.stats.len()).map(Target::Stat).collect();
        let covered = rules.tests.iter().map(|test| (test.name, self.among(rules, &test.covers).0.listed));
        let covered: Vec<_> = covered.chain(general.take(1).map(|test| (test.name, every.clone()))).collect();
        for (test, targets) in covered {
            for place in targets.into_iter().filter_map(Target::stat) {
                self.stats[place].test.get_or_insert_with(|| test.into());
            }
        }
    }

    /// What a list names, and any names in it that are unknown.
    pub fn among<'n>(&self, rules: &Rules, names: &'n NameList) -> (Among, Vec<&'n str>) {
        let (mut listed, mut favoured, mut unknown) = (IndexSet::new(), false, Vec::new());
        for name in names.iter() {
            if let Some(target) = self.target(rules, name) {
                listed.insert(target);
            } else if let Some(group) = self.groups.get(&Key::of(name)) {
                // A level stands among the attributes, but nothing that is done to them all is meant for it.
                let level = self.place(LEVEL).filter(|_| !rules.levels.xp.is_empty()).map(Target::Stat);
                listed.extend(group.targets.iter().copied().filter(|target| Some(*target) != level));
            } else if text::same(name, FAVOURED) || text::same(name, "favored") {
                favoured = true;
            } else {
                unknown.push(name);
            }
        }
        (Among { listed: listed.into_iter().collect(), favoured }, unknown)
    }

    pub fn target(&self, rules: &Rules, name: &str) -> Option<Target> {
        let ability = || self.abilities.get_index_of(rules.abilities.get(name)?.name).map(Target::Ability);
        let ware = || self.goods.get_index_of(rules.goods.get(name)?.name).map(Target::Ware);
        self.place(name).map(Target::Stat).or_else(ability).or_else(ware)
    }

    pub fn name(&self, target: Target) -> &str {
        match target {
            Target::Stat(place) => &self.stats[place].name,
            Target::Ability(place) => &self.abilities[place],
            Target::Ware(place) => &self.goods[place],
        }
    }

    pub fn key(&self, name: &str) -> Cow<'_, NameKey> {
        self.spellings.get(name).map_or_else(|| Cow::Owned(NameKey::of(name)), |(key, _)| Cow::Borrowed(key))
    }

    pub fn thing(&self, name: &str) -> Cow<'_, Key> {
        self.spellings.get(name).map_or_else(|| Cow::Owned(Key::of(name)), |(_, key)| Cow::Borrowed(key))
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.stats.get_index_of(&*self.key(name))
    }

    pub fn stat(&self, name: &str) -> Option<&Stat> {
        self.stats.get(&*self.key(name))
    }

    /// A stat's name as the file spells it. Any other name comes back as it is.
    pub fn spelt(&self, name: String) -> String {
        self.stat(&name).map_or(name, |stat| stat.name.clone())
    }

    /// A formula's terms, with the dice that it names spelt out.
    pub fn size(&self, formula: &Formula) -> usize {
        let named =
            formula.names().into_iter().filter_map(|name| self.stat(name).filter(|stat| stat.is_dice));
        named.fold(formula.size(), |size, stat| size.saturating_add(stat.size).min(limits::rules::WORK))
    }

    /// Whether a formula has dice, of its own or by what it names.
    pub fn rolls(&self, formula: &Formula) -> bool {
        formula.has_dice()
            || formula.look_ups().into_iter().any(|name| self.rolled_lookups.contains(&*self.key(name)))
            || formula.names().into_iter().any(|name| self.stat(name).is_some_and(|stat| stat.is_dice))
    }
}

//! What the names in a formula come to on one sheet.

use std::cell::{Cell, OnceCell};
use std::collections::{HashMap, HashSet};

use super::index::{ABILITIES, FAVOURED, Kind, Stat, Target};
use super::rules::{Costs, SCORE};
use super::sheet::CustomSheet;
use crate::dice::{self, Formula, Names};
use crate::limits::FIGURE;
use crate::rules::model::locals::local;
use crate::rules::{Audience, TrackId};
use crate::text::{self, Key};

pub const BASE: &str = "base";
pub const RANKS: &str = "ranks";

/// What follows from a sheet. Each part is worked out when it is first asked for, and again after a change.
#[derive(Default)]
pub struct Worked {
    /// By their places in the index.
    scores: OnceCell<Vec<Option<i64>>>,
    held: OnceCell<HashMap<Key, i64>>,
    favoured: OnceCell<HashSet<Target>>,
    tracks: OnceCell<Vec<i64>>,
}

/// The work that has gone into one sheet's formulas, in their terms.
#[derive(Default)]
pub struct Spent(Cell<usize>);

impl Spent {
    pub fn add(&self, work: usize) {
        self.0.set(self.0.get().saturating_add(work));
    }

    pub fn get(&self) -> usize {
        self.0.get()
    }
}

/// A sheet's names, with those that only one formula has.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    open: &'s CustomSheet<'s>,
    /// While the scores are being worked out, those that are done.
    so_far: Option<&'s [Option<i64>]>,
    /// While the tracks are being read, one that has yet to move counts as 0.
    reads_tracks: bool,
    pub numbers: &'s [(&'s str, i64)],

    /// What `has` is true of besides the sheet.
    pub facts: &'s [&'s str],
    /// What a value that the sheet lacks counts as.
    missing: Option<i64>,
}

impl<'s> Scope<'s> {
    pub fn with(self, numbers: &'s [(&'s str, i64)]) -> Self {
        Self { numbers, ..self }
    }

    pub fn given(self, facts: &'s [&'s str]) -> Self {
        Self { facts, ..self }
    }

    /// The total of a formula that has no dice.
    pub fn number(&self, formula: &Formula) -> Result<i64, dice::Error> {
        if let Some(number) = formula.as_number() {
            return Ok(number);
        }
        self.open.spent.add(formula.size());
        Ok(formula.work_out(self)?.clamp(-FIGURE, FIGURE))
    }

    /// One that can't be worked out is not met.
    pub fn meets(&self, needs: Option<&Formula>) -> bool {
        needs.is_none_or(|needs| self.number(needs).is_ok_and(|truth| truth != 0))
    }
}

/// What is added to each track, leaving out those that it adds nothing to.
pub fn amounts(
    costs: &Costs,
    mut total: impl FnMut(&Formula) -> Result<i64, dice::Error>,
) -> Result<Vec<(String, i64)>, dice::Error> {
    let all = costs.iter().map(|(track, amount)| Ok((track.clone(), total(amount)?.clamp(-FIGURE, FIGURE))));
    all.filter(|cost| !matches!(cost, Ok((_, 0)))).collect()
}

impl Names for Scope<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        local(self.numbers, name).or_else(|| {
            let (open, index) = (self.open, &self.open.rules.index);
            let key = index.key(name);
            match index.stats.get_full(&*key) {
                Some((.., stat)) if stat.is_dice => return open.sheet.values.get(&key),
                Some((place, _, stat)) if stat.kind != Kind::Attribute => {
                    self.so_far.unwrap_or_else(|| open.scores()).get(place).copied().flatten()
                }
                _ => open.sheet.values.get(&key).or_else(|| {
                    let (place, _, track) = index.tracks.get_full(&*key)?;
                    if self.reads_tracks || self.so_far.is_some() {
                        return Some(open.tracks.of(TrackId::declared(track, Audience::Table)));
                    }
                    open.track_values().get(place).copied()
                }),
            }
            .or(self.missing)
        })
    }

    fn has(&self, name: &str) -> Option<i64> {
        let is_fact = self.facts.iter().any(|fact| text::same(fact, name));
        let held = || self.open.held().get(&*self.open.rules.index.thing(name)).copied().unwrap_or(0);
        Some(if is_fact { 1 } else { held() })
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        self.open.rules.look_up(table, key)
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        self.open.rules.index.stat(name).filter(|stat| stat.is_dice)?.base.clone()
    }

    fn known(&self) -> Vec<&str> {
        let index = &self.open.rules.index;
        index
            .stats
            .values()
            .map(|stat| &*stat.name)
            .chain(index.tracks.values().map(|name| &**name))
            .collect()
    }
}

impl Names for CustomSheet<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        self.scope().value(name)
    }

    /// A name that a member typed may be a slip, so an unknown one is `None` and not 0.
    fn has(&self, name: &str) -> Option<i64> {
        self.rules.index.things.get(&*self.rules.index.thing(name)).and_then(|_| self.scope().has(name))
    }

    fn look_up(&self, table: &str, key: i64) -> Option<Formula> {
        self.scope().look_up(table, key)
    }

    fn formula(&self, name: &str) -> Option<Formula> {
        self.scope().formula(name)
    }

    fn known(&self) -> Vec<&str> {
        self.rules.index.stats.values().map(|stat| &*stat.name).collect()
    }
}

impl<'r> CustomSheet<'r> {
    pub fn scope(&self) -> Scope<'_> {
        Scope { open: self, so_far: None, reads_tracks: false, numbers: &[], facts: &[], missing: None }
    }

    /// A scope in which a missing value counts as 0, for a sheet that was made before the rules had that value.
    pub fn lenient_scope(&self) -> Scope<'_> {
        Scope { missing: Some(0), ..self.scope() }
    }

    /// Does `work` with the names that a price or a need has for what it is about.
    pub fn about<T>(&self, target: Target, work: impl FnOnce(Scope) -> T) -> T {
        let (score, ranks, group) = match target {
            Target::Stat(place) => {
                let stat = self.stat(place);
                (self.score(place).unwrap_or(0), self.ranks(stat), stat.group.as_str())
            }
            Target::Ability(_) | Target::Ware(_) => {
                let times = self.sheet.times(self.rules.index.name(target));
                (times, times, "")
            }
        };
        let favoured = self.favoured().contains(&target).into();
        let numbers = [(SCORE, score), (RANKS, ranks), (FAVOURED, favoured), ("favored", favoured)];
        work(self.scope().with(&numbers).given(&[group]))
    }

    pub fn stat(&self, place: usize) -> &'r Stat {
        &self.rules.index.stats[place]
    }

    pub fn score(&self, place: usize) -> Option<i64> {
        match self.stat(place) {
            stat if stat.kind == Kind::Attribute => self.sheet.values.get(&stat.key),
            _ => self.scores().get(place).copied().flatten(),
        }
    }

    pub fn ranks(&self, stat: &Stat) -> i64 {
        self.sheet.bonuses.get(&stat.key).unwrap_or(0)
    }

    /// The number that is raised and edited: the score, or the ranks of a skill that has a formula.
    pub fn rating(&self, place: usize) -> Option<i64> {
        let stat = self.stat(place);
        if stat.formula.is_some() { Some(self.ranks(stat)) } else { self.score(place) }
    }

    /// The rating that is nearest to this one within the stat's bounds.
    pub fn within(&self, place: usize, rating: i64) -> i64 {
        rating.max(self.stat(place).least.unwrap_or(-FIGURE)).min(self.most(place))
    }

    pub fn most(&self, place: usize) -> i64 {
        self.stat(place).most.as_ref().and_then(|most| self.scope().number(most).ok()).unwrap_or(FIGURE)
    }

    fn scores(&self) -> &[Option<i64>] {
        self.worked.scores.get_or_init(|| {
            let mut scores = vec![None; self.rules.index.stats.len()];
            self.spent.add(scores.len());
            for &place in &self.rules.index.order {
                let (stat, scope) = (self.stat(place), Scope { so_far: Some(&scores), ..self.scope() });
                scores[place] = self.sheet.values.get(&stat.key).or_else(|| self.work_out(stat, scope));
            }
            scores
        })
    }

    fn work_out(&self, stat: &Stat, scope: Scope) -> Option<i64> {
        let base = stat.base.as_ref().map_or(Ok(0), |base| scope.number(base)).ok()?;
        match &stat.formula {
            Some(formula) => scope.with(&[(BASE, base), (RANKS, self.ranks(stat))]).number(formula).ok(),
            None => Some((base + self.ranks(stat)).clamp(-FIGURE, FIGURE)),
        }
    }

    fn track_values(&self) -> &[i64] {
        self.worked.tracks.get_or_init(|| {
            let scope = Scope { reads_tracks: true, ..self.scope() };
            let tracks = self.rules.index.tracks.values().filter_map(|name| self.rules.tracks.get(name));
            tracks.map(|track| track.read(&scope, self.tracks).value).collect()
        })
    }

    /// How many times the character has each thing.
    fn held(&self) -> &HashMap<Key, i64> {
        self.worked.held.get_or_init(|| {
            let (mut counts, sheet) = (HashMap::<&str, i64>::new(), &self.sheet);
            let mut count = |name, times: usize| {
                *counts.entry(name).or_default() += i64::try_from(times).unwrap_or(0);
            };
            for name in &sheet.abilities {
                let group = self.rules.abilities.get_exactly(name).and_then(|own| own.entry.group.as_deref());
                let groups = group.filter(|group| *group != ABILITIES).into_iter().chain([ABILITIES]);
                groups.chain([name.as_str()]).for_each(|name| count(name, 1));
            }
            for (choice, picks) in &sheet.choices {
                count(choice, picks.len());
                for pick in picks {
                    count(pick, 1);
                }
            }
            sheet.texts.iter().for_each(|(name, words)| count(name, super::texts::entries(words).count()));
            self.gear.items().iter().for_each(|item| count(&item.name, item.quantity as usize));
            let skills = self.rules.index.stats.values().filter(|stat| stat.kind == Kind::Skill);
            let trained = skills.map(|stat| (stat.name.as_str(), self.ranks(stat)));
            let mut held = HashMap::new();
            for (name, times) in counts.into_iter().chain(trained).filter(|(_, times)| *times > 0) {
                self.spent.add(1);
                let most = held.entry(self.rules.index.thing(name).into_owned()).or_default();
                *most = times.max(*most);
            }
            held
        })
    }

    pub fn favoured(&self) -> &HashSet<Target> {
        self.worked.favoured.get_or_init(|| {
            let (rules, picks) = (self.rules, self.sheet.choices.values().flatten());
            let favouring = rules.traits.iter().filter(|gift| !gift.favoured.listed.is_empty());
            let picks: HashSet<_> =
                favouring.clone().next().into_iter().flat_map(|_| picks.clone()).collect();
            let held: HashSet<_> =
                picks.into_iter().filter_map(|pick| Some(rules.traits.get(pick)?.name)).collect();
            let listed = favouring
                .filter(|gift| held.contains(gift.name))
                .flat_map(|gift| &gift.entry.favoured.listed);
            let picked = self.sheet.favoured.iter().filter_map(|name| rules.index.target(rules, name));
            listed.copied().chain(picked).inspect(|_| self.spent.add(1)).collect()
        })
    }
}

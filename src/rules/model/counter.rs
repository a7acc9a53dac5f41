//! Counters: the tracks that a member or a rules file names, such as Corruption or a doom clock.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::balances::Balances;
use super::locals::Locals;
use super::track_id::{Audience, TrackId};
use crate::dice::{Formula, Middling, Names};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::{Named, Source};
use crate::secret::Secret;
use crate::{limits, text};

/// What a track is. Its value is its balance in the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    pub id: TrackId,
    pub name: String,
    /// What it began at, and what a reset brings it back to.
    pub start: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most: Option<i64>,
    #[serde(default)]
    pub reset: Reset,
    /// Only a GM can remove it.
    #[serde(default)]
    pub by_gm: bool,
    /// It is `most` boxes, worth 1, 2 and so on, and its value has a bit for each that is ticked.
    #[serde(skip)]
    pub is_boxed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Reset {
    #[default]
    Never,
    Session,
    Rest,
}

/// An entry of `[tracks]`, which every character has.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeclaredTrack {
    pub source: Source,
    pub text: String,
    /// It can name the sheet's values, and `most`.
    pub start: Option<Formula>,
    /// It can name the sheet's values. A character for whom it is 0 doesn't have the track.
    pub most: Option<Formula>,
    /// It is a row of boxes worth 1, 2 and so on, each ticked by itself.
    pub boxes: bool,
    /// The play card leaves it out while it is at its start.
    pub quiet: bool,
    /// The named test that is rolled against it.
    pub test: Option<String>,
    pub seen_by: Audience,
    pub reset: Reset,
    /// Words that are shown once it is at least, or at most, so much.
    pub at_least: IndexMap<String, i64>,
    pub at_most: IndexMap<String, i64>,
}

impl DeclaredTrack {
    /// The words for the furthest threshold that `value` has reached.
    pub fn mark(&self, value: i64) -> Option<&str> {
        let high = self.at_least.iter().filter(|(_, at)| value >= **at).max_by_key(|(_, at)| **at);
        let low = || self.at_most.iter().filter(|(_, at)| value <= **at).min_by_key(|(_, at)| **at);
        high.or_else(low).map(|(words, _)| words.as_str())
    }
}

impl Named<'_, DeclaredTrack> {
    /// The track of a character with these `values`. Until `balances` has an entry for it, it is at its start.
    pub fn read(self, values: &dyn Names, balances: &Balances) -> Reading {
        let figure = |formula: &Option<Formula>, names: &dyn Names| {
            Some(formula.as_ref()?.roll(&mut Middling, names).ok()?.total().clamp(0, limits::FIGURE))
        };
        let (id, most) = (TrackId::declared(self.name, self.seen_by), figure(&self.most, values));
        let most = if self.boxes { Some(most.unwrap_or(0).min(limits::rules::BOXES)) } else { most };
        let ceiling = most.unwrap_or(limits::FIGURE);
        let start = figure(&self.start, &Locals::numbers(&[(MOST, ceiling)], values)).filter(|_| !self.boxes);
        let start = start.unwrap_or(0).min(ceiling);
        let (value, name) = (balances.get(id).unwrap_or(start), self.name.into());
        Reading {
            counter: Counter { id, name, start, most, reset: self.reset, by_gm: true, is_boxed: self.boxes },
            value,
            mark: self.mark(value).map(String::from),
            is_unopened: balances.get(id).is_none() && start != 0,
        }
    }
}

/// What a track's start calls its most.
pub const MOST: &str = "most";

/// A counter as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub counter: Counter,
    pub value: i64,
    /// The rules' word for a threshold that it has reached.
    pub mark: Option<String>,
    /// The rules declare it, and its starting value has not been written to the ledger yet.
    pub is_unopened: bool,
}

impl Counter {
    pub fn audience(&self) -> Audience {
        self.id.audience()
    }

    pub fn ceiling(&self) -> i64 {
        self.most.unwrap_or(limits::FIGURE)
    }

    pub fn check(&self) -> Result<(), Refusal> {
        text::check_name("A track", &self.name)?;
        if !matches!(self.id, TrackId::Counter(..)) || !(1..=limits::FIGURE).contains(&self.ceiling()) {
            refuse!("A track's most is from 1 to {}.", limits::FIGURE);
        }
        if !(0..=self.ceiling()).contains(&self.start) {
            refuse!("{} can start anywhere from 0 to {}.", self.name, self.ceiling());
        }
        Ok(())
    }
}

impl Reading {
    /// As much of a change as the bounds allow. A track that is over a maximum that has since fallen can only drop.
    pub fn clamp(&self, amount: i64) -> i64 {
        if self.counter.is_boxed {
            return self.tick(amount).unwrap_or(0);
        }
        amount.min((self.counter.ceiling() - self.value).max(0)).max(-self.value)
    }

    /// The change that ticks the smallest free box worth at least `amount`. A negative amount clears the box of that worth.
    fn tick(&self, amount: i64) -> Option<i64> {
        let bit = |worth: i64| (1..=limits::rules::BOXES).contains(&worth).then(|| 1 << (worth - 1));
        match amount {
            1.. => (amount..=self.counter.most?).filter_map(bit).find(|bit| self.value & bit == 0),
            _ => bit(-amount).filter(|bit| self.value & bit != 0).map(|bit| -bit),
        }
    }

    /// Refuses a change that would pass a bound. Returns what it adds to the value.
    pub fn allow(&self, amount: i64) -> Result<i64, Refusal> {
        let Self { counter, value, .. } = self;
        if counter.is_boxed {
            return self.tick(amount).ok_or_else(|| match amount {
                1.. => refusal!("{} has no free box that is worth {amount}. Nothing changed.", counter.name),
                _ => refusal!("Box {} of {} is not ticked. =0 clears them all.", -amount, counter.name),
            });
        }
        match self.clamp(amount) {
            allowed if allowed == amount => Ok(amount),
            _ if amount < 0 => {
                refuse!("{} is at {value}, and can't go below 0. Nothing changed.", counter.name)
            }
            _ => refuse!(
                "{} is at {value}, and can't go above {}. Nothing changed.",
                counter.name,
                counter.ceiling()
            ),
        }
    }

    /// What setting it adds to the value.
    pub fn allow_setting(&self, to: i64) -> Result<i64, Refusal> {
        match (self.counter.is_boxed, to) {
            (false, _) => self.allow(to - self.value),
            (true, 0) => Ok(-self.value),
            (true, _) => refuse!(
                "{} is a row of boxes. Write {to} to tick one, or =0 to clear them all.",
                self.counter.name
            ),
        }
    }
}

/// All the counters that members have given one character, the hidden ones among them.
///
/// Hidden counters are never printed. They come out only as a [`Secret`], or with the balances of their audience.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Counters(Vec<Counter>);

impl fmt::Debug for Counters {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.at_table()).finish()
    }
}

impl Counters {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn at_table(&self) -> impl Iterator<Item = &Counter> {
        self.up_to(Audience::Table)
    }

    pub fn seen_by(&self, audience: Audience) -> Secret<Self> {
        Secret::new(Self(self.up_to(audience).cloned().collect()))
    }

    /// The counters that the audience of these balances sees. Having the balances proves the right to read them.
    pub fn readings(&self, balances: &Balances) -> impl Iterator<Item = Reading> {
        self.up_to(balances.audience()).map(|counter| Reading {
            counter: counter.clone(),
            value: balances.of(counter.id),
            mark: None,
            is_unopened: false,
        })
    }

    /// For the store, which keeps them all.
    pub(crate) fn up_to(&self, audience: Audience) -> impl Iterator<Item = &Counter> {
        self.0.iter().filter(move |counter| counter.audience() <= audience)
    }

    /// Each audience has its own limit, so that a refusal never reveals how many hidden tracks there are.
    pub fn add(&mut self, counter: Counter) -> Result<(), Refusal> {
        counter.check()?;
        if self.0.iter().filter(|other| other.audience() == counter.audience()).count() >= limits::COUNTERS {
            refuse!("There can be at most {} such tracks. Remove one first.", limits::COUNTERS);
        }
        if self.0.iter().any(|other| other.id == counter.id) {
            refuse!("That track is there already.");
        }
        self.0.push(counter);
        Ok(())
    }

    pub fn keep_for(&mut self, audience: Audience) {
        self.0.retain(|counter| counter.audience() <= audience);
    }

    pub fn remove(&mut self, id: TrackId) {
        self.0.retain(|counter| counter.id != id);
    }

    /// Checks those that have come from a file.
    pub fn checked(self) -> Result<Self, Refusal> {
        self.0.into_iter().try_fold(Self::default(), |mut all, counter| all.add(counter).map(|()| all))
    }
}

//! Career classes, their tables, and careers.

use indexmap::IndexMap;
use itertools::join;
use serde::Deserialize;

use super::Grant;
use crate::dice::Formula;
use crate::rules::file::{Describe, Entries, House, RollTable, Row, Source, Span};
use crate::rules::games::imperium::character::holds;
use crate::rules::games::imperium::stats::{Profile, Stat};

/// The row of a class's table that sends a new character to another class.
pub const FORCED_CHANGE: &str = "Change of class";

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Class {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    needs_all: Profile,
    #[serde(default)]
    needs_any: Profile,
    /// In the largest coin.
    pub money: Formula,
    /// Its careers hand their equipment to those who join in play.
    #[serde(default)]
    pub issues_equipment: bool,
    /// The share of its table that forces a change of class.
    #[serde(default)]
    pub(super) forced_change: u32,
    /// Worked out from the careers' shares, unless the file gives it.
    pub table: Option<RollTable>,
}

impl Class {
    pub fn admits(&self, scores: &Profile) -> bool {
        let met = |(stat, least): (Stat, i64)| scores[stat] >= least;
        let mut any = asked(&self.needs_any).peekable();
        asked(&self.needs_all).all(met) && (any.peek().is_none() || any.any(met))
    }

    /// `WS 50 and BS 50`, or nothing.
    pub fn requirement(&self) -> String {
        let join =
            |needs, word| join(asked(needs).map(|(stat, least)| format!("{} {least}", stat.short())), word);
        let parts = [join(&self.needs_all, " and "), join(&self.needs_any, " or ")];
        itertools::join(parts.iter().filter(|part| !part.is_empty()), ", and ")
    }

    pub fn results(&self) -> impl Iterator<Item = &str> {
        self.table.iter().flat_map(|table| &table.rows).map(|row| row.result.as_str())
    }
}

fn asked(needs: &Profile) -> impl Iterator<Item = (Stat, i64)> + use<> {
    needs.iter().filter(|(_, least)| *least > 0)
}

impl Describe for Class {
    fn detail(&self) -> String {
        self.text.clone()
    }
}

/// Shares out a D100. Each row gets at least one number, and the rest go by the highest average.
pub(super) fn table_by_shares(shares: &[(&str, u32)]) -> RollTable {
    let mut widths: Vec<_> = shares.iter().map(|&(name, share)| (name, i64::from(share), 1_i64)).collect();
    for _ in widths.len()..100 {
        let neediest = widths.iter_mut().reduce(|best, next| {
            if next.1 * (2 * best.2 + 1) > best.1 * (2 * next.2 + 1) { next } else { best }
        });
        if let Some((_, _, width)) = neediest {
            *width += 1;
        }
    }
    let rows = widths.into_iter().scan(0, |high, (name, _, width)| {
        *high += width;
        Some(Row { span: Span { low: *high - width + 1, high: *high }, result: name.into() })
    });
    RollTable { source: Source::House, dice: Formula::dice(1, 100, 0), rows: rows.collect() }
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Career {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub house: House,
    #[serde(default)]
    pub text: String,
    pub class: String,
    /// Reached only by an exit.
    #[serde(default)]
    pub advanced: bool,
    /// Its weight on its class's table.
    #[serde(default = "Career::usual_share")]
    pub(super) share: u32,
    #[serde(default)]
    pub barred: Vec<String>,
    pub scheme: Profile,
    #[serde(default)]
    pub abilities: Vec<Grant>,
    #[serde(default)]
    pub chances: Chances,
    /// Ways into the career, of which a character takes one.
    #[serde(default)]
    pub routes: Entries<Training>,
    /// Goods and kits.
    #[serde(default)]
    pub equipment: Vec<String>,
    /// Weightless things and how many. A `#` in the name stands for the number instead.
    #[serde(default)]
    pub trappings: Entries<Formula>,
    /// On top of its class's.
    pub money: Option<Formula>,
    pub issues_equipment: Option<bool>,
    #[serde(default)]
    pub exits: Vec<String>,
    /// The careers that have it as an exit, for a new career that would otherwise mean editing them.
    #[serde(default)]
    pub(super) entered_from: Vec<String>,
}

/// Abilities that a starting character has by a percentage chance.
pub type Chances = IndexMap<Percent, Vec<Grant>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Percent(pub i64);

impl TryFrom<String> for Percent {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let percent = typed.trim().trim_end_matches('%').parse().ok().filter(|n| (1..=100).contains(n));
        percent.map(Self).ok_or_else(|| format!("\"{typed}\" is not a chance from 1 to 100"))
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Training {
    #[serde(default)]
    pub house: House,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub barred: Vec<String>,
    #[serde(default)]
    pub abilities: Vec<Grant>,
    /// How many of `from` are chosen.
    #[serde(default)]
    pub pick: usize,
    #[serde(default)]
    pub from: Vec<Grant>,
    #[serde(default)]
    pub chances: Chances,
}

impl Training {
    pub fn bars(&self, species: &str) -> bool {
        holds(&self.barred, species)
    }

    fn lacking(&self, held: &[String]) -> Vec<String> {
        let picked: usize = self.from.iter().map(|grant| grant.count_in(held)).sum();
        let offered: usize = self.from.iter().map(|grant| grant.options.len()).sum();
        let short = self.pick.min(offered).saturating_sub(picked);
        let picks = (short > 0).then(|| format!("{short} more of its electives"));
        not_held(&self.abilities, held).chain(picks).collect()
    }
}

impl Describe for Training {
    fn detail(&self) -> String {
        self.text.clone()
    }
}

fn not_held(grants: &[Grant], held: &[String]) -> impl Iterator<Item = String> {
    grants
        .iter()
        .filter(|grant| !grant.options.is_empty() && grant.count_in(held) == 0)
        .map(|grant| grant.label.clone())
}

impl Career {
    fn usual_share() -> u32 {
        10
    }

    pub fn bars(&self, species: &str) -> bool {
        holds(&self.barred, species)
    }

    /// Every ability that it teaches to this species, by whatever route or chance.
    pub fn teaches(&self, species: &str) -> impl Iterator<Item = &Grant> {
        let routes = self.routes.iter().map(|route| route.entry).filter(move |route| !route.bars(species));
        let by_route = routes.flat_map(|route| {
            route.abilities.iter().chain(&route.from).chain(route.chances.values().flatten())
        });
        self.abilities.iter().chain(self.chances.values().flatten()).chain(by_route)
    }

    /// What stands between a character and its exits, by the route nearest to completion.
    pub fn lacking(&self, species: &str, held: &[String]) -> Vec<String> {
        let routes = self.routes.iter().filter(|route| !route.bars(species));
        let nearest = routes.map(|route| route.lacking(held)).min_by_key(Vec::len);
        not_held(&self.abilities, held).chain(nearest.into_iter().flatten()).collect()
    }
}

impl Describe for Career {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        format!("{} Advances: {}", self.text, self.scheme.show()).trim_start().into()
    }
}

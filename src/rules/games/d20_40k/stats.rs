//! The six abilities, the numbers derived from them, and bonuses to those.

use std::collections::BTreeMap;
use std::fmt;

use itertools::join;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::limits;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String", rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum Ability {
    Str,
    Dex,
    Con,
    Int,
    Wis,
    Cha,
}

impl Ability {
    /// By its short or its full name, spelt as a sheet has it.
    pub fn spelt(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|one| [one.name(), one.full()].contains(&name))
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn full(self) -> &'static str {
        match self {
            Self::Str => "Strength",
            Self::Dex => "Dexterity",
            Self::Con => "Constitution",
            Self::Int => "Intelligence",
            Self::Wis => "Wisdom",
            Self::Cha => "Charisma",
        }
    }

    /// `Strength: melee attacks and damage`.
    pub fn governs(self) -> String {
        let uses = match self {
            Self::Str => "melee attacks and damage",
            Self::Dex => "shooting, Defense, Reflex and initiative",
            Self::Con => "hit points and Fortitude",
            Self::Int => "skill points and learned skills",
            Self::Wis => "Will and noticing things",
            Self::Cha => "social skills",
        };
        format!("{}: {uses}", self.full())
    }
}

impl TryFrom<String> for Ability {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.trim().parse().map_err(|_| format!("\"{name}\" is not one of {}", join(Self::VARIANTS, ", ")))
    }
}

/// A number for some or all of the abilities.
pub type Scores = BTreeMap<Ability, i64>;

pub fn modifier(score: i64) -> i64 {
    (score - 10).div_euclid(2)
}

/// A derived number, other than a skill's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
pub enum Stat {
    #[strum(serialize = "Hit points")]
    HitPoints,
    Defense,
    #[strum(serialize = "Damage reduction")]
    Reduction,
    /// One hit for more than this calls for a save against massive damage.
    #[strum(serialize = "Damage threshold")]
    Threshold,
    Speed,
    Initiative,
    #[strum(serialize = "Base attack")]
    BaseAttack,
    Melee,
    Ranged,
    Grapple,
    #[strum(serialize = "Melee damage")]
    MeleeDamage,
    Fortitude,
    Reflex,
    Will,
    Leadership,
    #[strum(serialize = "Action die")]
    ActionDie,
    /// What a background or feat adds to the account. The balance itself is never on the sheet.
    Credit,
}

impl Stat {
    pub const SAVES: [Self; 3] = [Self::Fortitude, Self::Reflex, Self::Will];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Those that the table may see.
    pub fn public() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|&stat| stat != Self::Credit)
    }
}

/// Amounts added to stats, skills or weapons, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Bonus(BTreeMap<String, i64>);

impl Bonus {
    pub fn to(&self, name: &str) -> i64 {
        self.0.get(name).copied().unwrap_or_default()
    }

    pub fn add(&mut self, name: &str, amount: i64) {
        match self.to(name).saturating_add(amount).clamp(-limits::FIGURE, limits::FIGURE) {
            0 => self.0.remove(name),
            total => self.0.insert(name.into(), total),
        };
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.0.iter().map(|(name, &amount)| (name.as_str(), amount))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<S: AsRef<str>> FromIterator<(S, i64)> for Bonus {
    fn from_iter<I: IntoIterator<Item = (S, i64)>>(amounts: I) -> Self {
        let mut bonus = Self::default();
        for (name, amount) in amounts {
            bonus.add(name.as_ref(), amount);
        }
        bonus
    }
}

impl fmt::Display for Bonus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&signed(self.iter()))
    }
}

/// `STR +2, DEX -4`.
pub fn signed(amounts: impl IntoIterator<Item = (impl fmt::Display, impl fmt::Display)>) -> String {
    join(amounts.into_iter().map(|(name, amount)| format!("{name} {amount:+}")), ", ")
}

/// A length or a count as a figure.
pub fn figure(count: usize) -> i64 {
    i64::try_from(count).unwrap_or(limits::FIGURE)
}

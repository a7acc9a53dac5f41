//! The nine characteristics.

use std::ops::{Index, IndexMut};

use indexmap::IndexMap;
use itertools::join;
use serde::{Deserialize, Serialize, Serializer};

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub enum Stat {
    WeaponSkill,
    BallisticSkill,
    Strength,
    Toughness,
    Initiative,
    Willpower,
    Sagacity,
    Nerve,
    Leadership,
}

impl Stat {
    pub const ALL: [Self; 9] = [
        Self::WeaponSkill,
        Self::BallisticSkill,
        Self::Strength,
        Self::Toughness,
        Self::Initiative,
        Self::Willpower,
        Self::Sagacity,
        Self::Nerve,
        Self::Leadership,
    ];

    const fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::WeaponSkill => ("WS", "Weapon Skill", "fighting hand to hand"),
            Self::BallisticSkill => ("BS", "Ballistic Skill", "shooting and throwing"),
            Self::Strength => ("S", "Strength", "force, heavy weapons and carrying"),
            Self::Toughness => ("T", "Toughness", "enduring wounds, poison and drink"),
            Self::Initiative => ("I", "Initiative", "reactions, senses and acting first"),
            Self::Willpower => ("Wp", "Willpower", "resolve and psychic power"),
            Self::Sagacity => ("Sg", "Sagacity", "learning and reasoning"),
            Self::Nerve => ("Nv", "Nerve", "courage in the face of horror"),
            Self::Leadership => ("Ld", "Leadership", "commanding and persuading"),
        }
    }

    pub const fn short(self) -> &'static str {
        self.words().0
    }

    pub const fn name(self) -> &'static str {
        self.words().1
    }

    pub const fn governs(self) -> &'static str {
        self.words().2
    }

    /// By either of its names.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stat| text::same(stat.short(), name) || text::same(stat.name(), name))
    }
}

impl TryFrom<String> for Stat {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| {
            let known = join(Self::ALL.map(Self::short), ", ");
            format!("\"{name}\" is not a characteristic. They are {known}")
        })
    }
}

/// A number for each characteristic: scores, a scheme, advances taken. One that isn't written is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "IndexMap<Stat, i64>")]
pub struct Profile([i64; 9]);

impl Profile {
    pub fn iter(&self) -> impl Iterator<Item = (Stat, i64)> + use<> {
        Stat::ALL.into_iter().zip(self.0)
    }

    pub fn numbers(&self) -> &[i64] {
        &self.0
    }

    pub fn total(&self) -> i64 {
        self.0.iter().sum()
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::default()
    }

    /// `WS 2, Sg 1`, leaving out zeros.
    pub fn show(&self) -> String {
        self.show_each(|number| number.to_string())
    }

    /// `S +10, I -5`, leaving out zeros.
    pub fn show_signed(&self) -> String {
        self.show_each(|number| format!("{number:+}"))
    }

    fn show_each(&self, show: impl Fn(i64) -> String) -> String {
        let written = self.iter().filter(|(_, number)| *number != 0);
        join(written.map(|(stat, number)| format!("{} {}", stat.short(), show(number))), ", ")
    }
}

impl FromIterator<(Stat, i64)> for Profile {
    fn from_iter<I: IntoIterator<Item = (Stat, i64)>>(numbers: I) -> Self {
        let mut profile = Self::default();
        for (stat, number) in numbers {
            profile[stat] = number;
        }
        profile
    }
}

impl From<IndexMap<Stat, i64>> for Profile {
    fn from(numbers: IndexMap<Stat, i64>) -> Self {
        numbers.into_iter().collect()
    }
}

/// From numbers in the sheet's order.
impl From<Vec<i64>> for Profile {
    fn from(numbers: Vec<i64>) -> Self {
        Stat::ALL.into_iter().zip(numbers).collect()
    }
}

impl Serialize for Profile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(stat, number)| (stat.short(), number)))
    }
}

impl Index<Stat> for Profile {
    type Output = i64;

    fn index(&self, stat: Stat) -> &i64 {
        &self.0[stat as usize]
    }
}

impl IndexMut<Stat> for Profile {
    fn index_mut(&mut self, stat: Stat) -> &mut i64 {
        &mut self.0[stat as usize]
    }
}

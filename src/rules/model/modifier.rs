//! Modifiers: what an entry of the rules changes, by how much, when, and how that stacks.

use enumset::{EnumSet, EnumSetType};
use indexmap::IndexMap;
use serde::Deserialize;

use crate::dice::Formula;
use crate::rules::file::NameList;

/// One of an entry's `effects`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Modifier {
    pub to: Targets,
    /// Without this or `rolls`, the entry's text is shown beside the roll.
    pub add: Option<Formula>,
    /// A situation that only the player can vouch for, with `using:`.
    pub when: String,
    /// What `using:` calls it, where its entry has several such effects.
    pub called: Option<String>,
    /// Of the modifiers of one kind, only the best bonus and the worst penalty count.
    pub kind: Option<String>,
    /// What must all be true of an attack: `melee`, a weapon's trait, a range, a manoeuvre.
    pub only: NameList,
    /// What none may be.
    pub unless: NameList,
    /// The opponent must have one of these features.
    pub against: NameList,
    /// The furthest that the target may be.
    pub within: Option<i64>,
    /// The least that each of these values of the sheet must be.
    pub needs: IndexMap<String, i64>,
    /// Dice that a success brings, and what they count.
    pub rolls: Option<Formula>,
    pub of: String,
}

/// A number that the bot works out itself, in any game that has it.
#[derive(Debug, EnumSetType, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "title_case", ascii_case_insensitive)]
pub enum Figure {
    /// Every test, attack and defence that is rolled.
    Tests,
    /// The roll to hit.
    Attack,
    Damage,
    /// How many of its dice a weapon rolls.
    DamageDice,
    /// How many more times the damage counts.
    DamageTimes,
    Piercing,
    /// How many more faces threaten a critical hit.
    Threat,
    /// How many more times a critical hit's damage is rolled.
    Critical,
    /// Further attacks in a turn.
    Attacks,
    /// Further attacks in a turn, each earned by felling a foe.
    FollowUps,
    /// Further foes that an area catches.
    Area,
    /// A weapon's range, in per cent.
    Range,
    /// Every way of avoiding a hit.
    Defence,
    Parry,
    Dodge,
    /// Others' rolls to hit the holder.
    Exposure,
    /// The chance, in per cent, that a hit on the holder misses after all.
    MissChance,
    /// The chance, in per cent, that the holder's own hit does.
    Blindness,
    Armour,
    /// Damage to whoever wounds the holder hand to hand.
    Backlash,
    /// The holder's place in the order of a fight.
    TurnOrder,
    Actions,
    /// The actions that reloading takes.
    Reload,
    /// The actions that a change of weapon takes.
    Draw,
    /// What the holder's treatment restores.
    Healing,
    /// What rest restores, in per cent.
    Recovery,
    /// Tests to use a power.
    Powers,
    /// A power's difficulty.
    Difficulty,
    /// Tests to resist a power.
    Resistance,
    /// At 1 or more, no power affects the holder.
    PowerImmunity,
}

impl Figure {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a modifier is to: figures, and a game's own stats.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "NameList")]
#[cfg_attr(test, schemars(with = "NameList"))]
pub struct Targets {
    pub names: NameList,
    pub figures: EnumSet<Figure>,
}

impl From<NameList> for Targets {
    fn from(names: NameList) -> Self {
        Self { figures: names.iter().filter_map(|name| name.parse::<Figure>().ok()).collect(), names }
    }
}

impl Targets {
    /// The names that are not figures.
    pub fn stats(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter(|name| name.parse::<Figure>().is_err())
    }
}

/// A roll or a figure that modifiers may apply to, and what is known of the moment.
#[derive(Clone, Copy, Default)]
pub struct Occasion<'a> {
    pub figures: EnumSet<Figure>,
    /// Every name that the tested stat goes by.
    pub stats: &'a [&'a str],
    /// What is true of an attack, for [`Modifier::only`].
    pub facts: &'a [&'a str],
    /// The labels of the situational modifiers that were picked.
    pub using: &'a [String],
    pub distance: Option<i64>,
}

impl Occasion<'_> {
    pub fn of(figures: impl Into<EnumSet<Figure>>) -> Self {
        Self { figures: figures.into(), ..Self::default() }
    }

    /// The same occasion, for other figures.
    pub fn about(self, figures: impl Into<EnumSet<Figure>>) -> Self {
        Self { figures: figures.into(), stats: &[], ..self }
    }
}

impl Modifier {
    /// One that adds a fixed amount to every test, in a situation.
    pub fn situational(amount: i64, when: &str) -> Self {
        let to = NameList::from(Figure::Tests.name()).into();
        Self { to, add: Some(Formula::number(amount)), when: when.into(), ..Self::default() }
    }

    pub fn is_situational(&self) -> bool {
        !self.when.is_empty()
    }

    /// Whether it targets what is being rolled. Its other conditions may still rule it out.
    pub fn bears_on(&self, occasion: &Occasion) -> bool {
        !self.to.figures.is_disjoint(occasion.figures) || self.to.names.has_any(occasion.stats)
    }

    /// Whether the facts of the occasion allow it. A condition counts as a fact if `is` says that the holder has it.
    pub fn suits(&self, occasion: &Occasion, is: impl Fn(&str) -> bool) -> bool {
        let holds =
            |name: &str| occasion.facts.iter().any(|fact| fact.eq_ignore_ascii_case(name)) || is(name);
        self.only.iter().all(holds)
            && !self.unless.iter().any(holds)
            && self.within.is_none_or(|most| occasion.distance.is_some_and(|distance| distance <= most))
    }
}

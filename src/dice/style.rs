//! The ways of writing dice that members bring from other products.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// Whose meaning a spelling has, where the products disagree.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    #[default]
    Fatekeeper,
    Avrae,
    Roll20,
    Foundry,
    Rollem,
    DiceMaiden,
}

/// One way in which a product departs from Fatekeeper's own style.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    /// `<` and `>` include the number.
    InclusiveSigns,
    /// `r2` and `!5` mean that face alone.
    ExactNumbers,
    /// `r` rerolls until its condition no longer holds.
    RerollsRepeat,
    /// `e` explodes once.
    ExplodesOnce,
    /// `cs` and `cf` highlight dice, and count nothing.
    HighlightsCriticals,
    /// `r1r3` is one reroll, on either face.
    RepeatsJoin,
    /// Keeping and dropping wait for rerolls and explosions, wherever they are written.
    KeepsLast,
    /// Dice are rerolled as they land, and so are those that explosions add.
    RerollsExtraDice,
    /// `3d6>3` counts dice.
    ComparesEachDie,
    /// `3d6>3` tests the total, and is worth 1 or 0 inside brackets.
    ComparesTotals,
    /// `1d6!=3` is a test, and no explosion.
    TestsInequality,
    /// `x2>=9` explodes at most twice.
    CapsExplosions,
    /// `(7/2)d6` is four dice.
    RoundsCounts,
    /// `W4` is Burning Wheel's four white dice.
    WhiteShade,
    /// `x10` explodes, and never multiplies.
    XExplodes,
    /// `++2` and `--2` change each die, and `>>` takes all that follows as its number.
    PerDieOperators,
    /// `+d20` has advantage, and `-d20` disadvantage.
    SignedAdvantage,
    /// `2 d6` is a repeat.
    SpacedRepeats,
    /// `k3` keeps the 3s.
    KeepsFaces,
    /// `d%` is the tens die, from 0 to 90.
    PercentIsTens,
    /// Advantage keeps its die before any modifier acts.
    AdvantageComesFirst,
    /// `()` is zero.
    EmptySets,
    /// Arithmetic has no precedence, and each division drops its fraction.
    LeftToRight,
    /// A total below zero rounds up.
    RoundsTowardsZero,
    /// `%` takes the sign of what is divided.
    SignedRemainders,
}

impl Habit {
    /// Whether a member with no style is asked to pick one when a roll depends on this habit. They aren't if our own
    /// style already asks what was meant, or if the question would come with every `4d6k3`, `d%` or `1d6+2*3`.
    pub fn is_worth_asking(self) -> bool {
        !matches!(
            self,
            Self::XExplodes
                | Self::PerDieOperators
                | Self::SignedAdvantage
                | Self::SpacedRepeats
                | Self::KeepsFaces
                | Self::PercentIsTens
                | Self::AdvantageComesFirst
                | Self::EmptySets
                | Self::LeftToRight
                | Self::RoundsTowardsZero
                | Self::SignedRemainders
        )
    }
}

impl Style {
    pub const ALL: [Self; 6] =
        [Self::Fatekeeper, Self::Avrae, Self::Roll20, Self::Foundry, Self::Rollem, Self::DiceMaiden];

    /// The product's name, as people write it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Fatekeeper => "Fatekeeper",
            Self::Avrae => "Avrae",
            Self::Roll20 => "Roll20",
            Self::Foundry => "Foundry",
            Self::Rollem => "Rollem",
            Self::DiceMaiden => "Dice Maiden",
        }
    }

    pub(super) fn habits(self) -> &'static [Habit] {
        #[allow(clippy::enum_glob_use, reason = "the table is nothing but habits")]
        use Habit::*;
        match self {
            Self::Fatekeeper => &[],
            Self::Avrae => &[
                ExactNumbers,
                RepeatsJoin,
                ComparesTotals,
                TestsInequality,
                KeepsFaces,
                PercentIsTens,
                AdvantageComesFirst,
                EmptySets,
                RoundsTowardsZero,
            ],
            Self::Roll20 => &[
                InclusiveSigns,
                ExactNumbers,
                RerollsRepeat,
                HighlightsCriticals,
                RepeatsJoin,
                KeepsLast,
                RerollsExtraDice,
                ComparesEachDie,
                RoundsCounts,
                SignedRemainders,
            ],
            Self::Foundry => &[ExactNumbers, CapsExplosions, XExplodes, SignedRemainders],
            Self::Rollem => &[ComparesTotals, WhiteShade, PerDieOperators],
            Self::DiceMaiden => {
                &[ExplodesOnce, KeepsLast, SignedAdvantage, SpacedRepeats, LeftToRight, RoundsTowardsZero]
            }
        }
    }
}

//! What a character chooses and gains, at creation and afterwards.

use indexmap::IndexMap;
use serde::Deserialize;

use super::Costs;
use crate::dice::Formula;
use crate::rules::file::{Entries, NameList, RollTable, Row};
use crate::rules::games::custom::index::Among;
use crate::rules::{Armour, Manoeuvre, Modifier, Role, Weapon, playable};

/// A step of creation or of an advance. It has `from`, `rows`, `among` or `write`.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    pub text: String,
    /// The step is skipped unless this is true.
    pub needs: Option<Formula>,
    /// When it is taken. Without this, in every way of making a character.
    pub only: Vec<Stage>,
    /// The option of `/gm npc` that asks for its outcomes.
    pub role: Option<NpcRole>,
    /// Traits, or plain words, to pick from.
    pub from: Vec<String>,
    /// How many picks or rolls. 1 by default.
    pub pick: Option<Formula>,
    /// The fewest picks that are allowed, if that is less than `pick`.
    pub fewest: Option<usize>,
    /// Taken again in an advance, its picks replace the earlier ones.
    pub replaces: bool,
    pub dice: Option<Formula>,
    /// What each total of the dice gives.
    #[serde(deserialize_with = "RollTable::read_rows")]
    #[cfg_attr(test, schemars(with = "IndexMap<String, String>"))]
    pub rows: Vec<Row>,
    /// Attributes, skills, abilities, goods, groups of them, or `favoured`.
    pub among: NameList,
    /// What each attribute or skill that is picked gains. Without this it becomes favoured.
    pub each: Option<Formula>,
    /// Scores to hand out, one to each.
    pub array: Vec<Formula>,
    /// Points to share out.
    pub points: Option<Formula>,
    /// What each attribute stands at before the points are spent.
    pub start: Option<i64>,
    /// How far one can be lowered to get points back.
    pub least: Option<i64>,
    /// How far this step can raise one.
    pub most: Option<i64>,
    /// The points that the step up to `score` takes. 1 by default.
    pub cost: Option<Formula>,
    /// Those that cost several times as much.
    pub dearer: IndexMap<String, i64>,
    /// Two of them exchange their scores.
    pub swap: bool,
    /// The abilities that are picked are given up.
    pub drop: bool,
    /// Texts to ask for, in one form.
    pub write: Vec<String>,
    #[serde(skip)]
    pub table: Option<RollTable>,
    #[serde(skip)]
    pub targets: Among,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Guided and quick creation.
    Rolled,
    /// Creation with `method:points`.
    Points,
    /// Copying a character from paper.
    Entered,
    /// Only when a level or an advance calls for it.
    Advances,
}

impl Choice {
    /// Everything that its list or its table can give, once each.
    pub fn outcomes(&self) -> impl Iterator<Item = &str> {
        let all = self.from.iter().chain(self.rows.iter().map(|row| &row.result));
        all.map(String::as_str).collect::<indexmap::IndexSet<_>>().into_iter()
    }

    pub fn is_taken_in(&self, stage: Stage) -> bool {
        self.only.is_empty() || self.only.contains(&stage)
    }

    /// Whether it gives attributes their first scores, in place of their dice.
    pub fn assigns(&self) -> bool {
        !self.array.is_empty() || self.start.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum NpcRole {
    Species,
    Class,
    Career,
}

impl From<NpcRole> for Role {
    fn from(role: NpcRole) -> Self {
        match role {
            NpcRole::Species => Self::Species,
            NpcRole::Class => Self::Class,
            NpcRole::Career => Self::Career,
        }
    }
}

/// What an outcome of a choice does to a character.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Trait {
    pub text: String,
    /// It can be picked only if this is true.
    pub needs: Option<Formula>,
    /// To attributes, derived values and skills.
    pub add: Entries<Formula>,
    pub abilities: Vec<String>,
    pub gear: Vec<String>,
    pub effects: Vec<Modifier>,
    /// What counts as `favoured` for whoever has it.
    pub favours: NameList,
    /// What whoever takes it then picks from.
    pub among: NameList,
    /// How many of those. 1 by default.
    pub pick: Option<Formula>,
    /// What each attribute or skill that is picked gains. Without this it becomes favoured.
    pub each: Option<Formula>,
    #[serde(skip)]
    pub favoured: Among,
    #[serde(skip)]
    pub targets: Among,
}

playable!(Trait: text, effects);

#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Ability {
    pub text: String,
    pub group: Option<String>,
    /// In XP. Without a price here or in its group, it can't be bought.
    pub price: Option<Formula>,
    /// What must be true before it is picked or bought.
    pub needs: Option<Formula>,
    /// How many times it can be taken. 1 by default.
    pub times: Option<i64>,
    /// A character gains it as soon as its needs are met.
    pub automatic: bool,
    /// To attributes, derived values and skills, when it is gained.
    pub add: Entries<Formula>,
    /// The stat that `/check` tests when it is given this name.
    pub test: Option<String>,
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<Weapon>>,
    pub armour: Option<Armour>,
}

playable!(Ability: text, test, effects, action, weapon, armour);

/// Levels, which rest on XP and don't spend it.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Levels {
    /// The XP for level 2, level 3 and so on.
    pub xp: Vec<i64>,
    /// The choices that each new level takes.
    pub choices: Vec<String>,
    /// What each new level adds.
    pub add: Entries<Formula>,
}

/// Something in `/advance` that is neither a raise nor an ability.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Advance {
    pub text: String,
    /// In XP.
    pub price: Option<Formula>,
    pub needs: Option<Formula>,
    /// It waits for a GM's approval.
    pub approved: bool,
    /// What it adds to tracks.
    pub costs: Costs,
    /// The choices that it takes.
    pub choices: Vec<String>,
    pub add: Entries<Formula>,
    pub abilities: Vec<String>,
    pub gear: Vec<String>,
    pub improves: Option<Improvement>,
}

/// A roll for each score that a test has marked.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Improvement {
    pub roll: Formula,
    /// What the roll must beat. The `score` by default.
    pub above: Option<Formula>,
    /// What the score then gains.
    pub by: Formula,
}
